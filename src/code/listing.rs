//! Code that is only shown, such as a timer's, with its running line marked and in view.

use halfwheel_view::pane::{Line, Listing, Token};
use leptos::html::Pre;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::browser::dom;

#[component]
pub fn ListingView(listing: Memo<Option<Listing>>) -> impl IntoView {
    let block = NodeRef::<Pre>::new();
    Effect::new(move || {
        if let (Some(block), Some(listing)) = (block.get(), listing.get()) {
            request_animation_frame(move || _ = reveal_running(&block, &listing.lines));
        }
    });

    let token = |(token, text): (Token, String)| {
        view! { <span class=["", "keyword", "comment"][token as usize]>{text}</span> }
    };
    let line = move |Line { tokens, is_running }| {
        view! {
            <span class="line" aria-current=is_running.then_some("step")>
                {tokens.into_iter().map(token).collect_view()}
                "\n"
            </span>
        }
    };
    let lines = move || Some(listing.get()?.lines.into_iter().map(line).collect_view());
    view! {
        <div class="listing">
            <p class="runs-on">{move || listing.read().as_ref().map(|code| code.machine.clone())}</p>
            <pre tabindex="0" node_ref=block>{lines}</pre>
        </div>
    }
}

fn reveal_running(block: &Element, lines: &[Line]) -> Option<()> {
    let elements = block.query_selector_all(".line").ok()?;
    let first = elements.get(lines.iter().position(|line| line.is_running)? as u32)?;
    let last = elements.get(lines.iter().rposition(|line| line.is_running)? as u32)?;
    dom::reveal(block, first.unchecked_ref(), last.unchecked_ref());
    Some(())
}
