//! `delay = "redis-zset"`: a sorted set scored by due time, and each way for a poller to claim a
//! member.

use halfwheel_sim::kernel::{Routine, Scope, Step};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::redis;
use halfwheel_systems::redis::{Command, Key, Redis, RedisConfig, Reply, Set};

use super::cancel::{ONCE, run_handler};
use super::poller::{NEXT, Poller, Source, take_batch};
use super::{STORE, arm_step, armed, install_service};
use crate::model::Shop;
use crate::settings::redis::APPEND_ONLY;
use crate::settings::timeouts::{ADD_AGAIN, BATCH, CLAIM, Claim, LEASE, MEMBER, ZsetMember};
use crate::{OrderPlan, role};

pub(super) fn install(shop: &mut Shop) {
    let poll = match shop.scenario.get(&CLAIM) {
        Claim::Zrem => &REMOVE_FIRST,
        Claim::None => &REMOVE_LAST,
        Claim::Lua => &SCRIPT,
        Claim::Lease => &LEASED,
    };
    add_redis(shop);
    install_service(shop, &ARM, |_| Poller::new(SORTED_SET, poll));
}

pub(super) fn add_redis(shop: &mut Shop) {
    let config = RedisConfig {
        append_only: shop.scenario.get(&APPEND_ONLY),
        sorted_set: Some("ZSET timeouts"),
    };
    let member = shop.blueprint.add(STORE.role, Redis::new(config));
    member.system = "redis";
    // Where the only Redis is the delay store, a fault on `redis` means that one.
    member.alias = Some(role::name(role::REDIS));
}

const SORTED_SET: Source =
    Source { store: STORE, earliest: |peek, store| peek.reachable::<Redis>(store)?.lowest_score() };

/// One `ZADD` for an order: the first, or one of `add_again`.
#[derive(Clone, Copy, Hash)]
struct Add {
    nth: u32,
    due: Millis,
}

fn send_add(scope: &mut Scope, add: Add) {
    let id = if scope.get(&MEMBER) == ZsetMember::TaskId { add.nth } else { 0 };
    scope.set(add);
    scope.expect_until(add.due);
    redis::call(
        scope,
        STORE,
        Command::Add { member: Key::new(scope.entity(), id), score: add.due as i64 },
    );
}

pub(super) fn add(scope: &mut Scope) {
    send_add(scope, Add { nth: 0, due: scope.var::<OrderPlan>().due });
}

pub(super) fn tell_added(scope: &mut Scope) {
    let key = if scope.reply::<Reply>().count > 0 { "zset.added" } else { "zset.moved" };
    let due = Arg::instant(scope.var::<Add>().due);
    scope.tell(key).toward(STORE).with("due", due);
}

pub(super) static ARM: Routine = Routine {
    name: "arm-zset",
    steps: &[
        arm_step(add).then(|scope| {
            tell_added(scope);
            armed(scope);
        }),
        Step::plain("any-more", |scope| {
            if scope.var::<Add>().nth as usize == scope.get(&ADD_AGAIN).len() {
                scope.finish();
            }
        }),
        Step::plain("add-again", |scope| {
            let done = scope.var::<Add>().nth;
            let due = scope.var::<OrderPlan>().at + scope.get(&ADD_AGAIN)[done as usize];
            send_add(scope, Add { nth: done + 1, due });
        })
        .then(|scope| {
            tell_added(scope);
            scope.goto("any-more");
        }),
    ],
};

const POLL: Step = Step::plain("poll", |scope| {
    let now = scope.wall();
    let limit = scope.get(&BATCH);
    let command = match scope.get(&CLAIM) {
        Claim::Lease => Command::Reclaim { now, limit },
        _ => Command::Range { up_to: now, limit },
    };
    redis::call(scope, STORE, command);
})
.then(|scope| {
    let tasks = scope.reply::<Reply>().members.iter().map(|(_, member)| *member).collect();
    take_batch(scope, tasks, "zset.found");
});

const CLAIM_TASK: Step = Step::new("claim", |scope| {
    let member = scope.var();
    let now = scope.wall();
    let command = match scope.get(&CLAIM) {
        Claim::Lease => Command::Take { member, now, lease: Some(scope.get(&LEASE)) },
        Claim::Lua => Command::Take { member, now, lease: None },
        Claim::Zrem | Claim::None => Command::Remove(Set::Waiting, member),
    };
    redis::call_over_network(scope, STORE, command);
})
.then(|scope| {
    let key = match scope.get(&CLAIM) {
        _ if scope.reply::<Reply>().count == 0 => {
            scope.goto("next");
            "zset.beaten"
        }
        Claim::Lease => "zset.leased",
        Claim::Lua => "zset.taken",
        Claim::Zrem | Claim::None => "zset.claimed",
    };
    let lease = Arg::duration(scope.get(&LEASE));
    scope.tell(key).toward(STORE).with("lease", lease);
})
.catch("unclaimed");

const UNCLAIMED: Step =
    Step::plain("unclaimed", |scope| _ = scope.tell("zset.claim-failed")).then(go_on);

const RUN_ONCE: Step = Step::plain("run", |scope| scope.run(&ONCE)).then(go_on);

const RUN: Step = Step::plain("run", run_handler).catch("failed");

const FAILED: Step = Step::plain("failed", |scope| _ = scope.tell("zset.kept")).then(go_on);

const REMOVE: Step = Step::new("remove-task", |scope| {
    let set = if scope.get(&CLAIM) == Claim::Lease { Set::Leased } else { Set::Waiting };
    redis::call(scope, STORE, Command::Remove(set, scope.var()));
})
.then(|scope| {
    scope.note("zset.removed").toward(STORE);
    go_on(scope);
})
.catch("next");

fn go_on(scope: &mut Scope) {
    scope.goto("next");
}

const CLAIM_THEN_RUN: &[Step] = &[POLL, NEXT, CLAIM_TASK, RUN_ONCE, UNCLAIMED];

pub(super) static REMOVE_FIRST: Routine = Routine { name: "poll-zrem", steps: CLAIM_THEN_RUN };

pub(super) static SCRIPT: Routine = Routine { name: "poll-lua", steps: CLAIM_THEN_RUN };

pub(super) static REMOVE_LAST: Routine =
    Routine { name: "poll-unclaimed", steps: &[POLL, NEXT, RUN, REMOVE, FAILED] };

pub(super) static LEASED: Routine = Routine {
    name: "poll-lease",
    steps: &[POLL, NEXT, CLAIM_TASK, RUN, REMOVE, FAILED, UNCLAIMED],
};
