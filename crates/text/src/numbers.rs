//! Counts, instants and lengths of time as people read them.

use halfwheel_view::Millis;

use crate::Words;

const SECOND: Millis = 1_000;
const MINUTE: Millis = 60 * SECOND;
const HOUR: Millis = 60 * MINUTE;
const DAY: Millis = 24 * HOUR;

impl Words {
    /// A length of time in its two largest units: `50 ms`, `1.5 s`, `4 min 30 s`, `70 h`.
    pub fn duration(&self, millis: i64) -> String {
        let sign = if millis < 0 { "−" } else { "" };
        let length = millis.unsigned_abs();
        let amount =
            |count: &dyn ToString, unit: &str| format!("{} {}", count.to_string(), self.get(unit));
        let two = |large: u64, large_name, small: u64, small_name| {
            let rounded = (length + small / 2) / small * small;
            let whole = rounded / large;
            let part = rounded % large / small;
            let whole = amount(&whole, large_name);
            if part == 0 { whole } else { format!("{whole} {}", amount(&part, small_name)) }
        };
        let tenths = (length + 50) / 100;
        let text = match length {
            0 => amount(&0, "unit.s"),
            1..SECOND => amount(&length, "unit.ms"),
            _ if length < 2 * MINUTE && length != MINUTE => match tenths % 10 {
                0 => amount(&(tenths / 10), "unit.s"),
                tenth => amount(&format!("{}.{tenth}", tenths / 10), "unit.s"),
            },
            _ if length < HOUR && (length + 500) % MINUTE < SECOND => {
                two(MINUTE, "unit.minutes", SECOND, "unit.s")
            }
            _ if length < HOUR => two(MINUTE, "unit.min", SECOND, "unit.s"),
            _ if length < 4 * DAY => two(HOUR, "unit.h", MINUTE, "unit.min"),
            _ => two(DAY, "unit.d", HOUR, "unit.h"),
        };
        format!("{sign}{text}")
    }
}

/// Formats a number with its thousands apart.
pub fn count(number: u64) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1_000), number % 1_000),
    }
}

/// An instant as a stopwatch shows it: `00:31.0`, or `4:45:40` past an hour.
pub fn clock(millis: i64) -> String {
    let sign = if millis < 0 { "−" } else { "" };
    let time = millis.unsigned_abs();
    let minutes = time % HOUR / MINUTE;
    let seconds = time % MINUTE / SECOND;
    match time / HOUR {
        0 => format!("{sign}{minutes:02}:{seconds:02}.{}", time % SECOND / 100),
        hours => format!("{sign}{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// An instant to the millisecond where it has any, since a tick or a hop may be that short.
pub fn exact_clock(millis: i64) -> String {
    let time = millis.unsigned_abs();
    match (time < HOUR, time % 100, time % 1_000) {
        (true, 0, _) | (false, _, 0) => clock(millis),
        (true, rest, _) => format!("{}{rest:02}", clock(millis)),
        (false, _, rest) => format!("{}.{rest:03}", clock(millis)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lang;

    #[test]
    fn durations_read_as_people_say_them() {
        let english = Words::built_in(Lang::En);
        let read = [50, 1_500, 60_000, 90_000, 270_000, 17_140_000, -2_000]
            .map(|millis| english.duration(millis));
        assert_eq!(read, ["50 ms", "1.5 s", "1 min", "90 s", "4 min 30 s", "4 h 46 min", "−2 s"]);
        assert_eq!(Words::built_in(Lang::Zh).duration(900_000), "15 分钟");
    }
}
