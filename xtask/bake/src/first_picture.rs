//! Draws the opening story's first beat into `index.html`, so that it shows before any WebAssembly
//! has arrived.

use std::fs;

use anyhow::{Context, Result};
use halfwheel_picture::screen::{REGIONS, Stage, UiState, chrome};
use halfwheel_picture::session::{Position, Session};
use halfwheel_picture::{Lang, Words};

use crate::Folder;

/// The class that shows each, with the stage's width and the diagram's: those of a 375 px phone and
/// a 1280 px window.
const LAYOUTS: [(&str, i32, i32); 2] = [("narrow", 375, 357), ("wide", 1_280, 616)];

pub fn bake(dist: &Folder) -> Result<()> {
    let mut page = fs::read_to_string(dist.0.join("index.html"))?;
    let session = Session::opening();
    let position = Position::new(&session, 0);
    let words = Lang::ALL.map(Words::built_in);
    let ui_states = LAYOUTS.map(|(_, stage_width, diagram_width)| UiState {
        stage_width,
        diagram_width,
        is_playing: true,
        ..UiState::default()
    });
    let stage = |words, ui| Stage { words, session: &session, position: &position, ui };

    for name in REGIONS.into_iter().chain(["header"]) {
        let mut pictures = String::new();
        for words in &words {
            let [narrow, wide] = ui_states.each_ref().map(|ui| match name {
                "header" => chrome::header(words, "playground"),
                _ => stage(words, ui).region(name),
            });
            let each = if narrow == wide {
                vec![("", wide)]
            } else {
                vec![(LAYOUTS[0].0, narrow), (LAYOUTS[1].0, wide)]
            };
            for (class, markup) in each.iter().filter(|(_, markup)| !markup.is_empty()) {
                pictures += &format!(
                    r#"<first-picture lang="{}" class="{class}">{markup}</first-picture>"#,
                    words.lang.code()
                );
            }
        }
        let opening_tag = format!(r#"data-region="{name}">"#);
        let end = page
            .find(&opening_tag)
            .with_context(|| format!("index.html must have {opening_tag}"))?;
        page.insert_str(end + opening_tag.len(), &pictures);
    }
    // A phone's class: a wider stage shows the state in its place until the page takes over.
    let class = stage(&words[0], &ui_states[0]).class();
    dist.write("index.html", &page.replacen(r#"class="stage""#, &format!(r#"class="{class}""#), 1))
}
