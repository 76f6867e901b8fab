//! Drops the second half of a double tap, if the first has opened or closed a sheet. It would land
//! on whatever has come under the finger, which may be a fault.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::MouseEvent;

use crate::app::App;
use crate::browser::dom;

pub fn guard(app: App) {
    let mut sheet_at_first_tap = None;
    let listener = Closure::<dyn FnMut(MouseEvent)>::new(move |click: MouseEvent| {
        let sheet = app.sheet.get_untracked();
        if !dom::is_second_tap(&click) {
            sheet_at_first_tap = sheet;
        } else if sheet != sheet_at_first_tap {
            click.stop_propagation();
            click.prevent_default();
        }
    });
    // The listener captures, which `window_event_listener` cannot, to come before any control's.
    let listener = listener.into_js_value();
    let _ =
        window().add_event_listener_with_callback_and_bool("click", listener.unchecked_ref(), true);
}
