//! Any other `xMapper`: a table of keys and values. Each method's first arguments are the table's
//! name and the key.

use halfwheel_java::{Reply, Value};
use halfwheel_sim::trace::Arg;
use halfwheel_spring::MistakeKind;
use halfwheel_spring::built_in::Flag;
use halfwheel_systems::database::{
    Blocked, Delete, Insert, QueryResult, Read, ReadForUpdate, Row, Sql, Table, Tx,
};

use super::sql;
use crate::java::tables::{self, OwnTable, ROWS_PER_KEY, RowKey, UNINDEXED_RECORD};
use crate::java::{self, Call, Context, Native, Observer, Start, reply};
use crate::role;
use crate::settings::database::is_mysql;

/// The most bytes in a key or a value, of a table or of Redis.
const MAX_BYTES: usize = 4_096;

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.insert", |call| {
        let is_consumer = tables::own_database(call.scope.me.role).role != role::ORDERS_DB;
        start(call, if is_consumer { &["insert-key"] } else { &[] })
    })
    .act(|call| {
        let (OwnTable { table, database }, key) = (table(call), key(call));
        let Value::String(text) = &call.arguments[1] else {
            unreachable!("the bean makes a key text")
        };
        let row = key.row(text, &call.arguments[2], call.scope.entity_if_any());
        if is_unindexed(call.arguments) {
            sql::write(call, database, AddRecord(table, key.id, row));
        } else {
            sql::write(call, database, Insert(table, key.id, row));
        }
    })
    .then(|call| {
        let result = sql::result(call);
        let (is_new, throws) = (result.count > 0, call.flag(3));
        if !is_new && throws {
            sql::met_error(call);
        }
        call.state.duplicate = result.row().filter(|_| !throws);
        let duplicate = if throws { "java.duplicate-key" } else { "java.insert-ignored" };
        tell(call, call.key(is_new, ["java.inserted", duplicate]), false, None);
        reply(is_new)
    })
    .failed(sql::failed)
    .observed(|observer, arguments| {
        let is_ignored =
            !is_unindexed(arguments) && observed_row(observer, arguments, false).is_some();
        is_ignored.then(|| reply(false))
    }),
    Native::new("$Shop.select", |call| {
        let duplicate =
            call.state.duplicate.take().filter(|_| call.mark().flag == Some(Flag::AnsweredAlready));
        match duplicate.map(|row| (row, table(call).database)) {
            Some((row, database)) if sql::source(call, database) == database => {
                Start::Reply(value_of(Some(row), &call.context()))
            }
            _ => start(call, &[]),
        }
    })
    .act(|call| {
        let (OwnTable { table, database }, RowKey { id, .. }) = (table(call), key(call));
        match call.flag(2) {
            _ if is_unindexed(call.arguments) => sql::read(call, database, FindRecord(table, id)),
            true => sql::write(call, database, ReadForUpdate(table, id)),
            false => sql::read(call, database, Read(table, id)),
        }
    })
    .then(selected)
    .failed(sql::failed)
    .observed(|observer, arguments| {
        let is_plain = arguments[2].primitive() == Value::from(false).primitive();
        Some(value_of(observed_row(observer, arguments, is_plain), &observer.context()))
    }),
    Native::new("$Shop.selectByValue", |call| start_on_table(call, &[]))
        .act(|call| {
            let OwnTable { table, database } = table(call);
            sql::read(call, database, ReadByValue(table, java::cell_of(&call.arguments[1])));
        })
        .then(|call| {
            let rows = sql::result(call).rows;
            if call.scope.entity_if_any().is_none() {
                call.turn_to(rows.first().and_then(|(_, row)| row.entity));
            }
            let OwnTable { table, database } = table(call);
            let (source, value) = (sql::source(call, database), tables::shown(&call.arguments[1]));
            let told = if rows.is_empty() {
                call.scope.note("java.scanned")
            } else {
                call.scope.tell("java.scanned")
            };
            told.toward(source)
                .with("table", table.name)
                .with("value", value)
                .with("count", rows.len());
            keys_of(rows.iter(), &call.context())
        })
        .failed(sql::failed)
        .observed(|observer, arguments| {
            let OwnTable { table, database } =
                observer.runtime.table(arguments[0].as_str()?, observer.service, false)?;
            let cell = java::cell_of(&arguments[1]);
            let rows = observer
                .database(database, true)
                .into_iter()
                .flat_map(|database| database.rows(table, 0));
            Some(keys_of(rows.filter(|(_, row)| holds(row, cell)), &observer.context()))
        }),
    Native::new("$Shop.update", |call| start(call, &[]))
        .act(|call| {
            let (OwnTable { table, database }, RowKey { id, .. }) = (table(call), key(call));
            let from =
                Some(&call.arguments[2]).filter(|from| **from != Value::Null).map(java::cell_of);
            sql::write(
                call,
                database,
                Update { table, id, from, to: java::cell_of(&call.arguments[3]) },
            );
        })
        .then(|call| {
            let count = sql::result(call).count;
            let to = tables::shown(&call.arguments[3]);
            tell(call, call.key(count > 0, ["java.updated", "java.not-updated"]), false, Some(to));
            reply(count as i32)
        })
        .failed(sql::failed)
        .observed(|observer, arguments| {
            let matches =
                |row: Row| arguments[2] == Value::Null || holds(&row, java::cell_of(&arguments[2]));
            (!observed_row(observer, arguments, false).is_some_and(matches)).then(|| reply(0))
        }),
    Native::new("$Shop.delete", |call| start(call, &[]))
        .act(|call| {
            let (OwnTable { table, database }, RowKey { id, .. }) = (table(call), key(call));
            sql::write(call, database, Delete(table, id));
        })
        .then(|call| {
            let count = sql::result(call).count;
            tell(call, call.key(count > 0, ["java.deleted", "java.not-deleted"]), false, None);
            reply(count as i32)
        })
        .failed(sql::failed)
        .observed(|observer, arguments| {
            observed_row(observer, arguments, false).is_none().then(|| reply(0))
        }),
];

