//! Follows every hint to the letter, in both languages. What a hint has in bold is what to tap, in
//! that order: an arrow, a machine, or a button that the last tap has brought up.

use halfwheel_course::Task;
use halfwheel_text::Lang;
use halfwheel_view::document::Seek;
use halfwheel_view::edit::{Apply, Edit, FaultKind, Offer};
use halfwheel_view::frame::{Frames, Row, RowKind};
use halfwheel_view::opening::{Open, Opened};
use halfwheel_view::sheet::Inspect;
use halfwheel_view::state::{Body, Store};
use halfwheel_view::{Millis, Step};
use rayon::prelude::*;

use crate::course;
use crate::learner::{Learner, document};

/// The texts between an opening and a closing tag.
fn tagged<'h>(html: &'h str, tag: &str) -> Vec<&'h str> {
    let end = format!("</{tag}>");
    html.split(&format!("<{tag}>")).skip(1).map(|rest| rest.split_once(&end).unwrap().0).collect()
}

struct Screen {
    opened: Opened,
    step: Step,
    /// The buttons that the last tap has brought up.
    offers: Vec<Offer>,
}

impl Screen {
    fn new(opened: Opened) -> Self {
        Self { step: opened.step, opened, offers: Vec::new() }
    }

    fn tap(&mut self, learner: &mut Learner, label: &str, hint: &str) -> Option<()> {
        let run = learner.step().run.clone()?;
        let document = self.opened.document.clone();
        let is_named = |offer: &&Offer| offer.label == label && run.allowed.permits(&offer.edit);
        if let Some(offer) = self.offers.iter().find(is_named) {
            let edit = lasting(offer.edit.clone(), run.fault_length);
            let apply = Apply { document, step: self.step, at: None, edit };
            *self = Self::new(learner.engine.ask(apply).ok()?);
            return Some(());
        }
        let machines = &self.opened.outline.sides[0].machines;
        if let Some(machine) = machines.iter().position(|machine| machine.name == label) {
            let machines = vec![machine as u32];
            let inspect = Inspect { document, step: self.step, side: 0, machines };
            let inspection = learner.engine.ask(inspect).ok()?.pop()?;
            self.offers = inspection.faults;
            self.offers.extend(inspection.state.stores.into_iter().flat_map(offers_in));
            return Some(());
        }
        // Of several arrows with one label, a hint means the first to a machine that it names.
        let is_to_a_named_machine = |row: &Row| matches!(row.kind, RowKind::Message { to, .. } if hint.contains(&machines[to as usize].name));
        let steps = 0..self.opened.outline.steps;
        let frames = learner.engine.ask(Frames { document, steps }).ok()?;
        let rows = frames.iter().filter_map(|frame| Some((frame, frame.sides[0].row()?)));
        let mut rows = rows.filter(|(_, row)| row.label == label);
        let (frame, _) = rows.clone().find(|(_, row)| is_to_a_named_machine(row)).or(rows.next())?;
        self.step = frame.step;
        self.offers = frame.sides[0].offers.clone();
        Some(())
    }
}

fn offers_in(store: Store) -> Vec<Offer> {
    match store.body {
        Body::Lanes(lanes) => {
            lanes.into_iter().flat_map(|lane| lane.cells).filter_map(|cell| cell.offer).collect()
        }
        Body::Table(table) => table.rows.into_iter().filter_map(|row| row.offer).collect(),
        _ => Vec::new(),
    }
}

/// Gives a fault the length that the page has chosen for the step.
fn lasting(mut edit: Edit, chosen: Millis) -> Edit {
    match &mut edit {
        Edit::Inject { length, .. } => *length = Some(chosen),
        Edit::InjectOnMachines { kind: FaultKind::Clock, length, .. } => {
            *length = length.map(|by| by.signum() * chosen as i64);
        }
        Edit::InjectOnMachines { length, .. } => *length = Some(chosen as i64),
        _ => {}
    }
    edit
}

fn follow(mut learner: Learner, hint: &str) -> Result<(), String> {
    let run = learner.step().run.as_ref().unwrap();
    let open = Open { document: document(&run.scenario), seek: Seek::At(run.at) };
    let mut screen = Screen::new(learner.engine.ask(open).unwrap());
    for label in tagged(hint, "strong") {
        screen.tap(&mut learner, label, hint).ok_or(format!("there is no “{label}” to tap"))?;
    }
    learner.play(&screen.opened.document.text);
    let status = &learner.attempt.status;
    learner.attempt.is_done.then_some(()).ok_or_else(|| format!("it ends as {status:?}"))
}

#[test]
fn every_hint_that_says_what_to_tap_meets_the_goal() {
    let mut hints = Vec::new();
    for (lesson, lang) in course().lessons().flat_map(|lesson| Lang::ALL.map(|lang| (lesson, lang)))
    {
        for (step, section) in lesson.steps.iter().zip(&lesson.prose.get(lang).sections) {
            let all = section.hints.iter().map(|hint| &hint.html.0);
            let to_follow: Vec<_> = all.filter(|hint| hint.contains("<strong>")).collect();
            let adds_faults = step.plan.faults > 0;
            assert!(!adds_faults || !to_follow.is_empty(), "{}/{}", lesson.id, step.id);
            hints.extend(to_follow.into_iter().map(|hint| (lang, &lesson.id, &step.id, hint)));
        }
    }
    let failure = |(lang, lesson, step, hint): (Lang, &String, &String, &String)| {
        let why = follow(Learner::speaking(lang, lesson, step), hint).err()?;
        Some(format!("{lesson}/{step}: {why}: {hint}"))
    };
    let failures: Vec<_> = hints.into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.concat());
}

#[test]
fn the_code_that_a_hint_names_is_in_a_right_answer_or_in_the_given_code() {
    for (lesson, lang) in course().lessons().flat_map(|lesson| Lang::ALL.map(|lang| (lesson, lang)))
    {
        let steps = lesson.steps.iter().zip(&lesson.prose.get(lang).sections);
        for (step, section) in steps.filter(|(step, _)| step.task == Task::Write) {
            let gap = &step.exercise.as_ref().unwrap().gap;
            let known = gap.fill(&step.plan.start) + &step.plan.right.concat();
            let named = tagged(&section.hints.last().unwrap().html.0, "code");
            for code in named.into_iter().map(|code| code.replace("&quot;", "\"")) {
                let is_a_type = ["RuntimeException", "Error", "SELECT", "0"].contains(&&*code);
                assert!(is_a_type || known.contains(&code), "{}/{}: {code}", lesson.id, step.id);
            }
        }
    }
}
