//! Writing an exercise's code without a keyboard, by choosing lines and putting them in order.

use halfwheel_view::course::LineEdit;
use leptos::html::Ol;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::dom;
use crate::ui::{Button, LineMark, RichText};

/// The code is the same text that the editor has, so the learner can change between the two.
#[component]
pub fn LineChooser(
    text: RwSignal<String>,
    marks: Memo<Vec<LineMark>>,
    #[prop(into)] on_input: Callback<String>,
) -> impl IntoView {
    let app = App::get();
    let selected = RwSignal::new(None::<usize>);
    let span = Memo::new(move |_| {
        let exercise = app.exercise.read();
        exercise.as_ref().map(|exercise| exercise.gap.span(&text.read())).unwrap_or_default()
    });
    let edit = move |edit: LineEdit| {
        let Some(exercise) = app.exercise.get_untracked() else { return };
        let (code, line) = exercise.gap.edit(&text.get_untracked(), edit);
        selected.set(line);
        on_input.run(code);
    };
    Effect::new(move || {
        app.exercise.track();
        selected.set(None);
    });

    let list = NodeRef::<Ol>::new();
    Effect::new(move || {
        let running = marks.read().iter().find(|mark| mark.kind == "running").map(|mark| mark.line);
        let running = running.filter(|_| !app.is_code_large.get()).map(|line| line as usize - 1);
        let line = running.or(selected.get()).unwrap_or(span.read().start);
        request_animation_frame(move || _ = reveal(list, line));
    });
    let row = move |index: usize| {
        let line = move || text.read().lines().nth(index).unwrap_or_default().to_string();
        let mark = move |kind| {
            let is_here = |mark: &&LineMark| mark.kind == kind && mark.line as usize == index + 1;
            marks.read().iter().find(is_here).map(|mark| mark.note.clone())
        };
        let is_movable = move || span.read().contains(&index);
        let is_selected = move || selected.get() == Some(index);
        let select = move |_| {
            selected.set(Some(index).filter(|_| is_movable()));
            app.is_code_large.set(true);
        };
        view! {
            <li
                class:running=move || mark("running").is_some()
                class:faulted=move || mark("faulted").is_some()
            >
                <button
                    type="button"
                    aria-disabled=move || (!is_movable()).then_some("true")
                    aria-pressed=move || is_selected().to_string()
                    on:click=select
                >
                    <span class="number">{index + 1}</span>
                    <code style:padding-left=move || indentation(&line())>{move || breakable(line().trim())}</code>
                </button>
                {move || mark("wrong").map(|text| view! { <p class="wrong"><RichText text /></p> })}
            </li>
        }
    };
    let tool = move |key, icon, make: fn(usize) -> LineEdit<'static>| {
        let press = move || _ = selected.get_untracked().map(|line| edit(make(line)));
        let disabled = Signal::derive(move || selected.read().is_none());
        view! { <Button class="quiet bare" icon label=app.text(key) disabled on_press=press /> }
    };
    let offer = move |line: String| {
        let label = breakable(&line);
        let add = move |click| {
            if !dom::is_second_tap(&click) || line == "}" {
                edit(LineEdit::Add { line: &line, below: selected.get_untracked() });
            }
        };
        view! { <button type="button" on:click=add><code>{label}</code></button> }
    };
    let offers = move || Some(app.exercise.get()?.lines.into_iter().map(offer).collect_view());
    view! {
        <div class="line-chooser">
            <ol class="chosen-lines" aria-label=app.text("source.own") node_ref=list>
                <For each=move || 0..text.read().lines().count() key=|index| *index children=row />
            </ol>
            <div class="line-tools">
                <p id="line-offers">{app.text("exercise.offers")}</p>
                {tool("exercise.up", "up", LineEdit::Up)}
                {tool("exercise.down", "down", LineEdit::Down)}
                {tool("exercise.remove", "close", LineEdit::Remove)}
            </div>
            <div class="line-offers" role="group" aria-labelledby="line-offers">{offers}</div>
        </div>
    }
}

/// A long chain of calls has no space at which it could wrap.
fn breakable(line: &str) -> impl IntoView + use<> {
    line.split_inclusive(['.', '(']).map(|part| view! { {part.to_string()}<wbr /> }).collect_view()
}

/// Half the editor's indentation, since a phone's lines are short.
fn indentation(line: &str) -> String {
    format!("{}ch", (line.len() - line.trim_start().len()) / 2)
}

fn reveal(list: NodeRef<Ol>, line: usize) -> Option<()> {
    let list = list.try_get_untracked()??;
    let row = list.query_selector(&format!("li:nth-child({})", line + 1)).ok()??;
    dom::reveal(&list, &row, &row);
    Some(())
}
