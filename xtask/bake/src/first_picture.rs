//! Draws the start of the opening story into `index.html`, so that it shows before any WebAssembly
//! has arrived. The markup has the classes of the page's components, and nothing in it can be
//! pressed. A browser test holds the two layouts equal.

use std::fs;

use anyhow::{Context, Result, ensure};
use halfwheel_figure::markup::{Element, Markup, element, group};
use halfwheel_figure::motion::Track;
use halfwheel_figure::stage::Stage;
use halfwheel_text::{Lang, Words, exact_clock};
use halfwheel_view::address::PAGES;
use halfwheel_view::frame::{Frame, Verdict};
use halfwheel_view::opening::Opened;
use halfwheel_view::timer::WheelForm;

use crate::{Folder, opening};

const PAGE: &str = "index.html";
const START_TAG: &str = r#"<div id="first-picture">"#;
/// The class that shows each figure, with its size in a window of 375×667, 1280×800 and 1920×1080.
/// In other windows the nearest is scaled.
const LAYOUTS: [(&str, f32, f32); 3] =
    [("narrow", 361.0, 409.0), ("wide", 1_254.0, 562.0), ("huge", 1_887.0, 768.0)];

pub fn bake(dist: &Folder) -> Result<()> {
    let page = fs::read_to_string(PAGE)?;
    ensure!(page.contains(START_TAG), "{PAGE} must have {START_TAG}");
    let pictures: Markup = Lang::ALL.into_iter().map(picture).collect::<Result<_>>()?;
    dist.write(PAGE, page.replacen(START_TAG, &format!("{START_TAG}{pictures}"), 1))
}

fn picture(lang: Lang) -> Result<Element> {
    let words = &Words::built_in(lang);
    let opened = opening::story(lang)?;
    let stage = div("stage").child(div("stage-body").child(story(&opened, words)?));
    Ok(element("div")
        .attribute("lang", lang.code())
        .child(header(&opened.outline.title, words))
        .child(stage.child(controls(words))))
}

fn header(title: &str, words: &Words) -> Element {
    let logo = element("a").child(icon("logo")).child(element("span").child("Halfwheel"));
    let page = |name: &str| {
        let link = element("a").child(words.get(&format!("nav.{name}")));
        if name == "playground" { link.attribute("aria-current", "page") } else { link }
    };
    let tools = [
        button("quiet", "code", words.get("tab.code")),
        button("quiet", "console", words.get("tab.console")),
        button("quiet", "settings", words.get("toolbar.settings")),
        button("quiet", "edit", words.get("toolbar.edit")),
        button("quiet", "share", words.get("toolbar.share")),
        button("quiet", "teach", words.get("teach.title")),
        element("span").class("button quiet").child(words.get("nav.other-language")),
        button("quiet bare", "theme", String::new()),
    ];
    let items = div("items")
        .child(element("nav").child(Markup::from_iter(PAGES.map(page))))
        .child(div("tools").child(Markup::from_iter(tools)));
    let menu = div("menu site-menu").child(opener("menu", String::new())).child(items);
    div("site-header of-playground")
        .child(element("h1").child(logo))
        .child(button("starts", "down", title.into()))
        .child(menu)
}

fn story(opened: &Opened, words: &Words) -> Result<Element> {
    let frame = opened.frames.first().context("the opening story has no step")?;
    let narration = div("narration")
        .child(element("span").class("clock").child(exact_clock(frame.at as i64)))
        .child(div("sentence").child(element("p").child(&frame.sides[0].sentence)));
    let scene = |(class, width, height)| {
        let stage = Stage {
            outline: &opened.outline,
            side: 0,
            words,
            width,
            height,
            panels: None,
            wheel_form: WheelForm::default(),
            seen: 0,
            is_projected: false,
        };
        let shown_at_first = |track: &Track| {
            let pose = track.pose_at(0.0);
            (pose.opacity > 0.0).then(|| group(&track.shape, pose))
        };
        let motion = stage.movement(None, frame);
        element("svg")
            .class(format_args!("scene {class}"))
            .attribute("viewBox", format_args!("0 0 {width} {height}"))
            .attribute("preserveAspectRatio", "xMidYMin")
            .attribute("aria-hidden", true)
            .child(motion.tracks.iter().filter_map(shown_at_first).collect::<Markup>())
    };
    let figure = div("figure").child(Markup::from_iter(LAYOUTS.map(scene)));
    Ok(div("story")
        .child(narration)
        .child(div("board").child(figure).child(judgement(opened, frame, words))))
}

fn judgement(opened: &Opened, frame: &Frame, words: &Words) -> Element {
    let verdict = frame.sides[0].verdict.iter().map(|Verdict { standing, summary, .. }| {
        let more = element("span").class("more").child(words.get("page.promises"));
        element("span")
            .class(format_args!("verdict {}", standing.name()))
            .child(element("span").class("sign").child(standing.sign()))
            .child(element("span").class("summary").child(summary))
            .child(more.child(icon("up")))
    });
    let fidelity = opened.outline.fidelity.clone().unwrap_or_default();
    let asides = div("asides").child(button("quiet bare", "buckets", String::new())).child(button(
        "quiet bare fidelity",
        "info",
        fidelity,
    ));
    div("judgement").child(verdict.collect::<Markup>()).child(asides)
}

fn controls(words: &Words) -> Element {
    let transport = [
        button("quiet bare first", "first", String::new()),
        button("quiet bare", "back", String::new()),
        button("primary bare play", "pause", words.get("control.pause")),
        button("quiet bare", "next", String::new()),
        element("span").class("button quiet speed").child("1×"),
    ];
    let more = [
        button("", "place", words.get("control.place")),
        button("", "pay", words.get("control.pay")),
        button("find", "find", words.get("control.find")),
        button("quiet bare undo", "undo", String::new()).attribute("aria-disabled", true),
    ];
    let menu = div("menu more")
        .child(opener("up", words.get("control.more")))
        .child(div("items").child(Markup::from_iter(more)));
    let break_button = button("danger break", "break", words.get("control.break"));
    div("controls")
        .child(div("transport").child(Markup::from_iter(transport)))
        .child(div("scrubber").child(div("track")).child(div("thumb")))
        .child(div("actions").child(break_button).child(menu))
}

fn opener(symbol: &str, label: String) -> Element {
    let label = element("span").class("label").child(label);
    element("span").class("button opener").child(label).child(icon(symbol))
}

fn div(class: &'static str) -> Element {
    element("div").class(class)
}

fn icon(name: &str) -> Element {
    let symbol = element("use").attribute("href", format_args!("#icon-{name}"));
    element("svg").class("icon").attribute("viewBox", "0 0 24 24").child(symbol)
}

fn button(class: &str, symbol: &str, label: String) -> Element {
    let label = element("span").class("label").child(label);
    element("span").class(format_args!("button {class}")).child(icon(symbol)).child(label)
}
