//! The compiled code of a run, tied to the shop's natives, services and tables.

use std::cell::RefCell;
use std::sync::Arc;

use halfwheel_java::{Host, Line, Memory, Reply, Stop, Thread, Value};
use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::fault::step_of_line;
use halfwheel_sim::scenario::{self, Scenario, Shape, Spec};
use halfwheel_spring::{Entry, EntryKind};

use super::tables::OwnTable;
use super::{Context, Native, built_in, tables};
use crate::compiled;
use crate::intern::intern;
use crate::settings::code::{self, Code};
use crate::settings::{consumer, part};

/// What answers one of the program's `native` methods.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Native(&'static Native),
    Setting(&'static Spec),
    ServiceName,
}

impl Binding {
    /// The answer, if that needs no more than the context.
    pub fn pure(self, context: &Context, arguments: &[Value]) -> Option<Value> {
        match self {
            Self::Native(native) => native.pure.map(|answer| answer(context, arguments)),
            Self::Setting(spec) => Some(value_of(spec, context.scenario)),
            Self::ServiceName => Some(consumer::name(context.scenario).into()),
        }
    }
}

fn value_of(spec: &Spec, scenario: &Scenario) -> Value {
    match (scenario.value_in(&scenario.keys, spec), spec.shape) {
        (Some(scenario::Value::Choice(index)), Shape::Choice(names)) => {
            names[usize::from(index)].into()
        }
        (Some(scenario::Value::Flag(flag)), _) => flag.into(),
        (Some(scenario::Value::Number(millis)), Shape::Duration { .. })
        | (Some(scenario::Value::Duration(millis)), _) => millis.into(),
        (Some(scenario::Value::Number(number)), _) => (number as i32).into(),
        (Some(scenario::Value::Text(text)), _) => text.into(),
        _ => Value::Null,
    }
}

/// What depends on the code alone. A search builds many worlds of the same code.
pub(super) struct Linked {
    pub code: Code,
    pub bindings: Vec<Binding>,
    /// A process's memory once its beans are made, unless making them asks anything of the shop.
    pub memory: Option<Memory>,
    line_names: Vec<&'static str>,
}

thread_local! {
    static LATEST: RefCell<Option<Arc<Linked>>> = const { RefCell::new(None) };
}

struct NoHost;

impl Host for NoHost {
    fn call(&mut self, _: u32, _: &[Value]) -> Option<Reply> {
        None
    }
}

impl Linked {
    fn new(code: Code, lines: usize, natives: &[&'static [Native]]) -> Self {
        let bind = |name: &String| match code::key_read_by(name) {
            Some(key) => part::settings()
                .find(|spec| spec.key == key)
                .map_or(Binding::ServiceName, Binding::Setting),
            None => {
                let native = natives.iter().copied().flatten().find(|native| native.name == name);
                Binding::Native(native.unwrap_or_else(|| panic!("the shop does not answer {name}")))
            }
        };
        let program = &code.program;
        let mut memory = Memory::new(program);
        let stop = Thread::new(program, code.start).resume(program, &mut memory, &mut NoHost, None);
        let memory = matches!(stop, Stop::Returned(_)).then(|| {
            memory.initialize_library(program, &mut NoHost);
            memory.collect();
            memory
        });
        Self {
            bindings: program.host_calls.iter().map(bind).collect(),
            memory,
            line_names: (0..=lines as Line).map(|line| intern(&step_of_line(line))).collect(),
            code,
        }
    }
}

pub struct Runtime {
    pub(super) linked: Arc<Linked>,
    /// The service of each of the reader's entry points, in their order.
    services: Vec<Option<Role>>,
    pub tables: Vec<OwnTable>,
    /// The kernel asks about jobs after most turns.
    pub(super) has_jobs: bool,
}

impl Runtime {
    pub fn new(scenario: &Scenario, natives: &[&'static [Native]]) -> Self {
        let code = code::own(scenario).unwrap_or_else(|| Code(compiled::BUILT_IN.clone()));
        let services = code.own_entries().map(|entry| code.service_of(entry, scenario)).collect();
        let tables = tables::own_tables(&code, scenario);
        let linked = LATEST.with_borrow_mut(|latest| {
            let known = latest.take().filter(|linked| Arc::ptr_eq(&linked.code.0, &code.0));
            let lines =
                || code::source(scenario).map_or(0, |source| source.split(['\n', '\r']).count());
            latest
                .insert(known.unwrap_or_else(|| Arc::new(Linked::new(code, lines(), natives))))
                .clone()
        });
        Self { linked, services, tables, has_jobs: code::has_jobs(scenario) }
    }

    pub(crate) fn code(&self) -> &Code {
        &self.linked.code
    }

    /// The reader's entry points, each with its service.
    pub fn own_entries(&self) -> impl Iterator<Item = (&Entry, Option<Role>)> {
        self.code().entries.iter().zip(self.services.iter().copied())
    }

    /// The reader's entry point of this kind in a service, or else the one that its settings choose.
    pub(super) fn entry(&self, kind: &EntryKind, service: Role, settings: &Scenario) -> &Entry {
        let is_shared = !matches!(kind, EntryKind::Consume(_));
        let own = self
            .own_entries()
            .find(|(entry, of)| entry.kind.is_like(kind) && (is_shared || *of == Some(service)));
        own.map(|(entry, _)| entry).unwrap_or_else(|| {
            let class = built_in::class(kind, settings).expect("the design has this entry point");
            let mut built_in = self.code().entries[self.services.len()..].iter();
            built_in
                .find(|entry| entry.kind.is_like(kind) && entry.class == class)
                .expect("the file defines it")
        })
    }

    pub(super) fn line_name(&self, line: Line) -> &'static str {
        let names = &self.linked.line_names;
        names.get(line as usize).unwrap_or(&names[0])
    }
}
