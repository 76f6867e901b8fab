//! The files of the site, by the plain names that `index.html` and `boot.js` use.

use anyhow::{Result, ensure};

pub const DIST: &str = "dist";

pub const PAGE: &str = "index.html";
pub const ONE_FILE: &str = "halfwheel.html";
pub const STYLE: &str = "style.css";
/// The style of all that the first picture lacks, which `boot.js` loads.
pub const LATER_STYLE: &str = "later.css";
pub const BOOT: &str = "boot.js";
pub const RETRY: &str = "retry.js";
pub const FLOOR: &str = "floor.js";
pub const ICON: &str = "icon.svg";
pub const EMBED: &str = "embed.js";
pub const SCHEMA: &str = "schema.json";
pub const SECOND_LIST: &str = "names.txt";
pub const PAGE_MODULE: &str = "halfwheel.wasm";
pub const PAGE_SCRIPT: &str = "bindings.js";
pub const WORKER_MODULE: &str = "halfwheel_worker.wasm";
pub const WORKER_SCRIPT: &str = "worker.js";
pub const COMPILER_MODULE: &str = "halfwheel_compiler.wasm";
pub const EDITOR: &str = "editor.js";

/// How `index.html` must load its style and its scripts, since the build rewrites these tags.
pub const STYLE_TAG: &str = r#"<link rel="stylesheet" href="style.css">"#;
pub const FLOOR_TAG: &str = r#"<script src="floor.js"></script>"#;
pub const BOOT_TAG: &str = r#"<script src="boot.js"></script>"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    /// Nothing is optimised, and the one-file build is written only if it is asked for.
    Quick {
        one_file: bool,
    },
    /// The shipped modules and scripts. Only the Compare tables are a quick build's, since their
    /// deeper searches would add six minutes and no test.
    Tested,
    Shipped,
}

impl Finish {
    pub fn is_optimised(self) -> bool {
        matches!(self, Self::Tested | Self::Shipped)
    }
}

pub fn replace_tag(page: &str, tag: &str, with: &str) -> Result<String> {
    ensure!(page.contains(tag), "{PAGE} must have {tag}");
    Ok(page.replacen(tag, with, 1))
}
