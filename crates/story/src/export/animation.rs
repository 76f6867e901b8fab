//! An animated picture: the story at the page's own pace, over and over.
//!
//! A browser gives each inner `<svg>` a clock of its own, so animations stand outside those and
//! name their targets.

use std::ops::Range;

use halfwheel_sim::time::Millis;
use halfwheel_sim::view::Moment;

use super::block::Block;
use super::layout::{GUTTER, HEADS_HEIGHT, PictureLayout, SPACE};
use super::timeline::Timeline;
use super::{Figure, layout, timeline};
use crate::diagram::Diagram;
use crate::put;
use crate::session::Position;
use crate::story::pace;
use crate::words::{Form, clock};

/// The height of the part of the diagram that is in view.
const WINDOW: i32 = 330;
const CLOCK_WIDTH: i32 = 80;
/// These lengths are in real milliseconds: an arrow's flight, a scroll, the rest before starting
/// again, and one segment of a gap.
const FLIGHT: u32 = 550;
const SCROLL: u32 = 250;
const REST: u32 = 3_000;
const GAP_SEGMENT: u32 = 200;

/// A stretch of the animation in which only the arrow and the pointer move.
struct Segment {
    span: Range<u32>,
    step: usize,
    /// Time is running towards the step.
    is_crossing: bool,
    moment: Moment,
    /// The simulated time at which the segment ends.
    until: Millis,
}

struct Animation<'a> {
    layout: PictureLayout<'a>,
    segments: Vec<Segment>,
    timeline: Timeline,
}

