//! Making a task of the scenario on screen. The rules are written into it, as `[homework]`.

use halfwheel_view::edit::Edit;
use halfwheel_view::homework::{
    Assignment, Choice, Handout, HomeworkForm, SetHomework, TryTask, address,
};
use halfwheel_view::source::SourceChange;
use leptos::prelude::*;

use super::inputs::current;
use crate::answer::{use_answer, use_long_answer};
use crate::app::App;
use crate::browser::files;
use crate::route::{Page, Pane};
use crate::sheets::settings::Fields;
use crate::sheets::share::Handover;
use crate::ui::{Button, Checkbox, RichText};

#[component]
pub fn HomeworkTab() -> impl IntoView {
    let app = App::get();
    let form = use_answer(move || Some(SetHomework { document: app.document()? }));
    let assignment = Memo::new(move |_| form.read().as_ref()?.assignment);
    let set = move |key: &str, typed: String| {
        app.attempt(app.edit(Edit::Set { key: key.into(), entry: 0, typed }))
    };
    let choice = move |wanted: Assignment| {
        let text = move |part| {
            move || app.words().get(&format!("teach.homework.{}.{part}", wanted.name()))
        };
        view! {
            <button
                type="button"
                aria-pressed=move || (assignment.get() == Some(wanted)).to_string()
                on:click=move |_| set("homework.do", wanted.name().into())
            >
                <b>{text("label")}</b>
                " "
                <small>{text("help")}</small>
            </button>
        }
    };
    let choices = move |of: fn(HomeworkForm) -> Vec<Choice>| {
        Signal::derive(move || form.get().map(of).unwrap_or_default())
    };
    let statement = Memo::new(move |_| form.get().map(|form| form.text).unwrap_or_default());
    let starters = move || {
        let button = |(label, code): (String, String)| {
            let start = move || {
                app.pane.set(Some(Pane::Code));
                app.attempt(app.change_code(SourceChange::Replace(code.clone())));
            };
            view! { <Button label on_press=start /> }
        };
        Some(form.get()?.starters.into_iter().map(button).collect_view())
    };
    let handout = Memo::new(move |_| form.get()?.handout.ok());
    let lack = move || {
        let text = form.get()?.handout.err()?;
        Some(view! { <p class="caution" role="status"><RichText text /></p> })
    };
    let guarantees = move || {
        let breaks = assignment.get() == Some(Assignment::Break);
        app.words().get(if breaks { "teach.homework.to-break" } else { "teach.homework.to-keep" })
    };
    view! {
        <div class="files assignments">{Assignment::ALL.map(choice)}</div>
        <Show when=move || assignment.read().is_some()>
            <Fields fields=Signal::derive(move || form.get().map(|form| form.fields).unwrap_or_default()) about_the_figure=true />
            <label class="long-text">
                <b>{app.text("teach.homework.text")}</b>
                <textarea rows="3" prop:value=statement on:change=move |event| set("homework.text", event_target_value(&event)) />
            </label>
            <h3>{guarantees}</h3>
            <Choices setting="homework.guarantees" choices=choices(|form| form.guarantees) />
            <Show when=move || assignment.get() == Some(Assignment::Fix)>
                <h3>{app.text("teach.homework.settings")}</h3>
                <Choices setting="homework.settings" choices=choices(|form| form.settings) />
            </Show>
            {lack}
            <div class="buttons">{starters}</div>
            <Show when=move || handout.read().is_some()><HandOut handout /></Show>
            <Button class="small quiet" icon="close" label=app.text("teach.homework.remove") on_press=move || set("homework.do", String::new()) />
        </Show>
    }
}

/// A checkbox for each item that the list `setting` can hold.
#[component]
fn Choices(setting: &'static str, choices: Signal<Vec<Choice>>) -> impl IntoView {
    let app = App::get();
    // A second tick may come before the answer to the first, so the list is kept here meanwhile.
    let chosen = RwSignal::new(Vec::<String>::new());
    Effect::new(move || {
        let ticked = choices.get().into_iter().filter(|choice| choice.is_chosen);
        if app.pending_changes.get_untracked() == 0 {
            chosen.set(ticked.map(|choice| choice.value).collect());
        }
    });
    let row = move |first: Choice| {
        let choice = current(choices, first, |one, other| one.value == other.value);
        let tick = move |is_ticked: bool| {
            let value = choice.get_untracked().value;
            chosen.write().retain(|other| *other != value);
            chosen.write().extend(is_ticked.then_some(value));
            app.attempt(
                app.edit(Edit::SetList { key: setting.into(), items: chosen.get_untracked() }),
            );
        };
        let is_ticked = Signal::derive(move || chosen.read().contains(&choice.read().value));
        view! { <Checkbox is_ticked on_change=tick>{move || choice.get().label}</Checkbox> }
    };
    let list = move |is_rare: bool| {
        let those =
            move || choices.get().into_iter().filter(move |choice| choice.is_rare == is_rare);
        view! { <div class="ticks"><For each=those key=|choice| choice.value.clone() children=row /></div> }
    };
    view! {
        {list(false)}
        <Show when=move || choices.read().iter().any(|choice| choice.is_rare)>
            <details class="fold">
                <summary>{app.text("form.advanced")}</summary>
                {list(true)}
            </details>
        </Show>
    }
}

#[component]
fn HandOut(handout: Memo<Option<Handout>>) -> impl IntoView {
    let app = App::get();
    let (trial, _) = use_long_answer(move || Some(TryTask { task: handout.get()?.task }));
    let on = move |page: Page| {
        address(page.name(), &handout.get().map(|handout| handout.task).unwrap_or_default())
    };
    let title = Signal::derive(move || {
        app.outline().map(|outline| outline.title.clone()).unwrap_or_default()
    });
    let save = move || {
        if let Some(handout) = handout.get_untracked() {
            files::save(
                &format!("{}.toml", files::name_from(&title.get_untracked())),
                &handout.text,
            );
        }
    };
    let trial = move || {
        let (class, text) = match trial.get() {
            None => ("trial waiting", app.words().rich("teach.homework.trying", &[])),
            Some(Ok(Ok(text))) => ("trial holds", text),
            Some(Ok(Err(text))) => ("trial parked", text),
            Some(Err(problem)) => ("trial parked", problem.cause),
        };
        view! { <p class=class><RichText text /></p> }
    };
    view! {
        <div role="status">{trial}</div>
        <Handover label=app.text("teach.homework.link") address=Signal::derive(move || on(Page::Homework)) title>
            <a class="button primary" href=move || on(Page::Homework).to_string()>{app.text("teach.homework.open")}</a>
            <a class="button" href=move || on(Page::Grade).to_string()>{app.text("grading.title")}</a>
            {files::can_save().then(|| view! { <Button label=app.text("teach.homework.file") on_press=save /> })}
        </Handover>
    }
}
