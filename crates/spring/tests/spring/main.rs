//! The reader's code among the beans, on a shop that answers at once.

mod entries;
#[path = "../mock/mod.rs"]
mod mock;
mod payloads;
mod readings;
mod transactions;
mod wiring;

use halfwheel_spring::{MistakeKind, compile};

/// With no reading given.
fn mistakes(source: &str) -> Vec<(u32, MistakeKind)> {
    let mistakes = compile(source, &[]).unit.err().unwrap_or_default();
    mistakes.into_iter().map(|mistake| (mistake.line, mistake.kind)).collect()
}

/// What `onMessage` prints.
fn printed(source: &str) -> String {
    let mut shop = mock::Shop::of(source);
    assert_eq!(shop.run("onMessage"), halfwheel_java::Stop::Returned(Default::default()));
    shop.printed
}
