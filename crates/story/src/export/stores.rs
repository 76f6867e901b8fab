//! The nodes' stored state in plain SVG, which unlike the page's HTML shows in any viewer.

use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Lane, Moment, TableRow};

use super::block::{Block, words};
use crate::Localizer;
use crate::markup::{clip, order_class};
use crate::screen::state::tone_class;
use crate::timer::SIDE;

const SIZE: i32 = 13;
const LINE: i32 = 20;

pub fn draw(localizer: Localizer, moment: &Moment) -> Block {
    let mut all = Block::default();
    for node in &moment.nodes {
        let mut panels = Block::default();
        for panel in &node.panels {
            let Some(body) = body(localizer, &panel.body) else { continue };
            let title = format!("{} {}", localizer.words.get(panel.key), panel.real_name);
            panels.add(6, &Block::text("aside", 12, SIDE, &title));
            panels.add(0, &body);
        }
        if panels.height > 0 {
            all.add(14, &Block::text("heading", 14, SIDE, &localizer.node_name(node.id)));
            all.add(0, &panels);
        }
    }
    all
}

/// The wheel has a panel of its own, and a countdown means nothing in a picture.
fn body(localizer: Localizer, body: &Body) -> Option<Block> {
    let mut block = Block::default();
    match body {
        Body::Lanes(lanes) | Body::Aligned(lanes) => {
            for one in lanes {
                block.add(0, &lane(localizer, one));
            }
        }
        Body::Table { columns, rows, total } => block = table(localizer, columns, rows, *total),
        Body::Figures(figures) => {
            for (key, value) in figures {
                block.add(
                    0,
                    &Block::text(
                        "",
                        SIZE,
                        SIDE,
                        &format!("{} · {}", localizer.words.get(key), localizer.value(value)),
                    ),
                );
            }
        }
        Body::Countdown { .. } | Body::Custom(_) => return None,
    }
    Some(block)
}

fn lane(localizer: Localizer, lane: &Lane) -> Block {
    let bare = |text: String| ("bare".to_owned(), text);
    let mut items: Vec<_> = lane.name.iter().map(|name| bare(localizer.value(name))).collect();
    items.extend((lane.first > 0).then(|| bare("…".into())));
    if lane.cells.is_empty() {
        items.push(bare(localizer.words.get("screen.empty")));
    }
    for (cell, offset) in lane.cells.iter().zip(lane.first..) {
        let text = cell
            .text
            .clone()
            .or(cell.entity.map(Arg::Entity))
            .map(|text| localizer.value(&text))
            .unwrap_or_default();
        let text = cell
            .badge
            .as_ref()
            .map(|badge| format!("{text} · {}", localizer.value(badge)))
            .unwrap_or(text);
        items.push((format!("cell {} {}", tone_class(cell.tone), order_class(cell.entity)), text));
        let cursors = lane.cursors.iter().filter(|(_, at)| *at == offset + 1);
        items.extend(cursors.map(|(key, _)| bare(format!("▏{}", localizer.words.get(key)))));
    }
    Block::boxes(&items, 5, SIDE)
}

fn table(localizer: Localizer, columns: &[&str], rows: &[TableRow], total: usize) -> Block {
    let width = SIDE / columns.len().max(1) as i32;
    let line = |class: &str, texts: Vec<String>| {
        let cell = |(text, column): (&String, i32)| {
            words(class, column * width, LINE / 2, SIZE, &clip(text, SIZE, width))
        };
        Block { height: LINE, svg: texts.iter().zip(0..).map(cell).collect() }
    };
    if rows.is_empty() {
        return Block::text("aside", SIZE, SIDE, &localizer.words.get("screen.no-rows"));
    }
    let mut block = line("aside", columns.iter().map(|&name| name.into()).collect());
    for row in rows {
        block.add(
            0,
            &line(
                tone_class(row.tone),
                row.values.iter().map(|value| localizer.value(value)).collect(),
            ),
        );
    }
    if total > rows.len() {
        let more = localizer
            .words
            .fill("screen.more-rows", &[("count", &(total - rows.len()).to_string())]);
        block.add(0, &Block::text("aside", SIZE, SIDE, &more));
    }
    block
}
