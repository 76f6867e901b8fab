//! The faults that the scenario has, each with when it strikes and a button that removes it.

use halfwheel_view::edit::Edit;
use halfwheel_view::sheet::FaultInForce;
use leptos::prelude::*;

use crate::app::App;
use crate::ui::Button;

#[component]
pub fn FaultsInForce(faults: Vec<FaultInForce>) -> impl IntoView {
    let app = App::get();
    let item = move |FaultInForce { index, description, timing, is_surprising }| {
        let removal = Edit::Remove { list: "fault".into(), index };
        let remove = move || app.attempt(app.edit_and_play(removal.clone()));
        view! {
            <li>
                <span>{description} <small class:warn=is_surprising>{timing}</small></span>
                <Button class="quiet bare" icon="close" label=app.text("break.remove") on_press=remove />
            </li>
        }
    };
    (!faults.is_empty()).then(|| {
        view! {
            <h3>{app.text("break.faults")}</h3>
            <ul class="faults">{faults.into_iter().map(item).collect_view()}</ul>
        }
    })
}
