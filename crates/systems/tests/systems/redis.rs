use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Locals, Routine, Step};
use halfwheel_sim::time::{MINUTE, SECOND};
use halfwheel_systems::redis::{
    Event, Redis, RedisConfig, StringCommand, StringOperation, StringReply, StringValue,
};

use crate::support::{App, Journal, Remark, blueprint, run, start_at};

static LOCK: Routine = Routine {
    name: "lock",
    steps: &[Step::plain("set", |scope| {
        let value = StringValue::Integer(1);
        let operation = StringOperation::Set { value, ttl: Some(MINUTE), only_if_absent: true };
        let command = StringCommand { key: "lock".into(), entity: None, operation };
        scope.call(command.into_envelope(scope.var()), None);
    })
    .then(|scope| {
        let remark = if scope.reply::<StringReply>().succeeded { "set" } else { "taken" };
        scope.notify_checker(&Remark(remark.into()));
    })],
};

/// Tries one key at 0 s, 30 s and 100 s, with a crash of the server at 10 s.
fn lock_thrice(append_only: bool) -> Journal<Event> {
    let (mut blueprint, roles) = blueprint::<Event>();
    let server =
        blueprint.add(roles.server, Redis::new(RedisConfig { append_only, sorted_set: None })).id;
    let site = blueprint.add(roles.site, App).id;
    for at in [0, 30 * SECOND, 100 * SECOND] {
        start_at(&mut blueprint, at, site, 0, &LOCK, Locals::of(server));
    }
    blueprint.stop(server, 10 * SECOND, Some(SECOND));
    run(blueprint)
}

#[test]
fn with_the_append_only_file_a_key_outlives_a_crash_until_it_expires() {
    let journal = lock_thrice(true);
    assert_eq!(journal.remarks, ["set", "taken", "set"]);
    assert_eq!(journal.events, [(Some(EntityId(0)), Event::KeyExpired { at: 60_005 })]);
}

#[test]
fn with_snapshots_alone_a_crash_loses_a_recent_key() {
    let journal = lock_thrice(false);
    assert_eq!(journal.remarks, ["set", "set", "set"]);
    assert_eq!(journal.events[0].1, Event::WritesLost { writes: 1, is_append_only: false });
}
