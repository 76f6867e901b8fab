//! A consumer group at its coordinator, which here also leads the group's topic: members, rebalances and held fetches.

use super::fetch::{Fetched, Isolation};
use super::leader::Leader;
use super::settings::MAX_POLL_RECORDS;
use super::wire::{Name, OffsetCommit, REQUEST_TIMEOUT, Verdict};
use crate::cast::{NodeId, Role};
use crate::collections::Map;
use crate::kernel::{ActivationId, Caller, Ctx, Input, Message};
use crate::time::{Millis, SECOND};
use crate::trace::Arg;

/// `session.timeout.ms`
const SESSION_TIMEOUT: Millis = 45 * SECOND;
const SESSIONS: &str = "sessions";

/// What a group reads. Its name is the `group.id`.
#[derive(Clone, Copy, Hash)]
pub struct Subscription {
    pub group: &'static str,
    pub topic: &'static str,
    pub partitions: u32,
    pub isolation: Isolation,
    pub consumers: Role,
}

impl Subscription {
    /// Faults that name `deliver` and `ack` mean the stock service's, so other groups' messages go by other names.
    pub fn is_stock(&self) -> bool {
        self.consumers == Role::Stock
    }

    pub fn partition(&self, index: u32) -> Name {
        format!("{}-{index}", self.topic).into()
    }
}

#[derive(Clone, PartialEq, Hash)]
pub struct Position {
    pub partition: Name,
    /// How many times the log had lost its tail when this was read, so that a position past the cut is noticed.
    pub leader_epoch: usize,
    pub offset: u32,
}

#[derive(Clone, Hash)]
pub struct FromMember {
    pub group: &'static str,
    pub generation: u32,
    pub request: MemberRequest,
}

#[derive(Clone, Hash)]
pub enum MemberRequest {
    Join,
    /// Held until there is something to read. Paused partitions are left out.
    Poll(Vec<Position>),
    Commit(Vec<Position>),
    Heartbeat,
    Leave,
}

/// The answer to a join or a poll.
#[derive(Clone, Hash)]
pub enum GroupAnswer {
    Assigned(u32, Vec<Position>),
    Rejoin,
    /// Stands for a [`Delivery`], which travels apart so that faults can name it.
    Delivered,
}

#[derive(Clone, Hash)]
pub struct Delivery {
    pub group: &'static str,
    pub generation: u32,
    /// Each with the position after it.
    pub batches: Vec<(Position, Fetched)>,
}

#[derive(Clone, Default, Hash)]
enum Waiting {
    #[default]
    No,
    Join(Caller),
    Poll(Caller, Vec<Position>),
    /// The poll has been answered, and the next has not come.
    Answered(Caller, Vec<Position>),
}

#[derive(Clone, Default, Hash)]
struct Member {
    waiting: Waiting,
    /// Set while its heartbeats are missing.
    expires: Option<Millis>,
}

/// It is kept in `__consumer_offsets`, so it outlives a crash. A restarted instance takes its old place at once.
#[derive(Clone, Hash)]
pub struct Group {
    pub subscription: Subscription,
    generation: u32,
    rebalancing: bool,
    members: Map<NodeId, Member>,
}

impl Group {
    pub fn new(subscription: Subscription, instances: u32) -> Self {
        let mut members = Map::default();
        (0..instances).for_each(|instance| _ = members.get_or_default(subscription.consumers.instance(instance as u8)));
        Self { subscription, generation: 0, rebalancing: false, members }
    }

    /// `RangeAssignor`: a run of partitions for each member, and none for members beyond their number.
    pub fn owner(&self, partition: u32) -> Option<NodeId> {
        let (partitions, members) = (self.subscription.partitions, self.members.len() as u32);
        let end = |member: u32| member * (partitions / members) + member.min(partitions % members);
        self.members.iter().zip(1..).find(|(_, member)| partition < end(*member)).map(|((node, _), _)| *node)
    }

    pub fn misses(&self, node: NodeId) -> bool {
        self.members.get(&node).is_some_and(|member| member.expires.is_some())
    }

    pub fn crash(&mut self) {
        self.members.values_mut().for_each(|member| *member = Member { expires: Some(0), ..Member::default() });
    }

