//! The lines beside or under a timer: its queues, and each task's rounds, arithmetic and fate. The
//! most important lines that fit are shown.

use halfwheel_text::count;
use halfwheel_text::width::wrap;
use halfwheel_view::Millis;
use halfwheel_view::timer::{Place, Progress, Task, TaskRecord};

use super::chip::{self, Chip, Spot};
use super::drawing::{Drawing, ORIGIN};
use crate::geometry::{Point, Rect};
use crate::scene::{Anchor, Change, Layer, Part, Shape, fit, width_of};

/// How much a note is needed, from most to least.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Queue,
    Busy,
    /// The task that the pointer passed last, or else the one that is due first.
    LeadingTask,
    BucketQueue,
    Task,
    Sums,
    History,
    Dimensions,
}

/// Lines that are shown together or not at all.
struct Note<'a> {
    name: String,
    rank: Rank,
    entity: Option<u32>,
    since: Option<Millis>,
    /// Each line is runs of text, with their classes.
    lines: Vec<Vec<(&'static str, String)>>,
    /// The tasks that stand after the first line.
    chips: Vec<&'a Chip<'a>>,
}

struct Notes<'a> {
    drawing: &'a Drawing<'a>,
    area: Rect,
    /// How many lines there is room for.
    room: usize,
    notes: Vec<Note<'a>>,
}

pub fn shapes(drawing: &Drawing, area: Rect) -> Vec<Shape> {
    let chips = chip::all(drawing);
    let timer = drawing.timer;
    let room = ((area.height + 0.5) / drawing.line_height()) as usize;
    let mut notes = Notes { drawing, area, room, notes: Vec::new() };
    notes.add_queue("pending", Place::Pending, timer.pending, &chips);
    notes.add_queue("ready", Place::Ready, timer.ready, &chips);
    if let Some(busy) = &timer.busy {
        notes.add_text("busy", Rank::Busy, "bad", &[busy, &drawing.words.get("timer.busy-short")]);
    }
    notes.add_bucket_queue();
    if timer.is_heat_map() {
        notes.add_load();
    } else {
        notes.add_tasks(&chips);
    }
    let short = format!("{} × {}", timer.buckets, drawing.words.duration(timer.tick as i64));
    let short = if timer.load.is_empty() { drawing.words.get("timer.heap-top") } else { short };
    notes.add_text("dimensions", Rank::Dimensions, "soft", &[&timer.dimensions.plain(), &short]);
    notes.draw()
}

impl<'a> Notes<'a> {
    fn width_of(&self, class: &str, text: &str) -> f32 {
        let size = self.drawing.text_size;
        match class {
            _ if class.starts_with("code") => {
                text.chars().map(|c| if c.is_ascii() { 0.61 } else { 1.0 }).sum::<f32>() * size
            }
            "owner" => width_of(text, size) * 1.16,
            _ => width_of(text, size) * 1.04,
        }
    }

    fn line_width(&self, line: &[(&str, String)]) -> f32 {
        let runs = line.iter().map(|(class, text)| self.width_of(class, text) + self.space());
        runs.sum::<f32>() - self.space()
    }

    fn space(&self) -> f32 {
        self.drawing.text_size * 0.45
    }

    fn add(
        &mut self,
        name: &str,
        rank: Rank,
        lines: Vec<Vec<(&'static str, String)>>,
    ) -> &mut Note<'a> {
        let name = format!("note/{name}");
        self.notes.push(Note { name, rank, entity: None, since: None, lines, chips: Vec::new() });
        self.notes.last_mut().expect("a note was just added")
    }

    /// Adds the first wording that takes no more than its share of the lines.
    fn add_text(&mut self, name: &str, rank: Rank, class: &'static str, wordings: &[&str]) -> Option<&mut Note<'a>> {
        // Chinese punctuation may hang past the end of a line.
        let ems = self.area.width / 1.05 / self.drawing.text_size - self.drawing.words.lang.pick(0.0, 1.0);
        let room = (ems * 100.0) as i32;
        let mut wrapped = wordings.iter().map(|text| wrap(text, 100, room));
        let lines = wrapped.find(|lines| lines.len() <= self.room.div_ceil(3))?;
        Some(self.add(name, rank, lines.into_iter().map(|line| vec![(class, line)]).collect()))
    }

    /// Adds the tasks that wait outside the buckets, as chips if they fit and otherwise as a count.
    fn add_queue(&mut self, name: &str, place: Place, length: u32, chips: &'a [Chip<'a>]) {
        if length == 0 {
            return;
        }
        let words = self.drawing.words;
        let chips: Vec<_> = chips.iter().filter(|chip| chip.task.place == place).collect();
        let titles = ["", "-short"].map(|form| words.get(&format!("timer.{name}{form}")));
        let needed = chips_width(&chips) + self.space();
        let fits = |title: &&String| self.width_of("soft", title) + needed <= self.area.width;
        let untitled = (needed <= self.area.width).then(String::new);
        let title = titles.iter().find(fits).cloned().or(untitled);
        match title.filter(|_| chips.len() == length as usize) {
            Some(title) => self.add(name, Rank::Queue, vec![vec![("soft", title)]]).chips = chips,
            None => {
                let [long, short] = titles.map(|title| format!("{title} {}", count(length.into())));
                self.add_text(name, Rank::Queue, "", &[&long, &short]);
            }
        }
    }

