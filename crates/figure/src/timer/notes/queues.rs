//! Notes on what waits outside the buckets: tasks in a queue, and Kafka's queue of buckets.

use halfwheel_text::count;
use halfwheel_view::timer::Place;

use super::line::{Line, SPACE, Style};
use super::list::{Notes, Rank};
use super::placement::chips_width;
use crate::timer::chip::Chip;

pub fn add<'a>(notes: &mut Notes<'a>, chips: &'a [Chip<'a>]) {
    let timer = notes.drawing.timer;
    add_queue(notes, "pending", Place::Pending, timer.pending, chips);
    add_queue(notes, "ready", Place::Ready, timer.ready, chips);
    if let Some(busy) = &timer.busy {
        let short = notes.drawing.words.get("timer.busy-short");
        notes.add_text("busy", Rank::Busy, Style::Bad, &[busy, &short]);
    }
    add_bucket_queue(notes);
}

/// Adds the tasks of a queue, as chips if they fit and otherwise as a count.
fn add_queue<'a>(
    notes: &mut Notes<'a>,
    name: &str,
    place: Place,
    length: u32,
    chips: &'a [Chip<'a>],
) {
    if length == 0 {
        return;
    }
    let drawing = notes.drawing;
    let chips: Vec<_> = chips.iter().filter(|chip| chip.task.place == place).collect();
    let [long, short] =
        ["", "-short"].map(|form| drawing.words.get(&format!("timer.{name}{form}")));
    let room = notes.width - SPACE - chips_width(&chips) / drawing.text_size;
    let titles = [&long, &short, ""].map(|title| Line::new(Style::Soft, title));
    let title = titles.into_iter().find(|title| title.width() <= room);
    match title.filter(|_| chips.len() == length as usize) {
        Some(title) => notes.add(name, Rank::Queue, vec![title]).chips = chips,
        None => {
            let length = count(length.into());
            let [long, short] = [long, short].map(|title| format!("{title} {length}"));
            notes.add_text(name, Rank::Queue, Style::Plain, &[&long, &short]);
        }
    }
}

/// Adds as much of the head of Kafka's queue as fits on one line.
fn add_bucket_queue(notes: &mut Notes) {
    let Some((first, rest)) = notes.drawing.timer.queue.split_first() else { return };
    let mut line = Line::new(Style::Code, "DelayQueue").with(Style::Plain, first);
    if !notes.fits(&line) {
        return;
    }
    for bucket in rest {
        let longer = line.with(Style::Soft, &format!("← {bucket}"));
        if !notes.fits(&longer) {
            break;
        }
        line = longer;
    }
    notes.add("buckets", Rank::BucketQueue, vec![line]);
}
