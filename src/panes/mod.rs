//! What stands beside the figure on request.

use leptos::prelude::*;

#[component]
pub fn CodePane() -> impl IntoView {}

#[component]
pub fn ConsolePane() -> impl IntoView {}

/// Stands above the controls while `App::producer` is set.
#[component]
pub fn KafkaClient() -> impl IntoView {}
