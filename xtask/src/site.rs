//! Writes `dist/`. Every address in it is relative, so it works under any path.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::hashed::{Names, hash, integrity};
use crate::layout::{
    BOOT, BOOT_TAG, DIST, EDITOR, EMBED, FLOOR, FLOOR_TAG, Finish, ICON, LATER_STYLE, ONE_FILE,
    PAGE, PAGE_MODULE, PAGE_SCRIPT, RETRY, STYLE, STYLE_TAG, replace_tag,
};
use crate::shell::{empty_folder, files_below, read, read_text, write};
use crate::{bake, esbuild, one_file, setup, wasm};

/// The site is put together here, so that a build that fails leaves the last good one in place.
const DRAFT: &str = "dist.draft";
const COPIED_FROM_PUBLIC: [&str; 5] = [BOOT, RETRY, FLOOR, ICON, EMBED];
/// What exported figures use too is inside the crate that writes them, where `cargo install` finds
/// it.
const STYLE_FOLDERS: [&str; 2] = ["style/first", "crates/figure/style"];
const LATER_STYLE_FOLDER: &str = "style/later";
const EDITOR_SOURCE: &str = "public/editor/main.js";

pub fn build(finish: Finish) -> Result<()> {
    let has_one_file = finish != Finish::Quick { one_file: false };
    setup::wasm_target()?;
    setup::npm_packages()?;

    let site = Path::new(DRAFT);
    let cache = Cache::open(finish)?;
    empty_folder(site)?;
    wasm::build(site, finish, &cache)?;
    bake::run(site, finish, &cache)?;
    for file in COPIED_FROM_PUBLIC {
        write(site.join(file), read(Path::new("public").join(file))?)?;
    }
    write(site.join(STYLE), joined_styles(&STYLE_FOLDERS)?)?;
    write(site.join(LATER_STYLE), joined_styles(&[LATER_STYLE_FOLDER])?)?;
    if finish.is_optimised() {
        esbuild::minify(site)?;
    }
    write(site.join(EDITOR), esbuild::bundle(EDITOR_SOURCE)?)?;

    let page = read_text(site.join(PAGE))?;
    let names = Names::of(site)?;
    if has_one_file {
        let build = hash(names.first_list().as_bytes());
        write(site.join(ONE_FILE), one_file::of(&page, site, &build, finish)?)?;
    }
    write(site.join(PAGE), hosted(&page, site, &names)?)?;
    names.rename_files(site)?;
    publish(site)
}

fn publish(site: &Path) -> Result<()> {
    if Path::new(DIST).exists() {
        fs::remove_dir_all(DIST).with_context(|| format!("cannot remove {DIST}"))?;
    }
    fs::rename(site, DIST).with_context(|| format!("cannot replace {DIST}"))?;
    eprintln!("Wrote {}", fs::canonicalize(DIST)?.display());
    Ok(())
}

/// Joins the style sheets in order of file name.
fn joined_styles(folders: &[&str]) -> Result<String> {
    let mut sheets = Vec::new();
    for folder in folders.iter().map(Path::new) {
        let names = files_below(folder)?.into_iter().filter(|name| name.ends_with(".css"));
        sheets.extend(names.map(|name| (name, folder)));
    }
    sheets.sort();
    sheets.iter().map(|(name, folder)| read_text(folder.join(name))).collect()
}

/// The page with the hashed names in it. The module's size is there for the progress bar: a server
/// that compresses does not say it.
fn hosted(page: &str, site: &Path, names: &Names) -> Result<String> {
    // A sandboxed frame may check `integrity` only on a request that is made with `crossorigin`.
    let checked = |file| {
        integrity(&site.join(file))
            .map(|hash| format!(r#"integrity="{hash}" crossorigin data-retry"#))
    };
    let retry = names.get(RETRY)?;
    let style = names.get(STYLE)?;
    let boot = names.get(BOOT)?;
    let bytes = fs::metadata(site.join(PAGE_MODULE))?.len();
    let bindings = integrity(&site.join(PAGE_SCRIPT))?;
    let later_style = integrity(&site.join(LATER_STYLE))?;
    let editor = integrity(&site.join(EDITOR))?;
    let data = format!(
        r#"data-bytes="{bytes}" data-bindings="{bindings}" data-style="{later_style}" data-editor="{editor}" data-files="{}""#,
        names.first_list()
    );

    // `retry.js` comes first, so that it hears of the others' errors.
    let tags = format!(
        "<script src=\"{retry}\"></script>\n<link rel=\"stylesheet\" href=\"{style}\" {}>",
        checked(STYLE)?
    );
    let page = replace_tag(page, ICON, names.get(ICON)?)?;
    let page = replace_tag(&page, STYLE_TAG, &tags)?;
    let page = replace_tag(&page, FLOOR_TAG, &FLOOR_TAG.replace(FLOOR, names.get(FLOOR)?))?;
    let boot_tag = format!(r#"<script src="{boot}" {} {data}></script>"#, checked(BOOT)?);
    replace_tag(&page, BOOT_TAG, &boot_tag)
}
