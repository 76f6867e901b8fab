//! The tabs of a scenario's variants, and the choice of one to play beside the first.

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
    let shown = Memo::new(move |_| {
        app.player.story.with(|story| {
            story
                .as_ref()
                .map_or((0, None), |story| (story.document.variant, story.document.beside))
        })
    });
    let show =
        move |variant, beside| app.run(Command::Edit(Edit::ChooseVariants { variant, beside }));
    // Choosing the variant that is on the other side makes the two change places.
    let choose = move |index: usize| {
        let (old, beside) = shown.get();
        let new = index as u32;
        show(new, beside.map(|beside| if beside == new { old } else { beside }));
    };
    let toggle_beside = move |_| {
        let (variant, beside) = shown.get();
        let next = (variant + 1) % labels.read().len() as u32;
        show(variant, beside.xor(Some(next)));
    };
    let options = move || {
        let (variant, beside) = shown.get();
        let others = (0..).zip(labels.get()).filter(|(index, _)| *index != variant);
        let option = |(index, label): (u32, String)| {
            view! { <option value=index selected=beside == Some(index)>{label}</option> }
        };
        others.map(option).collect_view()
    };
    view! {
        <Show when=move || !labels.read().is_empty() && app.allowed.read().is_none()>
            <div class="variants">
                <Tabs labels chosen=Signal::derive(move || shown.get().0 as usize) on_choose=choose />
                <Show when=move || { labels.read().len() > 1 }>
                    <Button
                        class="tab beside"
                        icon="sides"
                        label=app.text("sides.toggle")
                        pressed=Signal::derive(move || app.is_side_by_side())
                        on:click=toggle_beside
                    />
                </Show>
                <Show when=move || { app.is_side_by_side() && labels.read().len() > 2 }>
                    <select
                        aria-label=app.text("sides.other")
                        on:change=move |event| show(shown.get().0, event_target_value(&event).parse().ok())
                    >
                        {options}
                    </select>
                </Show>
            </div>
        </Show>
    }
}
