//! The panels of the partitions, their readers, the transaction coordinator and a producer.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::trace::{Arg, NodeStatus};
use halfwheel_sim::view::{Body, Cell, Gauge, Lane, NodeView, Panel, TableRow, Tone};

use super::client::ClientState;
use super::cluster::Membership;
use super::coordinator::SCAN;
use super::group::{Group, Position};
use super::log::PartitionLog;
use super::offsets::GroupOffsets;
use super::{
    Client, Coordinator, Isolation, Leader, LogEntry, OFFSETS_TOPIC, OffsetCommit, Replica,
    Subscription, TransactionResult, TransactionState,
};
use crate::{REPLAY, alert_parked};

pub(super) fn show_leader(leader: &Leader, view: &mut NodeView, peek: &Peek) {
    if let Some(cluster) = &leader.cluster {
        show_replica(leader, cluster, view, peek);
    }
    if !leader.groups.is_empty() {
        return show_topics(leader, view);
    }
    for Replica { name, log, .. } in &leader.partitions {
        if **name == *OFFSETS_TOPIC {
            view.panels.push(offsets_panel(&leader.offsets, peek));
            continue;
        }
        let lane = log_lane(log, leader).named(Arg::Word("figure.kafka-log"));
        let mut lanes = vec![lane.cursor("cursor.kafka-hw", log.high_watermark().into())];
        for kind in leader.config.protocol.readers {
            lanes.push(
                reader_lane(log, kind.isolation, kind.broker_filters).named(kind.name.clone()),
            );
        }
        view.panels.push(Panel::stored("panel.kafka-partition", "", Body::Aligned(lanes)));
    }
}

/// Every partition that the leaders of one role have.
pub fn replicas_of<'a>(leaders: Role, peek: &Peek<'a>) -> impl Iterator<Item = &'a Replica> {
    let leaders = peek.cast().instances(leaders).filter_map(|node| peek.node::<Leader>(node));
    leaders.flat_map(|leader| &leader.partitions)
}

/// Whether the broker leads, and if so which replicas are in sync.
fn show_replica(leader: &Leader, cluster: &Membership, view: &mut NodeView, peek: &Peek) {
    let Some(metadata) = cluster.metadata.filter(|_| leader.is_leader()) else {
        view.title = Some("title.kafka-follower");
        return;
    };
    view.title = Some("title.kafka-leader");
    let cell = |broker: u8| Cell {
        text: Some(u32::from(broker + 1).into()),
        tone: if metadata.in_sync.has(broker) { Tone::Solid } else { Tone::Void },
        ..Cell::default()
    };
    let lane = Lane::tail(cluster.config.replicas.into(), |broker| cell(broker as u8));
    view.panels.push(Panel::in_memory("panel.kafka-in-sync", "ISR", Body::Lanes(vec![lane])));
    if leader.lacks_replicas() && peek.status(peek.me) == NodeStatus::Up {
        view.gauges.push(Gauge::Alert {
            key: "alert.too-few-replicas",
            count: metadata.in_sync.count().into(),
        });
    }
}

fn show_topics(leader: &Leader, view: &mut NodeView) {
    let mut lanes = Vec::new();
    let shares_topic = |group: &Group| {
        leader
            .groups
            .iter()
            .filter(|other| other.subscription.topic == group.subscription.topic)
            .count()
            > 1
    };
    for group in &leader.groups {
        let Subscription { topic, group: name, partitions, .. } = group.subscription;
        for index in 0..partitions {
            let Position { partition, offset, .. } = leader.committed(&group.subscription, index);
            let log = leader.log(&partition);
            let committed = offset.min(log.end()).into();
            let end = log.end().into();
            if leader.is_leader() {
                let consumers = group.owner(index).into_iter().collect();
                view.gauges.push(Gauge::Queue {
                    topic,
                    group: name,
                    queue: index,
                    end,
                    committed,
                    consumers,
                });
            }
            if index == 0 || end > 0 {
                let label = match leader.config.names_partitions {
                    true if shares_topic(group) => Arg::Text(format!("{name} {index}")),
                    true => Arg::from(&partition),
                    false => topic.into(),
                };
                lanes.push(consumed_lane(log, committed, leader).named(label));
            }
        }
    }
    view.panels.push(Panel::stored(leader.config.topics_title, "", Body::Lanes(lanes)));
    if !leader.is_leader() {
        return;
    }
    let mut shown = Vec::new();
    for group in &leader.groups {
        if !shown.contains(&group.subscription.dead_letters) {
            shown.push(group.subscription.dead_letters);
            show_dead_letters(leader, &group.subscription, view);
        }
    }
}

