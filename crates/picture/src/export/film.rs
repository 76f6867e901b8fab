//! An animated picture: the story at the page's own pace, over and over.
//!
//! A browser gives each inner `<svg>` a clock of its own, so animations stand outside those and
//! name their targets.

use std::ops::Range;

use halfwheel_engine::time::Millis;
use halfwheel_engine::view::Moment;

use super::Figure;
use super::block::Block;
use super::reel::{self, Reel};
use super::sheet::{self, GUTTER, HEADS_HEIGHT, SPACE, Sheet};
use crate::diagram::Diagram;
use crate::put;
use crate::session::Position;
use crate::story::pace;
use crate::words::{Form, clock};

/// The height of the part of the diagram that is in view.
const WINDOW: i32 = 330;
const CLOCK_WIDTH: i32 = 80;
/// In real milliseconds: an arrow's flight, a scroll, the rest before starting again, and a shot of
/// a gap.
const FLIGHT: u32 = 550;
const SCROLL: u32 = 250;
const REST: u32 = 3_000;
const GAP_SHOT: u32 = 200;

/// A stretch of the film in which only the arrow and the pointer move.
struct Shot {
    span: Range<u32>,
    step: usize,
    /// Time is running towards the step.
    is_crossing: bool,
    moment: Moment,
    /// The simulated time as it ends.
    until: Millis,
}

struct Film<'a> {
    sheet: Sheet<'a>,
    shots: Vec<Shot>,
    reel: Reel,
}

impl Figure<'_> {
    /// `style` is [`super::style::for_pictures`].
    pub fn animated_svg(&self, style: &str) -> String {
        let shots = self.shots();
        let reel = Reel { length: shots[shots.len() - 1].span.end };
        let film = Film { sheet: Sheet::new(self), shots, reel };
        let sheet = &film.sheet;

        let mut narration = film.track(&|shot| {
            Block::text("clock", 16, 2 * CLOCK_WIDTH, &clock(shot.moment.at as i64))
        });
        narration.place(CLOCK_WIDTH, 0, &film.track(&|shot| film.sentence(shot)));
        let mut side = film.wheel();
        side.add(SPACE, &film.track(&|shot| sheet.stores(&shot.moment)));
        let window = WINDOW.max(side.height - HEADS_HEIGHT);
        let mut middle =
            sheet.diagram.as_ref().map(|diagram| film.diagram(diagram, window)).unwrap_or_default();
        middle.place(sheet.side, 0, &side);

        let mut body = sheet.title();
        for block in [narration, middle, film.track(&|shot| sheet.promises(&shot.moment))] {
            body.add(SPACE, &block);
        }
        sheet.finish(body, &sheet.transcript(), style)
    }

    fn shots(&self) -> Vec<Shot> {
        let run = self.teller.run;
        let mut shots = Vec::new();
        let mut now = 0;
        for step in self.steps() {
            let moment = self.story.moment(run, step);
            let before = step.checked_sub(1).map(|before| Position::new(self.session, before));
            if let Some(crossing) = before.and_then(|before| before.crossing(self.session)) {
                for start in (0..crossing.takes).step_by(GAP_SHOT as usize) {
                    let end = crossing.takes.min(start + GAP_SHOT);
                    let moment = run.moment(u32::MAX, crossing.time_after(start));
                    let until = crossing.time_after(end);
                    shots.push(Shot {
                        span: now + start..now + end,
                        step,
                        is_crossing: true,
                        moment,
                        until,
                    });
                }
                now += crossing.takes;
            }
            let rest = if step + 1 == self.steps().end { REST } else { 0 };
            let end = now
                + pace::dwell(&self.teller.sentence(&self.story.beats[step], Form::Plain))
                + rest;
            shots.push(Shot { span: now..end, step, is_crossing: false, until: moment.at, moment });
            now = end;
        }
        shots
    }
}

