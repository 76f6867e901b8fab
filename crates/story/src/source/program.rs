//! The Java of a run: its files, the line that runs at a step, and the faults that a line can take.

use std::collections::BTreeSet;

use halfwheel_shop::settings::code;
use halfwheel_shop::{Run, built_in_files};
use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::{FaultPoint, PointKind};
use halfwheel_sim::scenario::fault::{AFTER, FAULTS, STEP, line_of_step};
use halfwheel_sim::trace::{Event, EventId, FaultPointId};
use halfwheel_spring::built_in;
use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::edit::{Edit, Offer};
use halfwheel_view::source::{File, Position, Program};

use super::read::mistake;
use crate::Session;
use crate::frame::offers;
use crate::panes::{listing, shown_code};
use crate::story::points::step_point;

/// A note stands at the end of a line of code, so it has room for only the latest few variables.
const MAX_NOTE_CHARS: usize = 44;
const MAX_VALUE_CHARS: usize = 24;

pub fn program(session: &Session, words: &Words) -> Program {
    let run = session.run();
    let calls = Calls::of(run);
    let localizer = session.narrator(words).localizer;
    let mut built_in = Vec::<File>::new();
    for (role, file) in built_in_files(run.scenario()) {
        let Some(member) = run.cast().nodes.iter().find(|member| member.id.role == role) else {
            continue;
        };
        if built_in.iter().all(|known| known.name != file.class) {
            built_in.push(File {
                name: file.class.into(),
                service: localizer.node_name(member.id),
                text: file.text(),
                first_line: file.lines().start,
            });
        }
    }
    let steps = run.fault_points.iter().filter(|point| point.kind == PointKind::Step);
    let named: BTreeSet<_> = steps.map(|point| (point.name, point.node.role)).collect();
    let breakable = named.into_iter().flat_map(|(name, role)| calls.lines(name, Some(role)));
    Program {
        own: run.scenario().get(&code::CODE),
        built_in,
        breakable: breakable.collect::<BTreeSet<_>>().into_iter().collect(),
        faulted: calls.faults().map(|(_, line)| line).collect(),
        refusal: run.report.refusal.as_ref().map(|refusal| mistake(words, refusal)),
    }
}

pub fn locate(session: &Session, words: &Words, step: Step) -> Option<Position> {
    let (id, is_running) = shown_code(session, words, step)?;
    Some(match session.run().event(id).code?.line {
        0 => Position::Listing(listing(session, words, step)?),
        line if is_running => Position::Running { line, note: note(session, words, id) },
        line => Position::Near(line),
    })
}

/// Such as `A: first = false`. The order and its message are in the figure, so they are named only
/// if there is nothing else.
fn note(session: &Session, words: &Words, id: EventId) -> String {
    let run = session.run();
    let mut variables = variables(run, id);
    let is_drawn = |value: &str| value.starts_with("Order(") || value.starts_with("Message(");
    if variables.iter().any(|(_, value)| !is_drawn(value)) {
        variables.retain(|(_, value)| !is_drawn(value));
    }
    let mut shown = Vec::<String>::new();
    for (name, value) in variables.iter().rev() {
        shown.insert(0, format!("{name} = {}", clipped(value)));
        if shown.len() > 1 && shown.concat().chars().count() > MAX_NOTE_CHARS {
            shown.remove(0);
            break;
        }
    }
    let localizer = session.narrator(words).localizer;
    let order = run.event(id).entity.map(|order| localizer.entity(order).label);
    let parts = order.into_iter().chain((!shown.is_empty()).then(|| shown.join(", ")));
    parts.collect::<Vec<_>>().join(": ")
}

/// A crash right after a call leaves no variables at its result, so those at its start are taken.
fn variables(run: &Run, id: EventId) -> Vec<(String, String)> {
    let place = |event: &Event| (event.node, event.entity, event.code.map(|code| code.line));
    let event = run.event(id);
    let is_start = |earlier: &Event| earlier.turn < event.turn && place(earlier) == place(event);
    let start = || run.events[..id as usize].iter().rposition(is_start);
    match run.variables(id) {
        none if none.is_empty() => start().map_or(none, |start| run.variables(start as EventId)),
        variables => variables,
    }
}

fn clipped(value: &str) -> String {
    match value.char_indices().nth(MAX_VALUE_CHARS) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.into(),
    }
}

/// The faults at one call on a line: the one on screen, or else the next, or else the first. The
/// line's own faults can be removed.
pub fn line_faults(session: &Session, words: &Words, step: Step, line: u32) -> Vec<Offer> {
    let run = session.run();
    let calls = Calls::of(run);
    let is_on_line = |point: &FaultPoint| {
        point.kind == PointKind::Step
            && calls.lines(point.name, Some(point.node.role)).contains(&line)
    };
    let on_screen = session.beat(0, step).event(run).and_then(step_point);
    let on_screen =
        on_screen.filter(|id| run.fault_points.get(*id as usize).is_some_and(is_on_line));
    let now = session.now(step);
    let next = || run.fault_points.iter().position(|point| point.at >= now && is_on_line(point));
    let first = || run.fault_points.iter().position(is_on_line);
    let point = on_screen.or_else(|| next().or_else(first).map(|index| index as FaultPointId));

    let mut offers = offers::at_point(&session.narrator(words), 0, point);
    offers.extend(calls.faults().filter(|(_, faulted)| *faulted == line).last().map(
        |(index, _)| {
            let edit = Edit::Remove { list: FAULTS.name.into(), index: index as u32 };
            Offer { label: words.get("break.take-back"), entity: None, edit }
        },
    ));
    offers
}

/// Finds the lines that a step's name stands for.
struct Calls<'a> {
    run: &'a Run,
    /// Each built-in line that has a step's name, with the role that runs it.
    built_in: Vec<(&'static str, Role, u32)>,
}

impl<'a> Calls<'a> {
    fn of(run: &'a Run) -> Self {
        let files = built_in_files(run.scenario()).into_iter();
        let lines = files.flat_map(|(role, file)| file.lines().map(move |line| (role, line)));
        let built_in =
            lines.filter_map(|(role, line)| Some((built_in::mark(line).step?, role, line)));
        Self { run, built_in: built_in.collect() }
    }

    fn lines(&self, step: &str, role: Option<Role>) -> Vec<u32> {
        let matching = self
            .built_in
            .iter()
            .filter(|(name, of, _)| *name == step && role.is_none_or(|role| role == *of));
        line_of_step(step).into_iter().chain(matching.map(|(.., line)| *line)).collect()
    }

    /// A released step's name also matches the reader's calls that do the same.
    fn lines_by_any_name(&self, step: &str) -> BTreeSet<u32> {
        let alike = self.run.fault_points.iter().filter(|point| point.aliases.contains(&step));
        alike.filter_map(|point| line_of_step(point.name)).chain(self.lines(step, None)).collect()
    }

    /// The index of each fault that names a step, with a line of that step.
    fn faults(&self) -> impl Iterator<Item = (usize, u32)> {
        let scenario = self.run.scenario();
        scenario.entries(&FAULTS).iter().enumerate().flat_map(move |(index, fault)| {
            let step = scenario.get_in(fault, &STEP).or_else(|| scenario.get_in(fault, &AFTER));
            let lines = step.map(|step| self.lines_by_any_name(&step)).unwrap_or_default();
            lines.into_iter().map(move |line| (index, line))
        })
    }
}
