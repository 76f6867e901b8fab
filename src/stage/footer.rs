//! The line under the figure: the verdict or the opening story's invitation.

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
        None => view! { <VerdictLine side=0 /> }.into_any(),
    };
    view! { <div class="judgement">{lead}<Asides /></div> }
}
