//! A pass over the source before it is parsed. It names the slips for which the parser has only a
//! vague error or none, and refuses the nesting that would overflow the parser's stack.

use crate::program::Kind;
use crate::{Line, Problem, Reason, limits};

/// How many operators, calls and unbraced statements may be open at once. Each is a level of
/// recursion in the parser and the compiler, and those that take more of the stack count as several.
const MAX_LEVELS: usize = 4 * limits::DEPTH;
/// `@RabbitListener` with its bindings, their queues and those queues' arguments needs five.
const MAX_ANNOTATION_LEVELS: usize = 5;

#[derive(Default)]
struct Bracket {
    opener: char,
    line: Line,
    /// Where it is in the output.
    at: usize,
    /// Of its line.
    indent: usize,
    /// A brace inside it that has taken, by the look of the indents, the brace meant to close it.
    unclosed: Option<Line>,
    levels: usize,
    has_type_arguments: bool,
    /// Whether it holds the values of an annotation, or is inside one that does.
    is_in_annotation: bool,
}

struct Scanner<'a> {
    rest: &'a str,
    /// Whether a program wrote it, which may use `$` and wrap the reader's names in more levels.
    is_trusted: bool,
    line: Line,
    indent: usize,
    output: String,
    /// The first stands for the file.
    open: Vec<Bracket>,
}

/// The source with the same lines, less its comments and its `package` and `import` statements.
pub fn clean(source: &str, is_trusted: bool) -> Result<String, Problem> {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let open = vec![Bracket::default()];
    let mut scanner =
        Scanner { rest: &source, is_trusted, line: 1, indent: 0, output: String::new(), open };
    while let Some(next) = scanner.rest.chars().next() {
        let line = scanner.line;
        scanner.token(next).map_err(|problem| match problem {
            Slip::Here(reason) => reason.at(line),
            Slip::At(problem) => problem,
        })?;
    }
    match &scanner.open[..] {
        [_, .., last] => {
            Err(Reason::Unclosed(last.opener.into()).at(last.unclosed.unwrap_or(last.line)))
        }
        _ => Ok(scanner.output),
    }
}

enum Slip {
    Here(Reason),
    At(Problem),
}

impl From<Reason> for Slip {
    fn from(reason: Reason) -> Self {
        Self::Here(reason)
    }
}

fn is_in_word(character: char) -> bool {
    (character.is_alphanumeric() || matches!(character, '_' | '$'))
        && ascii_for(character).is_none()
}

fn ascii_for(character: char) -> Option<char> {
    Some(match character {
        '！'..='～' => char::from_u32(character as u32 - 0xFEE0)?,
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '。' => '.',
        '、' => ',',
        '【' => '[',
        '】' => ']',
        '《' => '<',
        '》' => '>',
        '—' | '–' | '−' => '-',
        _ => return None,
    })
}

