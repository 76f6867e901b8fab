//! The scores of a race at the heaviest load that every structure has finished.

use halfwheel_view::race::Score;
use halfwheel_view::timer::Structure;
use leptos::prelude::*;

use super::plot::{QUANTITIES, load_name, structure_name};
use crate::app::App;

const HEADINGS: [&str; 5] =
    ["setting.wheel.type.label", "race.operations", "race.time", "race.late", "race.early"];

#[component]
pub fn ScoreTable(scores: RwSignal<Vec<Score>>) -> impl IntoView {
    let app = App::get();
    move || {
        let words = app.words();
        let scores = scores.read();
        let round = scores.chunks_exact(Structure::ALL.len()).next_back()?;
        let heading = |key| view! { <th scope="col">{words.get(key)}</th> };
        let row = |score: &Score| {
            let operations = (QUANTITIES[0].tenths)(score);
            view! {
                <tr>
                    <th scope="row">{structure_name(score.structure, words)}</th>
                    <td>{format!("{}.{}", operations / 10, operations % 10)}</td>
                    <td>{score.nanos_per_timer.to_string()}</td>
                    <td>{score.late.to_string()}</td>
                    <td>{score.early.to_string()}</td>
                </tr>
            }
        };
        Some(view! {
            <table class="race-table">
                <caption>
                    {words.fill("race.table", &[("load", &load_name(round[0].load, words))])}
                </caption>
                <thead>
                    <tr>{HEADINGS.into_iter().map(heading).collect_view()}</tr>
                </thead>
                <tbody>{round.iter().map(row).collect_view()}</tbody>
            </table>
        })
    }
}
