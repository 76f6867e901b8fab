//! A form whose one field is the delay of a new timer.

use halfwheel_view::edit::Edit;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::app::App;
use crate::command::Command;
use crate::ui::RichText;

#[component]
pub fn TaskSheet() -> impl IntoView {
    let app = App::get();
    let typed = RwSignal::new(String::from("45s"));
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        app.run(Command::Edit(Edit::AddTask { typed_delay: typed.get_untracked() }));
    };
    let help = move || view! { <RichText text=app.words().rich("setting.task.delay.help", &[]) /> };
    view! {
        <form on:submit=add>
            <div class="field">
                <label>
                    <span>{app.text("setting.task.delay.label")}</span>
                    <input
                        type="text"
                        autocomplete="off"
                        autocapitalize="off"
                        value=typed.get_untracked()
                        on:input=move |event| typed.set(event_target_value(&event))
                    />
                </label>
                <small>{help}</small>
            </div>
            <button class="button primary">{app.text("form.add")}</button>
        </form>
    }
}
