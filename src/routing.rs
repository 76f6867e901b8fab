//! The address and the page, each following the other.

use gloo_timers::callback::Timeout;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::{Document, Opened, Origin, ReadLink, Seek};
use halfwheel_view::outline::Panel;
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::decode;
use halfwheel_view::timer::WheelForm;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::app::{App, Refused};
use crate::browser::{address, boot, dom};
use crate::engine::is_cancelled;
use crate::history::Snapshot;
use crate::route::{self, Page, Pane};

/// Safari refuses more than about three changes of address a second, which stepping would ask for.
const SETTLES_MS: u32 = 350;
/// In released links, a step with no scenario is a step of this starting point.
const RELEASED_OPENING: &str = "opening";
/// The value of `pane` once the reader has closed a pane that opens unasked.
const NO_PANE: &str = "none";

impl App {
    pub fn follow_address(self) {
        untrack(|| {
            self.read_host_panels();
            self.arrive(address::fragment());
        });
        window_event_listener(ev::hashchange, move |_| self.arrive(address::fragment()));
        window_event_listener(ev::click, move |click| self.follow_link(&click));
        window_event_listener(ev::pagehide, move |_| self.note_and_save());
        Effect::new(move || self.history.read().save());
        Effect::new(move || {
            self.route.track();
            self.player.story.track();
            self.refused.track();
            self.pane.track();
            self.is_pane_closed.track();
            self.producer.track();
            self.wheel_form.track();
            untrack(|| self.write_address());
        });
        let step = Memo::new(move |_| self.step_for_address());
        Effect::new(move |_earlier: Option<Timeout>| {
            step.track();
            Timeout::new(SETTLES_MS, move || untrack(|| self.write_address()))
        });
    }

    /// Goes where a link within the site leads.
    pub fn navigate(self, fragment: Fragment) {
        untrack(|| {
            self.write_address();
            address::push(&fragment);
            self.arrive(fragment);
        });
    }

    /// Shows the playground, for a document that the caller is about to open.
    pub fn enter_playground(self) {
        self.sheet.set(None);
        if self.page.get_untracked() != Page::Playground {
            address::push(&Fragment::default());
            self.visit.write_value().has_story = false;
            self.route.set(Fragment::default());
        }
    }

    /// The fragment that opens the story on the stage in the playground, as it is on screen.
    pub fn address(self) -> Fragment {
        let fragment = self.story_address(Some(self.step()).filter(|step| *step > 0));
        if self.page.get() == Page::Playground {
            route::join(&fragment, &self.route.get().without("page"))
        } else {
            fragment
        }
    }

    /// Reads the document in the address of a lesson or a page, which a reload brings back.
    pub async fn take_linked(self) -> Option<(Document, Seek)> {
        let fragment = self.visit.write_value().linked.take()?;
        self.read_link(&fragment).await.ok()
    }

    fn note_and_save(self) {
        self.note_step();
        self.history.read_untracked().save();
    }

    fn follow_link(self, click: &ev::MouseEvent) {
        let opens_a_tab = click.ctrl_key() || click.meta_key() || click.shift_key();
        let link = dom::around(click, "a[href^='#']").and_then(|link| link.get_attribute("href"));
        if let Some(link) = link.filter(|_| !opens_a_tab && !click.default_prevented()) {
            click.prevent_default();
            self.navigate(Fragment::parse(&link));
        }
    }

    fn read_host_panels(self) {
        let query = address::query();
        let Some(names) = query.get("panels") else { return };
        let mut panels = Vec::new();
        for name in names.split([',', ' ']).filter(|name| !name.is_empty()) {
            match Panel::named(name) {
                Some(panel) => panels.push(panel),
                None => return self.bad_panel.set(Some(name.into())),
            }
        }
        self.host_panels.set(Some(panels));
    }

