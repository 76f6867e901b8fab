//! The statements that wait for a lock, and the three ways in which a wait ends: the lock comes free,
//! a deadlock is broken, or time runs out.

use halfwheel_sim::kernel::{Caller, Ctx, Exception};
use halfwheel_sim::time::{Millis, SECOND};

use super::TransactionEnd;
use super::client::SqlRequest;
use super::config::Product;
use super::event::Event;
use super::locks::{LockRequest, Mode, RowKey, TxId};
use super::server::Database;

pub const DEADLOCK: Exception = Exception("exception.deadlock");
pub const LOCK_TIMEOUT: Exception = Exception("exception.lock-timeout");
pub(super) const TIME_OUT: &str = "lock-timeout";
/// PostgreSQL's `deadlock_timeout`: a waiter looks for a cycle once, after this long.
const DEADLOCK_CHECK: Millis = SECOND;

#[derive(Clone, Hash)]
pub(super) struct Waiter {
    pub caller: Caller,
    pub request: SqlRequest,
    pub since: Millis,
}

impl Waiter {
    pub fn id(&self) -> TxId {
        TxId::Session(self.caller.activation().expect("a routine makes every database call"))
    }
}

/// A timer: this transaction looks for a deadlock.
#[derive(Hash)]
pub(super) struct DeadlockCheck(pub TxId);

impl Database {
    /// Queues a statement, and returns the keys that came free if that closed a cycle of waits.
    pub(super) fn wait(
        &mut self,
        waiter: Waiter,
        request: LockRequest,
        ctx: &mut Ctx,
    ) -> Vec<RowKey> {
        let id = waiter.id();
        let data = &self.tables[request.key.0];
        let table = data.table.name;
        ctx.emit(&if request.mode == Mode::Insert {
            Event::BlockedByGap { table }
        } else {
            Event::Blocked { table, client: waiter.caller.node }
        });
        self.waiting.get_or_default(request.key).push(waiter);
        self.locks.requests.insert(id, request);
        let Some(cycle) = self.locks.cycle(&self.tables, id) else { return Vec::new() };
        if self.config.is_mysql() {
            let victim = cycle.into_iter().min_by_key(|id| self.locks.weight(&self.tables, *id));
            return self.break_deadlock(victim.unwrap_or(id), ctx);
        }
        let waiters = self.waiting.iter().flat_map(|(_, waiters)| waiters);
        let checks = waiters
            .filter(|waiter| cycle.contains(&waiter.id()))
            .map(|waiter| (waiter.since + DEADLOCK_CHECK, waiter.id()));
        let next = checks.filter(|(at, _)| *at >= ctx.now()).min();
        let (at, checker) = next.unwrap_or((ctx.now() + DEADLOCK_CHECK, id));
        ctx.after(at - ctx.now(), DeadlockCheck(checker));
        Vec::new()
    }

    /// Rolls back the whole of a transaction that is in a cycle of waits.
    pub(super) fn break_deadlock(&mut self, victim: TxId, ctx: &mut Ctx) -> Vec<RowKey> {
        if self.locks.cycle(&self.tables, victim).is_none() {
            return Vec::new();
        }
        let Some((key, waiter)) = self.stop_waiting(victim) else { return Vec::new() };
        ctx.about(waiter.caller.entity).send(waiter.caller.fail("result", DEADLOCK));
        ctx.annotate(&Event::Deadlock);
        let mut freed = self.end_transaction(victim, false, ctx);
        freed.push(key);
        freed
    }

    pub(super) fn stop_waiting(&mut self, id: TxId) -> Option<(RowKey, Waiter)> {
        let key = self.locks.requests.remove(&id)?.key;
        let waiters = self.waiting.get_mut(&key)?;
        let waiter = waiters.remove(waiters.iter().position(|waiter| waiter.id() == id)?);
        if waiters.is_empty() {
            self.waiting.remove(&key);
        }
        Some((key, waiter))
    }

    /// The wait that times out next, and when.
    pub(super) fn next_timeout(&self) -> Option<(Millis, TxId)> {
        let Product::MySql { lock_wait_timeout } = self.config.product else { return None };
        let oldest = self.waiting.iter().filter_map(|(_, waiters)| waiters.first());
        oldest.map(|waiter| (waiter.since + lock_wait_timeout, waiter.id())).min()
    }

    /// A timeout undoes only the statement. A client that meant to commit with it rolls back instead.
    pub(super) fn time_out(&mut self, ctx: &mut Ctx) -> Vec<RowKey> {
        let mut freed = Vec::new();
        while let Some((at, id)) = self.next_timeout().filter(|(at, _)| *at <= ctx.now())
            && let Some((key, Waiter { caller, request, since })) = self.stop_waiting(id)
        {
            ctx.about(caller.entity).send(caller.fail("result", LOCK_TIMEOUT));
            ctx.annotate(&Event::LockTimedOut { timeout: at - since });
            freed.push(key);
            if request.end != TransactionEnd::StayOpen {
                freed.append(&mut self.end_transaction(id, false, ctx));
            }
        }
        freed
    }

    /// Runs the statements that waited for these keys, in order of arrival, until one must still wait.
    pub(super) fn resume_waiters(&mut self, mut freed: Vec<RowKey>, ctx: &mut Ctx) {
        while let Some(key) = freed.pop() {
            while let Some(id) = self.first_unblocked(key)
                && let Some((_, waiter)) = self.stop_waiting(id)
            {
                freed.append(&mut self.serve(waiter, ctx));
            }
        }
    }

    fn first_unblocked(&self, key: RowKey) -> Option<TxId> {
        if self.tables[key.0].locks.contains(&key.1) {
            return None;
        }
        let is_free = |id: &TxId| {
            self.locks
                .requests
                .get(id)
                .is_some_and(|request| self.locks.blockers(&self.tables, *id, *request).is_empty())
        };
        self.waiting.get(&key)?.iter().map(Waiter::id).find(is_free)
    }
}
