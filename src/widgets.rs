//! The pieces that components are made of. Each boxes its closures: Leptos would otherwise add a
//! copy of its machinery to the download for every use.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::HtmlElement;

use crate::browser::morph::morph;

/// An effect: it runs soon, and again whenever a signal that it read changes.
pub fn watch(effect: impl FnMut() + 'static) {
    fn boxed(effect: Box<dyn FnMut()>) {
        Effect::new(effect);
    }
    boxed(Box::new(effect));
}

/// A `<div>` that holds some escaped markup, and follows it as it changes. Its buttons work by
/// their `data-act`.
pub fn painted(class: &'static str, markup: impl Fn() -> String + 'static) -> AnyView {
    fn boxed(class: &'static str, markup: Box<dyn Fn() -> String>) -> AnyView {
        let node = NodeRef::<Div>::new();
        let mut shown = String::new();
        watch(move || {
            if let Some((element, markup)) = node.get().map(|element| (element, markup()))
                && markup != shown
            {
                morph(&element, &markup);
                shown = markup;
            }
        });
        view! { <div class=class node_ref=node></div> }.into_any()
    }
    boxed(class, Box::new(markup))
}

/// Keeps a view in an element, and builds it afresh whenever its key changes.
pub fn fill(
    slot: HtmlElement,
    key: impl Fn() -> String + 'static,
    build: impl Fn(&str) -> AnyView + 'static,
) {
    fn boxed(slot: HtmlElement, key: Box<dyn Fn() -> String>, build: Box<dyn Fn(&str) -> AnyView>) {
        // The effect's own owner is cleaned at every run, whether or not the key has changed.
        let owner = Owner::new();
        let mut shown = None;
        watch(move || {
            let key = key();
            if shown.as_ref().is_none_or(|(built_for, _)| *built_for != key) {
                shown = None;
                let mut view = owner.with_cleanup(|| untrack(|| build(&key).build()));
                slot.set_text_content(None);
                view.mount(&slot, None);
                shown = Some((key, view));
            }
        });
    }
    boxed(slot, Box::new(key), Box::new(build));
}

/// Runs a job after a while, unless it is dropped first.
pub struct DelayedJob(Option<TimeoutHandle>);

impl DelayedJob {
    pub fn new(millis: u32, job: impl FnOnce() + 'static) -> Self {
        let job: Box<dyn FnOnce()> = Box::new(job);
        Self(set_timeout_with_handle(job, std::time::Duration::from_millis(millis.into())).ok())
    }
}

impl Drop for DelayedJob {
    fn drop(&mut self) {
        self.0.inspect(|handle| handle.clear());
    }
}
