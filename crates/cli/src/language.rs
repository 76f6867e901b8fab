//! The reader's language.

use std::sync::LazyLock;

use halfwheel_text::{Lang, Words};

/// The text in the language of `--lang`, or else of the system.
pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let tag = asked_for().or_else(sys_locale::get_locale).unwrap_or_default();
    Words::built_in(Lang::from_tag(&tag))
});

fn asked_for() -> Option<String> {
    let mut arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let option =
        arguments.find(|argument| argument == "--lang" || argument.starts_with("--lang="))?;
    option.split_once('=').map(|(_, tag)| tag.into()).or_else(|| arguments.next())
}

pub fn say(key: &str, args: &[(&str, &str)]) -> String {
    WORDS.rich(key, args).with_backticks()
}

/// The text of `cli.help.<name>`.
pub fn help(name: &str) -> String {
    say(&format!("cli.help.{name}"), &[])
}
