//! The rows that a periodic job has read, and works through one at a time on its one thread.

use std::collections::VecDeque;

use crate::cast::NodeId;
use crate::database::{Database, Row};
use crate::kernel::{Peek, Scope};
use crate::time::Millis;
use crate::trace::Status;
use crate::view::{Body, Cell, Lane, Panel, Tone};

/// The first row is the one in hand.
#[derive(Clone, Default, Hash)]
pub(super) struct Worklist(VecDeque<(u64, Row)>);

impl Worklist {
    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }

    /// Says whether there is now a new batch to work through. Only a read that finds something takes
    /// the thread, so that skipping the empty reads changes nothing.
    pub fn fill(&mut self, rows: Vec<(u64, Row)>) -> bool {
        let taken = !self.is_busy() && !rows.is_empty();
        if taken {
            self.0 = rows.into();
        }
        taken
    }

    pub fn in_hand(&self) -> (u64, Row) {
        self.0[0]
    }

    /// Returns the next row, if there is one.
    pub fn advance(&mut self) -> Option<Row> {
        self.0.pop_front();
        self.0.front().map(|(_, row)| *row)
    }

    /// Drops every row but the one in hand.
    pub fn cut_short(&mut self) {
        self.0.truncate(1);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn panel(&self, title: &'static str) -> Panel {
        let lane = Lane::tail(self.0.len(), |place| Cell::of(self.0[place].1.order(), Tone::Solid));
        Panel::in_memory(title, "", Body::Lanes(vec![lane]))
    }
}

/// Goes to `step` with this row in hand, or returns if there is none.
pub(super) fn turn_to(scope: &mut Scope, row: Option<Row>, step: &'static str) {
    scope.take_up(row.and_then(|row| row.order));
    if row.is_some() { scope.goto(step) } else { scope.finish() }
}

/// When a query would next find something. A paused database may have writes waiting that nobody can see yet.
pub(super) fn next_find(peek: &Peek, store: NodeId, find: &dyn Fn(&Database) -> Option<Millis>) -> Option<Millis> {
    if peek.status(store) == Status::Paused { Some(0) } else { find(peek.node(store)?) }
}
