//! The producers or consumers that a broker believes to be there.

use crate::cast::NodeId;
use crate::collections::Map;
use crate::kernel::{Ctx, PeerChange};
use crate::time::{Millis, SECOND};

pub const HEARTBEAT: Millis = 30 * SECOND;

/// A timer: a client's silence may have lasted long enough.
#[derive(Hash)]
pub struct Expiry;

#[derive(Clone, Copy, Hash)]
enum Presence {
    /// Its heartbeats come on a grid through this instant. They change nothing, so they are not simulated.
    Heard(Millis),
    SilentUntil(Millis),
}

#[derive(Clone, Default, Hash)]
pub struct Clients(Map<NodeId, Presence>);

impl Clients {
    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.0.iter().map(|(client, _)| *client)
    }

    /// Whether a heartbeat from it would tell the broker nothing.
    pub fn hears(&self, client: NodeId) -> bool {
        matches!(self.0.get(&client), Some(Presence::Heard(_)))
    }

    /// Returns whether it is new.
    pub fn hear(&mut self, client: NodeId, now: Millis) -> bool {
        !self.hears(client) && self.0.insert(client, Presence::Heard(now % HEARTBEAT)).is_none()
    }

    /// Returns whether it has left. A silent one leaves `patience` after its last heartbeat.
    pub fn notice(&mut self, client: NodeId, change: PeerChange, patience: Millis, ctx: &mut Ctx) -> bool {
        match (change, self.0.get_mut(&client)) {
            (PeerChange::Closed, _) => return self.remove(client),
            (PeerChange::Silent, Some(presence)) => {
                if let Presence::Heard(grid) = *presence {
                    let wait = patience - (ctx.now() - grid) % HEARTBEAT;
                    *presence = Presence::SilentUntil(ctx.now() + wait);
                    ctx.after(wait, Expiry);
                }
            }
            (PeerChange::Silent, None) => {}
        }
        false
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, client: NodeId) -> bool {
        self.0.remove(&client).is_some()
    }

    /// Returns whether any has left.
    pub fn expire(&mut self, now: Millis) -> bool {
        let before = self.0.len();
        self.0.retain(|_, presence| !matches!(presence, Presence::SilentUntil(until) if *until <= now));
        self.0.len() < before
    }
}
