//! How the consumer recognises a message that it has handled: the values of `stock.dedupe`.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Routine, Scope, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database::{
    Blocked, Insert, QueryResult, ReadForUpdate, Row, Sql, Table, Tx,
};
use halfwheel_systems::redis::{Command, Key, Reply};
use halfwheel_systems::{Message, database, redis};

use super::work::{DEDUCT, WORK};
use super::{own_database, tell_of_database};
use crate::model::facts::AttemptOutcome;
use crate::role;
use crate::settings::database::is_mysql;
use crate::settings::stock::{
    DEDUPE, DEDUPE_BY, DELETE_ON_ERROR, Dedupe, DedupeBy, KEY, KeyPlace, REDIS_TTL,
};

const REDIS: NodeId = role::REDIS.first();

pub(super) fn policy(scenario: &Scenario) -> &'static Routine {
    match scenario.get(&DEDUPE) {
        Dedupe::None => &NO_DEDUPE,
        Dedupe::UniqueKey if scenario.get(&KEY) == KeyPlace::Last => &UNIQUE_KEY_LAST,
        Dedupe::UniqueKey => &UNIQUE_KEY,
        Dedupe::LookThenWrite => &LOOK_THEN_WRITE,
        Dedupe::LockThenWrite => &LOCK_THEN_WRITE,
        Dedupe::RedisFirst => &REDIS_FIRST,
        Dedupe::RedisThenUniqueKey => &REDIS_THEN_UNIQUE_KEY,
        Dedupe::UniqueKeyThenRedis => &UNIQUE_KEY_THEN_REDIS,
    }
}

pub(super) fn table(dedupe: Dedupe) -> Option<&'static Table> {
    match dedupe {
        Dedupe::None | Dedupe::RedisFirst => None,
        Dedupe::LookThenWrite => Some(&UNINDEXED),
        Dedupe::UniqueKey
        | Dedupe::LockThenWrite
        | Dedupe::RedisThenUniqueKey
        | Dedupe::UniqueKeyThenRedis => Some(&CONSUMED),
    }
}

static CONSUMED: Table = Table {
    name: "consume_record",
    title: "panel.consumed",
    columns: &["unique_key"],
    show: |_, row| vec![row.entity().into()],
    on_commit: |_, _| {},
};

/// [`CONSUMED`] with no unique index. The rows for one key have the ids from that key up.
static UNINDEXED: Table =
    Table { title: "panel.consumed-unindexed", columns: &["key"], ..CONSUMED };

/// The room that each key leaves for its repeats in [`UNINDEXED`].
const ROWS_PER_KEY: u64 = 1 << 16;

/// What the service recognises the message by. The id may be there for another service's sake.
fn dedupe_key(scope: &Scope) -> Key {
    let message: Message = scope.var();
    let id = if scope.get(&DEDUPE_BY) == DedupeBy::MessageId { message.id } else { 0 };
    let prefix = role::consumer_index(scope.me.role).map_or(0, |index| index as u8 + 1);
    Key { entity: message.key, id, prefix }
}

fn row_id(key: Key) -> u64 {
    (key.entity.key() << 32 | u64::from(key.id)) * ROWS_PER_KEY
}

#[derive(Hash)]
struct FindRecord(Key);

impl Sql for FindRecord {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let first = row_id(self.0);
        Ok(QueryResult { count: 0, rows: tx.select_range(&UNINDEXED, first..first + ROWS_PER_KEY) })
    }
}

/// With no unique index, an insert neither waits nor fails.
#[derive(Hash)]
struct AddRecord(Key);

impl Sql for AddRecord {
    fn name(&self) -> &'static str {
        "insert"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let mut id = row_id(self.0);
        while tx.read(&UNINDEXED, id).is_some() || tx.is_locked_by_another(&UNINDEXED, id) {
            id += 1;
        }
        tx.write(&UNINDEXED, id, Some(Row::of(self.0.entity, 0)))
            .map(|()| QueryResult::changed(true))
    }
}

/// Takes the message for a duplicate, and so returns with success.
fn skip(scope: &mut Scope, key: &'static str, store: NodeId) {
    scope.tell(key).toward(store);
    AttemptOutcome::Skipped.log(scope);
    scope.finish();
}

const fn insert_key(name: &'static str) -> Step {
    Step::new(name, |scope| {
        let insert = Insert(&CONSUMED, row_id(dedupe_key(scope)), Row::of(scope.entity(), 0));
        database::execute(scope, own_database(scope), insert);
    })
    .then(|scope| {
        if scope.reply::<QueryResult>().count == 0 {
            skip(scope, "stock.duplicate-key", own_database(scope));
        }
    })
}

fn set_key(scope: &Scope) -> Command {
    Command::SetIfAbsent { key: dedupe_key(scope), ttl: scope.get(&REDIS_TTL) }
}

