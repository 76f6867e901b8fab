//! The site's text. Each language has a file for the page, and one with the rest for the worker, so
//! that the opening story waits for as little as it can.

use anyhow::Result;
use halfwheel_text::{Lang, source};

use crate::Folder;

const END_OF_RECORD: char = '\u{1e}';
/// The command's text, and what the build itself puts into markup.
const NOT_FOR_THE_SITE: [&str; 3] = ["baked.", "cli.", "compare."];
/// The starts of the keys that the page's own module looks up.
const FOR_THE_PAGE: &[&str] = &[
    "bench.",
    "break.",
    "choice.panels.",
    "choice.wheel.type.",
    "client.",
    "console.",
    "control.",
    "course.",
    "doing.",
    "editor.",
    "exercise.",
    "form.",
    "grading.",
    "group.",
    "legend.",
    "nav.",
    "orders.",
    "page.",
    "present.",
    "problem.not-utf8",
    "problem.too-large",
    "race.",
    "screen.",
    "search.",
    "setting.order.id.",
    "setting.task.delay.",
    "setting.wheel.type.",
    "share.",
    "sides.",
    "source.",
    "stage.",
    "standing.",
    "tab.",
    "teach.",
    "timer.",
    "timers.",
    "toolbar.",
    "unit.",
    "verdict.",
    "warning.",
    "work.",
];

/// A neutral version goes wherever its text does.
fn without_neutral(key: &str) -> &str {
    key.strip_prefix("neutral.").unwrap_or(key)
}

fn starts_with_any(record: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| without_neutral(record).starts_with(start))
}

fn records(lang: Lang) -> impl Iterator<Item = &'static str> {
    let all = source(lang).split_inclusive(END_OF_RECORD);
    all.filter(|record| !starts_with_any(record, &NOT_FOR_THE_SITE))
}

pub fn bake(dist: &Folder) -> Result<()> {
    for lang in Lang::ALL {
        let (page, worker): (String, String) =
            records(lang).partition(|record| starts_with_any(record, FOR_THE_PAGE));
        dist.write(&format!("text/{}.txt", lang.code()), page)?;
        dist.write(&format!("text/{}.worker.txt", lang.code()), worker)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use walkdir::WalkDir;

    use super::*;

    /// The sources of the page's module. Only the worker writes exports.
    fn sources_of_the_page() -> String {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let folders = ["src", "crates/figure/src", "crates/text/src", "crates/view/src"];
        let entries = folders.iter().flat_map(|folder| {
            let entries = WalkDir::new(root.join(folder)).into_iter();
            entries.filter_entry(|entry| entry.file_name() != "export").map(Result::unwrap)
        });
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|file| fs::read_to_string(file.path()).unwrap()).collect()
    }

    /// Whether the key is written in full, or as a start that `format!` goes on from.
    fn is_named(key: &str, sources: &str) -> bool {
        let mut starts = key.match_indices(['.', '-']).map(|(index, _)| &key[..=index]);
        sources.contains(&format!("\"{key}\""))
            || starts.any(|start| start.contains('.') && sources.contains(&format!("\"{start}{{")))
    }

    #[test]
    fn the_page_gets_every_key_that_its_sources_name() {
        let sources = sources_of_the_page();
        let keys = records(Lang::En).filter_map(|record| Some(record.split_once('\t')?.0));
        let (given, missing): (Vec<_>, Vec<_>) = keys
            .filter(|key| is_named(without_neutral(key), &sources))
            .partition(|key| starts_with_any(key, FOR_THE_PAGE));
        assert!(given.contains(&"control.play") && given.contains(&"nav.compare"));
        assert_eq!(missing, [""; 0], "add these to FOR_THE_PAGE");
    }
}
