//! The line under the figure: the verdict or the opening story's invitation.

use halfwheel_view::outline::Panel;
use leptos::prelude::*;

use super::asides::Asides;
use super::verdict_line::VerdictLine;
use crate::app::App;
use crate::command::Command;
use crate::ui::Button;

#[component]
pub fn Footer() -> impl IntoView {
    let app = App::get();
    let invitation = Memo::new(move |_| {
        let frame = app.frame()?;
        let is_due = app.outline()?.invitation == Some(frame.step)
            && app.allowed.read().is_none()
            && !app.is_concealed.get();
        let offer = frame.sides.first()?.offers.first()?;
        (is_due && !app.is_minimal && app.player.clock.get() == frame.at)
            .then(|| offer.edit.clone())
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
        None => view! { <VerdictLine side=0 /> }.into_any(),
    };
    let has_verdict = move || app.panels().is_some_and(|panels| panels.contains(&Panel::Promises));
    view! {
        <Show when=move || !app.is_minimal || has_verdict()>
            <div class="judgement">{lead}<Asides /></div>
        </Show>
    }
}
