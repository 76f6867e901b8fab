//! The style sheets of the pictures that the page exports, and the README's own picture.

use anyhow::Result;
use halfwheel_picture::export::style::Theme;
use halfwheel_picture::export::{Figure, style};
use halfwheel_picture::session::Session;
use halfwheel_picture::{Lang, Words};

use crate::Folder;

pub fn bake_styles(dist: &Folder) -> Result<()> {
    Theme::ALL.iter().try_for_each(|theme| {
        dist.write(&format!("pictures/{}.css", theme.name()), &style::for_pictures(*theme))
    })
}

/// The opening story, with the commit dropped that the page invites its reader to drop.
pub fn bake_opening(docs: &Folder) -> Result<()> {
    let opening = Session::opening();
    let text = format!(
        "{}fault = [{{ kind = \"drop\", message = \"end\", order = \"B\" }}]\n",
        opening.text
    );
    let session = Session::new(&text, opening.origin, 0);
    for lang in Lang::ALL {
        let picture = Figure::new(&session, &Words::built_in(lang))
            .animated_svg(&style::for_pictures(Theme::Light));
        docs.write(&format!("opening.{}.svg", lang.code()), &picture)?;
    }
    Ok(())
}
