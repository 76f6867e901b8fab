//! What can be done with the selected row.

use halfwheel_figure::geometry::Rect;
use halfwheel_view::document::Follow;
use halfwheel_view::edit::Edit;
use halfwheel_view::frame::{Row, RowKind};
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::{boot, dom};
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::{Button, FaultLength, OfferButton};

/// The room that the menu needs to stand under its row, with its buttons on three lines.
const ROOM_BELOW: f32 = 130.0;

/// `opener` is the row's button, which takes the focus back.
#[component]
pub fn RowMenu(
    side: usize,
    row: Rect,
    figure_height: f32,
    opener: NodeRef<html::Button>,
) -> impl IntoView {
    let app = App::get();
    let frame = app.frame()?;
    let frame = frame.sides.get(side)?;
    let Row { event, folded, entity, kind, is_repeat, .. } = frame.row()?.clone();
    let offers: Vec<_> =
        frame.offers.iter().filter(|offer| app.permits(&offer.edit)).cloned().collect();
    let has_length = offers.iter().any(|offer| matches!(offer.edit, Edit::Inject { .. }));
    let more = (offers.is_empty() && app.may_break()).then(|| {
        let command = Command::OpenSheet(Sheet::Break);
        view! { <Button class="small danger" label=app.text("break.more") command /> }
    });

    let words = app.story_words();
    let is_unfolded = app.document()?.focus.unfolded.contains(&event);
    // The document names the events of the first side only.
    let fold = (side == 0 && (is_unfolded || folded > 0)).then(|| {
        let (icon, key) = if is_unfolded { ("up", "break.fold") } else { ("down", "break.unfold") };
        let label = words.fill(key, &[("count", &folded.to_string())]);
        view! { <Button class="small quiet" icon label command=Command::ToggleFold(event) /> }
    });
    let outline = app.outline()?;
    let follow =
        entity.filter(|_| outline.entities > 1 && outline.followed.is_none()).map(|entity| {
            let label = words.fill("break.follow", &[("order", &entity.label)]);
            let command = Command::Follow(Follow::One(entity.label));
            view! { <Button class="small quiet" label command /> }
        });

    let is_an_event = !is_repeat && !matches!(kind, RowKind::Caption | RowKind::End(_));
    let is_author =
        app.page.get().has_readers_document() && !boot::is_embedded() && !app.is_presenting.get();
    let annotate = (side == 0 && is_an_event && is_author).then(|| {
        let command = Command::OpenSheet(Sheet::Annotate(event));
        view! { <Button class="small quiet" icon="edit" label=app.text("teach.annotate") command /> }
    });

    let refocus = move || _ = opener.get_untracked().map(|opener| opener.focus());
    // The menu goes once it is used, and would take the focus with it.
    let click = move |click: MouseEvent| {
        if dom::around(&click, "button").is_some() {
            refocus();
        }
    };
    let escape = move |key: KeyboardEvent| {
        if key.key() == "Escape" {
            refocus();
        }
    };
    // On a phone, a lesson's figure reaches below the screen.
    let menu = NodeRef::<html::Div>::new();
    menu.on_load(|menu| request_animation_frame(move || dom::scroll_into_view(&menu)));
    let is_below = figure_height - row.bottom() >= ROOM_BELOW.min(row.y);
    let pixels = |length: f32| format!("{}px", length as i32);
    Some(view! {
        <div
            class="row-menu"
            node_ref=menu
            style:top=is_below.then(|| pixels(row.bottom()))
            style:bottom=(!is_below).then(|| pixels(figure_height - row.y))
            on:click=click
            on:keydown=escape
        >
            {offers.into_iter().map(|offer| view! { <OfferButton offer /> }).collect_view()}
            {has_length.then(|| view! { <FaultLength /> })}
            {more}
            {fold}
            {follow}
            {annotate}
        </div>
    })
}
