//! A wheel as textbooks draw it: a row of buckets, each the head of a linked list. Kafka's has a
//! row for each level, the finest on top.

use std::fmt::Write;

use halfwheel_view::timer::{Place, Structure};

use super::bucket_numbers::{BucketNumbers, stride};
use super::chip::{self, Chip, Spot};
use super::drawing::{Drawing, ORIGIN, is_clear, text_box};
use crate::geometry::{Number, Point, Rect};
use crate::scene::{Layer, Part, PointerTrack, Shape};

/// Lines between buckets are left out where they would be closer than this, in pixels.
const MIN_LINE_SPACING: f32 = 5.0;
/// The least length of the arrow to a task, in ems.
const MIN_LINK: f32 = 0.5;

struct Level<'a> {
    drawing: &'a Drawing<'a>,
    level: u32,
    /// The row of buckets.
    strip: Rect,
    /// The room for the lists, under the strip.
    lists: Rect,
    shapes: Vec<Shape>,
}

/// The size of a task in a list.
#[derive(Clone, Copy)]
struct Node {
    scale: f32,
    /// Whether the rounds stand under the chip, which makes a list half as wide.
    is_stacked: bool,
    height: f32,
}

/// Tasks that hang one under another. A long list goes on in the next column.
struct Column<'a> {
    bucket: u32,
    chips: Vec<&'a Chip<'a>>,
    left: f32,
    width: f32,
}

pub fn shapes(drawing: &Drawing, area: Rect) -> Vec<Shape> {
    let Drawing { timer, text_size: em, .. } = *drawing;
    let least_height = 1.3 * em + MIN_LINK * em + chip::height(drawing) + 2.0;
    let levels = levels_shown(drawing, (area.height / least_height) as usize);
    let height = area.height / levels.len() as f32;
    let is_kafka = timer.structure == Structure::Kafka;
    let names: Vec<_> = levels.iter().map(|&level| level_name(drawing, level, area)).collect();
    let widths = names.iter().map(|name| text_box(name, ORIGIN, em).width + 3.0);
    let gutter = if is_kafka { widths.fold(0.0, f32::max) } else { 0.0 };
    // The pointer's head stands above the strip.
    let head = if is_kafka { 1.0 } else { 0.8 * em };
    let strip_height = (1.3 * em + (height - least_height) / 8.0).min(2.4 * em);
    let chips = chip::all(drawing);
    let mut shapes = Vec::new();
    let left_out = (0..).zip(&timer.load).filter(|(level, _)| !levels.contains(level));
    let hidden: u32 = left_out.flat_map(|(_, cells)| cells).sum();
    for (index, (&level, name)) in levels.iter().zip(&names).enumerate() {
        let top = area.y + height * index as f32;
        let width = area.width - gutter - 2.0;
        let strip = Rect::new(area.x + gutter + 1.0, top + head, width, strip_height);
        let lists = Rect::new(area.x, strip.bottom(), area.width, top + height - strip.bottom());
        let mut row = Level { drawing, level, strip, lists, shapes };
        row.add_strip();
        row.add_pointer();
        if is_kafka {
            let at = Point::new(area.x + gutter / 2.0, strip.centre().y);
            row.shapes.push(drawing.label(&format!("level/{level}"), "level-name", at, em, name));
        }
        if timer.is_heat_map() {
            row.add_bars();
        } else {
            row.add_lists(&chips, if index + 1 == levels.len() { hidden as usize } else { 0 });
        }
        shapes = row.shapes;
    }
    shapes
}

/// Every level if there is room, and otherwise the finest of those that hold tasks.
fn levels_shown(drawing: &Drawing, room: usize) -> Vec<u32> {
    let load = &drawing.timer.load;
    let mut levels: Vec<_> = (0..load.len() as u32).collect();
    while levels.len() > room.max(1) {
        let is_empty = |level: &u32| load[*level as usize].iter().all(|tasks| *tasks == 0);
        levels.remove(levels.iter().rposition(is_empty).unwrap_or(levels.len() - 1));
    }
    levels
}

fn level_name(drawing: &Drawing, level: u32, area: Rect) -> String {
    if area.width < 48.0 * drawing.text_size {
        return format!("L{level}");
    }
    format!("L{level} · {}", drawing.words.duration(drawing.timer.bucket_span(level) as i64))
}

