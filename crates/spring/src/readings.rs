//! `[calls]`: what a call of pasted code can be read as, and what its name suggests.

use halfwheel_java::compiler::Call;
use halfwheel_java::syntax::{Expression, ExpressionKind};

use crate::beans;

pub const NOTHING: &str = "nothing";
pub const REMOTE: &str = "remote";

/// Every reading but those of a table's mapper.
pub const FIXED: [&str; 22] = [
    "stockMapper.deduct",
    "stockMapper.giveBack",
    "stockMapper.deducted",
    "orderMapper.insert",
    "orderMapper.selectById",
    "orderMapper.exists",
    "orderMapper.updateStatus",
    "redisTemplate.setIfAbsent",
    "redisTemplate.set",
    "redisTemplate.get",
    "redisTemplate.hasKey",
    "redisTemplate.delete",
    "redisTemplate.expire",
    "redisTemplate.increment",
    "redisTemplate.decrement",
    "rocketMQTemplate.syncSend",
    "rocketMQTemplate.sendMessageInTransaction",
    "JSON.parseObject",
    "JSON.toJSONString",
    "UUID.randomUUID",
    REMOTE,
    NOTHING,
];

pub const TABLE_METHODS: [&str; 7] =
    ["insert", "insertIgnore", "exists", "selectById", "selectForUpdate", "update", "deleteById"];

/// The mapper in a reading that is a call on a table of the reader's.
pub fn table_bean(reading: &str) -> Option<&str> {
    let (bean, method) = reading.split_once('.')?;
    let is_table = beans::Provided::by_name(bean)?.table.is_some();
    (is_table && TABLE_METHODS.contains(&method)).then_some(bean)
}

/// The call that a reading makes in place of the reader's. It finds the order, the key and the
/// lifetime among the arguments, and gives its result as the type that the code expects.
pub(crate) fn stand_in(reading: &str, call: &Call) -> Option<Expression> {
    if !FIXED.contains(&reading) && table_bean(reading).is_none() {
        return None;
    }
    let line = call.line;
    let text = |text| Expression::string(text, line);
    let helper = |method, before: Vec<Expression>| {
        Expression::name("$Readings", line).call(method, [before, call.arguments.to_vec()].concat())
    };
    let (bean, method) = reading.split_once('.').unwrap_or(("", reading));
    let receiver = Expression::name(&format!("${bean}"), line);
    let order = || Expression::name("$Orders", line).call("among", call.arguments.to_vec());
    let argument = |index: usize| call.arguments.get(index).cloned().unwrap_or(text("1"));
    let value = match (bean, method) {
        ("", NOTHING) => helper("nothing", vec![]),
        ("", _) => helper("remote", vec![text(call.name)]),
        ("JSON", "parseObject")
            if call.arguments.len() > 1
                && matches!(argument(1).kind, ExpressionKind::ClassLiteral(_)) =>
        {
            Expression::name("JSON", line).call(method, vec![argument(0), argument(1)])
        }
        ("JSON", _) => Expression::name("JSON", line).call(method, vec![argument(0)]),
        ("UUID", _) => Expression::name("UUID", line).call(method, vec![]).call("toString", vec![]),
        ("orderMapper", "updateStatus") => helper("updateStatus", vec![text(call.method)]),
        ("orderMapper" | "stockMapper", _) => receiver.call(method, vec![order()]),
        ("rocketMQTemplate", "syncSend") => helper("send", vec![receiver]),
        ("rocketMQTemplate", _) => helper("sendMessageInTransaction", vec![receiver]),
        ("redisTemplate", _) => helper("redis", vec![receiver, text(method)]),
        (_, "update") => helper("update", vec![receiver, text(call.method)]),
        (_, "insert" | "insertIgnore") => helper(
            "insert",
            vec![
                receiver,
                ExpressionKind::Primitive(halfwheel_java::Primitive::Boolean(method == "insert"))
                    .at(line),
            ],
        ),
        _ => receiver.call(method, vec![helper("key", vec![])]),
    };
    let fit = if method.starts_with("select") { "row" } else { "fit" };
    Some(Expression::name("$Readings", line).call(fit, vec![value, text(call.wanted)]))
}

