//! What a broker keeps through a crash, a power cut and the loss of its disk.

use halfwheel_shop::Report;

use crate::support::{assert_holds, assert_times, broken, first, run, run_lazily};

/// Runs a shop in which the send is acknowledged, and the consumer is away until 20 s. `faults`
/// fire in between.
fn unread(keys: &str, faults: &str) -> Report {
    run(&format!(
        "publish = 'write-then-send'\n{keys}\n\
         fault = [{{ kind = 'crash', node = 'stock', for = '20s' }}, {faults}]"
    ))
}

fn is_lost(keys: &str, kind: &str, when: &str) -> bool {
    let report =
        unread(keys, &format!("{{ kind = '{kind}', node = 'broker', {when}, for = '2s' }}"));
    assert_eq!(broken(&report).is_empty(), first(&report).deductions == 1);
    broken(&report) == ["no-loss A"]
}

/// Whether a crash, a power cut and a lost disk each lose the message.
fn losses(keys: &str, when: &str) -> [bool; 3] {
    ["crash", "power-loss", "disk-loss"].map(|kind| is_lost(keys, kind, when))
}

#[test]
fn each_failure_takes_what_the_flush_and_the_slave_leave_exposed() {
    for broker in ["rocketmq-5", "rocketmq-4"] {
        let with =
            |keys, when| losses(&format!("broker = '{broker}'\nrocketmq = {{ {keys} }}"), when);
        assert_eq!(with("", "at = '9s'"), [false, true, true]);
        assert_eq!(with("", "at = '11s'"), [false, false, true]);
        assert_eq!(with("flush = 'sync'", "after = 'send'"), [false, false, true]);
        assert_eq!(with("replication = 'async'", "after = 'send'"), [false, true, true]);
        // A master that comes back gets nothing from its slave.
        assert_eq!(with("replication = 'sync'", "at = '90ms'"), [false, true, true]);
    }
}

#[test]
fn the_other_brokers_confirm_only_what_a_power_cut_cannot_take() {
    for broker in ["rabbitmq", "pulsar"] {
        assert_eq!(
            losses(&format!("broker = '{broker}'"), "after = 'send'"),
            [false, false, true],
            "{broker}"
        );
    }
    assert_eq!(
        losses(
            "broker = 'rabbitmq'\nrabbitmq = { queue_type = 'classic', persistent = false }",
            "at = '9s'"
        ),
        [true; 3]
    );
    assert_eq!(
        losses("broker = 'rabbitmq'\nrabbitmq.confirms = false", "after = 'send'"),
        [true; 3]
    );
    assert_eq!(losses("broker = 'kafka'\nkafka.replicas = 1", "at = '1s'"), [false, true, true]);
}

#[test]
fn a_half_that_the_power_takes_is_never_checked() {
    let fault = "fault = [{ kind = 'power-loss', node = 'broker', after = 'half', for = '5s' }]";
    let report = run(fault);
    assert_eq!((broken(&report), first(&report).checks_ms.len()), (vec!["no-loss A".into()], 0));
    let report = run(&format!("rocketmq.flush = 'sync'\n{fault}"));
    assert_holds(&report);
    assert_times(&first(&report).deliveries_ms, &[35_000]);
}

#[test]
fn only_a_master_that_waits_for_its_slave_refuses_an_order_that_it_cannot_keep() {
    let with = |replication| {
        run(&format!(
            "rocketmq = {{ flush = 'sync', replication = '{replication}' }}\n\
             action = [{{ do = 'fail-over', at = '10s' }}]
            fault = [{{ kind = 'crash', node = 'stock', for = '20s' }}, {{ kind = 'disk-loss', node = 'broker', at = '5s' }},
                {{ kind = 'partition', between = ['broker', 'broker-slave'] }}]"
        ))
    };
    assert_eq!(broken(&with("async")), ["no-loss A"]);
    assert_holds(&with("sync"));
    assert_eq!(first(&with("sync")).status, "absent");
}

