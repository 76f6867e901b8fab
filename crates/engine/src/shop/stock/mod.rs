//! The stock service's own code: what it does with a delivery, whichever broker brought it.

use super::Shop;
use super::brokers::Letter;
use super::judge::Fact;
use super::settings::uses_broker;
use super::tables::MoveStock;
use crate::cast::{NodeId, Role};
use crate::choices;
use crate::database::{self, Answer, Insert, Row, Table};
use crate::kernel::{Exception, Node, Routine, Scope, Step};
use crate::scenario::common::MOST_INSTANCES;
use crate::scenario::{Part, Scenario, Setting};
use crate::time::Millis;

choices! {
    pub enum Dedupe { None = "none", UniqueKey = "unique-key" }
}

choices! {
    pub enum DedupeBy { OrderId = "order-id", MessageId = "message-id" }
}

pub const STOCK_DB: NodeId = Role::StockDb.first();
pub const SOLD_OUT: Exception = Exception("exception.sold-out");

pub static DEDUPE: Setting<Dedupe> = Setting::choice("stock.dedupe", Dedupe::NAMES).when(uses_broker);
pub static DEDUPE_BY: Setting<DedupeBy> = Setting::choice("stock.dedupe_by", DedupeBy::NAMES)
    .when(|scenario| uses_broker(scenario) && scenario.get(&DEDUPE) != Dedupe::None);
pub static INSTANCES: Setting<u32> = Setting::number("stock.instances", 1, MOST_INSTANCES).or(1).when(uses_broker);
pub static QUEUES: Setting<u32> = Setting::number("stock.queues", 1, 64).or(4).when(uses_broker);
pub static THREADS: Setting<u32> =
    Setting::number("stock.threads", 1, 1_000).or(20).real("consumeThreadMin").when(uses_broker);
pub static TAKES: Setting<Millis> = Setting::duration("stock.takes").or(50).when(uses_broker);
/// Absent means the broker's own default.
pub static MAX_RETRIES: Setting<Option<u32>> =
    Setting::number("stock.max_retries", 0, 1_000_000).real("maxReconsumeTimes").when(uses_broker);
/// Absent means that it never runs out.
pub static UNITS: Setting<Option<i64>> = Setting::number("stock.units", 0, 1_000_000).when(uses_broker);

pub static PART: Part = Part {
    settings: &[
        &DEDUPE.spec,
        &DEDUPE_BY.spec,
        &INSTANCES.spec,
        &QUEUES.spec,
        &THREADS.spec,
        &TAKES.spec,
        &MAX_RETRIES.spec,
        &UNITS.spec,
    ],
    routines: &[&NO_DEDUPE, &UNIQUE_KEY],
    ..Part::EMPTY
};

static CONSUMED: Table = Table {
    name: "consume_record",
    title: "panel.consumed",
    columns: &["unique_key"],
    show: |_, row| vec![row.order().into()],
    on_commit: |_, _| {},
};

pub(super) fn install(shop: &mut Shop) {
    if shop.scenario.get(&DEDUPE) != Dedupe::None {
        shop.stock_tables.push(&CONSUMED);
    }
}

/// Adds the stock service's instances, each of which is a broker's consumer.
pub fn add_instances<N: Node + Clone>(shop: &mut Shop, consumer: impl Fn(u32) -> N) {
    for instance in 0..shop.scenario.get(&INSTANCES) {
        shop.blueprint.add(Role::Stock, consumer(instance));
    }
}

/// The listener. It takes a [`Letter`] as a local, and returns if the message is done with or else throws.
pub fn handler(scenario: &Scenario) -> &'static Routine {
    if super::outbox::wants_receipts(scenario) { &super::outbox::WITH_RECEIPT } else { bare_handler(scenario) }
}

/// The listener, less the receipt that an outbox may ask for.
pub(super) fn bare_handler(scenario: &Scenario) -> &'static Routine {
    match scenario.get(&DEDUPE) {
        Dedupe::None => &NO_DEDUPE,
        Dedupe::UniqueKey => &UNIQUE_KEY,
    }
}

fn dedupe_key(scope: &Scope) -> u64 {
    let letter: Letter = scope.var();
    letter.order.key() << 32 | u64::from(letter.id)
}

const RECEIVE: Step = Step::plain("receive", |scope| Fact::Delivered.of(scope.order(), scope));

const WORK: Step = Step::plain("work", |scope| scope.sleep(scope.get(&TAKES)));

const DEDUCT: Step = Step::new("deduct", |scope| {
    let deduct = MoveStock { order: scope.order(), sold: 1, reserved: 0, units: scope.get(&UNITS) };
    database::execute_and_commit(scope, STOCK_DB, deduct);
})
.then(|scope| match scope.reply::<Answer>().row().map(|row| row.values[0]) {
    None => scope.throw(SOLD_OUT),
    Some(1) => _ = scope.tell("stock.deducted").toward(STOCK_DB),
    Some(times) => _ = scope.tell("stock.deducted-again").toward(STOCK_DB).with("times", times),
});

static NO_DEDUPE: Routine = Routine { name: "no-dedupe", role: Role::Stock, steps: &[RECEIVE, WORK, DEDUCT] };

static UNIQUE_KEY: Routine = Routine {
    name: "unique-key",
    role: Role::Stock,
    steps: &[
        RECEIVE,
        Step::new("dedupe", |scope| {
            let insert = Insert(&CONSUMED, dedupe_key(scope), Row::of(scope.order(), 0));
            database::execute(scope, STOCK_DB, insert);
        })
        .then(|scope| {
            if scope.reply::<Answer>().count == 0 {
                scope.tell("stock.duplicate-key").toward(STOCK_DB);
                scope.finish();
            }
        }),
        WORK,
        DEDUCT,
    ],
};
