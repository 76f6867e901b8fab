//! The tables that put products side by side. Each cell is one run: its headline is read from the
//! report, and the note under it says why. A test holds each note to the outcome that it was
//! written for.

use halfwheel_shop::promise::*;
use halfwheel_shop::{Report, report};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_view::compare::CellTone::*;
use halfwheel_view::compare::{CellTone, ColumnKind};

use super::cell::CompareCell;
use super::delays::{SHORT_BEHIND_LONG, lateness};
use super::{Band, CompareRow, CompareTable, Text, cell};

struct Question {
    /// The question has the text keys `compare.ask.<id>.name` and `.detail`.
    id: &'static str,
    /// The keys that every answer's scenario has.
    keys: &'static str,
    read: fn(&Scenario) -> CompareCell,
    /// For each column: its own keys, the end of its note's text key, and the outcome that the note
    /// explains.
    answers: &'static [(&'static str, &'static str, CellTone)],
}

const ROCKETMQ: &str = "publish = 'write-then-send'\nbroker = 'rocketmq-5'";
const KAFKA: &str = "publish = 'write-then-send'\nbroker = 'kafka'";
const ROCKETMQ_ONE_QUEUE: &str =
    "publish = 'write-then-send'\nbroker = 'rocketmq-5'\nstock.queues = 1";
const KAFKA_ONE_PARTITION: &str = "publish = 'write-then-send'\nbroker = 'kafka'\nstock.queues = 1";
const RABBITMQ: &str = "publish = 'write-then-send'\nbroker = 'rabbitmq'";
const PULSAR: &str = "publish = 'write-then-send'\nbroker = 'pulsar'";
const HALF_MESSAGE: &str = "publish = 'half-message'";
const KAFKA_TRANSACTION: &str = "publish = 'kafka-transaction'\nstock.isolation = 'read-committed'";

const PRODUCER_DIES: &str =
    "fault = [{ kind = 'crash', node = 'orders', after = 'local-commit', for = '5s' }]";
const CONSUMER_DIES: &str =
    "fault = [{ kind = 'crash', node = 'stock', after = 'deduct', for = '5s' }]";

#[rustfmt::skip]
const BROKERS: &[Question] = &[
    Question { id: "producer-dies", keys: PRODUCER_DIES, read: fate, answers: &[
        (HALF_MESSAGE, "check-back", Good), (KAFKA_TRANSACTION, "never-asks", Bad), (RABBITMQ, "confirms", Bad), (PULSAR, "pulsar-transaction", Bad),
    ] },
    Question { id: "consumer-dies", keys: CONSUMER_DIES, read: fate, answers: &[
        (ROCKETMQ, "offset", Bad), (KAFKA, "old-session", Bad), (RABBITMQ, "unacked", Bad), (PULSAR, "unacked", Bad),
    ] },
    Question { id: "poison", keys: "fault = [{ kind = 'throw', step = 'deduct', nth = 'all' }]", read: fate, answers: &[
        (ROCKETMQ, "retry-topic", Caveat), (KAFKA, "retry-in-place", Bad), (RABBITMQ, "delivery-limit", Caveat), (PULSAR, "no-limit", Bad),
    ] },
    Question {
        id: "slow-consumer",
        keys: "order = [{}, { at = '1s' }]\nfault = [{ kind = 'slow', step = 'deduct', by = '1m' }]",
        read: wait_of_the_second,
        answers: &[(ROCKETMQ_ONE_QUEUE, "thread-pool", Good), (KAFKA_ONE_PARTITION, "in-order", Caveat), (RABBITMQ, "one-thread", Caveat), (PULSAR, "one-listener", Caveat)],
    },
    Question {
        id: "power-loss",
        keys: "fault = [{ kind = 'crash', node = 'stock', for = '1m' }, { kind = 'power-loss', node = 'broker', at = '300ms', for = '5s' }]",
        read: fate,
        answers: &[(ROCKETMQ, "async-flush", Bad), (KAFKA, "page-cache", Bad), (RABBITMQ, "quorum", Good), (PULSAR, "journal", Good)],
    },
    Question { id: "short-delay", keys: SHORT_BEHIND_LONG, read: lateness, answers: &[
        ("publish = 'none'\ndelay = 'timer-message'", "timer", Plain),
        ("publish = 'none'\ndelay = 'topic-ladder'", "ladder", Plain),
        ("publish = 'none'\ndelay = 'ttl-dlx'", "head", Caveat),
        ("publish = 'none'\ndelay = 'deliver-after'", "deliver-after", Plain),
    ] },
];