    fn arrive(self, mut fragment: Fragment) {
        let page = Page::of(&fragment);
        let comes_from_a_page = self.page.get_untracked() != Page::Playground;
        if page == Page::Playground
            && !route::names_a_text(&fragment)
            && fragment.get("step").is_some()
        {
            fragment = fragment.with("start", RELEASED_OPENING);
        }
        self.note_step();
        self.abandon_changes();
        self.player.pause();
        self.sheet.set(None);
        self.notice.set(None);
        self.refused.set(None);
        self.route.set(route::route_of(&fragment));
        self.pane.set(fragment.get("pane").and_then(Pane::named));
        self.is_pane_closed.set(fragment.get("pane") == Some(NO_PANE));
        self.producer.set(route::index(&fragment, "client"));
        let is_row = fragment.get("wheel") == Some("row");
        self.wheel_form.set(if is_row { WheelForm::Row } else { WheelForm::Dial });
        self.visit.update_value(|visit| {
            visit.has_story = false;
            visit.linked = Some(fragment.clone()).filter(route::names_a_text);
        });
        if page == Page::Playground {
            spawn_local(self.open_playground(fragment, comes_from_a_page));
        }
    }

    async fn open_playground(self, fragment: Fragment, comes_from_a_page: bool) {
        let epoch = self.epoch();
        let is_link = route::names_a_text(&fragment);
        // The bare address is the opening story, and the Playground link is the reader's document.
        let returns = if is_link { comes_from_a_page } else { fragment.get("page").is_some() };
        let own = if returns { self.history.write().end_visit() } else { None };
        let mut plays = autoplays(&fragment);
        let wanted = match &own {
            _ if is_link => self.read_link(&fragment).await,
            Some(Snapshot { document, step }) => {
                plays &= *step == 0;
                Ok((document.clone(), Seek::Step(*step)))
            }
            None => return self.play_opening(plays).await,
        };
        if epoch != self.epoch() {
            return;
        }
        match wanted {
            Ok((document, seek)) => {
                let has_own = own.is_some_and(|own| {
                    own.document.origin == Origin::Own && own.document.text != document.text
                });
                if self.open(document, seek).await.is_err() {
                    return self.fill_empty_stage().await;
                }
                if has_own {
                    self.history.write().begin_visit();
                }
                self.player.start(plays);
            }
            Err(problem) if is_cancelled(&problem) => {}
            Err(problem) => {
                self.refused.set(Some(Refused { document: None, problem }));
                self.fill_empty_stage().await;
            }
        }
    }

    /// Puts the opening story, at rest, behind the refusal of the first address.
    async fn fill_empty_stage(self) {
        let is_empty = || self.player.story.read_untracked().is_none();
        if is_empty()
            && let Ok(opened) = self.baked_opening().await
            && is_empty()
        {
            self.player.load(opened);
        }
    }

    /// Plays the opening story from the frames that the build made, so it needs no worker.
    async fn play_opening(self, plays: bool) {
        let epoch = self.epoch();
        let opened = self.baked_opening().await;
        if epoch != self.epoch() {
            return;
        }
        match opened {
            Ok(opened) => {
                self.show(opened);
                self.player.start(plays);
            }
            Err(problem) => self.refused.set(Some(Refused { document: None, problem })),
        }
    }

    async fn baked_opening(self) -> Result<Opened, Problem> {
        let words = untrack(|| self.words());
        let bytes = boot::asset(&format!("opening/{}.bin", words.lang.code())).await;
        let missing = || Problem { cause: words.rich("page.not-loaded", &[]), place: None };
        let opened: Opened = decode(&bytes.ok_or_else(missing)?);
        self.visit.write_value().opening_link = Some(opened.outline.link.clone());
        Ok(opened)
    }

    async fn read_link(self, fragment: &Fragment) -> Result<(Document, Seek), Problem> {
        *self.pending_changes.write() += 1;
        let document = self.ask(ReadLink { fragment: fragment.to_string() }).await;
        *self.pending_changes.write() -= 1;
        let step = route::index(fragment, "step").unwrap_or(0);
        Ok((route::read_view(fragment, document?), Seek::Step(step)))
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
        let is_playground = self.page.get() == Page::Playground;
        if !visit.has_story {
            return (!is_playground && visit.linked.is_none()).then(Fragment::default);
        }
        let fragment = self.story_address(self.step_for_address());
        let is_implied = if is_playground {
            visit.opening_link == Some(fragment.to_string())
        } else {
            self.document()?.origin != Origin::Own
        };
        Some(if is_implied { Fragment::default() } else { fragment })
    }

    fn write_address(self) {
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

fn autoplays(fragment: &Fragment) -> bool {
    let asked = address::query().get("autoplay").map(|asked| !["0", "false"].contains(&asked));
    asked.unwrap_or(!boot::is_embedded() && fragment.get("step").is_none())
}
