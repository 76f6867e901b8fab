//! The reader as a Kafka client: each call is an edit, which plays until things have settled and
//! then waits for the next.

mod controls;
mod turns;

use halfwheel_view::document::Origin;
use halfwheel_view::outline::Kind;
use leptos::prelude::*;

use self::controls::ClientControls;
use crate::app::App;

/// The starting point that opens with the controls out.
const INVITATION: &str = "kafka-client";

/// Stands above the stage's controls while `App::producer` is set.
#[component]
pub fn KafkaClient() -> impl IntoView {
    let app = App::get();
    let is_open = Memo::new(move |_| app.producer.read().is_some());
    let is_kafka = move || app.outline().is_some_and(|outline| outline.kind == Kind::Kafka);

    Effect::new(move || {
        let Some(story) = app.player.story.get() else { return };
        let invites = matches!(&story.document.origin, Origin::Start(id) if id == INVITATION);
        if !app.visit.read_value().has_story {
            return;
        }
        if invites && app.player.target() == 0 {
            app.producer.set(Some(0));
            turns::hand_over(app);
        } else if story.outline.kind != Kind::Kafka && is_open.get_untracked() {
            app.producer.set(None);
        }
    });
    // Controls that an address opens stay at the address's own step.
    Effect::new(move |was_open: Option<bool>| {
        if is_open.get() && was_open == Some(false) && app.visit.read_value().has_story {
            turns::hand_over(app);
        }
        is_open.get()
    });

    view! { <Show when=move || is_open.get() && is_kafka()><ClientControls /></Show> }
}
