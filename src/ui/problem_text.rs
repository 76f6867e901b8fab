//! Why a text was refused, with the line at fault.

use halfwheel_view::problem::{Place, Problem};
use leptos::prelude::*;

use super::rich_text::RichText;
use crate::app::App;

#[component]
pub fn ProblemText(problem: Problem) -> impl IntoView {
    let app = App::get();
    let place =
        problem.place.map(|Place { line, column, excerpt: [before, mistake, after], .. }| {
            let position = move || {
                let numbers = [line, column].map(|number| number.to_string());
                app.words().fill("page.at-line", &[("line", &numbers[0]), ("column", &numbers[1])])
            };
            view! {
                <p class="place">{position}</p>
                <pre class="excerpt">{before}<mark>{mistake}</mark>{after}</pre>
            }
        });
    view! {
        <p class="cause"><RichText text=problem.cause /></p>
        {place}
    }
}
