//! The check-back: one thread that walks the half queue, after
//! `TransactionalMessageServiceImpl.check`.
//!
//! Where the real broker races, this takes the usual outcome: a scan takes no time but its sleep,
//! and does not see the copies that it appends.

use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope};
use halfwheel_sim::time::{Millis, SECOND};

use super::config::DEFAULT_FILE_RESERVED_TIME;
use super::cursors::Reader;
use super::store::{Queue, StoredMessage};
use super::wire::CheckRequest;
use super::{Broker, Event, TransactionConfig};

const OPS_PER_READ: usize = 32;
/// `SLEEP_WHILE_NO_OP`
const SLEEP: Millis = SECOND;
/// `MAX_PROCESS_TIME_LIMIT`
const MAX_SCAN: i64 = 60 * SECOND as i64;

/// A timer: the scan's sleep is over.
#[derive(Hash)]
pub(super) struct ScanWakeUp;

#[derive(Clone, Default, Hash)]
pub(super) struct Scan {
    started: i64,
    /// The offset of the half message that the scan has come to.
    half: u32,
    /// The end of the half queue when the scan began.
    half_end: u32,
    next_op: u32,
    /// `removeMap`: the settled half offsets, each with the op record that named it last.
    settled: Map<u32, u32>,
    /// For each op record read, how many of its offsets the walk has yet to pass.
    unused: Vec<u32>,
    /// When the newest op record of the latest read was stored; `None` if that read was empty.
    newest_op: Option<i64>,
    /// A scan that has slept puts off the next one.
    has_slept: bool,
}

enum ScanAction {
    Advance,
    Stop,
    /// The op queue must be read further before the scan can decide on this half message.
    ReadOps,
}

impl Broker {
    pub(super) fn begin_scan(&mut self, ctx: &mut Ctx) {
        if self.memory.scan.is_some() {
            return;
        }
        let half = self.cursor(Queue::Half);
        let next_op = self.cursor(Queue::Op);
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

    /// `fillOpRemoveMap`. Offsets below the half cursor are ignored. That is why an END for a half
    /// message that has been copied settles nothing.
    fn read_ops(&self, scan: &mut Scan) {
        scan.newest_op = None;
        for (op, record) in self.disk.store.read(Queue::Op, scan.next_op).take(OPS_PER_READ) {
            let mut unused = 0;
            for &half in record.settled().iter().filter(|half| **half >= self.cursor(Queue::Half)) {
                let previous = scan.settled.insert(half, op);
                unused += u32::from(previous != Some(op));
            }
            scan.unused.push(unused);
            scan.next_op = op + 1;
            scan.newest_op = Some(record.stored_at);
        }
    }

    /// Takes a half offset out of `settled`, and returns whether an op record had named it.
    fn use_op(&self, scan: &mut Scan, half: u32) -> bool {
        let Some(op) = scan.settled.remove(&half) else { return false };
        scan.unused[(op - self.cursor(Queue::Op)) as usize] -= 1;
        true
    }

    fn walk(&mut self, mut scan: Scan, ctx: &mut Ctx) {
        while ctx.wall() - scan.started <= MAX_SCAN
            && scan.half < scan.half_end
            && !ctx.is_at_event_limit()
        {
            match self.examine(&mut scan, ctx) {
                ScanAction::Advance => scan.half += 1,
                ScanAction::Stop => break,
                ScanAction::ReadOps => {
                    self.read_ops(&mut scan);
                    if scan.newest_op.is_none() && self.is_version_5() {
                        ctx.emit(&Event::ScanSlept);
                        ctx.after(SLEEP, ScanWakeUp);
                        self.memory.scan = Some(Scan { has_slept: true, ..scan });
                        return;
                    }
                }
            }
        }
        let used_up = scan.unused.iter().take_while(|unused| **unused == 0).count() as u32;
        self.move_cursor(Reader::internal(Queue::Half), scan.half);
        self.move_cursor(Reader::internal(Queue::Op), self.cursor(Queue::Op) + used_up);
        if scan.has_slept {
            self.schedule_scan(ctx);
        }
    }

    fn examine(&mut self, scan: &mut Scan, ctx: &mut Ctx) -> ScanAction {
        let offset = scan.half;
        let record =
            self.disk.store.get(Queue::Half, offset).expect("the walk stays inside the queue");
        let half = record.stored().clone();
        let stored_at = record.stored_at;
        ctx.about(half.message.key);
        if self.use_op(scan, offset) {
            ctx.emit(&Event::ScanSkipped);
            return ScanAction::Advance;
        }
        let age = ctx.wall() - half.born;
        let TransactionConfig { check_max, check_timeout, immunity, .. } = self.config.transactions;
        let is_too_old = age > DEFAULT_FILE_RESERVED_TIME as i64;
        if half.checks >= check_max || is_too_old {
            ctx.emit(&Event::HalfDiscarded { checks: half.checks, is_too_old });
            self.put(Queue::Discarded, half, ctx);
            return ScanAction::Advance;
        }
        if stored_at >= scan.started {
            return ScanAction::Stop;
        }
        let copy = StoredMessage { checks: half.checks + 1, ..half };
        let timeout = check_timeout as i64;
        match immunity {
            None if (0..timeout).contains(&age) => {
                if !self.memory.ops.offsets.contains(&offset) {
                    ctx.emit(&Event::HalfTooYoung { age, timeout });
                }
                return ScanAction::Stop;
            }
            Some(immunity) if age < immunity as i64 => {
                let is_settled = match copy.first_half {
                    Some(first) => self.use_op(scan, first),
                    None => false,
                };
                if !is_settled {
                    ctx.emit(&Event::HalfImmune { nth: copy.checks });
                    self.put_half(
                        StoredMessage { first_half: copy.first_half.or(Some(offset)), ..copy },
                        ctx,
                    );
                }
                return ScanAction::Advance;
            }
            _ => {}
        }
        if scan.newest_op.is_some_and(|born| born - scan.started <= timeout) && age >= 0 {
            return ScanAction::ReadOps;
        }
        let is_settled = self.memory.ops.offsets.contains(&offset);
        self.check(copy, is_settled, ctx);
        ScanAction::Advance
    }

    /// Asks a producer about a half message. The copy is written first, so a check that reaches
    /// nobody still counts.
    fn check(&mut self, copy: StoredMessage, is_settled: bool, ctx: &mut Ctx) {
        let nth = copy.checks;
        let message = copy.message.clone();
        let half = self.put_half(copy, ctx);
        let transactions = &self.config.transactions;
        let in_role =
            |role| self.memory.producers.iter().filter(move |producer| producer.role == role);
        let producers: Vec<_> =
            transactions.producers.iter().flat_map(|role| in_role(*role)).collect();
        let has_producer = !producers.is_empty();
        let event = Event::Checked { nth, max: transactions.check_max, has_producer, is_settled };
        if has_producer {
            let asked = producers[self.memory.checks_sent as usize % producers.len()];
            self.memory.checks_sent += 1;
            ctx.send(Envelope::new("check", asked, CheckRequest { half, message, nth }));
            ctx.annotate(&event);
        } else {
            ctx.emit(&event);
        }
    }
}
