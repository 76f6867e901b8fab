//! The leader's side of replication: it answers its followers' fetches, moves the high watermark, keeps
//! the in-sync set, and holds back the replies that wait for that set.

use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope, Input};
use halfwheel_sim::time::{Millis, SECOND};

use super::cluster::Membership;
use super::controller::{BrokerSet, ClusterConfig, ToController};
use super::follower::{LogTransfer, Progress, Transfer};
use super::{Event, Leader, REQUEST_TIMEOUT, Replica};

const ANSWER_FETCHES: &str = "answer-fetches";
const CHECK_LAG: &str = "check-lag";
/// `replica.lag.time.max.ms`
const MAX_LAG: Millis = 30 * SECOND;

#[derive(Clone, Default, Hash)]
enum FollowerFetch {
    #[default]
    None,
    Held(Progress),
    Answered,
}

#[derive(Clone, Default, Hash)]
struct Follower {
    fetch: FollowerFetch,
    /// How much of each partition the follower has. It is empty until its first fetch from this leader.
    matched: Vec<u32>,
    /// Since when the leader has had something that the follower has not asked for.
    behind_since: Option<Millis>,
}

impl Follower {
    /// Whether its log ends in records that the leader lacks. It must cut those before it is in sync.
    fn diverges(&self) -> bool {
        let FollowerFetch::Held(progress) = &self.fetch else { return false };
        progress.logs.iter().zip(&self.matched).any(|((_, end), matched)| end > matched)
    }
}

/// A reply that waits for the high watermark of a partition to reach an offset.
#[derive(Clone, Hash)]
struct HeldReply {
    reply: Envelope,
    partition: usize,
    end: u32,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Replication {
    followers: Map<u8, Follower>,
    held: Vec<HeldReply>,
    is_answer_due: bool,
}

impl Replication {
    pub fn caught_up(config: ClusterConfig, progress: &Progress) -> Self {
        let mut replication = Self::default();
        for instance in 1..config.replicas {
            let matched = progress.logs.iter().map(|(_, end)| *end).collect();
            replication.followers.insert(
                instance,
                Follower {
                    fetch: FollowerFetch::Held(progress.clone()),
                    matched,
                    behind_since: None,
                },
            );
        }
        replication
    }

    pub fn awaits_fetch(&self, follower: u8) -> bool {
        self.followers
            .get(&follower)
            .is_none_or(|follower| matches!(follower.fetch, FollowerFetch::None))
    }
}

impl Replica {
    /// The offset up to which another replica's log is the same as this one. Two logs agree until the
    /// first epoch that they began at different offsets.
    fn common_end(&self, (cuts, end): &(Vec<u32>, u32)) -> u32 {
        let shared = cuts.iter().zip(&self.cuts).take_while(|(theirs, own)| theirs == own).count();
        cuts[shared..]
            .iter()
            .chain(&self.cuts[shared..])
            .copied()
            .fold(self.log.end().min(*end), u32::min)
    }
}

impl Leader {
    /// Whether a send with `acks = all` must be refused.
    pub(super) fn lacks_replicas(&self) -> bool {
        self.cluster.as_ref().is_some_and(|cluster| {
            cluster
                .metadata
                .is_some_and(|metadata| metadata.in_sync.count() < cluster.config.min_in_sync)
        })
    }

    /// Sends a reply once every in-sync replica has all that the partition holds now.
    pub(super) fn reply_when_replicated(
        &mut self,
        partition: &str,
        reply: Envelope,
        ctx: &mut Ctx,
    ) {
        let partition = self.index_of(partition);
        let end = self.partitions[partition].log.end();
        match &mut self.cluster {
            Some(cluster) => cluster.replication.held.push(HeldReply { reply, partition, end }),
            None => _ = ctx.send(reply),
        }
    }

    pub(super) fn track_followers(&mut self, input: Input, ctx: &mut Ctx) {
        let Some(Membership { replication, metadata: Some(metadata), .. }) = &mut self.cluster
        else {
            return;
        };
        match input {
            // A fetch is held for only 500 ms, so a follower that goes silent soon has none.
            Input::Peer(peer, _) if peer.role == ctx.me.role => {
                replication.followers.get_or_default(peer.instance).fetch = FollowerFetch::None
            }
            Input::Lost(lost) if lost.get::<Transfer>().is_some() => {
                let follower = replication.followers.get_or_default(lost.to.instance);
                if let FollowerFetch::Answered = follower.fetch {
                    follower.fetch = FollowerFetch::None;
                }
            }
            Input::Message(envelope) => {
                if let Some(progress) =
                    envelope.get::<Progress>().filter(|progress| progress.epoch == metadata.epoch)
                {
                    let matched = self
                        .partitions
                        .iter()
                        .zip(&progress.logs)
                        .map(|(replica, theirs)| replica.common_end(theirs))
                        .collect();
                    let fetch = FollowerFetch::Held(progress.clone());
                    replication.followers.insert(
                        envelope.from.instance,
                        Follower { fetch, matched, behind_since: None },
                    );
                }
            }
            Input::Job(ANSWER_FETCHES) => self.answer_fetches(ctx),
            _ => {}
        }
    }

