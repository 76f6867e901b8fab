//! The Redis server: it executes commands, saves its data set and recovers it after a crash.

use halfwheel_sim::kernel::{Ctx, Input, Job, Loss, Node, Peek, Unkeyed};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_sim::view::NodeView;

use super::data::{Dataset, Write};
use super::{Command, Event, Key, REPLY, REQUEST, Reply, Set};

const SAVE: &str = "save";

/// `save 60 10000 300 100 3600 1`: a snapshot is taken this long after the last, given this many
/// changes.
const SAVE_POINTS: [(Millis, usize); 3] = [(MINUTE, 10_000), (5 * MINUTE, 100), (60 * MINUTE, 1)];

#[derive(Clone, Copy, Default)]
pub struct RedisConfig {
    /// `appendonly`
    pub append_only: bool,
    /// The name of the sorted set, if the panels are to show that in place of the strings.
    pub sorted_set: Option<&'static str>,
}

#[derive(Clone, Default, Hash)]
pub struct Redis {
    pub(super) config: Unkeyed<RedisConfig>,
    pub(super) memory: Dataset,
    /// The last snapshot, or the append-only file as far as it is synced.
    disk: Dataset,
    /// The writes that `memory` has and `disk` lacks.
    pub(super) unsaved: Vec<Write>,
    saved_at: Millis,
    /// How many writes the last crash took, kept to be reported at the next start.
    lost: Unkeyed<usize>,
}

impl Redis {
    pub fn new(config: RedisConfig) -> Self {
        Self { config: Unkeyed(config), ..Self::default() }
    }

    /// The lowest score in either set, until which a poller can be parked.
    pub fn lowest_score(&self) -> Option<i64> {
        let lowest = |set| self.memory.set(set).iter().next().map(|(score, _)| score);
        lowest(Set::Waiting).into_iter().chain(lowest(Set::Leased)).min()
    }

    pub(super) fn write(&mut self, write: Write) {
        self.memory.apply(write.clone());
        self.unsaved.push(write);
    }

    fn write_if(&mut self, condition: bool, write: Write) -> bool {
        if condition {
            self.write(write);
        }
        condition
    }

    fn remove(&mut self, set: Set, member: Key) -> bool {
        self.write_if(self.memory.set(set).score(member).is_some(), Write::Score(set, member, None))
    }

    fn execute(&mut self, command: Command, ctx: &mut Ctx) -> Reply {
        let waiting = self.memory.set(Set::Waiting);
        let succeeded = match command {
            Command::Add { member, score } => {
                let before = waiting.score(member);
                self.write_if(
                    before != Some(score),
                    Write::Score(Set::Waiting, member, Some(score)),
                );
                before.is_none()
            }
            Command::Remove(set, member) => self.remove(set, member),
            Command::Range { up_to, limit } => {
                return Reply { count: 0, members: waiting.up_to(up_to, limit) };
            }
            Command::Take { member, now, lease } => {
                let is_due = waiting.score(member).is_some_and(|due| due <= now);
                if is_due {
                    self.remove(Set::Waiting, member);
                    if let Some(lease) = lease {
                        self.write(Write::Score(Set::Leased, member, Some(now + lease as i64)));
                    }
                }
                is_due
            }
            Command::Reclaim { now, limit } => {
                for (ended, member) in self.memory.set(Set::Leased).up_to(now, limit) {
                    self.remove(Set::Leased, member);
                    self.write(Write::Score(Set::Waiting, member, Some(ended)));
                    ctx.about(member.entity).emit(&Event::LeaseExpired);
                }
                return self.execute(Command::Range { up_to: now, limit }, ctx);
            }
        };
        Reply { count: succeeded.into(), members: Vec::new() }
    }

    fn next_save(&self) -> Option<Millis> {
        let (wait, _) = SAVE_POINTS.iter().find(|(_, changes)| self.unsaved.len() >= *changes)?;
        Some(if self.config.append_only { 0 } else { self.saved_at + wait })
    }

    fn save(&mut self) {
        for write in std::mem::take(&mut self.unsaved) {
            self.disk.apply(write);
        }
    }
}

impl Node for Redis {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                self.saved_at = ctx.now();
                ctx.every(Job::new(SAVE, SECOND).in_background());
                if let lost @ 1.. = std::mem::take(&mut *self.lost) {
                    ctx.emit(&Event::WritesLost {
                        writes: lost,
                        is_append_only: self.config.append_only,
                    });
                }
            }
            Input::Job(_) if self.next_save().is_some_and(|at| at <= ctx.now()) => {
                self.save();
                if !self.config.append_only {
                    self.saved_at = ctx.now();
                    ctx.emit(&Event::SnapshotSaved);
                }
            }
            Input::Message(envelope) => {
                if let Some(command) = envelope.get() {
                    let reply = self.execute_on_string(command, ctx);
                    ctx.about(envelope.entity()).send(envelope.caller().reply("result", reply));
                }
                let Some(&command) = envelope.get::<Command>() else { return };
                let reply = self.execute(command, ctx);
                let name = if envelope.name == REQUEST { REPLY } else { "result" };
                ctx.about(envelope.entity()).send(envelope.caller().reply(name, reply));
            }
            _ => {}
        }
    }

    /// The append-only file is written before each reply and synced every second, so only the power
    /// takes its tail.
    fn crash(&mut self, loss: Loss) {
        if self.config.append_only && loss == Loss::Memory {
            return;
        }
        *self.lost += std::mem::take(&mut self.unsaved).len();
        if loss == Loss::Disk {
            self.disk = Dataset::default();
            *self.lost = 0;
        }
        self.memory = self.disk.clone();
    }

    fn next_work_at(&self, _: &'static str, _: &Peek) -> Option<Millis> {
        self.next_save()
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        self.add_panels(view, peek);
    }
}
