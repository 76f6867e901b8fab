//! One SVG element of a shape.

use halfwheel_figure::scene::Part;
use leptos::prelude::*;
use web_sys::Element;

pub fn part_element(part: &Part) -> AnyView {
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
