//! A consume-transform-produce loop. For each input it does something outside Kafka, and writes one
//! output.

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::collections::Log;
use halfwheel_sim::kernel::{
    Ctx, Envelope, Input, Locals, Loss, Node, Peek, Routine, Scope, Step, Unkeyed,
};
use halfwheel_sim::time::SECOND;
use halfwheel_sim::view::{Body, Cell, Lane, NodeView, Panel, Tone};
use halfwheel_systems::Message;
use halfwheel_systems::kafka::sender::{ClientHandle, call, calling, client, conclude};
use halfwheel_systems::kafka::{
    Acks, Batch, Call, Client, Fetch, FetchOffset, Fetched, Isolation, OffsetCommit, Partition,
    Payload, Produce, REQUEST_TIMEOUT, TransactionResult, client_panel,
};

use super::checker::SideEffect;
use crate::settings::kafka::{INPUT, TRANSFORM_TAKES};

/// The name of the processor's consumer group, and its `transactional.id`.
pub(super) const NAME: &str = "processor";

/// Where the processor's partitions are.
#[derive(Clone, Hash)]
pub(super) struct Topology {
    pub input: NodeId,
    pub output: Partition,
    pub offsets: Partition,
}

#[derive(Clone, Hash)]
pub(super) struct Processor {
    uses_transactions: bool,
    client: Client,
    topology: Topology,
    /// The emails sent. They are out in the world, so no crash undoes them.
    emails: Unkeyed<Log<EntityId>>,
}

/// The offset of the next input.
#[derive(Clone, Copy, Hash)]
struct Position(u32);

impl Processor {
    pub fn new(uses_transactions: bool, client: Client, topology: Topology) -> Self {
        Self { uses_transactions, client, topology, emails: Unkeyed::default() }
    }
}

impl Node for Processor {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if let Input::Start = input {
            let handle = ClientHandle {
                slot: 0,
                reach: |scope, _| {
                    let (processor, ctx) = scope.split::<Self>();
                    (&mut processor.client, ctx)
                },
            };
            let routine = if self.uses_transactions { &EXACTLY_ONCE } else { &AT_LEAST_ONCE };
            ctx.start(routine, Locals::of(handle).and(self.topology.clone()));
        }
    }

    fn crash(&mut self, _: Loss) {
        self.client.replace();
    }

    fn show(&self, view: &mut NodeView, _: &Peek) {
        let email = |index: usize| {
            let order = self.emails[index as u32];
            let again = index > 0 && self.emails[index as u32 - 1] == order;
            Cell::of(order, if again { Tone::Alert } else { Tone::Solid })
        };
        view.panels.push(Panel::stored(
            "panel.kafka-emails",
            "",
            Body::Lanes(vec![Lane::tail(self.emails.len(), email)]),
        ));
        view.panels.push(client_panel(&self.client));
    }
}

const SEEK: Step = Step::plain("seek", seek).then(take_position).catch("seek");
const POLL: Step = Step::plain("poll", poll).then(take_record).catch("poll");
const SIDE_EFFECT: Step = Step::new("side-effect", send_email).catch("recover");
const TRANSFORM: Step = Step::plain("transform", |scope| scope.sleep(scope.get(&TRANSFORM_TAKES)));
const SEND: Step = calling("kafka-send", |scope| {
    call(
        scope,
        Call::Send(scope.var::<Topology>().output, Payload::Message(Message::new(scope.entity()))),
    );
})
.catch("recover");
/// An abort does not move the consumer back, so the loop goes on from the committed offset.
const WAIT_AND_SEEK: Step =
    Step::plain("wait", |scope| scope.sleep(SECOND)).then(|scope| scope.goto("seek"));

