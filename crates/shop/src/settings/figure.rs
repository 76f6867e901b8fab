//! The keys that shape a figure. None of them changes the run.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{
    Bilingual, List, Part, Refusal, Scenario, Setting, Shape, Spec, Value, Vocabulary,
};
use halfwheel_sim::time::Millis;

use super::common::UNTIL;

choices! {
    pub enum Panel {
        Diagram = "diagram",
        Wheel = "wheel",
        State = "state",
        Code = "code",
        Promises = "promises",
        Console = "console",
    }
}

/// The panels to show. Absent means all that the scenario has a use for.
pub static PANELS: Setting<Option<Vec<Panel>>> =
    Setting::new("panels", Shape::List(&Shape::Choice(Panel::NAMES)));

/// Where the figure's span of time begins. `until` ends it.
pub static FROM: Setting<Millis> = Setting::duration("from").or(0);

pub static RENAMES: List = List { name: "rename", max_entries: 200 };

pub static RENAME_NODE: Setting<String> =
    Setting::new("rename.node", Shape::Name(Vocabulary::Node));

pub static RENAME_TO: Setting<Bilingual> = Setting::new("rename.to", Shape::Bilingual);

/// Starts the name of a row that is neither a step nor a message.
pub const EVENT_PREFIX: &str = "event:";

/// The keys by which the entries of a list name rows of the story.
pub struct Anchor {
    pub list: &'static List,
    pub name: Setting<Option<String>>,
    pub order: Setting<Option<String>>,
    /// Which of the matches are meant, counting from 1. An empty list means every one.
    pub nth: Setting<Vec<u32>>,
}

impl Anchor {
    const fn new(list: &'static List, [name, order, nth]: [&'static str; 3]) -> Self {
        Self {
            list,
            name: Setting::new(name, Shape::Name(Vocabulary::Row)),
            order: Setting::text(order),
            nth: Setting::new(nth, Shape::Nth).or_else(|_| Value::List(vec![Value::Number(1)])),
        }
    }
}

pub static CAPTIONS: List = List { name: "caption", max_entries: 1_000 };
pub static CAPTION_AT: Setting<Millis> = Setting::duration("caption.at").or(0);
pub static CAPTION: Anchor =
    Anchor::new(&CAPTIONS, ["caption.after", "caption.order", "caption.nth"]);
pub static CAPTION_TEXT: Setting<Bilingual> = Setting::new("caption.text", Shape::Bilingual);

pub static ARROWS: List = List { name: "arrow", max_entries: 200 };
pub static ARROW: Anchor = Anchor::new(&ARROWS, ["arrow.of", "arrow.order", "arrow.nth"]);
pub static ARROW_LABEL: Setting<Bilingual> = Setting::new("arrow.label", Shape::Bilingual);
pub static ARROW_SHOW: Setting<bool> = Setting::flag("arrow.show").or(1);

pub static STORES: List = List { name: "store", max_entries: 200 };
pub static STORE_NODE: Setting<String> = Setting::new("store.node", Shape::Name(Vocabulary::Node));
pub static STORE_NAME: Setting<String> = Setting::text("store.name");
pub static STORE_SHOW: Setting<bool> = Setting::flag("store.show").or(1);

pub(super) static PART: Part = Part {
    settings: &[
        &PANELS.spec,
        &FROM.spec,
        &RENAME_NODE.spec,
        &RENAME_TO.spec,
        &CAPTION_AT.spec,
        &CAPTION.name.spec,
        &CAPTION.order.spec,
        &CAPTION.nth.spec,
        &CAPTION_TEXT.spec,
        &ARROW.name.spec,
        &ARROW.order.spec,
        &ARROW.nth.spec,
        &ARROW_LABEL.spec,
        &ARROW_SHOW.spec,
        &STORE_NODE.spec,
        &STORE_NAME.spec,
        &STORE_SHOW.spec,
    ],
    lists: &[&RENAMES, &CAPTIONS, &ARROWS, &STORES],
    check,
};

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if scenario.get(&UNTIL).is_some_and(|until| until < scenario.get(&FROM)) {
        return Err(Refusal::new("problem.from-after-until", &FROM.spec));
    }
    scenario.require(&RENAMES, &RENAME_NODE.spec)?;
    scenario.require(&RENAMES, &RENAME_TO.spec)?;
    scenario.require(&ARROWS, &ARROW.name.spec)?;
    scenario.require(&STORES, &STORE_NODE.spec)?;
    scenario.require(&STORES, &STORE_NAME.spec)?;
    scenario.require(&CAPTIONS, &CAPTION_TEXT.spec)?;
    for (index, caption) in scenario.entries(&CAPTIONS).iter().enumerate() {
        let has = |spec: &&Spec| caption.given(spec).is_some();
        let refusal = match has(&&CAPTION.name.spec) {
            true => Some(&CAPTION_AT.spec)
                .filter(has)
                .map(|spec| Refusal::new("problem.caption-at-and-after", spec)),
            false => [&CAPTION.order.spec, &CAPTION.nth.spec].into_iter().find(has).map(|spec| {
                Refusal::new("problem.caption-needs-after", spec).with("key", spec.name())
            }),
        };
        if let Some(refusal) = refusal {
            return Err(refusal.in_entry(index));
        }
    }
    Ok(())
}