    fn add_bucket_queue(&mut self) {
        let mut line = vec![("code soft", "DelayQueue".to_owned())];
        for bucket in &self.drawing.timer.queue {
            line.push((
                "",
                format!("{} {bucket}", if line.len() == 1 { "" } else { "←" }).trim().into(),
            ));
            if self.line_width(&line) > self.area.width {
                line.pop();
                break;
            }
        }
        if line.len() > 1 {
            self.add("buckets", Rank::BucketQueue, vec![line]);
        }
    }

    fn add_load(&mut self) {
        let Drawing { timer, words, at, .. } = *self.drawing;
        let held = count(timer.held.into());
        let most = count(timer.greatest_load().into());
        let [long, short] = ["timer.load", "timer.load-short"]
            .map(|key| words.fill(key, &[("count", &held), ("most", &most)]));
        let wordings = [long.as_str(), &short];
        let skipped = usize::from(timer.greatest_load() == 0);
        if let Some(note) = self.add_text("load", Rank::LeadingTask, "", &wordings[skipped..]) {
            // The total falls all through a gap, and must not run ahead of the clock.
            note.since = Some(at);
        }
    }

    fn add_tasks(&mut self, chips: &[Chip]) {
        let timer = self.drawing.timer;
        let passed = |task: &Task| match task.place {
            Place::Bucket { bucket, .. } if timer.structure.has_rounds() => timer.last_pass(bucket),
            _ => None,
        };
        let placed = || chips.iter().filter(|chip| matches!(chip.task.place, Place::Bucket { .. }));
        let leading = placed().max_by_key(|chip| (passed(chip.task), -chip.task.deadline));
        let mut in_order: Vec<&Chip> = Vec::new();
        for chip in placed() {
            let id = chip.task.entity.id;
            in_order.insert(in_order.partition_point(|other| other.task.entity.id <= id), chip);
        }
        for chip in &in_order {
            let is_leading = leading.is_some_and(|leading| leading.name == chip.name);
            let rank = if is_leading { Rank::LeadingTask } else { Rank::Task };
            self.add_task(chip, rank, passed(chip.task));
        }
        let top = chips.iter().find(|chip| matches!(chip.task.place, Place::Heap { index: 0, .. }));
        for (index, record) in timer.history.iter().enumerate() {
            let is_listed = in_order.iter().any(|chip| chip.task.entity == record.entity);
            let is_latest =
                timer.history[index + 1..].iter().all(|later| later.entity != record.entity);
            if is_latest && !is_listed {
                self.add_record(record, top.is_some_and(|top| top.task.entity == record.entity));
            }
        }
    }

    fn owner(&self, label: &str) -> (&'static str, String) {
        let size = self.drawing.text_size;
        ("owner", fit(label, size, (self.area.width / 4.0).min(6.0 * size)) + ":")
    }

    fn add_task(&mut self, chip: &Chip, rank: Rank, since: Option<Millis>) {
        let Drawing { timer, words, .. } = *self.drawing;
        let Place::Bucket { level, bucket, rounds } = chip.task.place else { return };
        let entity = &chip.task.entity;
        let record = timer.history.iter().rfind(|record| record.entity == *entity);
        let [level, bucket, rounds] = [level.into(), bucket.into(), rounds].map(|n| n.to_string());
        let args = [("level", level.as_str()), ("bucket", &bucket), ("rounds", &rounds)];
        let (long, short) = match timer.structure.has_rounds() {
            true => (
                ("code", format!("remainingRounds = {rounds}")),
                words.fill("timer.rounds-left", &args),
            ),
            false => (("", words.fill("timer.place", &args)), format!("L{level}[{bucket}]")),
        };
        let owner = self.owner(&entity.label);
        let fate = record.map(|record| ("soft", record.fate.clone()));
        let lines = [
            [owner.clone(), long.clone()].into_iter().chain(fate).collect(),
            vec![owner.clone(), long],
            vec![owner, ("", short)],
        ];
        let Some(line) = lines.into_iter().find(|line| self.line_width(line) <= self.area.width)
        else {
            return;
        };
        let note = self.add(&chip.name, rank, vec![line]);
        note.entity = Some(entity.id);
        note.since = since;
        if let Some(record) = record {
            self.add_sums(&chip.name, record);
        }
    }

