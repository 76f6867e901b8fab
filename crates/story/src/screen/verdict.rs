//! How the promises stand, in one line and in full.

use halfwheel_sim::promise::{Finding, Promise, Standing};
use halfwheel_sim::trace::{EventDetail, EventId};
use halfwheel_sim::view::Moment;

use super::chip;
use crate::controls::button;
use crate::markup::escape;
use crate::story::Narrator;
use crate::words::{Form, clock};
use crate::{put, story};

const MAX_LISTED: usize = 8;

/// Returns a standing's class, which is also the end of its text key, and its sign.
pub fn class_and_sign(standing: Standing) -> (&'static str, &'static str) {
    [("untested", "–"), ("holds", "✓"), ("parked", "!"), ("waiting", "…"), ("broken", "✕")]
        [standing as usize]
}

/// A promise and its sign, as plain text.
pub fn pill_text((promise, standing): (Promise, Standing), words: &crate::Words) -> String {
    format!(
        "{} {}",
        class_and_sign(standing).1,
        words.get(&format!("promise.{}.name", promise.name()))
    )
}

fn name(promise: Promise, narrator: &Narrator) -> String {
    narrator.localizer.words.html(&format!("promise.{}.name", promise.name()), &[])
}

fn describe(finding: &Finding, narrator: &Narrator) -> String {
    let order: Vec<_> = finding.entity.map(|order| ("order", order.into())).into_iter().collect();
    match finding.standing {
        Standing::Broken => narrator.breach(finding.promise, finding.entity, Form::Html),
        Standing::Parked => narrator.localizer.say("verdict.parked", Form::Html, &order),
        _ => {
            let own = format!("verdict.waiting.{}", finding.promise.name());
            let has_own = !order.is_empty() && narrator.localizer.words.find(&own).is_some();
            narrator.localizer.say(if has_own { &own } else { "verdict.open" }, Form::Html, &order)
        }
    }
}

fn nothing_broken(narrator: &Narrator, moment: &Moment) -> String {
    let is_over = moment.at >= narrator.run.report.end_ms;
    match narrator.repeated_email().filter(|_| is_over) {
        Some(args) => narrator.localizer.say("verdict.emailed-again", Form::Html, &args),
        None if narrator.run.untested().next().is_some() => {
            narrator.localizer.words.html("verdict.none-broken", &[])
        }
        None => narrator.localizer.words.html("verdict.holds", &[]),
    }
}

/// Writes the verdict in one line, which is empty for a scenario that promises nothing.
pub fn line(narrator: &Narrator, moment: &Moment) -> String {
    let Some(worst) = moment.promises.iter().map(|(_, standing)| *standing).max() else {
        return String::new();
    };
    let finding = moment.findings.iter().find(|finding| finding.standing == worst);
    let summary = finding
        .map_or_else(|| nothing_broken(narrator, moment), |finding| describe(finding, narrator));
    let (class, sign) = class_and_sign(worst);
    let mut html = format!(
        r#"<button type="button" class="verdict {class}" data-act="promises"><span class="sign" aria-hidden="true">{sign}</span><span class="summary">{summary}</span><span class="pills">"#
    );
    for &(promise, standing) in &moment.promises {
        let (class, sign) = class_and_sign(standing);
        let state = narrator.localizer.words.html(&format!("standing.{class}"), &[]);
        put!(
            html,
            r#"<span class="pill {class}" title="{state}">{sign} {}</span>"#,
            name(promise, narrator)
        );
    }
    html + "</span>" + &crate::controls::icon("up") + "</button>"
}

/// Every promise with its meaning. A broken one leads to its causes by `explain:<event>`.
pub fn promises(narrator: &Narrator, moment: &Moment) -> String {
    let words = narrator.localizer.words;
    let mut html = String::from(r#"<ul class="promises">"#);
    for &(promise, standing) in &moment.promises {
        let (class, sign) = class_and_sign(standing);
        let meaning = words.html(&format!("promise.{}.meaning", promise.name()), &[]);
        let state = words.html(&format!("standing.{class}"), &[]);
        put!(
            html,
            r#"<li><span class="pill {class}">{sign} {state}</span><div><b>{}</b> <code>{}</code><p>{meaning}</p>"#,
            name(promise, narrator),
            promise.name()
        );
        let findings = moment
            .findings
            .iter()
            .filter(|finding| (finding.promise, finding.standing) == (promise, standing));
        for finding in findings.take(MAX_LISTED) {
            let is_its_breach = |event: &halfwheel_sim::trace::Event| {
                matches!(event.what, EventDetail::Broken(broken) if broken == promise)
                    && event.entity == finding.entity
            };
            match narrator
                .run
                .events
                .iter()
                .position(is_its_breach)
                .filter(|_| standing == Standing::Broken)
            {
                Some(event) => {
                    let why =
                        button(&format!("explain:{event}"), "small", "", &words.get("verdict.why"));
                    put!(html, r#"<p class="breach">{} {why}</p>"#, describe(finding, narrator));
                }
                None => {
                    html.extend(finding.entity.map(|order| chip(order, &narrator.localizer) + " "))
                }
            }
        }
        html += "</div></li>";
    }
    html + "</ul>"
}

/// The beats that led to an event, each of which goes there by `event:<id>`.
pub fn causes(narrator: &Narrator, event: EventId) -> String {
    let run = narrator.run;
    let mut html = String::from(r#"<ol class="causes">"#);
    for beat in story::causes(run, event) {
        let id = beat.event;
        let class = if beat.is_fault_or_breach(run) { "harm" } else { "" };
        let time = escape(&clock(beat.at as i64));
        put!(
            html,
            r#"<li class="{class}"><button type="button" data-act="event:{id}"><i>{time}</i><span>{}</span></button></li>"#,
            narrator.sentence(&beat, Form::Html)
        );
    }
    html + "</ol>"
}
