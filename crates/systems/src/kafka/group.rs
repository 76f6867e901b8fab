//! A consumer group as its coordinator sees it: the members, their sessions and their held
//! requests.

use std::hash::{Hash, Hasher};

use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{ActivationId, Caller, Ctx, Envelope, Input};
use halfwheel_sim::time::{Millis, SECOND};

use super::{Event, Fetched, Isolation, Name};

/// `session.timeout.ms`
pub const DEFAULT_SESSION_TIMEOUT: Millis = 45 * SECOND;
/// `group.initial.rebalance.delay.ms`
const INITIAL_DELAY: Millis = 3 * SECOND;
pub(super) const SESSIONS: &str = "sessions";

/// A consumer group, and the topic that it reads.
#[derive(Clone, Copy)]
pub struct Subscription {
    /// `group.id`
    pub group: &'static str,
    pub topic: &'static str,
    pub partitions: u32,
    pub isolation: Isolation,
    /// The role whose nodes are the group's members. A role can be in several groups.
    pub consumers: Role,
    /// `max.poll.records`
    pub max_poll_records: u32,
    pub session_timeout: Millis,
    /// Whether each member has a `group.instance.id`, by which it is known across restarts.
    pub is_static: bool,
    /// The topic for the records that the group gives up. It has one partition.
    pub dead_letters: &'static str,
    /// Whether an operator's replay sends those records back. Such a group needs a dead-letter
    /// topic of its own.
    pub is_replayable: bool,
    /// The names by which faults know a fetch that brings records, and the commit of their offsets.
    pub deliver_name: &'static str,
    pub commit_name: &'static str,
}

/// The group's name determines the other fields, so it alone is hashed.
impl Hash for Subscription {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.group.hash(hasher);
    }
}

impl Subscription {
    /// Every message with one key goes to the same partition.
    pub fn partition_for(&self, key: EntityId) -> Name {
        self.partition(key.0 % self.partitions)
    }

    pub fn partition(&self, index: u32) -> Name {
        format!("{}-{index}", self.topic).into()
    }
}

#[derive(Clone, PartialEq, Hash)]
pub(super) struct Position {
    pub partition: Name,
    /// How many times the log had lost its tail when this position was read, so that a position
    /// past the cut is noticed.
    pub leader_epoch: usize,
    pub offset: u32,
}

#[derive(Clone, Hash)]
pub(super) struct GroupRequest {
    pub group: &'static str,
    pub generation: u32,
    pub request: MemberRequest,
}

#[derive(Clone, Hash)]
pub(super) enum MemberRequest {
    /// `is_new` means that the consumer has just started, and so has no member id.
    Join {
        is_new: bool,
    },
    /// A fetch, which is held until there is something to read. Paused partitions are left out.
    Poll(Vec<Position>),
    Commit(Vec<Position>),
    Heartbeat,
    Leave,
}

/// The response to a join or a poll.
#[derive(Clone, Hash)]
pub(super) enum GroupResponse {
    /// The new generation, and the member's partitions at their committed offsets.
    Assigned(u32, Vec<Position>),
    Rejoin,
    /// Stands for a [`Delivery`], which travels apart so that faults can name it.
    Delivered,
}

#[derive(Clone, Hash)]
pub(super) struct Delivery {
    pub group: &'static str,
    pub generation: u32,
    /// What was fetched from each partition, with the position after it.
    pub batches: Vec<(Position, Fetched)>,
}

#[derive(Clone, Default, Hash)]
pub(super) enum PendingRequest {
    #[default]
    None,
    Join(Caller),
    Poll(Caller, Vec<Position>),
    /// The poll has been answered, and the next has not come.
    Answered(Caller, Vec<Position>),
}

#[derive(Clone, Default, Hash)]
pub(super) struct GroupMember {
    pub(super) pending: PendingRequest,
    /// When the member's session expires. It is set only while heartbeats are missing.
    pub(super) expires: Option<Millis>,
}

/// A group is kept in `__consumer_offsets`, so it outlives a crash.
#[derive(Clone, Hash)]
pub(super) struct Group {
    pub subscription: Subscription,
    pub(super) generation: u32,
    pub(super) rebalancing: bool,
    pub(super) members: Map<NodeId, GroupMember>,
    /// The members whose process has been replaced, each with the end of its session. A rebalance waits
    /// for them, though they will never join.
    departed: Vec<(NodeId, Millis)>,
    /// An empty group's first rebalance waits until then for more members.
    delayed_until: Option<Millis>,
}

impl Group {
    pub fn new(subscription: Subscription, instances: u32) -> Self {
        let mut members = Map::default();
        for instance in 0..instances {
            _ = members.get_or_default(subscription.consumers.instance(instance as u8));
        }
        Self {
            subscription,
            generation: 0,
            rebalancing: false,
            members,
            departed: Vec::new(),
            delayed_until: None,
        }
    }

    /// `RangeAssignor`: a run of partitions for each member, and none for members beyond their
    /// number.
    pub fn owner(&self, partition: u32) -> Option<NodeId> {
        let partitions = self.subscription.partitions;
        let members = self.members.len() as u32;
        let end = |member: u32| member * (partitions / members) + member.min(partitions % members);
        self.members
            .iter()
            .zip(1..)
            .find(|(_, member)| partition < end(*member))
            .map(|((node, _), _)| *node)
    }

    /// Whether this member's session will expire unless it sends a heartbeat.
    pub fn is_expiring(&self, node: NodeId) -> bool {
        self.members.get(&node).is_some_and(|member| member.expires.is_some())
    }

    /// The eager protocol: nobody reads until everybody has finished its batch and joined again.
    pub(super) fn can_finish_rebalance(&self) -> bool {
        let have_joined = self
            .members
            .iter()
            .all(|(_, member)| matches!(member.pending, PendingRequest::Join(_)));
        self.rebalancing && have_joined && self.departed.is_empty() && self.delayed_until.is_none()
    }