    /// Follows anything that may have changed a log or a follower.
    pub(super) fn advance_replication(&mut self, ctx: &mut Ctx) {
        if self.cluster.is_none() {
            return;
        }
        let own = self.progress();
        let Some(cluster) = &mut self.cluster else { return };
        let Some(metadata) = cluster.metadata else { return };
        let replication = &mut cluster.replication;
        let mut in_sync = metadata.in_sync;
        for instance in
            (0..cluster.config.replicas).filter(|instance| *instance != cluster.instance)
        {
            let follower = replication.followers.get_or_default(instance);
            match &follower.fetch {
                // The answer takes a turn of its own, after the producer has had any `acks = 1` reply.
                FollowerFetch::Held(progress) if *progress != own && !replication.is_answer_due => {
                    replication.is_answer_due = true;
                    ctx.alarm(ANSWER_FETCHES, Some(ctx.now() + 1));
                }
                FollowerFetch::Held(_) => {}
                _ => _ = follower.behind_since.get_or_insert(ctx.now()),
            }
            let mut logs = self.partitions.iter().zip(&follower.matched);
            let has_committed =
                logs.all(|(replica, matched)| *matched >= replica.log.high_watermark());
            if follower.behind_since.is_some_and(|since| since + MAX_LAG <= ctx.now()) {
                in_sync.set(instance, false);
            } else if follower.behind_since.is_none()
                && has_committed
                && !follower.diverges()
                && metadata.live.has(instance)
            {
                in_sync.set(instance, true);
            }
        }
        let followers = replication.followers.iter().filter(|(instance, _)| in_sync.has(*instance));
        ctx.alarm(
            CHECK_LAG,
            followers
                .filter_map(|(_, follower)| follower.behind_since)
                .min()
                .map(|since| since + MAX_LAG),
        );
        if in_sync != metadata.in_sync {
            cluster
                .tell_controller(ToController::AlterInSync { epoch: metadata.epoch, in_sync }, ctx);
        }
        self.commit_replicated(metadata.in_sync, ctx);
    }

    /// The high watermark is what every in-sync replica has. It stands still while those are too few.
    fn commit_replicated(&mut self, in_sync: BrokerSet, ctx: &mut Ctx) {
        if self.lacks_replicas() {
            return;
        }
        let Some(Membership { replication, .. }) = &mut self.cluster else { return };
        for (index, replica) in self.partitions.iter_mut().enumerate() {
            let followers =
                replication.followers.iter().filter(|(instance, _)| in_sync.has(*instance));
            let matched =
                followers.map(|(_, follower)| follower.matched.get(index).copied().unwrap_or(0));
            replica.log.advance_high_watermark(matched.min().unwrap_or(u32::MAX));
        }
        let is_committed =
            |held: &mut HeldReply| held.end <= self.partitions[held.partition].log.high_watermark();
        for HeldReply { reply, .. } in replication.held.extract_if(.., is_committed) {
            let is_for_records = reply.name == "send-ack";
            ctx.send(reply);
            if is_for_records {
                ctx.annotate(&Event::Acknowledged { copies: in_sync.count(), waited: true });
            }
        }
    }

    fn answer_fetches(&mut self, ctx: &mut Ctx) {
        let own = self.progress();
        let Some(Membership { replication, .. }) = &mut self.cluster else { return };
        replication.is_answer_due = false;
        let mut due = Vec::new();
        for (instance, follower) in replication.followers.clone().iter() {
            if let FollowerFetch::Held(asked) = &follower.fetch
                && *asked != own
            {
                replication.followers.get_or_default(*instance).fetch = FollowerFetch::Answered;
                due.push((*instance, asked.clone(), follower.matched.clone()));
            }
        }
        for (instance, asked, matched) in due {
            let transfer = self.transfer(asked, &matched);
            let entries = transfer.logs.iter().flat_map(|log| &log.entries);
            let keys: Vec<_> = entries.filter_map(|entry| entry.record()?.payload.key()).collect();
            let envelope = Envelope::new("replicate", ctx.me.role.instance(instance), transfer)
                .noticed_if_lost(REQUEST_TIMEOUT);
            if keys.is_empty() {
                ctx.about(None).send(envelope.housekeeping());
            } else {
                ctx.send(envelope.about_all(&keys));
                ctx.annotate(&Event::Replicated);
            }
        }
    }

    fn transfer(&self, asked: Progress, matched: &[u32]) -> Transfer {
        let logs =
            self.partitions.iter().zip(matched).map(|(Replica { log, cuts, .. }, &first)| {
                LogTransfer {
                    first,
                    entries: (first..log.end())
                        .map(|offset| log.entries()[offset].clone())
                        .collect(),
                    cuts: cuts.clone(),
                    high_watermark: log.high_watermark(),
                }
            });
        Transfer {
            asked,
            logs: logs.collect(),
            groups: (self.groups.clone(), self.offsets.clone()),
            replayed: self.replayed.clone(),
            changes: self.progress().changes,
        }
    }
}
