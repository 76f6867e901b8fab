//! A text in any layout can be patched into any other scenario, and keeps its comments.

use halfwheel_fuzz::{Rng, scenario, varied};
use halfwheel_shop::language::{read, write};
use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::variant::{NAME, VARIANTS};
use halfwheel_sim::scenario::{Entry, Scenario, Value, write_value};
use halfwheel_story::patch::patch;

const SEEDS: u64 = 600;

/// Writes a scenario in a random layout, with numbered lines of comment.
struct Author {
    rng: Rng,
    comments: usize,
}

impl Author {
    fn comment(&mut self) -> String {
        if !self.rng.one_in(3) {
            return String::new();
        }
        self.comments += 1;
        format!("# note {}, = ] }} 注释\n{}", self.comments, self.rng.pick(&["", "\n"]))
    }

    fn spell(&mut self, name: &str) -> String {
        match self.rng.below(8) {
            0 => name.to_uppercase(),
            1 => format!("'{}'", name.replace('_', "-")),
            _ => name.into(),
        }
    }

    fn line(&mut self, pair: &str) -> String {
        format!(
            "{}{}{pair}{}\n",
            self.comment(),
            self.rng.pick(&["", "  "]),
            self.rng.pick(&["", " # why"])
        )
    }

    fn sequence(&mut self, [open, close]: [char; 2], items: Vec<String>) -> String {
        if items.is_empty() || !self.rng.one_in(3) {
            return format!("{open}{}{close}", items.join(*self.rng.pick(&[", ", ",", " , "])));
        }
        let mut text = format!("{open}\n");
        for (index, item) in items.iter().enumerate() {
            let has_comma = index + 1 < items.len() || self.rng.one_in(2);
            text += &self.line(&format!("{item}{}", if has_comma { "," } else { "" }));
        }
        format!("{text}{close}")
    }

    /// The pairs of an entry of the list `own`, and, given a `heading`, the tables that follow them.
    fn entry(&mut self, entry: &Entry, own: &str, heading: Option<&str>) -> (Vec<String>, String) {
        let mut tables: Vec<_> = entry.iter().map(|(spec, _)| spec.table()).collect();
        tables.sort_unstable();
        tables.dedup();
        let mut pairs = Vec::new();
        let mut sections = String::new();
        for table in tables {
            let keys = entry.iter().filter(|(spec, _)| spec.table() == table);
            let inner: Vec<_> = keys
                .map(|(spec, value)| {
                    format!("{} = {}", self.spell(spec.name()), write_value(spec.shape, value))
                })
                .collect();
            let name = self.spell(table);
            match (self.rng.below(3), heading) {
                _ if table.is_empty() || table == own => pairs.extend(inner),
                (0, Some(heading)) => {
                    sections += &self.section(&format!("[{heading}{name}]"), &inner)
                }
                (1, _) => pairs.push(format!("{name} = {}", self.sequence(['{', '}'], inner))),
                _ => pairs.extend(inner.iter().map(|pair| format!("{name}.{pair}"))),
            }
        }
        for index in 1..pairs.len() {
            pairs.swap(index, self.rng.below(index + 1));
        }
        (pairs, sections)
    }

    fn section(&mut self, heading: &str, pairs: &[String]) -> String {
        let heading = format!("{}{}", self.rng.pick(&["", "\n"]), self.line(heading));
        pairs.iter().fold(heading, |text, pair| text + &self.line(pair))
    }

    fn write(&mut self, scenario: &Scenario) -> String {
        let (mut pairs, mut sections) = self.entry(&scenario.keys, "", Some(""));
        for list in part::lists() {
            let name = self.spell(list.name);
            let entries = scenario.entries(list);
            if self.rng.one_in(if entries.is_empty() { 10 } else { 2 }) {
                let inline = |entry| {
                    let (pairs, _) = self.entry(entry, list.name, None);
                    self.sequence(['{', '}'], pairs)
                };
                let items = entries.iter().map(inline).collect();
                pairs.push(format!("{name} = {}", self.sequence(['[', ']'], items)));
                continue;
            }
            for entry in entries {
                let (own, inner) = self.entry(entry, list.name, Some(&format!("{name}.")));
                sections += &(self.section(&format!("[[{name}]]"), &own) + &inner);
            }
        }
        let top: String = pairs.iter().map(|pair| self.line(pair)).collect();
        let text = top + &sections + &self.comment();
        if self.rng.one_in(3) { text.trim_end().into() } else { text }
    }
}

/// A random scenario, often with variants.
fn with_variants(seed: u64) -> Scenario {
    let base = scenario(seed);
    let mut document = base.clone();
    for index in 0..seed % 4 {
        let mut variant = Entry::default().with(&NAME, Value::Text(format!("v{index}")));
        for (spec, value) in varied(base.clone(), seed + index).keys.iter().skip(index as usize) {
            variant.set(spec, value.clone());
        }
        document.entries_mut(&VARIANTS).push(variant);
    }
    read(&write(&document)).or_else(|_| read(&write(&base))).unwrap()
}

/// The scenario with some of its keys and entries taken away.
fn thinned(scenario: &Scenario, rng: &mut Rng) -> Scenario {
    let mut thinned = scenario.clone();
    for (spec, _) in scenario.keys.iter().filter(|_| rng.one_in(3)) {
        thinned.keys.unset(spec);
    }
    for list in part::lists() {
        thinned.entries_mut(list).retain(|_| !rng.one_in(3));
    }
    read(&write(&thinned)).unwrap_or_default()
}

/// The numbered comments that are outside every inline value. Those inside one go if it does.
fn outer_comments(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut comments = Vec::new();
    for line in text.trim_start_matches('\u{feff}').lines() {
        if !line.starts_with("# note") {
            depth +=
                line.matches(['[', '{']).count() as i32 - line.matches([']', '}']).count() as i32;
        } else if depth == 0 {
            comments.push(line);
        }
    }
    comments
}

#[test]
fn a_patched_text_reads_as_the_scenario_that_was_meant() {
    let mut variants = 0;
    for seed in 0..SEEDS {
        let before = with_variants(seed);
        variants += before.variants().len();
        let mut author = Author { rng: Rng::new(seed), comments: 0 };
        let mark = if seed % 5 == 0 { "\u{feff}" } else { "" };
        let line_ending = if seed % 3 == 0 { "\r\n" } else { "\n" };
        let text = format!("{mark}{}", author.write(&before).replace('\n', line_ending));
        assert_eq!(read(&text).as_ref(), Ok(&before), "seed {seed}:\n{text}");
        assert_eq!(patch(&text, &before, &before).as_ref(), Some(&text));
        for after in [with_variants(seed + SEEDS + 1), thinned(&before, &mut author.rng)] {
            let patched =
                patch(&text, &before, &after).unwrap_or_else(|| panic!("seed {seed}:\n{text}"));
            let story = format!("seed {seed}:\n{text}\nbecame\n{patched}");
            assert_eq!(read(&patched).as_ref(), Ok(&after), "{story}");
            assert_eq!(outer_comments(&patched), outer_comments(&text), "{story}");
            assert!(patched.starts_with(mark), "{story}");
            let has_bare_ending = patched.replace("\r\n", "").contains('\n');
            assert!(!(text.contains('\r') && has_bare_ending), "{story}");
        }
    }
    assert!(variants > SEEDS as usize / 2);
}
