//! The README's picture.

use anyhow::{Context, Result};
use halfwheel_text::{Lang, Words};
use halfwheel_view::edit::{Apply, Edit, FaultKind};
use halfwheel_view::export::{Export, Format, Options, Theme};
use halfwheel_view::opening::Opened;
use halfwheel_view::timer::WheelForm;
use halfwheel_worker::Engine;

use crate::Folder;
use crate::opening::{self, refusal};

/// The opening story, with the commit dropped that the page invites its reader to drop.
pub fn bake_opening(docs: &Folder) -> Result<()> {
    for lang in Lang::ALL {
        let mut engine = Engine::speaking(Words::built_in(lang));
        let drop = drop_the_commit(opening::story(lang)?).context("no commit can be dropped")?;
        let document = engine.ask(drop).map_err(refusal)?.document;
        let options = Options {
            format: Format::AnimatedSvg,
            theme: Theme::Light,
            wheel_form: WheelForm::Dial,
            last: None,
            link: None,
        };
        let picture = engine.ask(Export { document, options }).map_err(refusal)?;
        docs.write(&format!("opening.{}.svg", lang.code()), picture)?;
    }
    Ok(())
}

fn drop_the_commit(opening: Opened) -> Option<Apply> {
    let step = opening.outline.invitation?;
    let offers = &opening.frames.get(step as usize)?.sides.first()?.offers;
    let mut edits = offers.iter().map(|offer| &offer.edit);
    let edit = edits.find(|edit| matches!(edit, Edit::Inject { kind: FaultKind::Drop, .. }))?;
    Some(Apply { document: opening.document, step, at: None, edit: edit.clone() })
}
