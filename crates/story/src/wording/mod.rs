//! Turns a scenario's `[words]` into the phrases to replace, and into the names of tables and topics.

mod english;

use halfwheel_shop::settings::code::ORDER_TOPIC;
use halfwheel_shop::settings::words::{
    DEDUCT, DEDUCTED, DEDUCTION, GIVE_BACK, GIVEN_BACK, ORDER, ORDERS, PRESET, STOCK, TOPIC,
};
use halfwheel_sim::scenario::{Bilingual, Scenario, Setting};
use halfwheel_text::{Lang, Words};
use halfwheel_view::renaming::Renaming;

/// In these phrases, "order" means a sequence.
const SEQUENCES: [&str; 4] = ["commit order", "in order", "out of order", "neither order"];

/// Verbs that follow "stock", and their forms after a plural such as "points".
const AGREEMENT: [(&str, &str); 3] = [("is", "are"), ("was", "were"), ("never runs", "never run")];

/// The text of a language in a scenario's own words.
pub fn of(scenario: &Scenario, words: &Words) -> Words {
    let terms = Terms { scenario, words };
    let mut phrases = match words.lang {
        Lang::En => terms.english_phrases(),
        Lang::Zh => terms.chinese_phrases(),
    };
    phrases.sort_by_key(|(old, _)| std::cmp::Reverse(old.len()));
    let is_neutral =
        [&STOCK, &DEDUCT, &GIVE_BACK].into_iter().any(|term| terms.get(term).is_some());
    words.renamed(Renaming { phrases, is_neutral })
}

/// A scenario's words in one language.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub scenario: &'a Scenario,
    pub words: &'a Words,
}

