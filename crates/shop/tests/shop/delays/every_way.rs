//! What holds whichever mechanism does the waiting.

use halfwheel_shop::settings::shop::Delay;
use halfwheel_shop::{Report, Run};
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::Body;

use super::{assert_cancelled, scenario, wait};
use crate::support::{assert_holds, assert_times, broken, first, read, run};

fn mechanisms() -> impl Iterator<Item = &'static str> {
    Delay::NAMES.iter().copied().filter(|name| *name != "none")
}

#[test]
fn each_cancels_the_unpaid_order_and_keeps_the_paid_one_beside_a_stock_side() {
    for delay in mechanisms() {
        let report = run(&format!(
            "delay = '{delay}'\ntimeouts.after = '30s'\norder = [{{}}, {{ pay_at = '9s' }}]"
        ));
        assert_holds(&report);
        assert_cancelled(&report, &[30_000]);
        assert_eq!(report.orders()[1].status, "paid", "{delay}");
    }
}

#[test]
fn each_loses_the_race_with_a_payment_unless_the_update_is_conditional() {
    for delay in mechanisms() {
        let race = |guard| {
            let rest = format!(
                "timeouts.guard = '{guard}'\norder = [{{ pay_at = '29s', pay_takes = '3s' }}]"
            );
            broken(&wait(delay, "30s", &rest))
        };
        assert!(race("conditional-update").is_empty(), "{delay}");
        assert_eq!([race("look-then-write"), race("none")], [["paid-kept A"]; 2], "{delay}");
    }
}

#[test]
fn each_shows_when_a_message_was_due_when_it_fired_and_the_difference() {
    for delay in mechanisms() {
        let story = Run::new(&read(&scenario(delay, "42s", "")));
        let mut panels = story
            .moment(u32::MAX, story.report.end_ms)
            .nodes
            .into_iter()
            .flat_map(|node| node.panels);
        let Body::Table { rows, .. } =
            panels.find(|panel| panel.key == "panel.firings").unwrap().body
        else {
            panic!("the firings are a table")
        };
        let fired = first(&story.report).fired_ms[0] as i64;
        assert_eq!(
            rows[0].values[1..],
            [Arg::Instant(42_000), Arg::Instant(fired), Arg::Duration(fired - 42_000)]
        );
    }
}

#[test]
fn seventy_hours_pass_without_idle_ticks() {
    // The ladder really has work every five minutes, and no level is that long.
    for delay in mechanisms().filter(|delay| !["topic-ladder", "delay-level"].contains(delay)) {
        let mut world =
            halfwheel_shop::world(&read(&scenario(delay, "70h", "wheel.type = 'kafka'")));
        let ending = world.run(&mut Default::default());
        assert_cancelled(&Report::of(&world, ending), &[252_000_000]);
        assert!(world.turns() < 100, "{delay} took {} turns", world.turns());
    }
}

#[test]
fn a_broker_delivers_again_when_the_cancellation_throws() {
    let throw = "fault = [{ kind = 'throw', step = 'cancel-order' }]";
    for (delay, again) in [
        ("delay-level", 40_200),
        ("timer-message", 40_100),
        ("ttl-dlx", 30_000),
        ("delay-plugin", 30_000),
        ("deliver-after", 90_000),
    ] {
        assert_cancelled(&wait(delay, "30s", throw), &[again]);
    }
}

#[test]
fn a_lost_send_is_made_good_by_the_feed_and_a_lost_answer_arms_twice() {
    for delay in ["timer-message", "ttl-dlx", "delay-plugin", "deliver-after"] {
        let lose = |message| {
            wait(delay, "1m", &format!("fault = [{{ kind = 'drop', message = '{message}' }}]"))
        };
        assert_times(&first(&lose("send")).fired_ms, &[60_000]);
        assert_times(&first(&lose("send-ack")).fired_ms, &[60_000, 60_000]);
        assert_times(&first(&lose("deliver")).fired_ms, &[90_000]);
    }
}
