//! Which of the stage's controls a page offers.

use halfwheel_view::outline::Panel;

#[derive(Clone, Copy, PartialEq)]
pub struct Controls {
    /// The title, the variants and the panes' buttons.
    pub toolbar: bool,
    /// Order, Pay, the Kafka client, and adding a timer.
    pub adding: bool,
    /// Break, and the faults that a row offers.
    pub breaking: bool,
    pub finding: bool,
    pub undo: bool,
    pub verdict: bool,
    /// A panel that the page wants in view, whatever else the story needs.
    pub panel: Option<Panel>,
}

impl Controls {
    pub const ALL: Self = Self {
        toolbar: true,
        adding: true,
        breaking: true,
        finding: true,
        undo: true,
        verdict: true,
        panel: None,
    };
}
