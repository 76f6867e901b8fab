//! The line under the figure: the verdict or the opening story's invitation, and the small choices.

use halfwheel_view::outline::Panel;
use halfwheel_view::timer::WheelForm;
use leptos::prelude::*;

use super::verdict_line::VerdictLine;
use crate::app::App;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::Button;

#[component]
pub fn Footer() -> impl IntoView {
    let app = App::get();
    let invitation = Memo::new(move |_| {
        let frame = app.frame()?;
        let is_due = app.outline()?.invitation == Some(frame.step) && app.allowed.read().is_none();
        let offer = frame.sides.first()?.offers.first()?;
        (is_due && app.player.clock.get() == frame.at).then(|| offer.edit.clone())
    });
    let lead = move || match invitation.get() {
        Some(edit) => view! {
            <div class="invitation">
                <span>{app.text("control.what-if")}</span>
                <Button
                    class="danger loud"
                    icon="break"
                    label=app.text("control.drop-commit")
                    command=Command::Edit(edit)
                />
            </div>
        }
        .into_any(),
        None => view! {
            <Show when=move || !app.is_side_by_side()><VerdictLine side=0 /></Show>
        }
        .into_any(),
    };
    let following = move || {
        let order = app.outline()?.followed.clone().filter(|_| !app.is_concealed.get())?;
        let label = app.words().fill("screen.following", &[("order", &order.label)]);
        let command = Command::OpenSheet(Sheet::Follow);
        Some(view! { <Button class="small following" icon="down" label command /> })
    };
    let has_wheel = move || {
        let panels = app.panels().or_else(|| Some(app.outline()?.panels.clone()));
        panels.is_some_and(|panels| panels.contains(&Panel::Wheel))
    };
    let fidelity = Memo::new(move |_| app.outline().and_then(|outline| outline.fidelity.clone()));
    view! {
        <div class="judgement">
            {lead}
            <div class="asides">
                {following}
                <Show when=has_wheel>
                    <Button
                        class="quiet bare"
                        icon="buckets"
                        label=app.text("control.wheel-as-row")
                        pressed=Signal::derive(move || app.wheel_form.get() == WheelForm::Row)
                        command=Command::ToggleWheelForm
                    />
                </Show>
                <Show when=move || fidelity.read().is_some()>
                    <Button
                        class="quiet bare fidelity"
                        icon="info"
                        label=Signal::derive(move || fidelity.get().unwrap_or_default())
                        command=Command::OpenSheet(Sheet::Fidelity)
                    />
                </Show>
            </div>
        </div>
    }
}