#[rustfmt::skip]
const TRANSACTIONS: &[Question] = &[
    Question { id: "purpose", keys: "", read: promises_kept, answers: &[
        ("kind = 'kafka'\nprocessor.inputs = 2\nfault = [{ kind = 'crash', node = 'processor', after = 'kafka-send', order = 'B', for = '5s' }]", "within-kafka", Good),
        ("fault = [{ kind = 'drop', message = 'end' }]", "with-the-database", Good),
    ] },
    Question { id: "producer-dies", keys: PRODUCER_DIES, read: fate, answers: &[
        (KAFKA_TRANSACTION, "never-asks", Bad), (HALF_MESSAGE, "check-back", Good),
    ] },
    Question { id: "rollback", keys: "order = [{ takes = '1s', local = 'rollback' }]", read: fate, answers: &[
        ("publish = 'kafka-transaction'", "read-uncommitted", Bad), (HALF_MESSAGE, "half-topic", Good),
    ] },
    Question {
        id: "open",
        keys: "stock.queues = 1\nstock.dedupe = 'unique-key'\norder = [{ takes = '20s' }, { at = '1s' }]",
        read: wait_of_the_second,
        answers: &[(KAFKA_TRANSACTION, "last-stable-offset", Caveat), (HALF_MESSAGE, "each-alone", Good)],
    },
    Question { id: "slow", keys: "stock.dedupe = 'unique-key'\norder = [{ takes = '2m' }]", read: fate, answers: &[
        (KAFKA_TRANSACTION, "times-out", Bad), (HALF_MESSAGE, "asks-again", Good),
    ] },
    Question {
        id: "long-outage",
        keys: "fault = [{ kind = 'crash', node = 'orders', after = 'local-commit', for = '20m' }]",
        read: fate,
        answers: &[(KAFKA_TRANSACTION, "aborted-anyway", Bad), (HALF_MESSAGE, "checks-run-out", Bad)],
    },
    Question { id: "consumer-dies", keys: CONSUMER_DIES, read: fate, answers: &[
        (KAFKA_TRANSACTION, "outside-kafka", Bad), (HALF_MESSAGE, "sending-only", Bad),
    ] },
];

pub fn brokers() -> CompareTable {
    table(
        "brokers",
        &["rocketmq-5", "kafka", "rabbitmq", "pulsar"].map(|name| format!("choice.broker.{name}")),
        BROKERS,
    )
}

pub fn transactions() -> CompareTable {
    table(
        "transactions",
        &["kafka", "rocketmq"].map(|name| format!("compare.transactions.{name}")),
        TRANSACTIONS,
    )
}

fn table(id: &'static str, columns: &[String], questions: &[Question]) -> CompareTable {
    let bands = vec![Band {
        kind: ColumnKind::Claims,
        columns: columns.iter().map(|key| Text::of(key)).collect(),
    }];
    CompareTable {
        id,
        bands,
        rows: questions.iter().map(row).collect(),
        method: vec![Text::of(&format!("compare.{id}.method"))],
    }
}

fn row(question: &Question) -> CompareRow {
    let answer = |(keys, note, _): &(&str, &str, CellTone)| {
        (question.read)(&cell::read(&format!("{keys}\n{}", question.keys)))
            .noting(Text::of(&format!("compare.why.{note}")))
    };
    let [name, detail] =
        ["name", "detail"].map(|part| Text::of(&format!("compare.ask.{}.{part}", question.id)));
    CompareRow { group: None, name, detail, cells: question.answers.iter().map(answer).collect() }
}

/// What became of the first order.
fn fate(scenario: &Scenario) -> CompareCell {
    let report = report(scenario);
    let order = &report.orders()[0];
    let (tone, key) = match order {
        _ if report.breaks(NO_GHOST) => (Bad, "ghost"),
        _ if report.breaks(NO_DUPLICATE) => (Bad, "twice"),
        _ if report.breaks(NO_LOSS) && is_still_going(&report) => (Bad, "for-ever"),
        _ if report.breaks(NO_LOSS) => (Bad, "lost"),
        _ if order.parked_ms.is_some() => (Caveat, "parked"),
        _ if order.deliveries_ms.is_empty() => (Good, "unseen"),
        _ => (Good, "deducted"),
    };
    let after = Arg::duration(order.parked_ms.or(order.deducted_ms).unwrap_or(0));
    let args = [("n", order.deliveries_ms.len().into()), ("after", after)];
    CompareCell::new(tone, Text::with(&format!("compare.fate.{key}"), &args), scenario).measured()
}

fn is_still_going(report: &Report) -> bool {
    report.ending == halfwheel_sim::kernel::Ending::Settled
}

/// The second order is placed at 1 s, and is held up if it has to wait longer than that again.
fn wait_of_the_second(scenario: &Scenario) -> CompareCell {
    const PLACED_AT: u64 = 1_000;
    let wait = report(scenario).orders()[1].deducted_ms.expect("the second order goes through")
        - PLACED_AT;
    let (tone, key) = if wait > PLACED_AT {
        (Caveat, "compare.fate.held-up")
    } else {
        (Good, "compare.fate.overtakes")
    };
    CompareCell::new(tone, Text::with(key, &[("after", Arg::duration(wait))]), scenario).measured()
}

fn promises_kept(scenario: &Scenario) -> CompareCell {
    let (tone, key) =
        if report(scenario).broken.is_empty() { (Good, "kept") } else { (Bad, "not-kept") };
    CompareCell::new(tone, Text::of(&format!("compare.fate.{key}")), scenario)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_ends_as_its_note_says() {
        let tones = |question: &Question| {
            row(question).cells.iter().map(|cell| cell.tone).collect::<Vec<_>>()
        };
        for question in BROKERS.iter().chain(TRANSACTIONS) {
            let noted: Vec<_> = question.answers.iter().map(|(.., tone)| *tone).collect();
            assert_eq!(tones(question), noted, "{}", question.id);
        }
    }
}
