//! Presenting what is on screen, and putting a playlist together.

use halfwheel_view::address::Fragment;
use halfwheel_view::playlist::Playlist;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::inputs::TextBox;
use crate::app::App;
use crate::browser::{address, boot, dom, storage};
use crate::command::Command;
use crate::route::{self, Page};
use crate::sheets::share::Handover;
use crate::ui::Button;

#[component]
pub fn PlaylistTab() -> impl IntoView {
    let app = App::get();
    let slides = move || app.playlist.get().slides;
    let offers = move || {
        let button = |(key, slide): (&'static str, Fragment)| {
            view! { <Button icon="place" label=app.text(key) on_press=move || add(app, vec![slide.clone()]) /> }
        };
        slides_on_screen(app).into_iter().map(button).collect_view()
    };
    let pasted = RwSignal::new(String::new());
    let add_pasted = move |event: SubmitEvent| {
        event.prevent_default();
        match slides_in_link(&pasted.get_untracked()) {
            Some(slides) => {
                add(app, slides);
                pasted.set(String::new());
            }
            None => app.say(untrack(|| app.words()).get("teach.playlist.not-a-link")),
        }
    };
    let address = Signal::derive(move || app.playlist.read().address());
    let present = move || {
        boot::full_screen(Some(true));
        app.navigate(address.get_untracked());
    };
    view! {
        <p class="empty">{app.text("teach.playlist.help")}</p>
        <div class="buttons">
            {offers}
            <Button icon="teach" label=app.text("teach.playlist.present-this") command=Command::Present(true) />
        </div>
        <h3>{app.text("teach.playlist.title")}</h3>
        <ol class="slides">
            <For each=move || 0..slides().len() key=|index| *index let:index>
                <Slide index />
            </For>
        </ol>
        <form class="copyable" on:submit=add_pasted>
            <input
                type="text"
                autocomplete="off"
                aria-label=app.text("teach.playlist.paste")
                placeholder=app.text("teach.playlist.paste")
                prop:value=pasted
                on:input=move |event| pasted.set(event_target_value(&event))
            />
            <button class="button">{app.text("form.add")}</button>
        </form>
        <Show when=move || !slides().is_empty()>
            <Handover label=app.text("teach.playlist.link") address title="halfwheel-playlist">
                <Button class="primary" icon="play" label=app.text("teach.playlist.present") on_press=present />
            </Handover>
        </Show>
    }
}

#[component]
fn Slide(index: usize) -> impl IntoView {
    let app = App::get();
    let slide =
        Memo::new(move |_| app.playlist.read().slides.get(index).cloned().unwrap_or_default());
    let title = move || {
        let slide = slide.read();
        let name = ["title", "start", "lesson", "page"].iter().find_map(|name| slide.get(name));
        name.map_or_else(|| app.words().get("toolbar.own"), String::from)
    };
    let ask = move |question: String| {
        change(app, |slides| {
            let slide = slides[index].clone().without("ask");
            slides[index] =
                if question.trim().is_empty() { slide } else { slide.with("ask", question.trim()) };
        });
    };
    view! {
        <li>
            <div>
                <a href=move || slide.get().without("title").without("ask").to_string()>{title}</a>
                <Button
                    class="quiet bare"
                    icon="up"
                    label=app.text("teach.playlist.earlier")
                    disabled=index == 0
                    on_press=move || change(app, |slides| slides.swap(index - 1, index))
                />
                <Button
                    class="quiet bare"
                    icon="close"
                    label=app.text("break.remove")
                    on:click=move |click| {
                        // The next slide has come under the finger by a second tap.
                        if !dom::is_second_tap(&click) {
                            change(app, |slides| _ = slides.remove(index));
                        }
                    }
                />
            </div>
            <Show when=move || Page::of(&slide.read()).has_readers_document()>
                <TextBox
                    label=app.text("teach.playlist.ask")
                    placeholder=app.text("teach.playlist.ask")
                    value=Signal::derive(move || slide.read().get("ask").unwrap_or_default().to_owned())
                    on_change=ask
                />
            </Show>
        </li>
    }
}

fn change(app: App, change: impl FnOnce(&mut Vec<Fragment>)) {
    app.playlist.update(|playlist| {
        change(&mut playlist.slides);
        storage::save("playlist", &playlist.to_string());
    });
}

/// A slide that is the last already is not added again, as by a double tap.
pub fn add(app: App, new: Vec<Fragment>) {
    if app.playlist.read_untracked().slides.len() + new.len() > Playlist::MAX_SLIDES {
        let most = Playlist::MAX_SLIDES.to_string();
        return app.say(untrack(|| app.words()).fill("teach.playlist.full", &[("most", &most)]));
    }
    change(app, |slides| {
        if !slides.ends_with(&new) {
            slides.extend(new);
        }
    });
}

pub fn titled(title: &str, address: &Fragment) -> Fragment {
    route::join(&Fragment::default().with("title", title), &Playlist::slide(address.clone()))
}

/// What can be added from this page, each with the text key of its button.
fn slides_on_screen(app: App) -> Vec<(&'static str, Fragment)> {
    let page = app.page.get();
    if page.has_readers_document() {
        let title = app.outline().map(|outline| outline.title.clone()).unwrap_or_default();
        let address = app.address();
        let from_start =
            ("teach.playlist.add-figure", titled(&title, &address.clone().without("step")));
        let from_here =
            (app.step() > 0).then(|| ("teach.playlist.add-from-here", titled(&title, &address)));
        return [from_start].into_iter().chain(from_here).collect();
    }
    match app.lesson.get() {
        Some((title, step)) => vec![
            ("teach.playlist.add-lesson", titled(&title, &step.clone().without("part"))),
            (
                "teach.playlist.add-step",
                titled(&format!("{title} · {}", step.get("part").unwrap_or_default()), &step),
            ),
        ],
        None if Page::LISTED.contains(&page) => {
            let title = app.words().get(&format!("nav.{}", page.name()));
            vec![("teach.playlist.add-page", titled(&title, &address::fragment()))]
        }
        None => Vec::new(),
    }
}

/// The slides of a playlist's link, or the one that any other link of the site opens.
fn slides_in_link(link: &str) -> Option<Vec<Fragment>> {
    let address = Fragment::parse(link.split_once('#')?.1);
    if let Some((playlist, _)) = Playlist::of(&address) {
        return Some(playlist.slides);
    }
    (route::names_a_text(&address) || Page::of(&address) != Page::Playground).then(|| vec![address])
}
