//! The words for a database's events.

use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::database::Event;

/// The text key of the reply to a commit that changed something. The client tells of the commit
/// when this arrives, so if it never does, the story must tell of this instead.
pub const COMMIT_REPLY: &str = "database.committed";

pub(super) fn describe(event: Event, entry: EventBuilder) {
    match event {
        Event::Blocked { table, client } => {
            entry.tell("database.waits").with("table", table).with("client", client)
        }
        Event::BlockedByGap { table } => entry.tell("database.waits-for-gap").with("table", table),
        Event::Deadlock => entry.tell("database.deadlock"),
        Event::LockTimedOut { timeout } => {
            entry.tell("database.lock-timeout").with("timeout", Arg::duration(timeout))
        }
        Event::Replicated { lag } => {
            entry.tell("database.replicated").with("lag", Arg::duration(lag))
        }
        Event::Committed => entry.tell_if_lost(COMMIT_REPLY),
    };
}
