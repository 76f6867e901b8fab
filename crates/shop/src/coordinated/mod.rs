//! The designs with no broker, in which a coordinator takes both services through one global
//! transaction: `2pc`, `tcc` and `saga`.

mod branch;
mod coordinator;
mod fence;
mod protocols;
mod saga;
mod tcc;
mod xa;

use halfwheel_sim::choices;
use halfwheel_sim::kernel::Routine;
use halfwheel_sim::scenario::Scenario;

use crate::model::tables::DRAFTS;
use crate::model::{FaultNames, Shop};
use crate::orders::OrderService;
use crate::role;
use crate::settings::coordinated::{drafts_orders, is_fenced, is_xa};
use crate::settings::shop::{ORDERS_INSTANCES, PUBLISH, Publish};

choices! {
    /// What the coordinator asks of a branch.
    enum BranchCall {
        Try = "try",
        Confirm = "confirm",
        Cancel = "cancel",
        Action = "action",
        Compensate = "compensate",
        Decision = "decision",
    }
}

impl BranchCall {
    const fn ack(self) -> &'static str {
        ["try-ack", "confirm-ack", "cancel-ack", "action-ack", "compensate-ack", "decision-ack"]
            [self as usize]
    }

    /// A call of the first phase is sent once, before the decision, and may fail. The others are
    /// repeated until they succeed.
    fn is_first_phase(self) -> bool {
        matches!(self, Self::Try | Self::Action)
    }
}

/// Which of a service's branches in a global transaction a call is for. The first is 0.
#[derive(Clone, Copy, Default, Hash)]
struct BranchNumber(u8);

/// A service has at most this many branches in one transaction.
const MAX_BRANCHES: u8 = 8;

const REGISTER: &str = "register-branch";
const BEGIN: &str = "begin-global";
const COMMIT_REQUEST: &str = "commit-request";
const PREPARE: &str = "prepare";
const VOTE: &str = "vote";
const INQUIRY: &str = "inquiry";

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
    shop.blueprint.add(role::COORDINATOR, coordinator::Coordinator::default()).system = system;
    let orders = (0..scenario.get(&ORDERS_INSTANCES)).map(|_| role::ORDERS);
    for role in orders.chain([role::STOCK]) {
        if is_xa(scenario) {
            shop.blueprint.add(role, xa::Participant::new(OrderService { place: &xa::PLACE }));
        } else {
            shop.blueprint.add(role, branch::BranchService(OrderService { place: &branch::PLACE }));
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

pub static NAMES: FaultNames = FaultNames {
    messages: &[
        COMMIT_REQUEST,
        PREPARE,
        VOTE,
        INQUIRY,
        "decision",
        BranchCall::Decision.ack(),
        "try",
        BranchCall::Try.ack(),
        "confirm",
        BranchCall::Confirm.ack(),
        "cancel",
        BranchCall::Cancel.ack(),
        "action",
        BranchCall::Action.ack(),
        "compensate",
        BranchCall::Compensate.ack(),
    ],
    routines: &[
        (role::COORDINATOR, &protocols::TWO_PHASE),
        (role::COORDINATOR, &protocols::TCC),
        (role::COORDINATOR, &protocols::SAGA),
        (role::ORDERS, &xa::PLACE),
        (role::STOCK, &xa::DEDUCT),
        (role::STOCK, &xa::IN_DOUBT),
        (role::STOCK, &xa::FINISH),
        (role::STOCK, &xa::RECOVER),
        (role::ORDERS, &branch::PLACE),
        (role::ORDERS, &tcc::DRAFT_ORDER),
        (role::ORDERS, &tcc::CONFIRM_ORDER),
        (role::ORDERS, &tcc::DISCARD_DRAFT),
        (role::STOCK, &tcc::RESERVE),
        (role::STOCK, &tcc::CONFIRM_STOCK),
        (role::STOCK, &tcc::RELEASE),
        (role::ORDERS, &saga::CREATE_ORDER),
        (role::ORDERS, &saga::DELETE_ORDER),
        (role::STOCK, &saga::DEDUCT),
        (role::STOCK, &saga::RESTOCK),
    ],
    ..FaultNames::NONE
};
