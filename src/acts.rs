//! What each `data-act` and each named field does. An act is a name and its arguments, with `:`
//! between them.

use halfwheel_picture::Lang;
use halfwheel_picture::screen::{console, form};
use halfwheel_shop::link::Fragment;
use halfwheel_shop::settings::figure::Panel;
use halfwheel_shop::settings::{action, part};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::fault::FaultKind;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, HtmlOptionElement};

use crate::app::App;
use crate::browser::{address, boot, dom, storage};
use crate::sheets::Sheet;
use crate::{client, editor, playback, routing};

/// The playback speeds in percent, in the order in which the button goes through them.
const SPEEDS: [u32; 4] = [100, 200, 400, 50];

pub fn listen(app: App) {
    let on = |name, handle: fn(App, &Event) -> Option<()>| {
        dom::listen(&document(), name, Box::new(move |event| _ = handle(app, &event)))
    };
    on("click", |app, event| {
        let pressed = dom::around(event, "button[data-act], a[href^='#']")?;
        match pressed.get_attribute("href") {
            Some(_)
                if event
                    .dyn_ref::<web_sys::MouseEvent>()
                    .is_some_and(|click| click.ctrl_key() || click.meta_key()) => {}
            Some(href) => {
                event.prevent_default();
                routing::navigate(app, &Fragment::parse(&href));
            }
            None => {
                // The buttons under a row go once they are used, and would take the focus with
                // them.
                if let Some(row) =
                    dom::around(event, ".bar").and_then(|bar| bar.previous_element_sibling())
                {
                    let _ = row.unchecked_ref::<HtmlElement>().focus();
                }
                perform(app, &pressed.get_attribute("data-act")?);
            }
        }
        Some(())
    });
    // A press pauses playback, so that nobody has to hit a moving target.
    on("pointerdown", |app, event| {
        dom::around(event, "[data-region=rows] .row").map(|_| app.play(false))
    });
    on("input", |app, event| {
        dom::value_of(&dom::around(event, ".scrubber input")?)
            .parse()
            .ok()
            .map(|step| app.seek(step))
    });
    on("change", |app, event| change(app, &dom::around(event, "[name]")?));
    on("submit", |app, event| {
        event.prevent_default();
        let delay = dom::value_of(
            &dom::around(event, "[data-act=add-task]")?.query_selector("input").ok()??,
        );
        app.edit(|session, now| session.add_task(&delay, now)).then(|| app.sheet.set(None))
    });
}

fn change(app: App, field: &Element) -> Option<()> {
    let name = field.get_attribute("name")?;
    let typed = dom::value_of(field);
    match name.as_str() {
        "outage" => app.ui.write().outage = typed.parse().ok().filter(|length| *length > 0),
        "everything" => app.refocus(&|focus| focus.everything = typed == "true"),
        "follow" => {
            let order = app.session.read_untracked().run.cast().entities.find(typed.trim());
            match order {
                Some(order) => perform(app, &format!("follow:{}", order.0)),
                None => app.say(app.words().html("orders.unknown", &[("id", &typed)])),
            }
        }
        _ => {
            let (spec, entry) = form::field_named(&name)?;
            if !app.edit(|session, _| session.set(spec, entry, &typed)) {
                field
                    .query_selector("option[selected]")
                    .ok()??
                    .unchecked_ref::<HtmlOptionElement>()
                    .set_selected(true);
            }
        }
    }
    Some(())
}

struct UiAction<'a> {
    name: &'a str,
    arguments: Vec<&'a str>,
}

impl UiAction<'_> {
    fn number(&self, index: usize) -> Option<usize> {
        self.arguments.get(index)?.parse().ok()
    }
}

