//! A page with every step drawn in advance, and a few lines of script to turn them. Without scripts
//! it shows the last.

use halfwheel_shop::settings::figure::Panel;
use halfwheel_sim::view::Moment;

use super::style::Theme;
use super::{Figure, layout, style, timeline};
use crate::diagram::Diagram;
use crate::markup::escape;
use crate::screen::{console, listing, state, verdict};
use crate::story::{Beat, pace};
use crate::timer::{Size, timer_in};
use crate::words::{Form, clock};
use crate::{put, timer};

const SCRIPT: &str = include_str!("slides.js");
/// Labels are cut for a width, so a phone gets rows of its own. `slides.css` chooses between the
/// two.
const LAYOUTS: [(&str, i32); 2] = [("wide", 620), ("narrow", 320)];
const CONTROLS: [(&str, &str); 4] = [
    ("first", "M5 5h2v14H5zM19 5v14L8 12z"),
    ("back", "M15 4l1.5 1.5L10 12l6.5 6.5L15 20l-8-8z"),
    ("play", "M8 5v14l11-7z"),
    ("next", "M9 4 7.5 5.5 14 12l-6.5 6.5L9 20l8-8z"),
];

impl Figure<'_> {
    pub fn slides(&self, theme: Theme) -> String {
        let localizer = self.narrator.localizer;
        let words = self.narrator.localizer.words;
        let moments: Vec<_> =
            self.steps().map(|step| self.story.moment(self.narrator.run, step)).collect();
        let track = |draw: &dyn Fn(&Beat, &Moment) -> String| self.turning(&moments, draw);
        let panel = |panel: Panel, draw: &dyn Fn(&Beat, &Moment) -> String| match self.shows(panel)
        {
            true => format!(r#"<section class="pane {}">{}</section>"#, panel.name(), track(draw)),
            false => String::new(),
        };
        let narration = track(&|beat, _| {
            let class = if beat.is_fault_or_breach(self.narrator.run) { "harm" } else { "" };
            let time = clock(beat.at as i64);
            let dwell = pace::dwell(&self.narrator.sentence(beat, Form::Plain));
            let sentence = self.narrator.sentence(beat, Form::Html);
            format!(
                r#"<b class="clock">{time}</b><p class="{class}" data-dwell="{dwell}">{sentence}</p>"#
            )
        });
        let side = panel(Panel::Wheel, &|_, moment| self.wheel(moment))
            + &panel(Panel::State, &|_, moment| state::state(localizer, moment, None).html)
            + &panel(Panel::Code, &|beat, _| {
                listing::listing(&self.narrator, beat).unwrap_or_default()
            })
            + &panel(Panel::Console, &|_, moment| {
                console::console(localizer, moment, self.session.backlog())
            });
        let promises = panel(Panel::Promises, &|_, moment| {
            let pill = |&(promise, standing)| {
                let text = escape(&verdict::pill_text((promise, standing), words));
                format!(
                    r#"<span class="pill {}">{text}</span>"#,
                    verdict::class_and_sign(standing).0
                )
            };
            moment.promises.iter().map(pill).collect()
        });
        let diagrams: String = LAYOUTS
            .iter()
            .filter(|_| self.shows(Panel::Diagram))
            .map(|&(class, width)| self.rows(class, width))
            .collect();
        format!(
            r#"<!doctype html>
<html lang="{}" data-theme="{}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}</title>
<link rel="icon" href="data:,">
<style>{}</style>
</head>
<body>
<header><h1>{name}</h1><div class="told" aria-live="polite">{narration}</div></header>
<main>{diagrams}<div class="beside" tabindex="0">{side}</div></main>
<footer>{promises}{}</footer>
<script>{SCRIPT}</script>
</body>
</html>
"#,
            words.lang.code(),
            theme.name(),
            style::for_slides(),
            self.footer(),
            name = escape(self.name()),
        )
    }

    /// Each different piece of markup once, with the steps that it belongs to.
    fn turning(&self, moments: &[Moment], draw: &dyn Fn(&Beat, &Moment) -> String) -> String {
        let pieces = self.story.beats.iter().zip(moments).zip(0..);
        let mut html = String::new();
        for (piece, last, spans) in timeline::distinct(
            &mut pieces.map(|((beat, moment), step)| (step..step + 1, draw(beat, moment))),
        ) {
            let steps: Vec<_> = spans.into_iter().flatten().map(|step| step.to_string()).collect();
            let hidden = if last + 1 == moments.len() { "" } else { " hidden" };
            put!(html, "<div data-steps=\"{}\"{hidden}>{piece}</div>\n", steps.join(" "));
        }
        html
    }

    fn wheel(&self, moment: &Moment) -> String {
        let (Some((panel, view)), localizer) = (timer_in(moment), &self.narrator.localizer) else {
            return String::new();
        };
        let drawing = timer::draw(view, None, localizer, Size::Full)
            .svg(layout::pointer_angle(moment, moment.at), "");
        state::title(panel, localizer.words) + &drawing + &timer::caption(view, localizer)
    }

    fn rows(&self, class: &str, width: i32) -> String {
        let diagram = Diagram::new(self.narrator, self.story, width);
        let mut html =
            format!(r#"<section class="sequence {class}" tabindex="0"><div class="names">"#);
        for column in &diagram.columns {
            put!(html, "<b>{}</b>", escape(&column.name));
        }
        html += "</div>";
        for step in self.steps() {
            let when =
                format!("<b>{}</b> <i>{}</i>", step + 1, clock(self.story.beats[step].at as i64));
            let gap = diagram.gap_row(step).map(|gap| (gap, ""));
            for (row, when) in gap.into_iter().chain([(diagram.beat_row(step), &*when)]) {
                put!(
                    html,
                    "<div data-row=\"{step}\"><span>{when}</span><svg class=\"shapes\" height=\"{}\" aria-hidden=\"true\">{}</svg></div>\n",
                    row.height,
                    row.shapes
                );
            }
        }
        html + "</section>"
    }

    fn footer(&self) -> String {
        let words = self.narrator.localizer.words;
        let mut html = String::from(r#"<div class="turner" hidden>"#);
        for (name, path) in CONTROLS {
            put!(
                html,
                r#"<button type="button" name="{name}" aria-label="{}"><svg viewBox="0 0 24 24" aria-hidden="true"><path d="{path}"/></svg></button>"#,
                words.html(&format!("control.{name}"), &[])
            );
        }
        let last = self.steps().len() - 1;
        let label = words.html("control.scrub", &[]);
        put!(html, r#"<input type="range" max="{last}" value="0" aria-label="{label}"></div>"#);
        for omission in &self.omissions(Form::Html) {
            put!(html, "<p>{omission}</p>");
        }
        if let Some(link) = &self.link {
            put!(
                html,
                r#"<a href="{}" target="_blank">{} ↗</a>"#,
                escape(link),
                words.html("nav.open-full", &[])
            );
        }
        html
    }
}
