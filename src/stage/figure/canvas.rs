//! Lays out the player's shot for the room that there is, and draws it.

use std::rc::Rc;
use std::sync::Arc;

use halfwheel_figure::motion::Motion;
use halfwheel_figure::stage::Stage;
use leptos::html::Div;
use leptos::prelude::*;

use super::drawing::Drawing;
use super::gestures::Gestures;
use super::hotspots::Hotspots;
use super::shape::ShapeGroup;
use crate::app::App;
use crate::ui::use_size;

#[component]
pub fn Figure(side: usize) -> impl IntoView {
    let app = App::get();
    let node = NodeRef::<Div>::new();
    let size = use_size(node);
    let panels = Memo::new(move |_| app.panels());
    let is_unplayed = Memo::new(move |_| app.is_concealed.get() && !app.is_diagnosing.get());
    let lay_out = move |_: Option<&Option<Arc<Motion>>>| {
        let shot = app.player.shot.get().filter(|shot| side < shot.outline.sides.len())?;
        let (width, height) = size.get()?;
        let panels = panels.read();
        let stage = Stage {
            outline: &shot.outline,
            side,
            words: &app.words().renamed(shot.outline.renaming.clone()),
            width: width as f32,
            height: height as f32,
            panels: panels.as_deref(),
            wheel_form: app.wheel_form.get(),
            seen: if is_unplayed.get() { 0 } else { shot.seen },
            is_projected: app.is_presenting.get(),
        };
        Some(Arc::new(match shot.moves {
            _ if is_unplayed.get() && shot.frame.step == 0 => {
                Motion::still(stage.unplayed(&shot.frame))
            }
            true => stage.movement(shot.before.as_deref(), &shot.frame),
            false => Motion::still(stage.scene(&shot.frame)),
        }))
    };
    // Comparing two motions would cost more than the keyed list saves by it.
    let motion = Memo::new_with_compare(lay_out, |_, _| true);
    let drawing = Drawing::new(motion);
    app.player.attach(Rc::new(drawing));
    Effect::new(move || {
        motion.track();
        drawing.pose_all(app.player.time());
    });
    let tracks = move || motion.get().map(|motion| motion.tracks.clone()).unwrap_or_default();
    let gestures = Gestures::new(app);
    view! {
        <div
            class="figure"
            node_ref=node
            on:wheel=move |event| gestures.turn_wheel(&event)
            on:pointerdown=move |event| gestures.press(&event)
            on:pointerup=move |event| gestures.release(&event)
        >
            <svg class="scene" aria-hidden="true">
                <For each=tracks key=|track| track.id let:track>
                    <ShapeGroup track drawing time=app.player.time() />
                </For>
            </svg>
            <Show when=move || !is_unplayed.get() && !app.is_minimal>
                <Hotspots side motion />
            </Show>
        </div>
    }
}
