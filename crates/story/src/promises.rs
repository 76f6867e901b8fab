//! The words for a promise. A reader's own goes by the name of its method.

use halfwheel_shop::promise::{NO_DUPLICATE, is_own};
use halfwheel_sim::cast::Role;
use halfwheel_sim::promise::Promise;
use halfwheel_text::Words;
use halfwheel_view::Rich;

pub fn name(words: &Words, promise: Promise) -> String {
    if is_own(promise) {
        promise.name().into()
    } else {
        words.get(&format!("promise.{}.name", promise.name()))
    }
}

/// Names what goes wrong when the promise is broken.
pub fn harm(words: &Words, promise: Promise) -> String {
    if is_own(promise) {
        words.fill("promise.own.harm", &[("name", promise.name())])
    } else {
        words.get(&format!("promise.{}.harm", promise.name()))
    }
}

/// The same for one breach. A further service deducts no stock, so its duplicate has another name.
pub fn harm_by(words: &Words, promise: Promise, service: Option<Role>) -> String {
    if service.is_some() && promise == NO_DUPLICATE {
        words.get("consumer.applied-twice")
    } else {
        harm(words, promise)
    }
}

pub fn meaning(words: &Words, promise: Promise) -> Rich {
    let id = if is_own(promise) { "own" } else { promise.name() };
    words.rich(&format!("promise.{id}.meaning"), &[])
}
