//! A Mermaid `sequenceDiagram`.

use halfwheel_shop::settings::figure::Panel;
use halfwheel_sim::trace::{EventDetail, Fate};

use super::Figure;
use crate::diagram::Diagram;
use crate::markup::{clip, wrap};
use crate::put;
use crate::screen::verdict;
use crate::story::{Beat, Narrator};
use crate::words::Form;

/// At this width no lifeline folds into another. Mermaid lays them out itself.
const UNFOLDED: i32 = 100_000;
/// The length of a line, in ems. Mermaid widens the whole diagram to fit its longest line.
const LINE_LENGTH: i32 = 36;

impl Figure<'_> {
    pub fn mermaid(&self) -> String {
        let diagram = Diagram::new(self.narrator, self.story, UNFOLDED);
        let words = self.narrator.localizer.words;
        let mut text = String::from("sequenceDiagram\n");
        if let Some(link) = &self.link {
            put!(text, "    %% {link}\n");
        }
        if let Some(title) = &self.title {
            put!(text, "    title {}\n", literal(&clip(title, 1, 2 * LINE_LENGTH)));
        }
        for (index, column) in diagram.columns.iter().enumerate() {
            put!(
                text,
                "    participant {} as {}\n",
                id(&diagram, index),
                literal(&clip(&column.name, 1, LINE_LENGTH))
            );
        }
        for step in self.steps() {
            if let Some(gap) = self.story.gap_label(step, words) {
                text += &banner(&diagram, &gap);
            }
            text += &statement(&diagram, &self.story.beats[step]);
        }
        for omission in self.omissions(Form::Plain) {
            text += &banner(&diagram, &omission);
        }
        let promises = self.story.moment(self.narrator.run, self.last).promises;
        if self.shows(Panel::Promises) {
            let pills: Vec<_> =
                promises.iter().map(|&promise| verdict::pill_text(promise, words)).collect();
            text.extend(pills.chunks(3).map(|pills| banner(&diagram, &pills.join(" · "))));
        }
        text
    }
}

/// The engine's own name for a node, which no user's text can reach.
fn id(diagram: &Diagram, column: usize) -> String {
    diagram.narrator.run.cast().default_name(diagram.columns[column].nodes[0]).replace('-', "_")
}

fn banner(diagram: &Diagram, text: &str) -> String {
    let first = id(diagram, 0);
    let last = id(diagram, diagram.columns.len() - 1);
    let span = if first == last { first } else { format!("{first},{last}") };
    format!("    Note over {span}: {}\n", lines(text))
}

fn statement(diagram: &Diagram, beat: &Beat) -> String {
    let run = diagram.narrator.run;
    let mut text = diagram.label(beat);
    let Some(event) = beat.event(run) else { return banner(diagram, &text) };
    if let Some(order) = event.entity {
        text = format!("[{}] {text}", clip(&run.cast().entities.label(order), 1, LINE_LENGTH / 2));
    }
    if beat.is_fault_or_breach(run) {
        text.insert_str(0, "⚡ ");
    }
    let from = id(diagram, diagram.column_of(event.node));
    let to = Narrator::target(event)
        .map(|node| id(diagram, diagram.column_of(node)))
        .filter(|to| *to != from);
    let arrow = match event.what {
        EventDetail::Broken(_) => return banner(diagram, &text),
        EventDetail::Message { fate: Fate::Lost(_), .. } => "-x",
        EventDetail::Message { .. } => "->>",
        _ => "-->>",
    };
    match to {
        Some(to) => format!("    {from} {arrow} {to}: {}\n", lines(&text)),
        None => format!("    Note over {from}: {}\n", lines(&text)),
    }
}

fn lines(text: &str) -> String {
    let lines = wrap(&clip(text, 10, 2_000), 10, 10 * LINE_LENGTH);
    lines.iter().map(|line| literal(line)).collect::<Vec<_>>().join("<br/>")
}

/// One line of text, with an entity code for each character that Mermaid could take for syntax.
fn literal(line: &str) -> String {
    let line = line.trim();
    let mut text = String::new();
    for (index, c) in line.char_indices() {
        let is_safe = match c {
            // `wrap:` is an option, and `style…:…#` is rewritten as if it were a colour.
            ':' => line[index..].starts_with(": ") && !text.ends_with("wrap"),
            // Mermaid spells entities with the first two while it parses. JavaScript ends a line at
            // the others.
            'ﬂ' | '¶' | '\u{2028}' | '\u{2029}' => false,
            _ => !c.is_ascii() || c.is_ascii_alphanumeric() || " .,!?'()[]+-=/_".contains(c),
        };
        if is_safe { text.push(c) } else { put!(text, "#{};", u32::from(c)) }
    }
    if text.is_empty() { "#160;".into() } else { text }
}
