//! The order and the message that a thread was started for.

use std::sync::Arc;

use halfwheel_sim::kernel::Locals;
use halfwheel_spring::EntryKind;
use halfwheel_systems::rocketmq::CheckTimes;
use halfwheel_systems::{Message, queue, rocketmq};

use crate::java::{self, Call, Native, Start};
use crate::settings::code::{self, ORDER_TOPIC};
use crate::settings::stock::is_on_kafka;

pub(super) static NATIVES: &[Native] = &[
    Native::pure("$Shop.orderId", |context, _| {
        context.order.map(|order| context.roster.label(order)).into()
    }),
    Native::pure("$Shop.isOrder", |context, arguments| {
        context.find(&arguments[0]).is_some().into()
    }),
    Native::pure("$Shop.orderOfNumber", |context, arguments| {
        let order =
            arguments[0].as_long().and_then(|number| java::order_of_number(number, context.roster));
        order.map(|order| context.roster.label(order)).into()
    }),
    Native::pure("$Host.numberFor", |context, arguments| {
        context.find(&arguments[0]).map(java::number_of_order).into()
    }),
    Native::pure("$Shop.listener", |context, _| {
        java::built_in::class(&EntryKind::ExecuteLocal, context.scenario).into()
    }),
    Native::pure("$Shop.topic", |context, _| {
        code::listener(context.scenario)
            .and_then(|listener| listener.topic)
            .as_deref()
            .unwrap_or(ORDER_TOPIC)
            .into()
    }),
    Native::new("$Shop.tag", |call| Start::reply(message(call).and_then(Message::tag))),
    Native::new("$Shop.body", |call| {
        Start::reply(message(call).and_then(Message::body::<Arc<str>>).map(|body| &**body))
    }),
    Native::new("$Shop.messageId", |call| {
        let roster = &call.scope.cast().entities;
        Start::reply(
            message(call).map(|message| java::message_id(&roster.label(message.key), message.id)),
        )
    }),
    Native::new("$Shop.attempts", |call| {
        if is_on_kafka(call.scope.scenario()) {
            return Start::needs("broker = \"rocketmq-5\"");
        }
        Start::reply(redeliveries(call.scope.locals()).0 as i32)
    }),
    Native::new("$Shop.checkTimes", |call| {
        Start::reply(call.scope.locals().find().map(|CheckTimes(times)| times.to_string()))
    }),
];

fn message<'c>(call: &'c Call) -> Option<&'c Message> {
    call.scope.locals().find()
}

#[derive(Clone, Copy, Hash)]
struct Redeliveries(u32);

fn redeliveries(locals: &Locals) -> Redeliveries {
    let of_client = || rocketmq::reconsume_times(locals).or(queue::redeliveries(locals));
    locals.find().copied().unwrap_or_else(|| Redeliveries(of_client().unwrap_or(0)))
}

/// What a new thread knows of its parent's message. With the client's own locals, its end would be
/// taken for the listener's.
pub(super) fn locals_of_child(call: &Call) -> Locals {
    let mut locals = Locals::of(redeliveries(call.scope.locals()));
    if let Some(message) = message(call) {
        locals.set(message.clone());
    }
    locals
}
