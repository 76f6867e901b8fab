//! The document as a whole, and what the reader has asked of their browser.

use halfwheel_view::export::Theme;
use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent, Performance};

pub fn root() -> Element {
    document().document_element().expect("a document has a root")
}

/// The theme that `boot.js` has chosen, from the address, the browser or the host page.
pub fn theme() -> Theme {
    let name = root().get_attribute("data-theme");
    if name.as_deref() == Some(Theme::Dark.name()) { Theme::Dark } else { Theme::Light }
}

pub fn performance() -> Performance {
    window().performance().expect("every browser with WebAssembly has a clock")
}

/// Adds a mark to the performance timeline, unless it is there already.
pub fn mark_once(name: &str) {
    if performance().get_entries_by_name(name).length() == 0 {
        let _ = performance().mark(name);
    }
}

/// The nearest element around an event's target that matches.
pub fn around(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Whether a key was pressed in an element that has its own use for the keys.
pub fn has_own_use(key: &Event) -> bool {
    around(key, "input:not([type=range]), textarea, select, dialog, pre, .text-editor").is_some()
}

/// Whether a click is the second of a double tap. The first may have removed its button, and the
/// second is then not meant for what has come into its place.
pub fn is_second_tap(click: &MouseEvent) -> bool {
    click.detail() > 1
}

/// Whether a click on a link asks for another tab or window, and so is the browser's to handle.
pub fn opens_a_tab(click: &MouseEvent) -> bool {
    click.ctrl_key() || click.meta_key() || click.shift_key()
}

pub fn prefers_stillness() -> bool {
    matches_media("(prefers-reduced-motion: reduce)")
}

/// Whether typing would need a keyboard on the screen.
pub fn is_phone() -> bool {
    matches_media("(max-width: 559px), (pointer: coarse)")
}

fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|query| query.matches())
}

/// Whether the tab is in front, and an embedded figure is scrolled into view.
pub fn is_in_view() -> bool {
    !document().hidden() && !root().has_attribute("data-offscreen")
}

/// Scrolls one box, and never the page around an embedded figure as `scrollIntoView` would.
pub fn reveal(scroller: &Element, first: &Element, last: &Element) {
    const MARGIN: f64 = 12.0;
    let [room, first, last] = [scroller, first, last].map(Element::get_bounding_client_rect);
    let to_show_last = (last.bottom() + MARGIN - room.bottom()).max(0.0);
    let by = to_show_last.min(first.top() - MARGIN - room.top());
    scroller.set_scroll_top(scroller.scroll_top() + by as i32);
}

/// Scrolls whatever holds an element, by as little as shows all of it.
pub fn scroll_into_view(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Scrolls one box sideways, to bring an element as near to its middle as it can come.
pub fn centre(scroller: &Element, element: &Element) {
    let [room, element] = [scroller, element].map(Element::get_bounding_client_rect);
    let by = (element.left() + element.right() - room.left() - room.right()) / 2.0;
    scroller.set_scroll_left(scroller.scroll_left() + by as i32);
}
