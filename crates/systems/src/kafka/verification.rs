//! A leader's check with the coordinator before a transaction's first write to a partition, after
//! `AddPartitionsToTxnManager`.

use halfwheel_sim::kernel::{Caller, Envelope, Routine, Scope, Step};
use halfwheel_sim::time::Millis;

use super::wire::ADD_PARTITION_BACKOFF;
use super::{
    CoordinatorRequest, ErrorCode, Leader, LeaderConfig, Produce, REQUEST_TIMEOUT, RequestKind,
    Response,
};

/// While the last transaction's markers are out, the leader goes on asking for this long.
const ADD_PARTITION_TIMEOUT: Millis = 100;

/// The producer's last marker when the leader asked the coordinator. A marker that lands meanwhile
/// ends the transaction that the leader asked about.
#[derive(Clone, Hash)]
pub(super) struct VerificationGuard {
    pub last_marker: Option<u32>,
    pub asked_at: Millis,
}

/// Appends a transaction's first write to a partition only once the coordinator knows of that
/// partition. Otherwise no marker might ever end the transaction there.
pub(super) static VERIFY: Routine = Routine {
    name: "kafka-verify",
    steps: &[
        Step::plain("ask", ask_coordinator).then(read_response).catch("unavailable"),
        Step::plain("back-off", |scope| scope.sleep(ADD_PARTITION_BACKOFF))
            .then(|scope| scope.goto("ask")),
        Step::plain("unavailable", |scope| scope.set(Response::Err(ErrorCode::Unavailable))),
        Step::plain("append", append_if_verified),
    ],
};

fn ask_coordinator(scope: &mut Scope) {
    let Produce { partition, transactional_id, batch, .. } = scope.var();
    let LeaderConfig { protocol, coordinator, .. } = *scope.node::<Leader>().config;
    let (name, kind) = if protocol.leader_adds_partitions {
        ("add-partition", RequestKind::Add(batch.session, partition))
    } else {
        ("verify-partition", RequestKind::Verify(batch.session, partition))
    };
    let request =
        CoordinatorRequest { transactional_id: transactional_id.unwrap_or_default(), kind };
    scope.call_reconnecting(Envelope::new(name, coordinator, request), REQUEST_TIMEOUT);
}

fn read_response(scope: &mut Scope) {
    let response: Response = scope.reply();
    scope.set(response);
    if response != Err(ErrorCode::Busy)
        || scope.now() >= scope.var::<VerificationGuard>().asked_at + ADD_PARTITION_TIMEOUT
    {
        scope.goto("append");
    }
}

fn append_if_verified(scope: &mut Scope) {
    let produce: Produce = scope.var();
    let guard: VerificationGuard = scope.var();
    let verified: Response = scope.var();
    let caller: Caller = scope.var();
    let (leader, ctx) = scope.split::<Leader>();
    let log = leader.log(&produce.partition.name);
    let session = produce.batch.session;
    let response = match verified.and(log.check_epoch(session)) {
        Err(ErrorCode::Fenced) => Err(ErrorCode::StaleEpoch),
        Err(code) => Err(code),
        Ok(()) if !leader.is_leader() => return,
        // The marker may be the previous transaction's, so the client's retry is verified afresh.
        Ok(()) if log.last_marker(session.producer) != guard.last_marker => Err(ErrorCode::Busy),
        Ok(()) => leader.append(&produce, ctx),
    };
    leader.acknowledge(&produce, response, caller, ctx);
    leader.answer_waiting(ctx);
}
