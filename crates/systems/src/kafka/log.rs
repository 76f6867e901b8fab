//! One partition: its records and markers, and what its leader remembers about each producer.

use halfwheel_sim::collections::{Log, Map};

use super::wire::{Marker, ProducerId};
use super::{Batch, ErrorCode, Fetched, Isolation, Payload, Session, TransactionResult};

/// How many of a producer's latest batches a retry can be recognised among.
const BATCHES_REMEMBERED: usize = 5;

#[derive(Clone, Hash)]
pub enum LogEntry {
    Record(Record),
    Marker(Marker),
}

/// A payload with the header of its [`Batch`].
#[derive(Clone, Hash)]
pub struct Record {
    pub session: Session,
    sequence: Option<u32>,
    pub transaction: Option<u32>,
    pub payload: Payload,
}

impl LogEntry {
    pub fn record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    pub fn session(&self) -> Session {
        let (Self::Record(Record { session, .. }) | Self::Marker(Marker { session, .. })) = self;
        *session
    }
}

#[derive(Clone, Copy, Hash)]
struct BatchMetadata {
    sequence: u32,
    count: u32,
    offset: u32,
}

#[derive(Clone, Default, Hash)]
struct ProducerState {
    epoch: u32,
    batches: Vec<BatchMetadata>,
    coordinator_epoch: u32,
    last_marker: Option<u32>,
}

#[derive(Clone, Copy, Hash)]
struct AbortedTransaction {
    producer: ProducerId,
    first: u32,
    marker: u32,
}

/// The offset at which a batch has been appended, now or by an earlier try.
pub(super) enum AppendResult {
    Appended(u32),
    Duplicate(u32),
}

#[derive(Clone, Default, Hash)]
pub struct PartitionLog {
    entries: Log<LogEntry>,
    /// How much of the log every in-sync replica has. With no other replica, that is all of it.
    replicated: Option<u32>,
    producers: Map<ProducerId, ProducerState>,
    /// The first offset of each open transaction.
    open: Map<ProducerId, u32>,
    /// The same offsets in order, for the last stable offset.
    open_offsets: Map<u32, ()>,
    aborted: Log<AbortedTransaction>,
}

impl PartitionLog {
    pub fn entries(&self) -> &Log<LogEntry> {
        &self.entries
    }

    pub fn end(&self) -> u32 {
        self.entries.end()
    }

    pub fn high_watermark(&self) -> u32 {
        self.replicated.unwrap_or(self.end())
    }

    /// From now on a record is committed only by [`Self::advance_high_watermark`].
    pub(super) fn await_followers(&mut self) {
        self.replicated = Some(self.end());
    }

    pub(super) fn advance_high_watermark(&mut self, to: u32) {
        self.replicated = self.replicated.max(Some(to.min(self.end())));
    }

    pub fn last_stable_offset(&self) -> u32 {
        self.open_offsets.first().map_or(u32::MAX, |(first, ())| *first).min(self.high_watermark())
    }

    pub fn end_for(&self, isolation: Isolation) -> u32 {
        match isolation {
            Isolation::ReadCommitted => self.last_stable_offset(),
            Isolation::ReadUncommitted => self.high_watermark(),
        }
    }

    /// Whether this session has a transaction open here. One of an older epoch, whose marker is
    /// late, does not count.
    pub(super) fn is_open_for(&self, Session { producer, epoch }: Session) -> bool {
        self.open.contains(&producer)
            && self.producers.get(&producer).is_some_and(|known| known.epoch == epoch)
    }

    pub(super) fn last_marker(&self, producer: ProducerId) -> Option<u32> {
        self.producers.get(&producer)?.last_marker
    }

    /// How the transaction of the record at this offset has ended, if it has. A plain record counts
    /// as committed.
    pub fn result(&self, offset: u32) -> Option<TransactionResult> {
        let producer = self.entries[offset].session().producer;
        if self.open.get(&producer).is_some_and(|first| *first <= offset) {
            return None;
        }
        let aborted =
            self.aborted_between(offset, offset + 1).any(|aborted| aborted.producer == producer);
        Some(if aborted { TransactionResult::Abort } else { TransactionResult::Commit })
    }

    fn aborted_between(&self, from: u32, to: u32) -> impl Iterator<Item = &AbortedTransaction> {
        let ended_since =
            self.aborted.iter().rev().take_while(move |aborted| aborted.marker >= from);
        ended_since.filter(move |aborted| aborted.first < to)
    }

    /// Reads up to `max_entries`, aborted ones included: leaving those out is the reader's job.
    pub fn fetch(&self, from: u32, max_entries: u32, isolation: Isolation) -> Fetched {
        let to = self.end_for(isolation).min(from.saturating_add(max_entries));
        let aborts =
            self.aborted_between(from, to).filter(|_| isolation == Isolation::ReadCommitted);
        Fetched {
            first: from,
            entries: (from..to).map(|offset| self.entries[offset].clone()).collect(),
            aborted: aborts.map(|aborted| (aborted.producer, aborted.first)).collect(),
        }
    }

    /// All that a reader is handed if it starts at offset 0.
    pub fn read(&self, isolation: Isolation) -> Vec<(u32, Record)> {
        self.fetch(0, u32::MAX, isolation).into_records()
    }

    pub(super) fn check_epoch(&self, session: Session) -> Result<(), ErrorCode> {
        let stale =
            self.producers.get(&session.producer).is_some_and(|known| session.epoch < known.epoch);
        if stale { Err(ErrorCode::StaleEpoch) } else { Ok(()) }
    }

