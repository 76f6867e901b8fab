//! The lesson's panel, and the course map. The newest thing that the panel says has the class
//! `news`.

use halfwheel_shop::goal::{Judgement, Lever};
use halfwheel_shop::search;
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::scenario::{Scenario, Shape, Value};

use super::{AttemptStatus, LearnerProgress, Player, Script};
use crate::controls::{button, icon, tab};
use crate::markup::escape;
use crate::{Words, put};

fn say(words: &Words, key: &str) -> String {
    words.html(&format!("course.{key}"), &[])
}

fn say_count(words: &Words, key: &str, count: u64) -> String {
    words.html(&format!("course.{key}"), &[("count", &count.to_string())])
}

fn press(words: &Words, act: &str, class: &str) -> String {
    button(act, class, "", &words.get(&format!("course.{act}")))
}

impl Script {
    /// The map or a page of cards, with the learner's progress filled in.
    pub fn page(&self, words: &Words, progress: &LearnerProgress) -> String {
        let done = self.steps.iter().filter(|lesson_step| progress.has(&lesson_step.id)).count();
        let mut resume = String::new();
        if let Some(lesson_step) =
            self.steps.iter().find(|lesson_step| !progress.has(&lesson_step.id))
        {
            let verb = say(words, if done == 0 { "begin" } else { "resume" });
            put!(
                resume,
                r##"<a class="button primary" href="#lesson={}">{verb}{}</a>"##,
                lesson_step.id,
                lesson_step.title
            );
        }
        let tally = words.html(
            "course.tally",
            &[("done", &done.to_string()), ("all", &self.steps.len().to_string())],
        );
        put!(resume, r#"<span class="tally">{tally}</span>"#);
        progress.show_in(&self.page).replacen(Self::RESUME, &resume, 1)
    }
}

impl Player {
    /// Writes the lesson's panel. `scenario` is the one on the stage.
    pub fn panel(&self, words: &Words, scenario: &Scenario, progress: &LearnerProgress) -> String {
        let lesson_step = self.lesson_step();
        let task = if self.script.kind == "cards" {
            String::new()
        } else {
            say(words, &format!("task.{}", lesson_step.task))
        };
        let mut html = format!(
            r#"<section class="{}" aria-labelledby="step-title">{}<div class="script prose" tabindex="0" data-id="{}/{}"><h3 id="step-title"><span class="task">{task}</span>{}</h3>{}"#,
            self.classes(),
            self.head(words, progress),
            self.script.id,
            lesson_step.id,
            lesson_step.title,
            lesson_step.before
        );
        html += &self.answers(words);
        if self.has_goal() {
            html += &self.rules(words);
            for (index, lever) in self.goal.levers.iter().enumerate() {
                html += &lever_buttons(words, index, lever, scenario);
            }
        }
        html += r#"<div aria-live="polite">"#;
        if let Some(chosen) = self.chosen {
            let (class, key) = if lesson_step.right == Some(chosen as u64) {
                ("holds", "right")
            } else {
                ("parked", "wrong")
            };
            put!(
                html,
                r#"<div class="reply news {class}"><b>{}</b>{}</div>"#,
                say(words, key),
                lesson_step.replies[chosen]
            );
        }
        for (hint, number) in
            lesson_step.hints.iter().take(if self.is_done { 0 } else { self.hints }).zip(1..)
        {
            let news = if number == self.hints as u64 { " news" } else { "" };
            put!(
                html,
                r#"<div class="reply waiting{news}"><b>{}</b>{hint}</div>"#,
                say_count(words, "nth-hint", number)
            );
        }
        if self.is_done && !lesson_step.after.is_empty() {
            put!(html, r#"<div class="after news">{}</div>"#, lesson_step.after);
        }
        html + "</div></div>" + &self.foot(words, progress) + "</section>"
    }

    /// `style/course.css` hides the controls of the stage that the step does not allow.
    fn classes(&self) -> String {
        let mut classes = format!("player to-{}", self.lesson_step().task);
        for (is_so, class) in [
            (self.is_folded, " folded"),
            (!self.is_done, " undone"),
            (self.goal.faults > 0, " may-fault"),
        ] {
            classes += if is_so { class } else { "" };
        }
        for list in &self.goal.may_add {
            put!(classes, " may-{list}");
        }
        let allowed = search::bounds(&self.given, 0).kinds;
        for kind in FaultKind::ALL.iter().filter(|kind| self.has_goal() && !allowed.contains(kind))
        {
            put!(classes, " no-{}", kind.name());
        }
        classes
    }

    fn address(&self, step: usize) -> String {
        let path = if self.is_on_short_path { "&amp;path=short" } else { "" };
        format!("#lesson={}&amp;part={}{path}", self.script.id, self.script.steps[step].id)
    }

    fn head(&self, words: &Words, progress: &LearnerProgress) -> String {
        let Script { id, kind, title, steps, .. } = &self.script;
        let (up, label) = if kind == "cards" {
            (format!("lesson={id}&amp;card={}", self.lesson_step().id), "all-cards")
        } else {
            ("page=lessons".into(), "map")
        };
        let mut html = format!(
            r##"<div class="head"><a class="button quiet bare" href="#{up}">{}<span class="label">{}</span></a><h2>{}</h2>"##,
            icon("back"),
            say(words, label),
            escape(title)
        );
        if kind != "cards" && steps.len() > 1 {
            html += r#"<ol class="dots">"#;
            for (step, lesson_step) in steps.iter().enumerate() {
                let class = if self.has_done(step, progress) { "done" } else { "" };
                let current = if step == self.step { r#" aria-current="step""# } else { "" };
                let link = self.address(step);
                put!(
                    html,
                    r#"<li><a class="{class}" href="{link}"{current}><span class="unseen">{}</span></a></li>"#,
                    lesson_step.title
                );
            }
            html += "</ol>";
        }
        let (symbol, label) =
            if self.is_folded { ("down", "course.unfold") } else { ("up", "course.fold") };
        html + &button("fold-text", "quiet bare", symbol, &words.get(label)) + "</div>"
    }

    fn answers(&self, words: &Words) -> String {
        let lesson_step = self.lesson_step();
        let mut html = String::new();
        for (index, answer) in lesson_step.answers.iter().enumerate() {
            let is_chosen = self.chosen == Some(index);
            let (class, sign) =
                match (self.is_done && lesson_step.right == Some(index as u64), is_chosen) {
                    (true, _) => (
                        "holds",
                        format!(r#"✓<span class="unseen">{}</span>"#, say(words, "the-answer")),
                    ),
                    (false, true) => ("parked", "✕".into()),
                    (false, false) => ("", String::new()),
                };
            put!(
                html,
                r#"<button type="button" class="answer {class}" data-act="answer:{index}" aria-pressed="{is_chosen}" aria-disabled="{}"><i>{sign}</i><span>{answer}</span></button>"#,
                self.is_done
            );
        }
        html
    }

    fn rules(&self, words: &Words) -> String {
        let longest = search::bounds(&self.given, 0).durations.last().copied().unwrap_or(0);
        let mut rules = Vec::new();
        for (key, count) in
            [("course.rule.faults", self.goal.faults), ("course.rule.survives", self.goal.survives)]
        {
            if count > 0 {
                rules.push(words.html(
                    key,
                    &[("count", &count.to_string()), ("longest", &words.duration(longest as i64))],
                ));
            }
        }
        rules.extend(self.lesson_step().par.map(|par| say_count(words, "rule.par", par)));
        format!(r#"<p class="rules">{}</p>"#, rules.join(" "))
    }

    /// Returns the class of the attempt's status, its text, and the act that leads on from it.
    fn status(&self, words: &Words) -> (&'static str, String, &'static str) {
        match (&self.outcome, self.lesson_step().par) {
            (AttemptStatus::Untried, _) => ("", String::new(), ""),
            (AttemptStatus::Playing(_), _) => ("waiting", say(words, "outcome.playing"), "last"),
            (AttemptStatus::Searching, _) => {
                let runs = crate::words::count(
                    self.trial.as_ref().map_or(0, |trial| trial.progress().runs),
                );
                ("waiting", words.html("course.outcome.searching", &[("runs", &runs)]), "")
            }
            (AttemptStatus::Beaten(_), _) => ("parked", say(words, "outcome.beaten"), "face"),
            (AttemptStatus::Unproven, _) => ("parked", say(words, "outcome.unproven"), ""),
            (AttemptStatus::Judged(Judgement::Met), _) if self.saw_solution => {
                ("holds", say(words, "outcome.shown"), "again")
            }
            (AttemptStatus::Judged(Judgement::Met), Some(par)) if self.faults_used() > par => {
                ("holds", say_count(words, "outcome.over-par", par), "again")
            }
            (AttemptStatus::Judged(Judgement::Met), Some(_)) => {
                ("holds", say(words, "outcome.at-par"), "")
            }
            (AttemptStatus::Judged(Judgement::Met), None) => {
                ("holds", say(words, "outcome.met"), "")
            }
            (AttemptStatus::Judged(other), _) => {
                ("parked", say(words, &format!("outcome.{}", other.name())), "again")
            }
        }
    }

    fn foot(&self, words: &Words, progress: &LearnerProgress) -> String {
        let script = &self.script;
        let (class, status, act) = self.status(words);
        let mut html = format!(
            r#"<div class="foot"><p class="status {class}" role="status">{status}</p><div class="buttons">"#
        );
        if !act.is_empty() {
            html += &press(words, act, if act == "face" { "small primary" } else { "small" });
        }
        if self.has_goal() && !self.is_done && !matches!(act, "last" | "face") {
            html += &press(
                words,
                if self.hints < self.lesson_step().hints.len() { "hint" } else { "solution" },
                "small",
            );
        }
        if self.lesson_step().task == "explain" && !self.is_done {
            html += &press(words, "reveal", "small primary");
        } else if script.kind != "cards" && self.has_done(self.step, progress) {
            let unfinished = (0..script.steps.len()).find(|step| !self.has_done(*step, progress));
            let onward = |step, key| {
                format!(
                    r#"<a class="button small primary" href="{}">{}</a>"#,
                    self.address(step),
                    say(words, key)
                )
            };
            html += &match unfinished {
                _ if self.step + 1 < script.steps.len() => onward(self.step + 1, "next"),
                Some(step) => onward(step, "skipped"),
                None if self.is_on_short_path => script.next_on_path.clone(),
                None => script.next.clone(),
            };
        }
        html + "</div></div>"
    }
}

fn lever_buttons(words: &Words, index: usize, lever: &Lever, scenario: &Scenario) -> String {
    let key = lever.spec.key;
    let in_force = lever.position(scenario);
    let name = words.html(&format!("setting.{key}.label"), &[]);
    let mut html = format!(r#"<fieldset class="lever"><legend>{name}</legend>"#);
    for (position, value) in lever.values.iter().enumerate() {
        let word = lever.word(position);
        let label = match (value, lever.spec.shape) {
            (Value::Duration(millis), _) => words.duration(*millis),
            (_, Shape::Flag) => words.get(&format!("course.{word}")),
            (_, Shape::Choice(_)) => words.get(&format!("choice.{key}.{word}")),
            _ => word,
        };
        html += &tab(&format!("lever:{index}:{position}"), "", &label, in_force == Some(position));
    }
    html + "</fieldset>"
}
