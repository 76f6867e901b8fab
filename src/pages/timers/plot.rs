//! One quantity of a race against the load, with a line for each structure.

use halfwheel_figure::geometry::{Number, Point};
use halfwheel_figure::scene::order_class;
use halfwheel_text::{Words, count};
use halfwheel_view::race::{LOADS, Score};
use halfwheel_view::timer::Structure;
use leptos::prelude::*;

use crate::app::App;

#[derive(Clone, Copy)]
pub struct Quantity {
    pub title: &'static str,
    note: &'static str,
    /// Gives a score's value, in tenths.
    pub tenths: fn(&Score) -> u64,
}

pub const QUANTITIES: [Quantity; 3] = [
    Quantity {
        title: "race.operations",
        note: "race.operations-note",
        tenths: |score| score.operations * 10 / u64::from(score.load),
    },
    Quantity {
        title: "race.time",
        note: "race.time-note",
        tenths: |score| score.nanos_per_timer * 10,
    },
    Quantity { title: "race.late", note: "race.late-note", tenths: |score| score.late * 10 },
];

const LEFT: f32 = 52.0;
const RIGHT: f32 = 306.0;
const TOP: f32 = 12.0;
const BOTTOM: f32 = 176.0;
/// The number of spaces between the horizontal rules.
const ROWS: u64 = 4;

pub fn colour(structure: Structure) -> &'static str {
    order_class(Some(structure as u32))
}

/// The path of a structure's own shape, so that colour is not the only difference.
pub fn mark(structure: Structure) -> &'static str {
    match structure {
        Structure::Textbook => "M-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0",
        Structure::Netty => "M-3.5-3.5h7v7h-7z",
        Structure::Kafka => "M0-5l5 8.5h-10z",
        Structure::Heap => "M0-5l5 5-5 5-5-5z",
    }
}

pub fn structure_name(structure: Structure, words: &Words) -> String {
    words.get(&format!("choice.wheel.type.{}", structure.name()))
}

pub fn load_name(load: u32, words: &Words) -> String {
    words.get(&format!("race.load-{load}"))
}

/// Each load is about √10 times the one before, so even spacing is a logarithmic axis.
fn x(column: usize) -> f32 {
    LEFT + (RIGHT - LEFT) * column as f32 / (LOADS.len() - 1) as f32
}

/// The height of a share of the vertical axis.
fn y(share: f32) -> f32 {
    BOTTOM - (BOTTOM - TOP) * share
}

/// The least of 1, 2, 5, 10, 20, … with which the top rule reaches a value in tenths.
fn rule_step(tenths: u64) -> u64 {
    let mut steps = (0..15).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.find(|step| step * ROWS * 10 >= tenths).unwrap_or(1)
}

fn coordinate(value: f32) -> String {
    Number(value).to_string()
}

#[component]
pub fn Plot(quantity: Quantity, scores: RwSignal<Vec<Score>>) -> impl IntoView {
    let app = App::get();
    let step = move || scores.read().iter().map(quantity.tenths).max().map(rule_step);
    let rule = move |row: u64| {
        let height = coordinate(y(row as f32 / ROWS as f32));
        view! {
            <line class="rule" x1=coordinate(LEFT) x2=coordinate(RIGHT) y1=height.clone() y2=height.clone() />
            <text class="value" x=coordinate(LEFT - 9.0) y=height>
                {move || step().map(|step| count(row * step))}
            </text>
        }
    };
    let load = move |column| {
        view! {
            <text x=coordinate(x(column)) y=coordinate(BOTTOM + 17.0)>
                {move || load_name(LOADS[column], app.words())}
            </text>
        }
    };
    let series = move |structure: Structure| {
        let top = (step().unwrap_or(1) * ROWS * 10) as f32;
        let scores = scores.read();
        let own = scores.iter().filter(|score| score.structure == structure);
        let point =
            |(column, score)| Point::new(x(column), y((quantity.tenths)(score) as f32 / top));
        let points: Vec<_> = own.enumerate().map(point).collect();
        let line: String = points.iter().map(|point| format!("{point} ")).collect();
        let marks = points.into_iter().map(|point| {
            view! { <path class="mark" d=mark(structure) transform=format!("translate({point})") /> }
        });
        view! {
            <g class=colour(structure)>
                <polyline class="line" points=line />
                {marks.collect_view()}
            </g>
        }
    };
    view! {
        <figure>
            <h2>{app.text(quantity.title)}</h2>
            <svg viewBox="0 0 340 222" aria-hidden="true">
                {(0..=ROWS).map(rule).collect_view()}
                {(0..LOADS.len()).step_by(2).map(load).collect_view()}
                <text x=coordinate((LEFT + RIGHT) / 2.0) y=coordinate(BOTTOM + 36.0)>
                    {app.text("race.load")}
                </text>
                {move || Structure::ALL.into_iter().map(series).collect_view()}
            </svg>
            <figcaption>{app.text(quantity.note)}</figcaption>
        </figure>
    }
}