    /// Appends a batch unless it is stale, a duplicate or out of sequence. `starts_at_zero` is the
    /// rule of v2 transactions for a producer that the partition does not know.
    pub(super) fn append(
        &mut self,
        batch: &Batch,
        starts_at_zero: bool,
    ) -> Result<AppendResult, ErrorCode> {
        let &Batch { session, sequence, transaction, ref records } = batch;
        self.check_epoch(session)?;
        if let Some(sequence) = sequence {
            let known = self.producers.get(&session.producer);
            let batches = known
                .filter(|known| known.epoch == session.epoch)
                .map_or(&[][..], |known| &known.batches);
            let same = |old: &&BatchMetadata| {
                (old.sequence, old.count as usize) == (sequence, records.len())
            };
            if let Some(original) = batches.iter().find(same) {
                return Ok(AppendResult::Duplicate(original.offset));
            }
            let expected = batches.last().map_or(0, |last| last.sequence + last.count);
            if sequence != expected && (known.is_some() || starts_at_zero) {
                return Err(ErrorCode::OutOfOrder);
            }
        }
        let offset = self.end();
        for payload in records.iter().cloned() {
            self.apply(LogEntry::Record(Record { session, sequence, transaction, payload }));
        }
        Ok(AppendResult::Appended(offset))
    }

    /// Appends a marker and returns its offset, or nothing if it is stale. Where every transaction
    /// ends with a new epoch, a marker cannot be meant for a transaction that is open in the
    /// marker's own epoch.
    pub(super) fn append_marker(&mut self, marker: &Marker, bumps_epoch: bool) -> Option<u32> {
        let Session { producer, epoch } = marker.session;
        let stale = self.producers.get(&producer).is_some_and(|known| {
            epoch < known.epoch
                || marker.coordinator_epoch < known.coordinator_epoch
                || (bumps_epoch && self.is_open_for(marker.session))
        });
        if stale {
            return None;
        }
        Some(self.apply(LogEntry::Marker(marker.clone())))
    }

    /// Cuts the log at `end`, and rebuilds the producers' state from what is left.
    pub(super) fn truncate(&mut self, end: u32) {
        if end >= self.end() {
            return;
        }
        let before = std::mem::take(self);
        self.replicated = before.replicated.map(|replicated| replicated.min(end));
        for entry in before.entries.iter().take(end as usize) {
            self.apply(entry.clone());
        }
    }

    pub(super) fn apply(&mut self, entry: LogEntry) -> u32 {
        let offset = self.end();
        let Session { producer, epoch } = entry.session();
        let state = self.producers.get_or_default(producer);
        if state.epoch != epoch {
            state.epoch = epoch;
            state.batches.clear();
        }
        match &entry {
            LogEntry::Record(record) => {
                match (record.sequence, state.batches.last_mut()) {
                    (Some(sequence), Some(last)) if last.sequence == sequence => last.count += 1,
                    (Some(sequence), _) => {
                        state.batches.push(BatchMetadata { sequence, count: 1, offset })
                    }
                    (None, _) => {}
                }
                if state.batches.len() > BATCHES_REMEMBERED {
                    state.batches.remove(0);
                }
                if record.transaction.is_some() && !self.open.contains(&producer) {
                    self.open.insert(producer, offset);
                    self.open_offsets.insert(offset, ());
                }
            }
            LogEntry::Marker(marker) => {
                state.coordinator_epoch = marker.coordinator_epoch;
                state.last_marker = Some(offset);
                if let Some(first) = self.open.remove(&producer) {
                    self.open_offsets.remove(&first);
                    if marker.result == TransactionResult::Abort {
                        self.aborted.push(AbortedTransaction { producer, first, marker: offset });
                    }
                }
            }
        }
        self.entries.push(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batch(epoch: u32, sequence: u32) -> Batch {
        let session = Session { producer: ProducerId::Transactional(7), epoch };
        Batch { session, sequence: Some(sequence), ..Batch::bare(Payload::Value("x".into())) }
    }

    #[test]
    fn a_retry_is_recognised_among_the_last_five_batches_only() {
        let mut log = PartitionLog::default();
        for sequence in 0..6 {
            assert!(log.append(&batch(0, sequence), false).is_ok());
        }
        assert!(matches!(log.append(&batch(0, 1), false), Ok(AppendResult::Duplicate(1))));
        assert!(matches!(log.append(&batch(0, 0), false), Err(ErrorCode::OutOfOrder)));
        assert_eq!(log.high_watermark(), 6);
    }

    #[test]
    fn sequences_leave_no_gap_and_restart_with_the_epoch() {
        let mut log = PartitionLog::default();
        assert!(matches!(log.append(&batch(0, 3), true), Err(ErrorCode::OutOfOrder)));
        assert!(matches!(log.append(&batch(0, 3), false), Ok(AppendResult::Appended(0))));
        assert!(matches!(log.append(&batch(0, 5), false), Err(ErrorCode::OutOfOrder)));
        assert!(matches!(log.append(&batch(1, 4), false), Err(ErrorCode::OutOfOrder)));
        assert!(matches!(log.append(&batch(1, 0), false), Ok(AppendResult::Appended(1))));
        assert!(matches!(log.append(&batch(0, 4), false), Err(ErrorCode::StaleEpoch)));
    }
}
