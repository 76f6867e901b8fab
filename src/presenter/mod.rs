//! Presenter mode: large type, a bar in place of the site's header, and a clicker's keys.

mod bar;
mod clicker;
mod keys;

pub use bar::PresenterBar;
pub use keys::offer_keys;
