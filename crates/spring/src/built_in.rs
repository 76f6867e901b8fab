//! The built-in code. A setting chooses among its files, each of which is one class.
//!
//! A line may end in a mark, which is not shown: `//# step yes no flag`, with `-` for what it lacks.
//! `step` is the name by which faults know the line's call. `yes` is the text key that tells of the
//! call, return or log on the line, and `no` takes its place if the call finds or changes nothing.

use std::sync::LazyLock;

use halfwheel_java::Line;

/// The lines of each file are numbered from a multiple of this, beyond any line of a reader's.
const LINES_PER_FILE: Line = 1_000;
const FIRST_LINE: Line = 1_000_000;
const MARK: &str = " //# ";

pub struct File {
    pub class: &'static str,
    source: &'static str,
}

macro_rules! files {
    ($($class:literal,)+) => {
        &[$(File { class: $class, source: include_str!(concat!("../built-in/", $class, ".java")) }),+]
    };
}

pub static FILES: &[File] = files![
    "AlwaysCommit",
    "AlwaysRollback",
    "AlwaysUnknown",
    "AnswerAtOnce",
    "CancelIfUnpaid",
    "CancelRegardless",
    "FenceRow",
    "ForwardChange",
    "InsertLogAndOrder",
    "InsertLogThenOrder",
    "InsertOrder",
    "InsertOrderAndFence",
    "KafkaAfterDatabase",
    "KafkaBeforeDatabase",
    "LockThenWrite",
    "LogOrRollback",
    "LogOrUnknown",
    "LookThenCancel",
    "LookThenWrite",
    "MarkThenSend",
    "NoDedupe",
    "Pay",
    "RedisFirst",
    "RedisThenUniqueKey",
    "ReleaseOnce",
    "ReleaseUntilAcknowledged",
    "ReturnStock",
    "RowOrRollback",
    "RowOrUnknown",
    "SendHalfMessage",
    "SendHalfThenWrite",
    "SendInsideTransaction",
    "SendThenMark",
    "SendThenWrite",
    "StoreOnly",
    "UniqueKey",
    "UniqueKeyLast",
    "UniqueKeyThenRedis",
    "WriteThenSend",
    "WriteToOutbox",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mark {
    pub step: Option<&'static str>,
    pub yes: Option<&'static str>,
    pub no: Option<&'static str>,
    pub flag: Option<Flag>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    /// The statement is the last of its transaction, and the commit travels with it.
    Commits,
    /// The call has a timeout, since the code can do without its answer.
    TimesOut,
    /// On the primary, the insert before it has brought the row back.
    AnsweredAlready,
}

pub fn has_line(line: Line) -> bool {
    line >= FIRST_LINE
}

/// The file of a built-in line, and the line's number within it.
pub fn locate(line: Line) -> Option<(&'static File, Line)> {
    let offset = line.checked_sub(FIRST_LINE)?;
    Some((FILES.get((offset / LINES_PER_FILE) as usize)?, offset % LINES_PER_FILE))
}

pub fn mark(line: Line) -> Mark {
    static MARKS: LazyLock<Vec<Vec<Mark>>> = LazyLock::new(|| {
        FILES.iter().map(|file| file.source.lines().map(mark_in).collect()).collect()
    });
    let find = |offset: Line| {
        MARKS.get((offset / LINES_PER_FILE) as usize)?.get((offset % LINES_PER_FILE) as usize)
    };
    line.checked_sub(FIRST_LINE + 1).and_then(find).copied().unwrap_or_default()
}

fn mark_in(line: &'static str) -> Mark {
    let Some((_, mark)) = line.split_once(MARK) else { return Mark::default() };
    let mut words = mark.split(' ').map(|word| Some(word).filter(|word| *word != "-"));
    let mut next = || words.next().flatten();
    Mark {
        step: next(),
        yes: next(),
        no: next(),
        flag: next().map(|flag| match flag {
            "commits" => Flag::Commits,
            "times-out" => Flag::TimesOut,
            _ => Flag::AnsweredAlready,
        }),
    }
}

impl File {
    pub fn named(class: &str) -> Option<&'static Self> {
        FILES.iter().find(|file| file.class == class)
    }

    /// As it is shown, and as a reader takes it over.
    pub fn text(&self) -> String {
        let lines = self.source.lines();
        lines
            .map(|line| line.split_once(MARK).map_or(line, |(code, _)| code).to_owned() + "\n")
            .collect()
    }

    /// The numbers that its lines have in a program.
    pub fn lines(&self) -> std::ops::Range<Line> {
        let index = FILES.iter().position(|file| file.class == self.class).unwrap_or_default();
        let first = FIRST_LINE + index as Line * LINES_PER_FILE + 1;
        first..first + self.source.lines().count() as Line
    }
}
