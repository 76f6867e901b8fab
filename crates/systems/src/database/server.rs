//! The database server: it runs statements, ends transactions and queues those that wait for a
//! lock.

use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Blueprint, Caller, Ctx, Input, Loss, Node, Peek};
use halfwheel_sim::time::Millis;
use halfwheel_sim::view::{Body, Cell, Lane, NodeView, Panel, Tone};

use super::client::SqlRequest;
use super::table::TableData;
use super::transaction::{RowKey, TxId, position_of};
use super::{Blocked, PartialIndex, QueryResult, Row, Table, TransactionEnd, Tx};

/// What a database reports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A statement waits for a row that another transaction has locked.
    Blocked { table: &'static str, client: NodeId },
    /// The reply that is being sent is to a commit that changed something.
    Committed,
}

#[derive(Clone, Default, Hash)]
pub struct Database {
    tables: Vec<TableData>,
    /// The locks of each open or prepared transaction.
    transactions: Map<TxId, Vec<RowKey>>,
    /// The statements that wait for each locked row, in order of arrival.
    waiting: Map<RowKey, Vec<(Caller, SqlRequest)>>,
}

impl Database {
    pub fn install(
        blueprint: &mut Blueprint,
        role: Role,
        tables: &[&'static Table],
        partial_index: Option<PartialIndex>,
    ) {
        let tables = tables.iter().map(|table| TableData::new(table, partial_index)).collect();
        blueprint.add(role, Self { tables, ..Self::default() }).system = "database";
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

    /// Runs a statement and replies, or queues it behind a lock. Returns the rows that it has
    /// unlocked.
    fn serve(&mut self, caller: Caller, request: SqlRequest, ctx: &mut Ctx) -> Vec<RowKey> {
        let id = TxId::Session(caller.activation().expect("a routine makes every database call"));
        let mut held = self.transactions.remove(&id).unwrap_or_default();
        let tables = &mut self.tables;
        let others = &self.transactions;
        let outcome = request.sql.run(&mut Tx {
            id,
            tables,
            held: &mut held,
            others,
            true_time: ctx.now(),
            now: ctx.wall(),
        });
        if !held.is_empty() {
            self.transactions.insert(id, held);
        }
        ctx.about(caller.entity);
        let mut result = match outcome {
            Ok(result) => result,
            Err(Blocked(key)) => {
                ctx.emit(&Event::Blocked {
                    table: self.tables[key.0].table.name,
                    client: caller.node,
                });
                self.waiting.get_or_default(key).push((caller, request));
                return Vec::new();
            }
        };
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
                self.prepare(id, TxId::Prepared(entity));
                Vec::new()
            }
            TransactionEnd::FinishPrepared { entity, commit } => {
                let is_prepared = self.transactions.contains(&TxId::Prepared(entity));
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
        let is_written = |&(position, id): &RowKey| {
            let data = &self.tables[position];
            data.locks.get(&id).is_some_and(|lock| lock.row.as_ref() != data.committed.get(&id))
        };
        self.transactions.get(&transaction).is_some_and(|held| held.iter().any(is_written))
    }

    /// Moves a session's locks to a prepared transaction, which outlives the connection.
    fn prepare(&mut self, session: TxId, prepared: TxId) {
        for (position, id) in self.transactions.remove(&session).unwrap_or_default() {
            self.tables[position].locks.get_mut(&id).expect("a held row is locked").holder =
                prepared;
            self.transactions.get_or_default(prepared).push((position, id));
        }
    }

    /// Commits or rolls back a transaction, and returns the rows that it had locked.
    fn end_transaction(&mut self, transaction: TxId, commit: bool, ctx: &mut Ctx) -> Vec<RowKey> {
        let held = self.transactions.remove(&transaction).unwrap_or_default();
        for &(position, id) in &held {
            let data = &mut self.tables[position];
            let after = data.locks.remove(&id).expect("a held row is locked").row;
            if !commit {
                continue;
            }
            let change = data.commit(id, after);
            if change.before != after {
                (data.table.on_commit)(&change, ctx);
            }
        }
        held
    }

    /// Runs the statements that waited for these rows, until one of them takes the row again.
    fn resume_waiters(&mut self, mut freed: Vec<RowKey>, ctx: &mut Ctx) {
        while let Some(key) = freed.pop() {
            let mut waiters = self.waiting.remove(&key).unwrap_or_default().into_iter();
            while !self.tables[key.0].locks.contains(&key.1)
                && let Some((caller, request)) = waiters.next()
            {
                freed.append(&mut self.serve(caller, request, ctx));
            }
            if waiters.len() > 0 {
                self.waiting.insert(key, waiters.collect());
            }
        }
    }
}

impl Node for Database {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let freed = match input {
            Input::Message(envelope) => match envelope.get::<SqlRequest>() {
                Some(request) => self.serve(envelope.caller(), request.clone(), ctx),
                None => return,
            },
            Input::Hangup(session) => {
                for waiters in self.waiting.values_mut() {
                    waiters.retain(|(caller, _)| caller.activation() != Some(session));
                }
                self.waiting.retain(|_, waiters| !waiters.is_empty());
                self.end_transaction(TxId::Session(session), false, ctx)
            }
            _ => return,
        };
        self.resume_waiters(freed, ctx);
    }

    /// A commit is flushed before it is answered, so only the loss of the disk undoes one.
    fn crash(&mut self, loss: Loss) {
        let survives = |id: &TxId| loss < Loss::Disk && matches!(id, TxId::Prepared(_));
        self.waiting.clear();
        self.transactions.retain(|id, _| survives(id));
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
        let prepared: Vec<_> =
            self.transactions.iter().filter_map(|(id, _)| id.prepared()).collect();
        let waiters = self
            .waiting
            .iter()
            .flat_map(|(_, waiters)| waiters)
            .filter_map(|(caller, _)| caller.entity);
        let lane = |entities: &[EntityId]| {
            let cell = |position: usize| Cell::of(entities[position], Tone::Tentative);
            (!entities.is_empty()).then(|| Body::Lanes(vec![Lane::tail(entities.len(), cell)]))
        };
        view.panels.extend(
            lane(&prepared).map(|body| Panel::stored("panel.prepared", "XA RECOVER", body)),
        );
        view.panels.extend(
            lane(&waiters.collect::<Vec<_>>())
                .map(|body| Panel::in_memory("panel.lock-waiters", "", body)),
        );
    }
}
