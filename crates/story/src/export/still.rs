//! A still picture: every row at once.

use halfwheel_shop::settings::common::UNTIL;
use halfwheel_shop::settings::figure::Panel;
use halfwheel_sim::view::Moment;

use super::block::Block;
use super::layout::{PictureLayout, SPACE};
use super::{Figure, layout};
use crate::story::BeatKind;
use crate::timer::{SIDE, timer_in};
use crate::words::{Form, clock};

impl Figure<'_> {
    /// `style` is [`super::style::for_pictures`].
    pub fn svg(&self, style: &str) -> String {
        let layout = PictureLayout::new(self);
        let end = self.story.moment(self.narrator.run, self.last);
        let mut middle = Block::default();
        if let Some(diagram) = &layout.diagram {
            middle = layout::heads(diagram);
            for step in self.steps() {
                if let Some(gap) = diagram.gap_row(step) {
                    middle.add(0, &layout::row(diagram, &gap, None));
                }
                middle.add(0, &layout::row(diagram, &diagram.beat_row(step), Some(step)));
            }
        }
        let shown = self.moment_of_the_wheel().unwrap_or_else(|| end.clone());
        let mut side =
            self.dated(&shown, layout.wheel(&shown, layout::pointer_angle(&shown, shown.at), ""));
        side.add(SPACE, &self.dated(&end, layout.stores(&end)));
        middle.place(layout.side, 0, &side);

        let mut body = layout.title();
        body.add(SPACE, &middle);
        // Without the diagram the captions would be lost.
        for beat in self.story.beats[self.steps()].iter().filter(|_| layout.diagram.is_none()) {
            if let BeatKind::Caption(_) = beat.kind {
                body.add(
                    SPACE,
                    &Block::text("", 14, layout.width, &self.narrator.sentence(beat, Form::Plain)),
                );
            }
        }
        body.add(SPACE, &layout.promises(&end));
        layout.finish(body, &layout.transcript(), style)
    }

    /// A wheel is empty at the end, so unless the author chose where to stop it is shown at its
    /// fullest.
    fn moment_of_the_wheel(&self) -> Option<Moment> {
        let run = self.narrator.run;
        if !self.shows(Panel::Wheel)
            || self.last < self.story.last_step()
            || run.scenario().get(&UNTIL).is_some()
        {
            return None;
        }
        let moments = self.steps().rev().map(|step| self.story.moment(run, step));
        moments.max_by_key(|moment| {
            timer_in(moment).map_or(0, |(_, view)| view.held.saturating_sub(view.pending))
        })
    }

    fn dated(&self, moment: &Moment, block: Block) -> Block {
        if block.height == 0 {
            return block;
        }
        let when = self
            .narrator
            .localizer
            .words
            .fill("export.as-at", &[("time", &clock(moment.at as i64))]);
        let mut dated = Block::text("aside", 13, SIDE, &when);
        dated.add(0, &block);
        dated
    }
}
