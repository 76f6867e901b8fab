//! Notes on single tasks: where each waits, the arithmetic that put it there, and its fate.

use halfwheel_view::Millis;
use halfwheel_view::timer::{Place, Progress, Task, TaskRecord, Timer};

use super::line::{Line, Style};
use super::list::{Notes, Rank};
use crate::scene::fit;
use crate::timer::chip::Chip;
use crate::timer::drawing::Drawing;

pub fn add(notes: &mut Notes, chips: &[Chip]) {
    let timer = notes.drawing.timer;
    let mut placed: Vec<_> =
        chips.iter().filter(|chip| matches!(chip.task.place, Place::Bucket { .. })).collect();
    placed.sort_by_key(|chip| chip.task.entity.id);
    let leading = placed.iter().max_by_key(|chip| (passed(timer, chip.task), -chip.task.deadline));
    for chip in &placed {
        let is_leading = leading.is_some_and(|leading| leading.name == chip.name);
        add_task(notes, chip, if is_leading { Rank::LeadingTask } else { Rank::Task });
    }
    let top = chips.iter().find(|chip| matches!(chip.task.place, Place::Heap { index: 0, .. }));
    for (index, record) in timer.history.iter().enumerate() {
        let is_listed = placed.iter().any(|chip| chip.task.entity == record.entity);
        let is_latest =
            timer.history[index + 1..].iter().all(|later| later.entity != record.entity);
        if is_latest && !is_listed {
            add_record(notes, record, top.is_some_and(|top| top.task.entity == record.entity));
        }
    }
}

/// When the pointer last took one off a task's rounds.
fn passed(timer: &Timer, task: &Task) -> Option<Millis> {
    match task.place {
        Place::Bucket { bucket, .. } if timer.structure.has_rounds() => timer.last_pass(bucket),
        _ => None,
    }
}

fn owner(notes: &Notes, label: &str) -> Line {
    let ems = (notes.width / 4.0).min(6.0);
    Line::new(Style::Owner, &(fit(label, 1.0, ems) + ":"))
}

fn add_task(notes: &mut Notes, chip: &Chip, rank: Rank) {
    let Drawing { timer, words, .. } = *notes.drawing;
    let Place::Bucket { level, bucket, rounds } = chip.task.place else { return };
    let entity = &chip.task.entity;
    let record = timer.history.iter().rfind(|record| record.entity == *entity);
    let [level, bucket, rounds] = [level.into(), bucket.into(), rounds].map(|n| n.to_string());
    let args = [("level", level.as_str()), ("bucket", &bucket), ("rounds", &rounds)];
    let owner = owner(notes, &entity.label);
    let plain = |key| owner.with(Style::Plain, &words.fill(key, &args));
    let mut wordings = if timer.structure.has_rounds() {
        let code = owner.with(Style::Code, &format!("remainingRounds = {rounds}"));
        vec![code, plain("timer.rounds-left"), plain("timer.rounds-short")]
    } else {
        vec![plain("timer.place"), owner.with(Style::Plain, &format!("L{level}[{bucket}]"))]
    };
    if let Some(record) = record {
        wordings.insert(0, wordings[0].with(Style::Soft, &record.fate));
    }
    let Some(line) = wordings.into_iter().find(|line| notes.fits(line)) else { return };
    let note = notes.add(&chip.name, rank, vec![line]);
    note.entity = Some(entity.id);
    note.since = passed(timer, chip.task);
    if let Some(record) = record {
        add_sums(notes, &chip.name, record);
    }
}

/// Adds a task's arithmetic, indented under it, with as many sums to a line as fit.
fn add_sums(notes: &mut Notes, name: &str, record: &TaskRecord) {
    let mut lines: Vec<Line> = Vec::new();
    for (result, sum) in &record.sums {
        let after = |line: &Line| {
            line.with(Style::Plain, "   ").with(Style::Soft, result).with(Style::Plain, sum)
        };
        match lines.last_mut() {
            Some(last) if notes.fits(&after(last)) => *last = after(last),
            _ => lines.push(after(&Line::default())),
        }
    }
    if lines.iter().all(|line| notes.fits(line)) {
        notes.add(&format!("sums/{name}"), Rank::Sums, lines);
    }
}

/// Adds a task that is in no bucket.
fn add_record(notes: &mut Notes, record: &TaskRecord, is_top_of_heap: bool) {
    let (style, rank) = match record.progress {
        Progress::Lost => (Style::Bad, Rank::Task),
        _ if is_top_of_heap => (Style::Plain, Rank::LeadingTask),
        _ => (Style::Soft, Rank::History),
    };
    // A fate runs from the deadline to the outcome, so a short line keeps its end.
    let outcome = record.fate.rsplit(" · ").next().unwrap_or_default();
    let owner = owner(notes, &record.entity.label);
    let wordings = [&record.fate, outcome].map(|fate| owner.with(style, fate));
    if let Some(line) = wordings.into_iter().find(|line| notes.fits(line)) {
        let name = format!("record/{}", record.entity.id);
        notes.add(&name, rank, vec![line]).entity = Some(record.entity.id);
    }
}
