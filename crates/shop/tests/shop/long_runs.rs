//! Endless retries get a verdict, and their record stays small.

use halfwheel_shop::Run;
use halfwheel_sim::kernel::Ending;
use halfwheel_sim::time::HOUR;

use crate::support::{broken, first, read, run_lazily};

#[test]
fn repairs_of_a_sold_out_order_do_not_put_off_the_verdict() {
    for repair in ["reconcile.every = '1m'", "publish = 'outbox'\noutbox.confirm = true"] {
        let report = run_lazily(&format!("stock.units = 0\n{repair}"));
        assert_eq!(report.ending, Ending::Settled, "{repair}");
        assert!(
            report.end_ms < 12 * HOUR && first(&report).parked_ms.is_some(),
            "{repair}: {}",
            report.end_ms
        );
    }
}

#[test]
fn a_short_settle_waits_for_retries_that_have_a_limit() {
    let report = run_lazily("settle = '1m'\nstock.units = 0");
    assert_eq!(
        (first(&report).deliveries_ms.len(), first(&report).parked_ms.is_some()),
        (17, true)
    );
}

#[test]
fn a_million_retries_are_counted_and_not_recorded() {
    let run = Run::new(&read(
        "delay = 'ttl-dlx'\nfault = [{ kind = 'crash', node = 'orders-db', at = '1s' }]",
    ));
    assert_eq!(broken(&run.report), ["unpaid-cancelled A"]);
    assert!(first(&run.report).fired_ms.len() > 1_000_000);
    assert!(run.events.len() < 51_000 && !run.events_cut, "{} events are kept", run.events.len());
}

#[test]
fn a_thousand_orders_that_pulsar_retries_for_ever_are_recorded_to_the_end() {
    let shop = "publish = 'write-then-send'\nbroker = 'pulsar'\nstock.units = 0\nsettle = '2h'";
    let run = Run::new(&read(&format!("{shop}\norder = [{{ count = 1000 }}]")));
    assert_eq!((run.report.ending, run.report.broken.len()), (Ending::Settled, 1_000));
    assert!(run.events.len() < 100_000 && !run.events_cut, "{} events are kept", run.events.len());
}

#[test]
fn a_lock_that_a_retry_holds_as_the_run_ends_is_not_stuck() {
    let shop = "publish = 'write-then-send'\nbroker = 'rabbitmq'\nrabbitmq.queue_type = 'classic'";
    // One round of the retry takes less than this.
    for extra in 0..100 {
        let text = format!(
            "{shop}\nstock = {{ units = 0, dedupe = 'unique-key' }}\nsettle = '{}ms'",
            5_000 + extra
        );
        assert_eq!(broken(&run_lazily(&text)), ["no-loss A"], "{text}");
    }
}

#[test]
fn a_lock_that_is_never_released_is_stuck_while_a_retry_goes_on() {
    let report = run_lazily(
        "publish = '2pc'\n\
         fault = [{ kind = 'crash', node = 'coordinator', after = 'collect-votes' }]",
    );
    assert_eq!((report.ending, broken(&report)), (Ending::Settled, vec!["nothing-stuck A".into()]));
}
