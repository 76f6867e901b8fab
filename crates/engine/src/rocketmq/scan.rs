//! The check-back: one thread that walks the half queue, after `TransactionalMessageServiceImpl.check`.
//!
//! Where the real broker races, this takes the usual outcome: a scan takes no time but its sleep, and
//! does not see the copies that it appends.

use super::Broker;
use super::retention::USUALLY_KEPT;
use super::settings::{CHECK_MAX, CHECK_TIMEOUT, IMMUNITY, is_version_5};
use super::store::{Queue, Stored};
use crate::collections::Map;
use crate::kernel::{Ctx, Message};
use crate::shop::judge::Fact;
use crate::time::{Millis, SECOND};
use crate::trace::Arg;

const OPS_PER_READ: usize = 32;
/// `SLEEP_WHILE_NO_OP`
const SLEEP: Millis = SECOND;
/// `MAX_PROCESS_TIME_LIMIT`
const LONGEST_SCAN: i64 = 60 * SECOND as i64;

/// A timer: the scan's sleep is over.
#[derive(Hash)]
pub struct Wake;

#[derive(Clone, Default, Hash)]
pub struct Scan {
    started: i64,
    /// The half that it has come to, and the end of the half queue when it began.
    half: u32,
    half_end: u32,
    next_op: u32,
    /// Half offsets, each with the op record that named it last.
    settled: Map<u32, u32>,
    /// For each op record read, how many of its offsets the walk has yet to pass.
    unused: Vec<u32>,
    /// When the newest op record of the latest read was stored; `None` if that read was empty.
    newest_op: Option<i64>,
    /// For the story: whether it has slept.
    has_slept: bool,
}

enum Outcome {
    Advance,
    Stop,
    /// The op queue must be read further before this half can be judged.
    ReadOps,
}

impl Broker {
    pub(super) fn begin_scan(&mut self, ctx: &mut Ctx) {
        if self.memory.scan.is_some() {
            return;
        }
        let (half, next_op) = (self.cursor(Queue::Half), self.cursor(Queue::Op));
        let half_end = self.disk.store.end(Queue::Half);
        let mut scan = Scan { started: ctx.wall(), half, half_end, next_op, ..Scan::default() };
        self.read_ops(&mut scan);
        self.walk(scan, ctx);
    }

    pub(super) fn continue_scan(&mut self, ctx: &mut Ctx) {
        if let Some(scan) = self.memory.scan.take() {
            self.walk(scan, ctx);
        }
    }

    /// Offsets below the half cursor are ignored. That is why an END for a half that has been copied settles nothing.
    fn read_ops(&self, scan: &mut Scan) {
        scan.newest_op = None;
        for (op, record) in self.disk.store.read(Queue::Op, scan.next_op).take(OPS_PER_READ) {
            let mut unused = 0;
            for &half in record.settled().iter().filter(|half| **half >= self.cursor(Queue::Half)) {
                unused += u32::from(scan.settled.insert(half, op) != Some(op));
            }
            scan.unused.push(unused);
            (scan.next_op, scan.newest_op) = (op + 1, Some(record.stored_at));
        }
    }

    fn use_op(&self, scan: &mut Scan, half: u32) -> bool {
        let op = scan.settled.remove(&half);
        op.inspect(|op| scan.unused[(op - self.cursor(Queue::Op)) as usize] -= 1).is_some()
    }

