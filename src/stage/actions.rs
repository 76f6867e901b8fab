//! The buttons that change the scenario. Where room is short, all but Break are under "More".

use halfwheel_view::course::Allowed;
use halfwheel_view::edit::Edit;
use halfwheel_view::outline::Kind;
use leptos::prelude::*;

use crate::app::App;
use crate::code::CheckButton;
use crate::command::Command;
use crate::route::{Page, Pane};
use crate::sheet::Sheet;
use crate::ui::{Button, Menu};

#[component]
pub fn Actions() -> impl IntoView {
    let app = App::get();
    let kind = Memo::new(move |_| app.outline().map_or(Kind::Shop, |outline| outline.kind));
    let offers = move |wanted: Kind, permit: fn(&Allowed) -> bool| {
        kind.get() == wanted && app.allowed.read().as_ref().is_none_or(permit)
    };
    let break_label = Signal::derive(move || {
        let label = app.words().get("control.break");
        match app.outline().map_or(0, |outline| outline.faults) {
            0 => label,
            faults => format!("{label} · {faults}"),
        }
    });
    // The check is the search, with its results beside the code.
    let has_check = Memo::new(move |_| {
        let has_code = app.outline().is_some_and(|outline| outline.has_code);
        let is_useful =
            app.page.get() == Page::Code || (has_code && app.page.get() == Page::Playground);
        is_useful && app.shown_pane() == Some(Pane::Code)
    });
    let toggle_client = move |_| app.producer.update(|producer| *producer = producer.xor(Some(0)));
    view! {
        <div class="actions" class:with-check=has_check>
            <Show when=move || app.may_break()>
                <Button
                    class="danger break"
                    icon="break"
                    label=break_label
                    command=Command::OpenSheet(Sheet::Break)
                />
            </Show>
            <Menu class="more" icon="up" label=app.text("control.more")>
                <Show when=move || offers(Kind::Shop, |allowed| allowed.orders)>
                    <Button
                        icon="place"
                        label=app.story_text("control.place")
                        command=Command::Edit(Edit::PlaceOrder)
                    />
                    <Button
                        icon="pay"
                        label=app.text("control.pay")
                        command=Command::Pay
                    />
                </Show>
                <Show when=move || offers(Kind::Kafka, |allowed| allowed.calls)>
                    <Button
                        icon="client"
                        label=app.text("control.client")
                        pressed=Signal::derive(move || app.producer.read().is_some())
                        on:click=toggle_client
                    />
                </Show>
                <Show when=move || offers(Kind::Timers, |allowed| allowed.tasks)>
                    <Button
                        icon="task"
                        label=app.text("control.task")
                        command=Command::OpenSheet(Sheet::Task)
                    />
                </Show>
                <Show when=move || kind.get() != Kind::Timers && app.allowed.read().is_none() && !has_check.get()>
                    <Button
                        class="find"
                        icon="find"
                        label=app.text("control.find")
                        command=Command::OpenSheet(Sheet::Find)
                    />
                </Show>
                <Button
                    class="quiet bare undo"
                    icon="undo"
                    label=app.text("control.undo")
                    disabled=Signal::derive(move || !app.can_undo())
                    command=Command::Undo
                />
            </Menu>
            <Show when=move || has_check.get()><CheckButton /></Show>
        </div>
    }
}
