//! Periodic work. A tick that would find nothing is not an event: the job is parked until its node
//! says that there is work, and woken at the next instant of its grid.

use std::hash::{Hash, Hasher};

use super::agenda::{Pending, Phase, Slot, Task};
use super::machine::role_bit;
use super::{Ctx, Peek, World};
use crate::cast::{NodeId, Role};
use crate::time::{Millis, next_on_grid};
use crate::trace::NodeStatus;

#[derive(Clone, Copy, Hash)]
pub struct Job {
    name: &'static str,
    period: Millis,
    first_after: Millis,
    /// One bit for each role.
    watches: u64,
    polls: bool,
    background: bool,
    reconnects: bool,
}

impl Job {
    /// A job that first runs one period from now.
    pub fn new(name: &'static str, period: Millis) -> Self {
        Self {
            name,
            period,
            first_after: period,
            watches: 0,
            polls: false,
            background: false,
            reconnects: false,
        }
    }

    pub fn first_after(self, first_after: Millis) -> Self {
        Self { first_after, ..self }
    }

    /// Declares that whether the job has work depends on the nodes of this role too.
    pub fn watching(self, role: Role) -> Self {
        Self { watches: self.watches | role_bit(role), ..self }
    }

    /// Declares that the job queries a store. A query takes a hop to get there, so the job also
    /// runs while any write is on its way.
    pub fn polling(self, store: Role) -> Self {
        Self { polls: true, ..self.watching(store) }
    }

    /// Declares that the job stands for a client that notices a broken connection and tries again.
    /// While the connection is whole it has no ticks at all, as opposed to idle ones.
    pub fn reconnecting_to(self, server: Role) -> Self {
        Self { reconnects: true, ..self.watching(server) }
    }

    /// Declares that the job matters only if something else follows, as a flush does, so it does
    /// not keep a run going.
    pub fn in_background(self) -> Self {
        Self { background: true, ..self }
    }
}

#[derive(Clone)]
pub(super) struct Periodic {
    pub node: NodeId,
    job: Job,
    /// The job's position among the node's jobs, which is their order within an instant.
    rank: u32,
    first: Millis,
    /// When the job is booked to run, and whether in the background.
    booked: Option<(Millis, bool)>,
    /// While the node is paused, the first tick that it misses.
    missed_tick: Option<Millis>,
}

impl Periodic {
    pub fn is(&self, node: NodeId, name: &str) -> bool {
        self.node == node && self.job.name == name
    }

    pub fn period(&self) -> Millis {
        self.job.period
    }

    fn slot(&self, at: Millis) -> Slot {
        Slot { at, phase: Phase::Periodic, node: self.node, sequence: self.rank }
    }

    /// The job's first tick that is not before `earliest` and has not had its turn.
    pub fn next_tick(&self, earliest: Millis, reached: Slot) -> Millis {
        let tick = next_on_grid(self.first, self.job.period, earliest.max(reached.at));
        if self.slot(tick) > reached { tick } else { tick + self.job.period }
    }

    pub fn ticks_until(&self, now: Millis) -> u64 {
        now.checked_sub(self.first).map_or(0, |elapsed| elapsed / self.job.period + 1)
    }

    pub fn pause(&mut self, reached: Slot) {
        self.missed_tick = self.missed_tick.or(Some(self.next_tick(0, reached)));
    }

    /// A thread that overslept runs at once, and counts its next wait from then.
    pub fn unpause(&mut self, now: Millis) {
        let missed_tick = self.missed_tick.take();
        if missed_tick.is_some_and(|tick| tick < now) {
            self.first = now;
        }
    }

    pub fn add_to_key(&self, reached: Slot, hasher: &mut impl Hasher) {
        (self.node, self.rank, self.job.period, self.next_tick(0, reached), self.missed_tick)
            .hash(hasher);
    }
}

impl Ctx<'_> {
    /// Starts periodic work, which comes as [`super::Input::Job`] when
    /// [`super::Node::next_work_at`] says so. It must do nothing when it finds nothing. Giving the
    /// same name again restarts the count.
    pub fn every(&mut self, job: Job) {
        let node = self.me;
        let first = self.now() + job.first_after;
        let periodics = &mut self.machine.periodics;
        if let Some(known) = periodics.iter_mut().find(|known| known.is(node, job.name)) {
            known.job = job;
            known.first = first;
        } else {
            let rank = periodics.iter().filter(|known| known.node == node).count() as u32;
            let index = periodics.partition_point(|known| known.node <= node);
            periodics.insert(
                index,
                Periodic { node, job, rank, first, booked: None, missed_tick: None },
            );
        }
    }
}

impl World {
    /// Parks or wakes the jobs that this turn may have affected.
    pub(super) fn book_periodic_work(&mut self) {
        let touched = std::mem::take(&mut self.machine.touched);
        for index in 0..self.machine.periodics.len() {
            let periodic = &self.machine.periodics[index];
            let roles = role_bit(periodic.node.role) | periodic.job.watches;
            if touched & roles == 0 {
                continue;
            }
            let wanted = self.booking_for(periodic);
            let periodic = &mut self.machine.periodics[index];
            if wanted == periodic.booked {
                continue;
            }
            if let Some((at, _)) = periodic.booked {
                self.machine.agenda.remove(periodic.slot(at));
            }
            periodic.booked = wanted;
            if let Some((at, background)) = wanted {
                let tick = Pending {
                    background,
                    ..Pending::new(Task::Tick(periodic.job.name), None, None)
                };
                self.machine.agenda.put(periodic.slot(at), tick);
            }
        }
    }

    fn booking_for(&self, periodic: &Periodic) -> Option<(Millis, bool)> {
        let machine = &self.machine;
        let job = periodic.job;
        let index = machine.index(periodic.node);
        if machine.hosts[index].status() != NodeStatus::Up {
            return None;
        }
        let peek = Peek { world: self, me: periodic.node, now: machine.now() };
        let mut work_at = match machine.owner_of_job(job.name, periodic.node.role) {
            Some(program) => program.next_work_at(job.name, &peek),
            None => self.nodes[index].get().next_work_at(job.name, &peek),
        };
        let idle = work_at.is_none();
        let is_write_coming = || {
            let mut nodes = machine.plan.cast.nodes.iter().zip(&machine.hosts);
            nodes.any(|(node, host)| *host.inbound > 0 && job.watches & role_bit(node.id.role) != 0)
        };
        if (machine.plan.timing.every_tick && !job.reconnects) || (job.polls && is_write_coming()) {
            work_at = Some(0);
        }
        Some((periodic.next_tick(work_at?, machine.reached), job.background || idle))
    }
}
