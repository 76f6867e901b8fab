//! What Redis reports.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A command has found that its key expired at this time, by the server's clock.
    KeyExpired {
        at: i64,
    },
    /// A script has put back a member whose lease had run out.
    LeaseExpired,
    SnapshotSaved,
    /// The last failure took writes that were not yet on disk.
    WritesLost {
        writes: usize,
        is_append_only: bool,
    },
}
