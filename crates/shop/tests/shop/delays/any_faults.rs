//! Seeded mixtures of faults, on every mechanism.

use halfwheel_shop::Run;
use halfwheel_shop::settings::shop::Delay;
use proptest::prelude::*;
use proptest::sample::select;

use super::scenario;
use crate::scenario::fuzz::seeded;
use crate::support::{broken, read};

const ORDERS: &str =
    "settle = '3m'\norder = [{}, { at = '2.5s', timeout = '4s' }, { at = '3s', pay_at = '8s' }]";

fn fault() -> impl Strategy<Value = String> {
    let node = select(&["timeouts", "delay-store", "orders-db"][..]);
    let at = (0..130).prop_map(|n| 100 * n);
    let outage = (
        select(&["crash", "power-loss", "disk-loss", "pause"][..]),
        node.clone(),
        at.clone(),
        1..15,
    );
    let message = (
        select(&["drop", "delay", "duplicate"][..]),
        select(&["send", "send-ack", "deliver", "ack"][..]),
    );
    let step = (select(&["throw", "slow"][..]), select(&["arm-timer", "cancel-order"][..]));
    prop_oneof![
        outage.prop_map(|(kind, node, at, s)| format!(
            "kind = '{kind}', node = '{node}', at = '{at}ms', for = '{s}s'"
        )),
        (node, at, -20..20).prop_map(|(node, at, s)| format!(
            "kind = 'clock', node = '{node}', at = '{at}ms', by = '{s}s'"
        )),
        message.prop_map(|(kind, name)| format!("kind = '{kind}', message = '{name}'")),
        step.prop_map(|(kind, name)| format!("kind = '{kind}', step = '{name}'")),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn skipping_idle_ticks_changes_nothing_and_a_payment_is_never_lost(
        delay in select(&Delay::NAMES[1..]),
        instances in 1..3,
        faults in prop::collection::vec(fault(), 1..4),
    ) {
        let rest = format!("{ORDERS}\ntimeouts.instances = {instances}\n\
            fault = [{{ {} }}]", faults.join(" }, { "));
        let scenario = read(&scenario(delay, "10s", &rest));
        let run = Run::new(&scenario);
        prop_assert!(run.report.ending.is_finished());
        prop_assert_eq!(&run.report.details, &halfwheel_shop::report_of_every_tick(&scenario).details);
        prop_assert!(!broken(&run.report).iter().any(|breach| breach.starts_with("paid-kept")));
        // The panels can be drawn in whatever state an outage leaves.
        for event in run.events.iter().filter(|event| event.beat) {
            prop_assert_eq!(run.moment(event.turn, event.at).at, event.at);
        }
    }
}
