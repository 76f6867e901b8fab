//! The message that the shop sends about an order.

use std::sync::Arc;

use halfwheel_sim::cast::{EntityId, Roster};
use halfwheel_sim::kernel::{Ctx, Scope};
use halfwheel_sim::scenario::Scenario;
use halfwheel_spring::Use;
use halfwheel_systems::Message;
use halfwheel_systems::rocketmq::DeliveryTime;

use crate::intern::intern;
use crate::settings::code;
use crate::settings::consumer::any_service;
use crate::settings::shop::{ORDERS, TAG};
use crate::settings::stock::{DEDUPE_BY, DedupeBy};

/// A newly built message. The order is its key, and consumers need nothing else of it.
pub fn order_message(order: EntityId, ctx: &Ctx) -> Message {
    // Ids that nobody reads are left at 0, so that they do not keep a search from merging equal
    // worlds.
    let is_read =
        any_service(ctx.scenario(), |service| service.get(&DEDUPE_BY) == DedupeBy::MessageId)
            || code::uses(ctx.scenario(), Use::MessageId);
    let id = if is_read { (ctx.now() * 32 + u64::from(ctx.me.instance)) as u32 } else { 0 };
    let message = Message::new(order).with_id(id);
    match tag_of(order, ctx.scenario(), &ctx.cast().entities) {
        Some(tag) => message.with_tag(intern(&tag)),
        None => message,
    }
}

/// A local while a reader's code sends a message of its own making.
#[derive(Clone, Hash)]
pub struct Outgoing {
    pub topic: &'static str,
    pub tag: Option<&'static str>,
    pub body: Option<Arc<str>>,
    pub time: Option<DeliveryTime>,
}

/// A new message about the routine's order, with whatever its [`Outgoing`] adds.
pub fn message_to_send(scope: &Scope) -> Message {
    let mut message = order_message(scope.entity(), scope);
    let outgoing = scope.locals().find::<Outgoing>();
    if let Some(body) = outgoing.and_then(|outgoing| outgoing.body.clone()) {
        message = message.with_body(body);
    }
    let tag = match outgoing {
        Some(outgoing) => outgoing.tag,
        None => tag_of_lone_listener(scope.scenario()).filter(|_| message.tag().is_none()),
    };
    match tag {
        Some(tag) => message.with_tag(tag),
        None => message,
    }
}

/// A pasted listener selects the tag of a producer that was not pasted, so the built-in one sets it.
fn tag_of_lone_listener(scenario: &Scenario) -> Option<&'static str> {
    let code = code::own(scenario).filter(|code| code.has_lone_listener())?;
    let tag = code.listeners().next()?.1.tags.as_ref()?.split("||").next()?.trim();
    (tag != "*").then(|| intern(tag))
}

pub fn tag_of(order: EntityId, scenario: &Scenario, roster: &Roster) -> Option<String> {
    let entry = scenario.entries(&ORDERS).get(roster.origin(order).0)?;
    let tag = scenario.get_in(entry, &TAG).filter(|_| (TAG.spec.applies)(scenario))?;
    Some(tag.trim().into())
}
