//! How the attempt stands, and the buttons that lead on from there.

use halfwheel_text::count;
use halfwheel_view::Rich;
use halfwheel_view::course::{AttemptStatus, CodeFailure, Judgement, LessonKind, Task};
use leptos::html::Div;
use leptos::prelude::*;

use super::onward::{Onward, PathEnd};
use crate::browser::dom;
use crate::pages::course::learner::{Learner, LessonCommand, Place};
use crate::ui::{Button, RichText};

#[derive(Clone, PartialEq)]
struct Status {
    class: &'static str,
    /// The end of the status's text key.
    name: &'static str,
    remedy: Option<LessonCommand>,
}

/// A button that goes away when it is pressed gives the focus to `script`.
#[component]
pub fn Foot(place: Place, script: NodeRef<Div>) -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let step = place.step();
    let task = step.task;
    let hints = step.hints.len();
    let is_challenge = place.lesson.kind == LessonKind::Challenge;
    let par = step.goal.as_ref().and_then(|goal| goal.par);
    let status = Memo::new(move |_| status(learner, par));
    let sentence = move || {
        let key = format!("course.outcome.{}", status.read().as_ref()?.name);
        let args =
            [("runs", &*count(learner.runs_tried())), ("count", &par.unwrap_or(0).to_string())];
        let mut text = app.words().rich(&key, &args);
        if let AttemptStatus::Failed(CodeFailure { reason, faults, .. }) =
            &learner.attempt.read().status
        {
            for sentence in [reason].into_iter().chain(faults) {
                text = text
                    + Rich::from(app.words().lang.pick(" ", "").to_string())
                    + sentence.clone();
            }
        }
        Some(view! { <RichText text /> })
    };
    let commands = Memo::new(move |_| {
        let attempt = learner.attempt.read();
        let remedy = status.read().as_ref().and_then(|status| status.remedy);
        let help = match task {
            _ if attempt.is_done => None,
            _ if remedy.is_some_and(|remedy| remedy != LessonCommand::StartOver) => None,
            Task::Explain => Some(LessonCommand::Reveal),
            _ if !task.has_goal() => None,
            _ if attempt.hints_shown < hints => Some(LessonCommand::Hint),
            _ => Some(LessonCommand::ShowSolution),
        };
        let has_passed = attempt.status == AttemptStatus::Judged(Judgement::Met);
        let check = (task == Task::Write && !has_passed).then_some(LessonCommand::CheckCode);
        remedy.into_iter().chain(help).chain(check).collect::<Vec<_>>()
    });
    let keep_focus = move || _ = script.get_untracked().map(|script| script.focus());
    let button = move |command: LessonCommand| {
        let (key, class) = match command {
            LessonCommand::ShowSolution if is_challenge => ("course.give-up", "small"),
            _ => label(command),
        };
        let press = move |click| {
            if dom::is_second_tap(&click) {
                return;
            }
            let has_more_hints = learner.attempt.read_untracked().hints_shown + 1 < hints;
            let stays = command == LessonCommand::CheckCode
                || (command == LessonCommand::Hint && has_more_hints);
            if !stays {
                keep_focus();
            }
            learner.run(command);
        };
        view! { <Button label=app.text(key) class on:click=press /> }
    };
    view! {
        <div class="foot">
            <p
                class=move || status.read().as_ref().map_or("status", |status| status.class)
                role="status"
            >
                {sentence}
            </p>
            <PathEnd place=place.clone() />
            <For each=move || commands.get() key=|command| label(*command).0 children=button />
            <Onward place />
        </div>
    }
}

/// The text key and the class of a command's button.
fn label(command: LessonCommand) -> (&'static str, &'static str) {
    match command {
        LessonCommand::SkipToResult => ("course.last", "small"),
        LessonCommand::PlayFailure => ("course.face", "small primary"),
        LessonCommand::StartOver => ("course.again", "small"),
        LessonCommand::ShowSolution => ("course.solution", "small"),
        LessonCommand::CheckCode => ("source.check", "small primary"),
        LessonCommand::Reveal => ("course.reveal", "small primary"),
        _ => ("course.hint", "small"),
    }
}

fn status(learner: Learner, par: Option<u32>) -> Option<Status> {
    const WAITING: &str = "status waiting";
    const GOOD: &str = "status holds";
    const SHORT: &str = "status parked";
    let again = Some(LessonCommand::StartOver);
    let attempt = learner.attempt.read();
    let (class, name, remedy) = match &attempt.status {
        AttemptStatus::Untried => return None,
        AttemptStatus::Playing => (WAITING, "playing", Some(LessonCommand::SkipToResult)),
        AttemptStatus::Searching => (WAITING, "searching", None),
        AttemptStatus::Beaten(_) => (SHORT, "beaten", Some(LessonCommand::PlayFailure)),
        AttemptStatus::Unproven => (SHORT, "unproven", None),
        // Starting over is for code that cannot even run, since it replaces the learner's.
        AttemptStatus::Failed(failure) => {
            ("status parked long", "failed", again.filter(|_| failure.run.is_none()))
        }
        AttemptStatus::Judged(Judgement::Met) => match par {
            _ if attempt.saw_solution => (GOOD, "shown", again),
            Some(par) if attempt.added_faults() > par => (GOOD, "over-par", again),
            Some(_) => (GOOD, "at-par", None),
            None => (GOOD, "met", None),
        },
        AttemptStatus::Judged(other) => (SHORT, other.name(), again),
    };
    Some(Status { class, name, remedy })
}
