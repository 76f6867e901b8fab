//! The producers or consumers that a broker believes to be there.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, PeerChange};
use halfwheel_sim::time::{Millis, SECOND};

pub const HEARTBEAT: Millis = 30 * SECOND;

/// A timer: a client's silence may have lasted long enough.
#[derive(Hash)]
pub struct Expiry;

#[derive(Clone, Copy, Hash)]
enum Presence {
    /// Its heartbeats come on a grid through this instant. They change nothing, so they are not
    /// simulated.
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

    /// Returns whether it has left. A silent one leaves `timeout` after its last heartbeat.
    pub fn notice(
        &mut self,
        client: NodeId,
        change: PeerChange,
        timeout: Millis,
        ctx: &mut Ctx,
    ) -> bool {
        match (change, self.0.get_mut(&client)) {
            (PeerChange::Closed, _) => return self.remove(client),
            (PeerChange::Silent, Some(presence)) => {
                if let Presence::Heard(grid) = *presence {
                    let wait = timeout - (ctx.now() - grid) % HEARTBEAT;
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

    /// Removes and returns the clients whose silence has lasted too long.
    pub fn expire(&mut self, now: Millis) -> Vec<NodeId> {
        let mut expired = Vec::new();
        self.0.retain(|client, presence| {
            let is_expired = matches!(presence, Presence::SilentUntil(until) if *until <= now);
            if is_expired {
                expired.push(*client);
            }
            !is_expired
        });
        expired
    }
}
