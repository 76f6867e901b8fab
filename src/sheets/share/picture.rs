//! An exported picture in the page, where a long press can save it.

use leptos::html::Canvas;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::files;

/// Only an image can be saved by a long press. If the site's content security policy refuses the
/// image, the canvas shows in its place, for a screenshot.
#[component]
pub fn Picture(svg: String) -> impl IntoView {
    let app = App::get();
    let canvas = NodeRef::<Canvas>::new();
    let source = RwSignal::new(None);
    let is_refused = RwSignal::new(false);
    let is_loaded = RwSignal::new(false);
    Effect::new(move || {
        if let Some(canvas) = canvas.get() {
            files::paint(&svg, &canvas);
            source.set(canvas.to_data_url().ok());
        }
    });
    let advice = move || {
        app.words().get(if is_refused.get() { "share.screenshot" } else { "share.long-press" })
    };
    view! {
        <h3>{advice}</h3>
        <div class="picture">
            <canvas
                role="img"
                aria-label=app.text("share.picture")
                hidden=move || is_loaded.get()
                node_ref=canvas
            />
            <img
                src=move || source.get()
                alt=app.text("share.picture")
                hidden=move || !is_loaded.get()
                on:load=move |_| is_loaded.set(true)
                on:error=move |_| is_refused.set(true)
            />
        </div>
    }
}
