//! The button that checks the reader's code.

use leptos::prelude::*;

use super::check::Check;
use crate::app::App;
use crate::ui::Button;

#[component]
pub fn CheckButton() -> impl IntoView {
    let app = App::get();
    let check = Check::get();
    let press = move || {
        if app.refused.read_untracked().is_some() && app.pending_changes.get_untracked() == 0 {
            app.say(untrack(|| app.words()).get("source.fix-first"));
        }
        check.start();
    };
    view! { <Button class="primary check" label=app.text("source.check") on_press=press /> }
}