    fn walk(&mut self, mut scan: Scan, ctx: &mut Ctx) {
        while ctx.wall() - scan.started <= LONGEST_SCAN && scan.half < scan.half_end && !ctx.is_spent() {
            match self.examine(&mut scan, ctx) {
                Outcome::Advance => scan.half += 1,
                Outcome::Stop => break,
                Outcome::ReadOps => {
                    self.read_ops(&mut scan);
                    if scan.newest_op.is_none() && is_version_5(ctx.scenario()) {
                        ctx.note("rocketmq.scan-sleeps");
                        ctx.after(SLEEP, Wake);
                        self.memory.scan = Some(Scan { has_slept: true, ..scan });
                        return;
                    }
                }
            }
        }
        let used_up = scan.unused.iter().take_while(|unused| **unused == 0).count() as u32;
        for (queue, offset) in [(Queue::Half, scan.half), (Queue::Op, self.cursor(Queue::Op) + used_up)] {
            if offset != self.cursor(queue) {
                self.memory.cursors.insert(queue, offset);
            }
        }
        if scan.has_slept {
            Self::count_to_next_scan(ctx);
        }
    }

    fn examine(&mut self, scan: &mut Scan, ctx: &mut Ctx) -> Outcome {
        let offset = scan.half;
        let record = self.disk.store.get(Queue::Half, offset).expect("the walk stays inside the queue");
        let (half, stored_at) = (record.message(), record.stored_at);
        ctx.about(half.letter.order);
        if self.use_op(scan, offset) {
            ctx.note("rocketmq.scan-skips");
            return Outcome::Advance;
        }
        let age = ctx.wall() - half.born;
        if half.checks >= ctx.get(&CHECK_MAX) || age > USUALLY_KEPT {
            ctx.tell(if age > USUALLY_KEPT { "rocketmq.too-old" } else { "rocketmq.discarded" })
                .with("checks", half.checks);
            Fact::Discarded.of(half.letter.order, ctx);
            self.put(Queue::Discarded, half, ctx);
            return Outcome::Advance;
        }
        if stored_at >= scan.started {
            return Outcome::Stop;
        }
        let copy = Stored { checks: half.checks + 1, ..half };
        let (timeout, immunity) = (ctx.get(&CHECK_TIMEOUT) as i64, ctx.get(&IMMUNITY).map(|immunity| immunity as i64));
        match immunity {
            None if (0..timeout).contains(&age) => {
                if !self.memory.ops.offsets.contains(&offset) {
                    ctx.tell("rocketmq.too-young")
                        .with("age", Arg::Duration(age))
                        .with("least", Arg::Duration(timeout));
                }
                return Outcome::Stop;
            }
            Some(immunity) if age < immunity => {
                if !half.first_half.is_some_and(|first| self.use_op(scan, first)) {
                    ctx.tell("rocketmq.immune").with("nth", copy.checks);
                    self.put_half(Stored { first_half: half.first_half.or(Some(offset)), ..copy }, ctx);
                }
                return Outcome::Advance;
            }
            _ => {}
        }
        if scan.newest_op.is_some_and(|born| born - scan.started <= timeout) && age >= 0 {
            return Outcome::ReadOps;
        }
        let was_buffered = self.memory.ops.offsets.contains(&offset);
        self.check(copy, was_buffered, ctx);
        Outcome::Advance
    }

    /// The copy is written first, so a check that reaches nobody still counts.
    fn check(&mut self, copy: Stored, was_buffered: bool, ctx: &mut Ctx) {
        let receipt = self.put_half(copy, ctx);
        Fact::Checked.of(copy.letter.order, ctx);
        let in_role = |role| self.memory.producers.iter().filter(move |producer| producer.role == role);
        let producers: Vec<_> = self.group.producers(ctx.scenario()).iter().flat_map(|role| in_role(*role)).collect();
        let most = ctx.get(&CHECK_MAX);
        let telling = if producers.is_empty() {
            ctx.tell("rocketmq.check-nobody")
        } else {
            let asked = producers[self.memory.checks_sent as usize % producers.len()];
            self.memory.checks_sent += 1;
            let key = match copy.checks {
                _ if was_buffered => "rocketmq.check-buffered",
                1 => "rocketmq.check",
                _ => "rocketmq.check-again",
            };
            ctx.send(Message::new("check", asked, receipt)).tell(key)
        };
        telling.with("nth", copy.checks).with("most", most);
    }
}
