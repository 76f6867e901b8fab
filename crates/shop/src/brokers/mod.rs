//! The brokers that can carry the shop's orders: the values of `broker`. Each file here turns a
//! scenario's settings into one system's configuration.

pub mod kafka;
pub mod pulsar;
pub mod queues;
pub mod rabbitmq;
pub mod rocketmq;

use halfwheel_sim::kernel::Scope;
use halfwheel_sim::scenario::Scenario;

use crate::model::{Shop, message_to_send};
use crate::settings::shop::{BROKER, BrokerProduct};

/// What the shop asks of a broker.
pub struct Product {
    /// Adds the broker, and the stock service's instances as its consumers.
    pub install: fn(&mut Shop),
    /// Makes a step send the local [`halfwheel_systems::Message`] as `send`, and return on
    /// `send-ack` or throw. Any node can run it.
    pub send: fn(&mut Scope),
}

pub fn product(scenario: &Scenario) -> &'static Product {
    match scenario.get(&BROKER) {
        BrokerProduct::RocketMq5 | BrokerProduct::RocketMq4 => &rocketmq::PRODUCT,
        BrokerProduct::Kafka => &kafka::PRODUCT,
        BrokerProduct::RabbitMq => &rabbitmq::PRODUCT,
        BrokerProduct::Pulsar => &pulsar::PRODUCT,
    }
}

/// A step that builds a new message about the routine's order, and sends it through the scenario's
/// broker.
pub fn send(scope: &mut Scope) {
    scope.set(message_to_send(scope));
    (product(scope.scenario()).send)(scope);
}
