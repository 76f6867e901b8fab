//! The Compare page. The build has computed each of its tables.

mod cell;
mod table;
mod tabs;

use std::cell::RefCell;

use futures::future::abortable;
use halfwheel_view::compare::{Comparison, TABLES};
use halfwheel_view::protocol::decode;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::app::App;
use crate::browser::{boot, dom};
use crate::ui::RichText;
use table::Table;
use tabs::TableTabs;

thread_local! {
    /// The table that was showing when a link was last followed, and how far down, for Back.
    static LEFT_AT: RefCell<(String, i32)> = const { RefCell::new((String::new(), 0)) };
}

#[component]
pub fn ComparePage() -> impl IntoView {
    let app = App::get();
    let page = NodeRef::<Div>::new();
    let shown = RwSignal::new(None::<Comparison>);
    let id = Memo::new(move |_| {
        let route = app.route.read();
        TABLES.into_iter().find(|id| route.get("table") == Some(id)).unwrap_or(TABLES[0])
    });
    Effect::new(move || {
        let path = Comparison::path(id.get(), app.words().lang);
        let (loading, handle) = abortable(async move {
            match boot::asset(&path).await {
                Some(bytes) => shown.set(Some(decode(&bytes))),
                None => app.say(untrack(|| app.words()).get("page.not-loaded")),
            }
            dom::mark_once("halfwheel:playing");
        });
        on_cleanup(move || handle.abort());
        spawn_local(async move { _ = loading.await });
    });
    let remember = move |_| {
        let top = page.get_untracked().map_or(0, |page| page.scroll_top());
        LEFT_AT.set((id.get_untracked().into(), top));
    };
    let contents = move || {
        let comparison = shown.get()?;
        let top = LEFT_AT.with_borrow(|(id, top)| if *id == comparison.id { *top } else { 0 });
        request_animation_frame(move || {
            if let Some(page) = page.try_get_untracked().flatten() {
                page.set_scroll_top(top);
            }
        });
        Some(contents(comparison))
    };
    // The tabs outlive a table, so the one that was pressed keeps the focus.
    let tabs = Memo::new(move |_| {
        shown.read().as_ref().map(|shown| (shown.tabs_label.clone(), shown.tabs.clone()))
    });
    view! {
        <div class="page compare" node_ref=page on:click=remember>
            {move || tabs.get().map(|(label, names)| view! { <TableTabs label names chosen=id /> })}
            {contents}
        </div>
    }
}

fn contents(comparison: Comparison) -> impl IntoView {
    let Comparison { id, title, lead, bands, columns, groups, .. } = comparison;
    let paragraph = |text| view! { <p><RichText text /></p> };
    view! {
        <h2 id="compare-title">
            <RichText text=title />
        </h2>
        <p class="lead">
            <RichText text=lead />
        </p>
        <Table id bands columns groups />
        <footer>
            <h3>{comparison.method_title}</h3>
            {comparison.method.into_iter().map(paragraph).collect_view()}
        </footer>
    }
}
