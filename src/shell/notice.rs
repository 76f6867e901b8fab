//! A passing message.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::app::App;
use crate::ui::{Button, RichText};

const LINGERS_MS: u32 = 9_000;

#[component]
pub fn Notice() -> impl IntoView {
    let app = App::get();
    Effect::new(move |_earlier: Option<Option<Timeout>>| {
        app.notice.read().is_some().then(|| Timeout::new(LINGERS_MS, move || app.notice.set(None)))
    });
    move || {
        app.notice.get().map(|text| {
            view! {
                <div class="notice">
                    <p><RichText text /></p>
                    <Button
                        class="quiet bare"
                        icon="close"
                        label=app.text("page.dismiss")
                        on:click=move |_| app.notice.set(None)
                    />
                </div>
            }
        })
    }
}
