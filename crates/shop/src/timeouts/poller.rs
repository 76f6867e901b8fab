//! A thread that asks a store what is due, and works through the answer one task at a time.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{
    Ctx, Finished, Input, Job, Locals, Loss, Node, Peek, Routine, Scope, Step, Unkeyed,
};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{Arg, NodeStatus};
use halfwheel_sim::view::{Body, NodeView, Panel};
use halfwheel_systems::redis::Key;

use crate::settings::timeouts::POLL_EVERY;

const POLL: &str = "poll";

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub store: NodeId,
    /// The earliest due time in the store, if it can be reached.
    pub earliest: fn(&Peek, NodeId) -> Option<i64>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    fruitful: u64,
    /// Ticks that fell while the poller was busy with an earlier answer.
    skipped: u64,
    began_at: Millis,
}

#[derive(Clone, Hash)]
pub(super) struct Poller {
    source: Unkeyed<Source>,
    /// Queries the store, hands the answer to [`take_batch`], and comes to [`NEXT`] before each
    /// task.
    routine: &'static Routine,
    is_busy: bool,
    counts: Unkeyed<Counts>,
}

/// The tasks still to do, last first.
#[derive(Clone, Hash)]
struct Batch(Vec<Key>);

impl Poller {
    pub fn new(source: Source, routine: &'static Routine) -> Self {
        Self { source: Unkeyed(source), routine, is_busy: false, counts: Unkeyed::default() }
    }
}

pub(super) fn take_batch(scope: &mut Scope, mut tasks: Vec<Key>, story: &'static str) {
    if let Some(first) = tasks.first() {
        let poller = scope.node::<Poller>();
        poller.counts.fruitful += 1;
        let store = poller.source.store;
        let every = Arg::duration(scope.get(&POLL_EVERY));
        scope
            .about(first.entity)
            .tell(story)
            .toward(store)
            .with("count", tasks.len())
            .with("every", every);
    }
    tasks.reverse();
    scope.set(Batch(tasks));
}

/// Takes up the next task, whose [`Key`] becomes a local, or else ends the poll.
pub(super) const NEXT: Step = Step::plain("next", |scope| {
    let mut batch: Batch = scope.var();
    let Some(task) = batch.0.pop() else { return scope.finish() };
    scope.set_entity(Some(task.entity));
    scope.set(task);
    scope.set(batch);
});

impl Node for Poller {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(POLL, ctx.get(&POLL_EVERY)).polling(self.source.store.role))
            }
            Input::Job(POLL) if !self.is_busy => {
                self.is_busy = true;
                self.counts.began_at = ctx.now();
                ctx.start(self.routine, Locals::default());
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.is_busy = false;
        *self.counts = Counts::default();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if finished.is(self.routine) {
            self.is_busy = false;
            self.counts.skipped += (ctx.now() - self.counts.began_at) / ctx.get(&POLL_EVERY);
        }
    }

    fn next_work_at(&self, _: &'static str, peek: &Peek) -> Option<Millis> {
        match peek.status(self.source.store) {
            _ if self.is_busy => None,
            // Even a query that will find nothing holds the thread until the store goes on.
            NodeStatus::Paused => Some(0),
            _ => {
                (self.source.earliest)(peek, self.source.store).map(|due| peek.when_wall_reads(due))
            }
        }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let Counts { fruitful, skipped, began_at } = *self.counts;
        let skipping = if self.is_busy { (peek.now - began_at) / peek.get(&POLL_EVERY) } else { 0 };
        let queries = peek.ticks(POLL).saturating_sub(skipped + skipping);
        view.panels
            .extend(peek.countdown(POLL).map(|wait| Panel::in_memory("panel.next-poll", "", wait)));
        let figures =
            vec![("figure.queries", queries.into()), ("figure.fruitful-queries", fruitful.into())];
        view.panels.push(Panel::in_memory("panel.polls", "", Body::Figures(figures)));
    }
}
