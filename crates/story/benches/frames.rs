//! How long the page waits for the frames of a seek or a step, in runs of about 100,000 events.

use std::hint::black_box;
use std::time::{Duration, Instant};

use halfwheel_story::Session;
use halfwheel_story::frame::Presenter;
use halfwheel_text::{Lang, Words};
use halfwheel_view::Step;
use halfwheel_view::document::{Document, Focus, Follow};
use halfwheel_view::protocol::encode;

const PLACES: u32 = 100;

/// Each load is a name and a scenario.
const LOADS: [(&str, &str); 5] = [
    (
        "One order, retried",
        "publish = 'write-then-send'\nbroker = 'rabbitmq'\nrabbitmq.queue_type = 'classic'\n\
         fault = [{ kind = 'crash', node = 'stock-db', for = '20m' }]",
    ),
    (
        "1,000 orders, retried",
        "delay = 'timer-message'\norder = [{ count = 1000 }]\n\
         fault = [{ kind = 'crash', node = 'stock-db', for = '3h' }]",
    ),
    (
        "4,450 orders with a wheel",
        "delay = 'wheel'\ntimeouts.after = '45s'\nstock.dedupe = 'unique-key'\n\
         order = [{ count = 4450 }]",
    ),
    (
        "4,000 orders at once, on Kafka",
        "publish = 'outbox'\nbroker = 'kafka'\norder = [{ count = 4000, every = '10ms' }]",
    ),
    ("50,000 timers", "kind = 'timers'\ntask = [{ count = 50000, delay = '1s', spread = '1m' }]"),
];

/// Times what the page asks for to show the movement into a step.
fn time(presenter: &Presenter, step: Step) -> Duration {
    let start = Instant::now();
    black_box(encode(&presenter.frames(step.saturating_sub(1)..step + 1)));
    start.elapsed()
}

fn median_and_worst(mut times: Vec<Duration>) -> String {
    times.sort_unstable();
    let millis = |time: Duration| time.as_secs_f32() * 1_000.0;
    format!("{:.1}, {:.1}", millis(times[times.len() / 2]), millis(times[times.len() - 1]))
}

fn measure(name: &str, text: &str) {
    let focus = Focus { follow: Follow::All, everything: true, ..Focus::default() };
    let document = Document { text: text.into(), focus, ..Document::default() };
    let session = Session::new(&document).expect("the text is valid");
    let events = session.run().events.len();
    let last = session.last_step();
    let presenter = Presenter::new(session, &Words::built_in(Lang::En));
    let mut seeks = Vec::new();
    let mut forward = Vec::new();
    let mut back = Vec::new();
    for index in 0..PLACES {
        // The places come in no order, so that a seek seldom goes on from the one before.
        let step = (index * 61 % PLACES + 1) * (last - 1) / PLACES;
        seeks.push(time(&presenter, step));
        forward.push(time(&presenter, step + 1));
        back.push(time(&presenter, step - 1));
    }
    let cells = [seeks, forward, back].map(median_and_worst);
    println!("| {name} | {events} | {} |", cells.join(" | "));
}

fn main() {
    println!("The median and the worst of {PLACES} places, in ms");
    println!("| Run | Events | Seek | Step forward | Step back |");
    println!("|---|--:|--:|--:|--:|");
    for (name, text) in LOADS {
        measure(name, text);
    }
}
