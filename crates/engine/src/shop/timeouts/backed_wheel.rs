//! `delay = "wheel-and-zset"`: the wheel does the timing, and a sorted set remembers what it holds.

use super::cancel::run_handler;
use super::wheel::{self, InMemory};
use super::{STORE, arm_step, install_service, zset};
use crate::cast::Role;
use crate::kernel::{Routine, Step};
use crate::redis::{self, Command, Key, Redis, Reply, Set};
use crate::shop::Shop;
use crate::time::SECOND;

pub(super) fn install(shop: &mut Shop) {
    Redis::install(shop, Role::DelayStore);
    let waiter = InMemory::new(shop.scenario, &FIRE, Some(&RELOAD));
    install_service(shop, &ARM, |_| waiter.clone());
}

pub(super) static ARM: Routine = Routine {
    name: "arm-backed-wheel",
    role: Role::Timeouts,
    steps: &[Step::new("save-task", zset::add).then(zset::tell_added), arm_step(wheel::add)],
};

/// The member goes last, so a crash at any point leaves it for the next start.
pub(super) static FIRE: Routine = Routine {
    name: "fire-backed-wheel",
    role: Role::Timeouts,
    steps: &[
        Step::plain("run", run_handler).catch("failed"),
        Step::new("remove-task", |scope| {
            redis::call(scope, STORE, Command::Remove(Set::Waiting, Key { order: scope.order(), id: 0 }));
        })
        .then(|scope| {
            scope.note("zset.removed").toward(STORE);
            scope.finish();
        }),
        Step::plain("failed", |scope| _ = scope.tell("zset.kept-until-restart")),
    ],
};

pub(super) static RELOAD: Routine = Routine {
    name: "reload-wheel",
    role: Role::Timeouts,
    steps: &[
        Step::plain("load", |scope| _ = redis::call(scope, STORE, Command::Range { up_to: i64::MAX, limit: u32::MAX }))
            .then(|scope| {
                let members = scope.reply::<Reply>().members;
                scope.tell("zset.reloaded").toward(STORE).with("count", members.len());
                let (waiter, ctx) = scope.split::<InMemory>();
                for (due, member) in members {
                    waiter.add(member.order, due - ctx.wall(), ctx);
                }
                scope.finish();
            })
            .catch("wait"),
        Step::plain("wait", |scope| scope.sleep(SECOND)).then(|scope| scope.goto("load")),
    ],
};
