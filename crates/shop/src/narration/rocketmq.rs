//! The words for RocketMQ's events.

use halfwheel_sim::kernel::Loss;
use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::rocketmq::{DeliveryKind, Event, RecallResult, ReleaseCause};

use super::why;

pub(super) fn describe(event: Event, entry: EventBuilder) {
    match event {
        Event::HalfStored { offset } => entry.note("rocketmq.half-stored").with("offset", offset),
        Event::HalfNotFound => entry.tell("rocketmq.half-gone"),
        Event::EndRefused { limit } => {
            entry.tell("rocketmq.end-refused").with("limit", Arg::duration(limit))
        }
        Event::Committed { was_passed: true } => entry.tell("rocketmq.old-half-committed"),
        Event::Committed { was_passed: false } => entry.note("rocketmq.copied"),
        Event::RolledBack => entry.note("rocketmq.rolled-back"),
        Event::OpRecordWritten => entry.note("rocketmq.op-written"),
        Event::ScanSlept => entry.note("rocketmq.scan-sleeps"),
        Event::ScanSkipped => entry.note("rocketmq.scan-skips"),
        Event::HalfTooYoung { age, timeout } => entry
            .tell("rocketmq.too-young")
            .with("age", Arg::Duration(age))
            .with("least", Arg::Duration(timeout)),
        Event::HalfImmune { nth } => entry.tell("rocketmq.immune").with("nth", nth),
        Event::HalfDiscarded { checks, is_too_old: true } => {
            entry.tell("rocketmq.too-old").with("checks", checks)
        }
        Event::HalfDiscarded { checks, is_too_old: false } => {
            entry.tell("rocketmq.discarded").with("checks", checks)
        }
        Event::Checked { nth, max, has_producer, is_settled } => {
            entry.tell(check_key(nth, has_producer, is_settled)).with("nth", nth).with("most", max)
        }
        Event::CheckQueued => entry.tell("rocketmq.check-queued"),
        Event::CheckAnswered { reason } => entry.tell(reason.unwrap_or("check.threw")),
        Event::Delivered { kind, retries } => {
            entry.tell(delivery_key(kind, retries)).with("nth", retries)
        }
        Event::Rebalanced { members } => entry.tell("rocketmq.rebalanced").with("members", members),
        Event::OffsetsCommitted => entry.note("rocketmq.offsets-committed"),
        Event::SentBack { exception } => {
            entry.tell("rocketmq.reconsume-later").with("why", why(exception))
        }
        Event::SentToRetryTopic => entry.tell("rocketmq.retry-send"),
        Event::ConsumeTimedOut { limit } => {
            entry.tell("rocketmq.consume-timeout").with("limit", Arg::duration(limit))
        }
        Event::RetriedInPlace { nth, exception } => {
            entry.tell("rocketmq.retries-in-place").with("nth", nth).with("why", why(exception))
        }
        Event::OrderlyGaveUp => entry.tell("rocketmq.orderly-gives-up"),
        Event::QueuesLocked { wait } => {
            entry.tell("rocketmq.queues-locked").with("wait", Arg::duration(wait))
        }
        Event::FilteredByBroker { group, tag, is_wanted } => entry
            .tell(if is_wanted { "rocketmq.filtered-wrongly" } else { "rocketmq.filtered" })
            .with("group", group)
            .with("tag", tag_or_none(tag)),
        Event::FilteredByConsumer { tag } => {
            entry.tell("rocketmq.filtered-by-consumer").with("tag", tag_or_none(tag))
        }
        Event::SpanTooLong { limit } => entry.note("rocketmq.span").with("limit", limit),
        Event::ProducerHasNoRoute => entry.tell("rocketmq.no-route"),
        Event::RetriedLocally => entry.tell("rocketmq.retry-locally"),
        Event::RetryScheduled { nth, wait } => {
            entry.note("rocketmq.retry-waits").with("nth", nth).with("wait", Arg::duration(wait))
        }
        Event::RetryDue => entry.note("rocketmq.level-due"),
        Event::DeadLettered { deliveries, .. } => {
            entry.tell("rocketmq.dead-letter").with("deliveries", deliveries)
        }
        Event::DeadLetterDelayed { wait } => {
            entry.tell("rocketmq.dead-letter-waits").with("wait", Arg::duration(wait))
        }
        Event::DeadLetterReplayed { .. } => entry.tell("rocketmq.replayed"),
        Event::DiscardedHalfReplayed => entry.tell("rocketmq.resumed"),
        Event::NotDelayed => entry.tell("later.no-delay"),
        Event::StoredAtLevel { level, highest, wait } => entry
            .tell(if level > highest { "level.clamped" } else { "level.stored" })
            .with("level", level)
            .with("highest", highest)
            .with("queue", level - 1)
            .with("wait", Arg::duration(wait)),
        Event::Released { cause, is_repeat } => entry.tell(release_key(cause, is_repeat)),
        Event::TimerRefused { max_delay } => {
            entry.tell("timer-message.refused").with("most", Arg::Duration(max_delay))
        }
        Event::TimerSlotted { slot, precision, window, rolls, is_repeat } => entry
            .tell(slot_key(rolls, is_repeat))
            .with("slot", Arg::Instant(slot))
            .with("ends", Arg::Instant(slot + precision))
            .with("window", Arg::Duration(window)),
        Event::TimerRolled { nth } => entry.tell("timer-message.rolled").with("nth", nth),
        Event::Recall(RecallResult::Accepted) => entry.tell("timer-message.recalled"),
        Event::Recall(RecallResult::Disabled) => entry.tell("timer-message.recall-off"),
        Event::Recall(RecallResult::TooLate) => entry.tell("timer-message.recall-too-late"),
        Event::TimerDeleted => entry.tell("timer-message.deleted"),
        Event::LogFileDeleted { disk_used: Some(used), .. } => {
            entry.tell("retention.disk-full").with("used", used)
        }
        Event::LogFileDeleted { reserved_time, .. } => {
            entry.tell("retention.deleted").with("kept", Arg::Duration(reserved_time))
        }
        Event::RecordMissing => entry.tell("retention.skipped"),
        Event::RecordsLost { loss: Loss::Disk, records } => {
            entry.tell("rocketmq.lost-disk").with("records", records)
        }
        Event::RecordsLost { records, .. } => {
            entry.tell("rocketmq.lost-tail").with("records", records)
        }
        Event::Replicating { is_synchronous: true } => entry.tell("replica.copy-first"),
        Event::Replicating { is_synchronous: false } => entry.tell("replica.copy-later"),
        Event::SlaveAcknowledged => entry.tell("replica.acknowledged"),
        Event::SlaveNotAvailable => entry.tell("replica.not-available"),
        Event::SlaveTimedOut => entry.tell("replica.timeout"),
        Event::SlaveAhead => entry.tell("replica.ahead"),
        Event::OffsetsCopied { every } => {
            entry.note("replica.offsets-copied").with("every", Arg::duration(every))
        }
        Event::SlavePromoted => entry.tell("replica.promoted"),
        Event::ConsumerSwitchedToSlave => entry.tell("replica.reads-slave"),
    };
}

