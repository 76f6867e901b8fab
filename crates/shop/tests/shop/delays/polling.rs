use halfwheel_shop::Run;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::Body;

use super::{assert_cancelled, scenario, wait};
use crate::support::{assert_holds, assert_times, broken, first, read};

#[test]
fn polling_cancels_at_the_first_poll_after_the_due_time() {
    for delay in ["db-polling", "redis-zset"] {
        assert_cancelled(&wait(delay, "45s", ""), &[45_000]);
        let seldom = wait(delay, "45s", "timeouts.poll_every = '1m'\ntimeouts.tolerance = '5s'");
        assert_cancelled(&seldom, &[60_000]);
        assert_eq!(broken(&seldom), ["not-late A"]);
    }
}

#[test]
fn empty_queries_are_counted_without_being_run() {
    let story = Run::new(&read(&scenario("db-polling", "15m", "")));
    let last = story.events.last().unwrap();
    let moment = story.moment(last.turn, last.at);
    let panel = moment
        .nodes
        .iter()
        .flat_map(|node| &node.panels)
        .find(|panel| panel.key == "panel.polls")
        .unwrap();
    let Body::Figures(figures) = &panel.body else { panic!("the polls are figures") };
    assert_eq!(
        figures,
        &[("figure.queries", Arg::Number(900)), ("figure.fruitful-queries", Arg::Number(1))]
    );
    assert!(story.events.len() < 30);
}

#[test]
fn polling_the_table_outlasts_a_crash_and_an_exception() {
    let faults = "fault = [{ kind = 'crash', node = 'timeouts', at = '10s', for = '50s' },
        { kind = 'throw', step = 'cancel-order' }]";
    assert_cancelled(&wait("db-polling", "45s", faults), &[62_000]);
}

#[test]
fn a_backlog_goes_one_batch_to_a_poll() {
    let report =
        wait("db-polling", "45s", "timeouts.batch = 2\norder = [{ count = 3, every = 0 }]");
    assert_cancelled(&report, &[45_000, 45_000, 46_000]);
}

#[test]
fn the_pollers_clock_decides_what_is_due() {
    let jump = |node, by| {
        format!("fault = [{{ kind = 'clock', node = '{node}', at = '5s', by = '{by}' }}]")
    };
    for delay in ["db-polling", "redis-zset"] {
        assert_eq!(broken(&wait(delay, "45s", &jump("timeouts", "20s"))), ["not-early A"]);
        assert_cancelled(&wait(delay, "45s", &jump("timeouts", "-20s")), &[65_000]);
    }
    assert_cancelled(&wait("redis-zset", "45s", &jump("delay-store", "20s")), &[45_000]);
}

#[test]
fn two_pollers_both_run_a_task_unless_they_claim_it() {
    for (claim, runs) in [("none", 2), ("zrem", 1), ("lua", 1), ("lease", 1)] {
        let report = wait(
            "redis-zset",
            "45s",
            &format!("timeouts.instances = 2\ntimeouts.claim = '{claim}'"),
        );
        assert_holds(&report);
        assert_eq!(first(&report).fired_ms.len(), runs, "{claim}");
    }
}

#[test]
fn a_task_that_is_removed_and_then_lost_comes_back_only_with_a_lease() {
    for (fault, first_poll_after_the_lease) in [
        ("kind = 'crash', node = 'timeouts', after = 'claim', for = '5s'", 75_000),
        ("kind = 'drop', message = 'redis-reply'", 76_000),
    ] {
        let claim = |claim| {
            wait(
                "redis-zset",
                "45s",
                &format!("timeouts.claim = '{claim}'\nfault = [{{ {fault} }}]"),
            )
        };
        assert_eq!(broken(&claim("zrem")), ["unpaid-cancelled A"]);
        assert_eq!(broken(&claim("lua")), ["unpaid-cancelled A"]);
        assert_cancelled(&claim("lease"), &[first_poll_after_the_lease]);
    }
}

#[test]
fn work_that_outlasts_its_lease_is_done_twice() {
    let slow = "timeouts.instances = 2\ntimeouts.claim = 'lease'
        fault = [{ kind = 'slow', step = 'cancel-order', by = '40s' }]";
    assert_times(&first(&wait("redis-zset", "45s", slow)).fired_ms, &[45_000, 76_000]);
}

#[test]
fn one_member_added_three_times_runs_once_at_the_last_score() {
    let adds = "timeouts.add_again = ['10m', '20m']";
    assert_times(&first(&wait("redis-zset", "5m", adds)).fired_ms, &[1_200_000]);
    let distinct = wait("redis-zset", "5m", &format!("{adds}\ntimeouts.member = 'task-id'"));
    assert_times(&first(&distinct).fired_ms, &[300_000, 600_000, 1_200_000]);
}

#[test]
fn a_redis_crash_takes_what_is_not_on_disk() {
    let holds = |kind, at, append_only| {
        let fault = format!("{{ kind = '{kind}', node = 'redis', at = '{at}', for = '5s' }}");
        wait("redis-zset", "62m", &format!("redis.append_only = {append_only}\nfault = [{fault}]"))
            .broken
            .is_empty()
    };
    assert!(!holds("crash", "59m", false) && holds("crash", "61m", false));
    assert!(holds("crash", "500ms", true));
    assert!(!holds("power-loss", "500ms", true) && holds("power-loss", "2s", true));
    assert!(!holds("disk-loss", "61m", true));
}

#[test]
fn a_wheel_backed_by_the_sorted_set_recovers_its_timers() {
    let crash = |lasts| {
        format!("fault = [{{ kind = 'crash', node = 'timeouts', at = '10s', for = '{lasts}' }}]")
    };
    assert_cancelled(&wait("wheel-and-zset", "45s", ""), &[45_000]);
    assert_cancelled(&wait("wheel-and-zset", "45s", &crash("5s")), &[45_000]);
    assert_cancelled(&wait("wheel-and-zset", "45s", &crash("1m")), &[71_000]);
}

#[test]
fn a_backed_wheel_loses_its_timers_if_redis_crashes_too() {
    let crashes = "fault = [{ kind = 'crash', node = 'delay-store', at = '5s', for = '10s' },
        { kind = 'crash', node = 'timeouts', at = '10s', for = '1s' }]";
    assert_eq!(broken(&wait("wheel-and-zset", "45s", crashes)), ["unpaid-cancelled A"]);
    assert_holds(&wait("wheel-and-zset", "45s", &format!("redis.append_only = true\n{crashes}")));
}
