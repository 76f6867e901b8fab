//! The clock, random numbers, threads, logs, and calls to services that are not simulated.

use std::hash::{Hash, Hasher};

use halfwheel_java::Value;
use halfwheel_sim::key::KeyWriter;
use halfwheel_sim::time::{MAX_DURATION, Millis};
use halfwheel_sim::trace::Arg;
use halfwheel_spring::MistakeKind;

use crate::java::{self, Call, Native, Start, nothing, reply};

/// What `System.currentTimeMillis` gives at time 0. Code often takes 0 itself to mean never.
const EPOCH: i64 = 1_700_000_000_000;
const MAX_WAITS_AT_ONCE: u32 = 1_000;
const REMOTE_CALL_TAKES: Millis = 50;

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Host.now", |call| Start::reply(EPOCH + call.scope.wall()))
        .observed(|observer, _| Some(reply(EPOCH + observer.wall()))),
    Native::new("$Host.random", |call| {
        call.state.draws += 1;
        let scope = &call.scope;
        Start::reply(digest((scope.id, scope.now(), scope.entity_if_any(), call.state.draws)))
    })
    .observed(|_, _| Some(reply(0_i64))),
    Native::new("$Host.thread", |call| Start::reply(digest(call.scope.id) & i64::from(i32::MAX)))
        .observed(|_, _| Some(reply(0_i64))),
    Native::new("$Host.sleep", |call| refuse_spinning(call).unwrap_or(Start::Wait)).act(sleep),
    Native::new("$Host.park", |call| refuse_spinning(call).unwrap_or(Start::Wait))
        .act(|call| {
            call.state.is_parked = true;
            if call.number(0) < 0 { call.scope.wait(None) } else { sleep(call) }
        })
        .then(|call| {
            call.state.is_parked = false;
            nothing()
        }),
    Native::new("$Host.unpark", |call| {
        java::wake_parked(call.scope);
        Start::done()
    }),
    Native::new("$Host.spawn", |call| {
        refuse_spinning(call).unwrap_or_else(|| {
            java::spawn(call, super::message::locals_of_child(call));
            Start::done()
        })
    }),
    Native::pure("$Host.print", |_, _| Value::Null),
    Native::new("$Shop.log", |call| {
        let mark = call.mark();
        if let Some(key) = mark.yes {
            let why = Arg::Word(call.state.exception.map_or("", |exception| exception.0));
            call.tell_here(key).with("why", why);
        }
        if mark.step.is_some() { Start::Call(&[]) } else { Start::done() }
    })
    .harmless(),
    Native::new("$Shop.remote", |_| Start::Call(&[]))
        .act(|call| call.scope.sleep(REMOTE_CALL_TAKES))
        .then(|call| {
            let name = Arg::excerpt(call.text(0).unwrap_or_default());
            call.tell_here("java.remote").with("call", name);
            nothing()
        }),
];

/// Threads that start or wake each other for ever would hold up time itself.
fn refuse_spinning(call: &mut Call) -> Option<Start> {
    let (now, (last, count)) = (call.scope.now(), *call.state.waits);
    let count = if last == now { count + 1 } else { 1 };
    *call.state.waits = (now, count);
    (count > MAX_WAITS_AT_ONCE).then_some(Start::Refuse(MistakeKind::Spins(MAX_WAITS_AT_ONCE)))
}

fn digest(value: impl Hash) -> i64 {
    let mut writer = KeyWriter::default();
    value.hash(&mut writer);
    writer.finish() as i64
}

/// A loop that sleeps must not keep a run from settling, so only an order's first sleep counts.
fn sleep(call: &mut Call) {
    let length = call.number(0).clamp(0, MAX_DURATION as i64) as Millis;
    if !call.is_built_in() {
        let until = call.scope.now() + length;
        call.scope.expect_attempt("sleep", call.line, until);
    }
    call.scope.sleep(length);
}
