//! The outcome of a Kafka scenario.

use halfwheel_sim::cast::Roster;
use halfwheel_systems::kafka::{Isolation, LogEntry, OffsetCommit, Payload, Replica, Thrown};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

#[derive(Clone, Debug, PartialEq)]
pub struct KafkaReport {
    pub calls: Vec<CallReport>,
    pub partitions: Vec<PartitionReport>,
    pub offsets: Vec<OffsetReport>,
    /// The processor's inputs, if there is one.
    pub inputs: Vec<InputReport>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallReport {
    /// The run ended first, or the producer was down or crashed.
    Unfinished,
    Returned,
    Threw(Thrown),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PartitionReport {
    pub name: String,
    pub high_watermark: u32,
    pub last_stable_offset: u32,
    pub log: Vec<EntryReport>,
    pub read_committed: Vec<String>,
    pub read_uncommitted: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EntryReport {
    pub offset: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub marker: Option<&'static str>,
    pub epoch: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OffsetReport {
    pub group: String,
    pub partition: String,
    pub offset: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InputReport {
    pub id: String,
    /// The input's outputs, as a `read_committed` reader counts them.
    pub outputs: u32,
    pub side_effects: u32,
}

impl KafkaReport {
    pub(crate) fn add_to<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("calls", &self.calls)?;
        map.serialize_entry("partitions", &self.partitions)?;
        map.serialize_entry("offsets", &self.offsets)?;
        if self.inputs.is_empty() { Ok(()) } else { map.serialize_entry("inputs", &self.inputs) }
    }
}

impl Serialize for CallReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let thrown = if let Self::Threw(thrown) = self { Some(thrown) } else { None };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("error", &thrown.map(|thrown| thrown.class.name))?;
        if let Some(cause) = thrown.and_then(|thrown| thrown.cause) {
            map.serialize_entry("cause", cause.name)?;
        }
        if *self == Self::Unfinished {
            map.serialize_entry("unfinished", &true)?;
        }
        map.end()
    }
}

impl PartitionReport {
    pub(super) fn of(Replica { name, log, .. }: &Replica, roster: &Roster) -> Self {
        let value = |payload: &Payload| match payload {
            Payload::Value(value) => value.to_string(),
            _ => payload.key().map(|input| roster.label(input)).unwrap_or_default(),
        };
        let read = |isolation| {
            log.read(isolation).iter().map(|(_, record)| value(&record.payload)).collect()
        };
        let entries = (0..).zip(log.entries().iter()).map(|(offset, entry)| {
            let (value, marker) = match entry {
                LogEntry::Record(record) => (Some(value(&record.payload)), None),
                LogEntry::Marker(marker) => (None, Some(marker.result.name())),
            };
            EntryReport { offset, value, marker, epoch: entry.session().epoch }
        });
        Self {
            name: name.to_string(),
            high_watermark: log.high_watermark(),
            last_stable_offset: log.last_stable_offset(),
            log: entries.collect(),
            read_committed: read(Isolation::ReadCommitted),
            read_uncommitted: read(Isolation::ReadUncommitted),
        }
    }
}

impl From<OffsetCommit> for OffsetReport {
    fn from(OffsetCommit { group, partition, offset }: OffsetCommit) -> Self {
        Self { group: group.to_string(), partition: partition.to_string(), offset }
    }
}
