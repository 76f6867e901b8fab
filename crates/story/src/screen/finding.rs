//! The sheet that finds a failure: what to try, how far it has got, and what it found.

use halfwheel_shop::settings::search::{ANY_UP_TO, MAX_DURATIONS};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::search::{Bounds, Limit, Progress, Search, SearchReport};
use halfwheel_sim::time::{HOUR, MINUTE, Millis, SECOND};

use crate::controls::{button, tab};
use crate::words::{Form, count};
use crate::{Words, put, search};

const DEFAULT_FAULTS: u32 = 2;
const MAX_FAULTS: u32 = 3;
/// A restart, an outage longer than most timeouts, and one that outlasts RocketMQ's checks.
const LENGTHS: [Millis; 4] = [5 * SECOND, 90 * SECOND, 20 * MINUTE, 2 * HOUR];

/// What the reader has asked to have searched.
pub struct SearchRequest {
    scenario: Scenario,
    bounds: Bounds,
    /// The default lengths and the scenario's own, shortest first.
    lengths: Vec<Millis>,
}

/// Adds an item to a sorted list, or takes it out. `None` if the list would be empty or longer than
/// `max_len`.
fn toggle<T: Ord>(items: &mut Vec<T>, item: T, max_len: usize) -> Option<()> {
    match items.binary_search(&item) {
        Ok(place) => (items.len() > 1).then(|| drop(items.remove(place))),
        Err(place) => (items.len() < max_len).then(|| items.insert(place, item)),
    }
}

impl SearchRequest {
    pub fn about(scenario: &Scenario) -> Self {
        let bounds = halfwheel_shop::search::bounds(scenario, DEFAULT_FAULTS);
        let mut offered = bounds.clone();
        for length in LENGTHS {
            offered.add_duration(length);
        }
        Self { scenario: scenario.clone(), bounds, lengths: offered.durations }
    }

    pub fn search(&self) -> Search {
        halfwheel_shop::search::start_within(&self.scenario, self.bounds.clone())
    }

    /// Takes a press of one of the choices. `None` if it is none, or would leave nothing to try.
    pub fn choose(&mut self, choice: &str, index: usize) -> Option<()> {
        let bounds = &mut self.bounds;
        match choice {
            "search-faults" => bounds.faults = index as u32,
            "search-any-length" => bounds.any_up_to = bounds.any_up_to.xor(Some(ANY_UP_TO)),
            "search-length" => {
                toggle(&mut bounds.durations, *self.lengths.get(index)?, MAX_DURATIONS)?
            }
            "search-kind" => {
                toggle(&mut bounds.kinds, *FaultKind::ALL.get(index)?, FaultKind::ALL.len())?
            }
            _ => return None,
        }
        Some(())
    }

    /// `progress` is that of a search that is still going.
    pub fn sheet(
        &self,
        words: &Words,
        report: &SearchReport,
        progress: Option<Progress>,
    ) -> String {
        self.choices(words, &report.bounds)
            + &status(words, report, progress)
            + &verdicts(words, report, progress)
    }

