//! What surrounds the figure: the site's header, the toolbar, the narration and the controls.

use halfwheel_shop::language::{Warnings, parse_value};
use halfwheel_shop::settings::common::{KIND, Kind};
use halfwheel_shop::settings::figure::Panel;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Scenario, Shape};
use halfwheel_sim::view::Moment;

use super::state;
use crate::controls::{button, icon, tab};
use crate::markup::escape;
use crate::session::Session;
use crate::story::{Beat, Narrator, Story};
use crate::timer::{Size, timer_in};
use crate::words::Form;
use crate::{Lang, Localizer, Words, put, timer, warnings};

/// The site's pages, by the `page` of their address.
pub const PAGES: [&str; 4] = ["lessons", "playground", "compare", "timers"];
/// More marks than this would hide the scrubber.
const MAX_MARKS: usize = 40;

pub fn header(words: &Words, page: &str) -> String {
    let mut html = format!(
        r##"<h1><a href="#page=playground" aria-label="Halfwheel">{}<span>Halfwheel</span></a></h1><nav>"##,
        icon("logo")
    );
    for name in PAGES {
        let current = if name == page { r#" aria-current="page""# } else { "" };
        put!(
            html,
            r##"<a href="#page={name}"{current}>{}</a>"##,
            words.html(&format!("nav.{name}"), &[])
        );
    }
    html + "</nav>"
        + &button("language", "quiet language", "", &words.get("nav.other-language"))
        + &button("theme", "quiet bare", "theme", &words.get("nav.theme"))
}

/// An embedded figure only names its scenario, and leads to the full page.
pub fn toolbar(words: &Words, session: &Session) -> String {
    let title = session.title(words);
    let mut html = button("starts", "starts", "down", &title);
    put!(html, r#"<b class="figure-title">{}</b><div class="tabs variants">"#, escape(&title));
    for (index, name) in session.document.variants().iter().enumerate() {
        html += &tab(
            &format!("variant:{index}"),
            "",
            &variant_label(words, session, index, name),
            index == session.variant,
        );
    }
    html += r#"</div><div class="tools">"#;
    for act in ["settings", "edit", "share", "open-full"] {
        html += &button(act, "quiet shrinks", act, &words.get(&format!("toolbar.{act}")));
    }
    html + "</div>"
}

/// A variant is often named after the value that it tries, which a Chinese reader gets in Chinese.
fn variant_label(words: &Words, session: &Session, index: usize, name: &str) -> String {
    let variant = session.document.with_variant(index);
    let entries = session.document.entries(&VARIANTS);
    let named = entries.iter().flat_map(|entry| entry.iter()).find(|(spec, _)| {
        matches!(spec.shape, Shape::Choice(_))
            && parse_value(spec, name).ok() == variant.value_in(&variant.keys, spec)
    });
    let translated = named.and_then(|(spec, _)| words.find(&format!("choice.{}.{name}", spec.key)));
    translated
        .filter(|_| words.lang == Lang::Zh)
        .map_or_else(|| name.into(), |label| label.replace('`', ""))
}

/// The first warning, as a button that opens the editor, where all of them are listed.
pub fn first_warning(words: &Words, found: &Warnings) -> String {
    let Some(first) = found.listed.first() else { return String::new() };
    let sentence = warnings::sentence(words, first, Form::Html);
    let hint = words.html("warning.show", &[]);
    let mut html = format!(
        r#"<button type="button" class="first" data-act="edit" title="{hint}"><span>{sentence}</span>"#
    );
    let others = found.listed.len() - 1 + found.unlisted;
    if others > 0 {
        put!(html, "<b>+{others}</b>");
    }
    html + "</button>"
        + &button("dismiss-warnings", "quiet bare", "close", &words.get("page.dismiss"))
}

pub fn sentence(narrator: &Narrator, beat: &Beat) -> String {
    format!(
        r#"<p class="{}">{}</p>"#,
        if beat.is_fault_or_breach(narrator.run) { "bad" } else { "" },
        narrator.sentence(beat, Form::Html)
    )
}

pub fn tabs(words: &Words, panels: &[Panel], chosen: Panel) -> String {
    let tab = |panel: &Panel| {
        let name = panel.name();
        let label = words.get(&format!("tab.{}", panel.name()));
        tab(&format!("tab:{}", *panel as usize), &format!("to-{name}"), &label, *panel == chosen)
    };
    panels.iter().filter(|panel| **panel != Panel::Promises).map(tab).collect()
}

pub fn wheel(
    localizer: &Localizer,
    moment: &Moment,
    before: Option<&Moment>,
    size: Size,
) -> String {
    let Some((panel, view)) = timer_in(moment) else { return String::new() };
    let drawing =
        timer::draw(view, before.and_then(timer_in).map(|(_, view)| view), localizer, size)
            .layers();
    match size {
        Size::Small => drawing,
        Size::Full => {
            state::title(panel, localizer.words) + &drawing + &timer::caption(view, localizer)
        }
    }
}

/// The real systems on screen. Nearly every shop has a database, so that says least and comes last.
pub fn systems(localizer: &Localizer) -> Vec<&'static str> {
    let mut systems = Vec::new();
    for system in localizer.cast.nodes.iter().map(|member| member.system) {
        if !systems.contains(&system)
            && localizer.words.find(&format!("fidelity.{system}.line")).is_some()
        {
            systems
                .insert(systems.len() - usize::from(systems.last() == Some(&"database")), system);
        }
    }
    systems
}

/// One line, which opens into what was compared with each real system.
pub fn fidelity(localizer: &Localizer) -> String {
    let Some(first) = systems(localizer).into_iter().next() else { return String::new() };
    let line = localizer.words.html(&format!("fidelity.{first}.line"), &[]);
    format!(
        r#"<button type="button" class="fidelity" data-act="fidelity">{}<span>{line}</span></button>"#,
        icon("info")
    )
}

pub fn transport(words: &Words, is_playing: bool, speed: u32) -> String {
    let speed = &if speed < 100 { "½×".into() } else { format!("{}×", speed / 100) };
    let press = |act: &str, class, symbol: &str| {
        button(act, class, symbol, &words.get(&format!("control.{symbol}")))
    };
    let play = press("play", "primary bare round", if is_playing { "pause" } else { "play" });
    let speed = button("speed", "quiet speed", "", speed).replacen(
        '>',
        &format!(r#" title="{}">"#, words.html("control.speed", &[])),
        1,
    );
    press("first", "quiet bare", "first")
        + &press("back", "quiet bare", "back")
        + &play
        + &press("next", "quiet bare", "next")
        + &speed
}

/// Writes the scrubber, with a mark for each fault and each broken promise.
pub fn scrubber(narrator: &Narrator, story: &Story) -> String {
    let last = story.last_step().max(1);
    let mut html = String::from(r#"<svg aria-hidden="true">"#);
    let marked =
        story.beats.iter().zip(0..).filter(|(beat, _)| beat.is_fault_or_breach(narrator.run));
    for (_, step) in marked.take(MAX_MARKS) {
        put!(html, r#"<text x="{}%" y="9">✕</text>"#, step * 100 / last);
    }
    let label = escape(&narrator.localizer.words.get("control.scrub"));
    format!(
        r#"{html}</svg><input type="range" min="0" max="{}" value="0" aria-label="{label}">"#,
        story.last_step()
    )
}

pub fn actions(words: &Words, scenario: &Scenario, can_undo: bool) -> String {
    let press = |act: &str, class| button(act, class, act, &words.get(&format!("control.{act}")));
    let faults = scenario.entries(&FAULTS).len();
    let label = words.get("control.break")
        + &if faults > 0 { format!(" · {faults}") } else { String::new() };
    let undo = press("undo", "quiet bare").replacen(
        '>',
        &format!(r#" aria-disabled="{}">"#, !can_undo),
        1,
    );
    let (own, find) = match scenario.get(&KIND) {
        Kind::Shop => (press("place", "") + &press("pay", ""), press("find", "")),
        Kind::Kafka => (press("client", ""), press("find", "")),
        Kind::Timers => (press("task", ""), String::new()),
    };
    own + &button("break", "danger", "break", &label) + &find + &undo
}
