//! A timing wheel or a heap as view data, with each task's arithmetic and fate in words.

use halfwheel_sim::cast::EntityId;
use halfwheel_systems::timers::{Chip, MAX_CHIPS, TaskLine, TaskStatus, TimerView, WheelType};
use halfwheel_text::{Words, count, exact_clock};
use halfwheel_view::timer::{Place, Progress, Structure, Task, TaskRecord, Timer};
use halfwheel_view::{Entity, Millis, Rich};
use halfwheel_wheel::{self as wheel, DueBucket, Placement};

use crate::localizer::Localizer;

pub fn view(timer: &TimerView, localizer: &Localizer) -> Timer {
    let words = localizer.words;
    let structure = structure(timer.geometry.kind);
    let entity = |id: EntityId| Entity { id: id.0, label: localizer.cast.entities.label(id) };
    let task = |chip: &Chip| Task {
        entity: entity(chip.entity),
        deadline: chip.deadline,
        place: place(chip.place),
    };
    let is_heat_map = timer.held as usize > MAX_CHIPS && structure != Structure::Heap;
    let chips = if is_heat_map { &[] } else { &timer.chips[..] };
    let queued = |&DueBucket { due, level, bucket }: &DueBucket| {
        format!("L{level}[{bucket}] {}", exact_clock((timer.origin + due) as i64))
    };
    let busy = |until| words.fill("timer.busy", &[("until", &exact_clock(until as i64))]);
    let kind = words.get(&format!("choice.wheel.type.{}", structure.name()));
    let history = timer.lines.iter().map(|line| record(timer, line, entity(line.entity), words));
    Timer {
        structure,
        origin: timer.origin,
        tick: timer.geometry.tick,
        buckets: timer.buckets,
        turning: timer.turning,
        pointer: timer.pointer,
        tasks: chips.iter().map(task).collect(),
        held: timer.held,
        pending: timer.pending,
        ready: timer.ready,
        load: timer.load.clone(),
        even_load: localizer.cast.entities.len() / timer.load.first().map_or(1, Vec::len) as u32,
        queue: timer.queue.iter().map(queued).collect(),
        history: history.collect(),
        busy: timer.busy_until.map(busy),
        dimensions: dimensions(timer, words),
        summary: words
            .fill("timer.summary", &[("kind", &kind), ("count", &count(timer.held.into()))]),
    }
}

pub(crate) fn structure(kind: WheelType) -> Structure {
    match kind {
        WheelType::Textbook => Structure::Textbook,
        WheelType::Netty => Structure::Netty,
        WheelType::Kafka => Structure::Kafka,
        WheelType::Heap => Structure::Heap,
    }
}

fn place(place: wheel::Place) -> Place {
    match place {
        wheel::Place::Pending => Place::Pending,
        wheel::Place::Bucket { level, bucket, rounds } => Place::Bucket { level, bucket, rounds },
        wheel::Place::Heap { index, cancelled } => Place::Heap { index, is_cancelled: cancelled },
        wheel::Place::Ready => Place::Ready,
    }
}

fn bucket_span(timer: &TimerView, level: u32) -> Millis {
    timer.geometry.tick * u64::from(timer.buckets).pow(level)
}

fn dimensions(timer: &TimerView, words: &Words) -> Rich {
    let span = |level| words.duration(bucket_span(timer, level) as i64);
    let levels = (0..timer.load.len() as u32).map(|level| format!("L{level} {}", span(level)));
    let key = match timer.geometry.kind {
        WheelType::Heap => "timer.shape-heap",
        WheelType::Kafka => "timer.shape-levels",
        _ if timer.buckets != timer.geometry.buckets => "timer.shape-rounded",
        _ => "timer.shape",
    };
    words.rich(
        key,
        &[
            ("buckets", &timer.buckets.to_string()),
            ("asked", &timer.geometry.buckets.to_string()),
            ("tick", &span(0)),
            ("levels", &levels.collect::<Vec<_>>().join(" · ")),
        ],
    )
}

fn record(timer: &TimerView, line: &TaskLine, entity: Entity, words: &Words) -> TaskRecord {
    let fired = if let TaskStatus::Fired(at) = line.status { at as i64 } else { line.deadline };
    let (progress, key) = match (line.status, fired - line.deadline) {
        (TaskStatus::Waiting, _) => (Progress::Waiting, "timer.waiting"),
        (TaskStatus::Cancelled, _) => (Progress::Over, "timer.cancelled"),
        (TaskStatus::Lost, _) => (Progress::Lost, "timer.lost"),
        (TaskStatus::Fired(_), ..0) => (Progress::Over, "timer.early"),
        (TaskStatus::Fired(_), 0) => (Progress::Over, "timer.on-time"),
        (TaskStatus::Fired(_), _) => (Progress::Over, "timer.late"),
    };
    let fate = words.fill(
        key,
        &[
            ("due", &exact_clock(line.deadline)),
            ("fired", &exact_clock(fired)),
            ("by", &words.duration((fired - line.deadline).abs())),
        ],
    );
    let placed = line.placed.filter(|_| progress == Progress::Waiting);
    let sums = placed.map(|placed| arithmetic(timer, placed)).unwrap_or_default();
    let sums = sums.into_iter().map(|(key, sum)| (words.get(key), sum)).collect();
    TaskRecord { entity, progress, fate, sums }
}

/// The sums that chose a task's bucket, as each structure's own source does them.
fn arithmetic(timer: &TimerView, placed: Placement) -> Vec<(&'static str, String)> {
    let Placement { timeout, level, bucket, rounds, tick, pointer } = placed;
    let size = timer.buckets;
    let division = format!("⌊{} / {}⌋ = {tick}", timeout.deadline, bucket_span(timer, level));
    match timer.geometry.kind {
        WheelType::Netty => vec![
            ("timer.sum-tick", division),
            ("timer.sum-bucket", format!("{} mod {size} = {bucket}", tick.max(pointer as i64))),
            ("timer.sum-rounds", format!("⌊({tick} − {pointer}) / {size}⌋ = {rounds}")),
        ],
        WheelType::Kafka => vec![
            ("timer.sum-tick", division),
            ("timer.sum-bucket", format!("{tick} mod {size} = {bucket}")),
        ],
        _ => {
            let ticks = tick - pointer as i64;
            let start = pointer % u64::from(size);
            vec![
                ("timer.sum-bucket", format!("({start} + {ticks}) mod {size} = {bucket}")),
                ("timer.sum-rounds", format!("⌊({ticks} − 1) / {size}⌋ = {rounds}")),
            ]
        }
    }
}
