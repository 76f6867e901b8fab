//! Going to an address: on loading, by a link, or by Back.

use halfwheel_view::address::Fragment;
use halfwheel_view::outline::Panel;
use halfwheel_view::playlist::Playlist;
use halfwheel_view::timer::WheelForm;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::app::App;
use crate::browser::{address, boot, dom};
use crate::route::{self, NO_PANE, Page, Pane};

/// In released links, a step with no scenario is a step of this starting point.
const RELEASED_OPENING: &str = "opening";

impl App {
    pub fn follow_address(self) {
        untrack(|| {
            self.read_host_panels();
            self.revisit();
        });
        // The event comes late, when a timer may have written the page that is left over the address.
        window_event_listener(ev::hashchange, move |change| {
            match change.new_url().split_once('#') {
                Some((_, fragment)) if !fragment.is_empty() => {
                    self.arrive(Fragment::parse(fragment))
                }
                _ => self.revisit(),
            }
        });
        window_event_listener(ev::click, move |click| self.follow_link(&click));
        self.keep_address();
    }

    /// Goes where a link within the site leads.
    pub fn navigate(self, fragment: Fragment) {
        untrack(|| {
            self.write_address();
            address::push(&fragment);
            self.arrive(fragment);
        });
    }

    /// Reads the address again, as after a reload.
    pub fn revisit(self) {
        self.arrive(address::fragment());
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

    fn follow_link(self, click: &ev::MouseEvent) {
        let link = dom::around(click, "a[href^='#']").and_then(|link| link.get_attribute("href"));
        if let Some(link) = link.filter(|_| !dom::opens_a_tab(click) && !click.default_prevented())
        {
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
        if fragment.get("slide").is_none()
            && let Some(first) =
                Playlist::of(&fragment).and_then(|(playlist, _)| playlist.address_of(0))
        {
            fragment = first;
        }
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
        self.is_typing.set(false);
        self.is_code_large.set(page == Page::Code && !boot::is_embedded());
        self.route.set(route::route_of(&fragment));
        self.pane.set(fragment.get("pane").and_then(Pane::named));
        self.is_pane_closed.set(fragment.get("pane") == Some(NO_PANE));
        self.producer.set(fragment.index("client"));
        let is_row = fragment.get("wheel") == Some("row");
        self.wheel_form.set(if is_row { WheelForm::Row } else { WheelForm::Dial });
        self.visit.update_value(|visit| {
            visit.has_story = false;
            visit.typing.waiting = None;
            visit.linked = Some(fragment.clone()).filter(route::names_a_text);
        });
        match page {
            Page::Playground => spawn_local(self.open_playground(fragment, comes_from_a_page)),
            Page::Code => spawn_local(self.open_code_page(fragment)),
            _ => {}
        }
    }
}
