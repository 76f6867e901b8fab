//! A chapter of the map, with a link to each of its lessons.

use halfwheel_view::course::{Chapter, MapEntry};
use leptos::prelude::*;

use super::tick::Tick;
use crate::pages::course::prose::Prose;
use crate::ui::RichText;

#[component]
pub fn ChapterSection(chapter: Chapter) -> impl IntoView {
    let link = |entry: MapEntry| {
        view! {
            <li class=format!("of-{}", entry.kind.name())>
                <a href=format!("#lesson={}", entry.id)>
                    <Tick id=entry.id.clone() />
                    <b>
                        <RichText text=entry.title />
                    </b>
                    <small>{entry.size}</small>
                    <span class="blurb">{entry.summary}</span>
                </a>
            </li>
        }
    };
    view! {
        <section class="chapter">
            <h3>
                <RichText text=chapter.title />
            </h3>
            <Prose html=chapter.introduction />
            <ol>{chapter.entries.into_iter().map(link).collect_view()}</ol>
        </section>
    }
}
