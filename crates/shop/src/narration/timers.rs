//! The words for a wheel's events.

use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::timers::{Event, Geometry, WheelType};
use halfwheel_wheel::Placement;

pub(super) fn describe(event: Event, entry: EventBuilder) {
    match event {
        Event::Added { kind, delay } => {
            entry.tell(added_key(kind)).with("delay", Arg::Duration(delay))
        }
        Event::Placed { geometry, buckets, placement, delay, is_new } => {
            let Placement { level, bucket, rounds, tick, pointer, .. } = placement;
            let width = geometry.tick * u64::from(buckets).pow(level);
            entry
                .tell(placed_key(geometry.kind, placement, is_new))
                .with("delay", Arg::Duration(delay))
                .with("tick", tick)
                .with("ticks", tick - pointer as i64)
                .with("from", pointer % u64::from(buckets))
                .with("buckets", buckets)
                .with("bucket", bucket)
                .with("rounds", rounds)
                .with("level", level)
                .with("width", Arg::duration(width))
        }
        Event::Passed { bucket, rounds, skips } => entry
            .tell(passed_key(rounds, skips))
            .with("bucket", bucket)
            .with("before", rounds + 1)
            .with("rounds", rounds),
        Event::Fired { geometry, due, late_by } => entry
            .tell(fired_key(geometry, late_by))
            .with("due", Arg::Instant(due))
            .with("by", Arg::Duration(late_by.abs())),
        Event::Cancelled { is_in_time: false, .. } => entry.tell("wheel.cancel-too-late"),
        Event::Cancelled { kind: WheelType::Heap, .. } => entry.tell("wheel.cancelled-in-heap"),
        Event::Cancelled { .. } => entry.tell("wheel.cancelled"),
    };
}

fn added_key(kind: WheelType) -> &'static str {
    match kind {
        WheelType::Netty => "wheel.queued",
        WheelType::Heap => "wheel.heaped",
        _ => "wheel.due-already",
    }
}

fn placed_key(kind: WheelType, placement: Placement, is_new: bool) -> &'static str {
    match kind {
        WheelType::Netty if placement.tick < placement.pointer as i64 => {
            "wheel.transferred-overdue"
        }
        WheelType::Netty => "wheel.transferred",
        WheelType::Kafka if is_new => "wheel.levelled",
        WheelType::Kafka => "wheel.cascaded",
        _ => "wheel.placed",
    }
}

fn passed_key(rounds: u64, skips: bool) -> &'static str {
    match rounds {
        0 => "wheel.passed-last",
        _ if skips => "wheel.passed-first",
        _ => "wheel.passed",
    }
}

fn fired_key(geometry: Geometry, late_by: i64) -> &'static str {
    match (late_by, geometry.kind) {
        (..0, _) => "wheel.fired-early",
        (0, WheelType::Textbook) => "wheel.fired",
        (0, WheelType::Heap) => "wheel.fired-from-heap",
        (0, _) => "wheel.fired-on-time",
        _ if geometry.has_rounds() && late_by <= geometry.tick as i64 => "wheel.fired-rounded",
        _ => "wheel.fired-late",
    }
}
