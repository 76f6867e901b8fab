//! One shape of a figure.

use halfwheel_figure::motion::Track;
use leptos::prelude::*;
use web_sys::Element;

use super::drawing::Drawing;
use crate::ui::part_element;

/// `time` is the time of the motion at which the shape first shows.
#[component]
pub fn ShapeGroup(track: Track, drawing: Drawing, time: f32) -> impl IntoView {
    let Track { id, shape, .. } = &track;
    let id = *id;
    let pose = track.pose_at(time);
    let follow_motion = move |element: Element| drawing.add(id, element, pose);
    on_cleanup(move || drawing.remove(id));
    view! {
        <g class=shape.classes() data-key=shape.key.clone() use:follow_motion>
            {shape.parts.iter().map(part_element).collect_view()}
        </g>
    }
}
