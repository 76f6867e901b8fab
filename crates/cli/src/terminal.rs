//! Writing to a terminal or a pipe.

use std::io::{ErrorKind, Write};

use annotate_snippets::{Group, Level, Renderer};

use crate::failure::Failure;
use crate::language::say;

/// One line that cannot move the cursor, change colours or reverse the text around it. A scenario may come from anyone.
pub fn harmless(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if c.is_control() || reorders(c) { ' ' } else { c }).collect()
}

/// Writes text and a line ending to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{}", text.trim_end_matches('\n')) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new("cli.cannot-write", &[("why", &error.to_string())]))
        }
        _ => Ok(()),
    }
}

/// JSON escapes most control characters already, but not those above ASCII, which some terminals obey.
pub fn print_json(json: &str) -> Result<(), Failure> {
    let escape = |c: char| if c.is_control() && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    print(&json.chars().map(escape).collect::<String>())
}

pub fn warn(message: &str) {
    let level = Level::WARNING.with_name(say("cli.warning", &[]));
    complain(Group::with_title(level.primary_title(harmless(message))));
}

/// To standard error, in colour if that is a terminal.
pub fn complain(group: Group) {
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
