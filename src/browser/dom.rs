//! Finding elements, and listening to them.

use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, HtmlElement, Performance};

pub fn root() -> Element {
    document().document_element().expect("a document has a root")
}

pub fn performance() -> Performance {
    window().performance().expect("every browser with WebAssembly has a clock")
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok().flatten().map(JsCast::unchecked_into)
}

pub fn find_all(selector: &str) -> impl Iterator<Item = HtmlElement> + use<> {
    let nodes = document().query_selector_all(selector).ok();
    (0..).map_while(move |index| nodes.as_ref()?.get(index)).map(JsCast::unchecked_into)
}

/// One of the elements that `index.html` always has.
pub fn fixed(selector: &str) -> HtmlElement {
    find(selector).expect("index.html has this element")
}

/// The nearest element around an event's target that matches.
pub fn around(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// The `value` of a field of any kind; of a checkbox, whether it is ticked.
pub fn value_of(field: &Element) -> String {
    let field: &web_sys::HtmlInputElement = field.unchecked_ref();
    if field.type_() == "checkbox" { field.checked().to_string() } else { field.value() }
}

/// Adds a listener for as long as the page lives.
pub fn listen(target: &EventTarget, name: &str, handle: Box<dyn Fn(Event)>) {
    let _ = target.add_event_listener_with_callback(
        name,
        Closure::wrap(handle).into_js_value().unchecked_ref(),
    );
}

pub fn prefers_stillness() -> bool {
    window()
        .match_media("(prefers-reduced-motion: reduce)")
        .ok()
        .flatten()
        .is_some_and(|query| query.matches())
}

/// Scrolls one box, and never the page around an embedded figure as `scrollIntoView` would.
pub fn reveal(scroller: &Element, first: &Element, last: &Element) {
    const MARGIN: f64 = 12.0;
    let [room, first, last] = [scroller, first, last].map(Element::get_bounding_client_rect);
    let by =
        (last.bottom() + MARGIN - room.bottom()).max(0.0).min(first.top() - MARGIN - room.top());
    scroller.set_scroll_top(scroller.scroll_top() + by as i32);
}
