//! Which panels are in view: what the address, the scenario's author and a lesson ask for.

use halfwheel_view::outline::Panel;
use leptos::prelude::*;

use crate::app::App;
use crate::route::Pane;

const OF_THE_FIGURE: [Panel; 3] = [Panel::Diagram, Panel::Wheel, Panel::State];

impl App {
    /// The panels that are asked for and that the run has a use for. With `None`, the stage shows
    /// what the story needs.
    pub fn panels(self) -> Option<Vec<Panel>> {
        let outline = self.outline()?;
        if self.is_diagnosing.get() {
            return Some(vec![Panel::State]);
        }
        // A lesson that points at the state needs the stores that are otherwise left out.
        let whole = (self.front_panel.get() == Some(Panel::State))
            .then(|| [&OF_THE_FIGURE[..], &[Panel::Promises]].concat());
        let chosen = self.host_panels.get().or_else(|| outline.chosen_panels.clone());
        let mut panels = chosen.or(whole)?;
        panels.extend(self.front_panel.get());
        panels.retain(|panel| outline.panels.contains(panel));
        if panels.iter().all(|panel| *panel == Panel::Promises) {
            panels.insert(0, Panel::Diagram);
        }
        Some(panels)
    }

    pub fn has_figure(self) -> bool {
        self.panels().is_none_or(|panels| panels.iter().any(|panel| OF_THE_FIGURE.contains(panel)))
    }

    /// The pane that the reader has opened, or else one that is asked for and that they have not
    /// closed. The Code page has its code there whenever no other pane is.
    pub fn shown_pane(self) -> Option<Pane> {
        let asked = || {
            let mut panels =
                self.front_panel.get().into_iter().chain(self.panels().unwrap_or_default());
            panels.find_map(|panel| Pane::named(panel.name()))
        };
        let pane = self.pane.get().or_else(|| asked().filter(|_| !self.is_pane_closed.get()));
        let has_code = self.is_for_code()
            && self.host_panels.read().as_ref().is_none_or(|panels| panels.contains(&Panel::Code));
        pane.or(has_code.then_some(Pane::Code)).filter(|pane| !self.conceals(*pane))
    }

    pub fn toggle_pane(self, pane: Pane) {
        let opens = self.shown_pane() != Some(pane);
        self.pane.set(opens.then_some(pane));
        self.is_pane_closed.set(false);
        self.is_pane_closed.set(!opens && self.shown_pane() == Some(pane));
    }
}
