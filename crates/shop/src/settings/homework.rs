//! The keys of `[homework]`, which make a scenario a task. None of them changes the run.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Bilingual, Part, Setting, Shape};

choices! {
    pub enum Assignment { None = "none", Break = "break", Fix = "fix", Code = "code" }
}

pub static DO: Setting<Assignment> = Setting::choice("homework.do", Assignment::NAMES);
pub static TEXT: Setting<Bilingual> = Setting::new("homework.text", Shape::Bilingual);
pub static FAULTS: Setting<u32> = Setting::number("homework.faults", 1, 3).or(1);
pub static GUARANTEES: Setting<Vec<String>> =
    Setting::new("homework.guarantees", Shape::List(&Shape::Text));
pub static SETTINGS: Setting<Vec<String>> =
    Setting::new("homework.settings", Shape::List(&Shape::Text));

pub(super) static PART: Part = Part {
    settings: &[&DO.spec, &TEXT.spec, &FAULTS.spec, &GUARANTEES.spec, &SETTINGS.spec],
    ..Part::EMPTY
};
