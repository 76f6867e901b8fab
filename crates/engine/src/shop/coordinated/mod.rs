//! The designs with no broker, in which a coordinator takes both services through one global
//! transaction: `2pc`, `tcc` and `saga`.

mod branch;
mod coordinator;
mod fence;
mod protocols;
mod saga;
mod tcc;
mod xa;

pub(super) use tcc::DRAFTS;

use super::Shop;
use super::orders::Service;
use super::settings::{ORDERS_INSTANCES, PUBLISH, Publish, publishes_by};
use crate::cast::Role;
use crate::choices;
use crate::kernel::Routine;
use crate::scenario::{Part, Scenario, Setting};
use crate::time::{Millis, SECOND};

choices! {
    /// Whether a Cancel or a compensation looks at what the order took before it gives stock back.
    pub enum Undo { Checked = "checked", Blind = "blind" }
}

choices! {
    /// What the coordinator asks of a branch.
    enum Verb {
        Try = "try",
        Confirm = "confirm",
        Cancel = "cancel",
        Action = "action",
        Compensate = "compensate",
        Decision = "decision",
    }
}

impl Verb {
    const fn ack(self) -> &'static str {
        ["try-ack", "confirm-ack", "cancel-ack", "action-ack", "compensate-ack", "decision-ack"][self as usize]
    }

    /// It is sent once, before the decision, and may fail. The others are repeated until they succeed.
    fn is_first_phase(self) -> bool {
        matches!(self, Self::Try | Self::Action)
    }
}

const BEGIN: &str = "begin-global";
const COMMIT_REQUEST: &str = "commit-request";
const PREPARE: &str = "prepare";
const VOTE: &str = "vote";
const INQUIRY: &str = "inquiry";

fn is_xa(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::TwoPhaseCommit)
}

fn is_tcc(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::Tcc)
}

fn is_saga(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::Saga)
}

pub static XA_TIMEOUT: Setting<Millis> = Setting::period("xa.timeout").or(5 * SECOND).when(is_xa);
pub static TCC_TIMEOUT: Setting<Millis> = Setting::period("tcc.timeout").or(5 * SECOND).when(is_tcc);
pub static TCC_FENCE: Setting<bool> = Setting::flag("tcc.fence").real("useTCCFence").when(is_tcc);
pub static TCC_UNDO: Setting<Undo> = Setting::choice("tcc.undo", Undo::NAMES).when(is_tcc);
pub static SAGA_TIMEOUT: Setting<Millis> = Setting::period("saga.timeout").or(5 * SECOND).when(is_saga);
pub static SAGA_FENCE: Setting<bool> = Setting::flag("saga.fence").when(is_saga);
pub static SAGA_UNDO: Setting<Undo> = Setting::choice("saga.undo", Undo::NAMES).when(is_saga);
pub static SAGA_PENDING: Setting<bool> = Setting::flag("saga.pending").when(is_saga);

pub static PART: Part = Part {
    settings: &[
        &XA_TIMEOUT.spec,
        &TCC_TIMEOUT.spec,
        &TCC_FENCE.spec,
        &TCC_UNDO.spec,
        &SAGA_TIMEOUT.spec,
        &SAGA_FENCE.spec,
        &SAGA_UNDO.spec,
        &SAGA_PENDING.spec,
    ],
    messages: &[
        COMMIT_REQUEST,
        PREPARE,
        VOTE,
        INQUIRY,
        "decision",
        Verb::Decision.ack(),
        "try",
        Verb::Try.ack(),
        "confirm",
        Verb::Confirm.ack(),
        "cancel",
        Verb::Cancel.ack(),
        "action",
        Verb::Action.ack(),
        "compensate",
        Verb::Compensate.ack(),
    ],
    routines: &[
        &protocols::TWO_PHASE,
        &protocols::TCC,
        &protocols::SAGA,
        &xa::PLACE,
        &xa::DEDUCT,
        &xa::IN_DOUBT,
        &xa::FINISH,
        &xa::RECOVER,
        &branch::PLACE,
        &tcc::DRAFT_ORDER,
        &tcc::CONFIRM_ORDER,
        &tcc::DISCARD_DRAFT,
        &tcc::RESERVE,
        &tcc::CONFIRM_STOCK,
        &tcc::RELEASE,
        &saga::CREATE_ORDER,
        &saga::DELETE_ORDER,
        &saga::DEDUCT,
        &saga::RESTOCK,
    ],
    ..Part::EMPTY
};

/// How long anyone waits for an answer, and so how often the second phase is repeated.
fn timeout(scenario: &Scenario) -> Millis {
    scenario.get(match scenario.get(&PUBLISH) {
        Publish::Tcc => &TCC_TIMEOUT,
        Publish::Saga => &SAGA_TIMEOUT,
        _ => &XA_TIMEOUT,
    })
}

fn is_fenced(scenario: &Scenario) -> bool {
    scenario.get(if is_tcc(scenario) { &TCC_FENCE } else { &SAGA_FENCE })
}

pub(super) fn undoes_blindly(scenario: &Scenario) -> bool {
    let setting = if is_tcc(scenario) { &TCC_UNDO } else { &SAGA_UNDO };
    (setting.spec.applies)(scenario) && scenario.get(setting) == Undo::Blind
}

/// Whether an order stays out of sight until the global transaction commits.
fn drafts_orders(scenario: &Scenario) -> bool {
    is_tcc(scenario) || scenario.get(&SAGA_PENDING)
}

fn protocol(scenario: &Scenario) -> &'static Routine {
    match scenario.get(&PUBLISH) {
        Publish::Tcc => &protocols::TCC,
        Publish::Saga => &protocols::SAGA,
        _ => &protocols::TWO_PHASE,
    }
}

pub(super) fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let system = if is_xa(scenario) { "xa" } else { scenario.get(&PUBLISH).name() };
    shop.blueprint.add(Role::Coordinator, coordinator::Coordinator::default()).system = system;
    let orders = (0..scenario.get(&ORDERS_INSTANCES)).map(|_| Role::Orders);
    for role in orders.chain([Role::Stock]) {
        if is_xa(scenario) {
            shop.blueprint.add(role, xa::Participant::new(Service { place: &xa::PLACE }));
        } else {
            shop.blueprint.add(role, branch::Branch(Service { place: &branch::PLACE }));
        }
    }
    if is_xa(scenario) {
        return;
    }
    shop.orders_tables.extend(drafts_orders(scenario).then_some(&DRAFTS));
    if is_fenced(scenario) {
        shop.orders_tables.push(&fence::TABLE);
        shop.stock_tables.push(&fence::TABLE);
    }
}
