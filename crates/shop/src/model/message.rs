//! The message that the shop sends about an order.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::Ctx;
use halfwheel_systems::Message;

use crate::settings::stock::{DEDUPE_BY, DedupeBy};

/// A newly built message. The order is its key, and consumers need nothing else of it.
pub fn order_message(order: EntityId, ctx: &Ctx) -> Message {
    // Ids that nobody reads are left at 0, so that they do not keep a search from merging equal
    // worlds.
    let is_read = ctx.get(&DEDUPE_BY) == DedupeBy::MessageId;
    let id = if is_read { (ctx.now() * 32 + u64::from(ctx.me.instance)) as u32 } else { 0 };
    Message::new(order).with_id(id)
}
