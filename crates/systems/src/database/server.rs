//! The database server: it runs statements and ends transactions.

use halfwheel_sim::cast::{EntityId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Blueprint, Ctx, Envelope, Input, Job, Loss, Node, Peek, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_sim::view::{Body, Cell, Lane, NodeView, Panel, Tone};

use super::change_log::{ChangeLog, Commit, LoggedChange, REPLICATE};
use super::client::SqlRequest;
use super::config::DatabaseConfig;
use super::event::Event;
use super::locks::{Locks, RowKey, TxId};
use super::table::TableData;
use super::transaction::{Snapshot, position_of};
use super::waits::{DeadlockCheck, TIME_OUT, Waiter};
use super::{Blocked, QueryResult, Row, Table, TransactionEnd, Tx};

#[derive(Clone, Default, Hash)]
pub struct Database {
    pub(super) config: Unkeyed<DatabaseConfig>,
    pub(super) tables: Vec<TableData>,
    pub(super) locks: Locks,
    snapshots: Map<TxId, Snapshot>,
    /// The statements that wait for each key, in order of arrival.
    pub(super) waiting: Map<RowKey, Vec<Waiter>>,
    pub(super) log: ChangeLog,
    /// On a replica, the position in the primary's log up to which it has applied the commits.
    pub(super) applied: u32,
    /// The entity of each session that holds a gap lock, for the panel.
    gap_owners: Unkeyed<Map<TxId, EntityId>>,
}

impl Database {
    /// Adds the database, and its replica if it has one.
    pub fn install(
        blueprint: &mut Blueprint,
        role: Role,
        tables: &[&'static Table],
        config: DatabaseConfig,
    ) {
        let tables =
            tables.iter().map(|table| TableData::new(table, config.partial_index)).collect();
        let database = Self { config: Unkeyed(config), tables, ..Self::default() };
        if let Some(replica) = config.replica {
            let config = Unkeyed(DatabaseConfig { replica: None, ..config });
            blueprint.add(replica.role, Self { config, ..database.clone() }).system = "database";
        }
        blueprint.add(role, database).system = "database";
    }

    fn table_data(&self, table: &Table) -> Option<&TableData> {
        position_of(&self.tables, table).map(|position| &self.tables[position])
    }

    /// A committed row, read from outside any transaction, as by a checker or to park a poller.
    pub fn row(&self, table: &Table, id: u64) -> Option<Row> {
        self.table_data(table)?.committed.get(&id).copied()
    }

    /// The committed rows whose ids are not below `first`.
    pub fn rows(&self, table: &Table, first: u64) -> impl Iterator<Item = &(u64, Row)> {
        self.table_data(table).into_iter().flat_map(move |data| data.committed.iter_from(&first))
    }

    /// The least value in a table's [`PartialIndex`].
    pub fn least(&self, table: &Table) -> Option<i64> {
        self.table_data(table)?.index_entries.first().map(|((value, _), ())| *value)
    }

    pub fn count(&self, table: &Table) -> usize {
        self.table_data(table).map_or(0, |data| data.committed.len())
    }

    /// How many committed rows are new, changed or gone, indexes apart.
    pub fn rows_changed_since(&self, earlier: &Self) -> usize {
        let changed = |(new, old): (&TableData, &TableData)| {
            let written =
                new.committed.iter().filter(|(id, row)| old.committed.get(id) != Some(row));
            written.count()
                + old.committed.iter().filter(|(id, _)| !new.committed.contains(id)).count()
        };
        self.tables
            .iter()
            .zip(&earlier.tables)
            .filter(|(new, _)| !new.table.columns.is_empty())
            .map(changed)
            .sum()
    }

    /// The entities whose rows are locked now, each with when its row was last written. An entity
    /// may come more than once.
    pub fn locked_entities(&self) -> impl Iterator<Item = (EntityId, Millis)> {
        let locks = self.tables.iter().flat_map(|data| data.locks.iter());
        locks.filter_map(|(_, lock)| Some((lock.row?.entity?, *lock.written_at)))
    }

    /// Runs a statement and replies, or queues it behind a lock. Returns the keys that it has unlocked.
    pub(super) fn serve(&mut self, statement: Waiter, ctx: &mut Ctx) -> Vec<RowKey> {
        let id = statement.id();
        let outcome = statement.request.sql.run(&mut Tx {
            id,
            tables: &mut self.tables,
            locks: &mut self.locks,
            snapshots: &mut self.snapshots,
            log: &self.log,
            is_mysql: self.config.is_mysql(),
            stays_open: statement.request.opens,
            true_time: ctx.now(),
            now: ctx.wall(),
        });
        ctx.about(statement.caller.entity);
        if let Some(entity) =
            statement.caller.entity.filter(|_| self.config.is_mysql() && statement.request.opens)
        {
            self.gap_owners.insert(id, entity);
        }
        let mut result = match outcome {
            Ok(result) => result,
            Err(Blocked(lock)) => {
                return self.wait(Waiter { since: ctx.now(), ..statement }, lock, ctx);
            }
        };
        let Waiter { caller, request, .. } = statement;
        let mut commits = false;
        let freed = match request.end {
            TransactionEnd::StayOpen => Vec::new(),
            TransactionEnd::Commit => {
                commits = self.has_writes(id);
                self.end_transaction(id, true, ctx)
            }
            TransactionEnd::CommitIfChanged => {
                commits = result.count > 0;
                self.end_transaction(id, commits, ctx)
            }
            TransactionEnd::Prepare(entity) => {
                self.locks.transfer(&mut self.tables, id, TxId::Prepared(entity));
                self.end_transaction(id, false, ctx)
            }
            TransactionEnd::FinishPrepared { entity, commit } => {
                let is_prepared = self.locks.rows.contains(&TxId::Prepared(entity));
                commits = commit && is_prepared;
                result = QueryResult::changed(is_prepared);
                self.end_transaction(TxId::Prepared(entity), commit, ctx)
            }
        };
        ctx.about(caller.entity).send(caller.reply("result", result));
        if commits {
            ctx.annotate(&Event::Committed);
        }
        freed
    }

    fn has_writes(&self, transaction: TxId) -> bool {
        let is_written = |&(position, id): &RowKey| self.tables[position].is_changed(id);
        self.locks.rows.get(&transaction).is_some_and(|held| held.iter().any(is_written))
    }

    /// Commits or rolls back a transaction, and returns the keys that it had locked.
    pub(super) fn end_transaction(
        &mut self,
        transaction: TxId,
        commit: bool,
        ctx: &mut Ctx,
    ) -> Vec<RowKey> {
        self.snapshots.remove(&transaction);
        self.gap_owners.remove(&transaction);
        let mut held = self.locks.rows.remove(&transaction).unwrap_or_default();
        let mut changes = Vec::new();
        for &key in &held {
            let after = self.tables[key.0].locks.remove(&key.1).expect("a held row is locked").row;
            if commit {
                changes.extend(self.commit_row(key, after, ctx));
            }
        }
        if self.config.is_mysql() {
            self.inherit_gaps(&held);
        }
        if !changes.is_empty() {
            self.log.append(Commit { at: ctx.now(), changes });
        }
        held.append(&mut self.locks.release(transaction));
        held
    }

    /// Returns the change, if there is one and it is to be logged.
    fn commit_row(&mut self, key: RowKey, row: Option<Row>, ctx: &mut Ctx) -> Option<LoggedChange> {
        let data = &mut self.tables[key.0];
        let change = data.commit(key.1, row);
        if change.before == row {
            return None;
        }
        (data.table.on_commit)(&change, ctx);
        for snapshot in self.snapshots.values_mut().filter(|snapshot| !snapshot.contains(&key)) {
            snapshot.insert(key, change.before);
        }
        let keeps_log = self.config.keeps_log || self.config.replica.is_some();
        keeps_log.then_some(LoggedChange { key, row, is_insert: change.before.is_none() })
    }

    /// When a row goes, InnoDB turns each lock that was waiting for it into a lock on the gap. That is
    /// why two inserts that waited for a third deadlock if it rolls back.
    fn inherit_gaps(&mut self, freed: &[RowKey]) {
        for key in freed.iter().filter(|(table, id)| !self.tables[*table].committed.contains(id)) {
            for waiter in self.waiting.get(key).into_iter().flatten() {
                self.locks.lock_gap(&self.tables, waiter.id(), *key);
            }
        }
    }

    fn receive(&mut self, envelope: &Envelope, ctx: &mut Ctx) -> Vec<RowKey> {
        if let Some(commits) = envelope.get() {
            self.apply(commits);
        }
        let Some(request) = envelope.get::<SqlRequest>() else { return Vec::new() };
        self.serve(
            Waiter { caller: envelope.caller(), request: request.clone(), since: ctx.now() },
            ctx,
        )
    }
}

impl Node for Database {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let freed = match input {
            Input::Start => {
                if let Some(replica) = self.config.replica {
                    ctx.watch(replica.role);
                    ctx.every(Job::new(REPLICATE, 1).reconnecting_to(replica.role));
                }
                return self.restart_replication();
            }
            Input::Peer(..) => return self.restart_replication(),
            Input::Job(REPLICATE) => return self.replicate(ctx),
            Input::Job(TIME_OUT) => self.time_out(ctx),
            Input::Message(envelope) => self.receive(envelope, ctx),
            Input::Timer(data) => {
                data.get().map_or(Vec::new(), |&DeadlockCheck(id)| self.break_deadlock(id, ctx))
            }
            Input::Hangup(session) => {
                let awaited = self.stop_waiting(TxId::Session(session));
                let mut freed = self.end_transaction(TxId::Session(session), false, ctx);
                freed.extend(awaited.map(|(key, _)| key));
                freed
            }
            _ => return,
        };
        self.resume_waiters(freed, ctx);
        if self.config.is_mysql() {
            ctx.alarm(TIME_OUT, self.next_timeout().map(|(at, _)| at));
        }
    }

    fn next_work_at(&self, _replicate: &'static str, peek: &Peek) -> Option<Millis> {
        self.next_replication(peek)
    }

    /// A commit is flushed before it is answered, so only the loss of the disk undoes one.
    fn crash(&mut self, loss: Loss) {
        let survives = |id: &TxId| loss < Loss::Disk && matches!(id, TxId::Prepared(_));
        self.waiting.clear();
        self.snapshots.clear();
        self.gap_owners.clear();
        self.locks.retain(&survives);
        if loss == Loss::Disk {
            self.log.lose();
            self.applied = 0;
        }
        for data in &mut self.tables {
            data.locks.retain(|_, lock| survives(&lock.holder));
            if loss == Loss::Disk {
                *data = TableData::new(data.table, *data.partial_index);
            }
        }
    }

    fn show(&self, view: &mut NodeView, _: &Peek) {
        view.panels.extend(
            self.tables.iter().filter(|data| !data.table.title.is_empty()).map(TableData::panel),
        );
        let prepared: Vec<_> = self.locks.rows.iter().filter_map(|(id, _)| id.prepared()).collect();
        let waiters = self
            .waiting
            .iter()
            .flat_map(|(_, waiters)| waiters)
            .filter_map(|waiter| waiter.caller.entity);
        let gap_holders: Vec<_> =
            self.locks.gap_holders().filter_map(|id| self.gap_owners.get(&id).copied()).collect();
        let lane = |entities: &[EntityId]| {
            let cell = |position: usize| Cell::of(entities[position], Tone::Tentative);
            (!entities.is_empty()).then(|| Body::Lanes(vec![Lane::tail(entities.len(), cell)]))
        };
        view.panels.extend(
            lane(&prepared).map(|body| Panel::stored("panel.prepared", "XA RECOVER", body)),
        );
        view.panels.extend(
            lane(&gap_holders).map(|body| Panel::in_memory("panel.gap-locks", "X,GAP", body)),
        );
        view.panels.extend(
            lane(&waiters.collect::<Vec<_>>())
                .map(|body| Panel::in_memory("panel.lock-waiters", "", body)),
        );
    }
}
