//! Keeps the regions of `index.html` in step with the session.

pub mod time;

use halfwheel_picture::screen::REGIONS;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, HtmlInputElement, ResizeObserver};

use crate::app::App;
use crate::browser::dom;
use crate::browser::morph::morph;
use crate::widgets::watch;

fn region(name: &str) -> HtmlElement {
    dom::fixed(&format!("[data-region={name}]"))
}

/// Some pages take the stage's place.
pub fn is_shown() -> bool {
    dom::fixed(".frame").client_width() > 0
}

pub fn paint(app: App) {
    let resized = Closure::<dyn Fn()>::new(move || app.ui.notify()).into_js_value();
    if let Ok(observer) = ResizeObserver::new(resized.unchecked_ref()) {
        observer.observe(&dom::fixed(".frame"));
    }
    let mut shown: Option<Vec<String>> = None;
    watch(move || {
        lay_out(app);
        let markup: Vec<_> =
            app.on_stage(|stage| REGIONS.iter().map(|name| stage.region(name)).collect());
        let has_changed =
            |index: &usize| shown.as_ref().is_none_or(|shown| shown[*index] != markup[*index]);
        let changed: Vec<_> = (0..REGIONS.len()).filter(has_changed).collect();
        for index in &changed {
            morph(&region(REGIONS[*index]), &markup[*index]);
        }
        dom::fixed(".scrubber input")
            .unchecked_ref::<HtmlInputElement>()
            .set_value(&app.step().to_string());
        time::show(app);
        for index in &changed {
            reveal_news(REGIONS[*index]);
        }
        shown = Some(markup);
    });
    watch(move || {
        let words = app.words();
        for element in dom::find_all("[data-label]") {
            let _ = element.set_attribute(
                "aria-label",
                &words.get(&element.get_attribute("data-label").unwrap_or_default()),
            );
        }
    });
}

/// Which panels stand where depends on the stage's width, and the diagram's width on that.
fn lay_out(app: App) {
    let stage_width = dom::fixed(".frame").client_width();
    app.ui.write_untracked().stage_width = stage_width;
    dom::fixed(".stage").set_class_name(&app.on_stage(|stage| stage.class()));
    let diagram_width = region("rows").client_width();
    app.ui.write_untracked().diagram_width =
        if diagram_width > 0 { diagram_width } else { stage_width };
}

/// Scrolls a pane to what has just happened in it.
fn reveal_news(name: &str) {
    let (scroller, news) = match name {
        "rows" => ("[data-region=rows]", ":is(.current, .bar)"),
        // Whoever works the client is watching the partitions.
        "state" if dom::find(".client > *").is_some() => {
            ("[data-region=state]", ".of-log:has(.changed)")
        }
        "state" => ("[data-region=state]", ".changed"),
        "code" => ("[data-region=code] pre", "mark"),
        _ => return,
    };
    let news: Vec<_> = dom::find_all(&format!("{scroller} {news}")).collect();
    if let (Some(first), Some(last)) = (news.first(), news.last()) {
        dom::reveal(&dom::fixed(scroller), first, last);
    }
}
