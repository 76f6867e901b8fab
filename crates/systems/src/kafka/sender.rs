//! A [`Client`] at work: the steps by which an application calls it, and its sender thread, which
//! goes on retrying even after a call has timed out.

use halfwheel_sim::kernel::{Ctx, Envelope, Locals, Routine, Scope, Step};
use halfwheel_sim::time::{Millis, SECOND};

use super::wire::{ADD_PARTITION_BACKOFF, RETRY_BACKOFF};
use super::{
    Call, Client, CoordinatorRequest, ErrorCode, Event, Outgoing, ProducerMethod, REQUEST_TIMEOUT,
    RequestKind, Response, Thrown,
};

/// `retry.backoff.max.ms`
pub(super) const MAX_BACKOFF: Millis = SECOND;

/// Where a client is in its node. A routine that calls the client has this among its locals.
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
    let buffered_before = client.buffer.len();
    match client.accept(call, me, ctx.now()) {
        Ok(_) if client.outcome.is_some() && method == ProducerMethod::Begin => {
            ctx.emit(&Event::TransactionBegun)
        }
        Ok(_)
            if client.outcome.is_some()
                && method == ProducerMethod::Init
                && client.protocol.begins_by_request =>
        {
            ctx.emit(&Event::NothingToInit)
        }
        Ok(_) if client.outcome.is_some() => {}
        Ok(limit) => {
            client.application = Some(me);
            if method == ProducerMethod::Commit && buffered_before > 0 {
                ctx.emit(&Event::CommitBlocked);
            } else if matches!(method, ProducerMethod::Commit | ProducerMethod::Abort)
                && client.ends_without_request()
            {
                ctx.emit(&Event::EndedEmpty { method });
            }
            if client.sender.is_none() {
                let sender = ctx.start(&SENDER, Locals::of(handle).and(SendReason::First));
                client.sender = Some(sender);
            }
            scope.sleep(limit);
        }
        Err(thrown) => {
            let is_kept = client.buffer.len() > buffered_before;
            throw(scope, thrown, is_kept);
        }
    }
}

/// Ends a call, and returns whether it has succeeded rather than thrown.
pub fn conclude(scope: &mut Scope) -> bool {
    let (client, ctx) = client(scope);
    client.application = None;
    expire(client, ctx);
    let outcome = client.take_outcome();
    if let Err(thrown) = outcome {
        throw(scope, thrown, false);
    }
    outcome.is_ok()
}

fn throw(scope: &mut Scope, thrown: Thrown, is_kept: bool) {
    let method = scope.var();
    scope.emit(&Event::Threw { method, thrown, is_kept });
    scope.set(thrown);
    scope.throw(thrown.exception());
}

/// Only a call can observe that records have expired, so they need no timer.
fn expire(client: &mut Client, ctx: &mut Ctx) {
    if client.expire(ctx.now()) {
        client.sender = None;
    }
}

/// Why a request is being sent.
#[derive(Clone, Copy, Hash)]
pub enum SendReason {
    First,
    /// A retry after a retriable error and a back-off of this long.
    Busy(Millis),
    /// A retry after a timeout or a broken connection.
    Unanswered,
}

static SENDER: Routine = Routine {
    name: "kafka-sender",
    steps: &[
        Step::plain("request", request).then(read_response).catch("unanswered"),
        Step::plain("back-off", back_off).then(|scope| scope.goto("request")),
        Step::plain("unanswered", |scope| scope.set(SendReason::Unanswered))
            .then(|scope| scope.goto("request")),
    ],
};

/// Whether this routine is still the client's sender. It is not once the client has been replaced,
/// or has given up what the routine was doing.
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
                RequestKind::Begin => "begin",
                RequestKind::End(..) => "end",
                _ => "add-partition",
            };
            Envelope::new(name, coordinator, request)
        }
        Outgoing::Leader(produce) => produce.into_envelope(scope),
    };
    scope.set(outgoing.clone());
    let reason = scope.var();
    scope.call_reconnecting(envelope, REQUEST_TIMEOUT);
    scope.annotate(&Event::RequestSent { request: outgoing, reason });
}

fn read_response(scope: &mut Scope) {
    if !is_current(scope) {
        return scope.finish();
    }
    let sent: Outgoing = scope.var();
    let response: Response = scope.reply();
    if !response.is_err_and(ErrorCode::is_retriable) {
        client(scope).0.handle_response(sent, response);
        scope.set(SendReason::First);
        scope.goto("request");
    }
}

fn back_off(scope: &mut Scope) {
    // With nobody waiting, a retry every second for hours would only lengthen the trace.
    let longest = if client(scope).0.application.is_some() { MAX_BACKOFF } else { REQUEST_TIMEOUT };
    let wait = match (scope.var(), scope.var()) {
        (SendReason::Busy(before), _) => longest.min(2 * before),
        (_, Outgoing::Coordinator(CoordinatorRequest { kind: RequestKind::Add(..), .. })) => {
            ADD_PARTITION_BACKOFF
        }
        _ => RETRY_BACKOFF,
    };
    scope.set(SendReason::Busy(wait));
    scope.sleep(wait);
}
