//! How long things take on screen, in real milliseconds at normal speed.

use halfwheel_sim::time::Millis;

use crate::markup::text_width;

/// A beat stays long enough for its sentence to be read.
pub fn dwell(sentence: &str) -> u32 {
    (900 + 45 * text_width(sentence, 1) as u32).min(4_500)
}

/// A gap in time, crossed while the clock and the wheel visibly run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    from: Millis,
    to: Millis,
    /// How much of the gap is played. The rest is whole turns of the wheel, skipped in the middle.
    played: Millis,
    pub takes: u32,
}

impl Crossing {
    /// `turn` is how long the wheel on screen takes to go round. Its pointer never exceeds a turn a
    /// second.
    pub fn new(from: Millis, to: Millis, turn: Option<Millis>) -> Self {
        let length = to - from;
        let played =
            turn.filter(|turn| length > 3 * turn).map_or(length, |turn| 2 * turn + length % turn);
        let for_the_pointer = turn.map_or(0, |turn| played * 1_000 / turn + 1);
        let usual = (length / 8).clamp(500, if turn.is_some() { 2_400 } else { 1_400 });
        Self { from, to, played, takes: usual.max(for_the_pointer) as u32 }
    }

    /// The simulated time after this much real time.
    pub fn time_after(&self, elapsed: u32) -> Millis {
        let done = self.played * Millis::from(elapsed.min(self.takes)) / Millis::from(self.takes);
        if done * 2 < self.played { self.from + done } else { self.to - (self.played - done) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_skips_whole_turns_and_keeps_the_pointer_under_a_turn_a_second() {
        let turn = 20_000;
        let crossing = Crossing::new(5_000, 910_000, Some(20_000));
        assert_eq!((crossing.time_after(0), crossing.time_after(crossing.takes)), (5_000, 910_000));
        for elapsed in 0..crossing.takes {
            assert!(
                (crossing.time_after(elapsed + 1) - crossing.time_after(elapsed)) % turn
                    <= turn / 1_000
            );
        }
    }
}
