//! The Timers page: a workbench, and with `view=race` a race. Each keeps its state while the other
//! is in front.

mod bench;
mod bench_side;
mod bench_state;
mod plot;
mod race;
mod race_state;
mod score_table;
mod side_setting;
mod task_form;
mod task_row;
mod task_table;

use leptos::ev::MouseEvent;
use leptos::prelude::*;

use self::bench::Workbench;
use self::race::Race;
use self::race_state::RaceState;
use crate::app::App;
use crate::browser::dom;

#[component]
pub fn TimersPage() -> impl IntoView {
    let app = App::get();
    let is_race = Memo::new(move |_| app.route.read().get("view") == Some("race"));
    let race = RaceState::new(app);
    let link = move |key, view: Option<&'static str>, href: &'static str| {
        // Following the link as it stands would drop the workbench's tasks from the address.
        let show = move |click: MouseEvent| {
            if !dom::opens_a_tab(&click) {
                click.prevent_default();
                app.player.pause();
                app.set_parameter("view", view);
            }
        };
        let current = move || (is_race.get() == view.is_some()).then_some("page");
        view! { <a href=href aria-current=current on:click=show>{app.text(key)}</a> }
    };
    view! {
        <div class="page timers">
            <div class="timers-views">
                {link("bench.title", None, "#page=timers")}
                {link("race.title", Some("race"), "#page=timers&view=race")}
            </div>
            <Show when=move || is_race.get() fallback=|| view! { <Workbench /> }>
                <Race race />
            </Show>
        </div>
    }
}
