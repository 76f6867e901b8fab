//! Runs the race in slices, between which the page stays alive.

use std::cell::RefCell;
use std::rc::Rc;

use halfwheel_picture::timer::race::Race;
use halfwheel_picture::timer::track;
use web_sys::{Event, HtmlElement};

use crate::app::App;
use crate::browser::dom;
use crate::browser::morph::morph;
use crate::widgets::DelayedJob;

const SLICE_MICROS: u64 = 12_000;
const DEFAULT_CANCELLED_PERCENT: u32 = 50;

struct RaceView {
    app: App,
    root: HtmlElement,
    race: RefCell<Race>,
    /// The next slice of work, while the race is running.
    next_slice: RefCell<Option<DelayedJob>>,
}

pub fn mount(app: App, root: HtmlElement) -> Box<dyn Fn()> {
    let part = Rc::new(RaceView {
        app,
        root,
        race: Race::new(DEFAULT_CANCELLED_PERCENT).into(),
        next_slice: None.into(),
    });
    let weak = Rc::downgrade(&part);
    dom::listen(
        &part.root,
        "click",
        Box::new(move |event| _ = weak.upgrade().and_then(|part| part.press(&event))),
    );
    Box::new(move || part.paint())
}

impl RaceView {
    fn press(self: &Rc<Self>, event: &Event) -> Option<()> {
        let act = dom::around(event, "[data-act]")?.get_attribute("data-act")?;
        let act = act.strip_prefix("race:")?;
        let was_running = self.next_slice.take().is_some();
        let percent = self.race.borrow().cancelled_percent;
        match act.parse() {
            Ok(percent) => _ = self.race.replace(Race::new(percent)),
            Err(_) if was_running => self.race.borrow_mut().stop(),
            Err(_) => {
                self.race.replace(Race::new(percent));
                self.run_soon();
            }
        }
        self.paint();
        Some(())
    }

    fn run_soon(self: &Rc<Self>) {
        let weak = Rc::downgrade(self);
        self.next_slice
            .replace(Some(DelayedJob::new(0, move || _ = weak.upgrade().inspect(Self::run_slice))));
    }

    fn run_slice(self: &Rc<Self>) {
        let performance = dom::performance();
        let micros = || (performance.now() * 1_000.0) as u64;
        let mut race = self.race.borrow_mut();
        let end = micros() + SLICE_MICROS;
        let scored = race.scores.len();
        while micros() < end && race.current().is_some() {
            race.step(&micros);
        }
        let has_news = race.scores.len() > scored;
        let is_over = race.current().is_none();
        drop(race);
        if is_over {
            _ = self.next_slice.take()
        } else {
            self.run_soon()
        }
        if has_news {
            self.paint();
        }
    }

    fn paint(&self) {
        morph(
            &self.root,
            &track(&self.race.borrow(), self.next_slice.borrow().is_some(), self.app.words()),
        );
    }
}
