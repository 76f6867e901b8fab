//! One call of a [`super::Native`] method, and how it is told.

use halfwheel_java::{Line, Reply, Value};
use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{Exception, Scope};
use halfwheel_sim::trace::EventBuilder;
use halfwheel_spring::MistakeKind;
use halfwheel_spring::built_in::{self, Mark};

use super::thread_state::ThreadState;
use super::{Context, Runtime, Start};
use crate::model::facts::{AttemptOutcome, Fact};
use crate::role;

/// The built-in consumers return straight after telling one of these. The consume log has the skip
/// from then on, even if a crash comes before the return.
const DUPLICATE_FOUND: [&str; 4] =
    ["stock.duplicate-key", "stock.record-found", "stock.key-in-redis", "stock.cache-hit"];

pub struct Call<'a, 's, 'c> {
    pub scope: &'a mut Scope<'s, 'c>,
    pub state: &'a mut ThreadState,
    pub runtime: &'a Runtime,
    pub arguments: &'a [Value],
    pub line: Line,
}

impl<'a> Call<'a, '_, '_> {
    pub fn text(&self, index: usize) -> Option<&'a str> {
        self.arguments[index].as_str()
    }

    pub fn number(&self, index: usize) -> i64 {
        self.arguments[index].as_long().unwrap_or(0)
    }

    pub fn flag(&self, index: usize) -> bool {
        self.arguments[index].primitive() == Value::from(true).primitive()
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            scenario: self.scope.scenario(),
            roster: &self.scope.cast().entities,
            order: self.scope.entity_if_any(),
        }
    }

    /// Makes the order that an argument names the current one, and says whether there is one.
    pub fn turn_to_order(&mut self, index: usize) -> bool {
        let order = self.context().find(&self.arguments[index]);
        self.turn_to(order);
        order.is_some()
    }

    pub fn turn_to(&mut self, order: Option<EntityId>) {
        if order.is_some() && order != self.scope.entity_if_any() {
            self.scope.about(order);
            self.scope.set_entity(order);
        }
    }

    pub fn no_such_order(&self, index: usize) -> Start {
        let id = self.text(index).unwrap_or("null").chars().take(40).collect();
        Start::Refuse(MistakeKind::NoSuchOrder(id))
    }

    /// A call that leaves the process. The first of a check or a consumer has a name for that alone.
    pub fn leaves_as(&mut self, aliases: &'static [&'static str]) -> Start {
        Start::Call(self.state.first_step.take().unwrap_or(aliases))
    }

    pub fn throw(&mut self, class: &'static str, exception: Exception) -> Reply {
        self.state.exception = Some(exception);
        *self.state.left_at = self.line;
        Reply::Throw(class, exception.0.into())
    }

    pub fn is_built_in(&self) -> bool {
        built_in::has_line(self.line)
    }

    pub fn mark(&self) -> Mark {
        built_in::mark(self.line)
    }

    /// The text key for an outcome: the mark's on a built-in line, and otherwise one of `own`.
    pub fn key(&self, is_yes: bool, own: [&'static str; 2]) -> Option<&'static str> {
        let Mark { yes, no, .. } = self.mark();
        let [yes, no] = if self.is_built_in() { [yes, no] } else { own.map(Some) };
        if is_yes { yes } else { no }
    }

    /// Tells of a round trip to a store.
    pub fn tell(&mut self, key: Option<&'static str>, store: NodeId) -> Option<EventBuilder<'_>> {
        let key = key?;
        if self.is_built_in() && DUPLICATE_FOUND.contains(&key) {
            self.log_attempt(AttemptOutcome::Skipped);
        }
        Some(self.tell_here(key).toward(store))
    }

    pub fn tell_here(&mut self, key: &'static str) -> EventBuilder<'_> {
        let line = (!self.is_built_in()).then_some(self.line);
        let told = self.scope.tell(key);
        match line {
            Some(line) => told.with("line", line),
            None => told,
        }
    }

    pub fn log_attempt(&mut self, outcome: AttemptOutcome) {
        if let Some(order) =
            self.scope.entity_if_any().filter(|_| self.scope.me.role == role::STOCK)
        {
            let by = self.state.origin.unwrap_or(self.scope.id);
            Fact::Attempt(by, outcome).of(order, self.scope);
        }
    }
}
