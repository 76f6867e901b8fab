//! The log of commits, and the replica that follows it.

use halfwheel_sim::collections::{Log, Map};
use halfwheel_sim::kernel::{Ctx, Envelope, Peek, Unkeyed};
use halfwheel_sim::time::Millis;

use super::config::ReplicaConfig;
use super::event::Event;
use super::locks::RowKey;
use super::server::Database;
use super::transaction::position_of;
use super::{Row, Table};

pub(super) const REPLICATE: &str = "replicate";

#[derive(Clone, Hash)]
pub(super) struct Commit {
    pub at: Millis,
    pub changes: Vec<LoggedChange>,
}

#[derive(Clone, Copy, Hash)]
pub(super) struct LoggedChange {
    pub key: RowKey,
    pub row: Option<Row>,
    pub is_insert: bool,
}

#[derive(Clone, Default, Hash)]
pub(super) struct ChangeLog {
    commits: Log<Commit>,
    /// The commits before this position went with the disk. Positions go on counting.
    first_kept: u32,
    /// For each table, the position after the last commit that inserted into it.
    last_inserts: Map<usize, u32>,
    /// The position up to which commits have been sent to the replica.
    sent: u32,
    /// The furthest that `sent` has been, so that no commit is reported twice.
    reported: Unkeyed<u32>,
}

/// Commits for the replica, from this position on.
#[derive(Hash)]
pub(super) struct Commits(u32, Vec<Commit>);

impl ChangeLog {
    pub fn append(&mut self, commit: Commit) {
        for change in commit.changes.iter().filter(|change| change.is_insert) {
            self.last_inserts.insert(change.key.0, self.commits.end() + 1);
        }
        self.commits.push(commit);
    }

    pub fn lose(&mut self) {
        self.first_kept = self.commits.end();
        self.last_inserts.clear();
    }

    fn since(&self, position: u32) -> impl Iterator<Item = (u32, &Commit)> {
        (position.max(self.first_kept)..self.commits.end())
            .map(|position| (position, &self.commits[position]))
    }

    pub fn inserts(&self, table: usize, position: u32) -> impl Iterator<Item = (u64, Row)> {
        self.since(position).flat_map(move |(position, commit)| {
            let inserts = commit
                .changes
                .iter()
                .filter(move |change| change.is_insert && change.key.0 == table);
            inserts.filter_map(move |change| Some((u64::from(position) + 1, change.row?)))
        })
    }
}

impl Database {
    /// Whether a commit from this position of the log on has inserted into a table.
    pub fn has_logged_insert(&self, table: &Table, position: u32) -> bool {
        let last =
            position_of(&self.tables, table).and_then(|table| self.log.last_inserts.get(&table));
        last.is_some_and(|last| *last > position)
    }

    /// When the next commit is due to go to the replica, if that can be reached.
    pub(super) fn next_replication(&self, peek: &Peek) -> Option<Millis> {
        let ReplicaConfig { role, lag } = self.config.replica?;
        peek.reachable::<Self>(role.first())?;
        self.log.since(self.log.sent).next().map(|(_, next)| next.at + lag)
    }

    pub(super) fn replicate(&mut self, ctx: &mut Ctx) {
        let Some(ReplicaConfig { role, lag }) = self.config.replica else { return };
        let due =
            self.log.since(self.log.sent).take_while(|(_, commit)| commit.at + lag <= ctx.now());
        let commits: Vec<_> = due.map(|(_, commit)| commit.clone()).collect();
        let first = self.log.sent.max(self.log.first_kept);
        self.log.sent = first + commits.len() as u32;
        let news = (first..).zip(&commits).filter(|(position, _)| *position >= *self.log.reported);
        let entity =
            news.flat_map(|(_, commit)| &commit.changes).find_map(|change| change.row?.entity);
        *self.log.reported = self.log.sent.max(*self.log.reported);
        ctx.about(entity)
            .send(Envelope::new("replicate", role.first(), Commits(first, commits)).housekeeping());
        if entity.is_some() {
            ctx.annotate(&Event::Replicated { lag });
        }
    }

    /// After any break in the connection the primary starts again, and the replica skips what it has.
    pub(super) fn restart_replication(&mut self) {
        self.log.sent = 0;
    }

    pub(super) fn apply(&mut self, Commits(first, commits): &Commits) {
        for (position, commit) in (*first..).zip(commits) {
            if position >= self.applied {
                self.applied = position + 1;
                for change in &commit.changes {
                    self.tables[change.key.0].commit(change.key.1, change.row);
                }
            }
        }
    }
}
