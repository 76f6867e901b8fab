//! The reference at the end of `docs/scenarios.md`.

use std::fs;

use anyhow::{Context, Result};
use halfwheel_shop::settings::consumer::described_as;
use halfwheel_shop::settings::part;
use halfwheel_shop::vocabulary;
use halfwheel_sim::scenario::{Scenario, Shape, Spec, Vocabulary, write_value};
use halfwheel_text::{Lang, Words};

use crate::Folder;
use crate::settings::{list_named, tables};

const PAGE: &str = "scenarios.md";
const MARK: &str =
    "<!-- `cargo xtask docs` writes the rest of this page from the table of settings. -->";

pub fn bake(docs: &Folder) -> Result<()> {
    docs.write(PAGE, updated(&fs::read_to_string(docs.0.join(PAGE))?)?)
}

fn updated(page: &str) -> Result<String> {
    let (by_hand, _) =
        page.split_once(MARK).with_context(|| format!("{PAGE} must have the line {MARK}"))?;
    let words = Words::built_in(Lang::En);
    let mut page = format!("{by_hand}{MARK}\n\n## Keys\n");
    for table in tables() {
        match list_named(table) {
            Some(list) => {
                page += &format!("\n### `[[{table}]]`\n\nAt most {} entries.\n", list.max_entries)
            }
            None if table.is_empty() => page += "\n### Top level\n",
            None => page += &format!("\n### `[{table}]`\n"),
        }
        page += "\n| Key | Values | Default | Meaning |\n|---|---|---|---|\n";
        page.extend(
            part::settings().filter(|spec| spec.table() == table).map(|spec| row(spec, &words)),
        );
    }
    page += "\n## Names\n\n| Of | Names |\n|---|---|\n";
    for (of, vocabulary) in [
        ("Nodes", Vocabulary::Node),
        ("Messages", Vocabulary::Message),
        ("Steps", Vocabulary::Step),
    ] {
        page += &format!("| {of} | {} |\n", in_code(&vocabulary::names(vocabulary)));
    }
    Ok(page)
}

fn row(spec: &Spec, words: &Words) -> String {
    let default = spec
        .default(&Scenario::default())
        .map(|value| format!("`{}`", write_value(spec.shape, &value)));
    let mut meaning = words
        .find(&format!("setting.{}.help", described_as(spec)))
        .unwrap_or_default()
        .replace('|', "\\|");
    if !spec.real_name.is_empty() {
        meaning += &format!(" Real name: `{}`.", spec.real_name);
    }
    format!(
        "| `{}` | {} | {} | {meaning} |\n",
        spec.name(),
        values(spec.shape),
        default.unwrap_or_default()
    )
}

fn values(shape: Shape) -> String {
    match shape {
        Shape::Flag => "`true`, `false`".into(),
        Shape::Number { min, max } if min == max => min.to_string(),
        Shape::Number { min, max } => format!("{min} to {max}"),
        Shape::Duration { min: ..0, .. } => "duration, may be negative".into(),
        Shape::Duration { min: 0, .. } => "duration".into(),
        Shape::Duration { .. } => "duration above 0".into(),
        Shape::Text => "text".into(),
        Shape::Code => "[Java](java.md)".into(),
        Shape::Table => "table of texts".into(),
        Shape::Choice(names) => in_code(names),
        Shape::Name(Vocabulary::Action) => in_code(&vocabulary::names(Vocabulary::Action)),
        Shape::Name(Vocabulary::Node) => "[node](#names)".into(),
        Shape::Name(Vocabulary::Message) => "[message](#names)".into(),
        Shape::Name(Vocabulary::Step) => "[step](#names)".into(),
        Shape::Name(Vocabulary::StepOrMessage) => "[step or message](#names)".into(),
        Shape::Nth => "number, list of numbers, `\"all\"`".into(),
        Shape::List(item) => format!("list of: {}", values(*item)),
    }
}

fn in_code(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMITTED: &str = include_str!("../../../docs/scenarios.md");

    #[test]
    fn the_reference_is_current() {
        assert!(updated(COMMITTED).unwrap() == COMMITTED, "run `cargo xtask docs`");
    }

    #[test]
    fn every_example_is_a_scenario() {
        let examples: Vec<_> = COMMITTED
            .split("```toml\n")
            .skip(1)
            .filter_map(|rest| rest.split("```").next())
            .collect();
        assert!(!examples.is_empty());
        for example in examples {
            assert_eq!(halfwheel_shop::language::read(example).err(), None, "{example}");
        }
    }
}
