//! Each side's set-up, and what has become of each task.

use halfwheel_shop::settings::figure::PANELS;
use halfwheel_shop::settings::timers::{
    BUCKETS, CANCEL_AT, COUNT, EXECUTOR, RUNS_FOR, TASK_AT, TASK_DELAY, TASK_ID, TASKS, TICK, TYPE,
};
use halfwheel_shop::{TaskReport, language, link};
use halfwheel_sim::cast::{EntityId, Roster};
use halfwheel_sim::scenario::Entry;
use halfwheel_sim::time::Millis;
use halfwheel_systems::timers::{MAX_CHIPS, TimerView};
use halfwheel_text::{Words, count, exact_clock};
use halfwheel_view::address::Fragment;
use halfwheel_view::bench::{Bench, BenchSide, Punctuality, TaskRow};
use halfwheel_view::{Entity, Step};

use crate::session::{Session, Side};
use crate::{form, timer};

/// The table lists only the tasks added last.
const MAX_ROWS: usize = 50;

struct Table<'a> {
    session: &'a Session,
    words: &'a Words,
    now: Millis,
    /// For each side, the tasks in its drawing.
    drawn: Vec<Vec<EntityId>>,
}

pub fn show(session: &Session, words: &Words, step: Step) -> Bench {
    let now = session.now(step);
    let drawn = (0..session.sides.len()).map(|side| drawn(session, side, step)).collect();
    let table = Table { session, words, now, drawn };
    let scenario = session.run().scenario();
    let mut added = Vec::new();
    let mut first = 0;
    for (entry, index) in scenario.entries(&TASKS).iter().zip(0..) {
        if scenario.get_in(entry, &TASK_AT) <= now {
            added.push((index, EntityId(first), entry));
        }
        first += scenario.get_in(entry, &COUNT).unwrap_or(1);
    }
    let latest = added.into_iter().rev().take(MAX_ROWS);
    Bench {
        sides: session.sides.iter().map(|side| set_up(side, words)).collect(),
        tasks: latest.map(|(index, first, entry)| table.row(index, first, entry)).collect(),
    }
}

fn drawn(session: &Session, side: usize, step: Step) -> Vec<EntityId> {
    if session.run().cast().entities.len() as usize > MAX_CHIPS {
        return Vec::new();
    }
    let moment = session.moment(side, step);
    let panels = moment.nodes.iter().flat_map(|node| &node.panels);
    let timers = panels.filter_map(|panel| TimerView::of(&panel.body));
    timers.flat_map(|timer| &timer.chips).map(|chip| chip.entity).collect()
}

fn set_up(side: &Side, words: &Words) -> BenchSide {
    let scenario = side.run.scenario();
    let specs = [&TYPE.spec, &TICK.spec, &BUCKETS.spec, &EXECUTOR.spec];
    let in_use = specs.into_iter().filter(|spec| (spec.applies)(scenario));
    let mut alone = scenario.clone();
    alone.keys.unset(&PANELS.spec);
    let link = Fragment::parse(&link::encode(&language::write(&alone)));
    BenchSide {
        structure: timer::structure(scenario.get(&TYPE)),
        fields: in_use.map(|spec| form::field(words, scenario, &scenario.keys, spec, 0)).collect(),
        link: link.with("everything", "1").to_string(),
    }
}

impl Table<'_> {
    fn row(&self, index: u32, first: EntityId, entry: &Entry) -> TaskRow {
        let scenario = self.session.run().scenario();
        let label = scenario.get_in(entry, &TASK_ID);
        let label = label.unwrap_or_else(|| Roster::letters(index as usize));
        let crowd = scenario.get_in(entry, &COUNT);
        let due = scenario.get_in(entry, &TASK_AT) as i64 + scenario.get_in(entry, &TASK_DELAY);
        let is_cancelled = scenario.get_in(entry, &CANCEL_AT).is_some_and(|at| at <= self.now);
        let mut fates = Vec::new();
        let mut is_waiting = false;
        for (side, drawn) in self.session.sides.iter().zip(&self.drawn) {
            let reports = &side.run.report.tasks()[first.index()..][..crowd.unwrap_or(1) as usize];
            // Several steps may share an instant, and a task that is still drawn has yet to fire.
            let has_fired = |report: &&TaskReport| {
                report.fired_ms.is_some_and(|at| at <= self.now) && !drawn.contains(&first)
            };
            let fired = reports.iter().filter(has_fired).count();
            is_waiting |= fired < reports.len() && !is_cancelled;
            fates.push(match crowd {
                Some(_) => self.crowd_fate(reports, fired, is_cancelled),
                None => self.fate(&reports[0], fired > 0, is_cancelled),
            });
        }
        TaskRow {
            index,
            entity: Entity { id: first.0, label },
            due: crowd.map_or_else(|| exact_clock(due), |size| format!("×{}", count(size.into()))),
            fates,
            is_slow: entry.given(&RUNS_FOR.spec).is_some(),
            can_slow: is_waiting && crowd.is_none(),
            can_cancel: is_waiting,
        }
    }

    fn fate(
        &self,
        report: &TaskReport,
        has_fired: bool,
        is_cancelled: bool,
    ) -> (Punctuality, String) {
        let late = report.fired_ms.map(|at| at as i64 - report.due_ms);
        let (punctuality, key) = match late {
            None if is_cancelled => (Punctuality::Unknown, "bench.cancelled"),
            Some(0) if has_fired => (Punctuality::OnTime, "bench.on-time"),
            Some(..0) if has_fired => (Punctuality::EarlyOrLate, "bench.early"),
            Some(_) if has_fired => (Punctuality::EarlyOrLate, "bench.late"),
            Some(_) if is_cancelled => (Punctuality::Unknown, "bench.too-late"),
            _ => (Punctuality::Unknown, "bench.waiting"),
        };
        let by = self.words.duration(late.unwrap_or(0).abs());
        (punctuality, self.words.fill(key, &[("by", &by)]))
    }

    fn crowd_fate(
        &self,
        reports: &[TaskReport],
        fired: usize,
        is_cancelled: bool,
    ) -> (Punctuality, String) {
        let never = reports.iter().filter(|report| report.fired_ms.is_none()).count();
        let key = match fired {
            _ if is_cancelled && never > 0 => "bench.fired-and-cancelled",
            0 => "bench.waiting",
            _ => "bench.fired",
        };
        let [fired, never] = [fired, never].map(|number| count(number as u64));
        (Punctuality::Unknown, self.words.fill(key, &[("count", &fired), ("cancelled", &never)]))
    }
}
