//! Durations as people write them: `30s`, `1m30s`, `1.5 S`, `15分钟`.

use crate::time::{DAY, HOUR, MINUTE, Millis, SECOND};

/// The units and their names, from the longest unit to the shortest. The first name of each is the
/// one that is printed.
const UNITS: [(Millis, &str); 5] = [
    (DAY, "d day days 天 日"),
    (HOUR, "h hr hrs hour hours 小时 个小时 时 小時 個小時 時"),
    (MINUTE, "m min mins minute minutes 分钟 分 分鐘"),
    (SECOND, "s sec secs second seconds 秒 秒钟 秒鐘"),
    (1, "ms msec millis millisecond milliseconds 毫秒"),
];

/// More decimals than this cannot make a whole number of milliseconds, even of a day.
const MAX_DECIMALS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DurationError {
    /// A number other than 0 with no unit.
    Bare,
    /// A fraction of a millisecond.
    TooFine,
    Malformed,
}

/// Parses a duration into milliseconds. One too long to count comes out as the longest number, for
/// the caller's limit to refuse.
pub fn parse(text: &str) -> Result<i64, DurationError> {
    let text = text.trim();
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start();
    let mut total = 0;
    let mut last_unit = None;
    loop {
        let (number, after) = split_while(rest, |c| c.is_ascii_digit() || c == '.');
        let (name, after) = split_while(after.trim_start(), char::is_alphabetic);
        let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
        if whole.len() + decimals.len() == 0 || decimals.contains('.') {
            return Err(DurationError::Malformed);
        }
        if name.is_empty() && after.is_empty() && last_unit.is_none() {
            return if number.trim_matches(['0', '.']).is_empty() {
                Ok(0)
            } else {
                Err(DurationError::Bare)
            };
        }
        // Units must fall, so that a list such as "1s 5s" is never taken for a sum.
        let unit = unit(name)
            .filter(|&unit| last_unit.is_none_or(|last| unit < last))
            .ok_or(DurationError::Malformed)?;
        total = digits(whole)
            .saturating_mul(unit)
            .saturating_add(fraction(decimals, unit)?)
            .saturating_add(total);
        rest = after.trim_start();
        last_unit = Some(unit);
        if rest.is_empty() {
            let total = i64::try_from(total).unwrap_or(i64::MAX);
            return Ok(if text.starts_with('-') { -total } else { total });
        }
    }
}

fn split_while(text: &str, keep: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()))
}

fn unit(name: &str) -> Option<Millis> {
    let known = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    UNITS.iter().find(|(_, names)| known(names)).map(|&(unit, _)| unit)
}

fn digits(text: &str) -> u64 {
    text.bytes()
        .fold(0, |sum: u64, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
}

fn fraction(decimals: &str, unit: Millis) -> Result<Millis, DurationError> {
    let decimals = decimals.trim_end_matches('0');
    if decimals.len() > MAX_DECIMALS {
        return Err(DurationError::TooFine);
    }
    let scaled = digits(decimals) * unit;
    let scale = 10_u64.pow(decimals.len() as u32);
    if scaled.is_multiple_of(scale) { Ok(scaled / scale) } else { Err(DurationError::TooFine) }
}

/// Prints a duration as a scenario spells it: `50ms`, `90s`, `1h30m`.
pub fn print(millis: i64) -> String {
    let mut text = String::from(if millis < 0 { "-" } else { "" });
    let mut rest = millis.unsigned_abs();
    if rest == 0
        || (rest.is_multiple_of(SECOND) && !rest.is_multiple_of(MINUTE) && rest < 2 * MINUTE)
    {
        return format!("{text}{}s", rest / SECOND);
    }
    for (unit, names) in UNITS {
        if rest >= unit {
            text += &format!("{}{}", rest / unit, split_while(names, char::is_alphabetic).0);
            rest %= unit;
        }
    }
    text
}
