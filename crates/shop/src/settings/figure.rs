//! The keys that shape a figure. None of them changes the run.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{List, Part, Refusal, Scenario, Setting, Shape, Vocabulary};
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

pub static RENAME_TO: Setting<String> = Setting::text("rename.to");

pub static CAPTIONS: List = List { name: "caption", max_entries: 1_000 };
pub static CAPTION_AT: Setting<Millis> = Setting::duration("caption.at").or(0);
pub static CAPTION_TEXT: Setting<String> = Setting::text("caption.text");

pub(super) static PART: Part = Part {
    settings: &[
        &PANELS.spec,
        &FROM.spec,
        &RENAME_NODE.spec,
        &RENAME_TO.spec,
        &CAPTION_AT.spec,
        &CAPTION_TEXT.spec,
    ],
    lists: &[&RENAMES, &CAPTIONS],
    check,
};

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if scenario.get(&UNTIL).is_some_and(|until| until < scenario.get(&FROM)) {
        return Err(Refusal::new("problem.from-after-until", &FROM.spec));
    }
    scenario.require(&RENAMES, &RENAME_NODE.spec)?;
    scenario.require(&RENAMES, &RENAME_TO.spec)?;
    scenario.require(&CAPTIONS, &CAPTION_TEXT.spec)
}
