//! `halfwheel link`.

use halfwheel_course::own;
use halfwheel_shop::homework::Task;
use halfwheel_shop::link;
use halfwheel_shop::settings::homework::{Assignment, DO};
use halfwheel_story::homework::handout;
use halfwheel_view::homework::address;

use crate::error::CommandError;
use crate::input::Source;
use crate::output::print;
use crate::{Exit, lessons};

pub fn run(source: &Source) -> Result<Exit, CommandError> {
    print(&fragment(source)?)?;
    Ok(Exit::Success)
}

fn fragment(source: &Source) -> Result<String, CommandError> {
    if lessons::is_own(&source.file) {
        return Ok(own::address(&lessons::read_own(&source.file)?.1));
    }
    let input = source.load()?;
    let scenario = input.scenario.with_variant(0);
    if scenario.get(&DO) == Assignment::None {
        return Ok(link::encode(&input.text));
    }
    let task = Task::read(&scenario).map_err(|problem| CommandError::in_input("", problem))?;
    Ok(address("homework", &handout(&task).task).to_string())
}