fn show_dead_letters(leader: &Leader, subscription: &Subscription, view: &mut NodeView) {
    let topic = subscription.dead_letters;
    let log = leader.log(topic);
    let mut parked = log_lane(log, leader);
    if parked.cells.is_empty() {
        return;
    }
    for (cell, offset) in parked.cells.iter_mut().zip(parked.first as u32..) {
        if leader.replayed.contains(&(topic, offset)) {
            cell.tone = Tone::Spent;
        } else {
            cell.tone = Tone::Alert;
            cell.action = cell
                .entity
                .filter(|_| subscription.is_replayable)
                .map(|key| Action::on(REPLAY, key));
        }
    }
    let replayed = leader.replayed.iter().filter(|(from, _)| *from == topic).count();
    alert_parked(view, "alert.dead-letters", (log.entries().len() - replayed) as u64);
    view.panels.push(Panel::stored("panel.dead-letters", "DLT", Body::Lanes(vec![parked])));
}

/// A partition's lane, with what the group has committed faded. The last stable offset is shown
/// while it holds something back.
fn consumed_lane(log: &PartitionLog, committed: u64, leader: &Leader) -> Lane {
    let mut lane = log_lane(log, leader);
    if !leader.is_leader() {
        return lane;
    }
    lane = lane.cursor("cursor.consumed", committed);
    let uncommitted = lane
        .cells
        .iter_mut()
        .skip(u64::from(log.high_watermark()).saturating_sub(lane.first) as usize);
    for cell in uncommitted.filter(|cell| cell.tone == Tone::Solid) {
        cell.tone = Tone::Tentative;
    }
    let passed = lane.cells.iter_mut().take(committed.saturating_sub(lane.first) as usize);
    for cell in passed.filter(|cell| cell.tone == Tone::Solid) {
        cell.tone = Tone::Spent;
    }
    let stable = log.last_stable_offset();
    if stable < log.high_watermark() {
        lane.cursor("cursor.kafka-lso", stable.into())
    } else {
        lane
    }
}

fn cell(log: &PartitionLog, offset: u32, leader: &Leader) -> Cell {
    let entry = &log.entries()[offset];
    let (entity, text, tone) = match entry {
        LogEntry::Marker(marker) => (
            None,
            if marker.result == TransactionResult::Commit { "✓" } else { "✕" }.into(),
            Tone::Spent,
        ),
        LogEntry::Record(record) => {
            let tone = match log.result(offset) {
                None => Tone::Tentative,
                Some(TransactionResult::Abort) => Tone::Void,
                Some(TransactionResult::Commit) => Tone::Solid,
            };
            (record.payload.key(), record.payload.shown(), tone)
        }
    };
    let own_badge = match entry {
        LogEntry::Record(record) => record.payload.message().and_then(leader.config.badge),
        LogEntry::Marker(_) => None,
    };
    let has_epoch = entry.session().number() >= 0 && !leader.config.protocol.begins_by_request;
    let badge = own_badge.or(has_epoch.then(|| entry.session().epoch.into()));
    Cell { entity, text: Some(text), badge, tone, action: None }
}

/// Records and markers, each with its producer's epoch.
fn log_lane(log: &PartitionLog, leader: &Leader) -> Lane {
    Lane::tail(log.entries().len(), |offset| cell(log, offset as u32, leader))
}

/// A reader's lane, lined up under the log. What the consumer fetches and then drops is struck out;
/// what never reaches it is a gap.
fn reader_lane(log: &PartitionLog, isolation: Isolation, broker_filters: bool) -> Lane {
    let mut lane = Lane::tail(log.entries().len(), |_| Cell::default());
    let fetched = log.fetch(lane.first as u32, u32::MAX, isolation);
    let shown = fetched.entries.clone();
    let handed = fetched.into_records();
    let cells = (lane.first as u32..).zip(shown).map(|(offset, entry)| {
        let kept = handed.iter().any(|(at, _)| *at == offset);
        match entry {
            LogEntry::Record(record) if kept || !broker_filters => Cell {
                entity: record.payload.key(),
                text: Some(record.payload.shown()),
                tone: if kept { Tone::Solid } else { Tone::Void },
                ..Cell::default()
            },
            _ => Cell { tone: Tone::Spent, ..Cell::default() },
        }
    });
    lane.cells = cells.collect();
    let end =
        if isolation == Isolation::ReadCommitted { "cursor.kafka-lso" } else { "cursor.kafka-hw" };
    lane.cursor(end, log.end_for(isolation).into())
}