impl Level<'_> {
    fn pitch(&self) -> f32 {
        self.strip.width / self.drawing.timer.buckets as f32
    }

    fn middle_of(&self, bucket: u32) -> f32 {
        self.strip.x + (bucket as f32 + 0.5) * self.pitch()
    }

    fn shape(&self, name: &str, layer: Layer) -> Shape {
        self.drawing.shape(&format!("{name}/{}", self.level), layer, ORIGIN)
    }

    fn add_strip(&mut self) {
        let strip = self.strip;
        let buckets = self.drawing.timer.buckets;
        let size = self.drawing.text_size.max((strip.height / 2.0).min(self.pitch() / 2.2));
        let widest = text_box(&(buckets - 1).to_string(), ORIGIN, size).width;
        let fits = widest + 0.3 * size < self.pitch();
        let line_stride = stride(buckets, MIN_LINE_SPACING / self.pitch());
        let position = |bucket, width: f32| {
            let x = self.middle_of(bucket).max(strip.x + width / 2.0);
            Point::new(x.min(strip.right() - width / 2.0), strip.centre().y)
        };
        let stride = if fits { 1 } else { stride(buckets, (widest + size) / self.pitch()) };
        let numbers = BucketNumbers { level: Some(self.level), stride, size, position: &position };
        let mut taken = Vec::new();
        let occupied = numbers.of_occupied(self.drawing, &mut taken);
        let regular = numbers.regular(self.drawing, &mut taken);
        self.shapes.extend(occupied.into_iter().chain(regular));
        let mut lines = String::new();
        for bucket in (0..buckets).step_by(line_stride as usize).skip(1) {
            let foot = Point::new(strip.x + bucket as f32 * self.pitch(), strip.bottom());
            // A line that would cross a number shrinks to a notch under it.
            let is_whole = is_clear(Rect::new(foot.x, strip.y, 0.1, strip.height), &taken);
            let length = if is_whole { strip.height } else { strip.height * 0.14 };
            let _ = write!(lines, "M{foot}v-{}", Number(length));
        }
        let shape = self.shape("strip", Layer::Stores).with(Part::rect("rim", strip, 3.0));
        self.shapes.push(shape.with(Part::path("grid level", lines)));
    }

    fn add_pointer(&mut self) {
        let Drawing { timer, text_size, .. } = *self.drawing;
        let pitch = self.pitch();
        let top = self.strip.y;
        let window = Rect::new(-pitch / 2.0, 0.0, pitch, self.strip.height);
        if timer.structure == Structure::Kafka {
            let mut hand = self.shape("hand", Layer::Pointers);
            let at = Point::new(self.middle_of(timer.current_bucket(self.level)), top);
            hand.pose = hand.pose.at(at);
            hand.since = self.drawing.cell_since(0);
            self.shapes.push(hand.with(Part::rect("beam", window, 2.0)));
            return;
        }
        let left = self.middle_of(0);
        let half = (0.45 * text_size).min(pitch.max(6.0) / 2.0);
        let corners = [-half, half].map(|x| Point::new(x, -0.7 * text_size));
        let pointer = self
            .drawing
            .pointer(Point::new(left, top), PointerTrack::Row { left, pitch })
            .with(Part::rect("beam", window, 2.0))
            .with(Part::path("head", format!("M0 0L{}L{}Z", corners[0], corners[1])));
        self.shapes.push(pointer);
    }

    /// Draws the lists of a crowded wheel as bars, each as long as its list.
    fn add_bars(&mut self) {
        let timer = self.drawing.timer;
        let cells = &timer.load[self.level as usize];
        let width = self.strip.width / cells.len() as f32;
        let whole = Rect::new(0.0, 0.0, 0.8 * width, self.lists.height - 6.0);
        let full = timer.full_load(self.level) as f32;
        for (cell, &tasks) in cells.iter().enumerate() {
            let corner = Point::new(self.strip.x + (cell as f32 + 0.1) * width, self.lists.y + 2.0);
            let mut bar = self.shape(&format!("bar/{cell}"), Layer::Stores);
            bar.pose = bar.pose.at(corner);
            bar.pose.scale_y = if tasks == 0 { 0.0 } else { (tasks as f32 / full).max(0.02) };
            bar.since = self.drawing.cell_since(cell);
            self.shapes.push(bar.with(Part::rect("bars", whole, 0.0)));
        }
    }

    /// `hidden` is the number of tasks on levels that have no row.
    fn add_lists(&mut self, chips: &[Chip], mut hidden: usize) {
        let em = self.drawing.text_size;
        let natural = chip::height(self.drawing);
        let largest = (self.lists.height / (3.0 * (natural + em))).clamp(1.0, 1.5);
        let width = |columns: &[Column]| columns.iter().map(|column| column.width).sum::<f32>();
        let can_stack = self.lists.height > 2.0 * natural + MIN_LINK * em;
        let nodes =
            [(largest, false), (1.0, false), (1.0, can_stack)].map(|(scale, is_stacked)| {
                let height = natural * scale * if is_stacked { 1.9 } else { 1.0 };
                Node { scale, is_stacked, height }
            });
        let fits = |node: &Node| width(&self.columns(chips, *node)) <= self.lists.width;
        let has_rounds = self.drawing.timer.structure.has_rounds();
        let node = nodes.into_iter().find(fits).unwrap_or(nodes[1 + usize::from(has_rounds)]);
        let mut columns = self.columns(chips, node);
        let mut room = self.lists;
        if hidden > 0 || width(&columns) > room.width {
            room.width -= 2.6 * em;
            while width(&columns) > room.width {
                hidden += columns.pop().map_or(0, |column| column.chips.len());
            }
            let at = Point::new(room.right() + 1.3 * em, room.y + MIN_LINK * em + natural / 2.0);
            let name = format!("hidden/{}", self.level);
            self.shapes.push(self.drawing.label(&name, "soft", at, em, &format!("+{hidden}")));
        }
        spread(&mut columns, room);
        let mut tail = None;
        for column in &columns {
            let head = Point::new(self.middle_of(column.bucket), self.strip.bottom());
            let from =
                tail.filter(|(bucket, _)| *bucket == column.bucket).map_or(head, |tail| tail.1);
            tail = Some((column.bucket, self.add_column(column, from, node)));
        }
    }

    /// How many tasks a column holds.
    fn depth(&self, node: Node) -> usize {
        let pitch = node.height + MIN_LINK * self.drawing.text_size;
        ((self.lists.height / pitch) as usize).max(1)
    }

    /// The level's lists from left to right, each centred under its bucket.
    fn columns<'a>(&self, chips: &'a [Chip], node: Node) -> Vec<Column<'a>> {
        let mut columns: Vec<Column> = Vec::new();
        for chip in chips {
            let Place::Bucket { level, bucket, .. } = chip.task.place else { continue };
            if level != self.level {
                continue;
            }
            let mut end = columns.partition_point(|column| column.bucket <= bucket);
            let has_room =
                |last: &Column| last.bucket == bucket && last.chips.len() < self.depth(node);
            if !columns[..end].last().is_some_and(has_room) {
                columns.insert(end, Column { bucket, chips: Vec::new(), left: 0.0, width: 0.0 });
                end += 1;
            }
            let column = &mut columns[end - 1];
            let badge = chip.badge_body().map_or(0.0, |badge| badge.width);
            let body = chip.body.width;
            let width = if node.is_stacked { body.max(badge) } else { body + badge };
            column.width = column.width.max(width * node.scale + 4.0);
            column.left = self.middle_of(bucket) - body * node.scale / 2.0 - 2.0;
            column.chips.push(chip);
        }
        columns
    }

    /// Returns the point from which the list would go on.
    fn add_column(&mut self, column: &Column, mut from: Point, node: Node) -> Point {
        let scale = node.scale;
        let height = chip::height(self.drawing) * scale;
        let most = node.height + 0.75 * height;
        let pitch = (self.lists.height / column.chips.len() as f32 - 1.0).min(most);
        let bucket = Point::new(self.middle_of(column.bucket), self.strip.centre().y);
        for (index, chip) in column.chips.iter().enumerate() {
            let width = chip.body.width * scale;
            let badge = chip.badge_body().map_or(0.0, |badge| badge.width * scale);
            let (indent, badge_offset) = match node.is_stacked {
                true => (column.width / 2.0, Point::new(0.0, node.height - height)),
                false => (2.0 + width / 2.0, Point::new((width + badge) / 2.0 - 1.0, 0.0)),
            };
            let top = self.lists.y + pitch * (index + 1) as f32 - node.height;
            let tip = Point::new(column.left + indent, top);
            let arrow = format!("M{from}L{}m-3 0l3 4 3-4z", tip.offset(0.0, -5.0));
            let link = self.drawing.shape(&format!("link/{}", chip.name), Layer::Labels, ORIGIN);
            self.shapes.push(link.with(Part::path("link", arrow)));
            let at = tip.offset(0.0, height / 2.0);
            let spot = Spot { at, scale, badge_offset, from: vec![bucket], to: bucket };
            self.shapes.extend(chip.shapes(self.drawing, &spot));
            from = tip.offset(0.0, node.height);
        }
        from
    }
}

/// Moves columns sideways until none overlaps another or leaves the room.
fn spread(columns: &mut [Column], room: Rect) {
    let mut edge = room.x;
    for column in columns.iter_mut() {
        column.left = column.left.max(edge);
        edge = column.left + column.width;
    }
    edge = room.right();
    for column in columns.iter_mut().rev() {
        column.left = column.left.min(edge - column.width);
        edge = column.left;
    }
}
