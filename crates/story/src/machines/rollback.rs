//! A rollback is told as it is sent, and reaches its database one hop later.

use halfwheel_shop::Run;
use halfwheel_shop::settings::common::LATENCY;
use halfwheel_view::head::{Content, State};
use halfwheel_view::state::Tone;

use crate::story::{Beat, Narrator};

/// Strikes out the uncommitted rows whose rollback is on its way, so that the picture agrees with
/// the sentence.
pub fn strike_out_rollbacks(state: &mut State, run: &Run, told: &[Beat]) {
    let now = state.at;
    let hop = run.scenario().get(&LATENCY);
    let events = told.iter().filter_map(|beat| beat.event(run));
    let rollbacks = events.filter(|event| {
        event.key == Some("local.rolled-back") && (event.at..=event.at + hop).contains(&now)
    });
    for event in rollbacks {
        let database = Narrator::target(event).and_then(|node| run.cast().position(node));
        let (Some(database), Some(order)) = (database, event.entity) else { continue };
        for section in &mut state.machines[database].sections {
            let Content::Rows(rows) = &mut section.content else { continue };
            for row in rows.items.iter_mut().filter(|row| row.tone == Tone::Tentative) {
                if row.entity.as_ref().is_some_and(|entity| entity.id == order.0) {
                    row.tone = Tone::Void;
                    row.is_locked = false;
                }
            }
        }
    }
}
