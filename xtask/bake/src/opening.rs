//! The opening story with every frame, so that it plays while the worker is still on its way.

use anyhow::{Result, anyhow};
use halfwheel_story::starts::OPENING;
use halfwheel_text::{Lang, Words};
use halfwheel_view::document::{ReadLink, Seek};
use halfwheel_view::frame::Frames;
use halfwheel_view::opening::{Open, Opened};
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::encode;
use halfwheel_worker::Engine;

use crate::Folder;

pub fn bake(dist: &Folder) -> Result<()> {
    for lang in Lang::ALL {
        dist.write(&format!("opening/{}.bin", lang.code()), encode(&story(lang)?))?;
    }
    Ok(())
}

/// Asks the worker's engine, so that the story is just what a worker would answer.
pub fn story(lang: Lang) -> Result<Opened> {
    let mut engine = Engine::speaking(Words::built_in(lang));
    let document =
        engine.ask(ReadLink { fragment: format!("#start={OPENING}") }).map_err(refusal)?;
    let opened = engine.ask(Open { document, seek: Seek::Step(0) }).map_err(refusal)?;
    let all = Frames { document: opened.document.clone(), steps: 0..opened.outline.steps };
    Ok(Opened { frames: engine.ask(all).map_err(refusal)?, ..opened })
}

pub fn refusal(problem: Problem) -> anyhow::Error {
    anyhow!("the engine refused the opening story: {}", problem.cause.plain())
}