fn has_any(name: &str, words: &str) -> bool {
    words.split(' ').any(|word| name.contains(word))
}

/// The first of the choices whose words the name has.
fn choose<'c>(name: &str, choices: &[(&str, &'c str)]) -> Option<&'c str> {
    choices.iter().find(|(words, _)| has_any(name, words)).map(|(_, choice)| *choice)
}

/// The reading that the name of a call suggests, such as `inventoryService.reduce`.
pub fn propose(call: &str) -> String {
    const ASKS: &str = "exist contain count check has already isprocessed isconsumed isduplicate";
    const READS: &str = "select find query get load";
    const ADDS: &str = "insert save create add record persist place submit put mark";
    const RECORDS: &str = "log record idempot dedup duplicate consum processed message msg outbox inbox event transaction tx";
    let (receiver, method) = call.rsplit_once('.').unwrap_or(("", call));
    let (owner, verb) = (receiver.to_lowercase(), method.to_lowercase());
    let whole = call.to_lowercase();
    let on = |bean: &str, choices: &[(&str, &str)]| {
        choose(&verb, choices).map(|method| format!("{bean}.{method}"))
    };
    let table = |bean: &str| {
        let choices = [
            ("forupdate", "selectForUpdate"),
            ("ignore ifabsent", "insertIgnore"),
            (ASKS, "exists"),
            (READS, "selectById"),
            ("delete remove", "deleteById"),
            ("update", "update"),
            (ADDS, "insert"),
        ];
        on(bean, &choices)
    };
    let suffixes = ["Service", "Dao", "DAO", "Repository", "Mapper", "Manager"];
    let stem = suffixes
        .iter()
        .find_map(|suffix| receiver.strip_suffix(suffix))
        .filter(|stem| stem.starts_with(char::is_lowercase));
    let proposal = if call.starts_with('@')
        || has_any(&whole, "mdc metric monitor trace stopwatch print")
    {
        Some(NOTHING.to_owned())
    } else if has_any(&owner, "redis cache jedis") {
        let choices = [
            ("unlock del remove", "delete"),
            ("nx absent lock", "setIfAbsent"),
            ("has exist", "hasKey"),
            ("incr", "increment"),
            ("decr", "decrement"),
            ("expire", "expire"),
            ("set put", "set"),
            ("get", "get"),
        ];
        on("redisTemplate", &choices)
    } else if has_any(&owner, "json gson jackson") {
        on("JSON", &[("tojson tostr 2str write serialize", "toJSONString"), ("", "parseObject")])
    } else if has_any(&whole, "uuid snowflake nextid idgen idutil idworker") {
        Some("UUID.randomUUID".to_owned())
    } else if has_any(&owner, "mq producer sender publisher") {
        on(
            "rocketMQTemplate",
            &[("transaction", "sendMessageInTransaction"), ("send publish", "syncSend")],
        )
    } else if has_any(&owner, "sms mail notif push pay") {
        None
    } else if let Some(stem) = stem.filter(|_| has_any(&owner, RECORDS)) {
        table(&format!("{stem}Mapper"))
    } else if let Some(stem) = stem.filter(|_| has_any(&verb, RECORDS)) {
        table(&format!("{stem}LogMapper"))
    } else if has_any(
        &whole,
        "stock inventory storage product goods sku point score bonus account balance",
    ) {
        let returns = "giveback restore release rollback return revert unlock";
        on("stockMapper", &[(returns, "giveBack"), (READS, "deducted"), ("", "deduct")])
    } else if whole.contains("order") {
        let changes = "cancel close pay update";
        on(
            "orderMapper",
            &[
                (changes, "updateStatus"),
                (ASKS, "exists"),
                (READS, "selectById"),
                (ADDS, "insert"),
                ("process handle", ""),
            ],
        )
        .map(|reading| if reading.ends_with('.') { FIXED[0].to_owned() } else { reading })
    } else {
        has_any(&verb, "process handle business dowork dobiz").then(|| FIXED[0].to_owned())
    };
    proposal.unwrap_or(REMOTE.to_owned())
}