    fn remove(&mut self, node: NodeId, ctx: &mut Ctx) {
        if let Some(member) = self.members.remove(&node) {
            if let Waiting::Poll(caller, _) | Waiting::Answered(caller, _) | Waiting::Join(caller) = member.waiting {
                ctx.send(caller.reply("rejoin", GroupAnswer::Rejoin));
            }
            self.rebalancing = true;
        }
    }

    fn hear(&mut self, message: &Message, generation: u32, request: &MemberRequest, ctx: &mut Ctx) {
        let caller = message.caller();
        if let MemberRequest::Join = request {
            self.rebalancing |= !self.members.contains(&caller.node);
            *self.members.get_or_default(caller.node) = Member { waiting: Waiting::Join(caller), expires: None };
            return;
        }
        let member = self.members.get_mut(&caller.node).filter(|_| generation == self.generation);
        match (member, request) {
            (Some(_), MemberRequest::Leave) => self.remove(caller.node, ctx),
            (Some(member), MemberRequest::Poll(positions)) => {
                // It has crossed the answer to an earlier poll for the same records.
                let crossed = matches!(&member.waiting, Waiting::Answered(_, asked) if asked == positions);
                let waiting = if crossed { Waiting::Answered } else { Waiting::Poll };
                member.waiting = waiting(caller, positions.clone());
            }
            (None, MemberRequest::Poll(_)) => _ = ctx.send(caller.reply("rejoin", GroupAnswer::Rejoin)),
            _ => {}
        }
        self.members.get_mut(&caller.node).into_iter().for_each(|member| member.expires = None);
    }

    fn hang_up(&mut self, routine: ActivationId) {
        if let Some(Member { waiting, .. }) = self.members.get_mut(&routine.node)
            && let Waiting::Join(caller) | Waiting::Poll(caller, _) | Waiting::Answered(caller, _) = waiting
            && caller.activation() == Some(routine)
        {
            *waiting = Waiting::No;
        }
    }

    fn answer_again(&mut self, node: NodeId) {
        if let Some(Member { waiting, .. }) = self.members.get_mut(&node)
            && let Waiting::Answered(caller, positions) = waiting.clone()
        {
            *waiting = Waiting::Poll(caller, positions);
        }
    }

    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let (name, expires) = (self.subscription.group, ctx.now() + SESSION_TIMEOUT);
        match input {
            Input::Start => {
                ctx.watch(self.subscription.consumers);
                self.members.values_mut().for_each(|member| member.expires = member.expires.and(Some(expires)));
            }
            Input::Peer(node, _) => {
                self.members.get_mut(&node).into_iter().for_each(|member| _ = member.expires.get_or_insert(expires));
            }
            Input::Hangup(routine) => self.hang_up(routine),
            Input::Lost(lost) if lost.get::<Delivery>().is_some_and(|sent| sent.group == name) => {
                self.answer_again(lost.to);
            }
            Input::Job(SESSIONS) => {
                let silent = self.members.iter().filter(|(_, member)| member.expires.is_some_and(|at| at <= ctx.now()));
                for node in silent.map(|(node, _)| *node).collect::<Vec<_>>() {
                    let timeout = Arg::duration(SESSION_TIMEOUT);
                    ctx.tell("kafka.session-expired").with("member", node).with("timeout", timeout);
                    self.remove(node, ctx);
                }
            }
            Input::Message(message) => {
                if let Some(asked) = message.get::<FromMember>().filter(|asked| asked.group == name) {
                    self.hear(message, asked.generation, &asked.request, ctx);
                }
            }
            _ => {}
        }
    }
}

impl Leader {
    pub(super) fn coordinate_groups(&mut self, input: Input, ctx: &mut Ctx) {
        self.groups.iter_mut().for_each(|group| group.handle(input, ctx));
        if let Input::Message(message) = input
            && let Some(FromMember { group, generation, request: MemberRequest::Commit(positions) }) = message.get()
        {
            self.commit(group, *generation, positions, message.from, ctx);
        }
        self.serve_groups(ctx);
    }

