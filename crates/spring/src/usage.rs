//! What each entry point may do. The shop needs that before a run, to know which stores to have and
//! which database holds which table.

use std::collections::{BTreeMap, BTreeSet};

use halfwheel_java::Line;

use crate::application::Application;
use crate::entries::Found;
use crate::{EntryKind, Mistake, MistakeKind, TableUse, Usage, Use, beans, readings};

/// A call that was compiled.
pub struct SeenCall {
    pub line: Line,
    /// The receiver's class, where that is known.
    pub class: String,
    pub receiver: String,
    pub method: String,
    /// Whether a reading makes it, and not the code itself.
    pub is_read_in: bool,
}

impl SeenCall {
    /// The calls on tables that a reading makes inside the library, where they are not seen.
    pub fn made_by(reading: &str, line: Line) -> Vec<Self> {
        let call = |class: &str, receiver: &str, method: &str| Self {
            line,
            class: class.to_owned(),
            receiver: receiver.to_owned(),
            method: method.to_owned(),
            is_read_in: true,
        };
        match readings::table_bean(reading) {
            Some(bean) => vec![call("$Table", bean, &reading[bean.len() + 1..])],
            None if reading == readings::DEDUCT_ONCE => vec![
                call("$Table", "deductionRecordMapper", "insertIgnore"),
                call("$StockMapper", "stockMapper", "deduct"),
            ],
            None => Vec::new(),
        }
    }

    fn uses(&self) -> Vec<Use> {
        let is_read = ["select", "exists", "deducted", "get", "hasKey", "opsFor"]
            .iter()
            .any(|verb| self.method.starts_with(verb));
        let own: &[Use] = match (&*self.class, &*self.method) {
            (
                _,
                "getMsgId" | "getMessageId" | "getTransactionId" | "getHeaders" | "getUserProperty"
                | "getProperty" | "offset" | "getQueueOffset",
            ) => {
                return vec![Use::MessageId];
            }
            (_, "setDelayTimeMs" | "setDelayTimeSec" | "setDeliverTimeMs") => {
                return vec![Use::Timer];
            }
            (_, "syncSendDelayTimeSeconds" | "syncSendDelayTimeMills") => &[Use::Send, Use::Timer],
            ("$OrderMapper" | "$Readings", "updateStatus") => &[Use::SetStatus],
            ("$StockMapper", "deduct") => &[Use::Deduct],
            ("$StockMapper", "giveBack") => &[Use::GiveBack],
            ("$OrderMapper" | "$StockMapper" | "$Table", _)
            | ("$Readings", "remote" | "update") => &[],
            (
                "RedisTemplate"
                | "StringRedisTemplate"
                | "ValueOperations"
                | "RedissonClient"
                | "RLock",
                _,
            ) => &[Use::Redis],
            ("$Readings", "redis") => &[Use::Redis],
            ("$Readings", "send") => &[Use::Send],
            (_, "sendMessageInTransaction") => &[Use::Send, Use::HalfMessage],
            (
                "RocketMQTemplate"
                | "TransactionMQProducer"
                | "DefaultMQProducer"
                | "$MessageSender",
                _,
            ) => &[Use::Send],
            ("KafkaTemplate", _) => &[Use::Send, Use::Kafka],
            ("RabbitTemplate", _) => &[Use::Send, Use::Rabbit],
            ("$ProducerPool", _) => &[Use::Send, Use::Kafka, Use::KafkaTransaction],
            ("$OutboxRepository", _) => &[Use::Outbox],
            ("$ReleaseRepository" | "$StockClient", _) => &[Use::Releases],
            _ => return Vec::new(),
        };
        [own, if is_read { &[Use::Call] } else { &[Use::Call, Use::Write] }].concat()
    }
}

pub fn of_calls<'c>(calls: impl Iterator<Item = &'c SeenCall>) -> Usage {
    let mut usage = Usage::default();
    for call in calls {
        let uses = call.uses();
        if let Some(name) = beans::table_of(&call.receiver).filter(|_| call.class == "$Table") {
            let writes = uses.contains(&Use::Write);
            match usage.tables.iter_mut().find(|table| table.name == name) {
                Some(table) => table.writes |= writes,
                None => usage.tables.push(TableUse { name, writes }),
            }
        }
        for each in uses {
            if !usage.has(each) {
                usage.uses.push(each);
            }
        }
    }
    usage
}

/// The lines of the methods that an entry point may run, as the first and the last of each.
pub struct Reach(BTreeSet<(Line, Line)>);

impl Reach {
    pub fn has(&self, line: Line) -> bool {
        self.0.range(..=(line, Line::MAX)).rev().any(|(_, last)| line <= *last)
    }
}

/// An entry point reaches every method of the reader's that has the name of a call that it reaches.
pub fn assign(entries: &mut [Found], application: &Application, calls: &[SeenCall]) -> Vec<Reach> {
    let mut methods = BTreeMap::<_, Vec<_>>::new();
    for method in
        application.own_classes().flat_map(|class| &class.methods).filter(|each| each.line > 0)
    {
        methods.entry(&*method.name).or_default().push((method.line, method.last_line));
    }
    let mut by_line: Vec<&SeenCall> = calls.iter().collect();
    by_line.sort_by_key(|call| call.line);
    let within = |(first, last): (Line, Line)| {
        let from = by_line.partition_point(|call| call.line < first);
        by_line[from..].iter().copied().take_while(move |call| call.line <= last)
    };
    let assign = |Found { method, entry, .. }: &mut Found| {
        let mut reached = BTreeSet::from([(method.line, method.last_line)]);
        let mut waiting = Vec::from_iter(reached.iter().copied().filter(|_| !entry.is_built_in()));
        let mut named = BTreeSet::new();
        while let Some(lines) = waiting.pop() {
            for call in
                within(lines).filter(|call| call.uses().is_empty() && named.insert(&call.method))
            {
                let called = methods.get(&*call.method).into_iter().flatten();
                waiting.extend(called.filter(|lines| reached.insert(**lines)));
            }
        }
        entry.usage = of_calls(reached.iter().copied().flat_map(within));
        Reach(reached)
    };
    entries.iter_mut().map(assign).collect()
}

pub fn check(entries: &[Found]) -> impl Iterator<Item = Mistake> {
    let entries = entries.iter().map(|found| &found.entry);
    let writing =
        entries.filter(|entry| entry.kind == EntryKind::Guarantee && entry.usage.has(Use::Write));
    writing.map(|entry| MistakeKind::GuaranteeWrites(entry.method.clone()).at(entry.line))
}
