//! Virtual time. A run starts at 0 and counts whole milliseconds.

/// An instant of true time, or a length of time.
pub type Millis = u64;

pub const SECOND: Millis = 1_000;
pub const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;

/// The longest duration and the latest instant that a scenario may name.
pub const MAX_DURATION: Millis = 30 * DAY;

/// The first of `first`, `first + period`, `first + 2·period`, … that is not before `earliest`.
pub fn next_on_grid(first: Millis, period: Millis, earliest: Millis) -> Millis {
    first + earliest.saturating_sub(first).div_ceil(period) * period
}
