//! Writes `dist/`. Every address in it is relative, so it works under any path.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::hashed::{Names, hash, integrity};
use crate::shell::{Run, cargo, files_below, npm_tool, read, read_text, write};
use crate::{one_file, setup, wasm};

pub const DIST: &str = "dist";
pub const PAGE: &str = "index.html";
pub const STYLE: &str = "style.css";
pub const BOOT: &str = "boot.js";
pub const RETRY: &str = "retry.js";
pub const ICON: &str = "icon.svg";
pub const EMBED: &str = "embed.js";
pub const SCHEMA: &str = "schema.json";

/// What exported figures use too is inside the crate that writes them, where `cargo install` finds
/// it.
const STYLE_FOLDERS: [&str; 2] = ["style", "crates/picture/style"];

/// How `index.html` must load its style and its script, since the build rewrites both.
pub const STYLE_TAG: &str = r#"<link rel="stylesheet" href="style.css">"#;
pub const BOOT_TAG: &str = r#"<script src="boot.js"></script>"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Quick,
    Shipped,
}

impl Finish {
    pub fn quick_if(quick: bool) -> Self {
        if quick { Self::Quick } else { Self::Shipped }
    }
}

pub fn build(finish: Finish) -> Result<()> {
    setup::wasm_target()?;
    setup::npm_packages()?;

    let dist = Path::new(DIST);
    if dist.exists() {
        fs::remove_dir_all(dist)?;
    }
    let module = wasm::build(dist, finish)?;
    for file in files_below("public")? {
        write(dist.join(&file), read(Path::new("public").join(&file))?)?;
    }
    write(dist.join(STYLE), joined_styles()?)?;
    write(dist.join(PAGE), read(PAGE)?)?;
    // Optimised, the Compare page's searches go a fault deeper.
    let profile = if finish == Finish::Shipped { "release" } else { "dev" };
    cargo(&format!("run --quiet --package halfwheel-bake --profile {profile} -- site"))
        .arg(dist)
        .run()?;
    wasm::write_modules(module, dist, finish)?;
    if finish == Finish::Shipped {
        minify(dist)?;
    }

    let page = read_text(dist.join(PAGE))?;
    let names = Names::of(dist)?;
    write(
        dist.join(one_file::NAME),
        one_file::of(&page, dist, &hash(names.first_list().as_bytes()))?,
    )?;
    write(dist.join(PAGE), hosted(&page, dist, &names)?)?;
    names.rename_files(dist)?;
    eprintln!("Wrote {}", fs::canonicalize(dist)?.display());
    Ok(())
}

pub fn replace_tag(page: &str, tag: &str, with: &str) -> Result<String> {
    ensure!(page.contains(tag), "{PAGE} must have {tag}");
    Ok(page.replacen(tag, with, 1))
}

/// Joins the style sheets in order of file name.
fn joined_styles() -> Result<String> {
    let mut sheets = Vec::new();
    for folder in STYLE_FOLDERS.map(Path::new) {
        sheets.extend(
            files_below(folder)?
                .into_iter()
                .filter(|name| name.ends_with(".css"))
                .map(|name| (name, folder)),
        );
    }
    sheets.sort();
    sheets.iter().map(|(name, folder)| read_text(folder.join(name))).collect()
}

/// The styles of exported pictures stay as they are, so that the page and the command write the
/// same files.
fn minify(dist: &Path) -> Result<()> {
    let files =
        files_below(dist)?.into_iter().filter(|name| name.ends_with(".js") || name == STYLE);
    npm_tool("esbuild")?
        .args(files.map(|name| dist.join(name)))
        .args(["--minify", "--charset=utf8", "--allow-overwrite", "--log-level=warning"])
        .args(["--target=chrome100,firefox113,safari16.4", &format!("--outdir={}", dist.display())])
        .run()
}

/// The page with the hashed names in it. The module's size is there for the progress bar: a server
/// that compresses does not say it.
fn hosted(page: &str, dist: &Path, names: &Names) -> Result<String> {
    // A sandboxed frame may check `integrity` only on a request that is made with `crossorigin`.
    let checked = |file| {
        integrity(&dist.join(file))
            .map(|hash| format!(r#"integrity="{hash}" crossorigin data-retry"#))
    };
    let retry = names.get(RETRY)?;
    let style = names.get(STYLE)?;
    let boot = names.get(BOOT)?;
    let bytes = fs::metadata(dist.join(wasm::MODULE))?.len();
    let bindings = integrity(&dist.join(wasm::BINDINGS))?;
    let data = format!(
        r#"data-bytes="{bytes}" data-bindings="{bindings}" data-files="{}""#,
        names.first_list()
    );

    // `retry.js` comes first, so that it hears of the others' errors.
    let tags = format!(
        "<script src=\"{retry}\"></script>\n<link rel=\"stylesheet\" href=\"{style}\" {}>",
        checked(STYLE)?
    );
    let page = replace_tag(&replace_tag(page, ICON, names.get(ICON)?)?, STYLE_TAG, &tags)?;
    replace_tag(
        &page,
        BOOT_TAG,
        &format!(r#"<script src="{boot}" {} {data}></script>"#, checked(BOOT)?),
    )
}
