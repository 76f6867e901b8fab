//! The race: its controls and progress, over its plots.

use halfwheel_view::race::{BUCKETS, MAX_DELAY, TICK};
use halfwheel_view::timer::Structure;
use leptos::prelude::*;

use super::plot::{Plot, QUANTITIES, colour, load_name, mark, structure_name};
use super::race_state::{CANCELLED_PERCENTS, Phase, RaceState};
use super::score_table::ScoreTable;
use crate::app::App;
use crate::ui::{Button, Tabs};

#[component]
pub fn Race(race: RaceState) -> impl IntoView {
    let app = App::get();
    let intro = move || {
        let words = app.words();
        let [longest, tick] = [MAX_DELAY, TICK].map(|millis| words.duration(millis as i64));
        let buckets = BUCKETS.to_string();
        words.fill("race.intro", &[("longest", &longest), ("tick", &tick), ("buckets", &buckets)])
    };
    let shares = CANCELLED_PERCENTS.map(|percent| format!("{percent}%")).to_vec();
    let action = move || {
        app.words().get(if race.phase.get() == Phase::Running { "race.stop" } else { "race.start" })
    };
    let status = move || {
        let words = app.words();
        match (race.phase.get(), race.current()) {
            (Phase::Running, Some(measure)) => {
                let kind = structure_name(measure.structure, words);
                let load = load_name(measure.load, words);
                words.fill("race.running", &[("kind", &kind), ("load", &load)])
            }
            (Phase::Stopped, _) => words.get("race.stopped"),
            (Phase::Finished, _) => words.get("race.finished"),
            _ => String::new(),
        }
    };
    let key = move |structure| {
        view! {
            <span>
                <svg class=colour(structure) viewBox="-6 -6 12 12" aria-hidden="true">
                    <path class="mark" d=mark(structure) />
                </svg>
                {move || structure_name(structure, app.words())}
            </span>
        }
    };
    view! {
        <div class="race">
            <p>{intro}</p>
            <div class="race-bar">
                <div class="shares" role="group" aria-labelledby="race-shares">
                    <span id="race-shares">{app.text("race.cancelled")}</span>
                    <Tabs
                        labels=shares
                        chosen=race.share
                        on_choose=Callback::new(move |share| race.choose_share(share))
                    />
                </div>
                <Button
                    class="primary"
                    label=Signal::derive(action)
                    on:click=move |_| race.start_or_stop()
                />
                <div class="race-progress">
                    <span role="status">{status}</span>
                    <progress
                        max="100"
                        value=move || race.percent_done()
                        aria-label=app.text("race.progress")
                    ></progress>
                </div>
            </div>
            <p class="race-legend">{Structure::ALL.into_iter().map(key).collect_view()}</p>
            <div class="race-plots">
                {QUANTITIES
                    .into_iter()
                    .map(|quantity| view! { <Plot quantity scores=race.scores /> })
                    .collect_view()}
            </div>
            <ScoreTable scores=race.scores />
        </div>
    }
}
