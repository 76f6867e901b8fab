//! What every export is written from, and the frame around a still or an animated picture.

use halfwheel_text::Words;
use halfwheel_view::export::{Format, Options, Recording};
use halfwheel_view::frame::{Frame, Row};
use halfwheel_view::outline::Panel;

use super::narration::paragraph;
use super::style;
use crate::geometry::{Number, Point};
use crate::markup::{Element, Markup, element, group};
use crate::stage::Stage;

const MARGIN: f32 = 14.0;
const WIDTH_PER_MACHINE: f32 = 165.0;
const WIDTH_OF_TIMES: f32 = 80.0;
const MIN_WIDTH: f32 = 640.0;
const MAX_WIDTH: f32 = 1_500.0;
pub const STAGE_HEIGHT: f32 = 520.0;

pub struct Picture<'a> {
    pub recording: &'a Recording,
    pub options: &'a Options,
    pub words: &'a Words,
    pub link: Option<&'a str>,
}

/// Pieces of SVG, set one below another.
#[derive(Default)]
pub struct Body {
    pub height: f32,
    pub markup: Markup,
}

impl Body {
    pub fn add(&mut self, height: f32, markup: impl Into<Markup>) {
        let below = format!("translate({})", Point::new(0.0, self.height));
        self.markup.push(element("g").attribute("transform", below).child(markup));
        self.markup.push("\n");
        self.height += height;
    }

    fn add_text(&mut self, class: &'static str, size: f32, width: f32, text: &str) {
        let (height, shape) = paragraph(class, size, width, text);
        self.add(height, group(&shape, shape.pose));
    }
}

impl<'a> Picture<'a> {
    pub fn name(&self) -> &str {
        self.recording.title.as_deref().unwrap_or("Halfwheel")
    }

    pub fn shows(&self, panel: Panel) -> bool {
        self.recording.panels.contains(&panel)
    }

    pub fn last_frame(&self) -> &'a Frame {
        self.recording.frames.last().expect("a story has a step")
    }

    pub fn sides(&self) -> std::ops::Range<usize> {
        0..self.recording.outline.sides.len()
    }

    /// Every row of a side, in order.
    pub fn rows(&self, side: usize) -> impl Iterator<Item = &'a Row> {
        let own =
            move |frame: &'a Frame| frame.sides[side].row().filter(|row| row.step == frame.step);
        self.recording.frames.iter().filter_map(own)
    }

    pub fn width(&self) -> f32 {
        let machines = self.recording.outline.sides.iter().map(|side| side.machines.len()).max();
        let has_columns = self.shows(Panel::Diagram) || self.shows(Panel::State);
        let columns = machines.filter(|_| has_columns).unwrap_or(1) as f32;
        let has_times = self.options.format == Format::Svg && self.shows(Panel::Diagram);
        let times = if has_times { WIDTH_OF_TIMES } else { 0.0 };
        (columns * WIDTH_PER_MACHINE + times).clamp(MIN_WIDTH, MAX_WIDTH)
    }

    pub fn stage(&self, side: usize, width: f32, height: f32) -> Stage<'a> {
        let outline = &self.recording.outline;
        Stage {
            outline,
            side,
            words: self.words,
            width,
            height,
            panels: outline.chosen_panels.as_deref(),
            wheel_form: self.options.wheel_form,
            seen: 0,
            is_projected: false,
        }
    }

    /// The whole SVG file, with what `draw` adds for each side.
    pub fn file(&self, draw: impl Fn(&mut Body, usize)) -> Markup {
        let width = self.width();
        let mut body = Body::default();
        if let Some(title) = &self.recording.title {
            body.add_text("heading", 18.0, width, title);
        }
        self.add_sides(&mut body, width, draw);
        for omission in &self.recording.omissions {
            body.add_text("aside", 14.0, width, &omission.plain());
        }
        if let Some(link) = self.link {
            let text = format!("{} ↗", self.words.get("toolbar.open-full"));
            let (height, shape) = paragraph("link", 14.0, width, &text);
            body.add(height, element("a").attribute("href", link).child(group(&shape, shape.pose)));
        }
        let size = Point::new(width + 2.0 * MARGIN, body.height + 2.0 * MARGIN);
        let paper = element("rect")
            .class("paper")
            .attribute("x", ".5")
            .attribute("y", ".5")
            .attribute("width", Number(size.x - 1.0))
            .attribute("height", Number(size.y - 1.0))
            .attribute("rx", 12);
        let inside = format!("translate({})", Point::new(MARGIN, MARGIN));
        svg("halfwheel", size)
            .attribute("xmlns", "http://www.w3.org/2000/svg")
            .attribute("width", Number(size.x))
            .attribute("height", Number(size.y))
            .attribute("xml:lang", self.words.lang.code())
            .child(element("title").child(self.name()))
            .child(element("desc").child(self.transcript()))
            .child(element("style").child(style::for_pictures(self.options.theme)))
            .child(paper)
            .child(element("g").attribute("transform", inside).child(body.markup))
            .into()
    }

    /// Variants that play side by side stand one below the other, each under its name.
    pub fn add_sides(&self, body: &mut Body, width: f32, draw: impl Fn(&mut Body, usize)) {
        let sides = &self.recording.outline.sides;
        for (index, side) in sides.iter().enumerate() {
            if let Some(name) = side.name.as_ref().filter(|_| sides.len() > 1) {
                body.add_text("heading", 16.0, width, name);
            }
            draw(body, index);
        }
    }

    /// Every sentence, a line each, for someone who cannot see the picture.
    fn transcript(&self) -> String {
        let mut lines = String::new();
        for side in self.sides() {
            for row in self.rows(side) {
                lines += &self.recording.frames[row.step as usize].sides[side].sentence.plain();
                lines += "\n";
            }
        }
        lines
    }
}

pub fn svg(class: &str, size: Point) -> Element {
    element("svg")
        .class(format_args!("scene {class}"))
        .attribute("viewBox", format!("0 0 {size}"))
        .attribute("role", "img")
}
