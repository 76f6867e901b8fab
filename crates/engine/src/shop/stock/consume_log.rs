//! What became of each delivery of an order. The judge keeps it, so it outlives every crash.

use crate::cast::OrderId;
use crate::choices;
use crate::kernel::{ActivationId, Peek, Scope};
use crate::shop::judge::{Fact, ShopJudge};
use crate::time::Millis;
use crate::trace::Arg;
use crate::view::{Body, Panel, Row, Tone, left_out};

choices! {
    pub enum Outcome {
        /// Still running, or cut off by a crash.
        Unfinished = "unfinished",
        Deducted = "deducted",
        /// Taken for a duplicate, rightly or not; or the order had been released.
        Skipped = "skipped",
        Failed = "failed",
        /// It failed, and went to the manual table.
        Parked = "parked",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub at: Millis,
    pub outcome: Outcome,
    pub(in crate::shop) by: ActivationId,
}

impl serde::Serialize for Attempt {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Attempt", 3)?;
        fields.serialize_field("at_ms", &self.at)?;
        fields.serialize_field("node", &self.by.node.usual_name())?;
        fields.serialize_field("outcome", self.outcome.name())?;
        fields.end()
    }
}

impl Outcome {
    /// `Unfinished` opens an entry, and any other closes the routine's latest.
    pub(super) fn log(self, scope: &mut Scope) {
        Fact::Attempt(scope.id, self).of(scope.order(), scope);
    }

    fn look(self) -> (&'static str, Tone) {
        match self {
            Self::Unfinished => ("outcome.unfinished", Tone::Solid),
            Self::Deducted => ("outcome.deducted", Tone::Solid),
            Self::Skipped => ("outcome.skipped", Tone::Spent),
            Self::Failed => ("outcome.failed", Tone::Solid),
            Self::Parked => ("outcome.parked", Tone::Alert),
        }
    }
}

/// The entries of the last orders, each order's together.
pub(super) fn panel(peek: &Peek) -> Option<Panel> {
    let history = peek.judge::<ShopJudge>()?.history();
    let orders = (0..peek.cast().orders.len()).map(OrderId);
    let total = orders.clone().map(|order| history.attempt_count(order)).sum();
    let attempts_of = |order| history.attempts_newest_first(order).map(move |attempt| (order, attempt));
    let row = |(order, attempt): (OrderId, &Attempt)| {
        let (word, tone) = attempt.outcome.look();
        let values = vec![order.into(), Arg::instant(attempt.at), attempt.by.node.into(), Arg::Word(word)];
        Row { order: Some(order), values, tone, action: None }
    };
    let mut rows: Vec<_> = orders.rev().flat_map(attempts_of).take(total - left_out(total)).map(row).collect();
    rows.reverse();
    let body = Body::Table { columns: &["order_id", "at", "instance", "result"], rows, total };
    (total > 0).then(|| Panel::stored("panel.consume-log", "", body))
}
