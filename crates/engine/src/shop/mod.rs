//! The shop: one business, with parts to swap.

pub mod settings;

use crate::Scenario;
use crate::kernel::Blueprint;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct OrderReport {
    pub id: String,
}

pub(crate) fn blueprint(_scenario: &Scenario) -> Blueprint {
    unimplemented!("the shop has no nodes yet")
}
