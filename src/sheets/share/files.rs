//! The story as files. Where a download cannot work, the file is shown in the sheet.

use halfwheel_view::address::Fragment;
use halfwheel_view::export::{Export, Format, Options};
use halfwheel_view::problem::Problem;
use leptos::html::Div;
use leptos::prelude::*;

use super::copyable::Copyable;
use super::links;
use super::picture::Picture;
use super::tick::{Tick, at_step};
use crate::answer::use_answer;
use crate::app::App;
use crate::browser::{dom, files};
use crate::engine::cancelled;

#[derive(Clone, Copy, PartialEq)]
enum File {
    Svg,
    Png,
    AnimatedSvg,
    Mermaid,
    LivePage,
    Scenario,
}

impl File {
    const ALL: [Self; 6] =
        [Self::Svg, Self::Png, Self::AnimatedSvg, Self::Mermaid, Self::LivePage, Self::Scenario];

    /// The file's `label` or `help`.
    fn text(self, app: App, part: &str) -> String {
        let name = ["svg", "png", "animated-svg", "mermaid", "html", "scenario"][self as usize];
        app.words().get(&format!("share.{name}.{part}"))
    }

    fn extension(self) -> &'static str {
        ["svg", "png", "animated.svg", "mmd", "html", "toml"][self as usize]
    }
}

#[component]
pub fn Files() -> impl IntoView {
    let app = App::get();
    let stops_at_step = RwSignal::new(false);
    let mermaid = use_answer(move || export(app, Format::Mermaid, stops_at_step.get()));
    let shown = RwSignal::new(None::<(File, String)>);

    let take = move |file: File| {
        let stops_at_step = stops_at_step.get_untracked();
        app.attempt(async move {
            let contents = contents(app, file, stops_at_step).await?;
            if files::can_save() {
                save(app, file, &contents);
            } else {
                shown.try_set(Some((file, contents)));
            }
            Ok(())
        });
    };
    let button = move |file: File| {
        view! {
            <button type="button" on:click=move |_| take(file)>
                <b>{move || file.text(app, "label")}</b>
                " "
                <small>{move || file.text(app, "help")}</small>
            </button>
        }
    };
    // The live page is a megabyte, which is no text to copy.
    let offered = File::ALL.into_iter().filter(|file| *file != File::LivePage || files::can_save());

    let show = move |(file, contents): (File, String)| match file {
        File::Png => view! { <Picture svg=contents /> }.into_any(),
        _ => view! { <Copyable label=file.text(app, "label") text=contents is_long=true /> }
            .into_any(),
    };
    let place = NodeRef::<Div>::new();
    Effect::new(move || {
        if let Some(place) = place.get().filter(|_| shown.read().is_some())
            && let Some(body) = place.parent_element()
        {
            request_animation_frame(move || dom::reveal(&body, &place, &place));
        }
    });

    view! {
        <h3>{app.text("share.files")}</h3>
        {(!files::can_save()).then(|| view! { <p class="caution">{app.text("share.no-downloads")}</p> })}
        <div class="files">{offered.map(button).collect_view()}</div>
        <div class="ticks">
            <Tick label=at_step(app, "share.up-to-step") is_ticked=stops_at_step />
        </div>
        <div node_ref=place>
            <For each=move || shown.get() key=|(file, contents)| (*file as u8, contents.clone()) children=show />
        </div>
        <Copyable
            label=app.text("share.mermaid-text")
            text=Signal::derive(move || mermaid.get().unwrap_or_default())
            is_long=true
        />
    }
}

fn export(app: App, format: Format, stops_at_step: bool) -> Option<Export> {
    let options = Options {
        format,
        theme: app.theme.get(),
        wheel_form: app.wheel_form.get(),
        last: stops_at_step.then(|| app.step()),
        link: links::is_public().then(|| links::site() + &links::from_start(app).to_string()),
    };
    Some(Export { document: app.document()?, options })
}

/// The text of a file. For a PNG, that is the SVG to paint.
async fn contents(app: App, file: File, stops_at_step: bool) -> Result<String, Problem> {
    let format = match file {
        File::Svg | File::Png => Format::Svg,
        File::AnimatedSvg => Format::AnimatedSvg,
        File::Mermaid => Format::Mermaid,
        File::LivePage => return live_page(app, &untrack(|| links::at_step(app))).await,
        File::Scenario => {
            let text = untrack(|| links::refused_text(app).or(Some(app.document()?.text)));
            return text.ok_or_else(cancelled);
        }
    };
    app.ask(untrack(|| export(app, format, stops_at_step)).ok_or_else(cancelled)?).await
}

pub async fn live_page(app: App, address: &Fragment) -> Result<String, Problem> {
    let words = untrack(|| app.words());
    let page = files::standalone(&address.to_string()).await;
    page.ok_or_else(|| Problem { cause: words.rich("page.not-loaded", &[]), place: None })
}

fn save(app: App, file: File, contents: &str) {
    let title = untrack(|| app.outline()).map(|outline| outline.title.clone());
    let name = format!("{}.{}", files::name_from(&title.unwrap_or_default()), file.extension());
    if file == File::Png { files::save_png(&name, contents) } else { files::save(&name, contents) }
}
