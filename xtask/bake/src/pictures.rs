//! The README's picture.

use anyhow::{Context, Result};
use halfwheel_text::Lang;
use halfwheel_view::document::Opened;
use halfwheel_view::edit::{Apply, Edit, FaultKind};
use halfwheel_view::export::{Export, Format, Options, Theme};
use halfwheel_view::timer::WheelForm;

use crate::engine::Client;
use crate::{Folder, opening};

/// The opening story, with the commit dropped that the page invites its reader to drop.
pub fn bake_opening(docs: &Folder) -> Result<()> {
    for lang in Lang::ALL {
        let mut engine = Client::new(lang)?;
        let drop = drop_the_commit(opening::story(lang)?).context("no commit can be dropped")?;
        let document = engine.ask(drop)?.document;
        let options = Options {
            format: Format::AnimatedSvg,
            theme: Theme::Light,
            wheel_form: WheelForm::Dial,
            last: None,
            link: None,
        };
        let picture = engine.ask(Export { document, options })?;
        docs.write(&format!("opening.{}.svg", lang.code()), picture)?;
    }
    Ok(())
}

fn drop_the_commit(opening: Opened) -> Option<Apply> {
    let step = opening.outline.invitation?;
    let offers = &opening.frames.get(step as usize)?.sides.first()?.offers;
    let mut edits = offers.iter().map(|offer| &offer.edit);
    let edit = edits.find(|edit| matches!(edit, Edit::Inject { kind: FaultKind::Drop, .. }))?;
    Some(Apply { document: opening.document, step, edit: edit.clone() })
}
