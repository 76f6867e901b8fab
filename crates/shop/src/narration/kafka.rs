//! The words for Kafka's events.

use halfwheel_sim::kernel::Loss;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::kafka::sender::SendReason;
use halfwheel_systems::kafka::{
    Acks, Batch, CoordinatorRequest, DEAD_LETTER, ErrorCode, Event, LogReason, OFFSETS_TOPIC,
    Outgoing, Produce, RequestKind, Response, TransactionResult,
};

use super::why;
use crate::settings::kafka::{LADDER_TOPICS, is_kafka};

/// Describes an event that every transaction has: as a step in a Kafka scenario, and as a note in
/// the shop.
fn tell_or_note<'a>(
    entry: EventBuilder<'a>,
    key: &'static str,
    scenario: &Scenario,
) -> EventBuilder<'a> {
    if is_kafka(scenario) { entry.tell(key) } else { entry.note(key) }
}

pub(super) fn describe(event: &Event, entry: EventBuilder, scenario: &Scenario) {
    match *event {
        Event::TransactionBegun => tell_or_note(entry, "kafka.begin", scenario),
        Event::RequestSent { ref request, reason } => {
            describe_request(request, reason, entry, scenario)
        }
        Event::CommitBlocked => entry.tell("kafka.commit-blocks"),
        Event::EndedEmpty { method } => entry.tell("kafka.empty").with("call", method.name()),
        Event::Threw { method, thrown, is_kept } => entry
            .tell(if is_kept { "kafka.kept" } else { "kafka.threw" })
            .with("call", method.name())
            .with("class", thrown.class.name)
            .with("why", why(thrown.exception())),
        Event::NothingToInit => entry.tell("pulsar.no-init"),
        Event::Published { label, ref partition, is_retry, acks } => {
            entry.tell(publish_key(label, is_retry, acks)).with("partition", partition)
        }
        Event::Logged { ref id, state, epoch, reason } => describe_log(reason, entry, scenario)
            .with("id", id)
            .with("state", state)
            .with("epoch", epoch),
        Event::Answered { ref request, response, has_decided } => {
            describe_answer(request, response, has_decided, entry, scenario)
        }
        Event::AnsweredAfterMarkers => entry.tell("kafka.answers-late"),
        Event::MarkerSent { ref partition, result } => {
            entry.tell(marker_key(partition, result)).with("partition", partition)
        }
        Event::TransactionTimedOut { ref id, timeout } => {
            entry.tell("kafka.timed-out").with("id", id).with("timeout", Arg::duration(timeout))
        }
        Event::TransactionRecovered { ref id, state, is_decided: true } => {
            entry.tell("kafka.recovers-decided").with("id", id).with("state", state)
        }
        Event::TransactionRecovered { ref id, state, is_decided: false } => {
            entry.tell("kafka.recovers-open").with("id", id).with("state", state)
        }
        Event::Appended { ref partition, offset } => {
            entry.note("kafka.appended").with("offset", offset).with("partition", partition)
        }
        Event::DuplicateBatch { offset, sequence } => {
            entry.tell("kafka.duplicate").with("offset", offset).with("sequence", sequence)
        }
        Event::ProduceRefused {
            code: code @ (ErrorCode::Busy | ErrorCode::Unavailable), ..
        } => entry.note("kafka.busy").with("code", code.name()),
        Event::ProduceRefused { code: ErrorCode::NotEnoughReplicas, .. } => {
            entry.tell("kafka.not-enough-replicas")
        }
        Event::ProduceRefused { code: ErrorCode::StaleEpoch, epoch } => {
            entry.tell("kafka.stale-epoch").with("epoch", epoch)
        }
        Event::ProduceRefused { code, .. } => entry.tell("kafka.refused").with("code", code.name()),
        Event::MarkerWritten { offset, last_stable_offset } => {
            entry.note("kafka.marked").with("offset", offset).with("stable", last_stable_offset)
        }
        Event::StaleMarker => entry.tell("kafka.stale-marker"),
        Event::Replicated => entry.tell("kafka.replicated"),
        Event::Acknowledged { copies, waited: true } => {
            entry.tell("kafka.acks-all").with("copies", copies)
        }
        Event::Acknowledged { waited: false, .. } => entry.tell("kafka.acks-one"),
        Event::RecordTruncated => entry.tell("kafka.truncated"),
        Event::InSyncChanged { count, min, has_grown } => {
            entry.tell(in_sync_key(count < min, has_grown)).with("count", count).with("least", min)
        }
        Event::LeaderElected { session, in_sync } => entry
            .tell("kafka.elected")
            .with("session", Arg::duration(session))
            .with("count", in_sync),
        Event::AwaitsOldMember { member, left } => entry
            .tell("kafka.awaits-old-member")
            .with("member", member)
            .with("left", Arg::duration(left)),
        Event::StaticMemberReturned { member } => {
            entry.tell("kafka.static-member").with("member", member)
        }
        Event::CommittedAhead => entry.tell("kafka.committed-ahead"),
        Event::RecordSkipped { tries } => entry.tell("kafka.skipped").with("tries", tries),
        Event::RecordsLost { records, has_replicas: true, .. } => {
            entry.tell("kafka.lost-own-copy").with("records", records)
        }
        Event::RecordsLost { loss: Loss::Disk, records, .. } => {
            entry.tell("kafka.lost-disk").with("records", records)
        }
        Event::RecordsLost { records, .. } => {
            entry.tell("kafka.lost-tail").with("records", records)
        }
        // The ladder's hops are told as they are published, and so is a dead letter.
        Event::Delivered { group, .. } if LADDER_TOPICS.contains(&group) => entry,
        Event::Delivered { has_uncommitted: true, .. } => entry.tell("kafka.deliver-uncommitted"),
        Event::Delivered { has_uncommitted: false, .. } => entry.tell("kafka.deliver"),
        Event::AbortedRecordSkipped => entry.tell("kafka.skips-aborted"),
        Event::OffsetsCommitted => entry.note("kafka.offsets-committed"),
        Event::CommitFailed { member } => entry.tell("kafka.commit-failed").with("member", member),
        Event::Rebalanced { members } => entry.tell("kafka.rebalanced").with("members", members),
        Event::SessionExpired { member, timeout } => entry
            .tell("kafka.session-expired")
            .with("member", member)
            .with("timeout", Arg::duration(timeout)),
        Event::PollIntervalExceeded { limit } => {
            entry.tell("kafka.poll-too-late").with("limit", Arg::duration(limit))
        }
        Event::RetriedInPlace { nth, exception } => {
            entry.tell("kafka.retries-in-place").with("nth", nth).with("why", why(exception))
        }
        Event::DeadLettered { .. } => entry,
        Event::DeadLetterReplayed { .. } => entry.tell("kafka.replayed"),
    };
}

