//! The words under a timer: its shape, its queues, and each task's arithmetic and fate.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::timers::{TaskLine, TaskStatus, TimerView, WheelType};
use halfwheel_wheel::{DueBucket, Place, Placement};

use super::dial::{fullest_cell, is_heat_map};
use super::exact_clock;
use crate::markup::{clip, escape, order_class};
use crate::words::Form;
use crate::{Localizer, put};

/// Describes the timer in plain text, for someone who cannot see the drawing.
pub fn summary(view: &TimerView, localizer: &Localizer) -> String {
    let kind =
        Arg::Text(localizer.words.get(&format!("choice.wheel.type.{}", view.geometry.kind.name())));
    localizer.say("timer.summary", Form::Plain, &[("kind", kind), ("count", view.held.into())])
}

/// Writes the caption as escaped HTML.
pub fn caption(view: &TimerView, localizer: &Localizer) -> String {
    let mut html = String::from("<div class=\"timer-caption\">");
    put!(html, "<p class=\"shape\">{}</p>", shape(view, localizer));
    if let Some(until) = view.busy_until {
        put!(
            html,
            "<p class=\"busy\">{}</p>",
            localizer.say("timer.busy", Form::Html, &[("until", Arg::instant(until))])
        );
    }
    for (key, place, count) in
        [("timer.pending", Place::Pending, view.pending), ("timer.ready", Place::Ready, view.ready)]
    {
        let chips = view
            .chips
            .iter()
            .filter(|chip| chip.place == place)
            .map(|chip| tag(chip.entity, localizer));
        let items =
            if is_heat_map(view) && count > 0 { count.to_string() } else { chips.collect() };
        strip(&mut html, &localizer.words.html(key, &[]), &items);
    }
    let queue: String = view.queue.iter().map(|&bucket| queued(view, bucket)).collect();
    strip(&mut html, &localizer.words.html("timer.queue", &[]), &queue);
    if !view.lines.is_empty() && !is_heat_map(view) {
        let lines: String = view.lines.iter().map(|line| task(view, line, localizer)).collect();
        put!(html, "<ul>{lines}</ul>");
    }
    html + "</div>"
}

fn strip(html: &mut String, title: &str, items: &str) {
    if !items.is_empty() {
        put!(*html, "<p class=\"strip\"><span>{title}</span>{items}</p>");
    }
}

fn tag(order: EntityId, localizer: &Localizer) -> String {
    let label = escape(&clip(&localizer.cast.entities.label(order), 12, 72));
    format!("<b class=\"timer-tag {}\">{label}</b>", order_class(Some(order)))
}

fn bucket_width(view: &TimerView, level: u32) -> Millis {
    view.geometry.tick * u64::from(view.buckets).pow(level)
}

fn shape(view: &TimerView, localizer: &Localizer) -> String {
    let levels = (0..view.load.len() as u32).map(|level| {
        format!("L{level} {}", localizer.words.duration(bucket_width(view, level) as i64))
    });
    let args = [
        ("buckets", view.buckets.into()),
        ("asked", view.geometry.buckets.into()),
        ("tick", Arg::duration(view.geometry.tick)),
        ("levels", levels.collect::<Vec<_>>().join(" · ").into()),
        ("count", view.held.into()),
        ("most", fullest_cell(view).into()),
    ];
    let shape = match view.geometry.kind {
        WheelType::Heap => "timer.shape-heap",
        WheelType::Kafka => "timer.shape-levels",
        _ if view.buckets != view.geometry.buckets => "timer.shape-rounded",
        _ => "timer.shape",
    };
    let legend = match view.geometry.has_rounds() {
        _ if is_heat_map(view) && fullest_cell(view) > 0 => Some("timer.legend-heat"),
        true if !is_heat_map(view) => Some("timer.legend-rounds"),
        _ => None,
    };
    let mut html = localizer.say(shape, Form::Html, &args);
    html.extend(legend.map(|legend| format!("<br>{}", localizer.say(legend, Form::Html, &args))));
    html
}

fn queued(view: &TimerView, DueBucket { due, level, bucket }: DueBucket) -> String {
    format!("<i>L{level}[{bucket}] <small>{}</small></i>", exact_clock((view.origin + due) as i64))
}

fn task(view: &TimerView, line: &TaskLine, localizer: &Localizer) -> String {
    let fired = if let TaskStatus::Fired(at) = line.status { at as i64 } else { line.deadline };
    let (class, key) = match (line.status, fired - line.deadline) {
        (TaskStatus::Waiting, _) => ("waiting", "timer.waiting"),
        (TaskStatus::Cancelled, _) => ("over", "timer.cancelled"),
        (TaskStatus::Lost, _) => ("lost", "timer.lost"),
        (TaskStatus::Fired(_), ..0) => ("over", "timer.early"),
        (TaskStatus::Fired(_), 0) => ("over", "timer.on-time"),
        (TaskStatus::Fired(_), _) => ("over", "timer.late"),
    };
    let by = Arg::Duration((fired - line.deadline).abs());
    let fate = localizer.say(
        key,
        Form::Html,
        &[
            ("due", exact_clock(line.deadline).into()),
            ("fired", exact_clock(fired).into()),
            ("by", by),
        ],
    );
    let placed = line.placed.filter(|_| line.status == TaskStatus::Waiting);
    let sums = placed.map(|placed| arithmetic(view, placed, localizer)).unwrap_or_default();
    format!("<li class=\"{class}\">{}<span>{fate}</span>{sums}</li>", tag(line.entity, localizer))
}

/// The sums that chose a task's bucket, as each structure's own source does them.
fn arithmetic(view: &TimerView, placed: Placement, localizer: &Localizer) -> String {
    let Placement { timeout, level, bucket, rounds, tick, pointer } = placed;
    let size = view.buckets;
    let ticks = tick - pointer as i64;
    let division = format!("⌊{} / {}⌋ = {tick}", timeout.deadline, bucket_width(view, level));
    let sums = match view.geometry.kind {
        WheelType::Netty => vec![
            ("timer.sum-tick", division),
            ("timer.sum-bucket", format!("{} mod {size} = {bucket}", tick.max(pointer as i64))),
            ("timer.sum-rounds", format!("⌊({tick} − {pointer}) / {size}⌋ = {rounds}")),
        ],
        WheelType::Kafka => {
            vec![
                ("timer.sum-tick", division),
                ("timer.sum-bucket", format!("{tick} mod {size} = {bucket} → L{level}[{bucket}]")),
            ]
        }
        _ => vec![
            (
                "timer.sum-bucket",
                format!("({} + {ticks}) mod {size} = {bucket}", pointer % u64::from(size)),
            ),
            ("timer.sum-rounds", format!("⌊({ticks} − 1) / {size}⌋ = {rounds}")),
        ],
    };
    let sums: String = sums
        .iter()
        .map(|(key, sum)| {
            format!("<span>{} <code>{sum}</code></span>", localizer.words.html(key, &[]))
        })
        .collect();
    format!("<small class=\"sums\">{sums}</small>")
}
