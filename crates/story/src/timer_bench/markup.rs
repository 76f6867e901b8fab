//! The workbench as escaped HTML. `style/40-timers.css` arranges its parts.

use halfwheel_shop::link::Fragment;
use halfwheel_shop::settings::timers::*;
use halfwheel_shop::{Details, language};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::Entry;
use halfwheel_sim::trace::EventId;

use super::{Bench, CROWD, SLOW, Side};
use crate::controls::button;
use crate::markup::{escape, order_class};
use crate::screen::{chrome, form};
use crate::story::{Beat, Narrator};
use crate::timer::{Size, caption, draw, exact_clock};
use crate::words::Form;
use crate::{Words, put};

impl Bench {
    /// The clock is left empty and the pointers unturned, since they change at every frame.
    pub fn markup(&self, words: &Words, is_narrow: bool) -> String {
        let transport = chrome::transport(words, self.is_running(), self.speed as u32 * 100);
        let mut html = format!(
            r#"<div class="bench-bar"><div class="transport">{}</div><span class="clock"></span>{}</div>"#,
            transport.replace(r#"data-act=""#, r#"data-act="bench:"#),
            button(
                "bench:pair",
                "small",
                "",
                &words.get(if self.is_paired { "bench.one" } else { "bench.two" })
            )
        );
        html += &self.task_list(words);
        let size = if is_narrow && self.is_paired { Size::Small } else { Size::Full };
        for (index, side) in self.sides.iter().enumerate() {
            html += &side.markup(index, words, size);
        }
        html
    }

    fn task_list(&self, words: &Words) -> String {
        let mut html = format!(
            r#"<section class="bench-tasks"><form><label>{}{}</label><button class="button primary">{}</button>{}{}</form><table><tr><th>{}</th>"#,
            words.html("setting.task.delay.label", &[]),
            form::text_box("bench-delay", &self.typed_delay, "25s"),
            words.html("form.add", &[]),
            button("bench:crowd", "", "", &format!("+{CROWD}")),
            button("bench:clear", "quiet", "", &words.get("bench.clear")),
            words.html("bench.due", &[]),
        );
        for side in &self.sides {
            put!(
                html,
                "<th>{}</th>",
                words.html(&format!("bench.{}", side.view.geometry.kind.name()), &[])
            );
        }
        html += "<td></td></tr>";
        for (index, first, task) in self.tasks().into_iter().rev() {
            if self.document.get_in(task, &TASK_AT) <= self.now {
                html += &self.task_row(index, first, task, words);
            }
        }
        format!(
            r#"{html}</table><p class="empty">{}</p></section>"#,
            words.html("bench.hint", &[("for", &words.duration(SLOW as i64))])
        )
    }

    fn task_row(&self, index: usize, first: EntityId, task: &Entry, words: &Words) -> String {
        let document = &self.document;
        let id = self.document.get_in(task, &TASK_ID).unwrap_or_default();
        let count = document.get_in(task, &COUNT);
        let is_slow = task.given(&RUNS_FOR.spec).is_some();
        let is_cancelled = document.get_in(task, &CANCEL_AT).is_some_and(|at| at <= self.now);
        let due = document.get_in(task, &TASK_AT) as i64 + document.get_in(task, &TASK_DELAY);
        let due = count.map_or_else(|| exact_clock(due), |count| format!("×{count}"));
        let mut html = format!(
            r#"<tr data-id="{id}"><th><b class="chip {}">{id}</b> {due}</th>"#,
            order_class(Some(first))
        );
        let mut is_waiting = false;
        for side in &self.sides {
            let Details::Timers(reports) = &side.run.report.details else { continue };
            let reports = &reports[first.index()..][..count.unwrap_or(1) as usize];
            let fired = reports.iter().filter_map(|task| {
                Some(task.fired_ms.filter(|at| *at <= self.now)? as i64 - task.due_ms)
            });
            let (fired, late) = fired.fold((0, 0), |(count, _), late| (count + 1, late));
            is_waiting |= fired < reports.len() && !is_cancelled;
            let (class, key) = match late {
                _ if fired == 0 && is_cancelled => ("", "bench.cancelled"),
                _ if fired == 0 => ("", "bench.waiting"),
                _ if count.is_some() => ("fired", "bench.fired"),
                0 => ("fired", "bench.on-time"),
                ..0 => ("off", "bench.early"),
                _ => ("off", "bench.late"),
            };
            let fate = words
                .html(key, &[("by", &words.duration(late.abs())), ("count", &fired.to_string())]);
            put!(html, r#"<td class="{class}">{fate}</td>"#);
        }
        // The buttons stay when the task has gone, so that the keyboard's focus does.
        let press = |act: &str, is_offered: bool, attribute: &str| {
            let label = words.html(&format!("bench.{act}"), &[]);
            let act = if is_offered {
                format!(r#"data-act="bench:{act}:{index}""#)
            } else {
                r#"aria-disabled="true""#.into()
            };
            format!(
                r#"<button type="button" class="button small" {act} aria-label="{label} {id}"{attribute}>{label}</button>"#
            )
        };
        let slow =
            press("slow", is_waiting && count.is_none(), &format!(r#" aria-pressed="{is_slow}""#));
        format!("{html}<td>{slow}{}</td></tr>", press("cancel", is_waiting, ""))
    }
}

impl Side {
    fn markup(&self, index: usize, words: &Words, size: Size) -> String {
        let narrator = Narrator::new(&self.run, words);
        let scenario = self.run.scenario();
        let mut html =
            format!(r#"<section class="bench-side side-{index}"><div class="bench-setup">"#);
        for spec in [&TYPE.spec, &TICK.spec, &BUCKETS.spec, &EXECUTOR.spec] {
            if (spec.applies)(scenario) {
                html +=
                    &form::field(words, scenario, &scenario.keys, spec, &format!("@side{index}"));
            }
        }
        let latest = self.run.events[..self.seen].iter().rposition(|event| event.beat);
        let sentence = latest.map(|event| Beat::of(&self.run, event as EventId)).map(|beat| {
            format!(
                "<i>{}</i> {}",
                exact_clock(beat.at as i64),
                narrator.sentence(&beat, Form::Html)
            )
        });
        let before = self.before.as_ref().filter(|before| before.geometry == self.view.geometry);
        let link = Fragment::default().with_text(&language::write(scenario));
        put!(
            html,
            r#"</div>{}<div class="bench-notes"><p class="sentence" aria-live="polite">{}</p>{}<a href="{}">{}</a></div></section>"#,
            draw(&self.view, before, &narrator.localizer, size).layers(),
            sentence.unwrap_or_default(),
            caption(&self.view, &narrator.localizer),
            escape(&link.to_string()),
            words.html("bench.open", &[])
        );
        html
    }
}
