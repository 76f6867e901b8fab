//! A machine: its box and name, and which of its sections there is room for.

use halfwheel_text::width::wrap;
use halfwheel_view::head::{Content, Head, Relevance, Section, Size};
use halfwheel_view::outline::{Machine, MachineKind};
use halfwheel_view::state::{Status, Tone};

use super::canvas::{Canvas, Owner};
use super::layout::{HeadPlace, Metrics};
use super::{chip, section};
use crate::geometry::{Point, Rect};
use crate::scene::{
    Entrance, Hotspot, Layer, Part, Shape, Target, bold_width_of, fit_bold, width_of,
};

/// Something inside a machine, with the heights that it can be drawn in.
struct Block<'a> {
    content: BlockContent<'a>,
    /// The blocks with the lowest numbers get room first.
    priority: u8,
    least: f32,
    wanted: f32,
    /// The height given. A block that is left out has none.
    height: f32,
}

enum BlockContent<'a> {
    Section(&'a Section),
    Notice { class: &'static str, size: f32, lines: Vec<String> },
}

pub fn draw(canvas: &mut Canvas, place: &HeadPlace, head: &Head) {
    let stage = canvas.layout.stage;
    let metrics = canvas.layout.metrics;
    let machine = &stage.machines()[place.machine as usize];
    canvas.owner = Owner::Machine(place.machine, String::new());
    let inside = frame(canvas, place, machine, head);
    let mut blocks = blocks(canvas, machine, head, inside);
    allot(&mut blocks, inside.height, metrics);
    let mut y = inside.y;
    for block in blocks.iter().filter(|block| block.height > 0.0) {
        let area = Rect { y, height: block.height, ..inside };
        y += block.height + metrics.pad;
        match &block.content {
            BlockContent::Section(own) => {
                canvas.owner = Owner::Machine(place.machine, own.key.clone());
                section::draw(canvas, own, head.status, area);
            }
            BlockContent::Notice { class, size, lines } => {
                canvas.owner = Owner::Machine(place.machine, String::new());
                canvas.add(notice(class, *size, lines, area));
            }
        }
    }
    canvas.scene.hotspots.push(Hotspot {
        rect: place.rect,
        label: stage.words.fill("stage.open-machine", &[("name", &head.name)]),
        target: Target::Machines([&[place.machine], &place.left_out[..]].concat()),
    });
}

/// Draws the box and the name, and returns the room inside.
fn frame(canvas: &mut Canvas, place: &HeadPlace, machine: &Machine, head: &Head) -> Rect {
    let metrics = canvas.layout.metrics;
    let Metrics { em, pad, name, .. } = metrics;
    let rect = place.rect;
    let own = Rect { x: 0.0, y: 0.0, ..rect };
    let mut shape = Shape::new("box", Layer::Machines, Point::new(rect.x, rect.y));
    let mut top = 0.0;
    let mut bottom = pad;
    if machine.kind == MachineKind::Database {
        let rim = metrics.rim().min((rect.height - name) / 2.5).max(2.0);
        let [outline, lid] = chip::cylinder(own, rim);
        shape.parts.extend([Part::path("case", outline), Part::path("lid", lid)]);
        top = (1.8 * rim).min(rect.height - name + 2.0);
        bottom += 0.7 * rim;
    } else {
        shape.parts.push(Part::rect("case", own, 0.75 * em));
    }
    shape.class = match (head.status, &head.breach) {
        (Status::Down, _) => "machine down",
        (Status::Paused, _) => "machine paused",
        (Status::Up, Some(_)) => "machine breached",
        (Status::Up, None) => "machine",
    };

    let is_down = head.status == Status::Down;
    let icon = if is_down { em } else { 0.0 };
    let (text, size) = title(canvas, place, machine, head, rect.width - pad - icon);
    let middle = Point::new((rect.width + icon) / 2.0, top + name / 2.0);
    if is_down {
        let left = middle.offset(-(bold_width_of(&text, size) + icon) / 2.0, 0.0);
        shape.parts.push(chip::bolt(left, em));
    }
    shape.parts.push(Part::text("name", middle, size, text));
    canvas.add(shape);
    let top = top + name;
    Rect::new(rect.x + pad, rect.y + top, rect.width - 2.0 * pad, rect.height - top - bottom)
}

/// The fullest name that fits, and its size.
fn title(
    canvas: &Canvas,
    place: &HeadPlace,
    machine: &Machine,
    head: &Head,
    room: f32,
) -> (String, f32) {
    let em = canvas.layout.metrics.em;
    let words = canvas.layout.stage.words;
    let name = match place.left_out.len() {
        0 => head.name.clone(),
        more => format!("{} +{more}", head.name),
    };
    let after = match head.status {
        Status::Down => words.get("screen.down"),
        Status::Paused => words.get("screen.paused"),
        Status::Up => machine.product.clone(),
    };
    let full = (!after.is_empty()).then(|| format!("{name} · {after}"));
    // A database that is short of room stands under its service, which says whose it is.
    let short = name.ends_with(" DB").then(|| String::from("DB"));
    let short = short
        .filter(|_| canvas.layout.columns.iter().all(|column| column.machines[0] != place.machine));
    for text in full.iter().chain([&name]).chain(&short) {
        for size in [(1.15 * em).round(), em] {
            if bold_width_of(text, size) <= room {
                return (text.clone(), size);
            }
        }
    }
    (fit_bold(&name, em, room), em)
}

fn blocks<'a>(canvas: &Canvas, machine: &Machine, head: &'a Head, inside: Rect) -> Vec<Block<'a>> {
    let stage = canvas.layout.stage;
    let metrics = canvas.layout.metrics;
    let mut blocks = Vec::new();
    for section in &head.sections {
        let content = &section.content;
        let is_wanted = section.relevance == Relevance::Always || !content.is_empty();
        if !is_wanted || !stage.shows(section.relevance, content.size()) {
            continue;
        }
        let planned = machine.plans.iter().find(|plan| plan.key == section.key);
        let size = planned.map_or(content.size(), |plan| plan.size.max(content.size()));
        let (least, wanted) = metrics.heights(size, inside.width);
        let priority = priority(section);
        let content = BlockContent::Section(section);
        blocks.push(Block { content, priority, least, wanted, height: 0.0 });
    }
    let breach_size = if inside.width > 9.0 * metrics.em { 1.3 * metrics.em } else { metrics.em };
    let notices = [
        ("notice breach", breach_size.round(), &head.breach),
        ("notice", metrics.em, &head.clock_off),
    ];
    for (class, size, text) in notices {
        let Some(text) = text else { continue };
        let lines = wrap_bold(text, size, inside.width - 2.0);
        let height = lines.len() as f32 * 1.25 * size + metrics.pad;
        let content = BlockContent::Notice { class, size, lines };
        blocks.push(Block { content, priority: 0, least: height, wanted: height, height: 0.0 });
    }
    blocks
}

