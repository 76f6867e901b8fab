//! The documents that the workbench takes.

use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::settings::common::{KIND, Kind};
use halfwheel_text::Words;
use halfwheel_view::document::{Document, Focus, Origin};

const FIRST: &str = r#"kind = "timers"
panels = ["wheel"]
wheel.totals_every = "2s"
task = [
  { id = "A", delay = "4s" },
  { id = "B", delay = "6500ms" },
  { id = "C", delay = "24s" },
  { id = "D", delay = "47s" },
]
variant = [
  { name = "1", wheel = { type = "textbook", tick = "1s", buckets = 20 } },
  { name = "2", wheel = { type = "kafka", tick = "1s", buckets = 20 } },
]
"#;

pub(super) const SIDES: usize = 2;

/// Returns the linked document if it belongs on the workbench, and without one the first.
pub fn start(linked: Option<&Document>, words: &Words) -> Result<Document, Problem> {
    // Each total of a crowd stays a step, since folding them would leave nothing to watch.
    let focus = Focus { everything: true, ..Focus::default() };
    let Some(linked) = linked else {
        let origin = Origin::Provided(words.get("bench.title"));
        return Ok(Document { text: FIRST.into(), origin, variant: 0, beside: Some(1), focus });
    };
    let scenario = language::read(&linked.text)?;
    let is_timers = |side| scenario.with_variant(side).get(&KIND) == Kind::Timers;
    if scenario.variants().len() != SIDES || !(0..SIDES).all(is_timers) {
        return Err(Problem::new("bench.wrong-link"));
    }
    Ok(Document { variant: 0, beside: linked.beside.and(Some(1)), focus, ..linked.clone() })
}
