//! The tabs of a scenario's variants, and the button that plays two side by side.

use halfwheel_view::edit::Edit;
use leptos::prelude::*;

use crate::app::App;
use crate::command::Command;
use crate::ui::{Button, Tabs};

#[component]
pub fn Variants() -> impl IntoView {
    let app = App::get();
    let labels = Memo::new(move |_| {
        app.outline().map(|outline| outline.variants.clone()).unwrap_or_default()
    });
    let chosen = Signal::derive(move || shown_variants(app).0 as usize);
    let choose = move |index: usize| show_variants(app, index as u32, None);
    let toggle_beside = move |_| {
        let (variant, beside) = shown_variants(app);
        let next = (variant + 1) % labels.read().len() as u32;
        show_variants(app, variant, beside.xor(Some(next)));
    };
    view! {
        <Show when=move || !labels.read().is_empty() && app.allowed.read().is_none()>
            <div class="variants">
                <Show when=move || !app.is_side_by_side()>
                    <Tabs labels chosen on_choose=choose />
                </Show>
                <Show when=move || { labels.read().len() > 1 }>
                    <Button
                        class="tab beside"
                        icon="sides"
                        label=app.text("sides.toggle")
                        pressed=Signal::derive(move || app.is_side_by_side())
                        on:click=toggle_beside
                    />
                </Show>
            </div>
        </Show>
    }
}

/// The variant on the stage, and the one beside it.
pub fn shown_variants(app: App) -> (u32, Option<u32>) {
    let story = app.player.story.read();
    story.as_ref().map_or((0, None), |story| (story.document.variant, story.document.beside))
}

pub fn show_variants(app: App, variant: u32, beside: Option<u32>) {
    app.run(Command::Edit(Edit::ChooseVariants { variant, beside }));
}
