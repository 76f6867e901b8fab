//! Giving back the stock of a cancelled order: the values of `timeouts.release`.

mod receiver;
mod sender;

pub(super) use receiver::{RETURN_STOCK, RETURNS, receive, returns, row};
pub(super) use sender::{Cancel, START_RELEASE, Sender};

use super::Shop;
use super::settings::{has_stock, uses_delay};
use crate::choices;
use crate::scenario::{Part, Scenario, Setting};

choices! {
    /// How the timeout service tells the stock service of a cancellation.
    pub enum Release { Retried = "retried", Once = "once", Never = "never" }
}

const REQUEST: &str = "release";
const ACK: &str = "release-ack";

pub static RELEASE: Setting<Release> = Setting::choice("timeouts.release", Release::NAMES).when(cancels_stock);

pub static PART: Part = Part {
    settings: &[&RELEASE.spec],
    messages: &[REQUEST, ACK],
    routines: &[&sender::SEND_ONCE, &sender::SEND, &sender::RESEND, &RETURN_STOCK],
    ..Part::EMPTY
};

/// Whether an order that holds stock can be cancelled.
pub fn cancels_stock(scenario: &Scenario) -> bool {
    has_stock(scenario) && uses_delay(scenario)
}

pub(super) fn policy(scenario: &Scenario) -> Release {
    if cancels_stock(scenario) { scenario.get(&RELEASE) } else { Release::Never }
}

pub(super) fn install(shop: &mut Shop) {
    let policy = policy(shop.scenario);
    if policy != Release::Never {
        shop.stock_tables.push(&RETURNS);
    }
    if policy == Release::Retried {
        shop.orders_tables.push(&sender::PENDING);
    }
}