/// The table of offsets. Lag is counted from the end of the log, markers included, as Kafka's own
/// tools count it.
fn offsets_panel(offsets: &GroupOffsets, peek: &Peek) -> Panel {
    let committed = offsets.committed().map(|commit| (commit, Tone::Solid));
    let all: Vec<_> = committed
        .chain(offsets.pending().map(|commit| (commit.clone(), Tone::Tentative)))
        .collect();
    let row = |(OffsetCommit { group, partition, offset }, tone)| {
        let replica = replicas_of(peek.me.role, peek)
            .find(|replica| replica.name == partition && tone == Tone::Solid);
        let lag = replica.map_or("-".into(), |replica| {
            (i64::from(replica.log.high_watermark()) - offset as i64).into()
        });
        TableRow {
            values: vec![Arg::from(&group), Arg::from(&partition), offset.into(), lag],
            tone,
            ..TableRow::default()
        }
    };
    let table = Body::table(&["group", "partition", "offset", "lag"], all.into_iter(), row);
    Panel::stored("panel.kafka-offsets", OFFSETS_TOPIC, table)
}

pub(super) fn show_coordinator(coordinator: &Coordinator, view: &mut NodeView, peek: &Peek) {
    let log = &coordinator.replicated.log;
    let protocol = coordinator.config.protocol;
    let row = |offset: u32| {
        let (id, transaction) = &log[offset];
        let partitions: Vec<&str> =
            transaction.partitions.iter().map(|partition| &*partition.name).collect();
        let tone = match transaction.state {
            _ if (offset + 1..log.end()).any(|later| log[later].0 == *id) => Tone::Spent,
            TransactionState::Ongoing => Tone::Tentative,
            _ => Tone::Solid,
        };
        let epoch = (!protocol.begins_by_request).then(|| transaction.session.epoch.into());
        let state = (protocol.state_name)(transaction.state).into();
        TableRow {
            values: [Arg::from(id)]
                .into_iter()
                .chain(epoch)
                .chain([state, partitions.join(" ").into()])
                .collect(),
            tone,
            ..TableRow::default()
        }
    };

    let columns: &[&str] = if protocol.begins_by_request {
        &["id", "state", "partitions"]
    } else {
        &["id", "epoch", "state", "partitions"]
    };
    let table = Body::table(columns, 0..log.end(), row);
    view.panels.push(Panel::stored("panel.kafka-transactions", protocol.log_name, table));

    let span = coordinator.config.transaction_timeout;
    if let Some(ends_at) =
        coordinator.deadlines(span).map(|(_, deadline)| peek.when_wall_reads(deadline)).min()
    {
        view.panels.push(match peek.countdown(SCAN).filter(|_| ends_at <= peek.now) {
            Some(scan) => Panel::in_memory("panel.kafka-scan", "", scan),
            None => Panel::stored(
                "panel.kafka-timeout",
                if protocol.begins_by_request {
                    "withTransactionTimeout"
                } else {
                    "transaction.timeout.ms"
                },
                Body::Countdown { ends_at, span },
            ),
        });
    }
}

pub fn client_panel(client: &Client) -> Panel {
    if client.protocol.begins_by_request {
        let figures =
            client.transactional_id.iter().map(|id| ("figure.transaction-id", Arg::from(id)));
        return Panel::in_memory("panel.kafka-client", "", Body::Figures(figures.collect()));
    }
    let mut figures = Vec::new();
    if let Some(id) = &client.transactional_id {
        let state = match client.state {
            ClientState::New => "UNINITIALIZED",
            ClientState::Ready => "READY",
            ClientState::Open => "IN_TRANSACTION",
            ClientState::Abortable(_) => "ABORTABLE_ERROR",
            ClientState::Fatal(_) => "FATAL_ERROR",
        };
        figures.extend([("figure.kafka-id", Arg::from(id)), ("figure.kafka-state", state.into())]);
    }
    figures.extend(client.session.map(|session| ("figure.kafka-epoch", session.epoch.into())));
    figures.extend(
        client.buffer.first().map(|oldest| ("figure.kafka-buffered", oldest.payload.shown())),
    );
    Panel::in_memory("panel.kafka-client", "KafkaProducer", Body::Figures(figures))
}
