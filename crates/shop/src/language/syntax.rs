//! From bytes to a TOML tree: the limits that keep parsing cheap, and plain words for what the
//! parser refuses.

use toml::de::DeTable;
use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use super::problem::line_around;
use super::{Problem, slips};

pub const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 8;
/// Each table costs the parser about a kilobyte. A text of real entries reaches its own limit
/// first.
const MAX_TABLES: usize = 100_000;

/// The text in the bytes of a file or a link.
pub fn decode(bytes: &[u8]) -> Result<&str, Problem> {
    check_size(bytes.len())?;
    str::from_utf8(bytes).map_err(|error| {
        let offset = error.valid_up_to();
        Problem::new("problem.not-utf8").at(&String::from_utf8_lossy(bytes), offset..offset + 1)
    })
}

/// Whether a text is TOML at all, whatever its keys.
pub fn is_toml(text: &str) -> bool {
    parse(text).is_ok()
}

fn check_size(bytes: usize) -> Result<(), Problem> {
    if bytes > MAX_BYTES { Err(Problem::new("problem.too-large")) } else { Ok(()) }
}

pub(super) fn parse(text: &str) -> Result<DeTable<'_>, Problem> {
    check_size(text.len())?;
    check_nesting(text)?;
    DeTable::parse(text).map(toml::Spanned::into_inner).map_err(|error| explain(text, &error))
}

fn span_of(token: &Token) -> std::ops::Range<usize> {
    token.span().start()..token.span().end()
}

/// Limits the depth and the number of tables. It works on tokens, since the tree of a text that
/// nests without end would exhaust the stack or the memory.
fn check_nesting(text: &str) -> Result<(), Problem> {
    // For each bracket still open: the depth inside it, and whether it holds keys.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut header_depth = 0;
    let mut depth = 0;
    let mut tables = 0;
    let mut in_key = true;
    let mut in_header = false;
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket if in_key && open.is_empty() => {
                tables += usize::from(!in_header);
                depth = if in_header { depth + 1 } else { 1 };
                in_header = true;
            }
            kind @ (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) => {
                in_key = kind == TokenKind::LeftCurlyBracket;
                depth += 1;
                tables += usize::from(in_key);
                open.push((depth, in_key));
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = open.pop().map_or(depth, |(inside, _)| inside - 1);
                in_key = false;
            }
            TokenKind::Dot if in_key => {
                depth += 1;
                tables += 1;
            }
            TokenKind::Equals => in_key = false,
            TokenKind::Comma => (depth, in_key) = open.last().copied().unwrap_or((depth, in_key)),
            TokenKind::Newline if open.is_empty() => {
                header_depth = if in_header { depth } else { header_depth };
                depth = header_depth;
                in_key = true;
                in_header = false;
            }
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(Problem::new("problem.too-deep")
                .with("most", MAX_DEPTH)
                .at(text, span_of(&token)));
        }
        if tables > MAX_TABLES {
            return Err(Problem::new("problem.too-many-tables")
                .with("most", MAX_TABLES)
                .at(text, span_of(&token)));
        }
    }
    Ok(())
}

/// A phrase in the parser's message, and the text key that explains it. The first that fits is
/// taken.
const EXPLANATIONS: &[(&str, &str)] = &[
    ("duplicate key", "problem.syntax-duplicate"),
    ("cannot extend", "problem.syntax-duplicate"),
    ("carriage return", "problem.syntax-line-ending"),
    ("escape", "problem.syntax-escape"),
    ("unicode", "problem.syntax-escape"),
    ("must be quoted", "problem.syntax-quotes"),
    ("opening quote", "problem.syntax-quotes"),
    ("invalid boolean", "problem.syntax-quotes"),
    ("invalid float", "problem.syntax-quotes"),
    (" string", "problem.syntax-string"),
    ("unclosed", "problem.syntax-bracket"),
    ("comma", "problem.syntax-comma"),
    ("key with no value", "problem.syntax-equals"),
    ("assignment", "problem.syntax-equals"),
    ("unquoted key", "problem.syntax-equals"),
    ("missing value", "problem.syntax-equals"),
    ("unexpected key or value", "problem.syntax-one-per-line"),
];

/// Turns the parser's error into a problem.
fn explain(text: &str, error: &toml::de::Error) -> Problem {
    if let Some(offset) = text.find('\0') {
        return Problem::new("problem.not-utf8").at(text, offset..offset + 1);
    }
    let span = error.span().unwrap_or(0..0);
    let known = EXPLANATIONS.iter().find(|(phrase, _)| error.message().contains(phrase));
    let key = known.map_or("problem.syntax", |&(_, key)| key);
    // The parser takes a missing value for a string that lacks its quotes.
    let key = if key == "problem.syntax-quotes"
        && span.is_empty()
        && text[line_around(text, span.start)].trim_end().ends_with('=')
    {
        "problem.syntax-equals"
    } else {
        key
    };
    let line = line_around(text, span.start);
    if text[line.clone()].trim_start().starts_with("```") {
        return Problem::new("problem.code-fence").at(text, line);
    }
    if let Some(slip) =
        slips::in_value_at(text, span.start).filter(|_| key != "problem.syntax-duplicate")
    {
        return slip;
    }
    let on_line =
        |token: &Token| token.span().start() < line.end && token.span().end() > line.start;
    let stray = Source::new(text).lex().filter(on_line).find_map(|token| {
        let words = &text[span_of(&token)];
        let (offset, found) = match token.kind() {
            TokenKind::Atom => words.char_indices().find(|&(_, c)| is_lookalike(c)),
            // A string that was opened with a straight quote and closed with a curly one.
            TokenKind::BasicString | TokenKind::LiteralString if key == "problem.syntax-string" => {
                words.char_indices().rfind(|&(_, c)| matches!(meant(c), Some('"' | '\'')))
            }
            _ => None,
        }?;
        let start = token.span().start() + offset;
        Some(lookalike(found).at(text, start..start + found.len_utf8()))
    });
    stray.unwrap_or_else(|| Problem::new(key).at(text, span))
}

/// The ASCII character that an input method or a word processor replaced with this one.
fn meant(typed: char) -> Option<char> {
    match typed {
        '“' | '”' | '„' | '「' | '」' | '『' | '』' | '«' | '»' => Some('"'),
        '‘' | '’' => Some('\''),
        '【' => Some('['),
        '】' => Some(']'),
        '。' => Some('.'),
        '、' => Some(','),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '！'..='～' => char::from_u32(u32::from(typed) - u32::from('！') + u32::from('!')),
        _ => None,
    }
}

fn is_lookalike(typed: char) -> bool {
    let invisible = matches!(typed, '\u{a0}' | '\u{ad}' | '\u{2000}'..='\u{200f}')
        || matches!(typed, '\u{2028}'..='\u{202f}' | '\u{2060}' | '\u{3000}' | '\u{feff}');
    invisible || meant(typed).is_some()
}

fn lookalike(typed: char) -> Problem {
    let problem = match meant(typed) {
        Some(meant) => Problem::new("problem.lookalike")
            .with("found", String::from(typed))
            .with("meant", String::from(meant)),
        None => Problem::new("problem.invisible"),
    };
    problem.with("code", format!("U+{:04X}", u32::from(typed)))
}

/// Names the first character of a word that only looks like ASCII.
pub(super) fn lookalike_in(word: &str) -> Option<Problem> {
    word.chars().find(|&c| is_lookalike(c)).map(lookalike)
}
