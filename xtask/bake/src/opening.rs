//! The opening story with every frame, so that it plays while the worker is still on its way.

use anyhow::Result;
use halfwheel_text::Lang;
use halfwheel_view::document::{Open, Opened, ReadLink, Seek};
use halfwheel_view::frame::Frames;
use halfwheel_view::protocol::encode;

use crate::Folder;
use crate::engine::Client;

pub fn bake(dist: &Folder) -> Result<()> {
    for lang in Lang::ALL {
        dist.write(&format!("opening/{}.bin", lang.code()), encode(&story(lang)?))?;
    }
    Ok(())
}

pub fn story(lang: Lang) -> Result<Opened> {
    let mut engine = Client::new(lang)?;
    let document = engine.ask(ReadLink { fragment: "#start=opening".into() })?;
    let opened = engine.ask(Open { document, seek: Seek::Step(0) })?;
    let steps = 0..opened.outline.steps;
    let frames = engine.ask(Frames { document: opened.document.clone(), steps })?;
    Ok(Opened { frames, ..opened })
}
