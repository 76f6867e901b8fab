//! The broker's background jobs that flush the commit log and save the readers' offsets.

use halfwheel_sim::kernel::{Ctx, Job};
use halfwheel_sim::time::SECOND;

use super::Broker;
use super::cursors::Reader;
use super::store::Queue;

pub(super) const FLUSH_FULL_PAGES: &str = "flush-full-pages";
pub(super) const FLUSH_ALL: &str = "flush-all";
pub(super) const SAVE_OFFSETS: &str = "save-offsets";
pub(super) const SAVE_LEVELS: &str = "save-levels";

/// `flushCommitLogLeastPages`: four pages of 4 KiB, taking a record as 256 bytes.
const RECORDS_WORTH_A_FLUSH: u32 = 64;

impl Broker {
    pub(super) fn start_persisting(ctx: &mut Ctx) {
        ctx.every(Job::new(FLUSH_FULL_PAGES, 500).in_background());
        ctx.every(Job::new(FLUSH_ALL, 10 * SECOND).in_background());
        ctx.every(Job::new(SAVE_OFFSETS, 5 * SECOND).first_after(10 * SECOND).in_background());
        ctx.every(Job::new(SAVE_LEVELS, 10 * SECOND).in_background());
    }

    pub(super) fn has_full_pages(&self) -> bool {
        self.disk.store.unflushed() >= RECORDS_WORTH_A_FLUSH
    }

    pub(super) fn flush_full_pages(&mut self) {
        if self.has_full_pages() {
            self.disk.store.flush();
        }
    }

    /// The cursors that a job would save: the delay levels' for [`SAVE_LEVELS`], and all others
    /// for [`SAVE_OFFSETS`].
    pub(super) fn unsaved_cursors(&self, job: &str) -> impl Iterator<Item = (Reader, u32)> {
        let saves_levels = job == SAVE_LEVELS;
        self.memory.cursors.iter().copied().filter(move |(reader, offset)| {
            let is_level = matches!(reader.queue, Queue::Level(_));
            is_level == saves_levels && self.disk.saved.get(reader) != Some(offset)
        })
    }

    pub(super) fn save_cursors(&mut self, job: &str) {
        for (reader, offset) in self.unsaved_cursors(job).collect::<Vec<_>>() {
            self.disk.saved.insert(reader, offset);
        }
    }

    /// Loads the saved cursors. One that is past the end of its queue goes back to that end.
    pub(super) fn load_cursors(&mut self) {
        for &(reader, saved) in self.disk.saved.iter() {
            self.memory.cursors.insert(reader, saved.min(self.disk.store.end(reader.queue)));
        }
    }
}
