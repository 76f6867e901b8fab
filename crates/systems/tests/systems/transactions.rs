//! Kafka's transactions and Pulsar's, side by side.

use halfwheel_sim::kernel::{Ctx, Input, Locals, Loss, Node, Routine, Step};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_systems::kafka::sender::{ClientHandle, call, calling};
use halfwheel_systems::kafka::{
    Call, Client, Coordinator, CoordinatorConfig, Event, Leader, LeaderConfig, Partition, Payload,
    Protocol, RequestKind, TransactionResult,
};
use halfwheel_systems::{kafka, pulsar};

use crate::support::{App, blueprint, message, run, start_at};

#[derive(Clone, Hash)]
struct Producer(Client);

impl Node for Producer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        App.handle(input, ctx);
    }

    fn crash(&mut self, _: Loss) {
        self.0.replace();
    }
}

/// Sends one record, waits for the local number of milliseconds, and commits.
static TRANSACTION: Routine = Routine {
    name: "transaction",
    steps: &[
        calling("init", |scope| call(scope, Call::Init)),
        calling("begin", |scope| call(scope, Call::Begin)),
        calling("send", |scope| {
            call(scope, Call::Send(scope.var(), Payload::Message(message(0, "text"))))
        }),
        Step::plain("work", |scope| scope.sleep(scope.var())),
        calling("commit", |scope| call(scope, Call::End(TransactionResult::Commit))),
    ],
};

/// The states that the coordinator logs, the markers, and how the commit ends, in order.
fn transact(protocol: &'static Protocol, takes: Millis) -> Vec<&'static str> {
    let (mut blueprint, roles) = blueprint::<Event>();
    let coordinator = blueprint.cast.declare_role("coordinator");
    let config =
        CoordinatorConfig { protocol, transaction_timeout: MINUTE, abort_scan: 10 * SECOND };
    let coordinator = blueprint.add(coordinator, Coordinator::new(config)).id;
    let leader = Leader::new(LeaderConfig::new(protocol, coordinator)).hosting("articles-0", None);
    let partition =
        Partition { name: "articles-0".into(), leader: blueprint.add(roles.server, leader).id };
    let producer = blueprint
        .add(roles.site, Producer(Client::new(Some("site".into()), protocol, coordinator)))
        .id;
    let handle = ClientHandle {
        slot: 0,
        reach: |scope, _| {
            let (Producer(client), ctx) = scope.split();
            (client, ctx)
        },
    };
    start_at(
        &mut blueprint,
        0,
        producer,
        0,
        &TRANSACTION,
        Locals::of(handle).and(partition).and(takes),
    );
    let journal = run::<Event>(blueprint);
    let summary = journal.events.iter().filter_map(|(_, event)| match event {
        Event::Logged { state, .. } => Some(*state),
        Event::MarkerWritten { .. } => Some("marker"),
        Event::Answered { request: RequestKind::End(..), response: Ok(_), .. }
        | Event::AnsweredAfterMarkers => Some("answer"),
        Event::Threw { thrown, .. } => Some(thrown.class.name),
        _ => None,
    });
    summary.collect()
}

#[test]
fn kafka_answers_a_commit_before_its_markers_and_pulsar_after() {
    for protocol in [&kafka::V2, &kafka::CLASSIC] {
        assert_eq!(
            transact(protocol, 0),
            ["Empty", "Ongoing", "PrepareCommit", "answer", "marker", "CompleteCommit"]
        );
    }
    assert_eq!(
        transact(&pulsar::TRANSACTIONS, 0),
        ["OPEN", "OPEN", "COMMITTING", "marker", "COMMITTED", "answer"]
    );
}

#[test]
fn each_product_has_its_own_exception_for_a_commit_after_the_timeout() {
    let ending = |protocol| transact(protocol, 2 * MINUTE).split_off(4);
    assert_eq!(ending(&kafka::CLASSIC), ["CompleteAbort", "ProducerFencedException"]);
    assert_eq!(ending(&kafka::V2), ["CompleteAbort", "InvalidTxnStateException"]);
    assert_eq!(ending(&pulsar::TRANSACTIONS), ["ABORTED", "InvalidTxnStatusException"]);
}
