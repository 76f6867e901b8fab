//! A short list of what a reader's code can define and call.

use leptos::prelude::*;

use crate::app::App;
use crate::ui::RichText;

const TOPICS: [&str; 5] = ["entries", "tables", "others", "own", "guarantee"];

#[component]
pub fn Guide() -> impl IntoView {
    let app = App::get();
    let topics = move || {
        let item = |topic| {
            let text = app.words().rich(&format!("source.guide.{topic}"), &[]);
            view! { <li><RichText text /></li> }
        };
        TOPICS.map(item)
    };
    view! {
        <details class="code-guide">
            <summary>{app.text("source.guide.title")}</summary>
            <ul>{topics}</ul>
        </details>
    }
}
