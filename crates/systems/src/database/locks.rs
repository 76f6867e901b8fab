//! Who holds which lock, and so whom a statement has to wait for. An exclusive lock is kept with its
//! row, in [`TableData`].

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::ActivationId;

use super::table::{Lock, TableData};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum TxId {
    Session(ActivationId),
    /// A prepared transaction is on disk and belongs to no connection.
    Prepared(EntityId),
}

impl TxId {
    pub fn prepared(self) -> Option<EntityId> {
        if let Self::Prepared(entity) = self { Some(entity) } else { None }
    }
}

/// A table's position in its database, and a row's id.
pub(super) type RowKey = (usize, u64);

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Mode {
    Exclusive,
    /// What an insert needs of a row with its key, to be sure that it is a duplicate.
    Shared,
    /// What an insert needs of the gap that its key falls in: InnoDB's insert intention.
    Insert,
}

#[derive(Clone, Copy, Hash)]
pub(super) struct LockRequest {
    pub key: RowKey,
    pub mode: Mode,
}

/// The statement needs a lock that another transaction holds. It runs again from its start once that
/// one has ended, so it must take its locks before it writes.
pub struct Blocked(pub(super) LockRequest);

/// The ids between two neighbouring rows of a table. Locks on one gap never conflict with each other,
/// only with inserts.
#[derive(Clone, Copy, PartialEq, Hash)]
struct Gap {
    table: usize,
    first: u64,
    last: u64,
}

impl Gap {
    fn around(tables: &[TableData], (table, id): RowKey) -> Self {
        let data = &tables[table];
        let is_row = |(_, lock): &&(u64, Lock)| lock.row.is_some();
        let committed = data.committed.iter_below(&id).next_back().map(|(id, _)| *id);
        let below = committed.max(data.locks.iter_below(&id).rfind(is_row).map(|(id, _)| *id));
        let committed = data.committed.iter_from(&id).next().map(|(id, _)| *id);
        let open = data.locks.iter_from(&id).find(is_row).map(|(id, _)| *id);
        let above = committed.into_iter().chain(open).min();
        Self {
            table,
            first: below.map_or(0, |id| id + 1),
            last: above.map_or(u64::MAX, |id| id.saturating_sub(1)),
        }
    }

    /// A gap that has grown, because a row at its edge has gone, keeps the locks on its parts.
    fn overlaps(self, other: Self) -> bool {
        self.table == other.table && self.first <= other.last && other.first <= self.last
    }
}

#[derive(Clone, Default, Hash)]
pub(super) struct Locks {
    /// The rows that each open or prepared transaction has locked exclusively.
    pub rows: Map<TxId, Vec<RowKey>>,
    shared: Vec<(TxId, RowKey)>,
    gaps: Vec<(TxId, Gap)>,
    /// What each waiting transaction has asked for.
    pub requests: Map<TxId, LockRequest>,
}

impl Locks {
    pub fn share(&mut self, holder: TxId, key: RowKey) {
        if !self.shared.contains(&(holder, key)) {
            self.shared.push((holder, key));
        }
    }

    pub fn lock_gap(&mut self, tables: &[TableData], holder: TxId, key: RowKey) {
        let lock = (holder, Gap::around(tables, key));
        if !self.gaps.contains(&lock) {
            self.gaps.push(lock);
        }
    }

    /// The transactions that stand in the way of a request.
    pub fn blockers(&self, tables: &[TableData], asker: TxId, request: LockRequest) -> Vec<TxId> {
        let LockRequest { key, mode } = request;
        let holder = tables[key.0].locks.get(&key.1).map(|lock| lock.holder);
        if holder == Some(asker) {
            return Vec::new();
        }
        let mut blockers = Vec::from_iter(holder);
        if mode == Mode::Exclusive {
            blockers
                .extend(self.shared.iter().filter(|(_, shared)| *shared == key).map(|(id, _)| *id));
            // The holder of a shared lock gets no precedence: it queues behind those who wait for it.
            if blockers.contains(&asker) {
                let queued = self.requests.iter().filter(|(_, earlier)| earlier.key == key);
                blockers.extend(queued.map(|(id, _)| *id));
            }
        } else if mode == Mode::Insert && !self.gaps.is_empty() {
            let gap = Gap::around(tables, key);
            blockers.extend(
                self.gaps.iter().filter(|(_, locked)| locked.overlaps(gap)).map(|(id, _)| *id),
            );
        }
        blockers.retain(|blocker| *blocker != asker);
        blockers
    }

