//! The scores of a race, as three plots and a table.

use halfwheel_sim::cast::EntityId;
use halfwheel_systems::timers::WheelType;

use super::chips::label;
use super::polar::{Point, Tenths};
use super::race::{LOADS, Score};
use crate::markup::order_class;
use crate::{Words, put};

/// A measure's text key, and a function that gives its value in tenths.
type Measure = (&'static str, fn(&Score) -> u64);

const MEASURES: [Measure; 3] = [
    ("race.operations", |score| score.operations * 10 / u64::from(score.load)),
    ("race.time", |score| score.nanos_per_timer * 10),
    ("race.late", |score| score.late * 10),
];

/// A shape for each structure, so that colour is not the only difference.
const MARKS: [&str; 4] = [
    "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5 5 8.5h-10z",
    "m0-5 5 5-5 5-5-5z",
];
const LEFT: f32 = 44.0;
const RIGHT: f32 = 316.0;
const TOP: f32 = 12.0;
const BOTTOM: f32 = 180.0;

fn colour(kind: WheelType) -> &'static str {
    order_class(Some(EntityId(kind as u32)))
}

fn name(kind: WheelType, words: &Words) -> String {
    words.html(&format!("choice.wheel.type.{}", kind.name()), &[])
}

pub(super) fn load_name(load: u32, words: &Words) -> String {
    words.get(&format!("race.load-{load}"))
}

/// Writes the plots as escaped HTML. With no scores yet, the axes are empty.
pub fn plots(scores: &[Score], words: &Words) -> String {
    let mut html = String::from("<p class=\"race-legend\">");
    for &kind in WheelType::ALL {
        let colour = colour(kind);
        let mark = MARKS[kind as usize];
        let name = name(kind, words);
        put!(
            html,
            "<span><svg class=\"{colour}\" viewBox=\"-6 -6 12 12\" aria-hidden=\"true\"><path class=\"mark\" d=\"M0 0{mark}\"/></svg>{name}</span>"
        );
    }
    html += "</p><div class=\"race-plots\">";
    for (key, value) in MEASURES {
        let title = words.html(key, &[]);
        let note = words.html(&format!("{key}-note"), &[]);
        let plot = plot(scores, value, words);
        put!(
            html,
            "<figure><h2>{title}</h2><svg viewBox=\"0 0 340 216\" aria-hidden=\"true\">{plot}</svg><figcaption>{note}</figcaption></figure>"
        );
    }
    html + "</div>" + &table(scores, words)
}

/// The least of 1, 2, 5, 10, 20, … of which four steps reach `tenths`.
fn grid_step(tenths: u64) -> u64 {
    let steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.into_iter().find(|step| step * 40 >= tenths).unwrap_or(1)
}

fn plot(scores: &[Score], value: fn(&Score) -> u64, words: &Words) -> String {
    let step = grid_step(scores.iter().map(value).max().unwrap_or(0));
    // Each load is about √10 times the one before, so even spacing is a logarithmic axis.
    let x = |column: usize| LEFT + (RIGHT - LEFT) * column as f32 / (LOADS.len() - 1) as f32;
    let y = |tenths: u64| BOTTOM - (BOTTOM - TOP) * tenths as f32 / (step * 40) as f32;
    let mut svg = String::new();
    for row in 0..=4 {
        let height = y(row * step * 10);
        put!(
            svg,
            "<path class=\"rule\" d=\"M{}H{}\"/>",
            Point::new(LEFT, height),
            Tenths::from(RIGHT)
        );
        if !scores.is_empty() {
            label(&mut svg, "value", Point::new(LEFT - 9.0, height), 11, &(row * step).to_string());
        }
    }
    for column in (0..LOADS.len()).step_by(2) {
        label(
            &mut svg,
            "load",
            Point::new(x(column), BOTTOM + 14.0),
            11,
            &load_name(LOADS[column], words),
        );
    }
    label(
        &mut svg,
        "load",
        Point::new((LEFT + RIGHT) / 2.0, BOTTOM + 29.0),
        11,
        &words.get("race.load"),
    );
    for &kind in WheelType::ALL {
        let mut line = String::new();
        let mut marks = String::new();
        for (column, score) in scores.iter().filter(|score| score.kind == kind).enumerate() {
            let point = Point::new(x(column), y(value(score)));
            put!(line, "{}{point}", if column == 0 { "M" } else { "L" });
            put!(marks, "M{point}{}", MARKS[kind as usize]);
        }
        put!(
            svg,
            "<g class=\"{}\"><path class=\"line\" d=\"{line}\"/><path class=\"mark\" d=\"{marks}\"/></g>",
            colour(kind)
        );
    }
    svg
}

/// The heaviest load that every structure has finished.
fn table(scores: &[Score], words: &Words) -> String {
    let Some(round) = scores.chunks_exact(WheelType::ALL.len()).next_back() else {
        return String::new();
    };
    let caption = words.html("race.table", &[("load", &load_name(round[0].load, words))]);
    let mut html = format!("<table class=\"race-table\"><caption>{caption}</caption><tr>");
    for key in
        ["setting.wheel.type.label", "race.operations", "race.time", "race.late", "race.early"]
    {
        put!(html, "<th scope=\"col\">{}</th>", words.html(key, &[]));
    }
    for score in round {
        let operations = Tenths::from(MEASURES[0].1(score) as f32 / 10.0);
        let Score { nanos_per_timer, late, early, .. } = score;
        put!(html, "</tr><tr><th scope=\"row\">{}</th>", name(score.kind, words));
        put!(
            html,
            "<td>{operations}</td><td>{nanos_per_timer}</td><td>{late}</td><td>{early}</td>"
        );
    }
    html + "</tr></table>"
}
