//! The parameters of an address.

use std::fmt;

/// The values of the `page` parameter, in the order of the site's header.
pub const PAGES: [&str; 5] = ["lessons", "playground", "code", "compare", "timers"];

/// The marks that a sentence or a chat leaves at the end of a link.
const PUNCTUATION: [char; 20] = [
    '.', ',', ';', ':', '!', '?', ')', ']', '>', '"', '。', '，', '、', '；', '：', '！', '？',
    '）', '】', '”',
];
/// The parameters that hold a user's own text, which may really end in such a mark.
const FREE_TEXT: [&str; 6] = ["t", "follow", "markdown", "ask", "title", "name"];

/// The parameters after the `#`. It prints with the `#`, or as nothing if it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fragment {
    parameters: Vec<(String, String)>,
}

impl Fragment {
    /// Parses a whole address, or a fragment with or without its `#`.
    pub fn parse(link: &str) -> Self {
        let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim();
        let mut parameters: Vec<(String, String)> =
            form_urlencoded::parse(fragment.as_bytes()).into_owned().collect();
        if let Some((name, value)) = parameters.last_mut()
            && !FREE_TEXT.contains(&name.as_str())
        {
            value.truncate(value.trim_end_matches(PUNCTUATION).len());
        }
        Self { parameters }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Reads a parameter that counts from 1.
    pub fn index(&self, name: &str) -> Option<u32> {
        let number: u64 = self.get(name)?.parse().ok()?;
        Some(number.saturating_sub(1).min(u32::MAX.into()) as u32)
    }

    pub fn with(self, name: &str, value: &str) -> Self {
        let mut fragment = self.without(name);
        fragment.parameters.push((name.into(), value.into()));
        fragment
    }

    pub fn without(mut self, name: &str) -> Self {
        self.parameters.retain(|(known, _)| known != name);
        self
    }
}

impl fmt::Display for Fragment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.parameters.is_empty() {
            return Ok(());
        }
        let mut serializer = form_urlencoded::Serializer::new(String::new());
        write!(formatter, "#{}", serializer.extend_pairs(&self.parameters).finish())
    }
}