pub(super) fn refuse_long_text(call: &Call) -> Option<Start> {
    let is_long = |value: &Value| value.as_str().is_some_and(|text| text.len() > MAX_BYTES);
    call.arguments.iter().any(is_long).then_some(Start::Refuse(MistakeKind::LongValue(MAX_BYTES)))
}

fn find_table(call: &Call) -> Option<OwnTable> {
    call.runtime.table(call.text(0)?, call.scope.me.role, call.is_built_in())
}

fn table(call: &Call) -> OwnTable {
    find_table(call).expect("the call has begun")
}

fn key(call: &Call) -> RowKey {
    key_in(call.arguments, &call.context())
}

fn key_in(arguments: &[Value], context: &Context) -> RowKey {
    let mut key = RowKey::of(arguments[1].as_str().unwrap_or_default(), context);
    if is_unindexed(arguments) {
        key.id -= key.id % ROWS_PER_KEY;
    }
    key
}

fn is_unindexed(arguments: &[Value]) -> bool {
    arguments[0].as_str() == Some(UNINDEXED_RECORD)
}

fn start(call: &mut Call, aliases: &'static [&'static str]) -> Start {
    if !call.is_built_in() {
        call.turn_to(key(call).order);
    }
    start_on_table(call, aliases)
}

fn start_on_table(call: &mut Call, aliases: &'static [&'static str]) -> Start {
    match find_table(call) {
        Some(own) => {
            refuse_long_text(call).unwrap_or_else(|| sql::start(call, own.database, aliases))
        }
        None => Start::Refuse(MistakeKind::HiddenTable(call.text(0).unwrap_or_default().into())),
    }
}

fn tell(call: &mut Call, key: Option<&'static str>, is_plain_read: bool, value: Option<Arg>) {
    if key.is_none() {
        return;
    }
    let OwnTable { table, database } = table(call);
    let store = if is_plain_read { sql::source(call, database) } else { database };
    let row_key = (!call.is_built_in()).then(|| tables::shown(&call.arguments[1]));
    if let Some((told, row_key)) = call.tell(key, store).zip(row_key) {
        told.with("table", table.name)
            .with("key", row_key)
            .with("value", value.unwrap_or(Arg::Name("")));
    }
}

fn selected(call: &mut Call) -> Reply {
    let (row, locks) = (sql::result(call).row(), call.flag(2));
    let locks_gap =
        row.is_none() && locks && call.state.is_statement_open && is_mysql(call.scope.scenario());
    let value = row.map(|row| tables::value_of(&row, &call.scope.cast().entities));
    let has_value = row.is_some_and(|row| row.values[1] != 0);
    let key = match (locks_gap, call.is_built_in()) {
        (true, true) => Some("stock.gap-locked"),
        (true, false) => Some("java.gap-locked"),
        _ => call.key(
            row.is_some(),
            [if has_value { "java.row-read" } else { "java.row-found" }, "java.no-row"],
        ),
    };
    tell(call, key, !locks, value.as_ref().filter(|_| key.is_some()).map(tables::shown));
    reply(value)
}

fn value_of(row: Option<Row>, context: &Context) -> Reply {
    reply(row.map(|row| tables::value_of(&row, context.roster)))
}

fn keys_of<'r>(rows: impl Iterator<Item = &'r (u64, Row)>, context: &Context) -> Reply {
    Reply::Array(rows.map(|(_, row)| tables::key_in(row, context.roster)).collect())
}

fn observed_row(observer: &Observer, arguments: &[Value], is_plain_read: bool) -> Option<Row> {
    let OwnTable { table, database } =
        observer.runtime.table(arguments[0].as_str()?, observer.service, false)?;
    observer
        .database(database, is_plain_read)?
        .row(table, key_in(arguments, &observer.context()).id)
}

fn holds(row: &Row, cell: (i64, i64)) -> bool {
    java::are_equal((row.values[1], row.values[2]), cell)
}

#[derive(Hash)]
struct ReadByValue(&'static Table, (i64, i64));

impl Sql for ReadByValue {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let mut rows = tx.select_all(self.0);
        rows.retain(|(_, row)| holds(row, self.1));
        Ok(QueryResult { count: 0, rows })
    }
}

#[derive(Hash)]
struct Update {
    table: &'static Table,
    id: u64,
    from: Option<(i64, i64)>,
    to: (i64, i64),
}

impl Sql for Update {
    fn name(&self) -> &'static str {
        "update"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let change = |row: Row| {
            let changed = Row { values: [row.values[0], self.to.0, self.to.1], ..row };
            self.from.is_none_or(|from| holds(&row, from)).then_some(changed)
        };
        tx.update(self.table, self.id, &change).map(QueryResult::changed)
    }
}

#[derive(Hash)]
struct FindRecord(&'static Table, u64);

impl Sql for FindRecord {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult { count: 0, rows: tx.select_range(self.0, self.1..self.1 + ROWS_PER_KEY) })
    }
}

/// With no unique index, an insert neither waits nor fails.
#[derive(Hash)]
struct AddRecord(&'static Table, u64, Row);

impl Sql for AddRecord {
    fn name(&self) -> &'static str {
        "insert"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let Self(table, mut id, row) = *self;
        while tx.read(table, id).is_some() || tx.is_locked_by_another(table, id) {
            id += 1;
        }
        tx.write(table, id, Some(row)).map(|()| QueryResult::changed(true))
    }
}
