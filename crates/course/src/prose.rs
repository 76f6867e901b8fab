//! `en.md` and `zh.md`: a title, an introduction, and a section for each step.

use anyhow::{Context, Result, bail, ensure};
use halfwheel_text::width::is_wide;
use halfwheel_view::Rich;
use halfwheel_view::course::Html;
use halfwheel_view::rich::Span;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::{Files, PerLanguage};

#[derive(Default)]
pub struct Passage(Vec<Event<'static>>);

#[derive(Default)]
pub struct Prose {
    pub title: Passage,
    pub introduction: Passage,
    pub sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    pub id: String,
    pub title: Passage,
    pub before: Passage,
    /// The items of a task list.
    pub answers: Vec<QuizAnswer>,
    /// The quotations that start with `?`.
    pub hints: Vec<Passage>,
    /// The text after a horizontal rule, which is shown once the step is done.
    pub after: Option<Passage>,
}

pub struct QuizAnswer {
    pub is_right: bool,
    pub text: Passage,
    /// The explanation, written as a quotation within the list item.
    pub why: Passage,
}

impl Prose {
    pub(crate) fn read(files: &Files, folder: &str) -> Result<PerLanguage<Self>> {
        PerLanguage::try_new(|lang| {
            let path = format!("{folder}{}.md", lang.code());
            Self::parse(files.text(&path)?).context(path)
        })
    }

    fn parse(markdown: &str) -> Result<Self> {
        let mut prose = Self::default();
        let events = events(markdown);
        for block in blocks(&events) {
            match (&block[0], prose.sections.last_mut()) {
                (Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), _) => {
                    prose.title = inside(block).into()
                }
                (Event::Start(Tag::Heading { level: HeadingLevel::H2, id, .. }), _) => {
                    let title = Passage::from(inside(block));
                    let Some(id) = id.as_deref() else {
                        bail!(
                            "“{}” needs an id, as in `## Title {{#id}}`. A `---` needs a blank line above it",
                            title.plain()
                        )
                    };
                    ensure!(
                        prose.sections.iter().all(|section| section.id != id),
                        "two headings have the id `{id}`"
                    );
                    prose.sections.push(Section { id: id.into(), title, ..Section::default() });
                }
                (_, Some(section)) => section.add(block),
                (_, None) => prose.introduction.0.extend_from_slice(block),
            }
        }
        ensure!(
            !prose.title.is_empty() && !prose.introduction.is_empty(),
            "it needs a `# Title` and an introduction"
        );
        Ok(prose)
    }
}

impl Section {
    fn add(&mut self, block: &[Event<'static>]) {
        match (block, &mut self.after) {
            (_, Some(after)) => after.0.extend_from_slice(block),
            ([Event::Rule], _) => self.after = Some(Passage::default()),
            ([Event::Start(Tag::BlockQuote(_)), start, Event::Text(text), rest @ .., _], _)
                if text.starts_with("? ") =>
            {
                let opening = [start.clone(), Event::Text(text[2..].to_string().into())];
                self.hints.push(Passage([&opening, rest].concat()));
            }
            _ if block.iter().any(|event| matches!(event, Event::TaskListMarker(_))) => {
                self.answers.extend(
                    blocks(inside(block)).into_iter().map(|item| QuizAnswer::new(inside(item))),
                );
            }
            _ => self.before.0.extend_from_slice(block),
        }
    }

    pub fn passages(&self) -> impl Iterator<Item = &Passage> {
        let answers = self.answers.iter().flat_map(|answer| [&answer.text, &answer.why]);
        [&self.title, &self.before].into_iter().chain(answers).chain(&self.hints).chain(&self.after)
    }
}

impl QuizAnswer {
    fn new(item: &[Event<'static>]) -> Self {
        let quotation =
            item.iter().position(|event| matches!(event, Event::Start(Tag::BlockQuote(_))));
        let (text, why) = item.split_at(quotation.unwrap_or(item.len()));
        let is_inline = |event: &&Event| {
            !matches!(
                event,
                Event::TaskListMarker(_)
                    | Event::Start(Tag::Paragraph)
                    | Event::End(TagEnd::Paragraph)
            )
        };
        Self {
            is_right: item.contains(&Event::TaskListMarker(true)),
            text: Passage(text.iter().filter(is_inline).cloned().collect()),
            why: inside(why).into(),
        }
    }
}

impl From<&[Event<'static>]> for Passage {
    fn from(events: &[Event<'static>]) -> Self {
        Self(events.into())
    }
}

impl Passage {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn first_block(&self) -> Self {
        blocks(&self.0).first().copied().unwrap_or_default().into()
    }

    pub fn html(&self) -> Html {
        let mut text = String::new();
        html::push_html(&mut text, self.0.iter().cloned());
        Html(text)
    }

    /// Returns the text of a heading, with its code marked.
    pub fn rich(&self) -> Rich {
        let mut rich = Rich::default();
        for event in &self.0 {
            match event {
                Event::Text(text) => rich.push(Span::Plain(text.to_string())),
                Event::Code(text) => rich.push(Span::Code(text.to_string())),
                _ => {}
            }
        }
        rich
    }

    pub fn plain(&self) -> String {
        let text = |event: &Event| match event {
            Event::Text(text) | Event::Code(text) => text.to_string(),
            Event::SoftBreak => " ".into(),
            _ => String::new(),
        };
        self.0.iter().map(text).collect()
    }

    /// Returns the passage's stretches of text outside code.
    pub(crate) fn words(&self) -> Vec<&str> {
        let mut words = Vec::new();
        let mut is_code = false;
        for event in &self.0 {
            match event {
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                    is_code = !is_code
                }
                Event::Text(text) if !is_code => words.push(&**text),
                _ => {}
            }
        }
        words
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some(&**dest_url)
            }
            _ => None,
        })
    }

    pub(crate) fn has_quotation(&self) -> bool {
        self.0.iter().any(|event| matches!(event, Event::Start(Tag::BlockQuote(_))))
    }
}

/// Parses Markdown. HTML becomes text, alignments that would need a `style` are dropped, and a
/// wrapped Chinese line gets no space.
fn events(markdown: &str) -> Vec<Event<'static>> {
    let options =
        Options::ENABLE_HEADING_ATTRIBUTES | Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES;
    let mut events: Vec<Event> = Vec::new();
    for event in Parser::new_ext(markdown, options).map(Event::into_static) {
        let event = match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::Table(_)) => Event::Start(Tag::Table(Vec::new())),
            other => other,
        };
        match (events.last_mut(), event) {
            (Some(Event::Text(last)), Event::SoftBreak) if last.ends_with(is_wide) => {}
            (Some(Event::Text(last)), Event::Text(text)) => *last = format!("{last}{text}").into(),
            (_, event) => events.push(event),
        }
    }
    events
}

/// Splits the events into their outermost elements.
fn blocks<'a>(events: &'a [Event<'static>]) -> Vec<&'a [Event<'static>]> {
    let mut depth = 0;
    let ends_block = |event: &Event| {
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth == 0
    };
    events.split_inclusive(ends_block).collect()
}

fn inside<'a>(block: &'a [Event<'static>]) -> &'a [Event<'static>] {
    if let [_, inside @ .., _] = block { inside } else { &[] }
}
