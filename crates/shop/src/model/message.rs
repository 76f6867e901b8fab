//! The message that the shop sends about an order.

use halfwheel_sim::cast::{EntityId, Roster};
use halfwheel_sim::kernel::Ctx;
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::Message;

use crate::intern::intern;
use crate::settings::consumer::any_service;
use crate::settings::shop::{ORDERS, TAG};
use crate::settings::stock::{DEDUPE_BY, DedupeBy};

/// A newly built message. The order is its key, and consumers need nothing else of it.
pub fn order_message(order: EntityId, ctx: &Ctx) -> Message {
    // Ids that nobody reads are left at 0, so that they do not keep a search from merging equal
    // worlds.
    let is_read =
        any_service(ctx.scenario(), |service| service.get(&DEDUPE_BY) == DedupeBy::MessageId);
    let id = if is_read { (ctx.now() * 32 + u64::from(ctx.me.instance)) as u32 } else { 0 };
    let message = Message::new(order).with_id(id);
    match tag_of(order, ctx.scenario(), &ctx.cast().entities) {
        Some(tag) => message.with_tag(intern(&tag)),
        None => message,
    }
}

pub fn tag_of(order: EntityId, scenario: &Scenario, roster: &Roster) -> Option<String> {
    let entry = scenario.entries(&ORDERS).get(roster.origin(order).0)?;
    let tag = scenario.get_in(entry, &TAG).filter(|_| (TAG.spec.applies)(scenario))?;
    Some(tag.trim().into())
}
