//! What the logs, the readers, the coordinator and a client look like.

use super::client::{Client, State};
use super::consumer::DEAD_LETTERS;
use super::coordinator::{Coordinator, SCAN};
use super::fetch::Isolation;
use super::group::{Position, Subscription};
use super::judge::partitions;
use super::leader::{Hosted, Leader};
use super::log::{Entry, PartitionLog, Record};
use super::offsets::GroupOffsets;
use super::settings::{PROTOCOL, Protocol, TRANSACTION_TIMEOUT};
use super::transaction::Phase;
use super::wire::{OFFSETS_TOPIC, OffsetCommit, Payload, Verdict, text};
use crate::kernel::Peek;
use crate::scenario::action::Action;
use crate::trace::Arg;
use crate::view::{Body, Cell, Gauge, Lane, NodeView, Panel, Row, Tone};

pub fn show_leader(leader: &Leader, view: &mut NodeView, peek: &Peek) {
    if !leader.groups.is_empty() {
        return show_topics(leader, view, peek);
    }
    for Hosted { name, log, .. } in &leader.partitions {
        if **name == *OFFSETS_TOPIC {
            view.panels.push(offsets(&leader.offsets, peek));
            continue;
        }
        let lane = log_lane(log).named(Arg::Word("figure.kafka-log"));
        let mut lanes = vec![lane.cursor("cursor.kafka-hw", log.high_watermark().into())];
        if peek.get(&PROTOCOL) == Protocol::Pulsar {
            lanes.push(reader(log, Isolation::ReadCommitted, true).named(Arg::Word("figure.pulsar-consumer")));
        } else {
            lanes.push(reader(log, Isolation::ReadCommitted, false).named("read_committed"));
            lanes.push(reader(log, Isolation::ReadUncommitted, false).named("read_uncommitted"));
        }
        view.panels.push(Panel::stored("panel.kafka-partition", "", Body::Aligned(lanes)));
    }
}

fn show_topics(leader: &Leader, view: &mut NodeView, peek: &Peek) {
    let mut lanes = Vec::new();
    for group in &leader.groups {
        let Subscription { topic, group: name, partitions, .. } = group.subscription;
        for index in 0..partitions {
            let Position { partition, offset, .. } = leader.committed(&group.subscription, index);
            let (log, committed) = (leader.log(&partition), offset.into());
            let (end, owner) = (log.high_watermark().into(), group.owner(index));
            view.gauges.push(Gauge::Queue { topic, group: name, queue: index, end, committed, owner });
            if index == 0 || end > 0 {
                let label = if group.subscription.is_stock() { text(&partition) } else { topic.into() };
                lanes.push(consumed_lane(log, committed).named(label));
            }
        }
    }
    let title = if leader.groups[0].subscription.is_stock() { "panel.topic" } else { "panel.kafka-ladder" };
    view.panels.push(Panel::stored(title, "", Body::Lanes(lanes)));

    let mut parked = log_lane(leader.log(DEAD_LETTERS));
    if !parked.cells.is_empty() {
        let replay = |order| Action::offer("replay", order, peek.cast());
        for (cell, offset) in parked.cells.iter_mut().zip(parked.first as u32..) {
            (cell.tone, cell.action) = if leader.replayed.contains(&offset) {
                (Tone::Spent, None)
            } else {
                (Tone::Alert, cell.order.filter(|_| title == "panel.topic").map(replay))
            };
        }
        let count = parked.first + (parked.cells.len() as u64) - leader.replayed.len() as u64;
        view.alert_parked("alert.dead-letters", count);
        view.panels.push(Panel::stored("panel.dead-letters", "DLT", Body::Lanes(vec![parked])));
    }
}

/// What the group has committed is faded. The last stable offset is shown while it holds something back.
fn consumed_lane(log: &PartitionLog, committed: u64) -> Lane {
    let mut lane = log_lane(log).cursor("cursor.consumed", committed);
    let passed = lane.cells.iter_mut().take(committed.saturating_sub(lane.first) as usize);
    passed.filter(|cell| cell.tone == Tone::Solid).for_each(|cell| cell.tone = Tone::Spent);
    let stable = log.last_stable_offset();
    if stable < log.high_watermark() { lane.cursor("cursor.kafka-lso", stable.into()) } else { lane }
}

fn cell(log: &PartitionLog, offset: u32) -> Cell {
    let entry = &log.entries()[offset];
    let (order, text, tone) = match entry {
        Entry::Marker(marker) => (None, if marker.verdict == Verdict::Commit { "✓" } else { "✕" }.into(), Tone::Spent),
        Entry::Record(record) => {
            let tone = match log.verdict(offset) {
                None => Tone::Tentative,
                Some(Verdict::Abort) => Tone::Void,
                Some(Verdict::Commit) => Tone::Solid,
            };
            (record.payload.order(), record.payload.shown(), tone)
        }
    };
    let badge = match entry {
        Entry::Record(Record { payload: Payload::Timeout(timeout), .. }) => Some(Arg::Instant(timeout.ready)),
        _ => (entry.session().number() >= 0).then(|| entry.session().epoch.into()),
    };
    Cell { order, text: Some(text), badge, tone, action: None }
}

