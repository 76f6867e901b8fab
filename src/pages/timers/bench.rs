//! Shows the workbench, hands it the reader's clicks, and runs its clock.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use halfwheel_picture::timer_bench::Bench;
use halfwheel_picture::words::{Form, clock};
use halfwheel_shop::language::Problem;
use leptos::prelude::*;
use web_sys::{Event, HtmlElement};

use crate::app::App;
use crate::browser::dom;
use crate::browser::morph::morph;
use crate::playback::MAX_FRAME_MS;
use crate::stage::time::turn_pointer;

/// Below this width, two structures side by side are drawn small.
const WIDE: i32 = 600;

struct BenchView {
    app: App,
    root: HtmlElement,
    bench: RefCell<Bench>,
    awaits_frame: Cell<bool>,
}

pub fn mount(app: App, root: HtmlElement) -> Box<dyn Fn()> {
    let mut bench = Bench::default();
    bench.is_playing = !dom::prefers_stillness();
    let part = Rc::new(BenchView { app, root, bench: bench.into(), awaits_frame: false.into() });
    let on = |name, handle: fn(&mut Bench, &Event) -> Option<Result<(), Problem>>| {
        let weak = Rc::downgrade(&part);
        let listener = move |event: Event| {
            let Some(part) = weak.upgrade() else { return };
            let Some(outcome) = handle(&mut part.bench.borrow_mut(), &event) else { return };
            app.notice.set(outcome.err().map(|problem| app.words().problem(&problem, Form::Html)));
            part.paint();
        };
        dom::listen(&part.root, name, Box::new(listener));
    };
    on("click", |bench, event| {
        Some(bench.press(
            dom::around(event, "[data-act]")?.get_attribute("data-act")?.strip_prefix("bench:")?,
        ))
    });
    on("submit", |bench, _| Some(bench.press("add")));
    on("change", |bench, event| {
        let field = dom::around(event, "[name]")?;
        let outcome = bench.set(&field.get_attribute("name")?, &dom::value_of(&field));
        if outcome.is_err() {
            // The field now differs from its markup, so the repaint puts the value in force back
            // into it.
            let _ = field.set_attribute("data-id", "refused");
        }
        Some(outcome)
    });
    Box::new(move || part.paint())
}

impl BenchView {
    fn paint(self: &Rc<Self>) {
        morph(
            &self.root,
            &self.bench.borrow().markup(self.app.words(), self.root.client_width() < WIDE),
        );
        self.show_time();
        if !self.awaits_frame.get() {
            self.await_frame(dom::performance().now());
        }
    }

    fn show_time(&self) {
        let bench = self.bench.borrow();
        dom::find(".bench .clock")
            .inspect(|face| face.set_text_content(Some(&clock(bench.now as i64))));
        for (side, view) in bench.views().enumerate() {
            turn_pointer(&format!(".side-{side}"), view, bench.now);
        }
    }

    /// `played` is the real time up to which the clock has been run.
    fn await_frame(self: &Rc<Self>, played: f64) {
        self.awaits_frame.set(self.bench.borrow().is_running() && !self.root.hidden());
        let weak = Rc::downgrade(self);
        if self.awaits_frame.get() {
            request_animation_frame(move || _ = weak.upgrade().inspect(|part| part.frame(played)));
        }
    }

    fn frame(self: &Rc<Self>, played: f64) {
        let now = dom::performance().now();
        let mut bench = self.bench.borrow_mut();
        let played = played.max(now - MAX_FRAME_MS);
        let rate = bench.pace() as f64 / 1_000.0;
        let by = ((now - played) * rate) as u64;
        let has_news = bench.is_running() && bench.advance(by);
        drop(bench);
        if has_news {
            self.paint()
        } else {
            self.show_time()
        }
        self.await_frame(played + by as f64 / rate);
    }
}
