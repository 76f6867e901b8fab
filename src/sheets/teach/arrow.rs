//! One row of the diagram: whether it is shown, its label and its caption.

use halfwheel_view::EventId;
use halfwheel_view::annotation::{Annotate, Arrow};
use halfwheel_view::edit::{Edit, FigureEdit};
use leptos::prelude::*;

use super::inputs::{TextBox, current};
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::ui::{Button, Checkbox, Chip};

#[component]
pub fn AnnotateSheet(event: EventId) -> impl IntoView {
    let app = App::get();
    let form = use_answer(move || Some(Annotate { document: app.document()?, only: Some(event) }));
    let arrows = Signal::derive(move || form.get().unwrap_or_default().arrows);
    view! {
        <div class="teach">
            <Arrows arrows />
            <Button class="primary" label=app.text("teach.done") command=Command::CloseSheet />
        </div>
    }
}

#[component]
pub fn Arrows(arrows: Signal<Vec<Arrow>>) -> impl IntoView {
    let row = move |first: Arrow| {
        let arrow = current(arrows, first, |one, other| one.event == other.event);
        view! { <ArrowRow arrow /> }
    };
    view! { <ul class="arrows"><For each=move || arrows.get() key=|arrow| arrow.event children=row /></ul> }
}

#[component]
fn ArrowRow(arrow: Memo<Arrow>) -> impl IntoView {
    let app = App::get();
    let Arrow { event, entity, can_hide, .. } = arrow.get_untracked();
    let change = move |edit| app.attempt(app.edit(Edit::Figure(edit)));
    let lang = move || untrack(|| app.words()).lang;
    let text =
        move |part: fn(&Arrow) -> &String| Signal::derive(move || part(&arrow.read()).clone());
    let named = move |key| {
        Signal::derive(move || app.words().fill(key, &[("name", &arrow.read().usual_label)]))
    };
    let is_shown = Memo::new(move |_| arrow.read().is_shown);
    view! {
        <li class:shown=is_shown>
            <Checkbox
                is_ticked=is_shown
                is_fixed=!can_hide
                on_change=move |is_shown| change(FigureEdit::ShowArrow { event, is_shown })
            >
                {entity.map(|entity| view! { <Chip entity /> })}
                <b>{text(|arrow| &arrow.usual_label)}</b>
                " "
                <small>{text(|arrow| &arrow.ends)}</small>
            </Checkbox>
            <Show when=move || is_shown.get()>
                <TextBox
                    label=named("teach.figure.label-of")
                    placeholder=app.text("teach.figure.label")
                    value=text(|arrow| &arrow.label)
                    on_change=move |typed| change(FigureEdit::Label { event, lang: lang(), typed })
                />
                <TextBox
                    label=named("teach.figure.caption-of")
                    placeholder=app.text("teach.figure.caption")
                    value=text(|arrow| &arrow.caption)
                    on_change=move |typed| change(FigureEdit::Caption { event, lang: lang(), typed })
                />
            </Show>
        </li>
    }
}