    pub(super) fn next_deadline(&self) -> Option<Millis> {
        let sessions = self.members.iter().filter_map(|(_, member)| member.expires);
        sessions
            .chain(self.departed.iter().map(|(_, until)| *until))
            .chain(self.delayed_until)
            .min()
    }

    fn join(&mut self, caller: Caller, is_new: bool, ctx: &mut Ctx) {
        let node = caller.node;
        if self.members.is_empty() && self.departed.is_empty() {
            self.delayed_until = Some(ctx.now() + INITIAL_DELAY);
        }
        let joined = GroupMember { pending: PendingRequest::Join(caller), expires: None };
        match self.members.insert(node, joined).map(|old| old.expires.filter(|_| is_new)) {
            None => self.rebalancing = true,
            Some(Some(_)) if self.subscription.is_static => {
                ctx.emit(&Event::StaticMemberReturned { member: node })
            }
            Some(Some(until)) => {
                ctx.emit(&Event::AwaitsOldMember { member: node, left: until - ctx.now() });
                self.departed.push((node, until));
                self.rebalancing = true;
            }
            Some(None) => {}
        }
    }

    fn expire(&mut self, ctx: &mut Ctx) {
        let now = ctx.now();
        let timeout = self.subscription.session_timeout;
        self.delayed_until.take_if(|until| *until <= now);
        for (member, _) in self.departed.extract_if(.., |(_, until)| *until <= now) {
            ctx.emit(&Event::SessionExpired { member, timeout });
        }
        let silent =
            self.members.iter().filter(|(_, member)| member.expires.is_some_and(|at| at <= now));
        for member in silent.map(|(node, _)| *node).collect::<Vec<_>>() {
            ctx.emit(&Event::SessionExpired { member, timeout });
            self.remove(member, ctx);
        }
    }

    pub fn crash(&mut self) {
        for member in self.members.values_mut() {
            *member = GroupMember { expires: Some(0), ..GroupMember::default() };
        }
    }

    fn remove(&mut self, node: NodeId, ctx: &mut Ctx) {
        if let Some(member) = self.members.remove(&node) {
            if let PendingRequest::Poll(caller, _)
            | PendingRequest::Answered(caller, _)
            | PendingRequest::Join(caller) = member.pending
            {
                ctx.send(caller.reply("rejoin", GroupResponse::Rejoin));
            }
            self.rebalancing = true;
        }
    }

    fn handle_request(
        &mut self,
        envelope: &Envelope,
        generation: u32,
        request: &MemberRequest,
        ctx: &mut Ctx,
    ) {
        let caller = envelope.caller();
        if let MemberRequest::Join { is_new } = *request {
            return self.join(caller, is_new, ctx);
        }
        let member = self.members.get_mut(&caller.node).filter(|_| generation == self.generation);
        match (member, request) {
            // A static member never leaves. It only stops its heartbeats.
            (Some(member), MemberRequest::Leave) if self.subscription.is_static => {
                member.expires = Some(ctx.now() + self.subscription.session_timeout);
                return;
            }
            (Some(_), MemberRequest::Leave) => self.remove(caller.node, ctx),
            (Some(member), MemberRequest::Poll(positions)) => {
                // This poll may have crossed the answer to an earlier one for the same records.
                let is_repeat = matches!(
                    &member.pending,
                    PendingRequest::Answered(_, polled) if polled == positions
                );
                member.pending = if is_repeat {
                    PendingRequest::Answered(caller, positions.clone())
                } else {
                    PendingRequest::Poll(caller, positions.clone())
                };
            }
            (None, MemberRequest::Poll(_)) => {
                ctx.send(caller.reply("rejoin", GroupResponse::Rejoin));
            }
            _ => {}
        }
        if let Some(member) = self.members.get_mut(&caller.node) {
            member.expires = None;
        }
    }

    fn hang_up(&mut self, routine: ActivationId) {
        if let Some(GroupMember { pending, .. }) = self.members.get_mut(&routine.node)
            && let PendingRequest::Join(caller)
            | PendingRequest::Poll(caller, _)
            | PendingRequest::Answered(caller, _) = pending
            && caller.activation() == Some(routine)
        {
            *pending = PendingRequest::None;
        }
    }

    /// Holds a poll again whose delivery was lost, so that it is answered once more.
    fn reopen_poll(&mut self, node: NodeId) {
        if let Some(GroupMember { pending, .. }) = self.members.get_mut(&node)
            && let PendingRequest::Answered(caller, positions) = pending.clone()
        {
            *pending = PendingRequest::Poll(caller, positions);
        }
    }

    pub(super) fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let name = self.subscription.group;
        let expires = ctx.now() + self.subscription.session_timeout;
        match input {
            Input::Start => {
                ctx.watch(self.subscription.consumers);
                for member in self.members.values_mut() {
                    member.expires = member.expires.and(Some(expires));
                }
            }
            Input::Peer(node, _) => {
                if let Some(member) = self.members.get_mut(&node) {
                    member.expires.get_or_insert(expires);
                }
            }
            Input::Hangup(routine) => self.hang_up(routine),
            Input::Lost(lost) if lost.get::<Delivery>().is_some_and(|sent| sent.group == name) => {
                self.reopen_poll(lost.to);
            }
            Input::Job(SESSIONS) => self.expire(ctx),
            Input::Message(envelope) => {
                if let Some(sent) = envelope.get::<GroupRequest>().filter(|sent| sent.group == name)
                {
                    self.handle_request(envelope, sent.generation, &sent.request, ctx);
                }
            }
            _ => {}
        }
    }
}
