//! A [`Client`] at work: the steps by which an application calls it, and its sender thread, which
//! goes on retrying even after a call has timed out.

use halfwheel_sim::kernel::{Ctx, Envelope, Locals, Routine, Scope, Step};
use halfwheel_sim::time::{Millis, SECOND};

use super::wire::{ADD_BACKOFF, RETRY_BACKOFF};
use super::{
    Call, Client, CoordinatorRequest, ErrorCode, Event, Outgoing, ProducerMethod, REQUEST_TIMEOUT,
    RequestKind, Response, Thrown,
};

/// `retry.backoff.max.ms`
const MAX_BACKOFF: Millis = SECOND;

/// Where in its node a client is. A routine that calls one has this among its locals.
#[derive(Clone, Copy, Hash)]
pub struct ClientHandle {
    pub slot: usize,
    pub reach: for<'a, 'c> fn(&'a mut Scope<'_, 'c>, usize) -> (&'a mut Client, &'a mut Ctx<'c>),
}

pub fn client<'a, 'c>(scope: &'a mut Scope<'_, 'c>) -> (&'a mut Client, &'a mut Ctx<'c>) {
    let ClientHandle { slot, reach } = scope.var();
    reach(scope, slot)
}

/// A step that makes one [`call`], blocks as the real method does, and throws what that throws.
pub const fn calling(name: &'static str, act: fn(&mut Scope)) -> Step {
    Step::new(name, act).then(|scope| _ = conclude(scope))
}

pub fn call(scope: &mut Scope, call: Call) {
    let me = scope.id;
    let handle: ClientHandle = scope.var();
    let method = call.method();
    scope.set(method);
    let (client, ctx) = client(scope);
    expire(client, ctx);
    let kept = client.buffer.len();
    match client.accept(call, me, ctx.now()) {
        Ok(_) if method == ProducerMethod::Begin => ctx.emit(&Event::TransactionBegun),
        Ok(_) if client.outcome.is_some() => {}
        Ok(limit) => {
            client.application = Some(me);
            if method == ProducerMethod::Commit && kept > 0 {
                ctx.emit(&Event::CommitBlocked);
            } else if matches!(method, ProducerMethod::Commit | ProducerMethod::Abort)
                && client.added.is_empty()
            {
                ctx.emit(&Event::EndedEmpty { method });
            }
            client.sender = client
                .sender
                .or_else(|| Some(ctx.start(&SENDER, Locals::of(handle).and(SendReason::First))));
            scope.sleep(limit);
        }
        Err(thrown) => {
            let is_kept = client.buffer.len() > kept;
            throw(scope, thrown, is_kept);
        }
    }
}

/// Ends a call, and says whether it has returned rather than thrown.
pub fn conclude(scope: &mut Scope) -> bool {
    let (client, ctx) = client(scope);
    client.application = None;
    expire(client, ctx);
    client.collect().map_err(|thrown| throw(scope, thrown, false)).is_ok()
}

fn throw(scope: &mut Scope, thrown: Thrown, is_kept: bool) {
    let method = scope.var();
    scope.emit(&Event::Threw { method, thrown, is_kept });
    scope.set(thrown);
    scope.throw(thrown.exception());
}

/// Nothing but a call can tell that records have expired, so they need no timer.
fn expire(client: &mut Client, ctx: &mut Ctx) {
    if client.expire(ctx.now()) {
        client.sender = None;
    }
}

/// Why the request in hand is being sent.
#[derive(Clone, Copy, Hash)]
pub enum SendReason {
    First,
    /// After waiting this long.
    Busy(Millis),
    Unanswered,
}

static SENDER: Routine = Routine {
    name: "kafka-sender",
    steps: &[
        Step::plain("request", request).then(read_answer).catch("unanswered"),
        Step::plain("back-off", back_off).then(|scope| scope.goto("request")),
        Step::plain("unanswered", |scope| scope.set(SendReason::Unanswered))
            .then(|scope| scope.goto("request")),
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
    let coordinator = client.coordinator;
    let envelope = match outgoing.clone() {
        Outgoing::Coordinator(request) => {
            let name = match request.kind {
                RequestKind::Init(_) => "init",
                RequestKind::End(..) => "end",
                _ => "add-partition",
            };
            Envelope::new(name, coordinator, request)
        }
        Outgoing::Leader(produce) => produce.into_envelope(),
    };
    scope.set(outgoing.clone());
    let reason = scope.var();
    scope.call_reconnecting(envelope, REQUEST_TIMEOUT);
    scope.annotate(&Event::RequestSent { request: outgoing, reason });
}

fn read_answer(scope: &mut Scope) {
    if !is_current(scope) {
        return scope.finish();
    }
    let sent: Outgoing = scope.var();
    let answer: Response = scope.reply();
    if !matches!(answer, Err(ErrorCode::Busy | ErrorCode::Unavailable)) {
        client(scope).0.hear(sent, answer);
        scope.set(SendReason::First);
        scope.goto("request");
    }
}

fn back_off(scope: &mut Scope) {
    // With nobody waiting, asking every second for hours would only lengthen the story.
    let longest = if client(scope).0.application.is_some() { MAX_BACKOFF } else { REQUEST_TIMEOUT };
    let wait = match (scope.var(), scope.var()) {
        (SendReason::Busy(before), _) => longest.min(2 * before),
        (_, Outgoing::Coordinator(CoordinatorRequest { kind: RequestKind::Add(..), .. })) => {
            ADD_BACKOFF
        }
        _ => RETRY_BACKOFF,
    };
    scope.set(SendReason::Busy(wait));
    scope.sleep(wait);
}
