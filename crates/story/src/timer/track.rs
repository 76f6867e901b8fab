//! A race on the page: its controls and progress, over its plots.

use super::plot::{load_name, plots};
use super::race::{BUCKETS, MAX_DELAY, Race, TICK};
use crate::controls::{button, tab};
use crate::{Words, put};

const CANCELLED_PERCENTS: [u32; 4] = [0, 50, 90, 99];

/// Writes the race as escaped HTML. Its acts are `race:<percent cancelled>`, and `race:run` to
/// start or stop.
pub fn track(race: &Race, is_running: bool, words: &Words) -> String {
    let [longest, tick] = [MAX_DELAY, TICK].map(|millis| words.duration(millis as i64));
    let intro = words.html(
        "race.intro",
        &[("longest", &longest), ("tick", &tick), ("buckets", &BUCKETS.to_string())],
    );
    let label = words.html("race.cancelled", &[]);
    let mut html = format!(
        r#"<p>{intro}</p><div class="race-bar"><div class="shares" role="group" aria-label="{label}"><span>{label}</span>"#
    );
    for percent in CANCELLED_PERCENTS {
        html += &tab(
            &format!("race:{percent}"),
            "",
            &format!("{percent}%"),
            percent == race.cancelled_percent,
        );
    }
    let status = match race.current() {
        None => words.html("race.finished", &[]),
        Some((kind, load)) if is_running => {
            let kind = words.get(&format!("choice.wheel.type.{}", kind.name()));
            words.html("race.running", &[("kind", &kind), ("load", &load_name(load, words))])
        }
        Some(_) if race.is_stopped => words.html("race.stopped", &[]),
        Some(_) => String::new(),
    };
    put!(
        html,
        r#"</div>{}<div class="race-progress"><span role="status">{status}</span><progress max="100" value="{}" aria-label="{}"></progress></div></div>"#,
        button(
            "race:run",
            "primary",
            "",
            &words.get(if is_running { "race.stop" } else { "race.start" })
        ),
        race.percent_done(),
        words.html("control.scrub", &[])
    );
    html + &plots(&race.scores, words)
}
