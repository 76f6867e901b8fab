//! What must be true of any scenario's run, whatever its verdict.

use std::cell::RefCell;
use std::panic;
use std::panic::AssertUnwindSafe;
use std::rc::Rc;
use std::sync::{LazyLock, Once};

use halfwheel_figure::stage::Stage;
use halfwheel_shop::settings::common::LATENCY;
use halfwheel_shop::{Report, language};
use halfwheel_sim::kernel::{Ending, Recorder, World};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::{MINUTE, Millis};
use halfwheel_sim::trace::{Arg, EventDetail};
use halfwheel_story::Session;
use halfwheel_story::frame::Presenter;
use halfwheel_story::outline::outline;
use halfwheel_text::{Lang, Words};
use halfwheel_view::timer::WheelForm;

/// Each change to an order and each new retry with a limit puts off the end, and a random shop has
/// far fewer.
const MAX_POSTPONEMENTS: u32 = 5_000;
const MAX_EVENTS_PER_INSTANT: u32 = 500_000;
/// A longer run is not compared with a run of every tick, nor drawn.
const MAX_TURNS_IN_DEPTH: u32 = 6_000;
/// A longer run has too many ticks to run them all.
const MAX_TICKED_DURATION: Millis = 20 * MINUTE;
/// On a slower network an idle poll is still on its way at the next tick, and parking it shifts the
/// polls after it.
const MAX_TICKED_LATENCY: Millis = 100;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Defect {
    /// The run panicked, at this place in the source.
    Panic(String),
    /// The run reached the limit on events, and would have reached any higher one.
    NeverSettles,
    /// The scenario's text does not read back as the same scenario.
    Unwritable,
    /// A second run, recorded, gave another report.
    ReplayDiffers,
    /// Running every tick gave another outcome than parking idle jobs did.
    TicksDiffer,
    MissingText(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// The scenario runs, is written and read back, replays identically and has all its text in
    /// both languages.
    Replay,
    /// The run also agrees with a run of every tick, and is drawn. These checks take most of the
    /// time.
    Everything,
}

impl Depth {
    pub fn for_seed(seed: u64) -> Self {
        if seed.is_multiple_of(10) { Self::Everything } else { Self::Replay }
    }
}

/// A run in which no defect was found, and how far it was checked. A run that is too long skips
/// the costly checks, so a caller must count these to know what a pass is worth.
#[derive(Debug)]
pub struct Examination {
    pub report: Report,
    /// The run was compared with a run of every tick, and neither reached the limit on events.
    pub was_compared: bool,
    /// The stage was laid out in both languages.
    pub was_drawn: bool,
}

thread_local! {
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

pub fn examine(scenario: &Scenario, depth: Depth) -> Result<Examination, Defect> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            LAST_PANIC.set(info.location().map(ToString::to_string).unwrap_or_default());
            print(info);
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(|| check(scenario, depth)))
        .unwrap_or_else(|_| Err(Defect::Panic(LAST_PANIC.take())))
}

fn check(scenario: &Scenario, depth: Depth) -> Result<Examination, Defect> {
    let mut world = halfwheel_shop::world(scenario);
    let ending = run_to_the_end(&mut world)?;
    let report = Report::of(&world, ending);
    let session = Session::of_text(&language::write(scenario)).map_err(|_| Defect::Unwritable)?;
    require(session.written == *scenario, Defect::Unwritable)?;
    require(session.run().report == report, Defect::ReplayDiffers)?;
    static WORDS: LazyLock<[Words; 2]> = LazyLock::new(|| Lang::ALL.map(Words::built_in));
    for words in &*WORDS {
        check_text(&session, words)?;
    }
    if depth == Depth::Replay || world.turns() > MAX_TURNS_IN_DEPTH {
        return Ok(Examination { report, was_compared: false, was_drawn: false });
    }
    let was_compared = compare_with_every_tick(scenario, &report)?;
    let session = Rc::new(session);
    for lang in Lang::ALL {
        draw(&Presenter::new(session.clone(), &Words::built_in(lang)));
    }
    Ok(Examination { report, was_compared, was_drawn: true })
}

/// Runs the world until it ends. A retry every few milliseconds can use up the limit on events on
/// its way to a fixed end, which is a documented limit. It is a defect if the end kept moving away,
/// or the clock stood still.
fn run_to_the_end(world: &mut World) -> Result<Ending, Defect> {
    let mut postponements = 0;
    let mut events_at_last_tick = 0;
    loop {
        let now = world.now();
        let end = world.settles_at();
        if let Some(ending) = world.step(&mut Recorder::default()) {
            let is_endless = postponements > MAX_POSTPONEMENTS
                || world.events() - events_at_last_tick > MAX_EVENTS_PER_INSTANT;
            return require(ending != Ending::TooManyEvents || !is_endless, Defect::NeverSettles)
                .map(|()| ending);
        }
        postponements += u32::from(world.settles_at() > end);
        if world.now() > now {
            events_at_last_tick = world.events();
        }
    }
}

fn require(holds: bool, defect: Defect) -> Result<(), Defect> {
    if holds { Ok(()) } else { Err(defect) }
}

/// Requires a run of every tick to agree with the run that parked its idle jobs, and returns
/// whether the two could be compared. Their end times may differ, since an idle poll may still be
/// in flight at the end.
fn compare_with_every_tick(scenario: &Scenario, parked: &Report) -> Result<bool, Defect> {
    if parked.end_ms > MAX_TICKED_DURATION || scenario.get(&LATENCY) > MAX_TICKED_LATENCY {
        return Ok(false);
    }
    let ticked = halfwheel_shop::report_of_every_tick(scenario);
    if ticked.ending == Ending::TooManyEvents {
        return Ok(false);
    }
    let verdict = |report: &Report| {
        report.broken.iter().map(|(breach, _)| (breach.promise, breach.entity)).collect::<Vec<_>>()
    };
    let both_finished = ticked.ending.is_finished() && parked.ending.is_finished();
    require(ticked.details == parked.details, Defect::TicksDiffer)?;
    require(!both_finished || verdict(&ticked) == verdict(parked), Defect::TicksDiffer)?;
    Ok(true)
}

fn check_text(session: &Session, words: &Words) -> Result<(), Defect> {
    let need = |key: String| require(words.find(&key).is_some(), Defect::MissingText(key));
    for event in &session.run().events {
        match (event.key, &event.what) {
            (Some(key), _) => {
                ["label", "say"].iter().try_for_each(|part| need(format!("{key}.{part}")))?
            }
            (None, EventDetail::Message { name, .. }) => need(format!("message.{name}"))?,
            (None, _) => {}
        }
        for (_, arg) in &event.args {
            if let Arg::Word(key) = arg {
                need((*key).into())?;
            }
        }
    }
    let moment = session.moment(0, session.last_step() / 2);
    moment.nodes.iter().flat_map(|node| &node.panels).try_for_each(|panel| need(panel.key.into()))
}

/// Lays out the movement into the middle step on a desktop, and into the last step on a phone.
fn draw(presenter: &Presenter) {
    let outline = outline(presenter);
    let last = outline.steps - 1;
    for (step, width, height) in [(last / 2, 1_280.0, 600.0), (last, 375.0, 420.0)] {
        let stage = Stage {
            outline: &outline,
            side: 0,
            words: &presenter.words,
            width,
            height,
            panels: None,
            wheel_form: WheelForm::default(),
            seen: step,
            is_projected: false,
        };
        let before = step.checked_sub(1).map(|before| presenter.frame(before));
        drop(stage.movement(before.as_ref(), &presenter.frame(step)));
    }
}
