//! What an operator's console would show: offsets, backlog, open halves and alerts.

use halfwheel_sim::action::Action;
use halfwheel_sim::view::{Gauge, Moment};

use super::chip;
use crate::backlog::{Backlog, SAMPLES, backlog_of, gauges};
use crate::controls::button;
use crate::markup::escape;
use crate::words::clock;
use crate::{Localizer, put};

const PLOT_HEIGHT: u64 = 100;

/// The labels and actions of the console's `operate:<n>` buttons. Several nodes may offer the same.
pub fn offers(moment: &Moment) -> impl Iterator<Item = (&'static str, &Action)> {
    let mut offers: Vec<(&str, &Action)> = Vec::new();
    for gauge in gauges(moment) {
        if let Gauge::Offer { key, action } = gauge
            && offers.iter().all(|(known, _)| known != key)
        {
            offers.push((key, action));
        }
    }
    offers.into_iter()
}

pub fn console(localizer: Localizer, moment: &Moment, backlog: &Backlog) -> String {
    let words = localizer.words;
    let mut alerts = String::new();
    let mut queues = String::new();
    let mut halves = String::new();
    let mut subscription = ("", "");
    for gauge in gauges(moment) {
        match *gauge {
            Gauge::Alert { key, count } => {
                put!(alerts, r#"<p class="alarm"><b>{count}</b> {}</p>"#, words.html(key, &[]))
            }
            Gauge::OpenTransaction { entity: order, age, checks } => {
                put!(
                    halves,
                    "<tr><td>{}</td><td>{}</td><td>{checks}</td></tr>",
                    chip(order, &localizer),
                    words.duration(age)
                );
            }
            Gauge::Offer { .. } => {}
            Gauge::Queue { topic, group, queue, end, committed, owner } => {
                if std::mem::replace(&mut subscription, (topic, group)) != (topic, group) {
                    let heading =
                        words.html("console.subscription", &[("topic", topic), ("group", group)]);
                    put!(queues, r#"<tr><td colspan="5">{heading}</td></tr>"#);
                }
                let owner = owner.map_or_else(
                    || words.html("console.nobody", &[]),
                    |node| escape(&localizer.node_name(node)),
                );
                let lag = end.saturating_sub(committed);
                put!(
                    queues,
                    "<tr><td>{queue}</td><td>{end}</td><td>{committed}</td><td><b>{lag}</b></td><td>{owner}</td></tr>"
                );
            }
        }
    }
    let table = |key: &str, rows: String| {
        if rows.is_empty() {
            return rows;
        }
        let title = words.html(key, &[]);
        let columns = words.html(&format!("{key}-columns"), &[]).replace('|', "</th><th>");
        format!(
            r#"<div class="panel"><p class="panel-title"><span>{title}</span></p><table><tr><th>{columns}</th></tr>{rows}</table></div>"#
        )
    };
    let operate =
        |(index, (key, _))| button(&format!("operate:{index}"), "small", "", &words.get(key));
    let buttons: String = offers(moment).enumerate().map(operate).collect();
    format!(
        r#"{alerts}<div class="panel">{}<p class="operations">{buttons}</p></div>{}{}"#,
        plot(backlog, moment, &localizer),
        table("console.queues", queues),
        table("console.halves", halves)
    )
}

/// Only the past is drawn, so that the plot gives nothing away.
fn plot(backlog: &Backlog, moment: &Moment, localizer: &Localizer) -> String {
    let now = backlog_of(moment);
    let top = backlog.samples.iter().copied().max().unwrap_or(0);
    let top = top.max(now).max(1);
    let x = (moment.at * SAMPLES * 10 / backlog.span).min(SAMPLES * 10);
    let y = |backlog: u64| PLOT_HEIGHT - backlog * (PLOT_HEIGHT - 4) / top;
    let mut path = format!("M0 {PLOT_HEIGHT}");
    for (lag, sample) in backlog.samples.iter().zip((0..=x).step_by(10)) {
        put!(path, "L{sample} {}", y(*lag));
    }
    format!(
        r#"<p class="panel-title"><span>{}</span></p><svg class="plot" viewBox="0 0 {} {PLOT_HEIGHT}" preserveAspectRatio="none" aria-hidden="true"><path d="{path}L{x} {}V{PLOT_HEIGHT}"/></svg><p class="axis"><span>{}</span><span>{}</span><span>{}</span></p>"#,
        localizer.words.html("console.backlog", &[("now", &now.to_string())]),
        SAMPLES * 10,
        y(now),
        clock(0),
        localizer.words.html("console.scale", &[("top", &top.to_string())]),
        clock(backlog.span as i64),
    )
}
