//! The menu of Java examples, each with its flaw and its fix.

use halfwheel_view::source::{Example, Examples};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::code::example_link;
use crate::ui::RichText;

#[component]
pub fn ExamplesSheet() -> impl IntoView {
    let app = App::get();
    let examples = use_answer(|| Some(Examples));
    let entry = move |Example { title, flaw, starts: [flawed, fixed], .. }| {
        view! {
            <li>
                <h3>{title}</h3>
                <p><RichText text=flaw /></p>
                <div class="buttons">
                    <a class="button small danger" href=example_link(&flawed)>{app.text("source.flawed")}</a>
                    <a class="button small" href=example_link(&fixed)>{app.text("source.fixed")}</a>
                </div>
            </li>
        }
    };
    view! {
        <p class="empty">{app.text("source.examples-help")}</p>
        <ul class="example-list">
            {move || Some(examples.get()?.into_iter().map(entry).collect_view())}
        </ul>
    }
}
