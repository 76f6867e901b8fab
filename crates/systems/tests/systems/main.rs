//! The systems by themselves, under an application that is no shop: a site with articles and
//! comments, read by a search index and a mailer.

mod database;
mod kafka;
mod queue;
mod redis;
mod rocketmq;
mod support;
mod timers;
mod transactions;
