//! The server as a node.

use super::command::{REPLY, REQUEST};
use super::data::{Data, Write};
use super::{APPEND_ONLY, Command, Key, Reply, Set};
use crate::cast::Role;
use crate::kernel::{Ctx, Input, Job, Loss, Node, Peek, Unkeyed};
use crate::shop::Shop;
use crate::time::{MINUTE, Millis, SECOND};
use crate::trace::Arg;
use crate::view::{Body, MOST_SHOWN, NodeView, Panel, Row, Tone};

const SAVE: &str = "save";

/// `save 60 10000 300 100 3600 1`: a snapshot is taken this long after the last, given this many changes.
const SAVE_POINTS: [(Millis, usize); 3] = [(MINUTE, 10_000), (5 * MINUTE, 100), (60 * MINUTE, 1)];

#[derive(Clone, Default, Hash)]
pub struct Redis {
    append_only: bool,
    memory: Data,
    /// The last snapshot, or the append-only file as far as it is synced.
    disk: Data,
    /// What `memory` has and `disk` lacks.
    unsaved: Vec<Write>,
    saved_at: Millis,
    /// For the story: the writes that the last crash took.
    lost: Unkeyed<usize>,
}

impl Redis {
    pub fn install(shop: &mut Shop, role: Role) {
        let redis = Self { append_only: shop.scenario.get(&APPEND_ONLY), ..Self::default() };
        shop.blueprint.add(role, redis).system = "redis";
    }

    /// For parking a poller.
    pub fn lowest_score(&self) -> Option<i64> {
        let lowest = |set| self.memory.set(set).iter().next().map(|(score, _)| score);
        lowest(Set::Waiting).into_iter().chain(lowest(Set::Leased)).min()
    }

    fn write(&mut self, write: Write) {
        self.memory.apply(write);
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
        let (wall, waiting) = (ctx.wall(), self.memory.set(Set::Waiting));
        if let Command::SetIfAbsent { key, .. } | Command::Get(key) = command
            && let Some(&expiry) = self.memory.strings.get(&key).filter(|expiry| **expiry <= wall)
        {
            ctx.tell("redis.key-expired").with("at", Arg::Instant(expiry));
        }
        let succeeded = match command {
            Command::SetIfAbsent { key, ttl } => {
                self.write_if(!self.memory.has_string(key, wall), Write::Expiry(key, Some(wall + ttl as i64)))
            }
            Command::Get(key) => self.memory.has_string(key, wall),
            Command::Delete(key) => self.write_if(self.memory.has_string(key, wall), Write::Expiry(key, None)),
            Command::Add { member, score } => {
                let before = waiting.score(member);
                self.write_if(before != Some(score), Write::Score(Set::Waiting, member, Some(score)));
                before.is_none()
            }
            Command::Remove(set, member) => self.remove(set, member),
            Command::Range { up_to, limit } => return Reply { count: 0, members: waiting.up_to(up_to, limit) },
            Command::Take { member, now, lease } => {
                let taken = waiting.score(member).is_some_and(|due| due <= now) && self.remove(Set::Waiting, member);
                if let Some(lease) = lease.filter(|_| taken) {
                    self.write(Write::Score(Set::Leased, member, Some(now + lease as i64)));
                }
                taken
            }
            Command::Reclaim { now, limit } => {
                for (ended, member) in self.memory.set(Set::Leased).up_to(now, limit) {
                    self.remove(Set::Leased, member);
                    self.write(Write::Score(Set::Waiting, member, Some(ended)));
                    ctx.about(member.order).tell("redis.lease-over");
                }
                return self.execute(Command::Range { up_to: now, limit }, ctx);
            }
        };
        Reply { count: succeeded.into(), members: Vec::new() }
    }

    fn next_save(&self) -> Option<Millis> {
        let (wait, _) = SAVE_POINTS.iter().find(|(_, changes)| self.unsaved.len() >= *changes)?;
        Some(if self.append_only { 0 } else { self.saved_at + wait })
    }

    fn save(&mut self) {
        std::mem::take(&mut self.unsaved).into_iter().for_each(|write| self.disk.apply(write));
    }

    fn panel(&self, key: &'static str, real_name: &'static str, body: Body) -> Panel {
        Panel { key, real_name, volatile: !self.append_only, body }
    }

    fn set_panel(&self, set: Set, key: &'static str, real_name: &'static str) -> Panel {
        let members = self.memory.set(set).iter();
        let total = members.len();
        let rows = members.take(MOST_SHOWN).map(|(score, member)| row(member, score, Tone::Solid)).collect();
        self.panel(key, real_name, Body::Table { columns: &["member", "score"], rows, total })
    }
}

fn row(key: Key, instant: i64, tone: Tone) -> Row {
    Row { order: Some(key.order), values: vec![key.order.into(), Arg::Instant(instant)], tone, action: None }
}

impl Node for Redis {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                self.saved_at = ctx.now();
                ctx.every(Job::new(SAVE, SECOND).in_background());
                if let lost @ 1.. = std::mem::take(&mut *self.lost) {
                    ctx.tell(if self.append_only { "redis.lost-tail" } else { "redis.lost" }).with("lost", lost);
                }
            }
            Input::Job(_) if self.next_save().is_some_and(|at| at <= ctx.now()) => {
                self.save();
                if !self.append_only {
                    self.saved_at = ctx.now();
                    ctx.note("redis.snapshot");
                }
            }
            Input::Message(message) => {
                let Some(&command) = message.get::<Command>() else { return };
                let reply = self.execute(command, ctx);
                let name = if message.name == REQUEST { REPLY } else { "result" };
                ctx.about(message.order()).send(message.caller().reply(name, reply));
            }
            _ => {}
        }
    }

    /// The append-only file is written before each reply and synced every second, so only the power takes its tail.
    fn crash(&mut self, loss: Loss) {
        if self.append_only && loss == Loss::Memory {
            return;
        }
        *self.lost += std::mem::take(&mut self.unsaved).len();
        if loss == Loss::Disk {
            (self.disk, *self.lost) = (Data::default(), 0);
        }
        self.memory = self.disk.clone();
    }

    fn next_work_at(&self, _: &'static str, _: &Peek) -> Option<Millis> {
        self.next_save()
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        if peek.me.role == Role::DelayStore {
            view.panels.push(self.set_panel(Set::Waiting, "panel.redis-waiting", "ZSET timeouts"));
        } else {
            let keys = Body::table(&["key", "expires"], self.memory.strings.iter(), |&(key, expiry)| {
                row(key, expiry, if expiry > peek.wall() { Tone::Solid } else { Tone::Void })
            });
            view.panels.push(self.panel("panel.redis-keys", "SET NX EX", keys));
        }
        if self.memory.set(Set::Leased).iter().len() > 0 {
            view.panels.push(self.set_panel(Set::Leased, "panel.redis-leased", "ZSET leased"));
        }
        let file = if self.append_only { "appendonly.aof" } else { "dump.rdb" };
        let unsaved = Body::Figures(vec![("figure.redis-unsaved", self.unsaved.len().into())]);
        view.panels.push(Panel::stored("panel.redis-disk", file, unsaved));
    }
}