pub fn perform(app: App, act: &str) {
    let mut parts = act.split(':');
    let act = UiAction { name: parts.next().unwrap_or_default(), arguments: parts.collect() };
    if let Some(sheet) = sheet_for(app, &act) {
        app.notice.set(None);
        return app.sheet.set(Some(sheet));
    }
    if act.name == "client" {
        return client::perform(app, &act.arguments).unwrap_or_default();
    }
    let keeps_the_sheet = matches!(act.name, "remove" | "dismiss");
    let is_done =
        steer(app, &act).or_else(|| edit(app, &act)).or_else(|| prefer(app, &act)).is_some();
    if is_done && !keeps_the_sheet && app.sheet.read_untracked().is_some() {
        app.sheet.set(None);
    }
}

fn sheet_for(app: App, act: &UiAction) -> Option<Sheet> {
    Some(match act.name {
        "starts" => Sheet::Starts,
        "settings" => Sheet::Settings,
        "share" => Sheet::Share,
        "break" => Sheet::Break,
        "find" => Sheet::Find,
        "promises" => Sheet::Promises,
        "follow-which" => Sheet::Follow,
        "task" => Sheet::Task,
        "explain" => Sheet::Causes(act.number(0)? as u32),
        "fidelity" => Sheet::Fidelity,
        "node" => Sheet::Nodes(vec![act.number(0)?]),
        "column" => Sheet::Nodes(app.on_stage(|stage| {
            let nodes = stage.diagram().columns.into_iter().nth(act.number(0)?)?.nodes;
            nodes
                .into_iter()
                .map(|node| stage.session.run.cast().position(node))
                .collect::<Option<_>>()
        })?),
        "pay"
            if act.arguments.is_empty()
                && app.session.read_untracked().payable(app.now()).len() > 1 =>
        {
            Sheet::Pay
        }
        _ => return None,
    })
}

/// Performs the actions that move about in the run.
fn steer(app: App, act: &UiAction) -> Option<()> {
    let step = app.step();
    let cursor = app.position.read_untracked().cursor;
    match act.name {
        "start" => {
            routing::navigate(app, &Fragment::default().with("start", act.arguments.first()?))
        }
        "play" => playback::toggle(app),
        "first" => app.seek(0),
        "last" => app.seek(usize::MAX),
        "back" => app.seek(step.saturating_sub(usize::from(!cursor.is_crossing))),
        "next" => app.seek(step + 1),
        "seek" | "beat" => {
            app.seek(act.number(0)?);
            app.position.write().cursor.is_selected =
                !(cursor.is_selected && act.number(0)? == step);
        }
        "event" => {
            let event = act.number(0)? as u32;
            let order = app.session.read_untracked().run.event(event).entity;
            app.refocus(&|focus| focus.follow = focus.follow.and(order).or(focus.follow));
            let step = app.session.read_untracked().story.step_of(event);
            app.seek(step);
        }
        "speed" => {
            let speed = &mut app.ui.write().speed;
            *speed = SPEEDS[(SPEEDS.iter().position(|known| known == speed)? + 1) % SPEEDS.len()];
        }
        "tab" => app.ui.write().tab = *Panel::ALL.get(act.number(0)?)?,
        "follow" => {
            app.refocus(&|focus| focus.follow = act.number(0).map(|order| EntityId(order as u32)))
        }
        "fold" => {
            let beat = app.session.read_untracked().story.beats[step];
            app.refocus(
                &|focus| match focus.unfolded.iter().position(|event| *event == beat.event) {
                    Some(place) => _ = focus.unfolded.remove(place),
                    None => focus.unfolded.push(beat.event),
                },
            );
            let cursor = &mut app.position.write().cursor;
            cursor.furthest = (cursor.step + beat.folded as usize)
                .min(app.session.read_untracked().story.last_step());
            cursor.is_selected = true;
        }
        "variant" => {
            let variant = act.number(0)?;
            app.change(|session| {
                session.choose_variant(variant);
                0
            });
            app.tell_of_disarmed_faults();
            app.play(true);
        }
        "undo" if app.session.read_untracked().can_undo() => {
            app.play(false);
            app.change(|session| session.undo().unwrap_or(step));
        }
        _ => return None,
    }
    Some(())
}

