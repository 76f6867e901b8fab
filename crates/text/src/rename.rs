//! Puts an author's words in place of the built-in ones.

use std::borrow::Cow;

use crate::width::needs_space;

/// Replaces whole words and phrases in one pass, so that an author's word is never renamed again.
/// A capital at the start is kept.
pub fn rename<'t>(text: &'t str, phrases: &[(String, String)]) -> Cow<'t, str> {
    if phrases.is_empty() {
        return text.into();
    }
    let mut renamed = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let before = text[..text.len() - rest.len()].chars().next_back();
        let Some((old, new)) = phrases.iter().find(|(old, _)| stands_at(before, rest, old)) else {
            renamed.push(next);
            rest = &rest[next.len_utf8()..];
            continue;
        };
        rest = &rest[old.len()..];
        if needs_space(renamed.chars().next_back(), new.chars().next()) {
            renamed.push(' ');
        }
        let start = renamed.len();
        renamed += new;
        if let Some(initial) = renamed.get_mut(start..=start).filter(|_| next.is_ascii_uppercase())
        {
            initial.make_ascii_uppercase();
        }
        if needs_space(new.chars().next_back(), rest.chars().next()) {
            renamed.push(' ');
        }
    }
    renamed.into()
}

/// Whether a text starts with a phrase. In English, that must not be part of a longer word.
fn stands_at(before: Option<char>, text: &str, phrase: &str) -> bool {
    let Some((start, after)) = text.split_at_checked(phrase.len()) else { return false };
    let is_letter = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphabetic());
    let is_whole = !phrase.is_ascii() || !(is_letter(before) || is_letter(after.chars().next()));
    is_whole && start.eq_ignore_ascii_case(phrase)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renamed(text: &str, phrases: &[(&str, &str)]) -> String {
        let phrases: Vec<_> = phrases.iter().map(|&(old, new)| (old.into(), new.into())).collect();
        rename(text, &phrases).into()
    }

    #[test]
    fn only_whole_words_are_renamed_and_only_once() {
        let swap = [("order", "stock"), ("stock", "order")];
        assert_eq!(renamed("Order's stock, orderly", &swap), "Stock's order, orderly");
    }

    #[test]
    fn a_latin_word_in_chinese_gets_its_spaces() {
        assert_eq!(renamed("扣库存失败", &[("库存", "token")]), "扣 token 失败");
    }
}
