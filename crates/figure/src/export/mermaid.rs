//! A Mermaid `sequenceDiagram`. Of two variants side by side it holds the first.

use halfwheel_text::width::{clip, wrap};
use halfwheel_view::MachineId;
use halfwheel_view::frame::{Row, RowKind};
use halfwheel_view::outline::{Machine, Panel};

use super::picture::Picture;

/// The length of a line, in ems. Mermaid widens the whole diagram to fit its longest line.
const LINE_LENGTH: i32 = 36;

struct Participants<'a> {
    machines: &'a [Machine],
    /// The machines from left to right.
    ranked: Vec<&'a Machine>,
}

pub fn write(picture: &Picture) -> String {
    let machines = &picture.recording.outline.sides[0].machines;
    let mut ranked: Vec<_> = machines.iter().collect();
    ranked.sort_by_key(|machine| machine.rank);
    let participants = Participants { machines, ranked };
    let mut lines = Vec::new();
    lines.extend(picture.link.map(|link| format!("%% {link}")));
    if let Some(title) = &picture.recording.title {
        lines.push(format!("title {}", literal(&clip(title, 1, 2 * LINE_LENGTH))));
    }
    for machine in &participants.ranked {
        let name = literal(&clip(&machine.name, 1, LINE_LENGTH));
        lines.push(format!("participant {} as {name}", id(machine)));
    }
    for row in picture.rows(0) {
        lines.extend(row.gap.as_ref().map(|gap| participants.banner(gap)));
        lines.push(participants.statement(row));
        lines.extend(row.caption.as_ref().map(|caption| participants.banner(caption)));
    }
    for omission in &picture.recording.omissions {
        lines.push(participants.banner(&omission.plain()));
    }
    let verdict = picture.last_frame().sides[0].verdict.as_ref();
    if let Some(verdict) = verdict.filter(|_| picture.shows(Panel::Promises)) {
        let pills =
            verdict.promises.iter().map(|(name, standing)| format!("{} {name}", standing.sign()));
        let pills: Vec<_> = pills.collect();
        lines.extend(pills.chunks(3).map(|pills| participants.banner(&pills.join(" · "))));
    }
    lines.iter().fold("sequenceDiagram\n".into(), |text: String, line| text + "    " + line + "\n")
}

fn id(machine: &Machine) -> String {
    machine.id.replace('-', "_")
}

impl Participants<'_> {
    /// The outside world acts on the first lifeline.
    fn id(&self, machine: Option<MachineId>) -> String {
        id(machine.map_or(self.ranked[0], |machine| &self.machines[machine as usize]))
    }

    fn banner(&self, text: &str) -> String {
        let first = id(self.ranked[0]);
        let last = id(self.ranked[self.ranked.len() - 1]);
        let span = if first == last { first } else { format!("{first},{last}") };
        format!("Note over {span}: {}", lines(text))
    }

    fn statement(&self, row: &Row) -> String {
        let mut text = row.label.clone();
        if let Some(order) = &row.entity {
            text = format!("[{}] {text}", clip(&order.label, 1, LINE_LENGTH / 2));
        }
        if row.is_harm {
            text.insert_str(0, "⚡ ");
        }
        let (from, arrow) = match row.kind {
            RowKind::Message { from, to, loss: Some(_) } => (from, Some(("-x", to))),
            RowKind::Message { from, to, loss: None } => (from, Some(("->>", to))),
            RowKind::Call { from, to } => (from, Some(("-->>", to))),
            RowKind::Note(machine) | RowKind::Fault(machine) => (machine, None),
            RowKind::Recovery(machine) => (Some(machine), None),
            RowKind::Breach | RowKind::Caption | RowKind::End(_) => return self.banner(&text),
        };
        let from = self.id(from);
        match arrow.map(|(arrow, to)| (arrow, self.id(Some(to)))).filter(|(_, to)| *to != from) {
            Some((arrow, to)) => format!("{from} {arrow} {to}: {}", lines(&text)),
            None => format!("Note over {from}: {}", lines(&text)),
        }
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
        if is_safe { text.push(c) } else { text += &format!("#{};", u32::from(c)) }
    }
    if text.is_empty() { "#160;".into() } else { text }
}
