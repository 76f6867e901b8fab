//! An address to hand to others: as a link, and as one file that works offline.

use halfwheel_view::address::Fragment;
use leptos::prelude::*;

use super::copyable::Copyable;
use super::files::live_page;
use super::links;
use crate::app::App;
use crate::browser::files;
use crate::ui::Button;

/// `title` names the file, and the children are further buttons.
#[component]
pub fn Handover(
    label: Signal<String>,
    #[prop(into)] address: Signal<Fragment>,
    #[prop(into)] title: Signal<String>,
    children: Children,
) -> impl IntoView {
    let app = App::get();
    let save = move || {
        let name = format!("{}.html", files::name_from(&title.get_untracked()));
        let address = address.get_untracked();
        app.attempt(async move {
            files::save(&name, &live_page(app, &address).await?);
            Ok(())
        });
    };
    view! {
        <Copyable label text=Signal::derive(move || links::site() + &address.get().to_string()) />
        {(!links::is_public()).then(|| view! { <p class="caution">{app.text("teach.private")}</p> })}
        <div class="buttons handover">
            {children()}
            {files::can_save().then(|| view! { <Button label=app.text("teach.offline") on_press=save /> })}
        </div>
    }
}