/// Records and markers, each with its producer's epoch.
fn log_lane(log: &PartitionLog) -> Lane {
    Lane::tail(log.entries().len(), |offset| cell(log, offset as u32))
}

/// Lined up under the log. What the consumer fetches and then drops is struck out; what never reaches it is a gap.
fn reader(log: &PartitionLog, isolation: Isolation, broker_filters: bool) -> Lane {
    let mut lane = Lane::tail(log.entries().len(), |_| Cell::default());
    let fetched = log.fetch(lane.first as u32, u32::MAX, isolation);
    let shown = fetched.entries.clone();
    let handed = fetched.into_records();
    let cells = (lane.first as u32..).zip(shown).map(|(offset, entry)| {
        let kept = handed.iter().any(|(at, _)| *at == offset);
        match entry {
            Entry::Record(record) if kept || !broker_filters => Cell {
                order: record.payload.order(),
                text: Some(record.payload.shown()),
                tone: if kept { Tone::Solid } else { Tone::Void },
                ..Cell::default()
            },
            _ => Cell { tone: Tone::Spent, ..Cell::default() },
        }
    });
    lane.cells = cells.collect();
    let end = if isolation == Isolation::ReadCommitted { "cursor.kafka-lso" } else { "cursor.kafka-hw" };
    lane.cursor(end, log.end_for(isolation).into())
}

/// Lag is counted from the end of the log, markers included, as Kafka's own tools count it.
fn offsets(offsets: &GroupOffsets, peek: &Peek) -> Panel {
    let committed = offsets.committed().map(|commit| (commit, Tone::Solid));
    let all: Vec<_> = committed.chain(offsets.pending().map(|commit| (commit.clone(), Tone::Tentative))).collect();
    let row = |(OffsetCommit { group, partition, offset }, tone)| {
        let hosted = partitions(peek).find(|hosted| hosted.name == partition && tone == Tone::Solid);
        let lag = hosted.map_or("-".into(), |hosted| (i64::from(hosted.log.high_watermark()) - offset as i64).into());
        Row { values: vec![text(&group), text(&partition), offset.into(), lag], tone, ..Row::default() }
    };
    let table = Body::table(&["group", "partition", "offset", "lag"], all.into_iter(), row);
    Panel::stored("panel.kafka-offsets", OFFSETS_TOPIC, table)
}

pub fn show_coordinator(coordinator: &Coordinator, view: &mut NodeView, peek: &Peek) {
    let (log, protocol) = (&coordinator.replicated.log, peek.get(&PROTOCOL));
    let row = |offset: u32| {
        let (id, transaction) = &log[offset];
        let partitions: Vec<&str> = transaction.partitions.iter().map(|partition| &*partition.name).collect();
        let tone = match transaction.phase {
            _ if (offset + 1..log.end()).any(|later| log[later].0 == *id) => Tone::Spent,
            Phase::Ongoing => Tone::Tentative,
            _ => Tone::Solid,
        };
        let (epoch, state) = (transaction.session.epoch.into(), transaction.phase.name(protocol).into());
        Row { values: vec![text(id), epoch, state, partitions.join(" ").into()], tone, ..Row::default() }
    };
    let real_name = if protocol == Protocol::Pulsar { "" } else { "__transaction_state" };
    let table = Body::table(&["id", "epoch", "state", "partitions"], 0..log.end(), row);
    view.panels.push(Panel::stored("panel.kafka-transactions", real_name, table));

    let span = peek.get(&TRANSACTION_TIMEOUT);
    if let Some(ends_at) = coordinator.deadlines(span).map(|(_, deadline)| peek.when_wall_reads(deadline)).min() {
        view.panels.push(match peek.countdown(SCAN).filter(|_| ends_at <= peek.now) {
            Some(scan) => Panel::in_memory("panel.kafka-scan", "", scan),
            None => Panel::stored("panel.kafka-timeout", "transaction.timeout.ms", Body::Countdown { ends_at, span }),
        });
    }
}

pub fn client(client: &Client) -> Panel {
    let mut figures = Vec::new();
    if let Some(id) = &client.transactional_id {
        let state = match client.state {
            State::New => "UNINITIALIZED",
            State::Ready => "READY",
            State::Open => "IN_TRANSACTION",
            State::Abortable(_) => "ABORTABLE_ERROR",
            State::Fatal(_) => "FATAL_ERROR",
        };
        figures.extend([("figure.kafka-id", text(id)), ("figure.kafka-state", state.into())]);
    }
    figures.extend(client.session.map(|session| ("figure.kafka-epoch", session.epoch.into())));
    figures.extend(client.buffer.first().map(|oldest| ("figure.kafka-buffered", oldest.payload.shown())));
    Panel::in_memory("panel.kafka-client", "KafkaProducer", Body::Figures(figures))
}
