//! The address bar. A sandbox may refuse any change to it, which loses only the address.

use halfwheel_view::address::Fragment;
use leptos::prelude::window;
use wasm_bindgen::JsValue;

use super::boot;

/// The parameters after the `?`, which have the same form as those of a fragment.
pub fn query() -> Fragment {
    Fragment::parse(window().location().search().unwrap_or_default().trim_start_matches('?'))
}

pub fn fragment() -> Fragment {
    let hash = window().location().hash().ok().filter(|hash| hash.len() > 1);
    Fragment::parse(&hash.or_else(boot::own_fragment).unwrap_or_default())
}

/// This page's address with other parameters.
pub fn with(query: &Fragment, fragment: &Fragment) -> String {
    let href = window().location().href().unwrap_or_default();
    format!(
        "{}{}{fragment}",
        href.split(['?', '#']).next().unwrap_or_default(),
        query.to_string().replacen('#', "?", 1)
    )
}

pub fn replace(query: &Fragment, fragment: &Fragment) {
    let _ = window().history().and_then(|history| {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&with(query, fragment)))
    });
}

/// An embedded figure leaves its host's Back button alone.
pub fn push(fragment: &Fragment) {
    if boot::is_embedded() {
        return replace(&query(), fragment);
    }
    let _ = window().history().and_then(|history| {
        history.push_state_with_url(&JsValue::NULL, "", Some(&with(&query(), fragment)))
    });
}
