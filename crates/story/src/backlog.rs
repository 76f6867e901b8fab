//! How many messages wait for their consumers, from the gauges of a run.

use halfwheel_shop::Run;
use halfwheel_sim::time::Millis;
use halfwheel_sim::view::{Gauge, Moment};

use crate::story::Story;

pub(crate) const SAMPLES: u64 = 60;

/// The total backlog at evenly spaced instants. It takes a replay, so keep it for as long as the
/// run.
pub struct Backlog {
    pub(crate) span: Millis,
    pub(crate) samples: Vec<u64>,
}

pub(crate) fn gauges(moment: &Moment) -> impl Iterator<Item = &Gauge> {
    moment.nodes.iter().flat_map(|node| &node.gauges)
}

pub fn has_console(moment: &Moment) -> bool {
    gauges(moment).next().is_some()
}

pub(crate) fn backlog_of(moment: &Moment) -> u64 {
    let lag = |gauge: &Gauge| {
        if let Gauge::Queue { end, committed, .. } = gauge {
            end.saturating_sub(*committed)
        } else {
            0
        }
    };
    gauges(moment).map(lag).sum()
}

impl Backlog {
    pub fn of(run: &Run, story: &Story) -> Self {
        let span = story.beats[story.last_step()].at.max(1);
        let samples =
            (0..=SAMPLES).map(|sample| backlog_of(&run.moment(u32::MAX, span * sample / SAMPLES)));
        Self { span, samples: samples.collect() }
    }
}
