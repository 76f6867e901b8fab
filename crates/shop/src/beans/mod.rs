//! What the beans' `native` methods do in the simulation. `spring/library/Shop.java` declares them.

mod jdk;
mod kafka;
mod message;
mod order_mapper;
mod producer;
mod redis;
mod sql;
mod stock_mapper;
mod table_mapper;
mod transactions;
mod worklists;

use crate::java::Native;

pub static NATIVES: &[&[Native]] = &[
    jdk::NATIVES,
    message::NATIVES,
    transactions::NATIVES,
    order_mapper::NATIVES,
    stock_mapper::NATIVES,
    table_mapper::NATIVES,
    redis::NATIVES,
    producer::NATIVES,
    kafka::NATIVES,
    worklists::NATIVES,
];
