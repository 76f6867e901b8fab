//! Writing what is on screen into the address.

use gloo_timers::callback::Timeout;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::Origin;
use halfwheel_view::timer::WheelForm;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::{address, dom};
use crate::route::{self, NO_PANE, Page};

/// Safari refuses more than about three changes of address a second, which stepping would ask for.
const SETTLES_MS: u32 = 350;

impl App {
    pub(super) fn keep_address(self) {
        let wait = StoredValue::new_local(None::<Timeout>);
        let written_at = StoredValue::new(f64::MIN);
        let write = move || {
            written_at.set_value(dom::performance().now());
            untrack(|| self.write_address());
        };
        Effect::new(move || {
            self.route.track();
            self.player.story.track();
            self.refused.track();
            self.pane.track();
            self.is_pane_closed.track();
            self.producer.track();
            self.wheel_form.track();
            // Each keystroke of code changes the document.
            let due = written_at.get_value() + f64::from(SETTLES_MS) - dom::performance().now();
            let is_too_soon = self.is_typing.get_untracked() && due > 0.0;
            wait.set_value(is_too_soon.then(|| Timeout::new(due as u32, write)));
            if !is_too_soon {
                write();
            }
        });
        let step = Memo::new(move |_| self.step_for_address());
        Effect::new(move |_earlier: Option<Timeout>| {
            // A memo follows its sources only once it has been read.
            step.get();
            Timeout::new(SETTLES_MS, move || untrack(|| self.write_address()))
        });
    }

    /// Writes a parameter into the address for Back to find, without loading the page again.
    pub fn note_parameter(self, name: &str, value: &str) {
        self.route.update_untracked(|route| {
            let without = route.clone().without(name);
            *route = if value.is_empty() { without } else { without.with(name, value) };
        });
        untrack(|| self.write_address());
    }

    /// The fragment that opens the story on the stage as it is on screen: on the Code page if it is
    /// there, and otherwise in the playground.
    pub fn address(self) -> Fragment {
        let fragment = self.story_address(Some(self.step()).filter(|step| *step > 0));
        match self.page.get() {
            Page::Playground => route::join(&fragment, &self.route.get().without("page")),
            Page::Code => route::join(&fragment, &self.route.get()),
            _ => fragment,
        }
    }

    /// An address with a step opens paused, so a story that is playing has none.
    fn step_for_address(self) -> Option<u32> {
        Some(self.step()).filter(|step| *step > 0 && !self.player.is_playing.get())
    }

    fn story_address(self, step: Option<u32>) -> Fragment {
        let Some(story) = self.player.story.get() else { return Fragment::default() };
        let link = Fragment::parse(&story.outline.link);
        self.with_panes(route::write_view(link, &story.document, step))
    }

    fn with_panes(self, mut fragment: Fragment) -> Fragment {
        if self.wheel_form.get() == WheelForm::Row {
            fragment = fragment.with("wheel", "row");
        }
        if let Some(pane) = self.pane.get() {
            fragment = fragment.with("pane", pane.name());
        } else if self.is_pane_closed.get() {
            fragment = fragment.with("pane", NO_PANE);
        }
        route::with_index(fragment, "client", self.producer.get())
    }

    /// What the address should hold of the document, or `None` if it should stay as it came.
    fn document_address(self) -> Option<Fragment> {
        if let Some(refused) = self.refused.get() {
            // Only the worker can pack a text, and it packs only one that runs.
            let document = refused.document?;
            let fragment = Fragment::default().with("t", &document.text);
            return Some(self.with_panes(route::write_view(fragment, &document, None)));
        }
        let visit = self.visit.read_value();
        let page = self.page.get();
        if !visit.has_story {
            return (!page.has_readers_document() && visit.linked.is_none())
                .then(Fragment::default);
        }
        let fragment = self.story_address(self.step_for_address());
        let is_implied = match page {
            Page::Playground => visit.opening_link == Some(fragment.to_string()),
            Page::Code => false,
            _ => self.document()?.origin != Origin::Own,
        };
        Some(if is_implied { Fragment::default() } else { fragment })
    }

    pub(super) fn write_address(self) {
        let Some(document) = self.document_address() else { return };
        let mut route = self.route.get();
        if self.page.get() == Page::Playground {
            route = route.without("page");
        }
        let fragment = route::join(&document, &route);
        if fragment != address::fragment() {
            address::replace(&address::query(), &fragment);
        }
    }
}
