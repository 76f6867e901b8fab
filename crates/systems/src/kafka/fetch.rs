//! What a consumer gets from a partition, and how it leaves out markers and aborted records.

use halfwheel_sim::choices;

use super::log::Record;
use super::wire::ProducerId;
use super::{LogEntry, Name};

choices! {
    pub enum Isolation { ReadUncommitted = "read-uncommitted", ReadCommitted = "read-committed" }
}

/// A request for up to `most` entries of a partition, which is answered with [`Fetched`].
#[derive(Clone, Hash)]
pub struct Fetch {
    pub partition: Name,
    pub from: u32,
    pub most: u32,
    pub isolation: Isolation,
}

#[derive(Clone, Hash)]
pub struct Fetched {
    pub first: u32,
    pub entries: Vec<LogEntry>,
    /// The producer and first offset of each aborted transaction that overlaps the entries.
    pub aborted: Vec<(ProducerId, u32)>,
}

impl Fetched {
    /// The consumer's filter: a producer's records are skipped from the start of an aborted
    /// transaction to its marker.
    pub fn into_records(mut self) -> Vec<(u32, Record)> {
        let mut records = Vec::new();
        for (offset, entry) in (self.first..).zip(self.entries) {
            let producer = entry.session().producer;
            let covers =
                |&(aborted, first): &(ProducerId, u32)| aborted == producer && first <= offset;
            match entry {
                LogEntry::Marker(_) => self.aborted.retain(|pair| !covers(pair)),
                LogEntry::Record(record)
                    if record.transaction.is_some() && self.aborted.iter().any(covers) => {}
                LogEntry::Record(record) => records.push((offset, record)),
            }
        }
        records
    }
}
