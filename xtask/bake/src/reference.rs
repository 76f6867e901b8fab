//! The reference at the end of `docs/scenarios.md`, and of its Chinese version.

use std::fs;

use anyhow::{Context, Result};
use halfwheel_shop::settings::consumer::described_as;
use halfwheel_shop::settings::part;
use halfwheel_shop::vocabulary;
use halfwheel_sim::scenario::{Scenario, Shape, Spec, Vocabulary, write_value};
use halfwheel_text::{Lang, Words};

use crate::Folder;
use crate::settings::{list_named, tables};

const MARK: &str =
    "<!-- `cargo xtask docs` writes the rest of this page from the table of settings. -->";

pub fn bake(docs: &Folder) -> Result<()> {
    for lang in Lang::ALL {
        let page = lang.pick("scenarios.md", "scenarios.zh.md");
        let text = fs::read_to_string(docs.0.join(page))?;
        docs.write(page, updated(&text, lang).context(page)?)?;
    }
    Ok(())
}

fn updated(page: &str, lang: Lang) -> Result<String> {
    let (by_hand, _) = page.split_once(MARK).with_context(|| format!("no line says {MARK}"))?;
    let words = Words::built_in(lang);
    let mut page = format!("{by_hand}{MARK}\n\n## {}\n", lang.pick("Keys", "配置项"));
    for table in tables() {
        match list_named(table) {
            Some(list) => {
                let limit = lang.pick("At most {} entries.", "最多 {} 项。");
                let limit = limit.replace("{}", &list.max_entries.to_string());
                page += &format!("\n### `[[{table}]]`\n\n{limit}\n");
            }
            None if table.is_empty() => page += lang.pick("\n### Top level\n", "\n### 顶层\n"),
            None => page += &format!("\n### `[{table}]`\n"),
        }
        page +=
            lang.pick("\n| Key | Values | Default | Meaning |", "\n| 键 | 取值 | 默认值 | 含义 |");
        page += "\n|---|---|---|---|\n";
        page.extend(
            part::settings().filter(|spec| spec.table() == table).map(|spec| row(spec, &words)),
        );
    }
    page += lang.pick("\n## Names\n\n| Of | Names |", "\n## 名称\n\n| 类别 | 名称 |");
    page += "\n|---|---|\n";
    for (of, vocabulary) in [
        (lang.pick("Nodes", "节点"), Vocabulary::Node),
        (lang.pick("Messages", "消息"), Vocabulary::Message),
        (lang.pick("Steps", "步骤"), Vocabulary::Step),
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
        let sentence = words.lang.pick(" Real name: `{}`.", "真实参数：`{}`。");
        meaning += &sentence.replace("{}", spec.real_name);
    }
    format!(
        "| `{}` | {} | {} | {meaning} |\n",
        spec.name(),
        values(spec.shape, words.lang),
        default.unwrap_or_default()
    )
}

fn values(shape: Shape, lang: Lang) -> String {
    let (english, chinese) = match shape {
        Shape::Number { min, max } if min == max => return min.to_string(),
        Shape::Number { min, max } => return format!("{min} {} {max}", lang.pick("to", "至")),
        Shape::Choice(names) => return in_code(names),
        Shape::Name(Vocabulary::Action) => return in_code(&vocabulary::names(Vocabulary::Action)),
        Shape::List(item) => {
            return lang.pick("list of: ", "列表：").to_owned() + &values(*item, lang);
        }
        Shape::Flag => ("`true`, `false`", "`true`, `false`"),
        Shape::Duration { min: ..0, .. } => ("duration, may be negative", "时长，可为负"),
        Shape::Duration { min: 0, .. } => ("duration", "时长"),
        Shape::Duration { .. } => ("duration above 0", "大于 0 的时长"),
        Shape::Text => ("text", "文本"),
        Shape::Bilingual => ("text, or `{ en, zh }`", "文本，或 `{ en, zh }`"),
        Shape::Code => ("[Java](java.md)", "[Java](java.zh.md)"),
        Shape::Table => ("table of texts", "值为文本的表"),
        Shape::Name(Vocabulary::Node) => ("[node](#names)", "[节点](#名称)"),
        Shape::Name(Vocabulary::Message) => ("[message](#names)", "[消息](#名称)"),
        Shape::Name(Vocabulary::Step) => ("[step](#names)", "[步骤](#名称)"),
        Shape::Name(Vocabulary::StepOrMessage | Vocabulary::Row) => {
            ("[step or message](#names)", "[步骤或消息](#名称)")
        }
        Shape::Nth => ("number, list of numbers, `\"all\"`", "数字、数字列表或 `\"all\"`"),
    };
    lang.pick(english, chinese).into()
}

fn in_code(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMITTED: [&str; 2] =
        [include_str!("../../../docs/scenarios.md"), include_str!("../../../docs/scenarios.zh.md")];

    #[test]
    fn the_reference_is_current() {
        for (page, lang) in COMMITTED.into_iter().zip(Lang::ALL) {
            assert!(updated(page, lang).unwrap() == page, "run `cargo xtask docs`");
        }
    }

    #[test]
    fn every_example_is_a_scenario() {
        let guides = [
            include_str!("../../../docs/teaching.md"),
            include_str!("../../../docs/teaching.zh.md"),
        ];
        let fences =
            COMMITTED.iter().chain(&guides).flat_map(|page| page.split("```toml\n").skip(1));
        let examples: Vec<_> = fences.filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            assert_eq!(halfwheel_shop::language::read(example).err(), None, "{example}");
        }
    }
}