pub(super) static EXACTLY_ONCE: Routine = Routine {
    name: "kafka-exactly-once",
    steps: &[
        calling("kafka-init", |scope| call(scope, Call::Init)).catch("close"),
        SEEK,
        POLL,
        calling("kafka-begin", |scope| call(scope, Call::Begin)).catch("recover"),
        SIDE_EFFECT,
        TRANSFORM,
        SEND,
        calling("kafka-offsets", |scope| {
            call(scope, Call::SendOffsets(scope.var::<Topology>().offsets, offset_commit(scope)))
        })
        .catch("recover"),
        Step::new("kafka-commit", |scope| call(scope, Call::End(TransactionResult::Commit)))
            .then(next_input)
            .catch("recover"),
        Step::plain("recover", |_| {}),
        calling("kafka-abort", |scope| call(scope, Call::End(TransactionResult::Abort)))
            .catch("close"),
        WAIT_AND_SEEK,
        Step::plain("close", close).then(|scope| scope.goto("kafka-init")),
    ],
};

pub(super) static AT_LEAST_ONCE: Routine = Routine {
    name: "kafka-at-least-once",
    steps: &[
        SEEK,
        POLL,
        SIDE_EFFECT,
        TRANSFORM,
        SEND,
        Step::new("kafka-offsets", commit_offset).then(|scope| scope.goto("poll")).catch("recover"),
        Step::plain("recover", |_| {}),
        WAIT_AND_SEEK,
    ],
};

fn seek(scope: &mut Scope) {
    let request = FetchOffset { group: NAME.into(), partition: INPUT.into() };
    let envelope = Envelope::new("fetch-offset", scope.var::<Topology>().offsets.leader, request);
    scope.call_reconnecting(envelope, REQUEST_TIMEOUT);
}

fn take_position(scope: &mut Scope) {
    let Some(offset) = scope.reply::<Option<u64>>() else { return scope.goto("wait") };
    scope.tell("kafka.seeks").with("offset", offset);
    scope.set(Position(offset.try_into().unwrap_or(u32::MAX)));
}

fn poll(scope: &mut Scope) {
    let Position(from) = scope.var();
    scope.set_entity(None);
    let fetch =
        Fetch { partition: INPUT.into(), from, most: 1, isolation: Isolation::ReadCommitted };
    scope.call_reconnecting(
        Envelope::new("fetch", scope.var::<Topology>().input, fetch),
        REQUEST_TIMEOUT,
    );
}

/// The inputs are all there from the start, so an empty fetch is the end.
fn take_record(scope: &mut Scope) {
    let Some((offset, record)) = scope.reply::<Fetched>().into_records().pop() else {
        return scope.finish();
    };
    let order = record.payload.key().expect("every input is an order");
    scope.set_entity(Some(order));
    scope.set(Position(offset + 1));
    let input = scope.var::<Topology>().input;
    scope.tell("kafka.polled").toward(input).with("offset", offset);
}

fn send_email(scope: &mut Scope) {
    let order = scope.entity();
    let emails = &mut scope.node::<Processor>().emails;
    let again = emails.last() == Some(&order);
    emails.push(order);
    scope.notify_checker(&SideEffect(order));
    scope.tell(if again { "kafka.email-again" } else { "kafka.email" });
}

fn offset_commit(scope: &Scope) -> OffsetCommit {
    OffsetCommit {
        group: NAME.into(),
        partition: INPUT.into(),
        offset: scope.var::<Position>().0.into(),
    }
}

fn commit_offset(scope: &mut Scope) {
    let commit = offset_commit(scope);
    let offset = commit.offset;
    let partition = scope.var::<Topology>().offsets;
    let produce = Produce {
        partition,
        transactional_id: None,
        batch: Batch::bare(Payload::Offset(commit)),
        acks: Acks::All,
    };
    let request = produce.into_envelope(scope);
    scope
        .call_reconnecting(request, REQUEST_TIMEOUT)
        .tell("kafka.commit-offset")
        .with("offset", offset);
}

fn next_input(scope: &mut Scope) {
    if conclude(scope) {
        scope.goto("poll");
    }
}

fn close(scope: &mut Scope) {
    client(scope).0.replace();
    scope.tell("kafka.closes");
    scope.sleep(SECOND);
}
