//! The values of literals, from their source text.

use crate::Primitive;

/// `2147483648` is taken for its negative, which is the only place where Java allows it.
pub fn integer(source: &str) -> Option<Primitive> {
    let source = source.replace('_', "").to_ascii_lowercase();
    let digits = source.trim_end_matches('l');
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        Some(_) if digits.starts_with('0') => (digits, 8),
        _ => (digits, 10),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    if source.ends_with('l') {
        return (radix != 10 || value <= 1 << 63).then_some(Primitive::Long(value as i64));
    }
    let most = if radix == 10 { 1 << 31 } else { u64::from(u32::MAX) };
    (value <= most).then_some(Primitive::Int(value as i32))
}

pub fn floating(source: &str) -> Option<Primitive> {
    let source = source.replace('_', "").to_ascii_lowercase();
    match source.strip_suffix('f') {
        Some(digits) => digits.parse().ok().map(Primitive::float),
        None => source.trim_end_matches('d').parse().ok().map(Primitive::double),
    }
}

pub fn character(source: &str) -> Option<Primitive> {
    match unescape(source.strip_prefix('\'')?.strip_suffix('\'')?)?[..] {
        [unit] => Some(Primitive::Char(unit)),
        _ => None,
    }
}

pub fn string(source: &str) -> Option<String> {
    let units = match source.strip_prefix("\"\"\"") {
        Some(block) => unescape(&strip_indent(block.strip_suffix("\"\"\"")?)?)?,
        None => unescape(source.strip_prefix('"')?.strip_suffix('"')?)?,
    };
    String::from_utf16(&units).ok()
}

fn strip_indent(block: &str) -> Option<String> {
    let lines: Vec<&str> = block.split_once('\n')?.1.split('\n').collect();
    let is_counted =
        |(index, line): &(usize, &&str)| !line.trim().is_empty() || *index == lines.len() - 1;
    let indents = lines.iter().enumerate().filter(is_counted);
    let indent = indents.map(|(_, line)| line.len() - line.trim_ascii_start().len()).min()?;
    let stripped = lines.iter().map(|line| line.get(indent..).unwrap_or_default().trim_end());
    Some(stripped.collect::<Vec<_>>().join("\n"))
}

fn unescape(text: &str) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\\' {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            continue;
        }
        units.push(match characters.next()? {
            'n' => 10,
            't' => 9,
            'r' => 13,
            'b' => 8,
            'f' => 12,
            's' => 32,
            '\n' => continue,
            quoted @ ('"' | '\'' | '\\') => quoted as u16,
            'u' => {
                u16::from_str_radix(&characters.by_ref().take(4).collect::<String>(), 16).ok()?
            }
            first => {
                let mut value = first.to_digit(8)?;
                for _ in 0..if value < 4 { 2 } else { 1 } {
                    if let Some(digit) = characters.next_if(|next| next.is_digit(8)) {
                        value = value * 8 + digit.to_digit(8)?;
                    }
                }
                value as u16
            }
        });
    }
    Some(units)
}
