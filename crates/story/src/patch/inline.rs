//! Adds and removes the items between a pair of brackets or braces.

use std::ops::Range;

use toml_edit::{Array, InlineTable};

use super::{Splice, lines};

/// An inline array or table.
pub struct Sequence<'a> {
    text: &'a str,
    /// The span, with the brackets.
    span: Range<usize>,
    /// Where each item ends, in the order of the text.
    pub ends: Vec<usize>,
}

impl<'a> Sequence<'a> {
    pub fn of_array(text: &'a str, array: &Array) -> Option<Self> {
        let ends = array.iter().filter_map(|value| Some(value.span()?.end)).collect();
        Some(Self { text, span: array.span()?, ends })
    }

    pub fn of_table(text: &'a str, table: &InlineTable) -> Option<Self> {
        let values = table.get_values();
        let mut ends: Vec<_> =
            values.iter().filter_map(|(_, value)| Some(value.span()?.end)).collect();
        ends.sort_unstable();
        Some(Self { text, span: table.span()?, ends })
    }

    /// Adds an item at the end. It gets a line of its own if the last item ends a line.
    pub fn append(&self, item: &str) -> Vec<Splice> {
        let insert = |at: usize, new: String| Splice(at..at, new);
        let Some(&end) = self.ends.last() else {
            let padding = if self.text[self.span.clone()] == *"{}" { " " } else { "" };
            return vec![insert(self.span.start + 1, format!("{padding}{item}{padding}"))];
        };
        let comma = self.comma_after(end);
        let next_line = lines::next(self.text, comma.unwrap_or(end));
        if next_line >= self.span.end {
            return vec![insert(end, format!(", {item}"))];
        }
        let indentation = lines::indentation(self.text, self.start(self.ends.len() - 1));
        match comma {
            Some(_) => vec![insert(next_line, format!("{indentation}{item},\n"))],
            None => {
                vec![insert(end, ",".into()), insert(next_line, format!("{indentation}{item}\n"))]
            }
        }
    }

    /// Removes an item with one comma. If it has lines to itself, they go with it.
    pub fn remove(&self, index: usize) -> Vec<Splice> {
        let text = self.text;
        let delete = |range| Splice(range, String::new());
        let start = self.start(index);
        let mut end = self.ends[index];
        let own_comma = self.comma_after(end);
        let mut splices = Vec::new();
        match own_comma {
            Some(comma) if text[end..comma].trim().is_empty() => end = comma + 1,
            Some(comma) => splices.push(delete(comma..comma + 1)),
            None => splices.extend(self.comma_before(index).map(|comma| delete(comma..comma + 1))),
        }
        let before = &text[lines::start(text, start)..start];
        let after = &text[end..lines::next(text, end)];
        let ends_line = after.trim().is_empty() || after.trim_start().starts_with('#');
        let spaces = [' ', '\t'];
        splices.push(if before.trim().is_empty() && ends_line {
            lines::remove(text, start..end)
        } else if own_comma.is_some() && !ends_line {
            delete(start..end + after.len() - after.trim_start_matches(spaces).len())
        } else {
            delete(start - (before.len() - before.trim_end_matches(spaces).len())..end)
        });
        splices
    }

    fn start(&self, index: usize) -> usize {
        self.skip_trivia(self.comma_before(index).unwrap_or(self.span.start) + 1)
    }

    fn comma_before(&self, index: usize) -> Option<usize> {
        self.comma_after(self.ends[index.checked_sub(1)?])
    }

    fn comma_after(&self, end: usize) -> Option<usize> {
        Some(self.skip_trivia(end)).filter(|next| self.text[*next..].starts_with(','))
    }

    /// The first offset from this one that is in no comment and is not white space.
    fn skip_trivia(&self, mut offset: usize) -> usize {
        loop {
            offset = self.text.len() - self.text[offset..].trim_start().len();
            if !self.text[offset..].starts_with('#') {
                return offset;
            }
            offset = lines::next(self.text, offset);
        }
    }
}
