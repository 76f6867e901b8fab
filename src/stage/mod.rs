//! The stage: the sentence, the figure, the verdict and the controls.

use leptos::prelude::*;

#[component]
pub fn Stage() -> impl IntoView {}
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
