use halfwheel_shop::language;

use super::{assert_cancelled, clock, outage, scenario, told, wait, wait_long};
use crate::support::{assert_holds, assert_times, broken, first, run_lazily};

const TIMER: &str = "timer-message";
const HOUR: u64 = 3_600_000;

#[test]
fn a_target_is_rounded_up_to_the_precision() {
    for (after, at) in
        [("5s", 6_000), ("4.7s", 5_000), ("100ms", 1_000), ("0s", 400), ("15m", 901_000)]
    {
        let report = wait(TIMER, after, "order = [{ at = '300ms' }]");
        assert_holds(&report);
        assert_cancelled(&report, &[at]);
    }
    assert_cancelled(&wait(TIMER, "41s", "rocketmq.timer_precision = '10s'"), &[50_000]);
}

#[test]
fn a_delay_beyond_two_days_rolls_once() {
    for (hours, rolls) in [
        (47, &[][..]),
        (60, &[24 * HOUR + 1_000]),
        (70, &[48 * HOUR + 1_000]),
        (72, &[48 * HOUR + 1_000]),
    ] {
        let text = scenario(TIMER, &format!("{hours}h"), "");
        assert_times(&told(&text, "timer-message.rolled"), rolls);
        assert_cancelled(&run_lazily(&text), &[hours * HOUR]);
    }
}

#[test]
fn more_than_three_days_is_refused_and_not_clamped() {
    let text = scenario(TIMER, "72h1s", "");
    assert_eq!(told(&text, "timer-message.refused").len(), 1);
    assert_eq!(broken(&run_lazily(&text)), ["unpaid-cancelled A"]);
    assert_cancelled(&wait_long(TIMER, "10d", "rocketmq.timer_max_delay = '10d'"), &[240 * HOUR]);
}

#[test]
fn version_4_has_no_timer_messages() {
    let problem = language::read("broker = 'rocketmq-4'\ndelay = 'timer-message'").err().unwrap();
    assert!(format!("{problem:?}").contains("timer-message-needs-5"));
}

#[test]
fn a_recall_works_if_it_is_enabled_and_comes_before_the_slot_begins() {
    let fires = |enabled, at| {
        let rest = format!(
            "rocketmq.recall = {enabled}\norder = [{{ at = '300ms' }}]\n\
             action = [{{ at = '{at}', do = 'recall' }}]"
        );
        first(&wait(TIMER, "5s", &rest)).fired_ms.len()
    };
    assert_eq!(
        [fires(true, "2s"), fires(true, "5s"), fires(true, "5.1s"), fires(false, "2s")],
        [0, 0, 1, 1]
    );
}

#[test]
fn a_recall_follows_its_message_through_the_rolls() {
    let rest = "rocketmq = { recall = true, timer_roll_window = 48 }
        order = [{}, {}]\naction = [{ at = '10s', do = 'recall', order = 'A' }]";
    let report = wait(TIMER, "200s", rest);
    assert_eq!(broken(&report), ["unpaid-cancelled A"]);
    assert_cancelled(&report, &[200_000]);
}

#[test]
fn a_crash_repeats_whatever_the_checkpoint_has_missed() {
    let fired = |at| first(&wait(TIMER, "30s", &outage("crash", at, "5s"))).fired_ms.clone();
    assert_times(&fired("500ms"), &[30_000, 30_000]);
    assert_times(&fired("2s"), &[30_000]);
    assert_times(&fired("28s"), &[33_200]);
    assert_times(&fired("30.5s"), &[30_000, 35_700]);
    let both = format!("rocketmq.timer_precision = '100ms'\n{}", outage("crash", "900ms", "5s"));
    assert_eq!(first(&wait(TIMER, "500ms", &both)).fired_ms.len(), 3);
}

#[test]
fn slots_more_than_a_week_old_are_lost_at_a_restart() {
    assert_holds(&wait_long(TIMER, "1h", &outage("crash", "1m", "6d")));
    assert_eq!(
        broken(&wait_long(TIMER, "1h", &outage("crash", "1m", "8d"))),
        ["unpaid-cancelled A"]
    );
}

#[test]
fn a_power_cut_takes_the_record_although_the_wheel_was_flushed() {
    assert_eq!(
        broken(&wait(TIMER, "1m", &outage("power-loss", "5s", "5s"))),
        ["unpaid-cancelled A"]
    );
    assert_holds(&wait(TIMER, "1m", &outage("power-loss", "11s", "5s")));
    assert_eq!(
        broken(&wait(TIMER, "1m", &outage("disk-loss", "11s", "5s"))),
        ["unpaid-cancelled A"]
    );
}

#[test]
fn a_delay_that_outlives_its_log_file_is_never_delivered() {
    for delay in [TIMER, "delay-level"] {
        let with = |keys| wait_long(delay, "2h", &format!("[rocketmq]\nlog_kept = '1h'\n{keys}"));
        let deleted = with("file_fills_in = '30m'\ndelete_when = '1h'");
        assert_eq!(broken(&deleted), ["unpaid-cancelled A"]);
        assert!(first(&deleted).fired_ms.is_empty());
        // Age alone deletes nothing: the hour must be right, and the file must not be the newest.
        assert_holds(&with("file_fills_in = '30m'"));
        assert_holds(&with("delete_when = '1h'"));
    }
}

#[test]
fn a_clock_set_forward_fires_the_skipped_slots_at_once() {
    let rest =
        format!("order = [{{ count = 2, every = '5s' }}]\n{}", clock("delay-store", "10s", "1m"));
    assert_cancelled(&wait(TIMER, "45s", &rest), &[10_000, 10_000]);
}

#[test]
fn a_clock_set_back_holds_the_wheel_but_lets_out_a_target_behind_its_pointer() {
    let jumps = "order = [{}, { at = '12s', timeout = '20s' }]
        fault = [{ kind = 'clock', node = 'delay-store', at = '10s', by = '30s' },
            { kind = 'clock', node = 'delay-store', at = '11s', by = '-40s' }]";
    assert_cancelled(&wait(TIMER, "1m", jumps), &[70_000, 12_100]);
}
