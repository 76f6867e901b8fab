//! The words for a mistake. Nothing here needs the parser, so whoever holds a mistake can tell it.

use halfwheel_java::{Reason, limits};

use crate::{Mistake, MistakeKind};

/// A text key, and what stands in for its placeholders.
type Text = (&'static str, Vec<(&'static str, String)>);

fn with(key: &'static str, name: &'static str, value: impl ToString) -> Text {
    (key, vec![(name, value.to_string())])
}

fn code_point(character: char) -> (&'static str, String) {
    ("code", format!("U+{:04X}", u32::from(character)))
}

impl Mistake {
    /// The text does not name the line.
    pub fn text(&self) -> Text {
        match &self.kind {
            MistakeKind::Java(reason) => of_reason(reason),
            MistakeKind::NoEntry => ("mistake.no-entry", Vec::new()),
            MistakeKind::Repeated(name) => with("mistake.repeated", "name", name),
            MistakeKind::Unread { call, proposal } => {
                let key = match call.strip_prefix('@') {
                    Some(listener) if listener.contains('(') => "mistake.unheard",
                    Some(_) => "mistake.unknown-annotation",
                    None => "mistake.unread",
                };
                (key, vec![("call", call.clone()), ("proposal", proposal.clone())])
            }
            MistakeKind::BadReading { call, reading } => {
                let is_annotation = call.starts_with('@');
                let key = if is_annotation { "mistake.aspect" } else { "mistake.bad-reading" };
                (key, vec![("call", call.clone()), ("reading", reading.clone())])
            }
            MistakeKind::TakesLambda(call) => with("mistake.takes-lambda", "call", call),
            MistakeKind::NoValue(key) => with("mistake.no-value", "key", key),
            MistakeKind::NotConstant(name) => with("mistake.not-constant", "name", name),
            MistakeKind::GuaranteeWrites(name) => with("mistake.guarantee-writes", "name", name),
            MistakeKind::NothingSendsTo(topic) => with("mistake.nothing-sends-to", "topic", topic),
            MistakeKind::NoSuchOrder(id) => with("mistake.no-such-order", "id", id),
            MistakeKind::Needs(what) => with("mistake.needs", "what", what),
            MistakeKind::LongValue(most) => {
                ("mistake.long-value", vec![("most", most.to_string())])
            }
            MistakeKind::HiddenTable(name) => with("mistake.hidden-table", "name", name),
            MistakeKind::ThrowsAtStart(name) => with("mistake.throws-at-start", "name", name),
            MistakeKind::Spins(most) => ("mistake.spins", vec![("most", most.to_string())]),
            MistakeKind::CallsAtStart => ("mistake.calls-at-start", Vec::new()),
        }
    }
}

fn of_reason(reason: &Reason) -> Text {
    match reason {
        Reason::TooLong => with("mistake.too-long", "most", limits::SOURCE_BYTES / 1024),
        Reason::TooDeep => with("mistake.too-deep", "most", limits::DEPTH),
        Reason::FullWidth { found, meant } => (
            "mistake.full-width",
            vec![("found", found.to_string()), code_point(*found), ("meant", meant.to_string())],
        ),
        Reason::StrayCharacter('`') => ("mistake.backtick", Vec::new()),
        Reason::StrayCharacter(found) if found.is_control() => {
            ("mistake.invisible", vec![code_point(*found)])
        }
        Reason::StrayCharacter(found) => {
            ("mistake.stray", vec![("found", found.to_string()), code_point(*found)])
        }
        Reason::Unclosed(opener) => with("mistake.unclosed", "found", opener),
        Reason::Unopened(closer) => with("mistake.unopened", "found", closer),
        Reason::Missing(wanted) => with("mistake.missing", "wanted", wanted),
        Reason::Unexpected(token) if token.is_empty() => ("mistake.ends-early", Vec::new()),
        Reason::Unexpected(token) => with("mistake.unexpected", "found", token),
        Reason::BadLiteral(literal) => with("mistake.bad-literal", "found", literal),
        Reason::Unsupported(what) => with("mistake.unsupported", "found", what),
        Reason::UnknownName(name) => with("mistake.unknown-name", "name", name),
        Reason::UnknownCall(call) => with("mistake.unknown-call", "call", call),
        Reason::WrongArguments(name) => with("mistake.wrong-arguments", "name", name),
        Reason::Duplicate(name) => with("mistake.duplicate", "name", name),
        Reason::NoResultType(name) => with("mistake.no-result-type", "name", name),
        Reason::MissingReturn(name) => with("mistake.missing-return", "name", name),
        Reason::NothingToLeave => ("mistake.nothing-to-leave", Vec::new()),
        Reason::WrongType(name) => with("mistake.wrong-type", "name", name),
        Reason::CallsTooDeep => with("mistake.calls-too-deep", "most", limits::DEPTH),
        Reason::TooManyInstructions => {
            let (thousands, rest) = (limits::INSTRUCTIONS / 1_000, limits::INSTRUCTIONS % 1_000);
            with("mistake.too-many-instructions", "most", format!("{thousands},{rest:03}"))
        }
        Reason::HeapTooLarge => with("mistake.heap-too-large", "most", limits::HEAP_BYTES >> 20),
    }
}
