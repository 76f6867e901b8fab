//! The part of an exercise's code that the learner fills, and the editing of it a line at a time.

use std::ops::Range;

use serde::{Deserialize, Serialize};

const INDENT: &str = "    ";
/// The line that stands for the gap in an author's code.
const MARKER: &str = "___";
/// Marks the place for someone who types. The first chosen line replaces it.
const PLACEHOLDER: &str = "// TODO";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    before: Vec<String>,
    after: Vec<String>,
    /// How many blocks are open where the gap begins.
    depth: u32,
}

/// Lines count from 0 in the whole code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineEdit<'a> {
    /// Adds a line below another, or with `None` where it most likely belongs.
    Add {
        line: &'a str,
        below: Option<usize>,
    },
    Up(usize),
    Down(usize),
    Remove(usize),
}

impl Gap {
    /// Reads an author's code, which must have exactly one marker.
    pub fn read(code: &str) -> Option<Self> {
        let lines: Vec<String> = code.lines().map(String::from).collect();
        let mut markers = (0..lines.len()).filter(|index| lines[*index].trim() == MARKER);
        let at = markers.next().filter(|_| markers.next().is_none())?;
        Some(Self {
            depth: (lines[at].find(MARKER)? / INDENT.len()) as u32,
            before: lines[..at].into(),
            after: lines[at + 1..].into(),
        })
    }

    /// The whole code, with a text in the gap.
    pub fn fill(&self, text: &str) -> String {
        let inside: Vec<&str> = text.trim().lines().collect();
        self.join(
            &self.before,
            if inside.is_empty() { &[PLACEHOLDER] } else { &inside },
            &self.after,
        )
    }

    /// The lines that may be moved: all between those that are still as the author gave them.
    pub fn span(&self, code: &str) -> Range<usize> {
        let lines: Vec<&str> = code.lines().collect();
        let start = lines.iter().zip(&self.before).take_while(|(own, given)| *own == given).count();
        let ends = lines[start..].iter().rev().zip(self.after.iter().rev());
        start..lines.len() - ends.take_while(|(own, given)| *own == given).count()
    }

    /// Returns the new code, and the line that was added or moved, or the one above a removed one.
    pub fn edit(&self, code: &str, edit: LineEdit) -> (String, Option<usize>) {
        let lines: Vec<&str> = code.lines().collect();
        let span = self.span(code);
        let mut inside = lines[span.clone()].to_vec();
        let place = |line: usize| span.contains(&line).then(|| line - span.start);
        let chosen = match edit {
            LineEdit::Add { line, below } => Some(add(&mut inside, line, below.and_then(place))),
            LineEdit::Up(line) => place(line).map(|at| swap(&mut inside, at, at.saturating_sub(1))),
            LineEdit::Down(line) => {
                place(line).map(|at| swap(&mut inside, at, (at + 1).min(span.len() - 1)))
            }
            LineEdit::Remove(line) => place(line).and_then(|at| {
                inside.remove(at);
                at.checked_sub(1)
            }),
        };
        if inside.is_empty() {
            inside.push(PLACEHOLDER);
        }
        let code = self.join(&lines[..span.start], &inside, &lines[span.end..]);
        (code, chosen.map(|at| span.start + at))
    }

    /// Indents the gap's lines by their braces, so that nobody has to on a phone.
    fn join(
        &self,
        before: &[impl AsRef<str>],
        inside: &[&str],
        after: &[impl AsRef<str>],
    ) -> String {
        let mut lines: Vec<String> = before.iter().map(|line| line.as_ref().into()).collect();
        let mut open = 0usize;
        for line in inside.iter().map(|line| line.trim()) {
            let depth = self.depth as usize + open.saturating_sub(line.starts_with('}').into());
            lines.push((INDENT.repeat(depth) + line).trim_end().into());
            open = (open + line.matches('{').count()).saturating_sub(line.matches('}').count());
        }
        lines.extend(after.iter().map(|line| line.as_ref().into()));
        lines.join("\n") + "\n"
    }
}

/// An annotation goes on top, and any other line into the last block that is empty or has ended.
fn add<'a>(inside: &mut Vec<&'a str>, line: &'a str, below: Option<usize>) -> usize {
    let placeholder = inside.iter().position(|line| line.trim() == PLACEHOLDER);
    let last_statement = inside.iter().rposition(|line| !line.trim_start().starts_with('}'));
    let at = match (placeholder, below) {
        _ if line.starts_with('@') => 0,
        (Some(placeholder), _) => {
            inside.remove(placeholder);
            placeholder
        }
        (None, below) => below.or(last_statement).map_or(0, |above| above + 1),
    };
    inside.insert(at, line);
    at
}

fn swap(inside: &mut [&str], from: usize, to: usize) -> usize {
    inside.swap(from, to);
    to
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gap() -> Gap {
        Gap::read("void f() {\n    ___\n}\n").unwrap()
    }

    #[test]
    fn chosen_lines_replace_the_placeholder_and_are_indented_by_their_braces() {
        let mut state = (gap().fill(""), None);
        assert_eq!(state.0, "void f() {\n    // TODO\n}\n");
        for line in ["if (a) {", "b();", "} else {", "c();", "}"] {
            state = gap().edit(&state.0, LineEdit::Add { line, below: state.1 });
        }
        let expected =
            "void f() {\n    if (a) {\n        b();\n    } else {\n        c();\n    }\n}\n";
        assert_eq!(state, (expected.into(), Some(5)));
        assert_eq!(gap().span(expected), 1..6);
    }

    #[test]
    fn a_line_never_leaves_the_gap() {
        let code = gap().fill("a();\nb();");
        assert_eq!(gap().edit(&code, LineEdit::Up(1)), (code.clone(), Some(1)));
        assert_eq!(gap().edit(&code, LineEdit::Down(2)), (code.clone(), Some(2)));
        assert_eq!(gap().edit(&code, LineEdit::Remove(3)), (code.clone(), None));
        assert_eq!(gap().edit(&code, LineEdit::Up(2)), (gap().fill("b();\na();"), Some(1)));
        assert_eq!(gap().edit(&gap().fill("a();"), LineEdit::Remove(1)), (gap().fill(""), None));
    }

    #[test]
    fn what_was_typed_outside_the_gap_is_kept() {
        let (code, _) =
            gap().edit("int f() {\n    a();\n}\n", LineEdit::Add { line: "b();", below: None });
        assert_eq!(
            code.split_whitespace().collect::<Vec<_>>(),
            ["int", "f()", "{", "a();", "b();", "}"]
        );
        assert_eq!(gap().span(""), 0..0);
    }

    #[test]
    fn code_needs_exactly_one_marker() {
        assert_eq!(Gap::read("void f() {}"), None);
        assert_eq!(Gap::read("___\n___"), None);
    }
}
