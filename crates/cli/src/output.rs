//! Writing results to standard output.

use std::io::{ErrorKind, Write};

use crate::error::CommandError;

/// Writes text and a line ending to standard output. A reader that has seen enough, such as `head`,
/// is no failure.
pub fn print(text: &str) -> Result<(), CommandError> {
    match writeln!(std::io::stdout(), "{}", text.trim_end_matches('\n')) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(CommandError::new("cli.cannot-write", &[("why", &error.to_string())]))
        }
        _ => Ok(()),
    }
}

/// JSON escapes most control characters already, but not those above ASCII, which some terminals
/// obey.
pub fn print_json(json: &str) -> Result<(), CommandError> {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_control() && c != '\n' {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    print(&escaped)
}
