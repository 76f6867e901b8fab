//! The ways to keep an order and its stock in step: the values of `publish`.

use super::settings::{PUBLISH, Publish};
use super::{Shop, coordinated, half_message, orders, outbox, reconcile, two_writes};

/// Adds the order service, and whatever else the design needs but a broker and its consumers.
pub(super) fn install(shop: &mut Shop) {
    match shop.scenario.get(&PUBLISH) {
        Publish::HalfMessage => half_message::install(shop),
        Publish::KafkaTransaction => crate::kafka::shop::two_commits::install(shop),
        Publish::SendThenWrite => orders::install(shop, &two_writes::SEND_THEN_WRITE),
        Publish::WriteThenSend => orders::install(shop, &two_writes::WRITE_THEN_SEND),
        Publish::SendInsideTransaction => orders::install(shop, &two_writes::SEND_INSIDE_TRANSACTION),
        Publish::Outbox => outbox::install(shop),
        Publish::TwoPhaseCommit | Publish::Tcc | Publish::Saga => coordinated::install(shop),
        Publish::None => orders::install(shop, &orders::STORE_ONLY),
    }
    reconcile::install(shop);
}