impl Figure<'_> {
    /// `style` is [`super::style::for_pictures`].
    pub fn animated_svg(&self, style: &str) -> String {
        let segments = self.segments();
        let timeline = Timeline { length: segments[segments.len() - 1].span.end };
        let animation = Animation { layout: PictureLayout::new(self), segments, timeline };
        let layout = &animation.layout;

        let mut narration = animation.track(&|segment| {
            Block::text("clock", 16, 2 * CLOCK_WIDTH, &clock(segment.moment.at as i64))
        });
        narration.place(CLOCK_WIDTH, 0, &animation.track(&|segment| animation.sentence(segment)));
        let mut side = animation.wheel();
        side.add(SPACE, &animation.track(&|segment| layout.stores(&segment.moment)));
        let window = WINDOW.max(side.height - HEADS_HEIGHT);
        let mut middle = layout
            .diagram
            .as_ref()
            .map(|diagram| animation.diagram(diagram, window))
            .unwrap_or_default();
        middle.place(layout.side, 0, &side);

        let mut body = layout.title();
        for block in
            [narration, middle, animation.track(&|segment| layout.promises(&segment.moment))]
        {
            body.add(SPACE, &block);
        }
        layout.finish(body, &layout.transcript(), style)
    }

    fn segments(&self) -> Vec<Segment> {
        let run = self.narrator.run;
        let mut segments = Vec::new();
        let mut now = 0;
        for step in self.steps() {
            let moment = self.story.moment(run, step);
            let before = step.checked_sub(1).map(|before| Position::new(self.session, before));
            if let Some(crossing) = before.and_then(|before| before.crossing(self.session)) {
                for start in (0..crossing.takes).step_by(GAP_SEGMENT as usize) {
                    let end = crossing.takes.min(start + GAP_SEGMENT);
                    let moment = run.moment(u32::MAX, crossing.time_after(start));
                    let until = crossing.time_after(end);
                    segments.push(Segment {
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
                + pace::dwell(&self.narrator.sentence(&self.story.beats[step], Form::Plain))
                + rest;
            segments.push(Segment {
                span: now..end,
                step,
                is_crossing: false,
                until: moment.at,
                moment,
            });
            now = end;
        }
        segments
    }
}

impl Animation<'_> {
    /// Draws one place in the picture, showing whatever each segment puts there.
    fn track(&self, draw: &dyn Fn(&Segment) -> Block) -> Block {
        let mut track = Block::default();
        for (block, _, spans) in timeline::distinct(
            &mut self.segments.iter().map(|segment| (segment.span.clone(), draw(segment))),
        ) {
            track.place(0, 0, &self.timeline.during(&spans, &block));
        }
        track
    }

    /// A sentence stays while the gap after it is crossed.
    fn sentence(&self, segment: &Segment) -> Block {
        let Figure { narrator, story, .. } = self.layout.figure;
        let beat = &story.beats[segment.step - usize::from(segment.is_crossing)];
        let class = if beat.is_fault_or_breach(narrator.run) { "harm" } else { "" };
        Block::text(
            class,
            16,
            self.layout.width - CLOCK_WIDTH,
            &narrator.sentence(beat, Form::Plain),
        )
    }

    fn wheel(&self) -> Block {
        let mut track = Block::default();
        let mut faces = self
            .segments
            .iter()
            .map(|segment| (segment.span.clone(), self.layout.wheel(&segment.moment, 0.0, "")));
        for (_, last, spans) in timeline::distinct(&mut faces) {
            let mut points = Vec::new();
            let mut turned = 0;
            for segment in self
                .segments
                .iter()
                .filter(|segment| spans.iter().any(|span| span.contains(&segment.span.start)))
            {
                for (time, at) in
                    [(segment.span.start, segment.moment.at), (segment.span.end, segment.until)]
                {
                    // The pointer takes the short way round, so that passing bucket 0 is no turn
                    // backwards.
                    turned += (layout::pointer_angle(&segment.moment, at) as i32 - turned + 180)
                        .rem_euclid(360)
                        - 180;
                    points.push((time, turned.to_string()));
                }
            }
            points.dedup();
            let moment = &self.segments[last].moment;
            let turning = self.timeline.through(&points);
            let mut wheel = self.layout.wheel(
                moment,
                layout::pointer_angle(moment, moment.at),
                &format!(r#" id="pointer{last}""#),
            );
            put!(
                wheel.svg,
                r##"<animateTransform href="#pointer{last}" attributeName="transform" type="rotate" {turning}/>"##
            );
            track.place(0, 0, &self.timeline.during(&spans, &wheel));
        }
        track
    }

    /// Rows appear one by one, and scroll up once the window is full.
    fn diagram(&self, diagram: &Diagram, window: i32) -> Block {
        let mut rows = Block::default();
        let mut scrolls = vec![(0, 0)];
        let mut previous = None;
        let right = GUTTER + diagram.width;
        for segment in &self.segments {
            if previous.replace((segment.step, segment.is_crossing))
                == Some((segment.step, segment.is_crossing))
            {
                continue;
            }
            let start = segment.span.start;
            let before = (rows.height - window).max(0);
            let mut row = match diagram.gap_row(segment.step).filter(|_| segment.is_crossing) {
                Some(gap) => layout::row(diagram, &gap, None),
                None => self.flying(diagram, segment),
            };
            // The row covers the faint lifelines that wait below the last row.
            row.svg.insert_str(
                0,
                &format!(r#"<rect class="cover" width="{right}" height="{}"/>"#, row.height),
            );
            rows.add(0, &self.timeline.from(start, &row));
            if rows.height > window {
                scrolls.extend([(start, before), (start + SCROLL, rows.height - window)]);
            }
        }
        // The scroll is measured from where the rows end up, so that without the animation the last
        // ones are in view.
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
            self.timeline.through(&scrolls),
            rows.svg
        );
        let mut whole = layout::heads(diagram);
        whole.add(0, &Block { height: window, svg });
        whole
    }

    /// An arrow stretches with its box, so a box that grows makes it fly.
    fn flying(
        &self,
        diagram: &Diagram,
        &Segment { step, span: Range { start, .. }, .. }: &Segment,
    ) -> Block {
        let mut row = diagram.beat_row(step);
        let mut flight = String::new();
        if let Some(((from, to), place)) = row.arrow.zip(row.shapes.rfind(r#"class="arrow"#)) {
            row.shapes.insert_str(place, &format!(r#"id="arrow{step}" "#));
            for (attribute, first, last) in
                [("x", from, from.min(to)), ("width", 1, (to - from).abs())]
            {
                let timing = self
                    .timeline
                    .through(&[(start, first.to_string()), (start + FLIGHT, last.to_string())]);
                put!(
                    flight,
                    r##"<animate href="#arrow{step}" attributeName="{attribute}" {timing}/>"##
                );
            }
        }
        let block = layout::row(diagram, &row, Some(step));
        Block { svg: block.svg + &flight, ..block }
    }
}
