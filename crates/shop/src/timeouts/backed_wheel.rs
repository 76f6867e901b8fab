//! `delay = "wheel-and-zset"`: the wheel does the timing, and a sorted set remembers what it holds.

use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_sim::time::SECOND;
use halfwheel_systems::redis;
use halfwheel_systems::redis::{Command, Key, Reply, Set};

use super::cancel::run_handler;
use super::wheel::InMemory;
use super::{STORE, arm_step, install_service, wheel, zset};
use crate::model::Shop;

pub(super) fn install(shop: &mut Shop) {
    zset::add_redis(shop);
    let mechanism = InMemory::new(shop.scenario, &FIRE, Some(&RELOAD));
    install_service(shop, &ARM, |_| mechanism.clone());
}

pub(super) static ARM: Routine = Routine {
    name: "arm-backed-wheel",
    steps: &[Step::new("save-task", zset::add).then(zset::tell_added), arm_step(wheel::add)],
};

/// The member goes last, so a crash at any point leaves it for the next start.
pub(super) static FIRE: Routine = Routine {
    name: "fire-backed-wheel",
    steps: &[
        Step::plain("run", run_handler).catch("failed"),
        Step::new("remove-task", |scope| {
            redis::call(scope, STORE, Command::Remove(Set::Waiting, Key::new(scope.entity(), 0)));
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
    steps: &[
        Step::plain("load", |scope| {
            _ = redis::call(scope, STORE, Command::Range { up_to: i64::MAX, limit: u32::MAX })
        })
        .then(|scope| {
            let members = scope.reply::<Reply>().members;
            scope.tell("zset.reloaded").toward(STORE).with("count", members.len());
            let (mechanism, ctx) = scope.split::<InMemory>();
            for (due, member) in members {
                mechanism.add(member.entity, due - ctx.wall(), ctx);
            }
            scope.finish();
        })
        .catch("wait"),
        Step::plain("wait", |scope| scope.sleep(SECOND)).then(|scope| scope.goto("load")),
    ],
};
