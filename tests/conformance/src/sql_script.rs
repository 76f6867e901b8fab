//! Runs a script of SQL statements on the database model, as `drivers/halfwheel/sql` does on a real one.

use std::any::Any;
use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::kernel::{
    ActivationId, Blueprint, Checker, CheckerCtx, Ctx, Input, Locals, Loss, Node, Peek, Recorder,
    Routine, Scope, Step, Timing,
};
use halfwheel_sim::promise::{Finding, Promise};
use halfwheel_sim::scenario::{Scenario, duration};
use halfwheel_sim::time::{HOUR, Millis};
use halfwheel_systems::database::{
    self, Blocked, DEADLOCK, DEFAULT_LOCK_WAIT_TIMEOUT, Database, DatabaseConfig, Delete, Insert,
    Product, QueryResult, Read, ReadForUpdate, Row, Sql, Table, Tx,
};
use serde_json::{Value, json};

const LINE_EVERY: Millis = 600;
const DATABASE: NodeId = Role::at(0).first();
const CLIENT: NodeId = Role::at(1).first();

static TABLE: Table = Table::index("t");

#[derive(Clone, Hash)]
struct Line {
    number: usize,
    session: String,
    verb: String,
    key: u64,
}

/// One routine stands for each session's connection.
#[derive(Clone, Default, Hash)]
struct Client {
    /// The sessions that are between statements. One that has run and is not here is waiting.
    idle: BTreeMap<String, Option<ActivationId>>,
    results: BTreeMap<usize, (String, Millis)>,
}

impl Node for Client {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let Input::Script(data) = input else { return };
        let Some(line) = data.get::<Line>() else { return };
        match self.idle.insert(line.session.clone(), None) {
            None => _ = ctx.start(&SESSION, Locals::of(line.clone())),
            Some(Some(session)) => ctx.wake(session, line.clone()),
            Some(None) => _ = self.results.insert(line.number, ("busy".into(), ctx.now())),
        }
    }

    fn crash(&mut self, _: Loss) {}
}

static SESSION: Routine = Routine {
    name: "session",
    steps: &[
        Step::plain("execute", execute).then(read_result).catch("failed"),
        Step::plain("failed", |scope| {
            record(
                scope,
                if scope.caught() == Some(DEADLOCK) { "deadlock" } else { "timeout" }.into(),
            )
        }),
        Step::plain("idle", |scope| {
            let (session, id) = (scope.var::<Line>().session, scope.id);
            scope.node::<Client>().idle.insert(session, Some(id));
            scope.wait(None);
        })
        .then(|scope| {
            scope.set(scope.reply::<Line>());
            scope.goto("execute");
        }),
    ],
};

#[derive(Hash)]
struct Increment(u64);

impl Sql for Increment {
    fn name(&self) -> &'static str {
        "update"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        tx.update(&TABLE, self.0, &|row| Some(Row::of(row.entity(), row.values[0] + 1)))
            .map(QueryResult::changed)
    }
}

fn execute(scope: &mut Scope) {
    let Line { verb, key, .. } = scope.var();
    match verb.as_str() {
        "select" => _ = database::execute(scope, DATABASE, Read(&TABLE, key)),
        "lock" => _ = database::execute(scope, DATABASE, ReadForUpdate(&TABLE, key)),
        "insert" | "insert-ignore" => {
            _ = database::execute(scope, DATABASE, Insert(&TABLE, key, Row::of(EntityId(0), 0)))
        }
        "update" => _ = database::execute(scope, DATABASE, Increment(key)),
        "delete" => _ = database::execute(scope, DATABASE, Delete(&TABLE, key)),
        "commit" => _ = database::commit(scope, DATABASE),
        _ => _ = scope.hang_up(),
    }
}

fn read_result(scope: &mut Scope) {
    let result = match scope.var::<Line>().verb.as_str() {
        "rollback" => "0".into(),
        "select" | "lock" => scope
            .reply::<QueryResult>()
            .row()
            .map_or("none".into(), |row| row.values[0].to_string()),
        _ => scope.reply::<QueryResult>().count.to_string(),
    };
    record(scope, result);
    scope.goto("idle");
}

fn record(scope: &mut Scope, result: String) {
    let (number, now) = (scope.var::<Line>().number, scope.now());
    scope.node::<Client>().results.insert(number, (result, now));
}

#[derive(Clone, Hash)]
struct NoPromises;

impl Checker for NoPromises {
    fn promises(&self) -> Vec<Promise> {
        Vec::new()
    }

    fn listens_to(&self, _: &dyn Any) -> bool {
        false
    }

    fn observe(&mut self, _: &dyn Any, _: &mut CheckerCtx) {}

    fn assess(&self, _: &Peek, _: &mut Vec<Finding>) {}
}

fn product(scenario: &Value) -> Result<Product> {
    if scenario["database"] != "mysql" {
        return Ok(Product::PostgreSql);
    }
    let given = scenario["mysql"]["lock_wait_timeout"].as_str().map(duration::parse).transpose();
    let given = given.map_err(|error| anyhow!("bad lock_wait_timeout: {error:?}"))?;
    Ok(Product::MySql {
        lock_wait_timeout: given.map_or(DEFAULT_LOCK_WAIT_TIMEOUT, |millis| millis as Millis),
    })
}

fn parse(number: usize, text: &str) -> Option<Line> {
    let mut words = text.split(' ');
    let (session, verb) = (words.next()?.into(), words.next()?.into());
    Some(Line { number, session, verb, key: words.next().unwrap_or("0").parse().ok()? })
}

/// The result of each line, and when it came.
pub fn report(scenario: &Value) -> Result<Value> {
    let mut blueprint = Blueprint::new(NoPromises);
    let config = DatabaseConfig { product: product(scenario)?, ..DatabaseConfig::default() };
    let [server, client] = ["database", "client"].map(|name| blueprint.cast.declare_role(name));
    Database::install(&mut blueprint, server, &[&TABLE], config);
    blueprint.add(client, Client::default());

    let rows =
        scenario["rows"].as_array().into_iter().flatten().map(|key| format!("set-up insert {key}"));
    let set_up: Vec<_> = rows.chain(["set-up commit".into()]).collect();
    let script = scenario["script"].as_array().into_iter().flatten().filter_map(Value::as_str);
    for (number, text) in set_up.iter().map(String::as_str).chain(script).enumerate() {
        let at = match number.checked_sub(set_up.len()) {
            Some(line) => (line as Millis + 1) * LINE_EVERY,
            None => 10 * number as Millis,
        };
        blueprint.script(
            at,
            CLIENT,
            None,
            parse(number, text).with_context(|| format!("bad line: {text}"))?,
        );
    }
    let mut world = blueprint.build(
        &Scenario::default(),
        Timing { latency: 1, until: None, settle: HOUR, every_tick: false },
    );
    world.run(&mut Recorder::default());
    let results = world
        .node::<Client>(CLIENT)
        .context("the client is in the cast")?
        .results
        .values()
        .skip(set_up.len());
    Ok(
        json!({ "statements": Vec::from_iter(results.map(|(result, at)| json!({ "result": result, "at_ms": at }))) }),
    )
}