/// The shop labels each of its own sends with a text key.
fn publish_key(label: &'static str, is_retry: bool, acks: Acks) -> &'static str {
    match label {
        _ if acks == Acks::None => "kafka.publish-blind",
        _ if is_retry && acks == Acks::Leader => "kafka.retry-unnumbered",
        _ if is_retry => "kafka.retry",
        DEAD_LETTER => "kafka.dead-letter",
        _ => label,
    }
}

fn in_sync_key(is_too_small: bool, has_grown: bool) -> &'static str {
    if is_too_small {
        "kafka.in-sync-too-small"
    } else if has_grown {
        "kafka.in-sync-grew"
    } else {
        "kafka.in-sync-shrank"
    }
}

fn marker_key(partition: &str, result: TransactionResult) -> &'static str {
    match (result, partition == OFFSETS_TOPIC) {
        (TransactionResult::Commit, false) => "kafka.commit-marker",
        (TransactionResult::Abort, false) => "kafka.abort-marker",
        (TransactionResult::Commit, true) => "kafka.commit-offsets-marker",
        (TransactionResult::Abort, true) => "kafka.abort-offsets-marker",
    }
}

fn produce_key(batch: &Batch) -> &'static str {
    match batch.sequence {
        None => "kafka.send-offsets",
        Some(_) if batch.records.len() > 1 => "kafka.send-with-kept",
        Some(_) if batch.records[0].key().is_some() => "kafka.send-order",
        Some(_) => "kafka.send",
    }
}

fn describe_request<'a>(
    request: &Outgoing,
    reason: SendReason,
    mut entry: EventBuilder<'a>,
    scenario: &Scenario,
) -> EventBuilder<'a> {
    let key = match request {
        Outgoing::Coordinator(CoordinatorRequest { transactional_id, kind }) => match kind {
            RequestKind::Init(_) => {
                entry = entry.with("id", transactional_id);
                "kafka.init"
            }
            RequestKind::Begin => "pulsar.begin",
            RequestKind::End(_, TransactionResult::Commit) => "kafka.commit",
            RequestKind::End(_, TransactionResult::Abort) => "kafka.abort",
            _ => "kafka.add",
        },
        Outgoing::Leader(Produce { batch, .. }) => {
            entry = entry
                .with("value", batch.records[batch.records.len() - 1].shown())
                .with("epoch", batch.session.epoch)
                .with("sequence", batch.sequence.unwrap_or(0));
            produce_key(batch)
        }
    };
    match reason {
        SendReason::First if matches!(key, "kafka.init" | "kafka.add") => {
            tell_or_note(entry, key, scenario)
        }
        SendReason::First => entry.tell(key),
        SendReason::Busy(_) => entry.note(key),
        SendReason::Unanswered => entry.tell("kafka.retry"),
    }
}

fn describe_log<'a>(
    reason: LogReason,
    entry: EventBuilder<'a>,
    scenario: &Scenario,
) -> EventBuilder<'a> {
    match reason {
        LogReason::Opened { timeout } => {
            tell_or_note(entry, "kafka.ongoing", scenario).with("timeout", Arg::duration(timeout))
        }
        LogReason::Fenced => entry.tell("kafka.fences"),
        LogReason::Decided => tell_or_note(entry, "kafka.decided", scenario),
        LogReason::Other => entry.note("kafka.logged"),
    }
}

fn describe_answer<'a>(
    request: &RequestKind,
    response: Response,
    has_decided: bool,
    entry: EventBuilder<'a>,
    scenario: &Scenario,
) -> EventBuilder<'a> {
    match (response, request) {
        (Err(code @ (ErrorCode::Busy | ErrorCode::Unavailable)), _) => {
            entry.note("kafka.busy").with("code", code.name())
        }
        (Err(code), RequestKind::Init(_) | RequestKind::End(..)) => {
            entry.tell("kafka.refused").with("code", code.name())
        }
        (Err(code), _) => entry.note("kafka.refused").with("code", code.name()),
        (Ok(session), RequestKind::Init(_)) => tell_or_note(entry, "kafka.session", scenario)
            .with("producer", session.number())
            .with("epoch", session.epoch),
        (Ok(_), RequestKind::End(_, TransactionResult::Commit)) if has_decided => {
            tell_or_note(entry, "kafka.answers-early", scenario)
        }
        (Ok(_), RequestKind::End(..)) if !has_decided => entry.tell("kafka.answers-again"),
        (Ok(_), _) => entry,
    }
}
