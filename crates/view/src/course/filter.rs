//! The filter of a page of cards.

/// Spellings that people search for, each with the one that the cards are filtered by.
const SPELLINGS: [(&str, &str); 22] = [
    ("延时", "延迟"),
    ("崩溃", "宕机"),
    ("挂了", "宕机"),
    ("主题", "topic"),
    ("位移", "位点"),
    ("偏移量", "位点"),
    ("守住", "成立"),
    ("事务记录表", "事务日志表"),
    ("积压", "堆积"),
    ("丢失", "丢"),
    ("反查", "回查"),
    ("去重", "幂等"),
    ("精确一次", "恰好一次"),
    ("再均衡", "重平衡"),
    ("消费者组", "消费组"),
    ("半事务消息", "半消息"),
    ("有序消息", "顺序消息"),
    ("unknown", "unknow"),
    ("idempotency", "idempotent"),
    ("idempotence", "idempotent"),
    ("loss", "lost"),
    ("-", " "),
];

/// The form in which both a card's text and a query are compared.
pub fn folded(text: &str) -> String {
    SPELLINGS.iter().fold(text.to_ascii_lowercase(), |text, (from, to)| text.replace(from, to))
}

/// Whether a folded text has every word of a query. Chinese has no spaces, and most of its words
/// have two characters, so a longer run also matches pair by pair.
pub fn matches(text: &str, query: &str) -> bool {
    folded(query).split_whitespace().all(|word| {
        let characters: Vec<char> = word.chars().collect();
        let has = |pair: &[char]| text.contains(&String::from_iter(pair));
        text.contains(word) || (!word.is_ascii() && characters.chunks(2).all(has))
    })
}
