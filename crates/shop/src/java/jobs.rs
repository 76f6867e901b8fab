//! `@Scheduled` methods. A job is parked for as long as a run of it would change nothing.

use halfwheel_java::Stop;
use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::{Ctx, Job, Locals, Peek, Program, Routine, Scope, Step};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::NodeStatus;
use halfwheel_spring::{Entry, EntryKind, Use};

use super::runner::{begin, take_outcome};
use super::tables::own_database;
use super::thread_state::ThreadState;
use super::{Observer, Runtime};
use crate::role;
use crate::settings::common::SETTLE;

/// A local of a job's routine: the job's name, which is that of its first line.
#[derive(Clone, Copy, PartialEq, Hash)]
struct JobRun(&'static str);

impl Runtime {
    fn jobs(&self, service: Role) -> impl Iterator<Item = (&'static str, &Entry)> {
        let own = self.own_entries().filter(move |(entry, of)| {
            *of == Some(service) && matches!(entry.kind, EntryKind::Job { .. })
        });
        own.map(|(entry, _)| (self.line_name(entry.line), entry))
    }

    fn job(&self, name: &str, service: Role) -> Option<&Entry> {
        self.jobs(service).find(|(known, _)| *known == name).map(|(_, entry)| entry)
    }

    /// The stores that a job may read.
    fn stores(&self, entry: &Entry, service: Role) -> impl Iterator<Item = Role> {
        let shared =
            [role::ORDERS_DB, role::ORDERS_REPLICA, role::STOCK_DB, own_database(service).role];
        let redis = entry.usage.has(Use::Redis).then_some(role::REDIS);
        shared.into_iter().chain(redis).chain(self.tables.iter().map(|own| own.database.role))
    }

    fn schedule(&self, name: &'static str, entry: &Entry, first_after: Millis, ctx: &mut Ctx) {
        let job = Job::new(name, period(entry)).first_after(first_after);
        ctx.every(self.stores(entry, ctx.me.role).fold(job, Job::polling));
    }
}

fn period(entry: &Entry) -> Millis {
    if let EntryKind::Job { period, .. } = entry.kind {
        period
    } else {
        unreachable!("it is a job")
    }
}

fn is_run_of(name: &str, locals: &Locals) -> bool {
    locals.find().is_some_and(|JobRun(running)| *running == name)
}

impl Program for Runtime {
    fn start(&self, ctx: &mut Ctx) {
        for (name, entry) in self.jobs(ctx.me.role) {
            if let EntryKind::Job { first_after, .. } = entry.kind {
                self.schedule(name, entry, first_after, ctx);
            }
        }
    }

    fn has_job(&self, name: &str, role: Role) -> bool {
        self.has_jobs && self.job(name, role).is_some()
    }

    fn run_job(&self, name: &'static str, ctx: &mut Ctx) {
        if !ctx.other_routines().any(|(_, locals)| is_run_of(name, locals)) {
            ctx.start(&JOB, Locals::of(JobRun(name)));
        }
    }

    /// Work that depends on the clock is looked for at doubling distances, and then by bisection.
    fn next_work_at(&self, name: &'static str, peek: &Peek) -> Option<Millis> {
        let entry = self.job(name, peek.me.role)?;
        if peek.routines().any(|(_, locals)| is_run_of(name, locals)) {
            return None;
        }
        let probe = |ahead| {
            let mut observer = Observer::of_job(peek, self, ahead);
            let (stop, changes_memory) = observer.run(entry.function, peek.process_memory());
            (changes_memory || !matches!(stop, Stop::Returned(_)), observer.has_read_clock)
        };
        // A paused store may have writes waiting that nobody can see yet.
        let mut stores =
            self.stores(entry, peek.me.role).flat_map(|role| peek.cast().instances(role));
        let (has_work, has_read_clock) = probe(0);
        if has_work || stores.any(|store| peek.status(store) == NodeStatus::Paused) {
            return Some(0);
        }
        let (period, furthest) = (period(entry), peek.get(&SETTLE));
        let distances =
            std::iter::successors(Some(period), |last| (*last < furthest).then_some(2 * last));
        let mut busy = distances.take_while(|_| has_read_clock).find(|ahead| probe(*ahead).0)?;
        let mut idle = if busy == period { 0 } else { busy / 2 };
        while busy - idle > 1 {
            let middle = idle.midpoint(busy);
            if probe(middle).0 { busy = middle } else { idle = middle }
        }
        Some(peek.now + busy)
    }
}

static JOB: Routine = Routine {
    name: "scheduled",
    steps: &[
        Step::plain("run", |scope| {
            let function = with_job(scope, |_, _, entry, _| entry.function);
            begin(scope, function, ThreadState { reads_replica: true, ..ThreadState::default() });
        })
        .catch("rest"),
        Step::plain("rest", |scope| {
            take_outcome(scope);
            with_job(scope, |runtime, name, entry, ctx| {
                if let EntryKind::Job { period, waits_for_end: true, .. } = entry.kind {
                    runtime.schedule(name, entry, period, ctx);
                }
            });
        }),
    ],
};

fn with_job<T>(
    scope: &mut Scope,
    work: impl FnOnce(&Runtime, &'static str, &Entry, &mut Ctx) -> T,
) -> T {
    let runtime = scope.program::<Runtime>().expect("a shop has its code");
    let JobRun(name) = scope.var();
    work(
        &runtime,
        name,
        runtime.job(name, scope.me.role).expect("the job is this service's"),
        scope,
    )
}