impl<'a> Scanner<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.line += taken.matches('\n').count() as Line;
        if taken == "\n" {
            self.indent =
                rest.chars().take_while(|next| *next != '\n' && next.is_whitespace()).count();
        }
        taken
    }

    fn copy(&mut self, bytes: usize) {
        let taken = self.take(bytes);
        self.output.push_str(taken);
    }

    fn blank(&mut self, bytes: usize) {
        let taken = self.take(bytes);
        self.output.push(' ');
        self.output.extend(taken.matches('\n'));
    }

    fn innermost(&mut self) -> &mut Bracket {
        self.open.last_mut().expect("the file's entry stays")
    }

    fn token(&mut self, first: char) -> Result<(), Slip> {
        match first {
            // Code that is copied from a web page brings invisible characters with it.
            _ if first.is_whitespace() || matches!(first, '\u{200B}'..='\u{200D}' | '\u{FEFF}') => {
                self.blank(first.len_utf8());
            }
            '/' if self.rest.starts_with("//") => {
                self.blank(self.rest.find('\n').unwrap_or(self.rest.len()));
            }
            '/' if self.rest.starts_with("/*") => {
                let end = self.rest[2..].find("*/").ok_or(Reason::Unclosed("/*".to_owned()))?;
                self.blank(end + 4);
            }
            '"' if self.rest.starts_with("\"\"\"") => self.quoted("\"\"\"")?,
            '"' => self.quoted("\"")?,
            '\'' => self.quoted("'")?,
            '(' | '[' | '{' => {
                let follows_cast = first == '(' && self.output.trim_end().ends_with(')');
                self.deepen(if follows_cast { 2 } else { 1 })?;
                if self.open.len() > limits::DEPTH && !self.is_trusted {
                    return Err(Reason::TooDeep.into());
                }
                let at = self.output.len();
                let is_in_annotation = self.innermost().is_in_annotation
                    || first == '(' && self.ends_in_annotation_name();
                self.open.push(Bracket {
                    is_in_annotation,
                    opener: first,
                    line: self.line,
                    indent: self.indent,
                    at,
                    ..Bracket::default()
                });
                self.copy(1);
            }
            ')' | ']' | '}' => self.close(first)?,
            ';' => {
                self.copy(1);
                self.end_statement();
            }
            ',' => {
                self.copy(1);
                if !self.innermost().has_type_arguments {
                    self.innermost().levels = 0;
                }
            }
            // The parser reads an annotation several times over, so code in one would multiply.
            '-' if self.rest.starts_with("->") && self.innermost().is_in_annotation => {
                return Err(Reason::Unexpected("->".to_owned()).into());
            }
            '@' if self.open.iter().filter(|each| each.is_in_annotation).count()
                > MAX_ANNOTATION_LEVELS =>
            {
                return Err(Reason::TooDeep.into());
            }
            _ if is_in_word(first) => self.word()?,
            _ if "+-*/%=<>!~&|^?:.@".contains(first) => {
                self.innermost().has_type_arguments |= first == '<';
                self.deepen(match first {
                    '-' if self.rest.starts_with("->") => 5,
                    ':' => 2,
                    _ => 1,
                })?;
                self.copy(1);
            }
            _ => {
                let full_width =
                    ascii_for(first).map(|meant| Reason::FullWidth { found: first, meant });
                return Err(full_width.unwrap_or(Reason::StrayCharacter(first)).into());
            }
        }
        Ok(())
    }

    fn ends_in_annotation_name(&self) -> bool {
        let mut before = self.output.trim_end();
        loop {
            before = before.trim_end_matches(is_in_word).trim_end();
            match before.strip_suffix('.') {
                Some(rest) => before = rest.trim_end(),
                None => return before.ends_with('@'),
            }
        }
    }

    fn deepen(&mut self, levels: usize) -> Result<(), Reason> {
        self.innermost().levels += levels;
        let levels: usize = self.open.iter().map(|bracket| bracket.levels).sum();
        if levels > MAX_LEVELS && !self.is_trusted { Err(Reason::TooDeep) } else { Ok(()) }
    }

    /// An `else` goes on with the statement before it, which [`Self::word`] counts.
    fn end_statement(&mut self) {
        let next = skip_comments(self.rest);
        if !next.starts_with("else") && !next.starts_with(|next| ".+-*/%=<>&|^?:[".contains(next)) {
            self.innermost().levels = 0;
            self.innermost().has_type_arguments = false;
        }
    }

    fn word(&mut self) -> Result<(), Reason> {
        let length = self.rest.find(|next| !is_in_word(next)).unwrap_or(self.rest.len());
        match &self.rest[..length] {
            "package" | "import" if self.open.len() == 1 => {
                let is_in_name = |next: char| is_in_word(next) || " \t.*".contains(next);
                let end = self.rest.find(|next| !is_in_name(next)).unwrap_or(self.rest.len());
                match self.rest[end..].chars().next() {
                    Some(';') => self.blank(end + 1),
                    Some(found @ '；') => return Err(Reason::FullWidth { found, meant: ';' }),
                    _ => return Err(Reason::Missing(';')),
                }
                return Ok(());
            }
            // The parser drops the object before it.
            "new" if self.output.trim_end().ends_with('.') => {
                return Err(Reason::Unsupported("outer.new".to_owned()));
            }
            word @ ("new" | "switch")
                if self.open.last().is_some_and(|last| last.is_in_annotation) =>
            {
                return Err(Reason::Unexpected(word.to_owned()));
            }
            // The libraries and the generated code keep such names for themselves.
            word if word.contains('$') && !self.is_trusted => {
                return Err(Reason::Unsupported("$".to_owned()));
            }
            "if" if self.output.trim_end().ends_with("else") => {}
            "else" | "instanceof" => self.deepen(1)?,
            "if" | "while" | "for" | "do" | "new" | "switch" => self.deepen(2)?,
            _ => {}
        }
        self.copy(length);
        Ok(())
    }

    fn quoted(&mut self, quote: &str) -> Result<(), Reason> {
        let mut is_escaped = false;
        for (at, character) in self.rest.char_indices().skip(quote.len()) {
            if !is_escaped && self.rest[at..].starts_with(quote) {
                self.copy(at + quote.len());
                return Ok(());
            }
            if character == '\n' && quote.len() == 1 {
                break;
            }
            is_escaped = !is_escaped && character == '\\';
        }
        let line = self.rest.lines().next().unwrap_or_default();
        let curly = line
            .chars()
            .find(|found| ascii_for(*found).is_some_and(|meant| quote.starts_with(meant)));
        Err(match curly.zip(quote.chars().next()) {
            Some((found, meant)) => Reason::FullWidth { found, meant },
            None => Reason::Unclosed(quote.to_owned()),
        })
    }

    fn close(&mut self, closer: char) -> Result<(), Slip> {
        let Bracket { opener, line, at, indent, unclosed, .. } = *self.innermost();
        match (opener, closer) {
            ('(', ')') | ('[', ']') | ('{', '}') => _ = self.open.pop(),
            ('(' | '[', _) => return Err(Slip::At(Reason::Unclosed(opener.into()).at(line))),
            _ => return Err(Reason::Unopened(closer).into()),
        }
        self.copy(1);
        if closer == '}' {
            if self.indent < indent && self.indent == self.innermost().indent {
                self.innermost().unclosed.get_or_insert(unclosed.unwrap_or(line));
            }
            self.end_statement();
        } else if closer == ')' && self.would_be_taken_for_a_cast(at) {
            self.output.insert(at, '(');
            self.output.push(')');
        }
        Ok(())
    }

    /// The parser reads `(a) - b` and `(a & b) + c` as casts. A second pair of brackets stops that.
    fn would_be_taken_for_a_cast(&self, opened_at: usize) -> bool {
        let inside = self.output[opened_at + 1..self.output.len() - 1].trim();
        skip_comments(self.rest).starts_with(['+', '-'])
            && inside.starts_with(|first: char| is_in_word(first) && !first.is_ascii_digit())
            && !inside.contains([',', ';', ':', '=', '('])
            && Kind::named(inside).is_none()
    }
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = if text.starts_with("//") { "\n" } else { "*/" };
        match text.strip_prefix("//").or(text.strip_prefix("/*")) {
            Some(comment) => text = comment.split_once(end).map_or("", |(_, rest)| rest),
            None => return text,
        }
    }
}
