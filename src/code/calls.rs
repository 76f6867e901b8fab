//! "Calls, as they are read": what each call that the code does not define is taken to do.

use halfwheel_view::source::{Call, Reading, SourceChange};
use leptos::prelude::*;

use super::draft::Draft;
use crate::app::App;
use crate::ui::Button;

/// An annotation can only be ignored.
const READING_OF_ANNOTATIONS: &str = "nothing";

#[component]
pub fn Calls(draft: Draft) -> impl IntoView {
    let app = App::get();
    // Code with a syntax error has no calls, and the list must not come and go with each keystroke.
    let calls = Memo::new(move |earlier: Option<&Vec<Call>>| match earlier {
        Some(earlier) if app.is_typing.get() && !draft.source.read().mistakes.is_empty() => {
            earlier.clone()
        }
        _ => draft.source.read().calls.clone(),
    });
    let readings = Memo::new(move |_| draft.source.read().readings.clone());
    let row = move |call: Call| view! { <CallRow call readings /> };
    let accept = move || draft.type_in(draft.text.get_untracked());
    view! {
        <Show when=move || !calls.read().is_empty()>
            <div class="calls">
                <h2>{app.text("source.calls")}</h2>
                <p>{app.text("source.calls-help")}</p>
                <For
                    each=move || calls.get()
                    key=|call| (call.name.clone(), call.reading.clone(), call.is_proposed)
                    children=row
                />
                <Show when=move || calls.read().iter().any(|call| !call.is_written)>
                    <Button class="small primary" label=app.text("source.accept") on_press=accept />
                </Show>
            </div>
        </Show>
    }
}

#[component]
fn CallRow(call: Call, readings: Memo<Vec<(String, Vec<Reading>)>>) -> impl IntoView {
    let app = App::get();
    let Call { name, reading, is_proposed, .. } = call;
    let is_annotation = name.starts_with('@');
    let call = name.clone();
    let choose = move |event| {
        let change = SourceChange::Read { call: call.clone(), reading: event_target_value(&event) };
        app.attempt(app.change_code(change));
    };
    let groups = move || {
        let option = |Reading { value, label }| {
            let is_chosen = value == reading;
            let is_offered = !is_annotation || value == READING_OF_ANNOTATIONS;
            is_offered.then(|| view! { <option value=value selected=is_chosen>{label}</option> })
        };
        let group = |(bean, readings): (String, Vec<Reading>)| {
            let options: Vec<_> = readings.into_iter().filter_map(option).collect();
            (!options.is_empty()).then(|| view! { <optgroup label=bean>{options}</optgroup> })
        };
        readings.get().into_iter().filter_map(group).collect_view()
    };
    view! {
        <label>
            <span>
                <code>{name}</code>
                " "
                {is_proposed.then(|| view! { <small>{app.text("source.proposed")}</small> })}
            </span>
            <select on:change=choose>{groups}</select>
        </label>
    }
}
