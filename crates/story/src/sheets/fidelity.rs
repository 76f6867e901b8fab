//! What was compared with each real system on the stage.

use halfwheel_text::Words;
use halfwheel_view::Rich;
use halfwheel_view::rich::Span;

use crate::Session;
use crate::outline::systems;

/// A heading and paragraphs for each system.
pub fn fidelity(session: &Session, words: &Words) -> Vec<(Rich, Vec<Rich>)> {
    let describe = |system| {
        let line = words.rich(&format!("fidelity.{system}.line"), &[]);
        (line, paragraphs(words.rich(&format!("fidelity.{system}.details"), &[])))
    };
    systems(&session.narrator(words).localizer).into_iter().map(describe).collect()
}

/// Makes each line of a text a paragraph.
fn paragraphs(text: Rich) -> Vec<Rich> {
    let mut paragraphs = Vec::new();
    let mut open = Rich::default();
    for span in text.0 {
        let Span::Plain(text) = span else {
            open.push(span);
            continue;
        };
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                paragraphs.push(std::mem::take(&mut open));
            }
            open.push(Span::Plain(line.into()));
        }
    }
    paragraphs.push(open);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}
