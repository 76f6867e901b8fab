//! The outbox, and each way to write its relay.

use halfwheel_shop::{Report, Run};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::Body;

use crate::support::{assert_holds, assert_times, broken, first, read, run};

fn outbox(rest: &str) -> Report {
    run(&format!("publish = 'outbox'\n{rest}"))
}

/// The status and `retry_count` of each row that the table's panel shows.
fn rows_at(rest: &str, at: Millis) -> Vec<[Arg; 2]> {
    let moment = Run::new(&read(&format!("publish = 'outbox'\n{rest}"))).moment(u32::MAX, at);
    let panel =
        moment.nodes.iter().flat_map(|node| &node.panels).find(|panel| panel.key == "panel.outbox");
    let Body::Table { rows, .. } = &panel.unwrap().body else { panic!("the outbox is a table") };
    rows.iter().map(|row| [row.values[2].clone(), row.values[3].clone()]).collect()
}

fn row(status: &'static str, retry_count: i64) -> [[Arg; 2]; 1] {
    [[status.into(), retry_count.into()]]
}

#[test]
fn a_row_is_sent_at_the_next_scan_even_if_the_order_service_is_gone() {
    let report = outbox("fault = [{ kind = 'crash', node = 'orders', after = 'local-commit' }]");
    assert_holds(&report);
    assert_times(&first(&report).deliveries_ms, &[5_000]);
}

#[test]
fn a_scan_takes_a_hundred_rows() {
    let report = outbox("order = [{ count = 101, every = '1ms' }]");
    assert_holds(&report);
    assert_eq!(report.orders().iter().filter(|order| order.deliveries_ms[0] < 10_000).count(), 100);
}

#[test]
fn a_failed_send_is_counted_and_retried_after_a_back_off_that_doubles() {
    let fault = "fault = [{ kind = 'throw', step = 'relay-send', nth = [1, 2] }]";
    assert_times(&first(&outbox(fault)).deliveries_ms, &[15_000]);
    assert_times(
        &first(&outbox(&format!("outbox.backoff = '9s'\n{fault}"))).deliveries_ms,
        &[35_000],
    );
    assert_eq!(rows_at(fault, 12_000), row("PENDING", 2));
}

#[test]
fn a_crash_between_send_and_mark_duplicates_unless_the_consumer_dedupes() {
    let fault = "fault = [{ kind = 'crash', node = 'relay', after = 'relay-send', for = '5s' }]";
    assert_eq!(broken(&outbox(fault)), ["no-duplicate A"]);
    assert_eq!(broken(&outbox(&format!("outbox.claim = true\n{fault}"))), ["no-duplicate A"]);
    assert_holds(&outbox(&format!("stock.dedupe = 'unique-key'\n{fault}")));
}

#[test]
fn marking_before_the_send_loses_the_message() {
    for fault in [
        "kind = 'crash', node = 'relay', after = 'mark-sent', for = '5s'",
        "kind = 'drop', message = 'send'",
    ] {
        assert_eq!(
            broken(&outbox(&format!("outbox.mark = 'before-send'\nfault = [{{ {fault} }}]"))),
            ["no-loss A"]
        );
        assert_holds(&outbox(&format!("fault = [{{ {fault} }}]")));
    }
}

#[test]
fn three_relays_send_a_row_three_times_unless_they_claim_it() {
    let shop = "outbox.relays = 3\n\
        fault = [{ kind = 'slow', step = 'relay-send', nth = 'all', by = '1s' }]";
    assert_times(&first(&outbox(shop)).deliveries_ms, &[6_000; 3]);
    assert_times(&first(&outbox(&format!("outbox.claim = true\n{shop}"))).deliveries_ms, &[6_000]);
}

#[test]
fn another_relay_takes_over_when_a_lease_expires() {
    let shop = "outbox = { relays = 2, claim = true }\n\
        fault = [{ kind = 'crash', node = 'relay', after = 'claim' }]";
    assert_times(&first(&outbox(shop)).deliveries_ms, &[40_000]);
}

#[test]
fn an_id_cursor_skips_a_row_that_commits_late() {
    let orders = "order = [{ takes = '8s' }, { at = '1s' }]";
    assert_eq!(broken(&outbox(&format!("outbox.select = 'id-cursor'\n{orders}"))), ["no-loss A"]);
    assert_holds(&outbox(orders));
}

#[test]
fn an_id_cursor_stops_at_a_failed_send_and_passes_a_rolled_back_id() {
    assert_holds(&outbox(
        "outbox.select = 'id-cursor'\norder = [{ local = 'rollback' }, {}, {}]\n\
         fault = [{ kind = 'drop', message = 'send' }]",
    ));
}

#[test]
fn a_row_out_of_retries_is_parked_until_a_person_replays_it() {
    let shop = "outbox.max_retries = 2\n\
        fault = [{ kind = 'throw', step = 'relay-send', nth = [1, 2, 3] }]";
    let parked = outbox(shop);
    assert_holds(&parked);
    assert_times(first(&parked).parked_ms.as_slice(), &[15_000]);
    assert_eq!(first(&parked).deductions, 0);
    let replayed = outbox(&format!("{shop}\naction = [{{ at = '32s', do = 'replay' }}]"));
    assert_times(&first(&replayed).deliveries_ms, &[35_000]);
}

#[test]
fn the_clean_up_deletes_only_finished_rows() {
    let shop = "outbox.keep = '10s'\n\
        fault = [{ kind = 'throw', step = 'relay-send', nth = [1, 2, 3, 4] }]";
    assert_eq!(rows_at(shop, 24_000), row("PENDING", 4));
    assert_eq!(rows_at(shop, 34_000), row("SENT", 4));
    assert!(rows_at(shop, 41_000).is_empty());
}

#[test]
fn a_row_that_waits_for_a_receipt_outlives_the_brokers_disk() {
    let faults = "fault = [{ kind = 'drop', message = 'deliver' }, { kind = 'disk-loss', node = 'broker', at = '6s', for = '5s' }]";
    assert_eq!(broken(&outbox(faults)), ["no-loss A"]);
    let confirming = format!("outbox.confirm = true\n{faults}");
    assert_holds(&outbox(&confirming));
    assert_eq!(rows_at(&confirming, 60_000), row("SENT", 0));
    assert_eq!(rows_at(&confirming, 80_000)[0][0], "CONFIRMED".into());
}

#[test]
fn a_lost_receipt_duplicates_unless_the_consumer_dedupes() {
    let shop = "outbox.confirm = true\nfault = [{ kind = 'drop', message = 'receipt' }]";
    assert_eq!(broken(&outbox(shop)), ["no-duplicate A"]);
    assert_holds(&outbox(&format!("stock.dedupe = 'unique-key'\n{shop}")));
}
