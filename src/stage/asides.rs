//! The small choices at the end of the verdict's line.

use halfwheel_view::outline::Panel;
use halfwheel_view::timer::WheelForm;
use leptos::prelude::*;

use crate::app::App;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::Button;

#[component]
pub fn Asides() -> impl IntoView {
    let app = App::get();
    let following = move || {
        let order = app.outline()?.followed.clone().filter(|_| !app.is_concealed.get())?;
        let label = app.story_words().fill("screen.following", &[("order", &order.label)]);
        let command = Command::OpenSheet(Sheet::Follow);
        Some(view! { <Button class="small following" icon="down" label command /> })
    };
    let has_wheel = move || {
        let panels = app.panels().or_else(|| Some(app.outline()?.panels.clone()));
        panels.is_some_and(|panels| panels.contains(&Panel::Wheel))
    };
    let fidelity = Memo::new(move |_| app.outline().and_then(|outline| outline.fidelity.clone()));
    view! {
        <div class="asides" hidden=app.is_minimal>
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
    }
}
