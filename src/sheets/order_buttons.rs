//! A button for each of some orders or tasks.

use halfwheel_view::Entity;
use leptos::prelude::*;

use crate::app::App;
use crate::command::Command;
use crate::ui::Chip;

#[component]
pub fn OrderButtons(
    orders: ReadSignal<Option<Vec<Entity>>>,
    command: fn(&Entity) -> Command,
) -> impl IntoView {
    let app = App::get();
    let button = move |entity: Entity| {
        let command = command(&entity);
        view! {
            <button type="button" class="button" on:click=move |_| app.run(command.clone())>
                <Chip entity />
            </button>
        }
    };
    let buttons = move || orders.get().into_iter().flatten().map(button).collect_view();
    view! { <div class="order-buttons">{buttons}</div> }
}
