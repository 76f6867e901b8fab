//! What was compared with each real system on the stage.

use halfwheel_view::Rich;
use halfwheel_view::sheet::Fidelity;
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;
use crate::ui::RichText;

#[component]
pub fn FidelitySheet() -> impl IntoView {
    let app = App::get();
    let systems = use_answer(move || Some(Fidelity { document: app.document()? }));
    let system = |(heading, paragraphs): (Rich, Vec<Rich>)| {
        let paragraphs = paragraphs.into_iter().map(|text| view! { <p><RichText text /></p> });
        view! { <h3><RichText text=heading /></h3> {paragraphs.collect_view()} }
    };
    move || systems.get().into_iter().flatten().map(system).collect_view()
}
