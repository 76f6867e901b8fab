//! The Break sheet: everything that the figure offers to break, as a list.

use halfwheel_text::exact_clock;
use halfwheel_view::outline::{Machine, Side};
use halfwheel_view::sheet::{FaultMenu, Faults, OfferGroup};
use halfwheel_view::{MachineId, Rich, Step};
use leptos::prelude::*;

use super::faults_in_force::FaultsInForce;
use super::offers::Offers;
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::sheet::Sheet;
use crate::ui::{Button, FaultLength, RichText};

#[component]
pub fn BreakSheet() -> impl IntoView {
    let app = App::get();
    let menu = use_answer(move || {
        let earlier_times = app.earlier_fault_times.get();
        Some(Faults { document: app.document()?, step: app.step(), earlier_times })
    });
    let is_permitted =
        move |group: &OfferGroup| group.offers.iter().any(|offer| app.permits(&offer.edit));
    let group = |OfferGroup { heading, offers }| view! { <h3>{heading}</h3> <Offers offers /> };
    let earlier = move |(step, text): (Step, Rich)| {
        let select = move |_| app.run(Command::SelectRow(step));
        view! { <button type="button" class="button small" on:click=select><RichText text /></button> }
    };
    move || {
        let FaultMenu { in_force, groups, recent } = menu.get()?;
        let outline = app.outline()?;
        let sides = outline.sides.iter().enumerate();
        let machines =
            sides.map(|(index, side)| machines(app, index, side, outline.sides.len() > 1));
        let recent = (!recent.is_empty()).then(|| {
            view! {
                <h3>{app.text("break.arrows")}</h3>
                <div class="buttons">{recent.into_iter().map(earlier).collect_view()}</div>
            }
        });
        Some(view! {
            <FaultsInForce faults=in_force />
            <FaultLength />
            {groups.into_iter().filter(is_permitted).map(group).collect_view()}
            {machines.collect_view()}
            {recent}
        })
    }
}

/// A button for each machine of a side, which opens that machine's sheet.
fn machines(app: App, index: usize, side: &Side, is_named: bool) -> impl IntoView + use<> {
    let time = exact_clock(app.player.clock.get() as i64);
    let mut heading = app.words().fill("break.nodes", &[("time", &time)]);
    if let Some(name) = side.name.as_ref().filter(|_| is_named) {
        heading.extend([" · ", name]);
    }
    let button = |(machine, id): (&Machine, MachineId)| {
        let command = Command::OpenSheet(Sheet::Machines { side: index, machines: vec![id] });
        view! { <Button class="small" label=machine.name.clone() command /> }
    };
    let buttons = side.machines.iter().zip(0..).map(button).collect_view();
    view! { <h3>{heading}</h3> <div class="buttons">{buttons}</div> }
}
