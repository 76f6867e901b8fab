//! The tables behind the `xMapper` beans, and the database of each service.
//!
//! A row's values are the hash of its key, and the kind and the content of its value. The key is 0 if
//! it is the id of the row's order, and the kind is 0 if the value is the key.

use std::sync::{Arc, Mutex, PoisonError};

use halfwheel_java::Value;
use halfwheel_sim::cast::{EntityId, NodeId, Role, Roster};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_spring::Entry;
use halfwheel_systems::database::{Row, Table};

use super::{Context, Runtime, cells, order_in_key};
use crate::intern::intern;
use crate::role;
use crate::settings::code::{self, Code};

/// The text key of the title of a reader's table, whose panel goes by the table's name.
pub const OWN_TABLE: &str = "panel.own-table";
pub const CONSUME_RECORD: &str = "consume_record";
pub const TRANSACTION_LOG: &str = "transaction_log";
/// The one table with no unique index. The rows for one key have the ids from that key's up.
pub const UNINDEXED_RECORD: &str = "unindexed_record";
pub const ROWS_PER_KEY: u64 = 1 << 16;

static CONSUMED: Table = Table {
    name: CONSUME_RECORD,
    title: "panel.consumed",
    columns: &["unique_key"],
    show: |_, row| vec![row.entity().into()],
    on_commit: |_, _| {},
};

static UNINDEXED: Table =
    Table { title: "panel.consumed-unindexed", columns: &["key"], ..CONSUMED };

static LOG: Table = Table {
    name: TRANSACTION_LOG,
    title: "panel.transaction-log",
    columns: &["tx_id", "state"],
    show,
    on_commit: |_, _| {},
};

/// A table that the reader's code names.
#[derive(Clone, Copy)]
pub struct OwnTable {
    pub table: &'static Table,
    pub database: NodeId,
}

pub fn own_database(service: Role) -> NodeId {
    match service {
        role::STRANGER => role::STRANGER_DB.first(),
        _ if service == role::STOCK || role::consumer_index(service).is_some() => {
            role::database_of(service)
        }
        _ => role::ORDERS_DB.first(),
    }
}

/// The stranger runs the order service's code on a database of its own.
pub fn as_seen_by(service: Role, database: NodeId) -> NodeId {
    if service == role::STRANGER && database.role == role::ORDERS_DB {
        own_database(service)
    } else {
        database
    }
}

/// A table of the built-in code's. If the reader's code uses it too, it shows their keys and values.
pub fn named(name: &str, scenario: &Scenario) -> &'static Table {
    let is_own = code::own(scenario)
        .is_some_and(|code| code.usage.tables.iter().any(|table| table.name == name));
    if is_own { own_table(name) } else { built_in(name) }
}

fn built_in(name: &str) -> &'static Table {
    match name {
        CONSUME_RECORD => &CONSUMED,
        UNINDEXED_RECORD => &UNINDEXED,
        _ => &LOG,
    }
}

/// A database knows a table by its address, so there is one for each name.
fn own_table(name: &str) -> &'static Table {
    static TABLES: Mutex<Vec<&Table>> = Mutex::new(Vec::new());
    let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(table) = tables.iter().find(|table| table.name == name) {
        return table;
    }
    let table = Table { name: intern(name), title: OWN_TABLE, columns: &["key", "value"], ..LOG };
    tables.push(Box::leak(Box::new(table)));
    tables[tables.len() - 1]
}

pub(super) fn own_tables(code: &Code, scenario: &Scenario) -> Vec<OwnTable> {
    let place = |name: &str| {
        let first = |must_write: bool| {
            let uses = |entry: &&Entry| {
                entry
                    .usage
                    .tables
                    .iter()
                    .any(|table| table.name == name && (table.writes || !must_write))
            };
            code.own_entries().filter(uses).find_map(|entry| code.service_of(entry, scenario))
        };
        let of_built_in = match name {
            CONSUME_RECORD | UNINDEXED_RECORD => Some(role::STOCK),
            TRANSACTION_LOG => Some(role::ORDERS),
            _ => None,
        };
        let service = first(true).or(of_built_in).or_else(|| first(false)).unwrap_or(role::ORDERS);
        OwnTable { table: own_table(name), database: own_database(service) }
    };
    code.usage.tables.iter().map(|table| place(&table.name)).collect()
}

impl Runtime {
    /// The built-in code keeps its tables in the database of whichever service runs it.
    pub fn table(&self, name: &str, service: Role, is_built_in: bool) -> Option<OwnTable> {
        let own = self.tables.iter().find(|own| own.table.name == name);
        if is_built_in {
            let table = own.map_or_else(|| built_in(name), |own| own.table);
            return Some(OwnTable { table, database: own_database(service) });
        }
        own.map(|own| OwnTable { database: as_seen_by(service, own.database), ..*own })
    }
}

/// Where a key is in its table. Keys are in the order of their orders, which decides what a gap is.
#[derive(Clone, Copy, Hash)]
pub struct RowKey {
    pub id: u64,
    pub order: Option<EntityId>,
    is_order_id: bool,
}

impl RowKey {
    pub fn of(key: &str, context: &Context) -> Self {
        const NO_ORDER: u64 = 0xFFFE;
        let found = order_in_key(key, context);
        let message = found.and_then(|(_, message)| message);
        let within = message.map_or_else(
            || cells::hash(key) as u64 >> 17 | 1 << 47,
            |id| u64::from(id) * ROWS_PER_KEY,
        );
        let order = found.map(|(order, _)| order);
        Self {
            id: order.map_or(NO_ORDER, EntityId::key) << 48 | within,
            order,
            is_order_id: message == Some(0),
        }
    }

    /// `author` is the order for whose sake a key that names none is written.
    pub fn row(self, key: &Arc<str>, value: &Value, author: Option<EntityId>) -> Row {
        let (kind, content) =
            if value.as_str() == Some(key) { (0, 0) } else { cells::cell_of(value) };
        let key = if self.is_order_id { 0 } else { cells::keep(key) };
        Row { entity: self.order.or(author), values: [key, kind, content] }
    }
}

pub fn key_in(row: &Row, roster: &Roster) -> Value {
    if row.values[0] == 0 { roster.label(row.entity()) } else { cells::text(row.values[0]) }.into()
}

pub fn value_of(row: &Row, roster: &Roster) -> Value {
    let [_, kind, content] = row.values;
    if kind == 0 { key_in(row, roster) } else { cells::value_in((kind, content)) }
}

pub fn shown(value: &Value) -> Arg {
    match value.primitive() {
        Some(primitive) => Arg::Text(primitive.to_string()),
        None => Arg::excerpt(value.as_str().unwrap_or("null")),
    }
}

fn show(_: u64, row: &Row) -> Vec<Arg> {
    let [key, kind, content] = row.values;
    vec![
        if key == 0 { row.entity().into() } else { Arg::excerpt(&cells::text(key)) },
        if kind == 0 { Arg::Name("") } else { shown(&cells::value_in((kind, content))) },
    ]
}
