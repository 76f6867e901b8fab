//! A lesson's Markdown: a title, an introduction, and a section for each step.

use halfwheel_text::width::is_wide;
use halfwheel_view::course::Lesson;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use crate::{Mistake, Passage};

const MAX_STEPS: usize = 100;
/// A link that starts otherwise could run a script, or lead to a file that is not there.
const LINK_STARTS: [&str; 3] = ["#", "https://", "http://"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Prose {
    pub title: Passage,
    pub introduction: Passage,
    /// The first paragraph of the introduction.
    pub summary: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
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

#[derive(Clone, Serialize, Deserialize)]
pub struct QuizAnswer {
    pub is_right: bool,
    pub text: Passage,
    /// The explanation, written as a quotation within the list item.
    pub why: Passage,
}

/// A file in a code fence.
pub(crate) struct FencedFile {
    /// The name without `.toml`. A step's own scenario has the id of that step.
    pub name: String,
    pub is_of_a_step: bool,
    pub text: String,
}

impl Prose {
    /// Parses a file of the course, where saved progress depends on the id of each step.
    pub fn parse(markdown: &str) -> Result<Self, Mistake> {
        let mut prose = Self::default();
        for block in blocks(&events(markdown)) {
            prose.add(block, None)?;
        }
        if prose.title.is_empty() || prose.introduction.is_empty() {
            return Err(Mistake::new("lesson.needs-introduction", ""));
        }
        Ok(prose)
    }

    /// Parses a lesson in one file. A step with no id is numbered.
    pub(crate) fn parse_with_files(markdown: &str) -> Result<(Self, Vec<FencedFile>), Mistake> {
        let mut prose = Self::default();
        let mut files = Vec::new();
        for block in blocks(&events(markdown)) {
            let next_id = format!("step-{}", prose.sections.len() + 1);
            match fenced_file(block, prose.sections.last().map_or(&next_id, |last| &last.id)) {
                Some(file) if file.is_of_a_step && prose.sections.is_empty() => {
                    return Err(Mistake::new("lesson.fence-outside-step", ""));
                }
                Some(file) => files.push(file),
                None => prose.add(block, Some(&next_id))?,
            }
        }
        if prose.title.is_empty() || prose.sections.is_empty() {
            return Err(Mistake::new("lesson.needs-steps", ""));
        }
        Ok((prose, files))
    }

    fn add(&mut self, block: &[Event<'static>], default_id: Option<&str>) -> Result<(), Mistake> {
        match (&block[0], self.sections.last_mut()) {
            (Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), _) => {
                self.title = inside(block).into()
            }
            (Event::Start(Tag::Heading { level: HeadingLevel::H2, id, .. }), _) => {
                self.begin_section(inside(block).into(), id.as_deref().or(default_id))?;
            }
            (_, Some(section)) => section.add(block),
            (_, None) => {
                self.introduction.extend(block);
                if self.summary.is_empty() {
                    self.summary.clone_from(&self.introduction.plain);
                }
            }
        }
        Ok(())
    }

    fn begin_section(&mut self, title: Passage, id: Option<&str>) -> Result<(), Mistake> {
        let id = id.ok_or_else(|| Mistake::new("lesson.needs-id", &title.plain))?;
        if !Lesson::is_id(id) {
            return Err(Mistake::new("lesson.bad-id", id));
        }
        if self.sections.iter().any(|section| section.id == id) {
            return Err(Mistake::new("lesson.same-id", id));
        }
        if self.sections.len() == MAX_STEPS {
            return Err(Mistake::new("lesson.too-many-steps", MAX_STEPS.to_string()));
        }
        self.sections.push(Section { id: id.into(), title, ..Section::default() });
        Ok(())
    }
}

/// Reads a fence that is marked `halfwheel`, or with a file's name as in `toml lesson.toml`.
fn fenced_file(block: &[Event<'static>], step: &str) -> Option<FencedFile> {
    let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = &block[0] else { return None };
    let last = info.split_whitespace().next_back()?;
    let is_of_a_step = last.eq_ignore_ascii_case("halfwheel");
    let name = if is_of_a_step { step } else { last.strip_suffix(".toml")? };
    Some(FencedFile { name: name.into(), is_of_a_step, text: Passage::from(block).plain })
}

impl Section {
    fn add(&mut self, block: &[Event<'static>]) {
        match (block, &mut self.after) {
            (_, Some(after)) => after.extend(block),
            ([Event::Rule], _) => self.after = Some(Passage::default()),
            ([Event::Start(Tag::BlockQuote(_)), start, Event::Text(text), rest @ .., _], _)
                if let Some(hint) = text.strip_prefix("? ").or(text.strip_prefix('？')) =>
            {
                let opening = [start.clone(), Event::Text(hint.trim_start().to_string().into())];
                self.hints.push([&opening, rest].concat()[..].into());
            }
            _ if block.iter().any(|event| matches!(event, Event::TaskListMarker(_))) => {
                self.answers.extend(
                    blocks(inside(block)).into_iter().map(|item| QuizAnswer::new(inside(item))),
                );
            }
            _ => self.before.extend(block),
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
        let text: Vec<_> = text.iter().filter(is_inline).cloned().collect();
        Self {
            is_right: item.contains(&Event::TaskListMarker(true)),
            text: text[..].into(),
            why: inside(why).into(),
        }
    }
}

/// Parses Markdown, which may come from anyone's link. HTML becomes text, and so do links of other
/// kinds. An image becomes a link, since the page asks nothing of another host. Attributes, and
/// alignments that would need a `style`, are dropped. A wrapped Chinese line gets no space.
fn events(markdown: &str) -> Vec<Event<'static>> {
    let options =
        Options::ENABLE_HEADING_ATTRIBUTES | Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES;
    let mut events: Vec<Event> = Vec::new();
    let mut depth = 0;
    let mut are_links_kept = Vec::new();
    for event in Parser::new_ext(markdown, options).map(Event::into_static) {
        let event = match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::Table(_)) => Event::Start(Tag::Table(Vec::new())),
            Event::Start(Tag::Heading { level, id, .. }) => {
                // A step's heading is never written out, so its id cannot clash with the page's.
                let id = id.filter(|_| level == HeadingLevel::H2 && depth == 0);
                Event::Start(Tag::Heading { level, id, classes: Vec::new(), attrs: Vec::new() })
            }
            Event::Start(
                Tag::Link { link_type, dest_url, title, id }
                | Tag::Image { link_type, dest_url, title, id },
            ) => {
                are_links_kept.push(LINK_STARTS.iter().any(|start| dest_url.starts_with(start)));
                if are_links_kept.last() == Some(&false) {
                    continue;
                }
                Event::Start(Tag::Link { link_type, dest_url, title, id })
            }
            Event::End(TagEnd::Link | TagEnd::Image) => match are_links_kept.pop() {
                Some(true) => Event::End(TagEnd::Link),
                _ => continue,
            },
            other => other,
        };
        depth += nesting(&event);
        match (events.last_mut(), event) {
            (Some(Event::Text(last)), Event::SoftBreak) if last.ends_with(is_wide) => {}
            (Some(Event::Text(last)), Event::Text(text)) => {
                let mut joined = std::mem::replace(last, "".into()).into_string();
                joined += &text;
                *last = joined.into();
            }
            (_, event) => events.push(event),
        }
    }
    events
}

fn nesting(event: &Event) -> i32 {
    i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)))
}

/// Splits the events into their outermost elements.
fn blocks<'a>(events: &'a [Event<'static>]) -> Vec<&'a [Event<'static>]> {
    let mut depth = 0;
    let ends_block = |event: &Event| {
        depth += nesting(event);
        depth == 0
    };
    events.split_inclusive(ends_block).collect()
}

fn inside<'a>(block: &'a [Event<'static>]) -> &'a [Event<'static>] {
    if let [_, inside @ .., _] = block { inside } else { &[] }
}
