//! The whole page.

use leptos::prelude::*;

use super::bug_report::BugReport;
use super::double_tap;
use super::header::Header;
use super::lifecycle;
use super::notice::Notice;
use super::progress::Progress;
use super::sheet_dialog::SheetDialog;
use crate::app::App;
use crate::editor;
use crate::pages::{ComparePage, CoursePage, GradePage, HomeworkPage, TimersPage};
use crate::presenter::{self, PresenterBar};
use crate::route::Page;
use crate::sheet::Sheet;
use crate::stage::Stage;

#[component]
pub fn Site(app: App) -> impl IntoView {
    provide_context(app);
    app.follow_address();
    app.keep_history();
    double_tap::guard(app);
    lifecycle::start_up(app);
    lifecycle::follow_surroundings(app);
    editor::accept_drops(app);
    presenter::offer_keys(app);
    let unknown = move || {
        let route = app.route.read();
        app.words().fill("page.unknown-page", &[("id", route.get("page").unwrap_or_default())])
    };
    let page = move || match app.page.get() {
        Page::Playground | Page::Code => view! { <Stage /> }.into_any(),
        Page::Lessons => view! { <CoursePage /> }.into_any(),
        Page::Compare => view! { <ComparePage /> }.into_any(),
        Page::Timers => view! { <TimersPage /> }.into_any(),
        Page::Homework => view! { <HomeworkPage /> }.into_any(),
        Page::Grade => view! { <GradePage /> }.into_any(),
        Page::Unknown => view! { <div class="page"><p role="alert">{unknown}</p></div> }.into_any(),
    };
    // An open sheet covers the page, so it has a place of its own for the notices.
    view! {
        <Show when=move || app.is_presenting.get() fallback=move || (!app.is_minimal).then(Header)>
            <PresenterBar />
        </Show>
        <main class:beside-sheet=move || matches!(*app.sheet.read(), Some(Sheet::Teach(_) | Sheet::Annotate(_)))>
            {page}
            <div class="notices" role="status">
                <Show when=move || app.sheet.read().is_none()>
                    <BugReport />
                    <Notice />
                    <Progress />
                </Show>
            </div>
        </main>
        <SheetDialog />
    }
}
