//! Moving through the story by the mouse wheel and by a sideways swipe.

use leptos::ev::{PointerEvent, WheelEvent};
use leptos::prelude::*;

use crate::app::App;
use crate::browser::boot;
use crate::command::Command;

/// The pixels of scrolling that make one step, which is about the height of a row.
const WHEEL_STEP: f64 = 50.0;
const MIN_SWIPE: i32 = 60;

#[derive(Clone, Copy)]
pub struct Gestures {
    app: App,
    /// The scrolling that has not yet added up to a step.
    scrolled: StoredValue<f64>,
    swipe_start: StoredValue<Option<i32>>,
}

impl Gestures {
    pub fn new(app: App) -> Self {
        Self { app, scrolled: StoredValue::new(0.0), swipe_start: StoredValue::new(None) }
    }

    /// The wheel is left to scroll wherever there may be something around the figure to scroll.
    pub fn turn_wheel(self, event: &WheelEvent) {
        let app = self.app;
        let is_alone = app.page.get().has_readers_document() && !app.is_side_by_side();
        if !is_alone || boot::is_embedded() || event.ctrl_key() {
            return;
        }
        let is_in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
        let by = if is_in_pixels { event.delta_y() } else { event.delta_y() * WHEEL_STEP };
        let scrolled = self.scrolled.get_value() + by;
        let is_a_step = scrolled.abs() >= WHEEL_STEP;
        self.scrolled.set_value(if is_a_step { 0.0 } else { scrolled });
        if is_a_step {
            let step = app.player.target().saturating_add_signed(scrolled.signum() as i32);
            app.run(Command::Seek(step));
        }
    }

    pub fn press(self, event: &PointerEvent) {
        self.swipe_start.set_value((event.pointer_type() == "touch").then(|| event.client_x()));
    }

    /// A touch that scrolls the page is cancelled by the browser, and never ends here.
    pub fn release(self, event: &PointerEvent) {
        let Some(start) = self.swipe_start.write_value().take() else { return };
        let distance = event.client_x() - start;
        if distance.abs() >= MIN_SWIPE && !self.app.is_concealed.get() {
            self.app.run(if distance < 0 { Command::Next } else { Command::Back });
        }
    }
}
