//! The figure's words, arrows and stores. Each choice is written into the scenario.

use halfwheel_view::Lang;
use halfwheel_view::annotation::{Annotate, Store, Word};
use halfwheel_view::edit::{Edit, FigureEdit};
use leptos::prelude::*;

use super::arrow::Arrows;
use super::inputs::{TextBox, current};
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::sheets::settings::Fields;
use crate::ui::{Button, Checkbox};

/// Each language is named in itself.
const LANGUAGES: [&str; 2] = ["English", "中文"];

#[component]
pub fn FigureTab() -> impl IntoView {
    let app = App::get();
    let answer = use_answer(move || Some(Annotate { document: app.document()?, only: None }));
    let form = move || answer.get().unwrap_or_default();
    let words = Signal::derive(move || form().words);
    let stores = Signal::derive(move || form().stores);
    let change = move |edit| app.attempt(app.edit(Edit::Figure(edit)));

    let word_row = move |first: Word| {
        let word = current(words, first, |one, other| one.key == other.key);
        let text_box = move |lang: Lang| {
            let label = Signal::derive(move || {
                format!("{} · {}", word.read().label, LANGUAGES[lang as usize])
            });
            let in_force =
                move || if app.words().lang == lang { word.get().in_force } else { String::new() };
            view! {
                <TextBox
                    label
                    placeholder=Signal::derive(in_force)
                    value=Signal::derive(move || word.read().given[lang as usize].clone())
                    on_change=move |typed| change(FigureEdit::Word { key: word.get_untracked().key, lang, typed })
                />
            }
        };
        view! { <span>{move || word.get().label}</span> {Lang::ALL.map(text_box)} }
    };
    let is_same = |one: &Store, other: &Store| (&one.node, &one.name) == (&other.node, &other.name);
    let store_row = move |first: Store| {
        let store = current(stores, first, is_same);
        let show = move |is_shown| {
            let Store { node, name, .. } = store.get_untracked();
            change(FigureEdit::ShowStore { node, name, is_shown });
        };
        view! {
            <li>
                <Checkbox is_ticked=Signal::derive(move || store.read().is_shown) on_change=show>
                    <b>{move || store.get().title}</b>
                    " "
                    <small>{move || store.get().machine}</small>
                </Checkbox>
            </li>
        }
    };
    view! {
        <Show when=move || answer.read().is_some()>
            <Fields fields=Signal::derive(move || form().fields) about_the_figure=true />
            <details class="fold">
                <summary>{app.text("teach.figure.words")}</summary>
                <div class="words">
                    <span></span>
                    {LANGUAGES.map(|name| view! { <small>{name}</small> })}
                    <For each=move || words.get() key=|word| word.key.clone() children=word_row />
                </div>
            </details>
            <details class="fold" open>
                <summary>{app.text("teach.figure.arrows")}</summary>
                <p class="empty">{app.text("teach.figure.arrows-help")}</p>
                <Arrows arrows=Signal::derive(move || form().arrows) />
                <p class="empty">{move || form().unlisted}</p>
            </details>
            <details class="fold">
                <summary>{app.text("teach.figure.stores")}</summary>
                <ul class="arrows">
                    <For each=move || stores.get() key=|store| (store.node.clone(), store.name.clone()) children=store_row />
                </ul>
            </details>
            <Button class="primary" icon="share" label=app.text("teach.figure.share") command=Command::OpenSheet(Sheet::Share) />
        </Show>
    }
}
