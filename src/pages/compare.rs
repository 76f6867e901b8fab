//! The Compare page. The build has computed and written each of its tables.

use std::cell::RefCell;

use leptos::prelude::*;

use crate::app::App;
use crate::browser::{boot, dom};
use crate::widgets::watch;

/// The tables, as `xtask/bake` names them. The first is the default.
const TABLES: [&str; 4] = ["designs", "delays", "brokers", "transactions"];

thread_local! {
    /// The file that was showing when a link was last followed, and how far down, for coming back
    /// to.
    static LEFT_AT: RefCell<(String, i32)> = const { RefCell::new((String::new(), 0)) };
}

fn file(app: App) -> String {
    let route = app.route.read();
    let table = TABLES.iter().find(|table| route.get("table") == Some(table)).unwrap_or(&TABLES[0]);
    format!("compare/{table}.{}.html", app.words().lang.code())
}

pub fn page(app: App) -> AnyView {
    watch(move || {
        let wanted = file(app);
        wasm_bindgen_futures::spawn_local(async move {
            let markup = boot::asset(&wanted).await;
            // The reader may have moved on while it loaded.
            let Some(page) = dom::find(".compare").filter(|_| untrack(|| file(app)) == wanted)
            else {
                return;
            };
            let Some(markup) = markup else {
                return app.say(untrack(|| app.words()).html("page.not-loaded", &[]));
            };
            crate::browser::morph::morph(&page, &markup);
            page.set_scroll_top(
                LEFT_AT.with_borrow(|(file, top)| if *file == wanted { *top } else { 0 }),
            );
        });
    });
    let remember =
        move |_| LEFT_AT.set((untrack(|| file(app)), dom::fixed(".compare").scroll_top()));
    view! { <div class="page compare" on:click=remember></div> }.into_any()
}
