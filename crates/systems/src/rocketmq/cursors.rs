//! How far each consumer group, and each of the broker's own services, has read each queue.

use halfwheel_sim::collections::Map;

use super::Broker;
use super::config::GroupId;
use super::store::Queue;

/// Who reads a queue: a consumer group, or else one of the broker's own services.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reader {
    pub queue: Queue,
    pub group: Option<GroupId>,
}

impl Reader {
    pub fn internal(queue: Queue) -> Self {
        Self { queue, group: None }
    }

    pub fn of(group: GroupId, queue: Queue) -> Self {
        Self { queue, group: Some(group) }
    }
}

/// The next offset that each reader will look at.
pub(super) type Cursors = Map<Reader, u32>;

impl Broker {
    pub(super) fn offset_of(&self, reader: Reader) -> u32 {
        self.memory.cursors.get(&reader).copied().unwrap_or(0)
    }

    /// How far the broker's own service has read one of its internal queues.
    pub(super) fn cursor(&self, queue: Queue) -> u32 {
        self.offset_of(Reader::internal(queue))
    }

    pub(super) fn move_cursor(&mut self, reader: Reader, offset: u32) {
        if offset != self.offset_of(reader) {
            self.memory.cursors.insert(reader, offset);
        }
    }

    pub(super) fn has_unread(&self, queue: Queue) -> bool {
        self.cursor(queue) < self.disk.store.end(queue)
    }
}
