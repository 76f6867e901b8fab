//! The size of an element, as a signal.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// The width and the height in CSS pixels, which are `None` while the element is not laid out.
pub fn use_size(node: NodeRef<Div>) -> ReadSignal<Option<(i32, i32)>> {
    let (size, set_size) = signal(None);
    let measure = move || {
        let Some(element) = node.try_get_untracked().flatten() else { return };
        let measured = Some((element.client_width(), element.client_height()))
            .filter(|(width, height)| *width > 0 && *height > 0);
        if size.get_untracked() != measured {
            set_size.set(measured);
        }
    };
    Effect::new(move |_earlier: Option<Option<Observer>>| {
        let element = node.get()?;
        measure();
        let callback = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Observer { observer, _callback: callback })
    });
    size
}

struct Observer {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
