//! The stage: the sentence, the figure, the verdict and the controls.

mod controls;

pub use controls::Controls;
use leptos::prelude::*;

#[component]
pub fn Stage(#[prop(into, default = Controls::ALL.into())] controls: Signal<Controls>) -> impl IntoView {
    provide_context(controls);
}
#[component]
pub fn Narration() -> impl IntoView {}
#[component]
pub fn Figures() -> impl IntoView {}
#[component]
pub fn VerdictLine() -> impl IntoView {}
#[component]
pub fn Transport() -> impl IntoView {}
#[component]
pub fn Scrubber() -> impl IntoView {}