    fn commit(&mut self, name: &str, generation: u32, positions: &[Position], from: NodeId, ctx: &mut Ctx) {
        let accepts = |group: &Group| {
            group.subscription.group == name && group.generation == generation && group.members.contains(&from)
        };
        if !self.groups.iter().any(accepts) {
            ctx.tell("kafka.commit-failed").with("member", from);
            return;
        }
        for position in positions {
            let (partition, offset) =
                (position.partition.clone(), self.hosted(&position.partition).resume_at(position));
            self.offsets.commit(0, &OffsetCommit { group: name.into(), partition, offset: offset.into() });
        }
    }

    /// Answers every held request that can be answered now.
    pub(super) fn serve_groups(&mut self, ctx: &mut Ctx) {
        let mut groups = std::mem::take(&mut self.groups);
        for group in &mut groups {
            // The eager protocol: nobody reads until everybody has finished its batch and joined again.
            if group.rebalancing && group.members.iter().all(|(_, member)| matches!(member.waiting, Waiting::Join(_))) {
                (group.rebalancing, group.generation) = (false, group.generation + 1);
                if !group.members.is_empty() {
                    ctx.about(None).tell("kafka.rebalanced").with("members", group.members.len());
                }
            }
            for (node, member) in group.members.clone().iter() {
                if let Some(waiting) = self.answer(group, *node, &member.waiting, ctx) {
                    group.members.get_or_default(*node).waiting = waiting;
                }
            }
        }
        let members = groups.iter().flat_map(|group| group.members.iter());
        ctx.alarm(SESSIONS, members.filter_map(|(_, member)| member.expires).min());
        self.groups = groups;
    }

    fn answer(&self, group: &Group, node: NodeId, waiting: &Waiting, ctx: &mut Ctx) -> Option<Waiting> {
        let reply = match (waiting, group.rebalancing) {
            (Waiting::Join(caller), false) => {
                let own = (0..group.subscription.partitions).filter(|index| group.owner(*index) == Some(node));
                let positions = own.map(|index| self.committed(&group.subscription, index)).collect();
                caller.reply("assign", GroupAnswer::Assigned(group.generation, positions))
            }
            (Waiting::Poll(caller, _), true) => caller.reply("rejoin", GroupAnswer::Rejoin),
            (Waiting::Poll(caller, positions), false) => {
                return self
                    .deliver(group, node, positions, ctx)
                    .then(|| Waiting::Answered(*caller, positions.clone()));
            }
            _ => return None,
        };
        ctx.send(reply);
        Some(Waiting::No)
    }

    pub(super) fn committed(&self, subscription: &Subscription, index: u32) -> Position {
        let partition = subscription.partition(index);
        let offset = self.offsets.get(&subscription.group.into(), &partition) as u32;
        Position { leader_epoch: self.hosted(&partition).leader_epoch(), partition, offset }
    }

    fn deliver(&self, group: &Group, node: NodeId, positions: &[Position], ctx: &mut Ctx) -> bool {
        let (mut room, mut batches, mut orders) = (ctx.get(&MAX_POLL_RECORDS), Vec::new(), Vec::new());
        let mut key = "kafka.deliver";
        for position in positions {
            let hosted = self.hosted(&position.partition);
            let fetched = hosted.log.fetch(hosted.resume_at(position), room, group.subscription.isolation);
            for (offset, record) in fetched.clone().into_records() {
                orders.extend(record.payload.order());
                if hosted.log.verdict(offset) != Some(Verdict::Commit) {
                    key = "kafka.deliver-uncommitted";
                }
            }
            let count = fetched.entries.len() as u32;
            if count > 0 {
                room -= count;
                let (leader_epoch, offset) = (hosted.leader_epoch(), fetched.first + count);
                batches.push((Position { leader_epoch, offset, ..position.clone() }, fetched));
            }
        }
        if batches.is_empty() {
            return false;
        }
        let delivery = Delivery { group: group.subscription.group, generation: group.generation, batches };
        let is_news = group.subscription.is_stock() && !orders.is_empty();
        let message = Message::new(if is_news { "deliver" } else { "records" }, node, delivery);
        let message = if orders.is_empty() { message.housekeeping() } else { message.about_all(&orders) };
        let telling = ctx.send(message.noticed_if_lost(REQUEST_TIMEOUT));
        is_news.then(|| telling.tell(key));
        true
    }
}