impl Film<'_> {
    /// One place in the picture, showing whatever each shot puts there.
    fn track(&self, draw: &dyn Fn(&Shot) -> Block) -> Block {
        let mut track = Block::default();
        for (block, _, spans) in
            reel::distinct(&mut self.shots.iter().map(|shot| (shot.span.clone(), draw(shot))))
        {
            track.place(0, 0, &self.reel.during(&spans, &block));
        }
        track
    }

    /// A sentence stays while the gap after it is crossed.
    fn sentence(&self, shot: &Shot) -> Block {
        let Figure { teller, story, .. } = self.sheet.figure;
        let beat = &story.beats[shot.step - usize::from(shot.is_crossing)];
        let class = if beat.is_harm(teller.run) { "harm" } else { "" };
        Block::text(class, 16, self.sheet.width - CLOCK_WIDTH, &teller.sentence(beat, Form::Plain))
    }

    fn wheel(&self) -> Block {
        let mut track = Block::default();
        let mut faces = self
            .shots
            .iter()
            .map(|shot| (shot.span.clone(), self.sheet.wheel(&shot.moment, 0.0, "")));
        for (_, last, spans) in reel::distinct(&mut faces) {
            let mut points = Vec::new();
            let mut turned = 0;
            for shot in self
                .shots
                .iter()
                .filter(|shot| spans.iter().any(|span| span.contains(&shot.span.start)))
            {
                for (time, at) in [(shot.span.start, shot.moment.at), (shot.span.end, shot.until)] {
                    // The short way round, so that passing bucket 0 is no turn backwards.
                    turned += (sheet::pointer_angle(&shot.moment, at) as i32 - turned + 180)
                        .rem_euclid(360)
                        - 180;
                    points.push((time, turned.to_string()));
                }
            }
            points.dedup();
            let moment = &self.shots[last].moment;
            let turning = self.reel.through(&points);
            let mut wheel = self.sheet.wheel(
                moment,
                sheet::pointer_angle(moment, moment.at),
                &format!(r#" id="pointer{last}""#),
            );
            put!(
                wheel.svg,
                r##"<animateTransform href="#pointer{last}" attributeName="transform" type="rotate" {turning}/>"##
            );
            track.place(0, 0, &self.reel.during(&spans, &wheel));
        }
        track
    }

    /// Rows appear one by one, and scroll up once the window is full.
    fn diagram(&self, diagram: &Diagram, window: i32) -> Block {
        let mut rows = Block::default();
        let mut scrolls = vec![(0, 0)];
        let mut previous = None;
        let right = GUTTER + diagram.width;
        for shot in &self.shots {
            if previous.replace((shot.step, shot.is_crossing))
                == Some((shot.step, shot.is_crossing))
            {
                continue;
            }
            let start = shot.span.start;
            let before = (rows.height - window).max(0);
            let mut row = match diagram.gap_row(shot.step).filter(|_| shot.is_crossing) {
                Some(gap) => sheet::row(diagram, &gap, None),
                None => self.flying(diagram, shot),
            };
            // It covers the faint lifelines that wait below the last row.
            row.svg.insert_str(
                0,
                &format!(r#"<rect class="cover" width="{right}" height="{}"/>"#, row.height),
            );
            rows.add(0, &self.reel.from(start, &row));
            if rows.height > window {
                scrolls.extend([(start, before), (start + SCROLL, rows.height - window)]);
            }
        }
        // Measured from where the rows end up, so that without the animation the last ones are in
        // view.
        let hidden = (rows.height - window).max(0);
        let scrolls: Vec<_> =
            scrolls.iter().map(|(at, by)| (*at, format!("0 {}", hidden - by))).collect();
        let mut svg = String::new();
        for x in (0..diagram.columns.len()).map(|column| GUTTER + diagram.centre(column)) {
            put!(svg, r#"<path class="life ahead" d="M{x} 0V{window}"/>"#);
        }
        put!(
            svg,
            r#"<clipPath id="window"><rect width="{right}" height="{window}"/></clipPath><g clip-path="url(#window)"><g transform="translate(0 -{hidden})"><g class="scrolls"><animateTransform attributeName="transform" type="translate" {}/>{}</g></g></g>"#,
            self.reel.through(&scrolls),
            rows.svg
        );
        let mut whole = sheet::heads(diagram);
        whole.add(0, &Block { height: window, svg });
        whole
    }

    /// An arrow stretches with its box, so a box that grows makes it fly.
    fn flying(
        &self,
        diagram: &Diagram,
        &Shot { step, span: Range { start, .. }, .. }: &Shot,
    ) -> Block {
        let mut row = diagram.beat_row(step);
        let mut flight = String::new();
        if let Some(((from, to), place)) = row.arrow.zip(row.shapes.rfind(r#"class="arrow"#)) {
            row.shapes.insert_str(place, &format!(r#"id="arrow{step}" "#));
            for (attribute, first, last) in
                [("x", from, from.min(to)), ("width", 1, (to - from).abs())]
            {
                let animation = self
                    .reel
                    .through(&[(start, first.to_string()), (start + FLIGHT, last.to_string())]);
                put!(
                    flight,
                    r##"<animate href="#arrow{step}" attributeName="{attribute}" {animation}/>"##
                );
            }
        }
        let block = sheet::row(diagram, &row, Some(step));
        Block { svg: block.svg + &flight, ..block }
    }
}
