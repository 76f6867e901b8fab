//! `producerPool`: the order service's transactional Kafka producers.

use halfwheel_java::{Reply, Value};
use halfwheel_systems::kafka::sender::{self, ClientHandle};
use halfwheel_systems::kafka::{self, Payload, TransactionResult};

use crate::brokers::kafka::partition_of;
use crate::java::{Call, Native, Start, nothing};
use crate::model::order_message;
use crate::orders::kafka_transaction::take_producer;
use crate::role;
use crate::settings::shop::{Publish, publishes_by};

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.takeProducer", |call| {
        let has_pool = call.scope.me.role == role::ORDERS
            && publishes_by(call.scope.scenario(), Publish::KafkaTransaction);
        if !has_pool {
            return Start::needs("createOrder");
        }
        if !has_producer(call) {
            take_producer(call.scope);
        }
        Start::reply(sender::client(call.scope).0.is_ready())
    }),
    Native::new("$Shop.kafkaInit", |call| start(call, &["kafka-init"]))
        .act(|call| sender::call(call.scope, kafka::Call::Init))
        .then(conclude),
    Native::new("$Shop.kafkaBegin", |call| start(call, &["kafka-begin"]))
        .act(|call| sender::call(call.scope, kafka::Call::Begin))
        .then(conclude),
    Native::new("$Shop.kafkaSend", |call| {
        if call.turn_to_order(0) { start(call, &["kafka-send"]) } else { call.no_such_order(0) }
    })
    .act(|call| {
        let mut message = order_message(call.scope.entity(), call.scope);
        if let Value::String(body) = &call.arguments[1] {
            message = message.with_body(body.clone());
        }
        let partition = partition_of(message.key, call.scope);
        sender::call(call.scope, kafka::Call::Send(partition, Payload::Message(message)));
    })
    .then(conclude),
    Native::new("$Shop.kafkaEnd", |call| {
        start(call, if call.flag(0) { &["kafka-commit"] } else { &["kafka-abort"] })
    })
    .act(|call| {
        let result =
            if call.flag(0) { TransactionResult::Commit } else { TransactionResult::Abort };
        sender::call(call.scope, kafka::Call::End(result));
    })
    .then(conclude),
    Native::new("$Shop.isInKafkaTransaction", |call| {
        Start::reply(has_producer(call) && !sender::client(call.scope).0.is_ready())
    }),
];

fn has_producer(call: &Call) -> bool {
    call.scope.locals().find::<ClientHandle>().is_some()
}

fn start(call: &Call, aliases: &'static [&'static str]) -> Start {
    if has_producer(call) { Start::Call(aliases) } else { Start::needs("producerPool.take()") }
}

fn conclude(call: &mut Call) -> Reply {
    sender::conclude(call.scope);
    nothing()
}
