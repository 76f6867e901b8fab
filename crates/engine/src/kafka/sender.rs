//! A [`Client`] at work: the steps by which an application calls it, and its sender thread, which goes on
//! retrying even after a call has timed out.

use super::client::{Call, Client, Outgoing};
use super::settings::{Verb, is_kafka};
use super::wire::*;
use crate::cast::Role;
use crate::kernel::{Ctx, Locals, Message, Routine, Scope, Step};
use crate::time::{Millis, SECOND};
use crate::trace::{Arg, Telling};

/// `retry.backoff.max.ms`
const LONGEST_BACKOFF: Millis = SECOND;

/// Where in its node a client is. A routine that calls one has this among its locals.
#[derive(Clone, Copy, Hash)]
pub struct Handle {
    pub slot: usize,
    pub reach: for<'a, 'c> fn(&'a mut Scope<'_, 'c>, usize) -> (&'a mut Client, &'a mut Ctx<'c>),
}

pub fn client<'a, 'c>(scope: &'a mut Scope<'_, 'c>) -> (&'a mut Client, &'a mut Ctx<'c>) {
    let Handle { slot, reach } = scope.var();
    reach(scope, slot)
}

/// A step that makes one [`call`], blocks as the real method does, and throws what that throws.
pub const fn calling(name: &'static str, act: fn(&mut Scope)) -> Step {
    Step::new(name, act).then(|scope| _ = conclude(scope))
}

pub fn call(scope: &mut Scope, call: Call) {
    let (me, handle, verb): (_, Handle, _) = (scope.id, scope.var(), call.verb());
    scope.set(verb);
    let (client, ctx) = client(scope);
    expire(client, ctx);
    let (kept, is_subject) = (client.buffer.len(), is_kafka(ctx.scenario()));
    match client.accept(call, me, ctx.now()) {
        Ok(_) if verb == Verb::Begin => _ = tell_routine(ctx.note(""), "kafka.begin", is_subject),
        Ok(_) if client.outcome.is_some() => {}
        Ok(limit) => {
            client.application = Some(me);
            if verb == Verb::Commit && kept > 0 {
                ctx.tell("kafka.commit-blocks");
            } else if matches!(verb, Verb::Commit | Verb::Abort) && client.added.is_empty() {
                ctx.tell("kafka.empty").with("call", verb.name());
            }
            client.sender = client.sender.or_else(|| Some(ctx.start(&SENDER, Locals::of(handle).and(Attempt::First))));
            scope.sleep(limit);
        }
        Err(thrown) => {
            let key = if client.buffer.len() > kept { "kafka.kept" } else { "kafka.threw" };
            throw(scope, key, thrown);
        }
    }
}

/// Ends a call, and says whether it has returned rather than thrown.
pub fn conclude(scope: &mut Scope) -> bool {
    let (client, ctx) = client(scope);
    client.application = None;
    expire(client, ctx);
    client.collect().map_err(|thrown| throw(scope, "kafka.threw", thrown)).is_ok()
}

fn throw(scope: &mut Scope, key: &'static str, thrown: super::Thrown) {
    let (verb, exception) = (scope.var::<Verb>(), thrown.exception());
    scope.tell(key).with("call", verb.name()).with("class", thrown.class.name()).with("why", Arg::Word(exception.0));
    scope.set(thrown);
    scope.throw(exception);
}

/// Nothing but a call can tell that records have expired, so they need no timer.
fn expire(client: &mut Client, ctx: &mut Ctx) {
    if client.expire(ctx.now()) {
        client.sender = None;
    }
}

/// Why the request in hand is being sent.
#[derive(Clone, Copy, Hash)]
enum Attempt {
    First,
    /// After waiting this long.
    Busy(Millis),
    Unanswered,
}

