//! Redis 7 on one node: strings that expire, sorted sets, two Lua scripts, snapshots and the
//! append-only file.

mod command;
mod data;
mod event;
mod panels;
mod server;
mod strings;

pub use command::{Command, Key, REPLY, REQUEST, Reply, Set, TIMEOUT, call, call_over_network};
pub use event::Event;
pub use server::{Redis, RedisConfig};
pub use strings::{StringCommand, StringOperation, StringReply, StringValue};
