//! What the broker does with a half message and with its END.

use super::Broker;
use super::settings::{CHECK_TIMEOUT, IMMUNITY, is_version_5};
use super::store::{Content, Queue, Stored};
use super::wire::{Receipt, Verdict};
use crate::kernel::{Caller, Ctx};
use crate::shop::brokers::Letter;
use crate::time::{Millis, SECOND};
use crate::trace::Arg;

/// `transactionOpBatchInterval`
pub const OP_BATCH_INTERVAL: Millis = 3 * SECOND;
/// `transactionOpMsgMaxSize`
const MOST_OP_BYTES: u32 = 4_096;

/// Since 5.1.0, settled offsets wait in memory to be written as one op record.
#[derive(Clone, Default, Hash)]
pub struct OpBuffer {
    pub offsets: Vec<u32>,
    bytes: u32,
    /// The first offset buffered after a start counts as a write.
    last_write: Option<Millis>,
}

impl OpBuffer {
    pub fn due_at(&self) -> Option<Millis> {
        self.last_write.filter(|_| !self.offsets.is_empty()).map(|last| last + OP_BATCH_INTERVAL)
    }
}

impl Broker {
    pub(super) fn prepare(&mut self, letter: Letter, born: i64, producer: Caller, ctx: &mut Ctx) {
        let half = Stored { born, ..Stored::new(letter, self.choose_queue(ctx.scenario())) };
        let receipt = self.put_half(half, ctx);
        let reply = producer.reply("half-ack", (receipt, self.lacks_slave(ctx)));
        self.acknowledge(reply, ctx).note("rocketmq.half-stored").with("offset", receipt.queue_offset);
    }

    pub(super) fn put_half(&mut self, half: Stored, ctx: &mut Ctx) -> Receipt {
        let (log_offset, queue_offset) = self.append(Queue::Half, Content::Message(half), ctx);
        Receipt { log_offset, queue_offset }
    }

    /// Only the offsets are verified. The op queue is not consulted, so a second commit makes a second message.
    pub(super) fn end(&mut self, receipt: Receipt, verdict: Verdict, from_check: bool, ctx: &mut Ctx) {
        if verdict == Verdict::Unknown {
            return;
        }
        let (store, offset) = (&self.disk.store, receipt.queue_offset);
        let is_there = store.log_offset(Queue::Half, offset) == Some(receipt.log_offset);
        let Some(half) = store.get(Queue::Half, offset).filter(|_| is_there).map(|record| record.message()) else {
            ctx.tell("rocketmq.half-gone");
            return;
        };
        ctx.about(half.letter.order);
        if let Some(immunity) = ctx.get(&IMMUNITY).filter(|_| is_version_5(ctx.scenario()) && !from_check) {
            let limit = immunity.max(ctx.get(&CHECK_TIMEOUT));
            if ctx.wall() - half.born > limit as i64 {
                ctx.tell("rocketmq.end-refused").with("limit", Arg::duration(limit));
                return;
            }
        }
        if offset < self.cursor(Queue::Half) && verdict == Verdict::Commit {
            ctx.tell("rocketmq.old-half-committed");
        } else {
            ctx.note(if verdict == Verdict::Commit { "rocketmq.copied" } else { "rocketmq.rolled-back" });
        }
        if verdict == Verdict::Commit {
            self.put(half.bound_for, Stored::new(half.letter, half.bound_for), ctx);
        }
        self.settle(offset, ctx);
    }

    fn settle(&mut self, half_offset: u32, ctx: &mut Ctx) {
        let ops = &mut self.memory.ops;
        ops.offsets.push(half_offset);
        ops.bytes += half_offset.max(1).ilog10() + 2;
        ops.last_write.get_or_insert(ctx.now());
        if ops.bytes > MOST_OP_BYTES || !is_version_5(ctx.scenario()) {
            self.write_ops(ctx);
        }
    }

    pub(super) fn write_ops_if_due(&mut self, ctx: &mut Ctx) {
        if self.memory.ops.due_at().is_some_and(|due| due <= ctx.now()) {
            self.write_ops(ctx);
        }
    }

    fn write_ops(&mut self, ctx: &mut Ctx) {
        let emptied = OpBuffer { last_write: Some(ctx.now()), ..OpBuffer::default() };
        let offsets = std::mem::replace(&mut self.memory.ops, emptied).offsets;
        let first = self.disk.store.get(Queue::Half, offsets[0]).map(|half| half.message().letter.order);
        self.append(Queue::Op, Content::Settled(offsets), ctx);
        ctx.about(first).note("rocketmq.op-written");
    }
}