pub static SENDER: Routine = Routine {
    name: "kafka-sender",
    role: Role::Producer,
    steps: &[
        Step::plain("request", request).then(read_answer).catch("unanswered"),
        Step::plain("back-off", back_off).then(|scope| scope.goto("request")),
        Step::plain("unanswered", |scope| scope.set(Attempt::Unanswered)).then(|scope| scope.goto("request")),
    ],
};

/// False once the client has been replaced, or has given up what this sender was doing.
fn is_current(scope: &mut Scope) -> bool {
    Some(scope.id) == client(scope).0.sender
}

fn request(scope: &mut Scope) {
    if !is_current(scope) {
        return scope.finish();
    }
    let (client, ctx) = client(scope);
    let Some(outgoing) = client.next_request() else {
        client.sender = None;
        if let (Some(application), Some(_)) = (client.application, client.outcome) {
            ctx.wake(application, ());
        }
        return scope.finish();
    };
    let attempt = scope.var();
    let message = match outgoing.clone() {
        Outgoing::Coordinator(request) => {
            let name = match request.ask {
                Ask::Init(_) => "init",
                Ask::End(..) => "end",
                _ => "add-partition",
            };
            Message::new(name, COORDINATOR, request)
        }
        Outgoing::Leader(produce) => {
            if let Attempt::First = attempt {
                scope.witness(&produce.batch);
            }
            produce.into_message()
        }
    };
    scope.set(outgoing.clone());
    let is_subject = is_kafka(scope.scenario());
    describe(scope.call_reconnecting(message, REQUEST_TIMEOUT), &outgoing, attempt, is_subject);
}

fn describe(telling: Telling, outgoing: &Outgoing, attempt: Attempt, is_subject: bool) {
    let (key, telling) = match outgoing {
        Outgoing::Coordinator(Request { transactional_id, ask }) => match ask {
            Ask::Init(_) => ("kafka.init", telling.with("id", text(transactional_id))),
            Ask::End(_, Verdict::Commit) => ("kafka.commit", telling),
            Ask::End(_, Verdict::Abort) => ("kafka.abort", telling),
            _ => ("kafka.add", telling),
        },
        Outgoing::Leader(Produce { batch, .. }) => {
            let key = match batch.sequence {
                None => "kafka.send-offsets",
                Some(_) if batch.records.len() > 1 => "kafka.send-with-kept",
                Some(_) if batch.records[0].order().is_some() => "kafka.send-order",
                Some(_) => "kafka.send",
            };
            let telling = telling.with("value", batch.records[batch.records.len() - 1].shown());
            (key, telling.with("epoch", batch.session.epoch).with("sequence", batch.sequence.unwrap_or(0)))
        }
    };
    match attempt {
        Attempt::First if matches!(key, "kafka.init" | "kafka.add") => tell_routine(telling, key, is_subject),
        Attempt::First => telling.tell(key),
        Attempt::Busy(_) => telling.note(key),
        Attempt::Unanswered => telling.tell("kafka.retry"),
    };
}

fn read_answer(scope: &mut Scope) {
    if !is_current(scope) {
        return scope.finish();
    }
    let (sent, answer): (Outgoing, Answer) = (scope.var(), scope.reply());
    if !matches!(answer, Err(Code::Busy | Code::Unavailable)) {
        client(scope).0.hear(sent, answer);
        scope.set(Attempt::First);
        scope.goto("request");
    }
}

fn back_off(scope: &mut Scope) {
    // With nobody waiting, asking every second for hours would only lengthen the story.
    let longest = if client(scope).0.application.is_some() { LONGEST_BACKOFF } else { REQUEST_TIMEOUT };
    let wait = match (scope.var(), scope.var()) {
        (Attempt::Busy(before), _) => longest.min(2 * before),
        (_, Outgoing::Coordinator(Request { ask: Ask::Add(..), .. })) => ADD_BACKOFF,
        _ => RETRY_BACKOFF,
    };
    scope.set(Attempt::Busy(wait));
    scope.sleep(wait);
}
