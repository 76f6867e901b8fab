//! The transaction coordinator's work, step by step: it decides on a request, logs the change,
//! responds, sends the markers and logs the completion. A crash can fall between any two.

use halfwheel_sim::kernel::{Caller, Envelope, Routine, Scope, Step};
use halfwheel_sim::time::SECOND;

use super::transaction::{Transaction, Transition};
use super::wire::WriteMarker;
use super::{
    Coordinator, CoordinatorConfig, CoordinatorRequest, ErrorCode, Event, LogReason, Name,
    REQUEST_TIMEOUT, RequestKind, Response, TransactionState,
};

const fn logging(name: &'static str) -> Step {
    Step::new(name, log_change).then(|scope| scope.goto("answer")).catch("not-logged")
}

/// Serves one [`CoordinatorRequest`]. One from the coordinator's own scan has no caller.
pub static SERVE: Routine = Routine {
    name: "kafka-coordinator",
    steps: &[
        Step::plain("decide", decide),
        logging("log-empty"),
        logging("log-ongoing"),
        logging("log-prepare"),
        Step::plain("not-logged", |scope| {
            let id = scope.var::<CoordinatorRequest>().transactional_id;
            scope.node::<Coordinator>().memory.get_or_default(id).writing = false;
            scope.set(Transition::from(Err(ErrorCode::Unavailable)));
        }),
        Step::plain("answer", respond),
        Step::plain("send-markers", |scope| {
            let id = scope.var::<CoordinatorRequest>().transactional_id;
            let write = scope.var::<Transition>().write;
            let (coordinator, ctx) = scope.split::<Coordinator>();
            if let Some(written) = write {
                coordinator.send_markers(&id, &written, ctx);
            }
        }),
    ],
};

fn decide(scope: &mut Scope) {
    let request: CoordinatorRequest = scope.var();
    let (coordinator, ctx) = scope.split::<Coordinator>();
    let transition = coordinator.transition(&request, ctx).unwrap_or_else(|code| Err(code).into());
    scope.goto(match transition.write.as_ref().map(|next| next.state) {
        None => "answer",
        Some(TransactionState::Empty) => "log-empty",
        Some(TransactionState::Ongoing) => "log-ongoing",
        Some(_) => "log-prepare",
    });
    scope.set(transition);
}

fn log_change(scope: &mut Scope) {
    let CoordinatorRequest { transactional_id: id, kind } = scope.var();
    let Some(next) = scope.var::<Transition>().write else { return };
    let key = scope.locals().find::<Caller>().and_then(|caller| caller.entity);
    let (coordinator, ctx) = scope.split::<Coordinator>();
    let CoordinatorConfig { transaction_timeout: timeout, abort_scan, protocol } =
        coordinator.config;
    let reason = match kind {
        RequestKind::Begin => LogReason::Opened { timeout },
        RequestKind::Add(..) if next.partitions.len() == 1 && !protocol.begins_by_request => {
            LogReason::Opened { timeout }
        }
        RequestKind::Init(_) if next.state != TransactionState::Empty => LogReason::Fenced,
        RequestKind::End(..) => LogReason::Decided,
        _ => LogReason::Other,
    };
    coordinator.append_to_log(&id, next, reason, ctx);
    if let LogReason::Opened { .. } = reason {
        coordinator.memory.get_or_default(id).key = key;
        ctx.expect_attempt("transaction", 0, ctx.now() + timeout + abort_scan);
    }
}

fn respond(scope: &mut Scope) {
    let Some(caller) = scope.locals().find::<Caller>().copied() else { return };
    let CoordinatorRequest { transactional_id: id, kind } = scope.var();
    let Transition { write, response } = scope.var();
    let has_decided = matches!(kind, RequestKind::End(..)) && write.is_some();
    let coordinator = scope.node::<Coordinator>();
    if has_decided && coordinator.config.protocol.answers_after_markers {
        coordinator.memory.get_or_default(id).waiting = Some(caller);
        return;
    }
    let name = match kind {
        RequestKind::Init(_) => "init-ack",
        RequestKind::Begin => "begin-ack",
        RequestKind::End(..) => "end-ack",
        _ => "partition-ack",
    };
    scope.send(caller.reply(name, response));
    scope.annotate(&Event::Answered { request: kind, response, has_decided });
}

/// Writes one partition's marker. One runs for each partition, side by side, and the last to be
/// acknowledged completes the transaction.
pub(super) static WRITE_MARKER: Routine = Routine {
    name: "kafka-marker",
    steps: &[
        Step::plain("send", send_marker).catch("send"),
        Step::plain("count", |scope| {
            let id: Name = scope.var();
            let cached = scope.node::<Coordinator>().memory.get_or_default(id);
            cached.markers_out -= 1;
            if cached.markers_out == 0 {
                scope.run(&COMPLETE);
            }
        }),
    ],
};

fn send_marker(scope: &mut Scope) {
    let write: WriteMarker = scope.var();
    let event =
        Event::MarkerSent { partition: write.partition.name.clone(), result: write.marker.result };
    let request = Envelope::new("marker", scope.primary(write.partition.leader), write);
    scope.call_reconnecting(request, REQUEST_TIMEOUT);
    scope.annotate(&event);
}

/// Logs that a transaction is complete, once every partition has its marker.
pub static COMPLETE: Routine = Routine {
    name: "kafka-complete",
    steps: &[
        Step::new("log-complete", log_completion).catch("back-off"),
        Step::plain("answer", |scope| {
            let id: Name = scope.var();
            let completed: Transaction = scope.var();
            let cached = scope.node::<Coordinator>().memory.get_or_default(id);
            if let Some(caller) = cached.waiting.take() {
                scope.send(caller.reply("end-ack", Response::Ok(completed.session)));
                scope.annotate(&Event::AnsweredAfterMarkers);
            }
            scope.finish();
        }),
        Step::plain("back-off", |scope| scope.sleep(SECOND))
            .then(|scope| scope.goto("log-complete")),
    ],
};

fn log_completion(scope: &mut Scope) {
    let id: Name = scope.var();
    let completed: Transaction = scope.var();
    let (coordinator, ctx) = scope.split::<Coordinator>();
    coordinator.append_to_log(&id, completed, LogReason::Other, ctx);
}
