//! The regular forms of an author's English words. A word in another script has only one form.

/// The verbs of common businesses whose past participle follows no rule.
const IRREGULAR: [(&str, &str); 8] = [
    ("give", "given"),
    ("hold", "held"),
    ("pay", "paid"),
    ("put", "put"),
    ("sell", "sold"),
    ("send", "sent"),
    ("spend", "spent"),
    ("take", "taken"),
];

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter.to_ascii_lowercase())
}

fn is_inflected(word: &str) -> bool {
    word.ends_with(|c: char| c.is_ascii_alphabetic())
}

/// The stem of a word that ends in a consonant and `y`.
fn before_y(word: &str) -> Option<&str> {
    word.strip_suffix('y').filter(|stem| !stem.ends_with(is_vowel))
}

pub fn plural(noun: &str) -> String {
    match before_y(noun) {
        _ if !is_inflected(noun) || is_plural(noun) => noun.into(),
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "z", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => {
            format!("{noun}es")
        }
        None => format!("{noun}s"),
    }
}

pub fn is_plural(noun: &str) -> bool {
    noun.strip_suffix('s').is_some_and(|stem| !stem.ends_with(['s', 'u', 'i']))
}

pub fn with_article(noun: &str) -> String {
    let sounds_like_a_vowel =
        noun.starts_with(is_vowel) && !noun.starts_with("us") && !noun.starts_with("uni");
    format!("{} {noun}", if sounds_like_a_vowel { "an" } else { "a" })
}

/// Changes the verb itself in a phrase such as "take back".
fn inflect(phrase: &str, change: impl Fn(&str) -> String) -> String {
    let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    if is_inflected(verb) { change(verb) + rest } else { phrase.into() }
}

/// Doubles the last letter of a word of one syllable, such as "ship".
fn stem(verb: &str) -> String {
    let mut stem = String::from(verb.strip_suffix('e').unwrap_or(verb));
    let mut letters = verb.chars().rev();
    if let (Some(last), Some(vowel)) = (letters.next(), letters.next())
        && !"aeiouwxy".contains(last)
        && is_vowel(vowel)
        && !letters.any(is_vowel)
    {
        stem.push(last);
    }
    stem
}

pub fn third_person(verb: &str) -> String {
    inflect(verb, plural)
}

pub fn participle(verb: &str) -> String {
    inflect(verb, |verb| {
        match (IRREGULAR.iter().find(|(known, _)| *known == verb), before_y(verb)) {
            (Some((_, participle)), _) => (*participle).into(),
            (None, Some(stem)) => format!("{stem}ied"),
            (None, None) => stem(verb) + "ed",
        }
    })
}

pub fn gerund(verb: &str) -> String {
    inflect(verb, |verb| if verb.ends_with("ee") { verb.into() } else { stem(verb) } + "ing")
}

/// Most verbs of business are nouns too: an award, a debit, a charge.
pub fn action(verb: &str) -> String {
    match (verb.strip_suffix("ate"), verb.strip_suffix("serve")) {
        (Some(stem), _) if verb != "update" => format!("{stem}ation"),
        (_, Some(stem)) => format!("{stem}servation"),
        _ => verb.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_gets_its_forms() {
        let forms =
            |verb| [third_person, participle, gerund, action].map(|form| form(verb)).join(", ");
        assert_eq!(forms("award"), "awards, awarded, awarding, award");
        assert_eq!(forms("allocate"), "allocates, allocated, allocating, allocation");
        assert_eq!(forms("ship"), "ships, shipped, shipping, ship");
        assert_eq!(forms("debit"), "debits, debited, debiting, debit");
        assert_eq!(forms("apply"), "applies, applied, applying, apply");
        assert_eq!(forms("take back"), "takes back, taken back, taking back, take back");
        assert_eq!(forms("发放"), "发放, 发放, 发放, 发放");
    }
}