/// Performs the actions that change the scenario.
fn edit(app: App, act: &UiAction) -> Option<()> {
    let outage = app.ui.read_untracked().outage;
    let kind = |name: &str| FaultKind::ALL.iter().copied().find(|kind| kind.name() == name);
    let is_done = match act.name {
        "place" => app.edit(|session, now| session.place_order(now)),
        "pay" => {
            let only = app.session.read_untracked().payable(app.now()).first().copied();
            let Some(order) = act.number(0).map(|order| EntityId(order as u32)).or(only) else {
                app.say(app.words().html("orders.nothing-to-pay", &[]));
                return None;
            };
            app.edit(|session, now| session.pay(order, now))
        }
        "offer" => {
            let offer =
                app.on_stage(|stage| stage.state().offers).into_iter().nth(act.number(0)?)?;
            app.edit(|session, now| session.operate(offer, now))
        }
        "operate" => {
            let index = act.number(0)?;
            let offer = app.on_stage(|stage| {
                let (_, offered) = console::offers(&stage.position.moment).nth(index)?;
                Some(action::entry(offered, stage.session.run.cast()))
            })?;
            app.edit(|session, now| session.operate(offer, now))
        }
        "inject" => {
            let kind = kind(act.arguments.first()?)?;
            let opening = act.number(1)? as u32;
            app.edit(|session, _| session.inject_at(opening, kind, outage))
        }
        "node-fault" => {
            let length = outage.map(|length| length as i64);
            let (kind, length) = match *act.arguments.first()? {
                "clock-ahead" => (FaultKind::Clock, length),
                "clock-back" => (FaultKind::Clock, length.map(|length| -length)),
                name => (kind(name)?, length),
            };
            app.edit(|session, now| {
                let nodes = (1..)
                    .map_while(|index| session.run.cast().nodes.get(act.number(index)?))
                    .map(|member| member.id);
                session.inject_on_nodes(kind, &nodes.collect::<Vec<_>>(), length, now)
            })
        }
        "remove" => {
            let list = part::lists().find(|list| Some(&list.name) == act.arguments.first())?;
            let index = act.number(1)?;
            app.edit(|session, now| session.remove(list, index, now))
        }
        _ => false,
    };
    is_done.then_some(())
}

/// Performs the actions that change the reader's preferences.
fn prefer(app: App, act: &UiAction) -> Option<()> {
    match act.name {
        "close" => {}
        "dismiss" => app.notice.set(None),
        "theme" => {
            let is_dark = dom::root().get_attribute("data-theme").as_deref() == Some("dark");
            choose("theme", "data-theme", if is_dark { "light" } else { "dark" });
        }
        "language" => {
            let other = app.words().lang.pick(Lang::Zh, Lang::En);
            wasm_bindgen_futures::spawn_local(async move {
                let Some(words) = boot::words(other).await else {
                    return app.say(app.words().html("page.not-loaded", &[]));
                };
                choose("lang", "lang", other.code());
                app.notice.set(None);
                app.speak(words);
            });
        }
        "open-full" => {
            let fragment =
                app.session.read_untracked().fragment().with("step", &(app.step() + 1).to_string());
            let query = Fragment::default().with("lang", app.words().lang.code());
            let _ = window().open_with_url_and_target(&address::with(&query, &fragment), "_blank");
        }
        name => return editor::perform(app, name),
    }
    Some(())
}

/// Shows a choice and keeps it. An address that names another would undo it on the next load.
fn choose(name: &str, attribute: &str, value: &str) {
    let _ = dom::root().set_attribute(attribute, value);
    storage::save(name, value);
    if address::query().get(name).is_some() {
        address::replace(&address::query().with(name, value), &address::fragment());
    }
}
