//! The words of a Java name, from which its meaning is guessed.

/// In lower case: `tx` and `log` for `txLog` or `TX_LOG`.
pub struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let letters: Vec<char> = name.chars().collect();
        let mut spaced = String::new();
        for (at, letter) in letters.iter().enumerate() {
            let is_lower = |at: usize| letters.get(at).is_some_and(|each| each.is_lowercase());
            if letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
                spaced.push(' ');
            }
            spaced.extend(letter.to_lowercase());
        }
        let words = spaced.split(|each: char| !each.is_alphanumeric());
        Self(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    /// `stems` are parted by spaces. One that ends in `*` stands for every word that begins so.
    pub fn has(&self, stems: &str) -> bool {
        self.0.iter().any(|word| matches(word, stems))
    }

    pub fn begins_with(&self, stems: &str) -> bool {
        self.0.first().is_some_and(|word| matches(word, stems))
    }

    pub fn ends_with(&self, stems: &str) -> bool {
        self.0.last().is_some_and(|word| matches(word, stems))
    }

    /// The first of the choices whose stems the name has.
    pub fn choose<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(stems, _)| self.has(stems)).map(|(_, choice)| *choice)
    }
}

fn matches(word: &str, stems: &str) -> bool {
    let fits =
        |stem: &str| stem.strip_suffix('*').map_or(word == stem, |stem| word.starts_with(stem));
    stems.split_whitespace().any(fits)
}
