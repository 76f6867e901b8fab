//! What each entry point may do. The shop needs that before a run, to know which stores to have and
//! which database holds which table.

use std::ops::RangeInclusive;

use halfwheel_java::Line;
use halfwheel_java::syntax::Class;

use crate::application::Application;
use crate::entries::Found;
use crate::{EntryKind, Mistake, MistakeKind, TableUse, Usage, Use, beans};

/// A call that was compiled.
pub struct SeenCall {
    pub line: Line,
    /// The receiver's class, where that is known.
    pub class: String,
    pub receiver: String,
    pub method: String,
}

impl SeenCall {
    fn uses(&self) -> Vec<Use> {
        let is_read = ["select", "exists", "deducted", "get", "hasKey", "opsFor"]
            .iter()
            .any(|verb| self.method.starts_with(verb));
        let own: &[Use] = match (&*self.class, &*self.method) {
            (
                _,
                "getMsgId" | "getMessageId" | "getTransactionId" | "getHeaders" | "getUserProperty"
                | "getProperty",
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

pub fn of_lines(calls: &[SeenCall], is_counted: impl Fn(Line) -> bool) -> Usage {
    let mut usage = Usage::default();
    for call in calls.iter().filter(|call| is_counted(call.line)) {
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

fn methods_of<'c>(class: &'c Class, methods: &mut Vec<(&'c str, RangeInclusive<Line>)>) {
    methods
        .extend(class.methods.iter().map(|method| (&*method.name, method.line..=method.last_line)));
    for inner in &class.classes {
        methods_of(inner, methods);
    }
}

/// An entry point reaches every method of the reader's that has the name of a call that it reaches.
pub fn assign(entries: &mut [Found], application: &Application, calls: &[SeenCall]) {
    let mut methods = Vec::new();
    for class in application.own_classes() {
        methods_of(class, &mut methods);
    }
    for Found { method, entry, .. } in entries {
        let mut reached = vec![method.line..=method.last_line];
        let mut next = 0;
        while let Some(lines) = reached.get(next).cloned().filter(|_| !entry.is_built_in()) {
            next += 1;
            let own_calls =
                calls.iter().filter(|call| lines.contains(&call.line) && call.uses().is_empty());
            for call in own_calls {
                let named = methods
                    .iter()
                    .filter(|(name, lines)| *name == call.method && !reached.contains(lines));
                reached.extend(named.map(|(_, lines)| lines.clone()).collect::<Vec<_>>());
            }
        }
        entry.usage = of_lines(calls, |line| reached.iter().any(|lines| lines.contains(&line)));
    }
}

pub fn check(entries: &[Found]) -> impl Iterator<Item = Mistake> {
    let entries = entries.iter().map(|found| &found.entry);
    let writing =
        entries.filter(|entry| entry.kind == EntryKind::Guarantee && entry.usage.has(Use::Write));
    writing.map(|entry| MistakeKind::GuaranteeWrites(entry.method.clone()).at(entry.line))
}
