//! The rows that a periodic job has read, and works through one at a time on its one thread.

use std::collections::VecDeque;

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Peek, Scope};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::{Body, Cell, Lane, Panel, Tone};
use halfwheel_systems::database::{Database, Row};

/// The rows that remain, each with its id. The first is the current one.
#[derive(Clone, Default, Hash)]
pub struct Worklist(VecDeque<(u64, Row)>);

impl Worklist {
    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }

    /// Takes `rows` as the new batch unless one is under way, and returns whether it did. Only a
    /// read that finds something takes the thread, so that skipping the empty reads changes
    /// nothing.
    pub fn fill(&mut self, rows: Vec<(u64, Row)>) -> bool {
        let taken = !self.is_busy() && !rows.is_empty();
        if taken {
            self.0 = rows.into();
        }
        taken
    }

    pub fn current(&self) -> (u64, Row) {
        self.0[0]
    }

    /// Drops the current row and returns the next, if there is one.
    pub fn advance(&mut self) -> Option<Row> {
        self.0.pop_front();
        self.0.front().map(|(_, row)| *row)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn panel(&self, title: &'static str) -> Panel {
        let lane =
            Lane::tail(self.0.len(), |place| Cell::of(self.0[place].1.entity(), Tone::Solid));
        Panel::in_memory(title, "", Body::Lanes(vec![lane]))
    }
}

/// Goes to `step` with this row's order as the current one, or returns if there is none.
pub fn turn_to(scope: &mut Scope, row: Option<Row>, step: &'static str) {
    scope.set_entity(row.and_then(|row| row.entity));
    if row.is_some() { scope.goto(step) } else { scope.finish() }
}

/// When a query would next find something. A paused database may have writes waiting that nobody
/// can see yet.
pub fn next_find(
    peek: &Peek,
    store: NodeId,
    find: &dyn Fn(&Database) -> Option<Millis>,
) -> Option<Millis> {
    if peek.status(store) == NodeStatus::Paused { Some(0) } else { find(peek.node(store)?) }
}
