//! The one dialog, and what it can hold.

mod find;
pub mod share;

use halfwheel_picture::controls::button;
use halfwheel_picture::screen::{Stage, breaking, form, menus, verdict};
use halfwheel_picture::words::clock;
use halfwheel_sim::trace::EventId;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDialogElement};

use crate::app::App;
use crate::browser::dom;
use crate::notices;
use crate::widgets::{fill, painted, watch};

#[derive(Clone, PartialEq)]
pub enum Sheet {
    Starts,
    Settings,
    Share,
    Break,
    Find,
    /// The menu of these nodes, given by their places in the cast.
    Nodes(Vec<usize>),
    Promises,
    Causes(EventId),
    Pay,
    Follow,
    Task,
    Fidelity,
}

impl Sheet {
    /// The text key of the sheet's title.
    fn title(&self) -> &'static str {
        match self {
            Self::Starts => "toolbar.starts",
            Self::Settings => "toolbar.settings",
            Self::Share => "toolbar.share",
            Self::Break => "control.break",
            Self::Find => "control.find",
            Self::Nodes(_) => "break.node-at",
            Self::Promises => "page.promises",
            Self::Causes(_) => "page.causes",
            Self::Pay => "orders.which",
            Self::Follow => "orders.follow",
            Self::Task => "form.add-task",
            Self::Fidelity => "page.fidelity",
        }
    }

    /// Settings leave the figure playing beside them, to show what each change does.
    pub fn halts_playback(&self) -> bool {
        *self != Self::Settings
    }

    fn body(self, app: App) -> AnyView {
        let drawn =
            move |draw: Box<dyn Fn(&Stage) -> String>| painted("", move || app.on_stage(&draw));
        match self {
            Self::Starts => {
                drawn(Box::new(|stage| menus::starts(stage.words, &stage.session.origin)))
            }
            Self::Settings => painted("", move || form::settings(app.words(), &app.session.read())),
            Self::Share => share::body(app),
            Self::Break => drawn(Box::new(move |stage| breaking::menu(stage, app.now()))),
            Self::Find => find::body(app),
            Self::Nodes(places) => {
                drawn(Box::new(move |stage| breaking::node_menu(stage, &places)))
            }
            Self::Promises => drawn(Box::new(|stage| {
                verdict::promises(&stage.narrator(), &stage.position.moment)
            })),
            Self::Causes(event) => {
                drawn(Box::new(move |stage| verdict::causes(&stage.narrator(), event)))
            }
            Self::Pay => drawn(Box::new(move |stage| {
                menus::orders("pay", &stage.session.payable(app.now()), &stage.narrator().localizer)
            })),
            Self::Follow => drawn(Box::new(|stage| menus::follow(stage.words, stage.session))),
            Self::Task => drawn(Box::new(|stage| menus::new_task(stage.words))),
            Self::Fidelity => drawn(Box::new(|stage| menus::fidelity(&stage.narrator().localizer))),
        }
    }
}

pub fn mount(app: App) {
    let dialog: HtmlDialogElement = dom::fixed(".sheet").unchecked_into();
    let title = move || app.sheet.read().as_ref().map_or("", Sheet::title);
    fill(
        dom::fixed(".sheet > div"),
        move || title().into(),
        move |title| {
            let Some(sheet) = app.sheet.get() else { return ().into_any() };
            // The body takes the focus, so that a keyboard can scroll a sheet that has nothing to
            // press.
            let body =
                view! { <div class="sheet-body" tabindex="0">{sheet.body(app)}</div> }.into_any();
            vec![head(app, title.into()), notices::notice(app, true), body].into_any()
        },
    );

    // The dialog's own box is all covered by its content, so only a click on the backdrop has it as
    // its target.
    let click = move |event: Event| {
        _ = (event.target() == event.current_target()).then(|| app.sheet.set(None))
    };
    dom::listen(&dialog, "click", Box::new(click));
    dom::listen(
        &dialog,
        "close",
        Box::new(move |_| _ = dom::find(".sheet:not([open])").map(|_| app.sheet.set(None))),
    );
    watch(move || match app.sheet.read().is_some() {
        true => {
            _ = (!dialog.open()).then(|| dialog.show_modal());
            _ = dialog.focus();
        }
        false => dialog.close(),
    });
}

fn head(app: App, title: String) -> AnyView {
    painted("sheet-head", move || {
        let words = app.words();
        let time = clock(app.now() as i64);
        let close = button("close", "quiet bare", "close", &words.get("page.close"));
        format!(r#"<h2 id="sheet-title">{}</h2>{close}"#, words.html(&title, &[("time", &time)]))
    })
}
