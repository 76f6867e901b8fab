//! A broker as one of several replicas: it learns from the controller whether it leads or follows.

use halfwheel_sim::cast::{NodeId, Role};
use halfwheel_sim::kernel::{Blueprint, Ctx, Envelope, Input, Job, Peek};
use halfwheel_sim::time::SECOND;

use super::controller::{BROKER_SESSION, ClusterConfig, Controller, Metadata, ToController};
use super::follower::FOLLOW;
use super::replication::Replication;
use super::{Event, Leader, Replica};

const HEARTBEAT: &str = "broker-heartbeat";

#[derive(Clone, Hash)]
pub(super) struct Membership {
    pub config: ClusterConfig,
    pub controller: NodeId,
    pub instance: u8,
    /// A broker that has just started has none until the controller registers it.
    pub metadata: Option<Metadata>,
    pub replication: Replication,
    /// Counts the changes to groups, offsets and replays, which go to the followers with the records.
    pub changes: u32,
}

impl Membership {
    pub fn is_leader(&self) -> bool {
        self.metadata.is_some_and(|metadata| metadata.leader == Some(self.instance))
    }

    pub fn tell_controller(&self, request: ToController, ctx: &mut Ctx) {
        ctx.send(Envelope::new("controller", self.controller, request).by_feed());
    }
}

impl Leader {
    /// Adds a copy of this broker for each replica, and a controller. The first leads.
    pub fn install_cluster(mut self, config: ClusterConfig, blueprint: &mut Blueprint) {
        let controller = blueprint.add(Role::OUTSIDE, Controller::new(config)).id;
        for replica in &mut self.partitions {
            replica.log.await_followers();
        }
        let replication = Replication::caught_up(config, &self.progress());
        for instance in 0..config.replicas {
            let metadata = Some(Metadata::initial(config));
            let replication =
                if instance == 0 { replication.clone() } else { Replication::default() };
            let cluster = Some(Membership {
                config,
                controller,
                instance,
                metadata,
                replication,
                changes: 0,
            });
            blueprint.add(config.brokers, Self { cluster, ..self.clone() }).system = "kafka";
        }
    }

    /// A broker with no replicas always leads.
    pub(super) fn is_leader(&self) -> bool {
        self.cluster.as_ref().is_none_or(Membership::is_leader)
    }

    /// Has the followers fetch something that is not in a partition's log.
    pub(super) fn note_change(&mut self) {
        if let Some(cluster) = &mut self.cluster {
            cluster.changes += 1;
        }
    }

    pub(super) fn handle_as_replica(&mut self, input: Input, ctx: &mut Ctx) {
        let Some(cluster) = &self.cluster else { return };
        let heartbeat = ToController::Heartbeat { is_new: cluster.metadata.is_none() };
        match input {
            Input::Start => {
                ctx.watch(ctx.me.role);
                ctx.every(Job::new(HEARTBEAT, 2 * SECOND).reconnecting_to(Role::OUTSIDE));
                ctx.every(Job::new(FOLLOW, 100).reconnecting_to(ctx.me.role));
                if cluster.metadata.is_none() {
                    cluster.tell_controller(heartbeat, ctx);
                }
            }
            Input::Job(HEARTBEAT) => cluster.tell_controller(heartbeat, ctx),
            Input::Job(FOLLOW) => self.fetch_from_leader(ctx),
            Input::Message(envelope) => {
                if let Some(metadata) = envelope.get() {
                    self.adopt(*metadata, ctx);
                } else if let Some(transfer) = envelope.get() {
                    self.apply_transfer(transfer, ctx);
                }
            }
            _ => {}
        }
        if self.is_leader() {
            self.track_followers(input, ctx);
        }
    }

    fn adopt(&mut self, metadata: Metadata, ctx: &mut Ctx) {
        let Some(cluster) = &mut self.cluster else { return };
        let before = cluster.metadata.replace(metadata);
        let min = cluster.config.min_in_sync;
        let is_new_epoch = before.is_none_or(|before| {
            (before.epoch, before.leader) != (metadata.epoch, metadata.leader)
        });
        if is_new_epoch {
            cluster.replication = Replication::default();
        }
        if cluster.is_leader() && is_new_epoch {
            self.take_the_lead(metadata, ctx);
        } else if cluster.is_leader()
            && before.is_some_and(|before| before.in_sync != metadata.in_sync)
        {
            let has_grown =
                before.is_some_and(|before| before.in_sync.count() < metadata.in_sync.count());
            ctx.emit(&Event::InSyncChanged { count: metadata.in_sync.count(), min, has_grown });
        }
    }

    /// The new epoch starts at the end of this broker's logs, and every other replica will be cut there.
    fn take_the_lead(&mut self, metadata: Metadata, ctx: &mut Ctx) {
        for Replica { name, log, cuts, .. } in &mut self.partitions {
            cuts.resize(metadata.epoch, log.end());
            self.offsets.truncate_to(name, log.end().into());
        }
        for group in &mut self.groups {
            group.crash();
            group.handle(Input::Start, ctx);
        }
        ctx.emit(&Event::LeaderElected {
            session: BROKER_SESSION,
            in_sync: metadata.in_sync.count(),
        });
        ctx.become_primary();
    }

    pub(super) fn has_replica_work(&self, job: &str, peek: &Peek) -> bool {
        let Some(cluster) = &self.cluster else { return false };
        match job {
            HEARTBEAT => peek
                .node::<Controller>(cluster.controller)
                .is_some_and(|controller| controller.awaits_heartbeat(cluster.instance)),
            FOLLOW => self.needs_to_fetch(peek),
            _ => false,
        }
    }
}
