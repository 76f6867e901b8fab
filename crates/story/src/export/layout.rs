//! What the still and the animated picture share: the diagram on the left, the wheel and the stores
//! on the right.

use halfwheel_shop::settings::figure::Panel;
use halfwheel_sim::view::Moment;

use super::Figure;
use super::block::{Block, words};
use crate::diagram::{Diagram, Row};
use crate::markup::{clip, escape, text_width};
use crate::screen::verdict;
use crate::timer::{SIDE, Size, timer_in};
use crate::words::{Form, clock};
use crate::{put, timer};

const MARGIN: i32 = 20;
pub const SPACE: i32 = 12;
/// The room for a row's number and time.
pub const GUTTER: i32 = 80;
const COLUMN: i32 = 108;
const MIN_WIDTH: i32 = 440;
const MAX_WIDTH: i32 = 1_500;
pub const HEADS_HEIGHT: i32 = 30;

pub struct PictureLayout<'a> {
    pub figure: &'a Figure<'a>,
    pub diagram: Option<Diagram<'a>>,
    /// Where the wheel and the stores begin.
    pub side: i32,
    /// The width inside the margins.
    pub width: i32,
}

impl<'a> PictureLayout<'a> {
    pub fn new(figure: &'a Figure<'a>) -> Self {
        let has_side = figure.shows(Panel::Wheel) || figure.draws_state();
        let laid_out = |width| Diagram::new(figure.narrator, figure.story, width);
        // A picture is never blank: with no panel that it can draw, it shows the diagram.
        let diagram = (figure.shows(Panel::Diagram) || !has_side).then(|| {
            laid_out(
                (laid_out(MAX_WIDTH).columns.len() as i32 * COLUMN).clamp(MIN_WIDTH, MAX_WIDTH),
            )
        });
        let (side, width) = match diagram.as_ref().map(|diagram| GUTTER + diagram.width) {
            Some(left) if has_side => (left + MARGIN, left + MARGIN + SIDE),
            Some(left) => (left, left),
            None => ((MIN_WIDTH - SIDE) / 2, MIN_WIDTH),
        };
        Self { figure, diagram, side, width }
    }

    pub fn title(&self) -> Block {
        self.figure
            .title
            .as_ref()
            .map(|title| Block::text("heading", 18, self.width, title))
            .unwrap_or_default()
    }

    /// The wheel with its pointer at rest. `attributes` go on the pointer.
    pub fn wheel(&self, moment: &Moment, angle: f32, attributes: &str) -> Block {
        let Some((_, view)) = timer_in(moment).filter(|_| self.figure.shows(Panel::Wheel)) else {
            return Block::default();
        };
        Block {
            height: SIDE,
            svg: timer::draw(view, None, &self.figure.narrator.localizer, Size::Full)
                .svg(angle, attributes),
        }
    }

    pub fn stores(&self, moment: &Moment) -> Block {
        if self.figure.draws_state() {
            super::stores::draw(self.figure.narrator.localizer, moment)
        } else {
            Block::default()
        }
    }

    pub fn promises(&self, moment: &Moment) -> Block {
        if !self.figure.shows(Panel::Promises) {
            return Block::default();
        }
        let pill = |&(promise, standing)| {
            (
                verdict::class_and_sign(standing).0.into(),
                verdict::pill_text((promise, standing), self.figure.narrator.localizer.words),
            )
        };
        Block::boxes(&moment.promises.iter().map(pill).collect::<Vec<_>>(), 12, self.width)
    }

    /// The whole file. `description` is for someone who cannot see it.
    pub fn finish(&self, mut body: Block, description: &str, style: &str) -> String {
        let figure = self.figure;
        let text = self.figure.narrator.localizer.words;
        for omission in figure.omissions(Form::Plain) {
            body.add(SPACE / 2, &Block::text("aside", 13, self.width, &omission));
        }
        if let Some(link) = &figure.link {
            let mut line =
                Block::text("link", 13, self.width, &format!("{} ↗", text.get("nav.open-full")));
            line.svg = format!(r#"<a href="{}">{}</a>"#, escape(link), line.svg);
            body.add(SPACE / 2, &line);
        }
        let width = self.width + 2 * MARGIN;
        let height = body.height + 2 * MARGIN;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="halfwheel" width="{width}" height="{height}" viewBox="0 0 {width} {height}" xml:lang="{}" role="img">
<title>{}</title>
<desc>{}</desc>
<style>{style}</style>
<rect class="paper" x=".5" y=".5" width="{}" height="{}" rx="12"/>
<g transform="translate({MARGIN} {MARGIN})">{}</g>
</svg>
"#,
            text.lang.code(),
            escape(figure.name()),
            escape(description),
            width - 1,
            height - 1,
            // Few programs other than browsers know `dominant-baseline`, so the text is centred by
            // hand.
            body.svg.replace("<text ", "<text dy=\".35em\" ")
        )
    }

    /// Every sentence, a line each.
    pub fn transcript(&self) -> String {
        let Figure { narrator, story, .. } = self.figure;
        self.figure
            .steps()
            .map(|step| narrator.sentence(&story.beats[step], Form::Plain) + "\n")
            .collect()
    }
}

pub fn pointer_angle(moment: &Moment, at: u64) -> f32 {
    timer_in(moment).map_or(0.0, |(_, view)| timer::pointer_angle(view, at))
}

pub fn heads(diagram: &Diagram) -> Block {
    let mut svg = String::new();
    let room = diagram.width / diagram.columns.len() as i32 - 4;
    for (index, column) in diagram.columns.iter().enumerate() {
        let size = if text_width(&column.name, 14) > room - 8 { 11 } else { 14 };
        let x = GUTTER + diagram.centre(index);
        let name = clip(&column.name, size, room - 4);
        put!(
            svg,
            r#"<g class="box node"><rect x="{}" width="{room}" height="{HEADS_HEIGHT}" rx="8"/>{}</g>"#,
            x - room / 2,
            words("", x, HEADS_HEIGHT / 2, size, &name)
        );
    }
    Block { height: HEADS_HEIGHT, svg }
}

/// A row of the diagram. A beat has its `step`, and a gap has none.
pub fn row(diagram: &Diagram, Row { height, shapes, .. }: &Row, step: Option<usize>) -> Block {
    let mut svg = String::new();
    if let Some(step) = step {
        svg += &words("step", 18, height / 2, 11, &(step + 1).to_string());
        svg += &words("aside", 25, height / 2, 11, &clock(diagram.story.beats[step].at as i64));
    }
    let width = diagram.width;
    put!(
        svg,
        r#"<svg class="shapes" x="{GUTTER}" width="{width}" height="{height}" overflow="visible">{shapes}</svg>"#
    );
    Block { height: *height, svg }
}
