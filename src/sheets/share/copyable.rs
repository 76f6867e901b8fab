//! A text with a button that copies it.

use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::App;
use crate::browser::files;
use crate::ui::Button;

/// The text stays in a box, to be copied by hand where the clipboard is out of reach.
#[component]
pub fn Copyable(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] is_long: bool,
) -> impl IntoView {
    let app = App::get();
    let field = NodeRef::<Textarea>::new();
    let copy = move |_| {
        let Some(field) = field.get_untracked() else { return };
        spawn_local(async move {
            let key = if files::copy(&field).await { "share.copied" } else { "share.not-copied" };
            app.say(untrack(|| app.words()).get(key));
        });
    };
    view! {
        <h3>{label}</h3>
        <div class=if is_long { "copyable long" } else { "copyable" }>
            <textarea readonly rows="2" aria-label=label prop:value=move || text.get() node_ref=field />
            <Button label=app.text("share.copy") on:click=copy />
        </div>
    }
}
