//! What the Share sheet's buttons do.

use halfwheel_picture::export::share::{Choices, Share};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Event;

use crate::app::{App, Local};
use crate::browser::{address, boot, dom, files};
use crate::widgets::painted;

pub fn body(app: App) -> AnyView {
    let choices = Local::new_local(Choices::default());
    let markup =
        painted("share", move || with_share(app, &choices.read(), &|share| share.markup()));
    let tick = move |event: Event| {
        if let Some(choice) = dom::around(&event, "[data-choice]")
            .and_then(|field| field.get_attribute("data-choice"))
        {
            choices.write().flip(choice);
        }
    };
    let press = move |event: web_sys::MouseEvent| {
        let act =
            dom::around(&event, "[data-act]").and_then(|button| button.get_attribute("data-act"));
        match act.as_ref().and_then(|act| act.split_once(':')) {
            Some(("copy", name)) => copy(app, name),
            Some(("save", file)) => save(app, file, choices.get_untracked()),
            _ => {}
        }
    };
    view! { <div on:change=tick on:click=press>{markup}</div> }.into_any()
}

fn theme() -> &'static str {
    if dom::root().get_attribute("data-theme").as_deref() == Some("dark") {
        "dark"
    } else {
        "light"
    }
}

fn with_share(app: App, choices: &Choices, write: &dyn Fn(&Share) -> String) -> String {
    let site = address::with(&Default::default(), &Default::default());
    write(&Share {
        words: app.words(),
        session: &app.session.read(),
        step: app.step(),
        site,
        theme: theme(),
        choices,
    })
}

fn copy(app: App, name: &str) {
    let Some(field) = dom::find(&format!(".copyable.{name} textarea")) else { return };
    spawn_local(async move {
        let key = if files::copy(&field).await { "share.copied" } else { "share.not-copied" };
        app.say(app.words().html(key, &[]));
    });
}

/// `file` is one of those that the sheet offers.
pub fn save(app: App, file: &str, choices: Choices) {
    let file = file.to_owned();
    spawn_local(async move {
        if download(app, &file, &choices).await.is_none() {
            app.say(app.words().html("page.not-loaded", &[]));
        }
    });
}

async fn download(app: App, file: &str, choices: &Choices) -> Option<()> {
    let write = |write: &dyn Fn(&Share) -> String| with_share(app, choices, write);
    let name = write(&|share| share.file_name());
    let (extension, text) = match file {
        "scenario" => ("toml", write(&|share| share.session.text.clone())),
        "mermaid" => ("mmd", write(&|share| share.figure().mermaid())),
        "html" => ("html", files::standalone(&write(&|share| share.fragment().to_string())).await?),
        _ => {
            let style = boot::asset(&format!("pictures/{}.css", theme())).await?;
            match file {
                "svg" => ("svg", write(&|share| share.figure().svg(&style))),
                "animated-svg" => {
                    ("animated.svg", write(&|share| share.figure().animated_svg(&style)))
                }
                _ => {
                    files::save_png(
                        &format!("{name}.png"),
                        &write(&|share| share.figure().svg("")),
                        &style,
                    );
                    return Some(());
                }
            }
        }
    };
    files::save(&format!("{name}.{extension}"), &text);
    Some(())
}
