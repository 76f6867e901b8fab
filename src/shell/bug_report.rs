//! Tells of a panic in a worker. The page goes on with a new worker.

use leptos::prelude::*;

use crate::app::App;
use crate::ui::Button;

#[component]
pub fn BugReport() -> impl IntoView {
    let app = App::get();
    move || {
        let details = app.bug.get()?;
        Some(view! {
            <div class="bug-report" role="alert">
                <p>{app.text("work.bug")}</p>
                <textarea readonly rows="6" aria-label=app.text("work.details") prop:value=details></textarea>
                <Button class="small" label=app.text("page.close") on:click=move |_| app.bug.set(None) />
            </div>
        })
    }
}
