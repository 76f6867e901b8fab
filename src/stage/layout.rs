//! The whole stage.

use leptos::prelude::*;

use super::actions::Actions;
use super::figures::Figures;
use super::footer::Footer;
use super::homework_note::HomeworkNote;
use super::narration::Narration;
use super::refusal::Refusal;
use super::scrubber::Scrubber;
use super::side_pane::SidePane;
use super::transport::{StepCount, Transport};
use super::variants::Variants;
use super::warnings::Warnings;
use crate::app::App;
use crate::code::Check;
use crate::panes::KafkaClient;
use crate::route::Pane;

#[component]
pub fn Stage() -> impl IntoView {
    let app = App::get();
    app.stages.update(|count| *count += 1);
    on_cleanup(move || app.stages.update(|count| *count -= 1));
    Check::provide(app);
    let pane = Memo::new(move |_| app.shown_pane());
    view! {
        <div
            class="stage"
            class:minimal=app.is_minimal
            class:with-sides=move || app.is_side_by_side()
            class:with-pane=move || pane.read().is_some()
            class:with-code=move || pane.get() == Some(Pane::Code)
            class:large-code=move || pane.get() == Some(Pane::Code) && app.is_code_large.get()
            class:of-code-page=move || app.is_for_code()
            class:without-figure=move || pane.read().is_some() && !app.has_figure()
        >
            <div class="stage-body">
                <div class="story">
                    <Refusal />
                    <Warnings />
                    <HomeworkNote />
                    {(!app.is_minimal).then(Variants)}
                    <Narration />
                    <div class="board">
                        <Figures />
                        <Show when=move || !app.is_side_by_side()><Footer /></Show>
                    </div>
                </div>
                {move || pane.get().map(|pane| view! { <SidePane pane /> })}
            </div>
            <Show when=move || !app.is_concealed.get()>
                <KafkaClient />
                <section class="controls" aria-label=app.text("control.all")>
                    <Transport />
                    <Show when=move || !app.is_minimal fallback=StepCount>
                        <Scrubber />
                        <Actions />
                    </Show>
                </section>
            </Show>
        </div>
    }
}
