//! The bar at the top: the pages, the scenario's title, and the tools.

use halfwheel_view::address::Fragment;
use halfwheel_view::outline::Panel;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::{address, boot};
use crate::command::Command;
use crate::route::{Page, Pane};
use crate::sheet::{Sheet, TeachTab};
use crate::ui::{Button, Icon, Menu};

/// An embedded figure only names its scenario, and leads to the full page.
#[component]
pub fn Header() -> impl IntoView {
    let app = App::get();
    let is_embedded = boot::is_embedded();
    let is_playground = move || app.page.get() == Page::Playground;
    let is_readers = move || app.page.get().has_readers_document();
    let has_title = move || is_playground() || (is_embedded && is_readers());
    let title = Signal::derive(move || match app.outline() {
        Some(outline) => outline.title.clone(),
        None => app.words().get("toolbar.starts"),
    });
    let page_link = move |page: Page| {
        view! {
            <a
                href=format!("#page={}", page.name())
                aria-current=move || (app.page.get() == page).then_some("page")
            >
                {move || app.words().get(&format!("nav.{}", page.name()))}
            </a>
        }
    };
    let pane_button = move |pane: Pane, icon, key| {
        let pressed = Signal::derive(move || app.shown_pane() == Some(pane));
        let command = Command::TogglePane(pane);
        view! { <Button class="quiet" icon label=app.text(key) pressed command /> }
    };
    let sheet_button = move |sheet: Sheet, icon| {
        let label = app.text(sheet.title());
        view! { <Button class="quiet" icon label command=Command::OpenSheet(sheet) /> }
    };
    let offers = move |panel: Panel| {
        let is_useful = app.outline().is_some_and(|outline| outline.panels.contains(&panel));
        let is_wanted = !is_embedded || app.panels().is_none_or(|panels| panels.contains(&panel));
        let is_concealed = Pane::named(panel.name()).is_some_and(|pane| app.conceals(pane));
        is_useful && (is_wanted || app.is_diagnosing.get()) && app.stages.get() > 0 && !is_concealed
    };
    let teach = move || {
        let tab = if untrack(is_readers) { TeachTab::Figure } else { TeachTab::Playlist };
        app.run(Command::OpenSheet(Sheet::Teach(tab)));
    };
    let full_address = move || {
        let query = Fragment::default().with("lang", app.words().lang.code());
        address::with(&query, &app.address())
    };
    view! {
        <header
            class="site-header"
            class:of-playground=has_title
            class:of-lesson=move || app.allowed.read().is_some() && app.page.get() == Page::Lessons
        >
            <h1 aria-label="Halfwheel">
                <a href="#page=playground" aria-label="Halfwheel">
                    <Icon name="logo" />
                    <span>"Halfwheel"</span>
                </a>
            </h1>
            <Show when=has_title>
                {if is_embedded {
                    view! { <b class="figure-title">{title}</b> }.into_any()
                } else {
                    let command = Command::OpenSheet(Sheet::Starts);
                    view! { <Button class="starts" icon="down" label=title command /> }.into_any()
                }}
            </Show>
            <Menu class="site-menu" icon="menu" label=app.text("nav.menu")>
                <nav>{Page::LISTED.into_iter().map(page_link).collect_view()}</nav>
                <div class="tools">
                    <Show when=move || offers(Panel::Code) && !app.is_for_code()>
                        {pane_button(Pane::Code, "code", "tab.code")}
                    </Show>
                    <Show when=move || offers(Panel::Console)>
                        {pane_button(Pane::Console, "console", "tab.console")}
                    </Show>
                    <Show when=is_readers>{sheet_button(Sheet::Settings, "settings")}</Show>
                    <Show when=move || is_readers() && !is_embedded>
                        {pane_button(Pane::Editor, "edit", "toolbar.edit")}
                        {sheet_button(Sheet::Share, "share")}
                    </Show>
                    {if is_embedded {
                        view! {
                            <a class="button quiet" href=full_address target="_blank">
                                <Icon name="open-full" />
                                <span class="label">{app.text("toolbar.open-full")}</span>
                            </a>
                        }
                        .into_any()
                    } else {
                        view! {
                            <Button class="quiet" icon="teach" label=app.text("teach.title") on_press=teach />
                            <Button
                                class="quiet language"
                                label=app.text("nav.other-language")
                                command=Command::ToggleLanguage
                            />
                            <Button
                                class="quiet bare"
                                icon="theme"
                                label=app.text("nav.theme")
                                command=Command::ToggleTheme
                            />
                        }
                        .into_any()
                    }}
                </div>
            </Menu>
        </header>
    }
}
