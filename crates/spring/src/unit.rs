//! What compiling gives. It is plain data, since the page compiles in a module of its own.

use halfwheel_java::program::FunctionId;
use halfwheel_java::{Line, Problem, Program, Reason};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Compilation {
    /// In the order of their first lines.
    pub foreign_calls: Vec<ForeignCall>,
    /// The mistakes are in the order of their lines.
    pub unit: Result<Unit, Vec<Mistake>>,
}

/// The reader's code together with all the built-in code.
#[derive(Debug, Serialize, Deserialize)]
pub struct Unit {
    pub program: Program,
    /// Makes the beans of a process.
    pub start: FunctionId,
    /// Where a thread that the code has spawned begins.
    pub task: FunctionId,
    /// The reader's come first.
    pub entries: Vec<Entry>,
    /// Of all the reader's code.
    pub usage: Usage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub kind: EntryKind,
    pub class: String,
    pub method: String,
    pub line: Line,
    pub function: FunctionId,
    pub usage: Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EntryKind {
    CreateOrder,
    ExecuteLocal,
    CheckLocal,
    Consume(Listener),
    Payment,
    Timeout,
    AfterCancel,
    ResendReleases,
    Release,
    Relay,
    OutboxInsert,
    Job { period: u64, first_after: u64, waits_for_end: bool },
    Guarantee,
}

impl EntryKind {
    /// Whether both are the same variant, whatever a listener's or a job's own values.
    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listener {
    pub client: Client,
    pub group: Option<String>,
    pub topic: Option<String>,
    pub tags: Option<String>,
    pub is_orderly: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Client {
    #[default]
    Any,
    Kafka,
    Rabbit,
}

/// What some code may do, as far as the names of its calls show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub uses: Vec<Use>,
    pub tables: Vec<TableUse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Use {
    /// Any call that leaves the process.
    Call,
    /// Any such call but a read.
    Write,
    Deduct,
    GiveBack,
    Redis,
    Send,
    HalfMessage,
    Kafka,
    KafkaTransaction,
    Rabbit,
    Outbox,
    Releases,
    MessageId,
    SetStatus,
    /// A message with a delay of any length.
    Timer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableUse {
    /// As in SQL: `consume_record` for `consumeRecordMapper`.
    pub name: String,
    pub writes: bool,
}

/// A call that the reader's code does not define.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForeignCall {
    pub name: String,
    pub line: Line,
    /// What `[calls]` says of it, or else what its name suggests.
    pub reading: String,
    pub is_proposal: bool,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Mistake {
    pub line: Line,
    pub kind: MistakeKind,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum MistakeKind {
    Java(Reason),
    NoEntry,
    /// An entry point of this name is defined more than once.
    Repeated(String),
    Unread {
        call: String,
        proposal: String,
    },
    BadReading {
        call: String,
        reading: String,
    },
    /// A call that the code does not define is given a lambda.
    TakesLambda(String),
    /// A `@Value` of this name has no default, and is no setting.
    NoValue(String),
    /// This annotation's value is not a constant that the code declares.
    NotConstant(String),
    GuaranteeWrites(String),
    NothingSendsTo(String),
    /// The rest are found as the code runs. A bean was given this id, which no order has.
    NoSuchOrder(String),
    /// A call works only with this key, node or entry point.
    Needs(String),
    /// A key, a value or a message is longer than this many bytes.
    LongValue(usize),
    /// This table's mapper is reached in a way that compiling could not see.
    HiddenTable(String),
    /// Making the beans throws an exception of this class.
    ThrowsAtStart(String),
    CallsAtStart,
    /// A thread has waited or started others more than this often, with no time passing.
    Spins(u32),
}

impl MistakeKind {
    pub fn at(self, line: Line) -> Mistake {
        Mistake { line, kind: self }
    }
}

impl From<Problem> for Mistake {
    fn from(problem: Problem) -> Self {
        MistakeKind::Java(problem.reason).at(problem.line)
    }
}

impl Entry {
    pub fn is_built_in(&self) -> bool {
        crate::built_in::has_line(self.line)
    }
}

impl Usage {
    pub fn has(&self, wanted: Use) -> bool {
        self.uses.contains(&wanted)
    }
}
