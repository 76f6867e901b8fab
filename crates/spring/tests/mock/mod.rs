//! A shop of one process, one database and one order, whose stores answer at once.

// Each test program uses a part of it.
#![allow(dead_code)]

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use halfwheel_java::{Host, Memory, Reply, Stop, Thread, Value};
use halfwheel_spring::{Mistake, Unit, compile};

pub const ORDER: &str = "A";
const ORDER_NUMBER: i64 = 9_000_000_001;
/// A thread that calls without end is given up after this many calls.
const MOST_CALLS: usize = 2_000;

/// The rows of every table, by the table's name and the key.
type Rows = BTreeMap<(String, String), Value>;

pub struct Shop {
    pub unit: Arc<Unit>,
    memory: Memory,
    rows: Rows,
    /// The rows as they were at the start of each open transaction.
    snapshots: Vec<Rows>,
    redis: BTreeMap<String, Value>,
    spawned: usize,
    thread: i64,
    answered: usize,
    /// What has left the process, as `insert(orders, A)`.
    pub calls: Vec<String>,
    pub printed: String,
    /// The call of this name throws.
    pub failing: &'static str,
}

pub fn pairs(calls: &[(&str, &str)]) -> Vec<(String, String)> {
    calls.iter().map(|(call, reading)| (call.to_string(), reading.to_string())).collect()
}

/// Compiles with every proposed reading accepted.
pub fn accepting(source: &str) -> Result<Unit, Vec<Mistake>> {
    let first = compile(source, &[]);
    if first.foreign_calls.is_empty() {
        return first.unit;
    }
    let calls = first.foreign_calls.into_iter().map(|call| (call.name, call.reading));
    compile(source, &calls.collect::<Vec<_>>()).unit
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_string(),
        _ => value.primitive().map_or("null".to_owned(), |number| number.to_string()),
    }
}

impl Shop {
    /// The shop of code that must compile and start.
    pub fn of(source: &str) -> Self {
        let mut shop = Self::new(accepting(source).unwrap_or_else(|all| panic!("{all:?}")));
        assert_eq!(shop.start(), Stop::Returned(Value::Null));
        shop
    }

    pub fn new(unit: Unit) -> Self {
        Self {
            memory: Memory::new(&unit.program),
            unit: unit.into(),
            rows: Rows::new(),
            snapshots: Vec::new(),
            redis: BTreeMap::new(),
            spawned: 0,
            thread: 0,
            answered: 0,
            calls: Vec::new(),
            printed: String::new(),
            failing: "",
        }
    }

    /// Starts the process, or starts it again with empty memory.
    pub fn start(&mut self) -> Stop {
        self.memory = Memory::new(&self.unit.program);
        self.run_function(self.unit.start)
    }

    /// Runs the first entry point of this name, which is the reader's if they have one.
    pub fn run(&mut self, method: &str) -> Stop {
        let entry = self.unit.entries.iter().find(|entry| entry.method == method);
        self.run_function(entry.expect("there is such an entry point").function)
    }

    /// What leaves the process during a run.
    pub fn calls_of(&mut self, method: &str) -> String {
        self.calls.clear();
        let stop = self.run(method);
        assert!(!matches!(stop, Stop::Refused(_) | Stop::Waiting), "{stop:?}");
        self.calls.join(" ")
    }

    /// Places the order with the built-in sender, and gives what leaves the process.
    pub fn send_half_message(&mut self) -> String {
        let sender = self.unit.entries.iter().find(|entry| entry.class == "SendHalfMessage");
        self.calls.clear();
        self.run_function(sender.unwrap().function);
        self.calls.join(" ")
    }

    /// Runs a thread and those that it spawns, in turns. A spawned thread's refusal is the result.
    pub fn run_function(&mut self, function: u32) -> Stop {
        let unit = self.unit.clone();
        let mut memory = self.memory.clone();
        let mut threads = VecDeque::from([(0, Thread::new(&unit.program, function), None)]);
        let mut result = Stop::Waiting;
        let mut started = 0;
        self.answered = 0;
        while let Some((id, mut thread, reply)) = threads.pop_front() {
            self.thread = id;
            let stop = thread.resume(&unit.program, &mut memory, self, reply);
            thread.variables(&unit.program, &memory);
            for _ in 0..std::mem::take(&mut self.spawned) {
                started += 1;
                threads.push_back((started, Thread::new(&unit.program, unit.task), None));
            }
            match stop {
                Stop::Waiting if self.answered > MOST_CALLS => return result,
                Stop::Waiting => threads.push_back((id, thread, Some(Reply::Value(Value::Null)))),
                Stop::Refused(_) => return stop,
                _ if id == 0 => result = stop,
                _ => {}
            }
        }
        memory.collect();
        self.memory = memory;
        result
    }

    pub fn row(&self, table: &str, key: &str) -> Option<String> {
        self.rows.get(&(table.to_owned(), key.to_owned())).map(text)
    }

    pub fn deducted(&self) -> i32 {
        self.row("stock", ORDER).map_or(0, |count| count.parse().unwrap())
    }

