use super::{assert_cancelled, clock, outage, wait, wait_long};
use crate::support::{assert_holds, broken};

const MIXED: &str = "order = [{ timeout = '3m' }, { timeout = '60m' }, { timeout = '30m' }]";

#[test]
fn a_message_expires_only_at_the_head_of_its_queue() {
    assert_cancelled(&wait_long("ttl-dlx", "15m", MIXED), &[180_000, 3_600_000, 3_600_000]);
    let apart = wait_long("ttl-dlx", "15m", &format!("timeouts.queues = 'per-delay'\n{MIXED}"));
    assert_cancelled(&apart, &[180_000, 3_600_000, 1_800_000]);
}

#[test]
fn the_plugin_lets_a_short_delay_overtake_a_long_one() {
    assert_cancelled(&wait_long("delay-plugin", "15m", MIXED), &[180_000, 3_600_000, 1_800_000]);
}

#[test]
fn a_restart_resets_no_delay_and_a_lost_disk_takes_the_only_copy() {
    for delay in ["ttl-dlx", "delay-plugin"] {
        assert_cancelled(&wait(delay, "45s", &outage("crash", "10s", "5s")), &[45_000]);
        assert_cancelled(&wait(delay, "45s", &outage("crash", "10s", "1m")), &[70_100]);
        assert_eq!(
            broken(&wait(delay, "45s", &outage("disk-loss", "10s", "5s"))),
            ["unpaid-cancelled A"]
        );
    }
}

#[test]
fn a_quorum_queue_misses_only_what_expired_during_the_outage() {
    let run = |down_for| {
        wait(
            "ttl-dlx",
            "45s",
            &format!("timeouts.target = 'quorum'\n{}", outage("crash", "10s", down_for)),
        )
    };
    assert_cancelled(&run("5s"), &[45_000]);
    assert_eq!(broken(&run("1m")), ["unpaid-cancelled A"]);
}

#[test]
fn a_clock_that_is_steadily_wrong_changes_nothing() {
    for (delay, node) in
        [("ttl-dlx", "delay-store"), ("delay-plugin", "delay-store"), ("ttl-dlx", "timeouts")]
    {
        let report = wait(delay, "45s", &clock(node, "0s", "20s"));
        assert_holds(&report);
        assert_cancelled(&report, &[45_000]);
    }
}

#[test]
fn a_jump_takes_effect_when_the_running_timer_goes_off() {
    let jump =
        |by| format!("order = [{{}}, {{ timeout = '90s' }}]\n{}", clock("delay-store", "10s", by));
    assert_cancelled(&wait("ttl-dlx", "45s", &jump("20s")), &[45_000, 70_000]);
    assert_cancelled(&wait("ttl-dlx", "45s", &jump("-20s")), &[65_000, 110_000]);
    assert_cancelled(&wait("delay-plugin", "45s", &jump("20s")), &[45_000, 70_000]);
    assert_cancelled(&wait("delay-plugin", "45s", &jump("-20s")), &[45_000, 110_000]);
}
