//! The bar at the top of a presentation.

use halfwheel_view::playlist::Playlist;
use leptos::prelude::*;

use super::clicker::{click, go_by};
use super::keys;
use crate::app::{App, Click};
use crate::browser::{boot, dom};
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::Button;

#[component]
pub fn PresenterBar() -> impl IntoView {
    let app = App::get();
    let mark = |presents| _ = dom::root().toggle_attribute_with_force("data-present", presents);
    mark(true);
    on_cleanup(move || mark(false));
    let is_blank = RwSignal::new(false);
    keys::listen(app, is_blank);

    let place = Memo::new(move |_| {
        Playlist::of(&app.route.read()).map(|(playlist, index)| (index + 1, playlist.slides.len()))
    });
    let title = move || match app.lesson.get() {
        Some((title, _)) => title,
        None if app.page.get().has_readers_document() => {
            app.outline().map(|outline| outline.title.clone()).unwrap_or_default()
        }
        None => "Halfwheel".into(),
    };
    let is_first = Signal::derive(move || place.get().is_none_or(|(number, _)| number == 1));
    let is_last = Signal::derive(move || place.get().is_none_or(|(number, count)| number == count));
    view! {
        <header class="presenter-bar">
            <h1>{title}</h1>
            <Show when=move || app.is_concealed.get()>
                <Button class="small primary" label=app.text("present.reveal") on_press=move || untrack(|| click(app, Click::Forward)) />
            </Show>
            <Show when=move || place.read().is_some()>
                <Button class="quiet bare" icon="back" label=app.text("present.previous") disabled=is_first on_press=move || go_by(app, -1, None) />
                <span class="slide-count">{move || place.get().map(|(number, count)| format!("{number} / {count}"))}</span>
                <Button class="quiet bare" icon="next" label=app.text("present.next") disabled=is_last on_press=move || go_by(app, 1, None) />
            </Show>
            <Button class="quiet bare for-keyboards" icon="keys" label=app.text("present.keys") command=Command::OpenSheet(Sheet::Keys) />
            <Button class="quiet bare for-keyboards" icon="full-screen" label=app.text("present.full-screen") on_press=|| boot::full_screen(None) />
            <Button class="quiet bare" icon="close" label=app.text("present.leave") command=Command::Present(false) />
            <div class="blackout" hidden=move || !is_blank.get() on:click=move |_| is_blank.set(false)></div>
        </header>
    }
}
