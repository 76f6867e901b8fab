//! Finds the keys and entries of a scenario that have no effect on it.

use halfwheel_sim::cast::Cast;
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Entry, List, Scenario, Spec};
use halfwheel_spring::Use;

use super::Reason;
use super::read::EntryRef;
use crate::java::built_in::never_called;
use crate::settings::action::ACTIONS;
use crate::settings::code::{self, CODE};
use crate::settings::common::{FORMAT, TITLE};
use crate::settings::figure::{RENAME_NODE, RENAMES};
use crate::settings::shop::roster;
use crate::settings::{action, part};
use crate::{assembly, role};

/// A key without effect, and where it was given.
#[derive(Clone, Copy)]
pub(super) struct IdleKey {
    pub spec: &'static Spec,
    pub entry_ref: EntryRef,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    /// The key applies in no variant that it reaches. The value is the index of the first such
    /// variant.
    DoesNotApply(usize),
    /// No key of the list applies. The list's first key stands for all of its entries.
    UnusedList,
    /// Every variant gives its own value.
    Overridden,
    TitleInVariant,
    UnknownOrder,
    UnknownNode,
    /// A later `[[rename]]` names the same node.
    RenamedAgain,
    /// Some of the code does nothing in any variant. The value is the index of the first.
    IdleCode(usize),
}

struct Finder<'a> {
    document: &'a Scenario,
    /// The scenario of each variant, or the document alone if it has none.
    runs: Vec<Scenario>,
    found: Vec<IdleKey>,
}

/// The idle keys of a document. A key that has an effect in any variant is not idle.
pub(super) fn find(document: &Scenario) -> Vec<IdleKey> {
    let count = document.entries(&VARIANTS).len().max(1);
    let runs = (0..count).map(|index| document.with_variant(index)).collect();
    let mut finder = Finder { document, runs, found: Vec::new() };
    finder.check_keys();
    finder.check_variants();
    finder.check_code();
    for list in part::lists().filter(|list| list.name != VARIANTS.name) {
        if !document.entries(list).is_empty() {
            finder.check_list(list);
        }
    }
    finder.found
}

/// What is idle in a scenario's code, if anything is.
pub(super) fn idle_code(scenario: &Scenario) -> Option<Reason> {
    if let Some(entry) = never_called(scenario) {
        return Some(Reason::NeverCalled(entry.method));
    }
    let code = code::own(scenario)?;
    let (listener, _) = code.listener_of(role::name(role::STOCK))?;
    let has_business = code.usage.has(Use::Deduct) || code.guarantees().next().is_some();
    (!has_business).then(|| Reason::NeverDeducts(listener.method.clone()))
}

impl Finder<'_> {
    fn add(&mut self, spec: &'static Spec, entry_ref: EntryRef, cause: Cause) {
        self.found.push(IdleKey { spec, entry_ref, cause });
    }

    fn check_keys(&mut self) {
        let variants = self.document.entries(&VARIANTS);
        for (spec, _) in self.document.keys.iter() {
            // The title and the format are read from the document itself, whatever its variants
            // say.
            if spec.key == TITLE.spec.key || spec.key == FORMAT.spec.key {
                continue;
            }
            let inherits = |index: &usize| {
                variants.get(*index).is_none_or(|variant| variant.given(spec).is_none())
            };
            let mut inheritors = (0..self.runs.len()).filter(inherits);
            match inheritors.clone().next() {
                None => self.add(spec, None, Cause::Overridden),
                Some(_) if inheritors.any(|index| (spec.applies)(&self.runs[index])) => {}
                Some(first) => self.add(spec, None, Cause::DoesNotApply(first)),
            }
        }
    }

    fn check_code(&mut self) {
        let variants = self.document.entries(&VARIANTS);
        let has_own = |index: usize| {
            variants.get(index).is_some_and(|variant| variant.given(&CODE.spec).is_some())
        };
        let is_idle = |index: usize| idle_code(&self.runs[index]).is_some();
        let (own, inheritors): (Vec<_>, Vec<_>) =
            (0..self.runs.len()).partition(|index| has_own(*index));
        let shared = inheritors.first().filter(|_| inheritors.iter().all(|index| is_idle(*index)));
        let own = own
            .into_iter()
            .filter(|index| is_idle(*index))
            .map(|index| (Some((VARIANTS.name, index)), index));
        for (entry_ref, index) in
            shared.map(|index| (None, *index)).into_iter().chain(own).collect::<Vec<_>>()
        {
            self.add(&CODE.spec, entry_ref, Cause::IdleCode(index));
        }
    }

    fn check_variants(&mut self) {
        for (index, variant) in self.document.entries(&VARIANTS).iter().enumerate() {
            let entry_ref = Some((VARIANTS.name, index));
            for (spec, _) in variant.iter() {
                if spec.key == TITLE.spec.key {
                    self.add(spec, entry_ref, Cause::TitleInVariant);
                } else if !(spec.applies)(&self.runs[index]) {
                    self.add(spec, entry_ref, Cause::DoesNotApply(index));
                }
            }
        }
    }

    fn check_list(&mut self, list: &'static List) {
        let mut specs = part::settings().filter(|spec| spec.table() == list.name).peekable();
        let first = *specs.peek().expect("a list has keys");
        if !specs.any(|spec| self.runs.iter().any(spec.applies)) {
            return self.add(first, Some((list.name, 0)), Cause::UnusedList);
        }
        for (index, entry) in self.document.entries(list).iter().enumerate() {
            for (spec, _) in entry.iter() {
                if !self.applies_anywhere(spec, entry) {
                    self.add(spec, Some((list.name, index)), Cause::DoesNotApply(0));
                }
            }
        }
        if list.name == ACTIONS.name {
            self.check_orders_of_actions();
        } else if list.name == RENAMES.name {
            self.check_renames();
        }
    }

    fn applies_anywhere(&self, spec: &Spec, entry: &Entry) -> bool {
        self.runs.iter().any(|run| spec.applies_in(run, entry))
    }

    fn check_orders_of_actions(&mut self) {
        let orders = roster(self.document);
        for (index, entry) in self.document.entries(&ACTIONS).iter().enumerate() {
            if self
                .document
                .get_in(entry, &action::ORDER)
                .is_some_and(|label| orders.find(&label).is_none())
            {
                self.add(&action::ORDER.spec, Some((ACTIONS.name, index)), Cause::UnknownOrder);
            }
        }
    }

    fn check_renames(&mut self) {
        let casts: Vec<Cast> = self.runs.iter().map(|run| assembly::blueprint(run).cast).collect();
        let renames = self.document.entries(&RENAMES);
        for (index, entry) in renames.iter().enumerate() {
            let node = self.document.get_in(entry, &RENAME_NODE);
            let entry_ref = Some((RENAMES.name, index));
            if !casts.iter().flat_map(|cast| &cast.nodes).any(|member| member.name == node) {
                self.add(&RENAME_NODE.spec, entry_ref, Cause::UnknownNode);
            } else if renames[index + 1..]
                .iter()
                .any(|later| self.document.get_in(later, &RENAME_NODE) == node)
            {
                self.add(&RENAME_NODE.spec, entry_ref, Cause::RenamedAgain);
            }
        }
    }
}
