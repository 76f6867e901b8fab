//! The keys of `[xa]`, `[tcc]` and `[saga]`.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Scenario, Setting};
use halfwheel_sim::time::{Millis, SECOND};

use super::shop::{PUBLISH, Publish, publishes_by};

choices! {
    /// Whether a Cancel or a compensation looks at what the order took before it gives stock back.
    enum Undo { Checked = "checked", Blind = "blind" }
}

static XA_TIMEOUT: Setting<Millis> = Setting::period("xa.timeout").or(5 * SECOND).when(is_xa);

static TCC_TIMEOUT: Setting<Millis> = Setting::period("tcc.timeout").or(5 * SECOND).when(is_tcc);

static TCC_FENCE: Setting<bool> = Setting::flag("tcc.fence").real("useTCCFence").when(is_tcc);

/// Whether Try and Confirm look at the order's own reservation, which a fence does not do for them.
pub static TCC_BUSINESS_KEY: Setting<bool> = Setting::flag("tcc.business_key").when(is_tcc);
static TCC_UNDO: Setting<Undo> = Setting::choice("tcc.undo", Undo::NAMES).when(is_tcc);

static SAGA_TIMEOUT: Setting<Millis> = Setting::period("saga.timeout").or(5 * SECOND).when(is_saga);

static SAGA_FENCE: Setting<bool> = Setting::flag("saga.fence").when(is_saga);

static SAGA_UNDO: Setting<Undo> = Setting::choice("saga.undo", Undo::NAMES).when(is_saga);

static SAGA_PENDING: Setting<bool> = Setting::flag("saga.pending").when(is_saga);

pub(super) static PART: Part = Part {
    settings: &[
        &XA_TIMEOUT.spec,
        &TCC_TIMEOUT.spec,
        &TCC_FENCE.spec,
        &TCC_BUSINESS_KEY.spec,
        &TCC_UNDO.spec,
        &SAGA_TIMEOUT.spec,
        &SAGA_FENCE.spec,
        &SAGA_UNDO.spec,
        &SAGA_PENDING.spec,
    ],
    ..Part::EMPTY
};

pub fn is_xa(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::TwoPhaseCommit)
}

pub fn is_saga(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::Saga)
}

/// How long anyone waits for an answer, and so how often the second phase is repeated.
pub fn timeout(scenario: &Scenario) -> Millis {
    scenario.get(match scenario.get(&PUBLISH) {
        Publish::Tcc => &TCC_TIMEOUT,
        Publish::Saga => &SAGA_TIMEOUT,
        _ => &XA_TIMEOUT,
    })
}

pub fn is_fenced(scenario: &Scenario) -> bool {
    scenario.get(if is_tcc(scenario) { &TCC_FENCE } else { &SAGA_FENCE })
}

pub fn undoes_blindly(scenario: &Scenario) -> bool {
    let setting = if is_tcc(scenario) { &TCC_UNDO } else { &SAGA_UNDO };
    (setting.spec.applies)(scenario) && scenario.get(setting) == Undo::Blind
}

/// Whether an order stays out of sight until the global transaction commits.
pub fn drafts_orders(scenario: &Scenario) -> bool {
    is_tcc(scenario) || scenario.get(&SAGA_PENDING)
}

pub fn is_tcc(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::Tcc)
}
