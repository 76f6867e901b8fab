//! The whole site as one HTML file, for where nothing can be fetched: a disk, or a sandboxed frame.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::shell::{files_below, read, read_text};
use crate::site::{BOOT, BOOT_TAG, EMBED, PAGE, STYLE, STYLE_TAG, replace_tag};
use crate::wasm::BINDINGS;

pub const NAME: &str = "halfwheel.html";

/// `boot.js` fills this in when the reader exports the page.
const FRAGMENT_TAG: &str = r#"<meta name="halfwheel-fragment" content="">"#;
const ICON: &str = "icon.svg";
/// Written into the page as they are, or of use only to other sites.
const NOT_PACKED: [&str; 7] = [PAGE, ICON, STYLE, BOOT, BINDINGS, EMBED, "schema.json"];

pub fn of(page: &str, dist: &Path) -> Result<String> {
    let mut assets = String::new();
    for name in files_below(dist)?.iter().filter(|name| !NOT_PACKED.contains(&name.as_str())) {
        let packed = pack(&read(dist.join(name))?)?;
        assets += &format!("<script type=\"application/gzip\" data-asset=\"{name}\">{packed}</script>\n");
    }
    let scripts = [FRAGMENT_TAG.into(), inline_script(&dist.join(BINDINGS))?, inline_script(&dist.join(BOOT))?];

    // From the end backwards, so that no tag is looked for in text that was put in.
    let page = replace_tag(page, "</body>", &format!("{assets}</body>"))?;
    let page = replace_tag(&page, BOOT_TAG, &scripts.join("\n"))?;
    let page = replace_tag(&page, STYLE_TAG, &format!("<style>{}</style>", read_text(dist.join(STYLE))?))?;
    replace_tag(&page, ICON, &format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(read(dist.join(ICON))?)))
}

fn inline_script(path: &Path) -> Result<String> {
    Ok(format!("<script>{}</script>", read_text(path)?.replace("</script", "<\\/script")))
}

fn pack(bytes: &[u8]) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(gzip.finish()?))
}