    fn insert(&mut self, table: &str, key: &Value, value: Value) -> Value {
        let key = (table.to_owned(), text(key));
        let is_new = !self.rows.contains_key(&key);
        self.rows.entry(key).or_insert(value);
        is_new.into()
    }

    fn update(&mut self, table: &str, key: &Value, from: &Value, to: &Value) -> Value {
        let row = self.rows.get_mut(&(table.to_owned(), text(key)));
        let row = row.filter(|row| *from == Value::Null || text(row) == text(from));
        row.map(|row| *row = to.clone()).map_or(0, |()| 1).into()
    }

    fn add_stock(&mut self, change: i32) -> Value {
        self.rows.insert(("stock".to_owned(), ORDER.to_owned()), (self.deducted() + change).into());
        Value::Null
    }

    /// Answers a call that stays in the process.
    fn answer(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = arguments.first().map(text).unwrap_or_default();
        Some(match name {
            "orderId" => ORDER.into(),
            "isOrder" => (first == ORDER).into(),
            "orderOfNumber" => (first == ORDER_NUMBER.to_string()).then_some(ORDER).into(),
            "numberFor" => (first == ORDER).then_some(ORDER_NUMBER).into(),
            "listener" => "InsertOrder".into(),
            "topic" => "ORDER_TOPIC".into(),
            "messageId" => "A#1".into(),
            "attempts" => 0.into(),
            "thread" => self.thread.into(),
            "now" | "random" => (1_000 * self.answered as i64).into(),
            "orders$on_exception" => "unknown".into(),
            "stock$redis_ttl" => 60_000_i64.into(),
            "print" => {
                self.printed += &first;
                Value::Null
            }
            "spawn" if self.answered < MOST_CALLS => {
                self.answered += 1;
                self.spawned += 1;
                Value::Null
            }
            "checkTimes" | "body" | "tag" | "log" | "unpark" | "prepare" | "finishWork"
            | "afterCommit" => Value::Null,
            _ => return None,
        })
    }

    fn perform(&mut self, name: &str, arguments: &[Value]) -> Value {
        let first = arguments.first().map(text).unwrap_or_default();
        let key = |table: &str, key: &Value| (table.to_owned(), text(key));
        match (name, arguments) {
            ("begin", _) => self.snapshots.push(self.rows.clone()),
            ("commit", _) => _ = self.snapshots.pop(),
            ("rollBack", _) => self.rows = self.snapshots.pop().unwrap_or(self.rows.clone()),
            ("deduct", _) => return self.add_stock(1),
            ("giveBack", _) => return self.add_stock(-1),
            ("deducted", _) => return self.deducted().into(),
            ("insertOrder", [id]) => return self.insert("orders", id, "unpaid".into()),
            ("orderStatus", [id]) => return self.rows.get(&key("orders", id)).cloned().into(),
            ("updateStatus", [id, from, to]) => return self.update("orders", id, from, to),
            ("insert", [_, id, value, _]) => return self.insert(&first, id, value.clone()),
            ("select", [_, id, _]) => return self.rows.get(&key(&first, id)).cloned().into(),
            ("update", [_, id, from, to]) => return self.update(&first, id, from, to),
            ("delete", [_, id]) => {
                return i32::from(self.rows.remove(&key(&first, id)).is_some()).into();
            }
            ("redisGet", _) => return self.redis.get(&first).cloned().into(),
            ("redisExpire", _) => return self.redis.contains_key(&first).into(),
            ("redisDelete", _) => return self.redis.remove(&first).is_some().into(),
            ("redisSet", [_, value, _, only_if_absent]) => {
                let sets = *only_if_absent == false.into() || !self.redis.contains_key(&first);
                self.redis.extend(sets.then(|| (first, value.clone())));
                return sets.into();
            }
            ("redisAdd", [_, amount]) => {
                let old = self.redis.get(&first).and_then(|old| text(old).parse::<i64>().ok());
                let sum = old.unwrap_or(0).wrapping_add(amount.as_long().unwrap_or(0));
                self.redis.insert(first, sum.into());
                return sum.into();
            }
            _ => {}
        }
        Value::Null
    }
}

impl Host for Shop {
    fn call(&mut self, method: u32, arguments: &[Value]) -> Option<Reply> {
        let unit = self.unit.clone();
        let (_, name) = unit.program.host_calls[method as usize].split_once('.')?;
        if let Some(value) = self.answer(name, arguments) {
            return Some(Reply::Value(value));
        }
        self.answered += 1;
        if self.answered > MOST_CALLS || matches!(name, "park" | "sleep") {
            return None;
        }
        let named = match name {
            "insert" | "select" | "update" | "delete" => 2,
            "rollBack" => 0,
            _ => 1,
        };
        let shown: Vec<String> = arguments.iter().take(named).map(text).collect();
        self.calls.push(format!("{name}({})", shown.join(", ")));
        Some(match name {
            _ if name == self.failing => {
                Reply::Throw("DataAccessResourceFailureException", "no connection".into())
            }
            "selectByValue" => Reply::Array(Vec::new()),
            _ => Reply::Value(self.perform(name, arguments)),
        })
    }
}
