//! A lesson with its steps.

use halfwheel_shop::{language, report};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;
use halfwheel_text::Words;
use halfwheel_view::course::{self as view, Answer, LessonLink, LessonStep, StepRun, filter};
use halfwheel_view::outline::Panel;

use super::goal;
use crate::{Course, Lesson, LessonKind, Passage, QuizAnswer, ResolvedStep, Section, Task};

pub fn lesson(course: &Course, lesson: &Lesson, words: &Words) -> view::Lesson {
    let later = || course.lessons().skip_while(|other| other.id != lesson.id).skip(1);
    let is_alike = |other: &&Lesson| {
        other.kind == lesson.kind || (other.kind.is_core() && lesson.kind.is_core())
    };
    let link = |next: &Lesson| LessonLink { id: next.id.clone(), title: next.title(words.lang) };
    let short_path: Vec<_> =
        course.lessons().filter(|other| other.is_on_short_path).map(link).collect();
    let still_to_come = later().filter(|other| other.is_on_short_path).count();
    view::Lesson {
        next: later().find(is_alike).map(link),
        short_path_passed: (short_path.len() - still_to_come) as u32,
        short_path,
        ..alone(lesson, words)
    }
}

/// A lesson that leads on to no other.
pub(crate) fn alone(lesson: &Lesson, words: &Words) -> view::Lesson {
    let prose = lesson.prose.get(words.lang);
    let steps = lesson.steps.iter().zip(&prose.sections);
    view::Lesson {
        id: lesson.id.clone(),
        kind: lesson.kind,
        title: lesson.title(words.lang),
        introduction: prose.introduction.html.clone(),
        steps: steps.map(|(each, section)| step(lesson.kind, each, section, words)).collect(),
        next: None,
        short_path: Vec::new(),
        short_path_passed: 0,
        own_address: None,
    }
}

fn step(kind: LessonKind, step: &ResolvedStep, section: &Section, words: &Words) -> LessonStep {
    let keywords = step.plan.keywords.join(" ");
    let searched = [&*section.title.plain, &section.before.plain, &keywords].join(" ");
    LessonStep {
        id: step.id.clone(),
        task: step.task,
        title: section.title.rich.clone(),
        before: section.before.html.clone(),
        after: section.after.as_ref().map(html),
        answers: section.answers.iter().map(answer).collect(),
        hints: section.hints.iter().map(html).collect(),
        run: step.scenario.as_ref().map(|scenario| run(step, scenario)),
        goal: goal::goal(step, words),
        plain_text: match kind {
            LessonKind::Cards => filter::folded(&searched),
            _ => String::new(),
        },
    }
}

fn html(passage: &Passage) -> view::Html {
    passage.html.clone()
}

fn answer(answer: &QuizAnswer) -> Answer {
    Answer {
        text: answer.text.html.clone(),
        reply: answer.why.html.clone(),
        is_right: answer.is_right,
    }
}

fn run(step: &ResolvedStep, scenario: &Scenario) -> StepRun {
    // With the whole run drawn, every arrow can be tapped, and what needs fixing is in view.
    let opens_at_the_end = match step.task {
        Task::Break | Task::Fix | Task::Explain => true,
        // Code that does nothing yet breaks nothing, and that verdict would read as a pass.
        Task::Write => !report(scenario).broken.is_empty(),
        _ => false,
    };
    StepRun {
        scenario: language::write(scenario),
        at: step.at.unwrap_or(if opens_at_the_end { Millis::MAX } else { 0 }),
        panel: step.panel.unwrap_or(Panel::Diagram),
        allowed: goal::allowed(step, scenario),
        fault_length: halfwheel_story::lesson::fault_length(scenario),
    }
}
