//! A broker's table of connected producers or consumers, kept up by their heartbeats.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, PeerChange};
use halfwheel_sim::time::{Millis, SECOND};

pub(crate) const HEARTBEAT_INTERVAL: Millis = 30 * SECOND;

/// A timer: a client's silence may have lasted long enough.
#[derive(Hash)]
pub(crate) struct Expiry;

#[derive(Clone, Copy, Hash)]
enum Presence {
    /// The client's heartbeats come at this offset into each interval. They change nothing, so they
    /// are not simulated.
    Alive(Millis),
    /// The client's heartbeats have stopped, and it expires at this time.
    SilentUntil(Millis),
}

#[derive(Clone, Default, Hash)]
pub(crate) struct Clients(Map<NodeId, Presence>);

impl Clients {
    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.0.iter().map(|(client, _)| *client)
    }

    /// Whether the client is registered and not silent, so that a heartbeat would change nothing.
    pub fn is_alive(&self, client: NodeId) -> bool {
        matches!(self.0.get(&client), Some(Presence::Alive(_)))
    }

    /// Takes a client's heartbeat. Returns whether the client is new.
    pub fn register(&mut self, client: NodeId, now: Millis) -> bool {
        if self.is_alive(client) {
            return false;
        }
        self.0.insert(client, Presence::Alive(now % HEARTBEAT_INTERVAL)).is_none()
    }

    /// Returns whether the client has left. A silent one leaves `timeout` after its last heartbeat.
    pub fn peer_changed(
        &mut self,
        client: NodeId,
        change: PeerChange,
        timeout: Millis,
        ctx: &mut Ctx,
    ) -> bool {
        match (change, self.0.get_mut(&client)) {
            (PeerChange::Closed, _) => return self.remove(client),
            (PeerChange::Silent, Some(presence)) => {
                if let Presence::Alive(phase) = *presence {
                    let wait = timeout - (ctx.now() - phase) % HEARTBEAT_INTERVAL;
                    *presence = Presence::SilentUntil(ctx.now() + wait);
                    ctx.after(wait, Expiry);
                }
            }
            (PeerChange::Silent, None) => {}
        }
        false
    }

    /// Returns whether the client was registered.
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
