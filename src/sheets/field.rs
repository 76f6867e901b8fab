//! One setting: its label, its control, its help, and why a value was refused.

use halfwheel_view::Rich;
use halfwheel_view::form::{Control, Field};
use leptos::ev::Event;
use leptos::html::Input;
use leptos::prelude::*;

use crate::app::App;
use crate::ui::{Button, RichText};

/// A refused text stays in its box, to be fixed or reverted. A refused choice goes back to the
/// value in force, and only its reason stays.
#[component]
pub fn FieldRow(
    #[prop(into)] field: Signal<Field>,
    #[prop(into)] refusal: Signal<Option<Rich>>,
    #[prop(into)] on_change: Callback<String>,
    #[prop(into)] on_revert: Callback<()>,
) -> impl IntoView {
    let app = App::get();
    let field = Memo::new(move |_| field.get());
    let refusal = Memo::new(move |_| refusal.get());
    let typed = StoredValue::new(String::new());
    let is_text = matches!(field.read_untracked().control, Control::Text { .. });
    let value = move || match refusal.read().is_some() && is_text {
        true => typed.get_value(),
        false => field.read().value.clone(),
    };
    let change = move |value: String| {
        typed.set_value(value.clone());
        on_change.run(value);
    };
    let enter = move |event: Event| change(event_target_value(&event));
    let tick = move |event: Event| change(event_target_checked(&event).to_string());
    let text_box = NodeRef::<Input>::new();
    let name = field.read_untracked().key.clone();
    let invalid = move || refusal.read().is_some().then_some("true");

    let option = move |(own, label): (String, String)| {
        view! { <option value=own.clone() prop:selected=move || value() == own>{label}</option> }
    };
    let options = move || match field.get().control {
        Control::Select(options) => options.into_iter().map(option).collect(),
        _ => Vec::new(),
    };
    let placeholder = move || match field.get().control {
        Control::Text { placeholder } => placeholder,
        _ => String::new(),
    };
    let control = match field.read_untracked().control {
        Control::Checkbox => view! {
            <input type="checkbox" name=name prop:checked=move || value() == "true" on:change=tick />
        }
        .into_any(),
        Control::Select(_) => view! { <select name=name on:change=enter>{options}</select> }.into_any(),
        Control::Text { .. } => view! {
            <input
                type="text"
                name=name
                placeholder=placeholder
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-invalid=invalid
                node_ref=text_box
                prop:value=value
                on:change=enter
            />
        }
        .into_any(),
    };

    let revert = move || {
        let label = app.text("form.revert");
        // The button goes with the refusal, and must not take the focus with it.
        let press = move |_| {
            on_revert.run(());
            _ = text_box.get_untracked().map(|text_box| text_box.focus());
        };
        view! { <Button class="small" label on:click=press /> }
    };
    let reason = move |text| {
        view! { <p class="refused" role="alert"><span><RichText text /></span>{is_text.then(revert)}</p> }
    };
    view! {
        <div class="field">
            <label>
                <span>
                    {move || field.read().label.clone()}
                    " "
                    <code>{move || field.read().real_name.clone()}</code>
                </span>
                {control}
            </label>
            {move || refusal.get().map(reason)}
            <small>{move || view! { <RichText text=field.read().help.clone() /> }}</small>
        </div>
    }
}
