//! Each node's stored state: its queues, tables and countdowns.

use halfwheel_shop::settings::action;
use halfwheel_sim::action::Action;
use halfwheel_sim::scenario::Entry;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{Arg, NodeStatus};
use halfwheel_sim::view::{Body, Cell, Lane, Moment, Panel, TableRow, Tone};
use halfwheel_systems::timers::TimerView;

use super::chip;
use crate::controls::button;
use crate::markup::{escape, order_class};
use crate::{Localizer, Words, put};

/// The markup, and the actions that its `offer:<n>` buttons stand for.
pub struct StatePane {
    pub html: String,
    pub offers: Vec<Entry>,
}

struct StateRenderer<'a> {
    localizer: Localizer<'a>,
    now: Millis,
    offers: Vec<Entry>,
}

/// Panels that differ from those of `before` are marked, so that the page can bring them into view.
pub fn state(localizer: Localizer, moment: &Moment, before: Option<&Moment>) -> StatePane {
    let mut painter = StateRenderer { localizer, now: moment.at, offers: Vec::new() };
    let mut html = String::new();
    let first_timer = crate::timer::timer_in(moment).map(|(panel, _)| panel);
    let mut logs = String::new();
    let mut legend = String::new();
    for (index, node) in moment.nodes.iter().enumerate() {
        let mut panels = String::new();
        for panel in node
            .panels
            .iter()
            .filter(|panel| !first_timer.is_some_and(|timer| std::ptr::eq(timer, *panel)))
        {
            let is_same = |earlier: &Panel| {
                let body = |panel: &Panel| {
                    StateRenderer { localizer, now: moment.at, offers: Vec::new() }
                        .body(&panel.body)
                };
                (earlier.key, earlier.real_name) == (panel.key, panel.real_name)
                    && (matches!(panel.body, Body::Countdown { .. } | Body::Figures(_))
                        || body(earlier) == body(panel))
            };
            let has_changed =
                before.is_some_and(|before| !before.nodes[index].panels.iter().any(is_same));
            let class = if has_changed { "panel changed" } else { "panel" };
            put!(
                panels,
                r#"<div class="{class}">{}{}</div>"#,
                title(panel, localizer.words),
                painter.body(&panel.body)
            );
        }
        if panels.is_empty() {
            continue;
        }
        let mut notes = match node.status {
            NodeStatus::Up => String::new(),
            NodeStatus::Paused => {
                format!(r#"<em class="warn">{}</em>"#, localizer.words.html("screen.paused", &[]))
            }
            NodeStatus::Down => {
                format!(r#"<em class="bad">{}</em>"#, localizer.words.html("screen.down", &[]))
            }
        };
        if node.clock_ahead != 0 {
            let skew = localizer
                .words
                .html("screen.clock-off", &[("by", &localizer.words.duration(node.clock_ahead))]);
            put!(notes, r#"<em class="warn">{skew}</em>"#);
        }
        let name = escape(&localizer.node_name(node.id));
        // Logs with their readers are what a scenario that has them is about, so they come first.
        if let Some(log) = node.panels.iter().find(|panel| matches!(panel.body, Body::Aligned(_))) {
            let name = localizer
                .words
                .html("screen.partition", &[("name", &localizer.node_name(node.id))]);
            put!(logs, r#"<div class="owner of-log"><h2>{name}{notes}</h2>{panels}</div>"#);
            legend = format!(
                r#"<p class="empty legend">{}</p>"#,
                localizer.words.html(&format!("{}-legend", log.key), &[])
            );
        } else {
            put!(html, r#"<div class="owner"><h2>{name}{notes}</h2>{panels}</div>"#);
        }
    }
    StatePane { html: logs + &legend + &html, offers: painter.offers }
}

pub fn title(panel: &Panel, words: &Words) -> String {
    let mut html = format!(r#"<p class="panel-title"><span>{}</span>"#, words.html(panel.key, &[]));
    if !panel.real_name.is_empty() {
        put!(html, "<code>{}</code>", escape(panel.real_name));
    }
    if panel.volatile && !matches!(panel.body, Body::Countdown { .. }) {
        put!(html, "<em>{}</em>", words.html("screen.in-memory", &[]));
    }
    html + "</p>"
}

/// How much of a repeating wait is left at any later instant.
pub fn time_left(ends_at: Millis, span: Millis, now: Millis) -> Millis {
    ends_at.checked_sub(now).unwrap_or_else(|| span - 1 - (now - ends_at - 1) % span.max(1))
}

pub fn tone_class(tone: Tone) -> &'static str {
    ["solid", "tentative", "spent", "void", "alert"][tone as usize]
}

/// `above` is markup.
pub(super) fn cell(cell: &Cell, above: &str, localizer: &Localizer) -> String {
    let text = cell
        .text
        .clone()
        .or(cell.entity.map(Arg::Entity))
        .map(|text| escape(&localizer.value(&text)));
    let badge =
        cell.badge.as_ref().map(|badge| format!("<sup>{}</sup>", escape(&localizer.value(badge))));
    let tone = tone_class(cell.tone);
    let colour = order_class(cell.entity);
    let text = text.unwrap_or_default();
    let badge = badge.unwrap_or_default();
    format!(r#"<span class="cell {tone} {colour}">{above}<b>{text}{badge}</b></span>"#)
}

impl StateRenderer<'_> {
    fn body(&mut self, body: &Body) -> String {
        let words = self.localizer.words;
        match body {
            Body::Lanes(lanes) if lanes.is_empty() => {
                format!(r#"<p class="empty">{}</p>"#, words.html("screen.empty", &[]))
            }
            Body::Lanes(lanes) => lanes.iter().map(|lane| self.lane(lane)).collect(),
            Body::Aligned(lanes) => super::aligned::aligned(lanes, &self.localizer),
            Body::Table { rows, .. } if rows.is_empty() => {
                format!(r#"<p class="empty">{}</p>"#, words.html("screen.no-rows", &[]))
            }
            Body::Table { columns, rows, total } => self.table(columns, rows, *total),
            Body::Countdown { ends_at, span } => {
                let span = (*span).max(1);
                let left = ends_at.saturating_sub(self.now);
                format!(
                    r#"<p class="countdown" data-ends="{ends_at}" data-span="{span}"><progress max="{span}" value="{left}" aria-hidden="true"></progress><span>{}</span></p>"#,
                    words.duration(left as i64)
                )
            }
            Body::Figures(figures) => {
                let line = |(key, value): &(&str, Arg)| {
                    format!(
                        "<div><dt>{}</dt><dd>{}</dd></div>",
                        words.html(key, &[]),
                        self.value(value)
                    )
                };
                format!("<dl>{}</dl>", figures.iter().map(line).collect::<String>())
            }
            Body::Custom(_) => {
                let Some(view) = TimerView::of(body) else { return String::new() };
                crate::timer::draw(view, None, &self.localizer, crate::timer::Size::Full)
                    .svg(crate::timer::pointer_angle(view, self.now), "")
            }
        }
    }

    fn value(&self, value: &Arg) -> String {
        if let Arg::Entity(order) = value {
            chip(*order, &self.localizer)
        } else {
            escape(&self.localizer.value(value))
        }
    }

    fn offer(&mut self, action: &Option<Action>) -> String {
        let Some(action) = action else { return String::new() };
        let label = self.localizer.words.get(&format!("action.{}", action.name));
        self.offers.push(action::entry(action, self.localizer.cast));
        button(&format!("offer:{}", self.offers.len() - 1), "small", "", &label)
    }

    fn lane(&mut self, lane: &Lane) -> String {
        let localizer = self.localizer;
        let mut html = String::from(r#"<div class="lane">"#);
        if let Some(name) = &lane.name {
            put!(html, r#"<span class="lane-name">{}</span>"#, escape(&localizer.value(name)));
        }
        html += r#"<div class="cells">"#;
        if lane.first > 0 {
            html += r#"<span class="more">…</span>"#;
        }
        if lane.cells.is_empty() {
            put!(
                html,
                r#"<span class="empty">{}</span></div></div>"#,
                localizer.words.html("screen.empty", &[])
            );
            return html;
        }
        for place in 0..=lane.cells.len() {
            let offset = lane.first + place as u64;
            let here = lane.cursors.iter().filter(|(_, at)| (*at).max(lane.first) == offset);
            let name = |(key, at): &(&str, u64)| match localizer.words.html(key, &[]) {
                name if *at < lane.first => format!("← {name} {at}"),
                name => name,
            };
            let names: Vec<_> = here.map(name).collect();
            if !names.is_empty() {
                put!(html, r#"<span class="cursor">{}</span>"#, names.join(" · "));
            }
            let Some(cell) = lane.cells.get(place) else { break };
            html += &self::cell(cell, &format!("<small>{offset}</small>"), &localizer);
            html += &self.offer(&cell.action);
        }
        html + "</div></div>"
    }

    fn table(&mut self, columns: &[&str], rows: &[TableRow], total: usize) -> String {
        let words = self.localizer.words;
        let mut html = String::from("<table><tr>");
        for column in columns {
            put!(html, "<th>{}</th>", escape(words.find(column).unwrap_or(column)));
        }
        html += "</tr>";
        for row in rows {
            put!(html, r#"<tr class="{} {}">"#, tone_class(row.tone), order_class(row.entity));
            for (place, value) in row.values.iter().enumerate() {
                let offer = if place + 1 == row.values.len() {
                    self.offer(&row.action)
                } else {
                    String::new()
                };
                put!(html, "<td>{}{offer}</td>", self.value(value));
            }
            html += "</tr>";
        }
        html += "</table>";
        if rows.iter().any(|row| row.tone == Tone::Tentative) {
            put!(html, r#"<p class="empty">{}</p>"#, words.html("screen.dashed", &[]));
        }
        if total > rows.len() {
            put!(
                html,
                r#"<p class="empty">{}</p>"#,
                words.html("screen.more-rows", &[("count", &(total - rows.len()).to_string())])
            );
        }
        html
    }
}
