//! The notes that a timer could show, and the choice of those that there is room for.

use halfwheel_text::width::wrap;
use halfwheel_view::Millis;

use super::line::{Line, Style};
use crate::geometry::Rect;
use crate::timer::chip::Chip;
use crate::timer::drawing::Drawing;

/// How much a note is needed, from most to least.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    Queue,
    Busy,
    /// The task that the pointer passed last, or else the one that is due first.
    LeadingTask,
    BucketQueue,
    Task,
    /// The arithmetic of the task in the note before, which is never shown without that note.
    Sums,
    History,
    Dimensions,
}

/// Lines that are shown together or not at all.
pub struct Note<'a> {
    pub name: String,
    pub rank: Rank,
    pub entity: Option<u32>,
    pub since: Option<Millis>,
    pub lines: Vec<Line>,
    /// The tasks that stand after the first line.
    pub chips: Vec<&'a Chip<'a>>,
}

pub struct Notes<'a> {
    pub drawing: &'a Drawing<'a>,
    /// The width that there is, in ems.
    pub width: f32,
    /// How many lines there is room for.
    pub room: usize,
    notes: Vec<Note<'a>>,
}

impl<'a> Notes<'a> {
    pub fn new(drawing: &'a Drawing<'a>, area: Rect) -> Self {
        let room = ((area.height + 0.5) / drawing.line_height()) as usize;
        Self { drawing, width: area.width / drawing.text_size, room, notes: Vec::new() }
    }

    pub fn fits(&self, line: &Line) -> bool {
        line.width() <= self.width
    }

    pub fn add(&mut self, name: &str, rank: Rank, lines: Vec<Line>) -> &mut Note<'a> {
        let name = format!("note/{name}");
        self.notes.push(Note { name, rank, entity: None, since: None, lines, chips: Vec::new() });
        self.notes.last_mut().expect("a note was just added")
    }

    /// Adds the first wording that takes no more than its share of the lines.
    pub fn add_text(
        &mut self,
        name: &str,
        rank: Rank,
        style: Style,
        wordings: &[&str],
    ) -> Option<&mut Note<'a>> {
        // Chinese punctuation may hang past the end of a line.
        let ems = self.width / 1.05 - self.drawing.words.lang.pick(0.0, 1.0);
        let mut wrapped = wordings.iter().map(|text| wrap(text, 100, (ems * 100.0) as i32));
        let lines = wrapped.find(|lines| lines.len() <= self.room.div_ceil(3))?;
        Some(self.add(name, rank, lines.iter().map(|line| Line::new(style, line)).collect()))
    }

    /// The notes that there is room for. Among equals, the later task is preferred.
    pub fn chosen(&self) -> Vec<&Note<'a>> {
        let mut left = self.room;
        let mut is_chosen = vec![false; self.notes.len()];
        for rank in Rank::Queue as u8..=Rank::Dimensions as u8 {
            for (index, note) in self.notes.iter().enumerate().rev() {
                let is_orphan = note.rank == Rank::Sums && !is_chosen[index - 1];
                if note.rank as u8 == rank && note.lines.len() <= left && !is_orphan {
                    left -= note.lines.len();
                    is_chosen[index] = true;
                }
            }
        }
        self.notes.iter().zip(is_chosen).filter_map(|(note, is)| is.then_some(note)).collect()
    }
}
