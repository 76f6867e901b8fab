//! Warnings about a scenario that can run: each names a key that has no effect, and says why.

use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::{Entry, Scenario, Spec, Value};

use super::idle::{Cause, IdleKey};
use super::problem::clip_end;
use super::read::Sources;
use super::remedy::remedies;
use super::{Place, Remedy, idle};
use crate::assembly;
use crate::settings::part;

const MAX_WARNINGS: usize = 20;
/// Each key gets only this many warnings, so that one slip in each of a thousand entries does not
/// hide the others.
const MAX_PER_KEY: usize = 3;

#[derive(Clone, Default)]
pub struct Warnings {
    /// The warnings to show, in the order of the text.
    pub listed: Vec<Warning>,
    /// How many warnings were left out.
    pub unlisted: usize,
}

#[derive(Clone)]
pub struct Warning {
    pub spec: &'static Spec,
    /// The key's value, clipped, if that is a text or a name.
    pub value: String,
    pub reason: Reason,
    pub place: Option<Place>,
}

#[derive(Clone)]
pub enum Reason {
    /// Any one of the remedies would make the key apply.
    DoesNotApply(Vec<Remedy>),
    /// The key's whole list is unused. Any one of the remedies would make it apply.
    UnusedList(Vec<Remedy>),
    /// Every variant gives its own value.
    Overridden,
    TitleInVariant,
    UnknownOrder,
    /// The run has no node of that name. The value lists the nodes that it has.
    UnknownNode(Vec<String>),
    RenamedAgain,
    /// Nothing in this design calls the entry point of this name.
    NeverCalled(String),
    /// The stock service's listener, of this name, has no call that deducts.
    NeverDeducts(String),
}

/// The warnings about a document, with their places in the text that it was read from.
pub fn warnings(document: &Scenario, text: &str) -> Warnings {
    let idle = idle::find(document);
    if idle.is_empty() { Warnings::default() } else { explain(&idle, document, text) }
}

fn explain(idle: &[IdleKey], document: &Scenario, text: &str) -> Warnings {
    let sources = Sources::of(text);
    let mut listed: Vec<Warning> = Vec::new();
    for key in idle {
        if listed.len() == MAX_WARNINGS {
            break;
        }
        if listed.iter().filter(|warning| warning.spec.key == key.spec.key).count() == MAX_PER_KEY {
            continue;
        }
        let span = sources.key_span(
            key.entry_ref,
            if key.cause == Cause::UnusedList { "" } else { key.spec.key },
        );
        let warning = warning(key, document, span.map(|span| Place::new(text, span)));
        let position = listed.partition_point(|earlier| earlier.offset() <= warning.offset());
        listed.insert(position, warning);
    }
    Warnings { unlisted: idle.len() - listed.len(), listed }
}

impl Warning {
    fn offset(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.span.start)
    }
}

fn warning(key: &IdleKey, document: &Scenario, place: Option<Place>) -> Warning {
    let spec = key.spec;
    let entry = entry_of(key, document);
    let reason = match key.cause {
        Cause::DoesNotApply(variant) => {
            Reason::DoesNotApply(remedies(&document.with_variant(variant), spec, entry))
        }
        Cause::UnusedList => Reason::UnusedList(remedies(&document.with_variant(0), spec, None)),
        Cause::Overridden => Reason::Overridden,
        Cause::TitleInVariant => Reason::TitleInVariant,
        Cause::UnknownOrder => Reason::UnknownOrder,
        Cause::UnknownNode => Reason::UnknownNode(node_names(&document.with_variant(0))),
        Cause::RenamedAgain => Reason::RenamedAgain,
        Cause::IdleCode(variant) => {
            idle::idle_code(&document.with_variant(variant)).expect("it was found idle")
        }
    };
    let value = match entry.unwrap_or(&document.keys).given(spec) {
        Some(Value::Text(words)) => clip_end(words),
        _ => String::new(),
    };
    Warning { spec, value, reason, place }
}

fn entry_of<'a>(key: &IdleKey, document: &'a Scenario) -> Option<&'a Entry> {
    let (name, index) = key.entry_ref?;
    document.entries(part::lists().find(|list| list.name == name)?).get(index)
}

/// The names of a scenario's nodes, with only the first instance of each role, so that the list
/// stays short.
fn node_names(scenario: &Scenario) -> Vec<String> {
    let nodes = assembly::blueprint(scenario).cast.nodes;
    let firsts =
        nodes.iter().filter(|member| member.id.instance == 0 && member.id.role != Role::OUTSIDE);
    firsts.map(|member| clip_end(&member.name)).collect()
}
