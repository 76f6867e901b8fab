//! Subscription expressions, which choose messages by tag.

use std::fmt;
use std::sync::Arc;

use super::store::{Queue, StoredMessage};

/// `*`, or tags joined by `||`.
#[derive(Clone, Default, PartialEq)]
pub struct TagFilter(Option<Arc<[String]>>);

impl TagFilter {
    pub fn parse(expression: &str) -> Self {
        let tags = expression.split("||").map(str::trim).filter(|tag| !tag.is_empty());
        Self((!matches!(expression.trim(), "" | "*")).then(|| tags.map(String::from).collect()))
    }

    /// A message with no tag matches only `*`.
    pub fn matches(&self, tag: Option<&str>) -> bool {
        self.0.as_ref().is_none_or(|tags| tags.iter().any(|known| Some(known.as_str()) == tag))
    }

    /// Tags apply to the application's topics. A group reads all of its retry topic.
    pub(super) fn admits(&self, queue: Queue, stored: &StoredMessage) -> bool {
        !matches!(queue, Queue::Topic { .. }) || self.matches(stored.message.tag())
    }
}

impl fmt::Display for TagFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.as_ref().map_or("*".into(), |tags| tags.join(" || ")))
    }
}
