//! Writing or opening a lesson of the teacher's own, and handing it out.

use halfwheel_view::address::Fragment;
use halfwheel_view::course::{CheckLesson, LessonSource, OpenLesson};
use halfwheel_view::problem::Problem;
use leptos::prelude::*;
use web_sys::File;

use super::playlist;
use crate::answer::use_long_answer;
use crate::app::App;
use crate::browser::storage;
use crate::editor::read_text;
use crate::sheets::share::{Copyable, Handover, links, snippet};
use crate::ui::{Button, FilePicker, RichText};

const STORED_AS: &str = "own-lesson";

#[component]
pub fn LessonTab() -> impl IntoView {
    let app = App::get();
    let sample = || untrack(|| app.words()).find("teach.lesson.sample").unwrap_or_default().into();
    let text = RwSignal::new(
        storage::load(STORED_AS).filter(|text| !text.is_empty()).unwrap_or_else(sample),
    );
    let write = move |new: String| {
        storage::save(STORED_AS, &new);
        text.try_set(new);
    };
    let open =
        move |files: Vec<File>| app.attempt(async move { joined(app, files).await.map(write) });

    let source = move || LessonSource::Text(text.get());
    let (opened, _) = use_long_answer(move || Some(OpenLesson(source())));
    // The link stays in place while the next one is made, so that nothing moves under a press.
    let lesson = Memo::new(move |last: Option<&Option<(String, Fragment)>>| match opened.get() {
        None => last.cloned().flatten(),
        Some(opened) => opened
            .ok()
            .and_then(|lesson| Some((lesson.title, Fragment::parse(&lesson.own_address?)))),
    });
    let (mistakes, _) =
        use_long_answer(move || opened.read().as_ref()?.is_ok().then(|| CheckLesson(source())));
    let cautions = move || {
        let texts = match (opened.get(), mistakes.get()) {
            (Some(Err(problem)), _) => vec![problem.cause],
            (_, Some(Ok(mistakes))) => mistakes.into_iter().map(Into::into).collect(),
            _ => Vec::new(),
        };
        texts
            .into_iter()
            .map(|text| view! { <p class="caution"><RichText text /></p> })
            .collect_view()
    };
    let title = Signal::derive(move || lesson.get().unwrap_or_default().0);
    let address = Signal::derive(move || lesson.get().unwrap_or_default().1);
    let frame = move || {
        let lang = app.words().lang.code();
        snippet(&format!("{}?embed=1&lang={lang}{}", links::site(), address.get()), &title.get())
    };
    let add = move || {
        playlist::add(
            app,
            vec![playlist::titled(&title.get_untracked(), &address.get_untracked())],
        );
        app.say(untrack(|| app.words()).get("teach.lesson.added"));
    };
    let is_waiting = move || opened.read().is_none();
    view! {
        <p class="empty"><RichText text=app.words().rich("teach.lesson.help", &[]) /></p>
        <label class="long-text">
            <b>{app.text("teach.lesson.text")}</b>
            <textarea class="markdown" rows="12" spellcheck="false" prop:value=text on:input=move |event| write(event_target_value(&event)) />
        </label>
        <FilePicker label=app.text("teach.lesson.open-file") on_choose=open />
        <div role="status">{cautions}</div>
        <Show when=move || lesson.read().is_some()>
            <div aria-busy=move || is_waiting().to_string()>
                <Handover label=app.text("teach.lesson.link") address title>
                    <a class="button primary" href=move || address.get().to_string()>{app.text("teach.lesson.open")}</a>
                    <Button label=app.text("teach.lesson.add") on_press=add />
                </Handover>
                <Copyable label=app.text("share.embed") text=Signal::derive(frame) />
            </div>
        </Show>
    }
}

/// A lesson's files as one: the Markdown, and then each other file in a fence. Of a lesson in both
/// languages, the reader's is taken.
async fn joined(app: App, mut files: Vec<File>) -> Result<String, Problem> {
    let own = format!("{}.md", untrack(|| app.words()).lang.code());
    files.sort_by_key(|file| (file.name().ends_with(".toml"), file.name() != own));
    let mut text = String::new();
    for (index, file) in files.iter().enumerate() {
        if index == 0 {
            text = read_text(app, file).await?;
        } else if file.name().ends_with(".toml") {
            text += &format!(
                "\n\n````toml {}\n{}\n````\n",
                file.name(),
                read_text(app, file).await?.trim_start_matches('\u{feff}').trim_end()
            );
        }
    }
    Ok(text)
}
