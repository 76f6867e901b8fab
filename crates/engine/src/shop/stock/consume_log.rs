//! What became of each delivery of an order. The judge keeps it, so it outlives every crash.

use crate::cast::OrderId;
use crate::choices;
use crate::kernel::{ActivationId, Peek, Scope};
use crate::shop::judge::{Fact, ShopJudge};
use crate::time::Millis;
use crate::trace::Arg;
use crate::view::{Body, Panel, Row, Tone, left_out};

/// For one order. A message that is retried for ever would otherwise fill every checkpoint.
const MOST_ENTRIES: usize = 1_000;

choices! {
    pub enum Outcome {
        /// Still running, or cut off by a crash.
        Unfinished = "unfinished",
        Deducted = "deducted",
        /// Taken for a duplicate, rightly or not.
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
    by: ActivationId,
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

    pub(in crate::shop) fn enter(self, log: &mut Vec<Attempt>, by: ActivationId, now: Millis) {
        if self == Self::Unfinished {
            log.extend((log.len() < MOST_ENTRIES).then_some(Attempt { at: now, outcome: self, by }));
        } else if let Some(attempt) = log.iter_mut().rfind(|attempt| attempt.by == by) {
            attempt.outcome = self;
        }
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
    let judge = peek.judge::<ShopJudge>()?;
    let logs = (0..peek.cast().orders.len()).map(OrderId).map(|order| (order, &judge.so_far(order).consume_log));
    let total = logs.clone().map(|(_, log)| log.len()).sum();
    let entries = logs.flat_map(|(order, log)| log.iter().map(move |attempt| (order, attempt)));
    let row = |(order, attempt): (OrderId, &Attempt)| {
        let (word, tone) = attempt.outcome.look();
        let values = vec![order.into(), Arg::instant(attempt.at), attempt.by.node.into(), Arg::Word(word)];
        Row { order: Some(order), values, tone, action: None }
    };
    let mut rows: Vec<_> = entries.rev().take(total - left_out(total)).map(row).collect();
    rows.reverse();
    let body = Body::Table { columns: &["order_id", "at", "instance", "result"], rows, total };
    (total > 0).then(|| Panel::stored("panel.consume-log", "", body))
}