#[test]
fn with_no_slave_a_synchronous_4_x_master_says_so_at_once_and_5_x_times_out() {
    let down = "rocketmq.replication = 'sync'\norder = [{ at = '1s' }]\n\
        fault = [{ kind = 'crash', node = 'broker-slave' }]";
    for (broker, answered, checks) in [("rocketmq-4", 1_010, 0), ("rocketmq-5", 4_000, 15)] {
        let report = run(&format!("broker = '{broker}'\n{down}"));
        assert_eq!((first(&report).status, first(&report).checks_ms.len()), ("absent", checks));
        assert_times(first(&report).answered_ms.as_slice(), &[answered]);
    }
    // Either way the record is stored, so a plain message is delivered.
    assert_holds(&run(&format!("broker = 'rocketmq-4'\npublish = 'send-then-write'\n{down}")));
    assert_eq!(broken(&run(&format!("publish = 'send-then-write'\n{down}"))), ["no-ghost A"]);
}

#[test]
fn consumers_read_from_the_slave_but_only_a_master_checks() {
    for (keys, deliveries) in [
        ("broker = 'rocketmq-4'", &[20_000][..]),
        ("rocketmq.slave_read = true", &[20_000]),
        ("", &[]),
    ] {
        let keys = format!("{keys}\nrocketmq.replication = 'sync'");
        let report = unread(&keys, "{ kind = 'crash', node = 'broker', at = '1s' }");
        assert_times(&first(&report).deliveries_ms, deliveries);
    }

    let open_half = "rocketmq.replication = 'sync'
        fault = [{ kind = 'drop', message = 'end' }, { kind = 'disk-loss', node = 'broker', at = '1s' }]";
    assert_eq!(broken(&run(open_half)), ["no-loss A"]);
    let report = run(&format!(
        "{open_half}\norder = [{{}}, {{ at = '50s' }}]\n\
         action = [{{ do = 'fail-over', at = '40s' }}]"
    ));
    assert_holds(&report);
    assert_times(&first(&report).deliveries_ms, &[71_000]);
    assert_times(&report.orders()[1].deliveries_ms, &[50_100]);
}

#[test]
fn a_consumer_goes_back_to_a_master_that_returns() {
    let report = run(
        "rocketmq.replication = 'async'\nstock.dedupe = 'unique-key'\norder = [{}, { at = '100s' }]
        fault = [{ kind = 'crash', node = 'broker', at = '20s', for = '30s' }]",
    );
    assert_holds(&report);
    assert_times(&report.orders()[1].deliveries_ms, &[100_100]);
}

#[test]
fn a_slave_that_lost_its_disk_is_filled_again() {
    let faults = "{ kind = 'disk-loss', node = 'broker-slave', at = '1s', for = '1s' }, { kind = 'disk-loss', node = 'broker', at = '3s' }";
    assert_holds(&unread("rocketmq = { replication = 'async', slave_read = true }", faults));
}

#[test]
fn a_consumer_that_is_ahead_of_a_cut_log_skips_nothing_new() {
    let report = run("publish = 'write-then-send'\nstock.queues = 1
        order = [{ count = 3 }, { at = '8s', count = 4, every = '1ms' }]
        fault = [{ kind = 'power-loss', node = 'broker', at = '5s', for = '1s' }]");
    assert_holds(&report);
}

#[test]
fn a_promoted_slave_delivers_delays_by_its_own_clock() {
    let cancelled = |delay, by| {
        let report = run_lazily(&format!(
            "publish = 'none'\ndelay = '{delay}'\ntimeouts.after = '10m'\n\
             rocketmq.replication = 'async'
            fault = [{{ kind = 'clock', node = 'broker-slave', by = '{by}' }}, {{ kind = 'disk-loss', node = 'delay-store', at = '4m' }}]
            action = [{{ do = 'fail-over', at = '5m' }}]"
        ));
        assert_eq!(first(&report).fired_ms.len(), 1);
        (first(&report).cancelled_ms.unwrap() / 60_000, broken(&report))
    };
    for delay in ["delay-level", "timer-message"] {
        assert_eq!(cancelled(delay, "0"), (10, vec![]));
        assert_eq!(cancelled(delay, "2m"), (8, vec!["not-early A".into()]));
        assert_eq!(cancelled(delay, "-2m"), (12, vec![]));
    }
    // `correctDeliverTimestamp` takes a message from the future as due.
    assert_eq!(cancelled("delay-level", "-6m"), (5, vec!["not-early A".into()]));
}