fn check_key(nth: u32, has_producer: bool, is_settled: bool) -> &'static str {
    match nth {
        _ if !has_producer => "rocketmq.check-nobody",
        _ if is_settled => "rocketmq.check-buffered",
        1 => "rocketmq.check",
        _ => "rocketmq.check-again",
    }
}

fn delivery_key(kind: DeliveryKind, retries: u32) -> &'static str {
    match kind {
        DeliveryKind::Repeat => "rocketmq.redeliver",
        _ if retries > 0 => "rocketmq.deliver-retry",
        DeliveryKind::First => "rocketmq.deliver",
        DeliveryKind::AfterLoss => "rocketmq.deliver-again",
        DeliveryKind::FromSlave => "replica.deliver",
    }
}

fn release_key(cause: ReleaseCause, is_repeat: bool) -> &'static str {
    match cause {
        ReleaseCause::LevelDue | ReleaseCause::StoredInTheFuture if is_repeat => "level.due-again",
        ReleaseCause::LevelDue => "level.due",
        ReleaseCause::StoredInTheFuture => "level.from-the-future",
        _ if is_repeat => "timer-message.due-again",
        ReleaseCause::TimerDue => "timer-message.due",
        ReleaseCause::BehindPointer => "timer-message.behind-pointer",
    }
}

fn slot_key(rolls: bool, is_repeat: bool) -> &'static str {
    if is_repeat {
        "timer-message.slotted-again"
    } else if rolls {
        "timer-message.parked"
    } else {
        "timer-message.slotted"
    }
}

fn tag_or_none(tag: &'static str) -> Arg {
    if tag.is_empty() { Arg::Word("tag.none") } else { Arg::Text(tag.into()) }
}