    /// Adds a task's arithmetic, indented under it, with as many sums to a line as fit.
    fn add_sums(&mut self, name: &str, record: &TaskRecord) {
        let mut lines: Vec<Vec<_>> = Vec::new();
        for (result, sum) in &record.sums {
            let runs = [("", " ".repeat(3)), ("soft", result.clone()), ("", sum.clone())];
            let needed = self.line_width(&runs);
            match lines.last_mut() {
                _ if needed > self.area.width => return,
                Some(line) if self.line_width(line) + self.space() + needed <= self.area.width => {
                    line.extend(runs)
                }
                _ => lines.push(runs.into()),
            }
        }
        self.add(&format!("sums/{name}"), Rank::Sums, lines);
    }

    fn add_record(&mut self, record: &TaskRecord, is_top_of_heap: bool) {
        let (class, rank) = match record.progress {
            Progress::Lost => ("bad", Rank::Task),
            _ if is_top_of_heap => ("", Rank::LeadingTask),
            _ => ("soft", Rank::History),
        };
        // A fate runs from the deadline to the outcome, so a short line keeps its end.
        let outcome = record.fate.rsplit(" · ").next().unwrap_or_default();
        let owner = self.owner(&record.entity.label);
        let mut lines = [&record.fate, outcome]
            .map(|fate| vec![owner.clone(), (class, fate.into())])
            .into_iter();
        if let Some(line) = lines.find(|line| self.line_width(line) <= self.area.width) {
            let name = format!("record/{}", record.entity.id);
            self.add(&name, rank, vec![line]).entity = Some(record.entity.id);
        }
    }

    /// The notes that there is room for. Among equals, the later task is preferred.
    fn chosen(&self) -> Vec<&Note<'a>> {
        let mut left = self.room;
        let mut is_chosen = vec![false; self.notes.len()];
        for rank in Rank::Queue as u8..=Rank::Dimensions as u8 {
            for (index, note) in self.notes.iter().enumerate().rev() {
                let is_orphan = note.rank == Rank::Sums && !is_chosen[index - 1];
                if note.rank as u8 == rank && note.lines.len() <= left && !is_orphan {
                    left -= note.lines.len();
                    is_chosen[index] = true;
                }
            }
        }
        self.notes.iter().zip(is_chosen).filter_map(|(note, is)| is.then_some(note)).collect()
    }

    fn draw(&self) -> Vec<Shape> {
        let Self { drawing, area, .. } = *self;
        let notes = self.chosen();
        let widths = notes.iter().flat_map(|note| {
            note.lines
                .iter()
                .map(|line| self.line_width(line) + self.space() + chips_width(&note.chips))
        });
        let width = widths.fold(0.0, f32::max).min(area.width);
        let line_height = drawing.line_height();
        let height = notes.iter().map(|note| note.lines.len()).sum::<usize>() as f32 * line_height;
        let is_beside = area.y == drawing.area.y;
        let mut at = match is_beside {
            true => Point::new(area.x, area.centre().y - height / 2.0),
            false => Point::new(area.centre().x - width / 2.0, area.y),
        };
        at.y += line_height / 2.0;
        let mut shapes = Vec::new();
        for note in notes {
            shapes.push(self.note_shape(note, at));
            let mut x =
                at.x + note.lines.first().map_or(0.0, |line| self.line_width(line)) + self.space();
            for chip in &note.chips {
                let middle = Point::new(x + chip.body.width / 2.0, at.y);
                let from = vec![Point::new(area.right() - chip.body.width / 2.0, at.y)];
                let spot = Spot { at: middle, scale: 1.0, badge_offset: ORIGIN, from, to: middle };
                shapes.extend(chip.shapes(drawing, &spot));
                x += chip.body.width + CHIP_GAP;
            }
            at.y += note.lines.len() as f32 * line_height;
        }
        shapes
    }

    fn note_shape(&self, note: &Note, at: Point) -> Shape {
        let mut shape = self.drawing.shape(&note.name, Layer::Labels, at);
        shape.class = "timer note";
        shape.entity = note.entity;
        shape.since = note.since;
        shape.change = if note.rank != Rank::Queue { Change::Flip } else { Change::Fade };
        for (index, line) in note.lines.iter().enumerate() {
            let mut start = Point::new(0.0, index as f32 * self.drawing.line_height());
            for (class, text) in line {
                if !text.trim().is_empty() {
                    let part = Part::text(class, start, self.drawing.text_size, text);
                    shape.parts.push(part.anchored(Anchor::Start));
                }
                start.x += self.width_of(class, text) + self.space();
            }
        }
        shape
    }
}

const CHIP_GAP: f32 = 2.0;

fn chips_width(chips: &[&Chip]) -> f32 {
    chips.iter().map(|chip| chip.body.width + CHIP_GAP).sum()
}
