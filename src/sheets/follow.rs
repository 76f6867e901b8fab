//! The choice of the one order that the story follows.

use halfwheel_view::Entity;
use halfwheel_view::document::Follow;
use halfwheel_view::sheet::FindEntities;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::order_buttons::OrderButtons;
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::ui::Button;

#[component]
pub fn FollowSheet() -> impl IntoView {
    let app = App::get();
    let typed = RwSignal::new(String::new());
    let query = move || Some(FindEntities { document: app.document()?, typed: typed.get() });
    let orders = use_answer(query);
    // The list on screen may be a keystroke behind, so Enter asks afresh.
    let follow_first = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(query) = untrack(query) else { return };
        app.attempt(async move {
            if let Some(first) = app.ask(query).await?.first() {
                app.run(follow(first));
            }
            Ok(())
        });
    };
    let unknown = move || {
        let is_unknown = orders.read().as_ref().is_some_and(Vec::is_empty);
        is_unknown.then(|| app.story_words().fill("orders.unknown", &[("id", &typed.read())]))
    };
    view! {
        <form class="field" on:submit=follow_first>
            <label>
                <span>{app.story_text("setting.order.id.label")}</span>
                <input
                    type="search"
                    autocomplete="off"
                    autocapitalize="off"
                    on:input=move |event| typed.set(event_target_value(&event))
                />
            </label>
            <small role="status">{unknown}</small>
        </form>
        <OrderButtons orders command=follow />
        <p><Button label=app.story_text("control.all-orders") command=Command::Follow(Follow::All) /></p>
    }
}

fn follow(order: &Entity) -> Command {
    Command::Follow(Follow::One(order.label.clone()))
}
