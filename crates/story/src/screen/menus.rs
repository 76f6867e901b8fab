//! The smaller sheets, and the notice of a text that cannot be read.

use halfwheel_shop::language::Problem;
use halfwheel_sim::cast::EntityId;

use super::form::{labelled, text_box};
use super::{chip, chrome};
use crate::controls::button;
use crate::markup::escape;
use crate::session::{Origin, Session};
use crate::starts::STARTS;
use crate::words::Form;
use crate::{Localizer, Words, put};

const MAX_CHIPS: usize = 40;

/// Only the group of the scenario in use, or else the first, is open.
pub fn starts(words: &Words, origin: &Origin) -> String {
    let current = STARTS.iter().find(|start| *origin == Origin::Start(start.id));
    let mut html = String::new();
    for group in STARTS.chunk_by(|one, other| one.group == other.group) {
        let open = if group[0].group == current.unwrap_or(&STARTS[0]).group { " open" } else { "" };
        let heading = words.html(&format!("group.{}", group[0].group), &[]);
        put!(
            html,
            r#"<details class="start-list"{open}><summary>{heading} <small>{}</small></summary>"#,
            group.len()
        );
        for start in group {
            let [title, blurb] = ["title", "blurb"]
                .map(|part| words.html(&format!("start.{}.{part}", start.id), &[]));
            let mark =
                if *origin == Origin::Start(start.id) { r#" aria-current="true""# } else { "" };
            put!(
                html,
                r#"<button type="button" data-act="start:{}"{mark}><b>{title}</b><span>{blurb}</span></button>"#,
                start.id
            );
        }
        html += "</details>";
    }
    html
}

/// Writes a button `<act>:<order>` for each order.
pub fn orders(act: &str, orders: &[EntityId], localizer: &Localizer) -> String {
    let mut html = String::from(r#"<div class="buttons">"#);
    for order in orders.iter().take(MAX_CHIPS) {
        put!(
            html,
            r#"<button type="button" class="button" data-act="{act}:{}">{}</button>"#,
            order.0,
            chip(*order, localizer)
        );
    }
    html + "</div>"
}

pub fn follow(words: &Words, session: &Session) -> String {
    let localizer = session.narrator(words).localizer;
    let first: Vec<_> = localizer.cast.entities.iter().take(MAX_CHIPS).collect();
    orders("follow", &first, &localizer)
        + &labelled(&words.html("setting.order.id.label", &[]), &text_box("follow", "", ""), "")
        + &button("follow", "", "", &words.get("control.all-orders"))
}

/// A form whose one field is the delay.
pub fn new_task(words: &Words) -> String {
    let [label, help] =
        ["label", "help"].map(|part| words.html(&format!("setting.task.delay.{part}"), &[]));
    let field = labelled(&label, &text_box("delay", "45s", ""), &help);
    format!(
        r#"<form data-act="add-task">{field}<button class="button primary">{}</button></form>"#,
        words.html("form.add", &[])
    )
}

/// What was compared with each real system, a paragraph to a line.
pub fn fidelity(localizer: &Localizer) -> String {
    let mut html = String::new();
    for system in chrome::systems(localizer) {
        let [line, details] = ["line", "details"]
            .map(|part| localizer.words.html(&format!("fidelity.{system}.{part}"), &[]));
        put!(html, "<h3>{line}</h3><p>{}</p>", details.trim().replace('\n', "</p><p>"));
    }
    html
}

/// The cause, and the line with the mistake marked.
pub fn problem(words: &Words, problem: &Problem) -> String {
    let mut html = format!("<p>{}</p>", words.problem(problem, Form::Html));
    if let Some(place) = &problem.place {
        let at = words.html(
            "page.at-line",
            &[("line", &place.line.to_string()), ("column", &place.column.to_string())],
        );
        let excerpt = &place.excerpt;
        let mark = &place.mark;
        let [before, marked, after] =
            [&excerpt[..mark.start], &excerpt[mark.clone()], &excerpt[mark.end..]].map(escape);
        put!(
            html,
            r#"<p class="excerpt"><small>{at}</small><code>{before}<mark>{marked}</mark>{after}</code></p>"#
        );
    }
    html
}
