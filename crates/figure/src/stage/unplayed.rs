//! The machines before their run begins.

use halfwheel_view::Rich;
use halfwheel_view::head::{Content, State};
use halfwheel_view::state::Status;
use halfwheel_view::timer::Timer;

/// Takes from the state after a run's first step all that the step may have put there.
pub fn state(first: &State) -> State {
    let mut state = first.clone();
    for head in &mut state.machines {
        head.status = Status::Up;
        head.clock_off = None;
        head.breach = None;
        for section in &mut head.sections {
            match &mut section.content {
                Content::Lanes(lanes) => lanes.iter_mut().for_each(|lane| lane.items.clear()),
                Content::Rows(lane) => lane.items.clear(),
                Content::Counter(counter) => counter.pending = None,
                Content::Lines(lines) => lines.clear(),
                Content::Timer(timer) => empty(timer),
                Content::Countdown { .. } => {}
            }
        }
    }
    state
}

fn empty(timer: &mut Timer) {
    timer.tasks.clear();
    timer.queue.clear();
    timer.history.clear();
    timer.held = 0;
    timer.pending = 0;
    timer.ready = 0;
    timer.busy = None;
    // Kafka adds a level only when a task needs it.
    if timer.load.len() > 1 {
        timer.load.truncate(1);
        timer.dimensions = Rich::default();
    }
    timer.load.iter_mut().for_each(|level| level.fill(0));
}
