//! What the broker does with a half message and with its END.

use halfwheel_sim::kernel::{Caller, Ctx};
use halfwheel_sim::time::{Millis, SECOND};

use super::store::{Content, Queue, RecordOffsets, StoredMessage};
use super::wire::HalfAck;
use super::{Broker, Event, LocalTransactionState, TransactionConfig};

/// `transactionOpBatchInterval`
pub(super) const OP_BATCH_INTERVAL: Millis = 3 * SECOND;
/// `transactionOpMsgMaxSize`
const MAX_OP_BYTES: u32 = 4_096;

/// Since 5.1.0, settled offsets wait in memory to be written as one op record.
#[derive(Clone, Default, Hash)]
pub(super) struct OpBuffer {
    pub offsets: Vec<u32>,
    bytes: u32,
    /// When the buffer was last written. The first offset buffered after a start counts as a write.
    last_write: Option<Millis>,
}

impl OpBuffer {
    pub fn due_at(&self) -> Option<Millis> {
        self.last_write.filter(|_| !self.offsets.is_empty()).map(|last| last + OP_BATCH_INTERVAL)
    }
}

impl Broker {
    pub(super) fn prepare(&mut self, half: StoredMessage, producer: Caller, ctx: &mut Ctx) {
        let offsets = self.put_half(half, ctx);
        let reply =
            producer.reply("half-ack", HalfAck { offsets, lacks_slave: self.lacks_slave(ctx) });
        if self.acknowledge(reply, ctx) {
            ctx.annotate(&Event::HalfStored { offset: offsets.queue_offset });
        }
    }

    pub(super) fn put_half(&mut self, half: StoredMessage, ctx: &mut Ctx) -> RecordOffsets {
        self.append(Queue::Half, Content::Message(half), ctx)
    }

    /// Only the offsets are verified. The op queue is not consulted, so a second commit makes a
    /// second message.
    pub(super) fn end_transaction(
        &mut self,
        offsets: RecordOffsets,
        state: LocalTransactionState,
        from_check: bool,
        ctx: &mut Ctx,
    ) {
        if state == LocalTransactionState::Unknown {
            return;
        }
        let store = &self.disk.store;
        let offset = offsets.queue_offset;
        let is_there = store.log_offset(Queue::Half, offset) == Some(offsets.log_offset);
        let Some(half) = store
            .get(Queue::Half, offset)
            .filter(|_| is_there)
            .map(|record| record.stored().clone())
        else {
            ctx.emit(&Event::HalfNotFound);
            return;
        };
        ctx.about(half.message.key);
        let TransactionConfig { immunity, check_timeout, .. } = self.config.transactions;
        if let Some(immunity) = immunity.filter(|_| self.is_version_5() && !from_check) {
            let limit = immunity.max(check_timeout);
            if ctx.wall() - half.born > limit as i64 {
                ctx.emit(&Event::EndRefused { limit });
                return;
            }
        }
        if state == LocalTransactionState::Commit {
            ctx.emit(&Event::Committed { was_passed: offset < self.cursor(Queue::Half) });
            self.put(half.bound_for, StoredMessage::new(half.message, half.bound_for), ctx);
        } else {
            ctx.emit(&Event::RolledBack);
        }
        self.settle(offset, ctx);
    }

    /// `deletePrepareMessage`: notes in the op queue that a half message has been ended.
    fn settle(&mut self, half_offset: u32, ctx: &mut Ctx) {
        let ops = &mut self.memory.ops;
        ops.offsets.push(half_offset);
        ops.bytes += half_offset.max(1).ilog10() + 2;
        ops.last_write.get_or_insert(ctx.now());
        if ops.bytes > MAX_OP_BYTES || !self.is_version_5() {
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
        let first_key =
            self.disk.store.get(Queue::Half, offsets[0]).map(|half| half.stored().message.key);
        self.append(Queue::Op, Content::Op(offsets), ctx);
        ctx.about(first_key).emit(&Event::OpRecordWritten);
    }
}