const CLAIM_IN_REDIS: Step = Step::new("dedupe", |scope| {
    let set = set_key(scope);
    redis::call(scope, REDIS, set);
})
.then(|scope| {
    if scope.reply::<Reply>().count == 0 {
        return skip(scope, "stock.key-in-redis", REDIS);
    }
    let ttl = Arg::duration(scope.get(&REDIS_TTL));
    scope.tell("stock.key-set").toward(REDIS).with("ttl", ttl);
});

const RETURN: Step = Step::plain("return", |scope| scope.finish());

/// Follows a failure of the work that a key in Redis has already vouched for.
const CLEAN_UP: Step = Step::plain("clean-up", |scope| {
    scope.hang_up();
    if scope.get(&DELETE_ON_ERROR) {
        scope.run(&DELETE_KEY);
    }
})
.then(|scope| scope.throw(scope.caught().expect("only a failure leads here")));

pub(super) static DELETE_KEY: Routine = Routine {
    name: "delete-key",
    steps: &[Step::new("delete-key", |scope| {
        let delete = Command::Delete(dedupe_key(scope));
        redis::call(scope, REDIS, delete);
    })
    .then(|scope| _ = scope.tell("stock.key-deleted").toward(REDIS))],
};

pub(super) static NO_DEDUPE: Routine = Routine { name: "no-dedupe", steps: &[WORK, DEDUCT] };

pub(super) static UNIQUE_KEY: Routine =
    Routine { name: "unique-key", steps: &[insert_key("dedupe"), WORK, DEDUCT] };

pub(super) static UNIQUE_KEY_LAST: Routine =
    Routine { name: "unique-key-last", steps: &[WORK, insert_key("dedupe"), DEDUCT] };

pub(super) static LOOK_THEN_WRITE: Routine = Routine {
    name: "consume-look-then-write",
    steps: &[
        Step::new("dedupe", |scope| {
            let find = FindRecord(dedupe_key(scope));
            database::query(scope, own_database(scope), find);
        })
        .then(|scope| match scope.reply::<QueryResult>().row() {
            Some(_) => skip(scope, "stock.record-found", own_database(scope)),
            None => _ = tell_of_database(scope, "stock.no-record"),
        }),
        WORK,
        Step::new("insert-key", |scope| {
            let add = AddRecord(dedupe_key(scope));
            database::execute(scope, own_database(scope), add);
        }),
        DEDUCT,
    ],
};

/// The unique key keeps this safe. On MySQL the read of an absent key locks its gap, so two handlers,
/// even of different orders, can deadlock on their inserts.
pub(super) static LOCK_THEN_WRITE: Routine = Routine {
    name: "consume-lock-then-write",
    steps: &[
        Step::new("dedupe", |scope| {
            let lock = ReadForUpdate(&CONSUMED, row_id(dedupe_key(scope)));
            database::execute(scope, own_database(scope), lock);
        })
        .then(|scope| match scope.reply::<QueryResult>().row() {
            Some(_) => skip(scope, "stock.record-found", own_database(scope)),
            None if is_mysql(scope.scenario()) => _ = tell_of_database(scope, "stock.gap-locked"),
            None => _ = tell_of_database(scope, "stock.nothing-to-lock"),
        }),
        WORK,
        insert_key("insert-key"),
        DEDUCT,
    ],
};

pub(super) static REDIS_FIRST: Routine = Routine {
    name: "redis-first",
    steps: &[CLAIM_IN_REDIS, WORK.catch("clean-up"), DEDUCT.catch("clean-up"), RETURN, CLEAN_UP],
};

pub(super) static REDIS_THEN_UNIQUE_KEY: Routine = Routine {
    name: "redis-then-unique-key",
    steps: &[
        CLAIM_IN_REDIS,
        insert_key("insert-key").catch("clean-up"),
        WORK.catch("clean-up"),
        DEDUCT.catch("clean-up"),
        RETURN,
        CLEAN_UP,
    ],
};

/// Redis is only a cache of what has committed, so the handler goes on without it.
pub(super) static UNIQUE_KEY_THEN_REDIS: Routine = Routine {
    name: "unique-key-then-redis",
    steps: &[
        Step::new("read-cache", |scope| {
            let get = Command::Get(dedupe_key(scope));
            redis::call_briefly(scope, REDIS, get);
        })
        .then(|scope| {
            if scope.reply::<Reply>().count > 0 {
                skip(scope, "stock.cache-hit", REDIS);
            }
        })
        .catch("dedupe"),
        insert_key("dedupe"),
        WORK,
        DEDUCT,
        Step::new("write-cache", |scope| {
            let set = set_key(scope);
            redis::call_briefly(scope, REDIS, set);
        })
        .then(|scope| _ = scope.tell("stock.cached").toward(REDIS))
        .catch("return"),
        RETURN,
    ],
};
