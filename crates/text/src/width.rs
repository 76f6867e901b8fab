//! Measures, cuts and wraps text without a browser.

pub fn is_wide(c: char) -> bool {
    c >= '\u{2e80}'
}

/// Estimates a character's width, in hundredths of an em. It errs on the wide side, since the
/// reader's system chooses the font.
fn advance(c: char) -> i32 {
    match c {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' | ' ' | '·' => 30,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' => 40,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 90,
        'A'..='Z' => 69,
        '0'..='9' => 64,
        _ if c.is_ascii() => 60,
        _ => 100,
    }
}

/// The width of a line of text, in the unit of `size`.
pub fn text_width(text: &str, size: i32) -> i32 {
    (text.chars().take(1_000).map(advance).sum::<i32>() * size + 99) / 100
}

/// The text on one line, cut with an ellipsis if it is wider than `room`.
pub fn clip(text: &str, size: i32, room: i32) -> String {
    let mut line: String =
        text.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text_width(&line, size) <= room {
        return line;
    }
    while text_width(&line, size) + size > room && line.pop().is_some() {}
    line + "…"
}

/// Breaks text into lines no wider than `room`: at spaces, between wide characters, or inside a
/// word that is too long.
pub fn wrap(text: &str, size: i32, room: i32) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut last_break = 0;
    for c in text.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        let may_start_line = !"，。；：、？！）” ".contains(c);
        if may_start_line && (is_wide(c) || line.ends_with(|last| last == ' ' || is_wide(last))) {
            last_break = line.len();
        }
        if may_start_line
            && !line.is_empty()
            && text_width(&line, size) + advance(c) * size / 100 > room
        {
            let rest = line.split_off(if last_break > 0 { last_break } else { line.len() });
            lines.push(std::mem::replace(&mut line, rest).trim_end().into());
            last_break = 0;
        }
        line.push(c);
    }
    lines.push(line);
    lines
}

pub(crate) fn is_han(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

/// Chinese sets a space between its own characters and Latin ones.
pub(crate) fn needs_space(left: Option<char>, right: Option<char>) -> bool {
    let apart = |han, latin: char| is_han(han) && latin.is_ascii_alphanumeric();
    left.zip(right).is_some_and(|(left, right)| apart(left, right) || apart(right, left))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_never_before_chinese_punctuation() {
        assert_eq!(wrap("the half waits", 10, 50), ["the half", "waits"]);
        assert_eq!(wrap("半消息，等回查", 10, 30), ["半消息，", "等回查"]);
    }

    #[test]
    fn clipped_text_fits_its_room() {
        assert_eq!(clip("订单服务二号", 10, 40), "订单服…");
        assert_eq!(clip("a\nb", 10, 40), "a b");
    }
}
