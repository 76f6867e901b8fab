//! Sending a message through the scenario's broker, and RocketMQ's transactional send. The first
//! arguments of a send are its topic, its tag, its order and its body.

use halfwheel_java::Value;
use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_sim::time::{MAX_DURATION, Millis};
use halfwheel_sim::trace::Arg;
use halfwheel_spring::{MistakeKind, built_in};
use halfwheel_systems::Message;
use halfwheel_systems::rocketmq::{self, DeliveryTime, LocalTransactionState, Version};

use super::sql::tell_failure;
use super::table_mapper::refuse_long_text;
use crate::brokers::rocketmq::cluster;
use crate::intern::intern;
use crate::java::{Call, Native, Start, nothing};
use crate::model::{Outgoing, message_to_send};
use crate::settings::code::ORDER_TOPIC;
use crate::settings::rocketmq::version;
use crate::settings::shop::uses_broker;
use crate::settings::stock::{MAX_TAG_LENGTH, is_on_rocketmq};
use crate::settings::{half_message, two_writes};
use crate::{brokers, role};

const STATES: [LocalTransactionState; 3] = [
    LocalTransactionState::Commit,
    LocalTransactionState::Rollback,
    LocalTransactionState::Unknown,
];

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.send", |call| {
        let is_delayed = call.number(4) > 0 || call.number(5) > 0;
        match call.scope.me.role {
            _ if !uses_broker(call.scope.scenario()) => Start::needs("broker"),
            _ if is_delayed && !is_on_rocketmq(call.scope.scenario()) => {
                Start::needs("broker = \"rocketmq-5\"")
            }
            role::RELAY => start(call, &["relay-send"]),
            _ => start(call, &["publish"]),
        }
    })
    .act(|call| {
        let time = delivery_time(call);
        let Some(topic) = route(call, time.is_some()) else {
            return call.scope.sleep(2 * call.scope.latency());
        };
        call.state.received = call.scope.locals().find().cloned();
        set_outgoing(call, topic, time);
        if call.scope.me.role == role::ORDERS && two_writes::is_used(call.scope.scenario()) {
            call.scope.run(&SEND_WITH_RETRIES);
        } else {
            brokers::send(call.scope);
        }
    })
    .then(|call| {
        end_send(call);
        if route(call, delivery_time(call).is_some()).is_none() {
            let topic = Arg::excerpt(call.text(0).unwrap_or_default());
            call.tell_here("java.sent-elsewhere").with("topic", topic);
        } else if let Some(key) = call.mark().yes {
            call.scope.tell(key);
        }
        nothing()
    })
    .failed(|call, exception| {
        end_send(call);
        tell_failure(call, exception);
        "MessagingException"
    }),
    Native::new("$Shop.sendHalf", |call| {
        if call.scope.me.role != role::ORDERS || !half_message::is_used(call.scope.scenario()) {
            return Start::needs("createOrder");
        }
        start(call, &[])
    })
    .act(|call| {
        let topic = route(call, false).unwrap_or(ORDER_TOPIC);
        set_outgoing(call, topic, None);
        let message = message_to_send(call.scope);
        call.scope.locals_mut().take::<Outgoing>();
        call.scope.set(message.clone());
        let cluster = cluster(role::BROKER, call.scope.scenario());
        rocketmq::send_half(call.scope, cluster, topic, message).tell("half.sent");
    })
    .then(|call| {
        rocketmq::keep_receipt(call.scope);
        nothing()
    })
    .failed(|call, exception| {
        match exception {
            rocketmq::NO_SLAVE => {
                end(call, LocalTransactionState::Rollback, "replica.half-rolled-back")
            }
            Exception::REFUSED => _ = call.scope.tell("half.refused"),
            Exception::FAULT => {}
            _ => _ = call.scope.tell("half.unanswered"),
        }
        "MessagingException"
    }),
    Native::new("$Shop.listenerThrew", |call| {
        call.scope.set_line(*call.state.left_at);
        let class = Arg::excerpt(call.text(0).unwrap_or_default());
        call.scope.tell("java.listener-threw").with("exception", class);
        Start::done()
    }),
    Native::new("$Shop.end", |call| {
        let (verdict, line) = (call.number(0).clamp(0, 2) as usize, *call.state.left_at);
        let own = ["java.end-commit", "java.end-rollback", "java.end-unknown"][verdict];
        call.scope.set_line(line);
        end(call, STATES[verdict], built_in::mark(line).yes.unwrap_or(own));
        Start::done()
    }),
];

