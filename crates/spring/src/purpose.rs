//! What the name of a call says that it is for, wherever it is made.

use crate::words::Words;

const ASKS: &str = "is has exist* contain* count check* already can should verify valid*";
const FINDS: &str = "select find query get load search list fetch read lookup";
const ADDS: &str = "insert save create add record persist put mark store register set";
/// These take a key if nobody has it, and say whether they did.
const CLAIMS: &str = "try claim acquire first absent ignore new";
const RECORDS: &str = "log logs record* idempot* dedup* duplicate* consumed consumption processed \
    message* msg outbox inbox event* transaction* tx barrier";
const BEANS: &str = "service* server dao repository repo mapper manager client handler processor \
    store template facade api feign rpc impl case port gateway";

pub enum Purpose {
    /// It stays in the process, and changes nothing that the checker reads.
    Nothing,
    /// One of the fixed readings, which holds wherever the call is.
    Fixed(String),
    Send {
        is_transactional: bool,
    },
    /// A method of a table of records, by its mapper.
    Table(String, &'static str),
    /// It reads business data.
    Lookup,
    /// It changes business data, or has an effect elsewhere.
    Change,
}

pub struct Name<'a> {
    receiver: &'a str,
    pub owner: Words,
    pub verb: Words,
}

impl<'a> Name<'a> {
    pub fn of(call: &'a str) -> Self {
        let (receiver, method) = call.rsplit_once('.').unwrap_or(("", call));
        Self { receiver, owner: Words::of(receiver), verb: Words::of(method) }
    }

    pub fn has(&self, stems: &str) -> bool {
        self.owner.has(stems) || self.verb.has(stems)
    }

    /// Whether it gives a yes or a count, and not a row.
    pub fn asks(&self) -> bool {
        self.verb.begins_with(ASKS) || self.verb.has("exist* count")
    }

    pub fn is_of_a_bean(&self) -> bool {
        self.receiver.is_empty() || self.owner.ends_with(BEANS)
    }

    /// `is_bean` is for a receiver that is injected, whatever its name.
    pub fn purpose(&self, is_bean: bool) -> Purpose {
        let Self { owner, verb, .. } = self;
        if owner.has("mdc metric* monitor* trace* span stopwatch meter* logger")
            || verb.begins_with("print* log")
        {
            return Purpose::Nothing;
        }
        if let Some(reading) = self.conversion().map(str::to_owned).or_else(|| self.redis()) {
            return Purpose::Fixed(reading);
        }
        if self.has("mq producer sender publisher kafka rabbit*") && verb.has("send publish") {
            return Purpose::Send { is_transactional: verb.has("transaction*") };
        }
        let is_local = !is_bean && !self.is_of_a_bean();
        if is_local
            || owner.has("redis*")
            || verb.begins_with("build to format of copy map wrap key")
            || verb.ends_with("key") && verb.begins_with("get make create gen*")
        {
            return Purpose::Nothing;
        }
        let is_lookup = self.asks() || verb.begins_with(FINDS);
        self.table().unwrap_or(if is_lookup { Purpose::Lookup } else { Purpose::Change })
    }

    fn conversion(&self) -> Option<&'static str> {
        let Self { owner, verb, .. } = self;
        let is_json = self.has("json* gson jackson serializer codec");
        if verb.begins_with("parse deserialize decode convert extract") || verb.ends_with("bean") {
            Some("JSON.parseObject")
        } else if verb.begins_with("serialize")
            || is_json
                && (verb.ends_with("json str string") && !verb.has("from") || verb.has("write"))
        {
            Some("JSON.toJSONString")
        } else if is_json {
            Some("JSON.parseObject")
        } else {
            let is_new_id =
                verb.begins_with("next gen generate random") && self.has("id no sn uuid");
            (is_new_id || owner.has("uuid* snowflake") || owner.begins_with("id"))
                .then_some("UUID.randomUUID")
        }
    }

    fn redis(&self) -> Option<String> {
        let is_set = self.receiver.starts_with("opsForSet");
        let commands = [
            ("instance ops", ""),
            ("unlock release del delete remove evict", "delete"),
            ("nx setnx absent lock acquire sadd", "setIfAbsent"),
            ("has exist* member sismember contain*", "hasKey"),
            ("incr*", "increment"),
            ("decr*", "decrement"),
            ("add", if is_set { "setIfAbsent" } else { "set" }),
            ("set setex hset put save", "set"),
            ("expire", "expire"),
            ("get hget", "get"),
        ];
        let is_lock =
            self.owner.has("lock locker") && self.verb.ends_with("lock unlock acquire release");
        let is_redis = self.owner.has("redis* cache* jedis ops") || is_lock;
        let command =
            self.verb.choose(&commands).filter(|command| is_redis && !command.is_empty())?;
        Some(format!("redisTemplate.{command}"))
    }

    /// Records are the rows that say what has been done, such as a transaction log.
    fn table(&self) -> Option<Purpose> {
        let Self { owner, verb, .. } = self;
        let method = match () {
            () if verb.has("order*") && !verb.has("by") && !verb.has(RECORDS) => return None,
            () if verb.begins_with(FINDS) && verb.has("update") => "selectForUpdate",
            () if verb.has(CLAIMS) || self.asks() && verb.has("and") => "insertIgnore",
            () if self.asks() => "exists",
            () if verb.begins_with(FINDS) => "selectById",
            () if verb.begins_with("delete del remove release clear") => "deleteById",
            () if verb.begins_with("update") => "update",
            () if verb.ends_with("idempot*") && !owner.has(RECORDS) => return None,
            () if verb.begins_with(ADDS) => "insert",
            () => return None,
        };
        let stem = self.receiver.trim_end_matches(char::is_lowercase);
        let stem = stem.strip_suffix(char::is_uppercase).filter(|_| owner.ends_with(BEANS));
        let stem = stem.unwrap_or(self.receiver);
        let is_plain =
            stem.starts_with(char::is_lowercase) && stem.chars().all(char::is_alphanumeric);
        let bean = match () {
            () if !self.has(RECORDS) => return None,
            () if !is_plain => "consumeRecordMapper".to_owned(),
            () if owner.has(RECORDS) => format!("{stem}Mapper"),
            () => format!("{stem}LogMapper"),
        };
        Some(Purpose::Table(bean, method))
    }
}
