//! The broker as the coordinator of its groups: it commits offsets, ends rebalances and answers
//! fetches.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Ctx, Envelope, Input};

use super::group::{
    Delivery, Group, GroupRequest, GroupResponse, MemberRequest, PendingRequest, Position, SESSIONS,
};
use super::{Event, Leader, OffsetCommit, REQUEST_TIMEOUT, Subscription, TransactionResult};

impl Leader {
    pub(super) fn coordinate_groups(&mut self, input: Input, ctx: &mut Ctx) {
        for group in &mut self.groups {
            group.handle(input, ctx);
        }
        if let Input::Message(envelope) = input
            && let Some(GroupRequest {
                group,
                generation,
                request: MemberRequest::Commit(positions),
            }) = envelope.get()
        {
            self.commit(group, *generation, positions, envelope.from, ctx);
        }
    }

    fn commit(
        &mut self,
        name: &str,
        generation: u32,
        positions: &[Position],
        from: NodeId,
        ctx: &mut Ctx,
    ) {
        let accepts = |group: &Group| {
            group.subscription.group == name
                && group.generation == generation
                && group.members.contains(&from)
        };
        if !self.groups.iter().any(accepts) {
            ctx.emit(&Event::CommitFailed { member: from });
            return;
        }
        self.note_change();
        for position in positions {
            let partition = position.partition.clone();
            let offset = self.replica(&position.partition).resume_at(position);
            self.offsets
                .commit(0, &OffsetCommit { group: name.into(), partition, offset: offset.into() });
        }
    }

    /// Answers every held request that can be answered now.
    pub(super) fn serve_groups(&mut self, ctx: &mut Ctx) {
        let mut groups = std::mem::take(&mut self.groups);
        for group in &mut groups {
            if group.can_finish_rebalance() {
                self.note_change();
                group.rebalancing = false;
                group.generation += 1;
                if !group.members.is_empty() {
                    ctx.about(None).emit(&Event::Rebalanced { members: group.members.len() });
                }
            }
            for (node, member) in group.members.clone().iter() {
                if let Some(pending) = self.try_complete(group, *node, &member.pending, ctx) {
                    group.members.get_or_default(*node).pending = pending;
                }
            }
        }
        ctx.alarm(SESSIONS, groups.iter().filter_map(Group::next_deadline).min());
        self.groups = groups;
    }

    /// Answers a member's held request if it can, and then returns what takes the request's place.
    fn try_complete(
        &self,
        group: &Group,
        node: NodeId,
        pending: &PendingRequest,
        ctx: &mut Ctx,
    ) -> Option<PendingRequest> {
        let reply = match (pending, group.rebalancing) {
            (PendingRequest::Join(caller), false) => {
                let own = (0..group.subscription.partitions)
                    .filter(|index| group.owner(*index) == Some(node));
                let positions =
                    own.map(|index| self.committed(&group.subscription, index)).collect();
                caller.reply("assign", GroupResponse::Assigned(group.generation, positions))
            }
            (PendingRequest::Poll(caller, _), true) => {
                caller.reply("rejoin", GroupResponse::Rejoin)
            }
            (PendingRequest::Poll(caller, positions), false) => {
                if !self.deliver(group, node, positions, ctx) {
                    return None;
                }
                return Some(PendingRequest::Answered(*caller, positions.clone()));
            }
            _ => return None,
        };
        ctx.send(reply);
        Some(PendingRequest::None)
    }

    /// The group's committed position in one partition of its topic.
    pub(super) fn committed(&self, subscription: &Subscription, index: u32) -> Position {
        let partition = subscription.partition(index);
        let offset = self.offsets.get(&subscription.group.into(), &partition) as u32;
        Position { leader_epoch: self.replica(&partition).leader_epoch(), partition, offset }
    }

    /// Sends a member what lies past its positions. Returns whether there was anything.
    fn deliver(&self, group: &Group, node: NodeId, positions: &[Position], ctx: &mut Ctx) -> bool {
        let mut room = group.subscription.max_poll_records;
        let mut batches = Vec::new();
        let mut keys = Vec::new();
        let mut has_uncommitted = false;
        for position in positions {
            let replica = self.replica(&position.partition);
            let fetched =
                replica.log.fetch(replica.resume_at(position), room, group.subscription.isolation);
            for (offset, record) in fetched.clone().into_records() {
                keys.extend(record.payload.key());
                has_uncommitted |= replica.log.result(offset) != Some(TransactionResult::Commit);
            }
            let count = fetched.entries.len() as u32;
            if count > 0 {
                room -= count;
                let leader_epoch = replica.leader_epoch();
                let offset = fetched.first + count;
                batches.push((Position { leader_epoch, offset, ..position.clone() }, fetched));
            }
        }
        if batches.is_empty() {
            return false;
        }
        let delivery =
            Delivery { group: group.subscription.group, generation: group.generation, batches };
        if keys.is_empty() {
            ctx.send(
                Envelope::new("records", node, delivery)
                    .housekeeping()
                    .noticed_if_lost(REQUEST_TIMEOUT),
            );
        } else {
            let envelope = Envelope::new(group.subscription.deliver_name, node, delivery);
            ctx.send(envelope.about_all(&keys).noticed_if_lost(REQUEST_TIMEOUT));
            ctx.annotate(&Event::Delivered { group: group.subscription.group, has_uncommitted });
        }
        true
    }
}
