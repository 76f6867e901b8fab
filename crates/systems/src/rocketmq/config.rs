//! A broker's configuration, and the real defaults.

use halfwheel_sim::cast::{NodeId, Role};
use halfwheel_sim::time::{HOUR, MINUTE, Millis, SECOND};

use super::Cluster;
use super::store::Queue;
use super::tags::TagFilter;

pub const DEFAULT_CHECK_TIMEOUT: Millis = 6 * SECOND;
pub const DEFAULT_CHECK_MAX: u32 = 15;
pub const DEFAULT_QUEUES: u8 = 4;
pub const DEFAULT_MAX_RETRIES: u32 = 16;
pub const DEFAULT_CONSUME_TIMEOUT: Millis = 15 * MINUTE;
pub const DEFAULT_FILE_RESERVED_TIME: Millis = 72 * HOUR;
pub const DEFAULT_DELAY_LEVELS_IN_SECONDS: [Millis; 18] =
    [1, 5, 10, 30, 60, 120, 180, 240, 300, 360, 420, 480, 540, 600, 1_200, 1_800, 3_600, 7_200];
/// The slots of the timer wheel that can be used: `slotsTotal` less `TIMER_BLANK_SLOTS`.
pub const TIMER_SLOTS: i64 = 604_800 - 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    V4,
    V5,
}

impl Version {
    pub fn default_check_interval(self) -> Millis {
        match self {
            Self::V4 => MINUTE,
            Self::V5 => 30 * SECOND,
        }
    }
}

pub struct BrokerConfig {
    pub cluster: Cluster,
    pub version: Version,
    /// `flushDiskType = SYNC_FLUSH`
    pub flushes_synchronously: bool,
    /// `brokerRole = SYNC_MASTER`
    pub replicates_synchronously: bool,
    pub topics: Vec<TopicConfig>,
    pub groups: Vec<GroupConfig>,
    pub transactions: TransactionConfig,
    /// `messageDelayLevel`
    pub delay_levels: Vec<Millis>,
    /// The timer store. Without one, as with `timerWheelEnable = false`, timer messages are
    /// refused.
    pub timer: Option<TimerConfig>,
    /// The clean-up of log files. Without it the broker never leaves its first file, and so deletes
    /// nothing.
    pub retention: Option<RetentionConfig>,
    /// Whether the panels lead with the delay levels.
    pub shows_delay_levels: bool,
    /// Whether the panels include the commit log, which otherwise only repeats the topics.
    pub shows_commit_log: bool,
}

pub struct TopicConfig {
    pub name: &'static str,
    pub queues: u8,
}

/// A consumer group, whose members are the nodes of one role.
pub struct GroupConfig {
    pub name: &'static str,
    pub consumers: Role,
    /// How many instances are connected at time 0.
    pub members: u32,
    pub topics: Vec<&'static str>,
    /// `%RETRY%` and `%DLQ%`, each followed by the group's name.
    pub retry_topic: &'static str,
    pub dead_letter_topic: &'static str,
    /// `maxReconsumeTimes`
    pub max_retries: u32,
    /// `consumeThreadMin`
    pub threads: u32,
    /// `consumeTimeout`, which only a concurrent listener has.
    pub consume_timeout: Millis,
    /// Whether the listener is a `MessageListenerOrderly`.
    pub is_orderly: bool,
    /// What each instance subscribes to. The last entry holds for any further instances.
    pub tags: Vec<TagFilter>,
}

impl GroupConfig {
    pub(super) fn tags_of(&self, consumer: NodeId) -> &TagFilter {
        &self.tags[usize::from(consumer.instance).min(self.tags.len() - 1)]
    }
}

pub struct TransactionConfig {
    /// The roles in the producer group, in the order that checks rotate over them.
    pub producers: Vec<Role>,
    /// `transactionCheckInterval`
    pub check_interval: Millis,
    /// `transactionTimeOut`
    pub check_timeout: Millis,
    /// `transactionCheckMax`
    pub check_max: u32,
    /// `CHECK_IMMUNITY_TIME_IN_SECONDS`, which the producer group sets on every half message.
    pub immunity: Option<Millis>,
    /// The roles whose producers know no broker until their first send: those of 5.x without `setTopics`.
    pub without_route: Vec<Role>,
}

#[derive(Clone, Copy)]
pub struct TimerConfig {
    /// `timerPrecisionMs`
    pub precision: i64,
    /// `timerMaxDelaySec`, in milliseconds.
    pub max_delay: i64,
    /// `timerRollWindowSlot`
    pub roll_window: i64,
    /// `recallMessageEnable`
    pub allows_recall: bool,
}

#[derive(Clone, Copy)]
pub struct RetentionConfig {
    /// How long the broker's traffic takes to fill `mappedFileSizeCommitLog`.
    pub file_fills_in: i64,
    /// `fileReservedTime`
    pub reserved_time: i64,
    /// `deleteWhen`, as the time since midnight. A run begins at midnight.
    pub delete_when: i64,
    /// How full the disk is, in percent.
    pub disk_used: u32,
}

/// A consumer group, by its place in [`BrokerConfig::groups`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct GroupId(u8);

impl BrokerConfig {
    /// The real defaults, with no topic and no client.
    pub fn new(cluster: Cluster, version: Version) -> Self {
        let transactions = TransactionConfig {
            producers: Vec::new(),
            check_interval: version.default_check_interval(),
            check_timeout: DEFAULT_CHECK_TIMEOUT,
            check_max: DEFAULT_CHECK_MAX,
            immunity: None,
            without_route: Vec::new(),
        };
        Self {
            cluster,
            version,
            flushes_synchronously: false,
            replicates_synchronously: false,
            topics: Vec::new(),
            groups: Vec::new(),
            transactions,
            delay_levels: DEFAULT_DELAY_LEVELS_IN_SECONDS.map(|seconds| seconds * SECOND).into(),
            timer: None,
            retention: None,
            shows_delay_levels: false,
            shows_commit_log: false,
        }
    }

    pub(super) fn topic_index(&self, name: &str) -> u8 {
        let index = self.topics.iter().position(|topic| topic.name == name);
        index.expect("the topic is in the broker's configuration") as u8
    }

    pub(super) fn queues_of(&self, topic: &str) -> impl Iterator<Item = Queue> + use<> {
        let topic = self.topic_index(topic);
        (0..self.topics[usize::from(topic)].queues).map(move |id| Queue::Topic { topic, id })
    }

    pub(super) fn group_ids(&self) -> impl Iterator<Item = GroupId> + use<> {
        (0..self.groups.len() as u8).map(GroupId)
    }

    pub(super) fn group(&self, GroupId(index): GroupId) -> &GroupConfig {
        &self.groups[usize::from(index)]
    }

    /// The groups that consume from a queue.
    pub(super) fn readers_of(&self, queue: Queue) -> impl Iterator<Item = &GroupConfig> {
        let reads = move |id: &GroupId| match queue {
            Queue::Topic { topic, .. } => {
                self.group(*id).topics.contains(&self.topics[usize::from(topic)].name)
            }
            _ => queue == Queue::Retry(*id),
        };
        self.group_ids().filter(reads).map(|id| self.group(id))
    }

    pub(super) fn group_of(&self, consumers: Role) -> Option<GroupId> {
        self.group_ids().find(|group| self.group(*group).consumers == consumers)
    }
}