impl Terms<'_> {
    /// The author's word, or else the preset's. `None` keeps the built-in one.
    pub fn get(self, term: &Setting<Bilingual>) -> Option<String> {
        self.in_language(term, self.words.lang).or_else(|| {
            let preset = self.scenario.get(&PRESET).name();
            self.words.find(&format!("preset.{preset}.{}", term.spec.name())).map(String::from)
        })
    }

    fn in_language(self, term: &Setting<Bilingual>, lang: Lang) -> Option<String> {
        let given = self.scenario.get(term).0[lang as usize].trim().to_owned();
        Some(given).filter(|given| !given.is_empty())
    }

    /// A form of a word: the one given, or else the regular one. A preset's is of its own word.
    fn form(
        self,
        form: &Setting<Bilingual>,
        of: &Setting<Bilingual>,
        regular: fn(&str) -> String,
    ) -> Option<String> {
        let lang = self.words.lang;
        let given = if self.in_language(of, lang).is_some() {
            self.in_language(form, lang)
        } else {
            self.get(form)
        };
        given.or_else(|| Some(regular(&self.get(of)?)))
    }

    fn english_phrases(self) -> Vec<(String, String)> {
        let mut phrases = Vec::new();
        let mut add =
            |old: &str, new: Option<String>| phrases.extend(new.map(|new| (old.into(), new)));
        let order = self.get(&ORDER);
        for sequence in SEQUENCES {
            add(sequence, order.as_ref().map(|_| sequence.into()));
        }
        add("an order", order.as_deref().map(english::with_article));
        add("orders", self.form(&ORDERS, &ORDER, english::plural));
        add("order", order);

        let stock = self.get(&STOCK);
        if let Some(plural) = stock.as_ref().filter(|stock| english::is_plural(stock)) {
            for (one, many) in AGREEMENT {
                add(&format!("stock {one}"), Some(format!("{plural} {many}")));
            }
            add("much stock", Some(format!("many {plural}")));
        }
        add("stock", stock);

        let deduct = self.get(&DEDUCT);
        let deduction = self.form(&DEDUCTION, &DEDUCT, english::action);
        add("deducts", deduct.as_deref().map(english::third_person));
        add("deducting", deduct.as_deref().map(english::gerund));
        add("deducted", self.form(&DEDUCTED, &DEDUCT, english::participle));
        add("deduct", deduct);
        add("a deduction", deduction.as_deref().map(english::with_article));
        add("deductions", deduction.as_deref().map(english::plural));
        add("deduction", deduction);

        let give_back = self.get(&GIVE_BACK);
        add("gives back", give_back.as_deref().map(english::third_person));
        add("given back", self.form(&GIVEN_BACK, &GIVE_BACK, english::participle));
        add("give back", give_back);
        phrases
    }

    fn chinese_phrases(self) -> Vec<(String, String)> {
        let patterns: [(_, &[(&str, &str)]); 4] = [
            (
                &ORDER,
                &[
                    ("订单", ""),
                    ("下单", "创建"),
                    ("丢单", "丢失"),
                    ("此单", "此"),
                    ("一单", "一个"),
                ],
            ),
            (&STOCK, &[("库存", "")]),
            (&DEDUCT, &[("扣减", ""), ("扣掉", ""), ("扣", "")]),
            (&GIVE_BACK, &[("回补", ""), ("归还", "")]),
        ];
        let mut phrases = Vec::new();
        for (term, patterns) in patterns {
            let Some(word) = self.get(term) else { continue };
            phrases.extend(
                patterns.iter().map(|(old, start)| (String::from(*old), format!("{start}{word}"))),
            );
        }
        phrases.extend(
            self.form(&DEDUCTED, &DEDUCT, |word| format!("已{word}"))
                .map(|new| ("已扣减".into(), new)),
        );
        phrases
    }

    /// The name of the topic or queue that carries the orders, if that is what `name` is.
    pub fn topic(self, name: &str) -> Option<String> {
        [ORDER_TOPIC, "orders", "stock.queue"].contains(&name).then(|| self.get(&TOPIC))?
    }

    /// The name of the shop's Kafka partition or transactional id, if that is what `name` is.
    pub fn kafka_name(self, name: &str) -> Option<String> {
        let end = name.strip_prefix("orders-")?;
        end.trim_start_matches("tx").parse::<u32>().ok()?;
        let topic = self.topic("orders").filter(|_| !end.starts_with("tx"));
        Some(topic.map_or_else(|| self.real_name(name), |topic| format!("{topic}-{end}")))
    }

    /// The name of a table, a column, a group or a topic. These are in English wherever the author
    /// has given that, as `points_log` for `stock_log`.
    pub fn real_name(self, name: &str) -> String {
        if let Some(topic) = self.topic(name).filter(|_| name == ORDER_TOPIC) {
            return topic;
        }
        let rename = |part: &str| {
            let (term, form): (_, fn(&str) -> String) = match &*part.to_ascii_lowercase() {
                "order" => (&ORDER, |word| word.into()),
                "orders" => (&ORDER, english::plural),
                "stock" => (&STOCK, |word| word.into()),
                "deduct" => (&DEDUCT, |word| word.into()),
                "deducted" => (&DEDUCT, english::participle),
                "deduction" => (&DEDUCT, english::action),
                _ => return None,
            };
            let word = form(&self.identifier(term)?).replace(' ', "_");
            let is_upper = part.bytes().all(|byte| byte.is_ascii_uppercase());
            Some(if is_upper { word.to_ascii_uppercase() } else { word })
        };
        let mut renamed = String::new();
        for piece in name.split_inclusive(|c: char| !c.is_ascii_alphabetic()) {
            let part = piece.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
            renamed.extend([rename(part).as_deref().unwrap_or(part), &piece[part.len()..]]);
        }
        renamed
    }

    fn identifier(self, term: &Setting<Bilingual>) -> Option<String> {
        let preset = self.scenario.get(&PRESET).name();
        let of_preset = || {
            self.words.find(&format!("preset.{preset}.name.{}", term.spec.name())).map(String::from)
        };
        self.in_language(term, Lang::En)
            .or_else(|| self.in_language(term, self.words.lang))
            .or_else(of_preset)
    }
}