/// A Chinese comma never starts a line, and so may stand beyond the room given.
fn wrap_bold(text: &str, size: f32, room: f32) -> Vec<String> {
    let lines = |room: f32| {
        wrap(
            text,
            100,
            (100.0 * room * width_of(text, size) / bold_width_of(text, size) / size) as i32,
        )
    };
    let fits = |lines: &Vec<String>| lines.iter().all(|line| bold_width_of(line, size) <= room);
    Some(lines(room)).filter(fits).unwrap_or_else(|| lines(room - size))
}

/// What is in play comes before what is only stored.
fn priority(section: &Section) -> u8 {
    let is_live = section.content.items().any(|item| item.tone != Tone::Spent);
    match (&section.content, section.relevance) {
        (Content::Timer(_) | Content::Counter(_), _) => 1,
        (_, Relevance::OnRequest) => 7,
        (_, Relevance::Always) if is_live => 2,
        (Content::Lanes(_) | Content::Rows(_), Relevance::WhenFilled) if is_live => 3,
        (_, Relevance::Always) => 4,
        (Content::Countdown { .. } | Content::Lines(_), _) => 5,
        _ => 6,
    }
}

/// Gives each block its least height while there is room, then what it wants, then a share of the
/// rest.
fn allot(blocks: &mut [Block], height: f32, metrics: Metrics) {
    let mut turns: Vec<usize> = (0..blocks.len()).collect();
    turns.sort_by_key(|index| blocks[*index].priority);
    let mut spare = height + metrics.pad;
    let mut has_section = false;
    for &index in &turns {
        let block = &mut blocks[index];
        let is_section = matches!(block.content, BlockContent::Section(_));
        // A lone section can do without its title.
        let is_bare = is_section && !has_section && block.least + metrics.pad > spare;
        let least = if is_bare {
            (block.least - metrics.line - metrics.pad).max(metrics.line)
        } else {
            block.least
        };
        if least + metrics.pad <= spare {
            block.height = least;
            spare -= least + metrics.pad;
            has_section |= is_section;
        }
    }
    turns.retain(|index| blocks[*index].height > 0.0);
    let lacking: f32 =
        turns.iter().map(|index| blocks[*index].wanted - blocks[*index].height).sum();
    let given = (spare / lacking.max(1.0)).min(1.0);
    for &index in &turns {
        blocks[index].height += (blocks[index].wanted - blocks[index].height) * given;
    }
    spare -= lacking * given;
    turns.retain(|index| match blocks[*index].content {
        BlockContent::Section(section) => section.content.size() != Size::Countdown,
        BlockContent::Notice { .. } => false,
    });
    for &index in &turns {
        blocks[index].height += spare / turns.len() as f32;
    }
    for block in blocks {
        block.height = (block.height + 0.01).floor();
    }
}

fn notice(class: &'static str, size: f32, lines: &[String], area: Rect) -> Shape {
    let mut shape = Shape::new(class, Layer::Labels, area.centre());
    let own = Rect::around(Point::default(), area.width, area.height);
    shape.parts.push(Part::rect("plate", own, 0.4 * size));
    for (index, line) in lines.iter().enumerate() {
        let y = (index as f32 - (lines.len() - 1) as f32 / 2.0) * 1.25 * size;
        shape.parts.push(Part::text("", Point::new(0.0, y), size, line));
    }
    Shape { class, entrance: Entrance::Pop, ..shape }
}
