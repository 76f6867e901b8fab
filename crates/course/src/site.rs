//! The course as the page loads it: a script for each lesson and language, and one for the map.

use halfwheel_picture::controls::{button, icon};
use halfwheel_picture::course::{LessonStep, Script};
use halfwheel_picture::markup::escape;
use halfwheel_picture::{Words, put};
use halfwheel_shop::goal::Goal;
use halfwheel_shop::language;
use halfwheel_sim::time::Millis;

use crate::{Chapter, Course, Lesson, LessonKind, Passage, ResolvedStep, Section, StepTask};

pub fn scripts(course: &Course, words: &Words) -> Vec<Script> {
    course
        .lessons()
        .map(|lesson| script(course, lesson, words))
        .chain([map(course, words)])
        .collect()
}

fn say(words: &Words, key: &str) -> String {
    words.html(&format!("baked.course.{key}"), &[])
}

fn script(course: &Course, lesson: &Lesson, words: &Words) -> Script {
    let later = course.lessons().skip_while(|other| other.id != lesson.id).skip(1);
    let later: Vec<&Lesson> = later.filter(|other| other.kind == lesson.kind).collect();
    let sections = &lesson.prose.get(words.lang).sections;
    Script {
        id: lesson.id.clone(),
        kind: lesson.kind.name().into(),
        title: lesson.title(words.lang),
        page: if lesson.kind == LessonKind::Cards { cards(lesson, words) } else { String::new() },
        next: onward(later.first().copied(), "", words),
        next_on_path: onward(
            later.iter().copied().find(|other| other.is_on_short_path),
            "&amp;path=short",
            words,
        ),
        steps: lesson
            .steps
            .iter()
            .zip(sections)
            .map(|(step, section)| lesson_step(step, section))
            .collect(),
    }
}

fn lesson_step(step: &ResolvedStep, section: &Section) -> LessonStep {
    let shown = step.scenario.as_ref();
    LessonStep {
        id: step.id.clone(),
        task: step.task.name().into(),
        title: section.title.html(),
        before: section.before.html(),
        after: section.after.as_ref().map(Passage::html).unwrap_or_default(),
        // An empty text would mean that there is no run, and not the default shop.
        scenario: shown.map(|shown| language::write(shown) + "\n").unwrap_or_default(),
        solution: step.solution.as_ref().map(language::write).unwrap_or_default(),
        goal: step.goal.as_ref().map(Goal::write).unwrap_or_default(),
        panel: step.panel.map(|panel| panel.name().into()).unwrap_or_default(),
        answers: section.answers.iter().map(|answer| answer.text.html()).collect(),
        replies: section.answers.iter().map(|answer| answer.why.html()).collect(),
        hints: section.hints.iter().map(Passage::html).collect(),
        right: section.answers.iter().position(|answer| answer.is_right).map(|index| index as u64),
        // With the whole run drawn, every arrow can be tapped, and what needs mending is in view.
        at: step
            .at
            .or((step.task.has_goal() || step.task == StepTask::Explain).then_some(Millis::MAX)),
        par: step.par.map(u64::from),
        replays_faults: step.replays_faults,
    }
}

fn onward(next: Option<&Lesson>, route: &str, words: &Words) -> String {
    let (address, label) = next.map_or_else(
        || ("page=lessons".into(), words.html("course.map", &[])),
        |next| {
            let label = words.html("baked.course.up-next", &[("title", &next.title(words.lang))]);
            (format!("lesson={}{route}", next.id), label)
        },
    );
    format!(
        r##"<a class="button small primary onward" href="#{address}"><span>{label}</span></a>"##
    )
}

