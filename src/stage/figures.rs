//! The figure, or two side by side.

use leptos::prelude::*;

use super::asides::Asides;
use super::figure::Figure;
use super::sentence::Sentence;
use super::side_name::SideName;
use super::verdict_line::VerdictLine;
use crate::app::App;

#[component]
pub fn Figures() -> impl IntoView {
    let app = App::get();
    let named_side = move |side: usize| {
        view! {
            <div class="side">
                <SideName side />
                <Sentence side />
                <Figure side />
                <div class="judgement">
                    <VerdictLine side />
                    {(side == 1).then(|| view! { <Asides /> })}
                </div>
            </div>
        }
    };
    view! {
        <Show when=move || app.is_side_by_side() fallback=|| view! { <Figure side=0 /> }>
            <div class="sides">{(0..2).map(named_side).collect_view()}</div>
        </Show>
    }
}
