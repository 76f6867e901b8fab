//! The address and the page, each following the other.
//!
//! The fragment holds a scenario (`s`, `t` or `start`, with `variant` and `step`) and a route (the
//! rest).

use halfwheel_picture::session::{Origin, Session};
use halfwheel_picture::starts;
use halfwheel_picture::starts::STARTS;
use halfwheel_picture::words::Form;
use halfwheel_shop::language::{Problem, parse_value};
use halfwheel_shop::link::Fragment;
use halfwheel_shop::settings::figure::PANELS;
use halfwheel_sim::scenario::FromValue;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::{address, boot, dom};
use crate::widgets::{DelayedJob, watch};

const OF_THE_SCENARIO: [&str; 5] = ["s", "t", "start", "variant", "step"];
/// Safari refuses more than about three changes of address a second, which scrubbing would ask for.
const SETTLES_MS: u32 = 350;

pub fn follow_address(app: App) {
    if let Some(panels) = address::query().get("panels") {
        match parse_value(&PANELS.spec, panels) {
            Ok(panels) => app.ui.write().panels = Some(FromValue::from_value(Some(&panels))),
            Err(problem) => app.say(untrack(|| app.words()).problem(&problem, Form::Html)),
        }
    }
    let fragment = address::fragment();
    app.play(autoplays(&fragment));
    untrack(|| arrive(app, &fragment));
    dom::listen(&window(), "hashchange", Box::new(move |_| arrive(app, &address::fragment())));

    watch(move || {
        app.route.track();
        app.session.track();
        write_address(app);
    });
    let mut pending = None;
    watch(move || {
        app.position.track();
        app.ui.track();
        pending.take();
        if address::fragment().get("step") != step_parameter(app).as_deref() {
            pending = Some(DelayedJob::new(SETTLES_MS, move || write_address(app)));
        }
    });
}

/// Goes where a link within the site leads.
pub fn navigate(app: App, fragment: &Fragment) {
    address::push(fragment);
    arrive(app, fragment);
}

fn autoplays(fragment: &Fragment) -> bool {
    let asked = address::query().get("autoplay").map(|asked| !["0", "false"].contains(&asked));
    asked.unwrap_or(!boot::is_embedded() && fragment.get("step").is_none())
}

fn arrive(app: App, fragment: &Fragment) {
    let number = |name| {
        fragment
            .get(name)
            .and_then(|number| number.parse::<usize>().ok())
            .unwrap_or(1)
            .saturating_sub(1)
    };
    let named = match (fragment.text(), fragment.get("start")) {
        (Ok(Some(text)), _) => Some(Ok((text, Origin::Own))),
        (Ok(None), Some(id)) => Some(
            starts::find(id)
                .map(|start| (start.text.into(), Origin::Start(start.id)))
                .ok_or_else(|| Problem::new("page.unknown-start").quoting("id", id)),
        ),
        (Ok(None), None) => None,
        (Err(problem), _) => Some(Err(problem)),
    };
    app.sheet.set(None);
    app.route.set(OF_THE_SCENARIO.iter().fold(fragment.clone(), |route, name| route.without(name)));
    let session = match named {
        Some(Ok((text, origin))) => {
            boot::remember_scenario(&text);
            Session::new(&text, origin, number("variant"))
        }
        Some(Err(problem)) => Session::refused("", problem),
        None if *fragment == Fragment::default()
            && app.session.read_untracked().invitation().is_none() =>
        {
            Session::opening()
        }
        None => return,
    };
    let plays = session.problem.is_none() && autoplays(fragment);
    app.open(session, number("step"));
    app.play(plays);
}

/// Steps count from 1, as the diagram numbers them. An address with one opens paused.
fn step_parameter(app: App) -> Option<String> {
    (!app.ui.read_untracked().is_playing && app.step() > 0).then(|| (app.step() + 1).to_string())
}

fn write_address(app: App) {
    let session = app.session.read_untracked();
    let route = app.route.get_untracked();
    let is_playground = crate::pages::name_of(&route) == "playground";
    // A link that could not be read stays as it came, to be mended or sent back.
    let is_unread = session.problem.is_some() && session.text.is_empty();
    let belongs_to_the_page =
        !is_playground && (session.origin != Origin::Own || !crate::stage::is_shown());
    let step = step_parameter(app);
    let route = if is_playground { route.without("page") } else { route };
    let fragment = match session.origin {
        _ if is_unread => return,
        _ if belongs_to_the_page => route,
        Origin::Start(id) if id == STARTS[0].id && step.is_none() => route,
        _ => {
            let both = Fragment::parse(&format!(
                "{}&{}",
                session.fragment(),
                route.to_string().trim_start_matches('#')
            ));
            step.map_or(both.clone(), |step| both.with("step", &step))
        }
    };
    if fragment != address::fragment() {
        address::replace(&address::query(), &fragment);
    }
}
