//! What became of each delivery of an order. The checker keeps it, so it outlives every crash.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Panel, TableRow, Tone, left_out};

use crate::Attempt;
use crate::checker::ShopChecker;
use crate::model::facts::AttemptOutcome;

fn appearance(outcome: AttemptOutcome) -> (&'static str, Tone) {
    match outcome {
        AttemptOutcome::Unfinished => ("outcome.unfinished", Tone::Solid),
        AttemptOutcome::Deducted => ("outcome.deducted", Tone::Solid),
        AttemptOutcome::Skipped => ("outcome.skipped", Tone::Spent),
        AttemptOutcome::Failed => ("outcome.failed", Tone::Solid),
        AttemptOutcome::Parked => ("outcome.parked", Tone::Alert),
    }
}

/// The entries of the last orders, each order's together.
pub(super) fn panel(peek: &Peek) -> Option<Panel> {
    let history = peek.checker::<ShopChecker>()?.history();
    let orders = (0..peek.cast().entities.len()).map(EntityId);
    let total = orders.clone().map(|order| history.attempt_count(order)).sum();
    let attempts_of =
        |order| history.attempts_newest_first(order).map(move |attempt| (order, attempt));
    let row = |(order, attempt): (EntityId, &Attempt)| {
        let (word, tone) = appearance(attempt.outcome);
        let values =
            vec![order.into(), Arg::instant(attempt.at), attempt.by.node.into(), Arg::Word(word)];
        TableRow { entity: Some(order), values, tone, action: None }
    };
    let mut rows: Vec<_> =
        orders.rev().flat_map(attempts_of).take(total - left_out(total)).map(row).collect();
    rows.reverse();
    let body = Body::Table { columns: &["order_id", "at", "instance", "result"], rows, total };
    (total > 0).then(|| Panel::stored("panel.consume-log", "", body))
}