fn start(call: &mut Call, aliases: &'static [&'static str]) -> Start {
    if !call.turn_to_order(2) {
        return call.no_such_order(2);
    }
    if call.text(1).is_some_and(|tag| tag.len() > MAX_TAG_LENGTH) {
        return Start::Refuse(MistakeKind::LongValue(MAX_TAG_LENGTH));
    }
    refuse_long_text(call).unwrap_or(Start::Call(aliases))
}

/// The broker's topic for the one that the code names, or `None` if nothing here consumes that.
/// Pasted code has its own name for the topic of orders.
fn route(call: &Call, is_delayed: bool) -> Option<&'static str> {
    let Some(topic) = call.text(0).filter(|topic| *topic != ORDER_TOPIC) else {
        return Some(ORDER_TOPIC);
    };
    let code = call.runtime.code();
    let is_consumed =
        code.listeners().any(|(_, listener)| listener.topic.as_deref() == Some(topic));
    let places_orders = matches!(call.scope.me.role, role::ORDERS | role::RELAY) && !is_delayed;
    let has_topics = code.listeners().filter(|(_, listener)| listener.topic.is_some()).count() > 1;
    match is_consumed {
        true if code.has_lone_listener() => Some(ORDER_TOPIC),
        true => Some(intern(topic)),
        false => (places_orders && !has_topics).then_some(ORDER_TOPIC),
    }
}

/// A 4.x broker does not know the properties of a timer, and delivers at once.
fn delivery_time(call: &Call) -> Option<DeliveryTime> {
    match (call.number(4), call.number(5)) {
        (level @ 1.., _) => Some(DeliveryTime::Level(level)),
        (_, millis @ 1..) if version(call.scope.scenario()) == Version::V5 => {
            Some(DeliveryTime::At(call.scope.wall() + millis.min(MAX_DURATION as i64)))
        }
        _ => None,
    }
}

/// A send that names no topic is the built-in sender's, whose message is the order's own.
fn set_outgoing(call: &mut Call, topic: &'static str, time: Option<DeliveryTime>) {
    if call.is_built_in()
        || call.arguments[..2].iter().chain(&call.arguments[3..4]).all(|part| *part == Value::Null)
            && time.is_none()
    {
        return;
    }
    if let Some(DeliveryTime::At(target)) = time {
        let due = call.scope.now() + (target - call.scope.wall()) as Millis;
        call.scope.expect_attempt("timer-message", call.line, due);
    }
    let body = if let Value::String(body) = &call.arguments[3] { Some(body.clone()) } else { None };
    call.scope.set(Outgoing { topic, tag: call.text(1).map(intern), body, time });
}

fn end_send(call: &mut Call) {
    let locals = call.scope.locals_mut();
    locals.take::<Outgoing>();
    locals.take::<Retries>();
    if let Some(received) = call.state.received.take() {
        locals.set::<Message>(received);
    }
}

fn end(call: &mut Call, state: LocalTransactionState, key: &'static str) {
    let cluster = cluster(role::BROKER, call.scope.scenario());
    rocketmq::end(call.scope, cluster, state).tell(key);
}

#[derive(Clone, Copy, Hash)]
struct Retries(u32);

/// `orders.send_retries`
static SEND_WITH_RETRIES: Routine = Routine {
    name: "send-with-retries",
    steps: &[
        Step::plain("attempt", brokers::send).then(|scope| scope.finish()).catch("retry"),
        Step::plain("retry", |scope| {
            let nth = scope.locals().find().map_or(1, |Retries(made)| made + 1);
            if nth > scope.get(&two_writes::SEND_RETRIES) {
                return scope.throw(scope.caught().unwrap_or(Exception::TIMEOUT));
            }
            scope.set(Retries(nth));
            scope.tell("two-writes.retries").with("nth", nth);
            scope.goto("attempt");
        }),
    ],
};
