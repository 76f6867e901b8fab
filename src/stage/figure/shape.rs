//! One shape of a figure.

use halfwheel_figure::motion::Track;
use halfwheel_figure::scene::Part;
use leptos::prelude::*;
use web_sys::Element;

use super::drawing::Drawing;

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

fn part_element(part: &Part) -> AnyView {
    let (tag, attributes, text) = part.element();
    match tag {
        "rect" => view! { <rect use:set_attributes=attributes /> }.into_any(),
        "path" => view! { <path use:set_attributes=attributes /> }.into_any(),
        _ => view! { <text use:set_attributes=attributes>{text.to_owned()}</text> }.into_any(),
    }
}

fn set_attributes(element: Element, attributes: Vec<(&'static str, String)>) {
    for (name, value) in attributes.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = element.set_attribute(name, value);
    }
}