fn cards(lesson: &Lesson, words: &Words) -> String {
    let prose = lesson.prose.get(words.lang);
    let filter = say(words, "filter");
    let mut html = format!(
        r##"<div class="cards prose" data-id="{}"><a class="button quiet up" href="#page=lessons">{}{}</a><h2>{}</h2>{}<input type="search" placeholder="{filter}" aria-label="{filter}">"##,
        lesson.id,
        icon("back"),
        words.html("course.map", &[]),
        prose.title.html(),
        prose.introduction.html()
    );
    for (step, section) in lesson.steps.iter().zip(&prose.sections) {
        let id = &step.id;
        let title = section.title.html();
        put!(
            html,
            r#"<details class="card" data-id="{id}"><summary>{title}</summary>{}"#,
            section.before.html()
        );
        if step.scenario.is_some() {
            let label = icon("play") + &say(words, "run");
            put!(
                html,
                r##"<a class="button primary" href="#lesson={}&amp;part={id}">{label}</a>"##,
                lesson.id
            );
        }
        html += "</details>";
    }
    html + "</div>"
}

fn map(course: &Course, words: &Words) -> Script {
    let lessons: Vec<&Lesson> =
        course.lessons().filter(|lesson| lesson.kind == LessonKind::Lesson).collect();
    let mut html = format!(
        r#"<div class="map" data-id="map"><div class="welcome"><h2>{}</h2><p>{}</p><div class="buttons">{}</div></div><section class="path"><h3>{}</h3><ol>"#,
        say(words, "title"),
        say(words, "lead"),
        Script::RESUME,
        say(words, "path")
    );
    for lesson in lessons.iter().filter(|lesson| lesson.is_on_short_path) {
        let title = lesson.prose.get(words.lang).title.html();
        let tick = tick(&lesson.id, "✓", &say(words, "done"));
        put!(
            html,
            r##"<li><a href="#lesson={}&amp;path=short">{tick}{title}</a></li>"##,
            lesson.id
        );
    }
    html += "</ol></section>";
    html.extend(
        course
            .chapters
            .iter()
            .filter(|chapter| !chapter.lessons.is_empty())
            .map(|one| chapter(one, words)),
    );
    put!(
        html,
        r#"<div class="keeping"><p>{}</p><div class="buttons">{}<label class="button small">{}<input type="file" class="unseen" accept=".txt,text/plain"></label></div></div></div>"#,
        say(words, "kept"),
        button("export-progress", "small", "", &words.get("baked.course.export")),
        say(words, "import")
    );
    let lesson_step = |lesson: &&Lesson| LessonStep {
        id: lesson.id.clone(),
        title: lesson.prose.get(words.lang).title.html(),
        ..LessonStep::default()
    };
    Script {
        id: Script::MAP.into(),
        page: html,
        steps: lessons.iter().map(lesson_step).collect(),
        ..Script::default()
    }
}

fn chapter(chapter: &Chapter, words: &Words) -> String {
    let prose = chapter.prose.get(words.lang);
    let mut html = format!(
        r#"<section class="chapter"><h3>{}</h3>{}<ol>"#,
        prose.title.html(),
        prose.introduction.html()
    );
    for lesson in &chapter.lessons {
        let id = &lesson.id;
        let prose = lesson.prose.get(words.lang);
        let size = match lesson.kind {
            LessonKind::Lesson => {
                words.html("baked.course.minutes", &[("count", &lesson.minutes.to_string())])
            }
            LessonKind::Cards => {
                words.html("baked.course.cards", &[("count", &lesson.steps.len().to_string())])
            }
            LessonKind::Challenge | LessonKind::Symptom => String::new(),
        };
        put!(
            html,
            r##"<li class="{}"><a href="#lesson={id}">{}{}<b>{}</b><small>{size}</small><span class="blurb">{}</span></a></li>"##,
            lesson.kind.name(),
            tick(id, "✓", &say(words, "done")),
            tick(&format!("{id}+par"), "★", &say(words, "at-par")),
            prose.title.html(),
            escape(&prose.introduction.first_block().plain())
        );
    }
    html + "</ol></section>"
}

/// Writes a mark that stays hidden until the page finds it in the learner's progress.
fn tick(mark: &str, sign: &str, meaning: &str) -> String {
    format!(
        r#"<span class="tick" role="img" aria-label="{meaning}" data-mark="{mark}" hidden>{sign}</span>"#
    )
}
