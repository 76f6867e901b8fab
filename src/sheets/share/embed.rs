//! The `<iframe>` for someone's notes, with its choices and a preview.

use halfwheel_figure::markup::{Markup, element};
use halfwheel_view::outline::Panel;
use leptos::prelude::*;

use super::copyable::Copyable;
use super::links;
use super::tick::{Tick, at_step};
use crate::app::App;

#[component]
pub fn Embed() -> impl IntoView {
    let app = App::get();
    let autoplays = RwSignal::new(false);
    let is_minimal = RwSignal::new(false);
    let opens_at_step = RwSignal::new(false);
    let panels = untrack(|| offered_panels(app));
    let panels: Vec<_> = panels.into_iter().map(|panel| (panel, RwSignal::new(true))).collect();
    let panel_tick = |&(panel, is_ticked): &(Panel, RwSignal<bool>)| {
        let key = format!("choice.panels.{}", panel.name());
        view! { <Tick label=Signal::derive(move || app.words().get(&key)) is_ticked /> }
    };
    let panel_ticks = panels.iter().map(panel_tick).collect_view();

    let address = Memo::new(move |_| {
        let lang = app.words().lang.code();
        let theme = app.theme.get().name();
        let autoplay = if autoplays.get() { "&autoplay=1" } else { "" };
        let controls = if is_minimal.get() { "&controls=minimal" } else { "" };
        let panels = panels_parameter(&panels);
        let fragment = match opens_at_step.get() {
            true => links::at_step(app).without("pane"),
            false => links::from_start(app),
        };
        format!(
            "{}?embed=1&lang={lang}&theme={theme}{autoplay}{controls}{panels}{fragment}",
            links::site()
        )
    });
    let snippet = Signal::derive(move || {
        let title = app.outline().map(|outline| outline.title.replace('\n', " "));
        snippet(&address.read(), &title.unwrap_or_default())
    });
    // Each address gets a new frame. A new address in the old one would add to the history.
    let preview = move |address: String| {
        view! { <iframe src=address title=app.text("share.preview") width="700" height="560" /> }
    };
    view! {
        <Copyable label=app.text("share.embed") text=snippet />
        <div class="ticks">
            <Tick label=app.text("share.autoplay") is_ticked=autoplays />
            <Tick label=at_step(app, "share.from-step") is_ticked=opens_at_step />
            <Tick label=app.text("share.minimal") is_ticked=is_minimal />
        </div>
        <div class="ticks">{panel_ticks}</div>
        <div class="preview">
            <For each=move || Some(address.get()) key=String::clone children=preview />
        </div>
    }
}

/// The panels that the run has a use for, less any that its author left out.
fn offered_panels(app: App) -> Vec<Panel> {
    let Some(outline) = app.outline() else { return Vec::new() };
    let is_chosen =
        |panel: &Panel| outline.chosen_panels.as_ref().is_none_or(|chosen| chosen.contains(panel));
    outline.panels.iter().copied().filter(is_chosen).collect()
}

/// Names the ticked panels, unless they all are.
fn panels_parameter(panels: &[(Panel, RwSignal<bool>)]) -> String {
    let ticked = panels.iter().filter(|(_, is_ticked)| is_ticked.get());
    let names: Vec<_> = ticked.map(|(panel, _)| panel.name()).collect();
    match names.len() {
        count if count == panels.len() => String::new(),
        0 => format!("&panels={}", Panel::Diagram.name()),
        _ => format!("&panels={}", names.join(",")),
    }
}

pub fn snippet(address: &str, title: &str) -> String {
    let frame = element("iframe")
        .attribute("src", address)
        .attribute("title", title)
        .attribute("width", "100%")
        .attribute("height", "560")
        .attribute("loading", "lazy")
        .attribute("allow", "clipboard-write");
    Markup::from(frame).to_string()
}
