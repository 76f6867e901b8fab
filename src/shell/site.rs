//! The whole page.

use leptos::prelude::*;

use super::sheet_dialog::SheetDialog;
use crate::app::App;
use crate::pages::{ComparePage, CoursePage, TimersPage};
use crate::route::Page;
use crate::stage::Stage;

#[component]
pub fn Site(app: App) -> impl IntoView {
    provide_context(app);
    app.follow_address();
    let page = move || match app.page.get() {
        Page::Playground | Page::Unknown => view! { <Stage /> }.into_any(),
        Page::Lessons => view! { <CoursePage /> }.into_any(),
        Page::Compare => view! { <ComparePage /> }.into_any(),
        Page::Timers => view! { <TimersPage /> }.into_any(),
    };
    view! {
        <main>{page}</main>
        <SheetDialog />
    }
}
