//! The buttons over a figure's rows and machines.

use std::sync::Arc;

use halfwheel_figure::geometry::Rect;
use halfwheel_figure::motion::Motion;
use halfwheel_figure::scene::{Hotspot, Target};
use leptos::ev::MouseEvent;
use leptos::html::Button;
use leptos::prelude::*;

use super::row_menu::RowMenu;
use crate::app::App;
use crate::browser::dom;
use crate::command::Command;
use crate::sheet::Sheet;

#[component]
pub fn Hotspots(side: usize, motion: Memo<Option<Arc<Motion>>>) -> impl IntoView {
    let app = App::get();
    let hotspots = move || motion.get().map(|motion| motion.scene.hotspots.clone());
    let current = Memo::new(move |_| Some(app.frame()?.sides.get(side)?.row()?.step));
    let button = move |Hotspot { target, .. }| {
        let own = target.clone();
        let hotspot = Memo::new(move |_| {
            let motion = motion.get()?;
            motion.scene.hotspots.iter().find(|hotspot| hotspot.target == own).cloned()
        });
        let rect = move || hotspot.read().as_ref().map(|hotspot| hotspot.rect).unwrap_or_default();
        let pixels = move |edge: fn(Rect) -> f32| move || format!("{}px", edge(rect()) as i32);
        let row = if let Target::Step(step) = target { Some(step) } else { None };
        let is_current = move || row.is_some() && current.get() == row;
        let is_selected = move || is_current() && app.selection.get() == Some(side);
        let press = move |click: MouseEvent| match target.clone() {
            _ if dom::is_second_tap(&click) => {}
            Target::Step(_) if is_selected() => app.selection.set(None),
            Target::Step(step) => {
                app.run(Command::Seek(step));
                app.selection.set(Some(side));
            }
            Target::Machines(machines) => {
                app.run(Command::OpenSheet(Sheet::Machines { side, machines }));
            }
        };
        // A press pauses playback, so that nobody has to hit a moving target.
        let hold = move |_| {
            if row.is_some() {
                app.run(Command::Pause);
            }
        };
        let node = NodeRef::<Button>::new();
        let figure_height = move || motion.get().map_or(0.0, |motion| motion.scene.height);
        view! {
            <button
                type="button"
                class=if row.is_some() { "hotspot row" } else { "hotspot head" }
                aria-label=move || hotspot.get().map(|hotspot| hotspot.label)
                aria-current=move || is_current().then_some("step")
                aria-expanded=move || row.map(|_| if is_selected() { "true" } else { "false" })
                style:left=pixels(|rect| rect.x)
                style:top=pixels(|rect| rect.y)
                style:width=pixels(|rect| rect.width)
                style:height=pixels(|rect| rect.height)
                node_ref=node
                on:pointerdown=hold
                on:click=press
            ></button>
            {move || {
                is_selected()
                    .then(|| view! { <RowMenu side row=rect() figure_height=figure_height() opener=node /> })
            }}
        }
    };
    view! {
        <For
            each=move || hotspots().unwrap_or_default()
            key=|hotspot| hotspot.target.clone()
            children=button
        />
    }
}
