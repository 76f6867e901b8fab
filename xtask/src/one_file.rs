//! The whole site as one HTML file, for where nothing can be fetched: a disk, or a sandboxed frame.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::esbuild;
use crate::layout::{
    BOOT, BOOT_TAG, EMBED, FLOOR, FLOOR_TAG, Finish, ICON, LATER_STYLE, PAGE, PAGE_SCRIPT, RETRY,
    SCHEMA, SECOND_LIST, STYLE, STYLE_TAG, replace_tag,
};
use crate::shell::{files_below, read, read_text};

/// Unpacks the files. Safari has `DecompressionStream` only from 16.4.
const INFLATE: &str = "public/inflate.js";
/// `boot.js` fills this in when the reader exports the page.
const FRAGMENT_TAG: &str = r#"<meta name="halfwheel-fragment" content="">"#;
/// Starts the message about files that did not load, which has no use where there are none.
const MESSAGE_TAG: &str = r#"<div class="not-loaded""#;
/// These files are written into the page as they are, or are of use only to the hosted page or to
/// other sites.
const NOT_PACKED: [&str; 11] =
    [PAGE, ICON, STYLE, LATER_STYLE, BOOT, FLOOR, PAGE_SCRIPT, RETRY, SECOND_LIST, EMBED, SCHEMA];

/// `build` goes at the end, where `boot.js` looks for it to tell that a download of this file is
/// whole and current.
pub fn of(page: &str, dist: &Path, build: &str, finish: Finish) -> Result<String> {
    let level = if finish.is_optimised() { Compression::best() } else { Compression::fast() };
    let mut assets = String::new();
    for name in files_below(dist)?.iter().filter(|name| !NOT_PACKED.contains(&name.as_str())) {
        let packed = pack(&read(dist.join(name))?, level)?;
        assets +=
            &format!("<script type=\"application/gzip\" data-asset=\"{name}\">{packed}</script>\n");
    }
    let scripts = [
        FRAGMENT_TAG.into(),
        inline_script(&esbuild::bundle(INFLATE)?),
        inline_script(&read_text(dist.join(PAGE_SCRIPT))?),
        inline_script(&read_text(dist.join(BOOT))?),
    ];

    // Tags are replaced from the end backwards, so that no tag is looked for in text that was put
    // in.
    let page = replace_tag(
        &without_message(page)?,
        "</body>",
        &format!("{assets}<template data-build=\"{build}\"></template>\n</body>"),
    )?;
    let page = replace_tag(&page, BOOT_TAG, &scripts.join("\n"))?;
    let page = replace_tag(&page, FLOOR_TAG, &inline_script(&read_text(dist.join(FLOOR))?))?;
    let style = read_text(dist.join(STYLE))? + &read_text(dist.join(LATER_STYLE))?;
    let page = replace_tag(&page, STYLE_TAG, &format!("<style>{style}</style>"))?;
    replace_tag(
        &page,
        ICON,
        &format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(read(dist.join(ICON))?)),
    )
}

fn without_message(page: &str) -> Result<String> {
    let parts = page
        .split_once(MESSAGE_TAG)
        .and_then(|(before, rest)| Some([before, rest.split_once("</div>")?.1]));
    Ok(parts.with_context(|| format!("{PAGE} must have {MESSAGE_TAG}"))?.concat())
}

fn inline_script(source: &str) -> String {
    format!("<script>{}</script>", source.replace("</script", "<\\/script"))
}

fn pack(bytes: &[u8], level: Compression) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), level);
    gzip.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(gzip.finish()?))
}
