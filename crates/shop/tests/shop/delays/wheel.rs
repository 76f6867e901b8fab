use halfwheel_shop::Run;
use halfwheel_sim::trace::Arg;

use super::{assert_cancelled, wait};
use crate::support::{assert_holds, broken, read, run};

const OPENING: &str = "delay = 'wheel'\ntimeouts.after = '45s'\nstock.dedupe = 'unique-key'
    order = [{ id = 'A' }, { id = 'B', at = '10s', pay_at = '40s' }]";

#[test]
fn the_opening_story_puts_a_in_bucket_5_with_2_rounds_and_cancels_it_at_45_s() {
    let story = Run::new(&read(OPENING));
    let told = |key| story.events.iter().find(|event| event.key == Some(key)).unwrap();
    let placed = &told("wheel.placed").args;
    assert!(
        placed.contains(&("bucket", Arg::Number(5)))
            && placed.contains(&("rounds", Arg::Number(2)))
    );
    assert_eq!(told("wheel.passed-last").at, 25_000);
    let report = run(OPENING);
    assert_holds(&report);
    assert_cancelled(&report, &[45_000]);
    assert_eq!(report.orders()[1].status, "paid");
}

#[test]
fn a_crash_loses_the_wheels_timers_even_with_a_second_instance() {
    let crash = "timeouts.instances = 2\nfault = [{ kind = 'crash', node = 'timeouts', at = '10s', for = '1s' }]";
    assert_eq!(broken(&wait("wheel", "45s", crash)), ["unpaid-cancelled A"]);
}

#[test]
fn the_feed_repeats_until_the_timer_is_armed_and_never_after() {
    for fault in [
        "kind = 'throw', step = 'arm-timer'",
        "kind = 'crash', node = 'timeouts', at = 0, for = '5s'",
    ] {
        assert_cancelled(&wait("wheel", "45s", &format!("fault = [{{ {fault} }}]")), &[45_000]);
    }
    let crash = "fault = [{ kind = 'crash', node = 'timeouts', after = 'arm-timer', for = '1s' }]";
    assert_eq!(broken(&wait("wheel", "45s", crash)), ["unpaid-cancelled A"]);
}

#[test]
fn a_wheel_does_not_retry_a_cancellation_that_throws() {
    let report = wait("wheel", "45s", "fault = [{ kind = 'throw', step = 'cancel-order' }]");
    assert_eq!(broken(&report), ["unpaid-cancelled A"]);
}

#[test]
fn a_clock_jump_does_not_move_a_timer_that_is_in_the_wheel() {
    let jump = "fault = [{ kind = 'clock', node = 'timeouts', at = '10s', by = '30s' }]";
    assert_cancelled(&wait("wheel", "45s", jump), &[45_000]);
}
