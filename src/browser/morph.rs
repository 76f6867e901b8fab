//! Makes an element hold some markup by changing only what differs, so that focus, a press that has
//! begun and an opened `<details>` all survive a repaint.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlOptionElement, HtmlTemplateElement, Node};

const MAX_PASSED: usize = 2;

/// The markup must be escaped already.
pub fn morph(element: &Element, markup: &str) {
    let template: HtmlTemplateElement =
        document().create_element("template").expect("it is a valid name").unchecked_into();
    template.set_inner_html(markup);
    match_children(element, &template.content());
}

fn match_children(old: &Node, new: &Node) {
    let mut have = old.first_child();
    let mut want = new.first_child();
    while have.is_some() || want.is_some() {
        have = drop_passed(old, have, want.as_ref());
        let next = [&have, &want].map(|node| node.as_ref().and_then(Node::next_sibling));
        let _ = match (have, want) {
            (Some(have), Some(want)) if have.is_equal_node(Some(&want)) || adapt(&have, &want) => {
                Ok(have)
            }
            (Some(have), Some(want)) => old.replace_child(&want, &have),
            (Some(have), None) => old.remove_child(&have),
            (None, want) => old.append_child(&want.expect("one of the two is left")),
        };
        [have, want] = next;
    }
}

fn id_of(node: &Node) -> Option<String> {
    node.dyn_ref::<Element>()?.get_attribute("data-id")
}

/// When a list loses its first items, as the diagram does at each beat, the rest need not be laid
/// out again.
fn drop_passed(parent: &Node, have: Option<Node>, want: Option<&Node>) -> Option<Node> {
    let Some(id) = want.and_then(id_of) else { return have };
    let next_few = std::iter::successors(have.clone(), Node::next_sibling).take(MAX_PASSED + 1);
    let mut passed = Vec::new();
    for node in next_few {
        if id_of(&node).as_ref() == Some(&id) {
            for node in &passed {
                let _ = parent.remove_child(node);
            }
            return Some(node);
        }
        passed.push(node);
    }
    have
}

/// Changes a node to match another, or returns false if it must be replaced. A drawing always is,
/// which starts its animations.
fn adapt(old: &Node, new: &Node) -> bool {
    let name = old.node_name();
    if name != new.node_name() || name == "svg" || name.starts_with('#') {
        return false;
    }
    let old: &Element = old.unchecked_ref();
    let new: &Element = new.unchecked_ref();
    if old.get_attribute("data-id") != new.get_attribute("data-id") {
        return false;
    }
    let names = old.get_attribute_names().concat(&new.get_attribute_names());
    for attribute in names
        .iter()
        .filter_map(|attribute| attribute.as_string())
        .filter(|attribute| attribute != "open")
    {
        let value = new.get_attribute(&attribute);
        if value != old.get_attribute(&attribute) {
            let _ = value.map_or_else(
                || old.remove_attribute(&attribute),
                |value| old.set_attribute(&attribute, &value),
            );
        }
    }
    match name.as_str() {
        "INPUT" => {
            let input: &HtmlInputElement = old.unchecked_ref();
            input.set_checked(input.default_checked());
            input.set_value(&input.default_value());
        }
        "OPTION" => {
            old.unchecked_ref::<HtmlOptionElement>().set_selected(old.has_attribute("selected"))
        }
        _ => {}
    }
    match_children(old, new);
    true
}
