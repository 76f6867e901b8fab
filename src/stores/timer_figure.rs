//! A wheel or a heap, standing still.

use halfwheel_figure::geometry::Rect;
use halfwheel_figure::motion::{Motion, Track};
use halfwheel_figure::scene::Scene;
use halfwheel_figure::timer::Drawing;
use halfwheel_view::timer::Timer;
use leptos::html::Div;
use leptos::prelude::*;

use crate::app::App;
use crate::ui::{part_element, use_size};

/// The height of the box in `style/later/30-panels.css`, in units of its smallest text.
const HEIGHT_IN_EMS: f32 = 21.0;

#[component]
pub fn TimerFigure(timer: Timer) -> impl IntoView {
    let app = App::get();
    let node = NodeRef::<Div>::new();
    let size = use_size(node);
    let summary = timer.summary.clone();
    let group = |Track { shape, .. }: Track| {
        view! {
            <g class=shape.classes() transform=shape.pose.transform()>
                {shape.parts.iter().map(part_element).collect_view()}
            </g>
        }
    };
    let shapes = move || {
        let (width, height) = size.get()?;
        let drawing = Drawing {
            timer: &timer,
            key: "timer",
            area: Rect::new(0.0, 0.0, width as f32, height as f32),
            form: app.wheel_form.get(),
            text_size: height as f32 / HEIGHT_IN_EMS,
            words: app.words(),
            at: app.player.clock.get(),
        };
        let scene = Scene { shapes: drawing.without_notes(), ..Scene::default() };
        Some(Motion::still(scene).tracks.into_iter().map(group).collect_view())
    };
    view! {
        <div class="timer-figure" node_ref=node>
            <svg class="scene" role="img" aria-label=summary>{shapes}</svg>
        </div>
    }
}
