//! A page with step controls. It holds the animated stage, and a few lines of script move its
//! clock. Without scripts it shows the last step.

use halfwheel_text::exact_clock;
use halfwheel_view::frame::{Frame, Standing};
use halfwheel_view::outline::Panel;

use super::animation::{Film, with_still};
use super::picture::{Body, Picture, STAGE_HEIGHT, svg};
use super::{panes, style};
use crate::geometry::Point;
use crate::markup::{Element, Markup, element};
use crate::motion::dwell;

/// The size of the stage on a phone. `slides.css` chooses between it and the wide one.
const NARROW: Point = Point::new(344.0, 400.0);

const CONTROLS: [(&str, &str); 4] = [
    ("first", "M5 5h2v14H5zM19 5v14L8 12z"),
    ("back", "M15 4l1.5 1.5L10 12l6.5 6.5L15 20l-8-8z"),
    ("play", "M8 5v14l11-7z"),
    ("next", "M9 4 7.5 5.5 14 12l-6.5 6.5L9 20l8-8z"),
];

pub fn write(picture: &Picture) -> Markup {
    let viewport = element("meta").attribute("name", "viewport");
    let head = element("head")
        .child(element("meta").attribute("charset", "utf-8"))
        .child(viewport.attribute("content", "width=device-width, initial-scale=1"))
        .child(element("title").child(picture.name()))
        .child(element("link").attribute("rel", "icon").attribute("href", "data:,"))
        .child(element("style").child(style::for_slides()));
    let told =
        element("div").class("told").attribute("aria-live", "polite").attribute("tabindex", 0);
    let header = element("header")
        .child(element("h1").child(picture.name()))
        .child(told.child(by_step(picture, sentences)));
    let main = element("main")
        .attribute("tabindex", 0)
        .child(film(picture, "wide", Point::new(picture.width(), STAGE_HEIGHT)))
        .child(film(picture, "narrow", NARROW))
        .child(aside(picture).into_iter().collect::<Markup>());
    let script = element("script").child(Markup::verbatim(include_str!("slides.js")));
    let body = element("body").child(header).child(main).child(footer(picture)).child(script);
    let page = element("html")
        .attribute("lang", picture.words.lang.code())
        .attribute("data-theme", picture.options.theme.name())
        .child(head)
        .child(body);
    [Markup::verbatim("<!doctype html>\n"), page.into()].into_iter().collect()
}

fn film(picture: &Picture, class: &str, size: Point) -> Element {
    let film = Film::new(picture, size.x, size.y);
    let mut body = Body::default();
    picture.add_sides(&mut body, size.x, |body, side| {
        body.add(size.y, with_still(&film.motions[side]));
    });
    let cues = film.cues.iter().map(|cue| format!("{}-{}", cue.starts as u32, cue.arrives as u32));
    svg(class, Point::new(size.x, body.height))
        .attribute("aria-label", picture.name())
        .attribute("data-cues", cues.collect::<Vec<_>>().join(" "))
        .child(body.markup)
}

fn aside(picture: &Picture) -> Option<Element> {
    let recording = picture.recording;
    let code = |frame: &Frame| {
        recording.listings.get(frame.step as usize).into_iter().flatten().map(panes::code).collect()
    };
    let console = |frame: &Frame| {
        let dashboard = recording.dashboards.get(frame.step as usize);
        dashboard.map(|dashboard| panes::console(dashboard, picture.words)).unwrap_or_default()
    };
    let aside = element("aside").attribute("tabindex", 0);
    (picture.shows(Panel::Code) || picture.shows(Panel::Console))
        .then(|| aside.child(by_step(picture, code)).child(by_step(picture, console)))
}

/// Each different piece of markup once, with the steps that it belongs to.
fn by_step(picture: &Picture, draw: impl Fn(&Frame) -> Markup) -> Markup {
    let mut pieces: Vec<(Markup, Vec<String>)> = Vec::new();
    for frame in &picture.recording.frames {
        let piece = draw(frame);
        match pieces.iter_mut().find(|(known, _)| *known == piece) {
            Some((_, steps)) => steps.push(frame.step.to_string()),
            None => pieces.push((piece, vec![frame.step.to_string()])),
        }
    }
    let last = picture.last_frame().step.to_string();
    let write = |(piece, steps): (Markup, Vec<String>)| {
        let shown = element("div").attribute("data-steps", steps.join(" ")).child(piece);
        if steps.contains(&last) { shown } else { shown.attribute("hidden", "") }
    };
    pieces.into_iter().map(write).collect()
}

fn sentences(frame: &Frame) -> Markup {
    let mut markup = Markup::default();
    for side in &frame.sides {
        let class = if side.row().is_some_and(|row| row.is_harm) { "harm" } else { "" };
        let sentence = element("p")
            .class(class)
            .attribute("data-dwell", dwell(&side.sentence.plain()) as u32)
            .child(element("b").class("clock").child(exact_clock(frame.at as i64)))
            .child(&side.sentence);
        markup.push(sentence);
    }
    markup
}

fn promises(frame: &Frame) -> Markup {
    let pill = |(name, standing): &(String, Standing)| {
        let pill = element("span").class(format_args!("pill {}", standing.name()));
        pill.child(format!("{} {name}", standing.sign()))
    };
    let verdicts = frame.sides.iter().filter_map(|side| side.verdict.as_ref());
    let lines = verdicts.map(|verdict| verdict.promises.iter().map(pill).collect::<Markup>());
    lines.map(|line| element("div").child(line)).collect()
}

fn footer(picture: &Picture) -> Element {
    let words = picture.words;
    let mut controls = element("div").class("controls").attribute("hidden", "");
    for (name, path) in CONTROLS {
        let icon = element("svg").attribute("viewBox", "0 0 24 24").attribute("aria-hidden", true);
        let button = element("button")
            .attribute("type", "button")
            .attribute("name", name)
            .attribute("aria-label", words.get(&format!("control.{name}")))
            .child(icon.child(element("path").attribute("d", path)));
        controls = controls.child(button);
    }
    let slider = element("input")
        .attribute("type", "range")
        .attribute("max", picture.last_frame().step)
        .attribute("value", 0)
        .attribute("aria-label", words.get("control.scrub"));
    let mut footer = element("footer");
    if picture.shows(Panel::Promises) {
        footer = footer.child(by_step(picture, promises));
    }
    footer = footer.child(controls.child(slider));
    for omission in &picture.recording.omissions {
        footer = footer.child(element("p").child(omission));
    }
    if let Some(link) = picture.link {
        let link = element("a").attribute("href", link).attribute("target", "_blank");
        footer = footer.child(link.child(format!("{} ↗", words.get("toolbar.open-full"))));
    }
    footer
}
