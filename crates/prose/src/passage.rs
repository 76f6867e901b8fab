//! A stretch of a lesson's text, in each form in which it is shown or checked.

use halfwheel_view::Rich;
use halfwheel_view::course::Html;
use halfwheel_view::rich::Span;
use pulldown_cmark::{Event, Tag, TagEnd, html};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Passage {
    pub html: Html,
    /// The text with its code marked, for a heading.
    pub rich: Rich,
    pub plain: String,
    /// The stretches of text outside code.
    pub words: Vec<String>,
    pub links: Vec<String>,
    pub has_quotation: bool,
}

impl Passage {
    pub fn is_empty(&self) -> bool {
        self.html.0.is_empty()
    }

    /// Adds whole elements.
    pub(crate) fn extend(&mut self, events: &[Event]) {
        html::push_html(&mut self.html.0, events.iter().cloned());
        let mut is_code = false;
        for event in events {
            match event {
                Event::Text(text) => {
                    self.rich.push(Span::Plain(text.to_string()));
                    self.plain += text;
                    self.words.extend((!is_code).then(|| text.to_string()));
                }
                Event::Code(text) => {
                    self.rich.push(Span::Code(text.to_string()));
                    self.plain += text;
                }
                Event::SoftBreak => self.plain.push(' '),
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                    is_code = !is_code
                }
                Event::Start(Tag::Link { dest_url, .. }) => self.links.push(dest_url.to_string()),
                Event::Start(Tag::BlockQuote(_)) => self.has_quotation = true,
                _ => {}
            }
        }
    }
}

impl From<&[Event<'_>]> for Passage {
    fn from(events: &[Event]) -> Self {
        let mut passage = Self::default();
        passage.extend(events);
        passage
    }
}
