//! Text with real names and orders in it, which each front end sets in its own way.

use std::ops::Add;

use serde::{Deserialize, Serialize};

/// An order or a task. It keeps one colour, from its `id`, and one label everywhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entity {
    pub id: u32,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Span {
    Plain(String),
    /// A name from the real system, set as code.
    Code(String),
    Entity(Entity),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rich(pub Vec<Span>);

impl Span {
    pub fn text(&self) -> &str {
        match self {
            Self::Plain(text) | Self::Code(text) => text,
            Self::Entity(entity) => &entity.label,
        }
    }
}

impl Rich {
    /// Appends a span, and joins it to a last span of the same kind.
    pub fn push(&mut self, span: Span) {
        match (self.0.last_mut(), span) {
            (_, Span::Plain(text) | Span::Code(text)) if text.is_empty() => {}
            (Some(Span::Plain(last)), Span::Plain(text))
            | (Some(Span::Code(last)), Span::Code(text)) => *last += &text,
            (_, span) => self.0.push(span),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn plain(&self) -> String {
        self.0.iter().map(Span::text).collect()
    }

    /// Plain text with real names in backticks, for a terminal.
    pub fn with_backticks(&self) -> String {
        let mut text = String::new();
        for span in &self.0 {
            let quote = if matches!(span, Span::Code(_)) { "`" } else { "" };
            text.extend([quote, span.text(), quote]);
        }
        text
    }
}

impl From<String> for Rich {
    fn from(text: String) -> Self {
        let mut rich = Self::default();
        rich.push(Span::Plain(text));
        rich
    }
}

impl From<&str> for Rich {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Into<Rich>> Add<T> for Rich {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        for span in other.into().0 {
            self.push(span);
        }
        self
    }
}