    /// A chain of waits that leads from this transaction back to it. The transaction comes first.
    pub fn cycle(&self, tables: &[TableData], start: TxId) -> Option<Vec<TxId>> {
        let mut paths = vec![vec![start]];
        let mut seen = Vec::new();
        while let Some(path) = paths.pop() {
            let waiter = path[path.len() - 1];
            let Some(request) = self.requests.get(&waiter) else { continue };
            for blocker in self.blockers(tables, waiter, *request) {
                if blocker == start {
                    return Some(path);
                }
                if !seen.contains(&blocker) {
                    seen.push(blocker);
                    paths.push([&path[..], &[blocker]].concat());
                }
            }
        }
        None
    }

    /// `TRX_WEIGHT`, by which InnoDB picks the victim of a deadlock: the rows that a transaction has
    /// changed, and one for each kind of lock that it holds. An insert has no lock of its own until
    /// somebody waits for it.
    pub fn weight(&self, tables: &[TableData], id: TxId) -> usize {
        let held = self.rows.get(&id).map_or(&[][..], Vec::as_slice);
        let is_awaited =
            |key: &RowKey| self.requests.iter().any(|(_, request)| request.key == *key);
        let has_gap = |is_last: bool| {
            self.gaps.iter().any(|(holder, gap)| *holder == id && (gap.last == u64::MAX) == is_last)
        };
        let kinds = [
            held.iter().any(|key| tables[key.0].committed.contains(&key.1) || is_awaited(key)),
            self.shared.iter().any(|(holder, _)| *holder == id),
            has_gap(false),
            has_gap(true),
        ];
        held.iter().filter(|(table, row)| tables[*table].is_changed(*row)).count()
            + kinds.into_iter().filter(|has| *has).count()
    }

    /// Moves a session's locks to a prepared transaction.
    pub fn transfer(&mut self, tables: &mut [TableData], from: TxId, to: TxId) {
        for (position, id) in self.rows.remove(&from).unwrap_or_default() {
            tables[position].locks.get_mut(&id).expect("a held row is locked").holder = to;
            self.rows.get_or_default(to).push((position, id));
        }
        let holders = self.shared.iter_mut().map(|(holder, _)| holder);
        for holder in holders.chain(self.gaps.iter_mut().map(|(holder, _)| holder)) {
            if *holder == from {
                *holder = to;
            }
        }
    }

    /// Frees a transaction's shared and gap locks, and returns the keys whose waiters may now go on.
    pub fn release(&mut self, id: TxId) -> Vec<RowKey> {
        let mut freed: Vec<_> =
            self.shared.extract_if(.., |(holder, _)| *holder == id).map(|(_, key)| key).collect();
        if self.gaps.extract_if(.., |(holder, _)| *holder == id).count() > 0 {
            let inserts = self.requests.iter().filter(|(_, request)| request.mode == Mode::Insert);
            freed.extend(inserts.map(|(_, request)| request.key));
        }
        freed
    }

    pub fn retain(&mut self, survives: &dyn Fn(&TxId) -> bool) {
        self.rows.retain(|id, _| survives(id));
        self.shared.retain(|(id, _)| survives(id));
        self.gaps.retain(|(id, _)| survives(id));
        self.requests.clear();
    }

    pub fn gap_holders(&self) -> impl Iterator<Item = TxId> {
        self.gaps.iter().map(|(id, _)| *id)
    }
}
