//! How the promises stand, in one line and in full.

use halfwheel_engine::promise::{Finding, Promise, Standing};
use halfwheel_engine::trace::{EventId, What};
use halfwheel_engine::view::Moment;

use super::{button, chip};
use crate::markup::escape;
use crate::put;
use crate::story::{self, Teller};
use crate::words::{Form, clock};

const MOST_LISTED: usize = 8;

/// Its class, which is also the end of its text key, and its sign.
pub fn looks(standing: Standing) -> (&'static str, &'static str) {
    [("untested", "–"), ("holds", "✓"), ("parked", "!"), ("waiting", "…"), ("broken", "✕")]
        [standing as usize]
}

/// A promise and its sign, as plain text.
pub fn pill_text((promise, standing): (Promise, Standing), words: &crate::Words) -> String {
    format!("{} {}", looks(standing).1, words.get(&format!("promise.{}.name", promise.name())))
}

fn name(promise: Promise, teller: &Teller) -> String {
    teller.voice.words.html(&format!("promise.{}.name", promise.name()), &[])
}

fn describe(finding: &Finding, teller: &Teller) -> String {
    let order: Vec<_> = finding.order.map(|order| ("order", order.into())).into_iter().collect();
    match finding.standing {
        Standing::Broken => teller.breach(finding.promise, finding.order, Form::Html),
        Standing::Parked => teller.voice.say("verdict.parked", Form::Html, &order),
        _ => {
            let own = format!("verdict.waiting.{}", finding.promise.name());
            let has_own = !order.is_empty() && teller.voice.words.find(&own).is_some();
            teller.voice.say(if has_own { &own } else { "verdict.open" }, Form::Html, &order)
        }
    }
}

fn nothing_broken(teller: &Teller, moment: &Moment) -> String {
    let is_over = moment.at >= teller.run.report.end_ms;
    match teller.repeated_email().filter(|_| is_over) {
        Some(args) => teller.voice.say("verdict.emailed-again", Form::Html, &args),
        None if teller.run.untested().next().is_some() => {
            teller.voice.words.html("verdict.none-broken", &[])
        }
        None => teller.voice.words.html("verdict.holds", &[]),
    }
}

/// Empty for a scenario that promises nothing.
pub fn line(teller: &Teller, moment: &Moment) -> String {
    let Some(worst) = moment.promises.iter().map(|(_, standing)| *standing).max() else {
        return String::new();
    };
    let finding = moment.findings.iter().find(|finding| finding.standing == worst);
    let summary =
        finding.map_or_else(|| nothing_broken(teller, moment), |finding| describe(finding, teller));
    let (class, sign) = looks(worst);
    let mut html = format!(
        r#"<button type="button" class="verdict {class}" data-act="promises"><span class="sign" aria-hidden="true">{sign}</span><span class="summary">{summary}</span><span class="pills">"#
    );
    for &(promise, standing) in &moment.promises {
        let (class, sign) = looks(standing);
        let state = teller.voice.words.html(&format!("standing.{class}"), &[]);
        put!(
            html,
            r#"<span class="pill {class}" title="{state}">{sign} {}</span>"#,
            name(promise, teller)
        );
    }
    html + "</span>" + &super::icon("up") + "</button>"
}

/// Every promise with its meaning. A broken one leads to its causes by `explain:<event>`.
pub fn promises(teller: &Teller, moment: &Moment) -> String {
    let words = teller.voice.words;
    let mut html = String::from(r#"<ul class="promises">"#);
    for &(promise, standing) in &moment.promises {
        let (class, sign) = looks(standing);
        let meaning = words.html(&format!("promise.{}.meaning", promise.name()), &[]);
        let state = words.html(&format!("standing.{class}"), &[]);
        put!(
            html,
            r#"<li><span class="pill {class}">{sign} {state}</span><div><b>{}</b> <code>{}</code><p>{meaning}</p>"#,
            name(promise, teller),
            promise.name()
        );
        let findings = moment
            .findings
            .iter()
            .filter(|finding| (finding.promise, finding.standing) == (promise, standing));
        for finding in findings.take(MOST_LISTED) {
            let is_its_breach = |event: &halfwheel_engine::trace::Event| {
                matches!(event.what, What::Broken(broken) if broken == promise)
                    && event.order == finding.order
            };
            match teller
                .run
                .events
                .iter()
                .position(is_its_breach)
                .filter(|_| standing == Standing::Broken)
            {
                Some(event) => {
                    let why =
                        button(&format!("explain:{event}"), "small", "", &words.get("verdict.why"));
                    put!(html, r#"<p class="breach">{} {why}</p>"#, describe(finding, teller));
                }
                None => html.extend(finding.order.map(|order| chip(order, &teller.voice) + " ")),
            }
        }
        html += "</div></li>";
    }
    html + "</ul>"
}

/// The beats that led to an event, each of which goes there by `event:<id>`.
pub fn causes(teller: &Teller, event: EventId) -> String {
    let run = teller.run;
    let mut html = String::from(r#"<ol class="causes">"#);
    for beat in story::causes(run, event) {
        let id = beat.event;
        let class = if beat.is_harm(run) { "harm" } else { "" };
        let time = escape(&clock(beat.at as i64));
        put!(
            html,
            r#"<li class="{class}"><button type="button" data-act="event:{id}"><i>{time}</i><span>{}</span></button></li>"#,
            teller.sentence(&beat, Form::Html)
        );
    }
    html + "</ol>"
}