    fn choices(&self, words: &Words, bounds: &Bounds) -> String {
        let mut faults = String::new();
        let mut lengths = String::new();
        let mut kinds = String::new();
        for count in 1..=MAX_FAULTS {
            faults += &tab(
                &format!("search-faults:{count}"),
                "",
                &count.to_string(),
                count == self.bounds.faults,
            );
        }
        let any =
            words.fill("search.choose.any-up-to", &[("length", &words.duration(ANY_UP_TO as i64))]);
        lengths += &tab("search-any-length", "", &any, bounds.any_up_to.is_some());
        for (index, length) in self.lengths.iter().enumerate() {
            let label = words.duration(*length as i64);
            lengths += &tab(
                &format!("search-length:{index}"),
                "",
                &label,
                bounds.durations.contains(length),
            );
        }
        for (index, kind) in FaultKind::ALL.iter().enumerate() {
            let label = words.get(&format!("search.kind.{}", kind.name()));
            kinds += &tab(&format!("search-kind:{index}"), "", &label, bounds.kinds.contains(kind));
        }
        let group = |key: &str, buttons: &str| {
            format!(
                r#"<div class="buttons" role="group" aria-label="{}">{buttons}</div>"#,
                words.html(key, &[])
            )
        };
        let row = |key: &str, buttons: &str| {
            format!("<b>{}</b>{}", words.html(key, &[]), group(key, buttons))
        };
        format!(
            r#"<div class="search-choices">{}{}<details><summary><b>{}</b> <small>{}</small></summary>{}</details></div>"#,
            row("search.choose.faults", &faults),
            row("search.choose.lengths", &lengths),
            words.html("search.choose.kinds", &[]),
            search::kinds(words, bounds),
            group("search.choose.kinds", &kinds)
        )
    }
}

fn status(words: &Words, report: &SearchReport, progress: Option<Progress>) -> String {
    let runs = words.html("search.runs", &[("runs", &count(report.runs))]);
    let broken = report.promises.iter().filter(|(_, verdict)| verdict.failure().is_some()).count();
    let (headline, rest) = match progress {
        Some(Progress { faults, done, of, .. }) => {
            let round = search::round(words, faults);
            let stop = words.get("search.stop");
            let bar =
                format!(r#"<progress value="{done}" max="{of}" aria-label="{round}"></progress>"#);
            (round, button("search-stop", "small", "", &stop) + &bar)
        }
        None if report.limit == Some(Limit::Stopped) => (
            words.html("search.stopped", &[]),
            button("search-again", "small", "", &words.get("search.again")),
        ),
        None if broken == 0 => (words.html("search.found-none", &[]), String::new()),
        None => (words.html("search.found", &[("n", &broken.to_string())]), String::new()),
    };
    format!(
        r#"<div class="search-status"><p><b role="status">{headline}</b><small>{runs}</small></p>{rest}</div>"#
    )
}

fn verdicts(words: &Words, report: &SearchReport, progress: Option<Progress>) -> String {
    let mut failures = String::new();
    let mut others = String::new();
    for (index, (promise, verdict)) in report.promises.iter().enumerate() {
        let key = format!("promise.{}", promise.name());
        let promise = promise.name();
        let said = match progress {
            Some(_) if verdict.failure().is_none() => {
                format!("… {}", words.get("search.verdict.looking"))
            }
            _ => format!("{} {}", search::sign(verdict), search::verdict(words, verdict)),
        };
        let html = if verdict.failure().is_some() { &mut failures } else { &mut others };
        put!(
            *html,
            r#"<li class="{}" data-promise="{promise}"><b>{}</b><span class="pill">{said}</span><p>{}</p>"#,
            verdict.name(),
            words.html(&format!("{key}.name"), &[]),
            words.html(&format!("{key}.meaning"), &[])
        );
        if let Some(failure) = verdict.failure() {
            put!(
                *html,
                r#"<ol>{}</ol><div class="buttons">{}{}</div>"#,
                each_in("li", search::added_faults(words, failure, Form::Html)),
                button(
                    &format!("search-play:{index}"),
                    "small primary",
                    "play",
                    &words.get("search.play")
                ),
                button(&format!("search-why:{index}"), "small", "", &words.get("verdict.why"))
            );
        }
        *html += "</li>";
    }
    let coverage =
        if progress.is_none() { search::coverage(words, report, Form::Html) } else { Vec::new() };
    format!(
        r#"<ul class="search-verdicts">{failures}{others}</ul><footer>{}</footer>"#,
        each_in("p", coverage)
    )
}

fn each_in(tag: &str, items: Vec<String>) -> String {
    items.iter().map(|item| format!("<{tag}>{item}</{tag}>")).collect()
}
