//! A topic, a table, a wait or a timer, under its title.

use halfwheel_view::state::{Body, Store};
use leptos::prelude::*;

use super::aligned_log::AlignedLog;
use super::countdown::Countdown;
use super::lane::StoredLane;
use super::table::StoredTable;
use super::timer::StoredTimer;
use super::value::ValueText;
use crate::app::App;

#[component]
pub fn StorePanel(store: Store) -> impl IntoView {
    let app = App::get();
    let Store { title, real_name, volatile, body, .. } = store;
    let body = match body {
        Body::Lanes(lanes) if lanes.is_empty() => {
            view! { <p class="empty">{app.text("screen.empty")}</p> }.into_any()
        }
        Body::Lanes(lanes) => {
            lanes.into_iter().map(|lane| view! { <StoredLane lane /> }).collect_view().into_any()
        }
        Body::Aligned(lanes) => view! { <AlignedLog lanes /> }.into_any(),
        Body::Table(table) => view! { <StoredTable table /> }.into_any(),
        Body::Countdown { ends_at, span } => view! { <Countdown ends_at span /> }.into_any(),
        Body::Figures(figures) => {
            let figure = |(name, value): (String, _)| {
                view! { <div><dt>{name}</dt><dd><ValueText value /></dd></div> }
            };
            view! { <dl>{figures.into_iter().map(figure).collect_view()}</dl> }.into_any()
        }
        Body::Timer(timer) => view! { <StoredTimer timer=*timer /> }.into_any(),
    };
    view! {
        <div class=if volatile { "panel volatile" } else { "panel" }>
            <p class="panel-title">
                <span>{title}</span>
                <code>{real_name}</code>
                {volatile.then(|| view! { <em>{app.text("screen.in-memory")}</em> })}
            </p>
            {body}
        </div>
    }
}
