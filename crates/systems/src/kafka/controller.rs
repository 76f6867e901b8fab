//! The KRaft controller, as far as one set of replicas needs it: it fences a broker that stops
//! sending heartbeats, keeps the in-sync set, and elects the leader.
//!
//! A real controller is a quorum that outlives any one failure, so this one belongs to the outside
//! world, which no fault reaches. Every partition has the same replicas and so the same leader.

use halfwheel_sim::cast::{NodeId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope, Input, Loss, Node, PeerChange};
use halfwheel_sim::time::{Millis, SECOND};

/// `broker.session.timeout.ms`
pub const BROKER_SESSION: Millis = 9 * SECOND;
const EXPIRE: &str = "expire";

/// A set of brokers, by their instance numbers.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub(super) struct BrokerSet(u8);

impl BrokerSet {
    pub fn all(count: u8) -> Self {
        Self((1 << count) - 1)
    }

    pub fn has(self, broker: u8) -> bool {
        self.0 & 1 << broker != 0
    }

    pub fn set(&mut self, broker: u8, is_member: bool) {
        self.0 = self.0 & !(1 << broker) | u8::from(is_member) << broker;
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..8).filter(move |broker| self.has(*broker))
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}

#[derive(Clone, Copy, Hash)]
pub struct ClusterConfig {
    pub brokers: Role,
    /// `default.replication.factor`, which is also the number of brokers.
    pub replicas: u8,
    /// `min.insync.replicas`, which Kafka caps at the number of replicas.
    pub min_in_sync: u32,
}

/// What the controller tells the brokers.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct Metadata {
    /// How many elections there have been.
    pub epoch: usize,
    pub leader: Option<u8>,
    pub in_sync: BrokerSet,
    /// The brokers that are not fenced.
    pub live: BrokerSet,
}

impl Metadata {
    pub fn initial(config: ClusterConfig) -> Self {
        let all = BrokerSet::all(config.replicas);
        Self { epoch: 0, leader: Some(0), in_sync: all, live: all }
    }
}

#[derive(Clone, Copy, Hash)]
pub(super) enum ToController {
    /// `is_new` means that the broker has just started, and so may have lost records.
    Heartbeat { is_new: bool },
    /// AlterPartition, from the leader of this epoch.
    AlterInSync { epoch: usize, in_sync: BrokerSet },
}

#[derive(Clone, Hash)]
pub struct Controller {
    config: ClusterConfig,
    metadata: Metadata,
    /// The eligible leader replicas: those that left the in-sync set while it was too small for any
    /// record to be committed, and so still have every committed one.
    eligible: BrokerSet,
    last_leader: u8,
    /// When the session expires of each broker whose heartbeats have stopped.
    expiries: Map<u8, Millis>,
    /// The brokers whose process has died, and whose next has yet to be registered.
    dead: BrokerSet,
    /// The new processes that must wait for their predecessor's session to expire.
    waiting: BrokerSet,
}

impl Controller {
    pub(super) fn new(config: ClusterConfig) -> Self {
        let none = BrokerSet::default();
        Self {
            config,
            metadata: Metadata::initial(config),
            eligible: none,
            last_leader: 0,
            expiries: Map::default(),
            dead: none,
            waiting: none,
        }
    }

    /// Whether a heartbeat from this broker would change anything.
    pub(super) fn awaits_heartbeat(&self, broker: u8) -> bool {
        !self.waiting.has(broker)
            && (!self.metadata.live.has(broker) || self.expiries.contains(&broker))
    }

    fn receive(&mut self, request: ToController, from: u8) {
        match request {
            ToController::Heartbeat { is_new: true } if self.metadata.live.has(from) => {
                self.waiting.set(from, true)
            }
            ToController::Heartbeat { is_new: true } => self.register(from),
            ToController::Heartbeat { is_new: false } => {
                self.expiries.remove(&from);
                self.metadata.live.set(from, true);
            }
            ToController::AlterInSync { epoch, in_sync }
                if epoch == self.metadata.epoch && self.metadata.leader == Some(from) =>
            {
                for broker in 0..self.config.replicas {
                    self.set_in_sync(broker, in_sync.has(broker) && self.metadata.live.has(broker));
                }
            }
            ToController::AlterInSync { .. } => {}
        }
    }

    fn register(&mut self, broker: u8) {
        for set in [&mut self.eligible, &mut self.dead, &mut self.waiting] {
            set.set(broker, false);
        }
        self.metadata.live.set(broker, true);
    }

    fn set_in_sync(&mut self, broker: u8, is_in_sync: bool) {
        if self.metadata.in_sync.has(broker) == is_in_sync {
            return;
        }
        self.metadata.in_sync.set(broker, is_in_sync);
        self.eligible.set(broker, !is_in_sync);
        if self.metadata.in_sync.count() >= self.config.min_in_sync {
            self.eligible = BrokerSet::default();
        }
    }

    fn fence_expired(&mut self, now: Millis) {
        for &(broker, _) in self.expiries.clone().iter().filter(|(_, at)| *at <= now) {
            self.expiries.remove(&broker);
            self.metadata.live.set(broker, false);
            self.metadata.leader.take_if(|leader| *leader == broker);
            self.set_in_sync(broker, false);
            if self.waiting.has(broker) {
                self.register(broker);
            }
        }
    }

    /// With `unclean.leader.election.enable` off, only a replica that has every committed record may lead.
    /// If none is known to, the last leader is waited for.
    fn elect(&mut self) {
        let Metadata { leader: None, in_sync, live, .. } = self.metadata else { return };
        let last_resort =
            (in_sync.count() + self.eligible.count() == 0).then_some(self.last_leader);
        let mut candidates = in_sync.iter().chain(self.eligible.iter()).chain(last_resort);
        if let Some(leader) = candidates.find(|broker| live.has(*broker)) {
            self.metadata.epoch += 1;
            self.metadata.leader = Some(leader);
            self.last_leader = leader;
            self.set_in_sync(leader, true);
        }
    }
}

impl Node for Controller {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let before = (self.metadata, self.dead);
        match input {
            Input::Start => ctx.watch(self.config.brokers),
            Input::Peer(NodeId { instance, .. }, change) => {
                self.waiting.set(instance, false);
                self.dead.set(instance, self.dead.has(instance) || change == PeerChange::Closed);
                if self.metadata.live.has(instance) && !self.expiries.contains(&instance) {
                    self.expiries.insert(instance, ctx.now() + BROKER_SESSION);
                }
            }
            Input::Message(envelope) => {
                if let Some(request) = envelope.get() {
                    self.receive(*request, envelope.from.instance);
                }
            }
            Input::Job(EXPIRE) => self.fence_expired(ctx.now()),
            _ => return,
        }
        self.elect();
        ctx.alarm(EXPIRE, self.expiries.iter().map(|(_, at)| *at).min());
        if before != (self.metadata, self.dead) {
            for broker in (0..self.config.replicas).filter(|broker| !self.dead.has(*broker)) {
                ctx.about(None).send(
                    Envelope::new("metadata", self.config.brokers.instance(broker), self.metadata)
                        .by_feed(),
                );
            }
        }
    }

    fn crash(&mut self, _: Loss) {}
}
