//! Finding a card on a page of them.

use leptos::prelude::*;

use super::CourseState;
use crate::browser::dom;

/// Hides the cards that lack any of the words.
pub fn filter(words: &str) {
    let words = words.to_ascii_lowercase();
    for card in dom::find_all(".course .card") {
        let text = card.text_content().unwrap_or_default().to_ascii_lowercase();
        card.set_hidden(!words.split_whitespace().all(|word| text.contains(word)));
    }
}

pub fn open_named(course: CourseState) {
    let route = course.app.route.read_untracked();
    let named = route.get("card").or(route.get("part"));
    if let Some(card) = dom::find_all(".course .card")
        .find(|card| card.get_attribute("data-id").as_deref() == named)
    {
        let _ = card.set_attribute("open", "");
        dom::reveal(&dom::fixed(".course"), &card, &card);
    }
}
