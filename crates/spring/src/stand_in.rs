//! The code that is compiled in place of a call of the reader's.

use halfwheel_java::compiler::{Call, RECEIVER};
use halfwheel_java::syntax::{Expression, ExpressionKind, TypeName};
use halfwheel_java::{Line, Primitive};

use crate::branches::Constant;
use crate::readings::{self, DEDUCT_ONCE, NOTHING};
use crate::words::Words;

/// Stands for a class that the code does not declare.
const RECORD: &str = "$Record";

/// The simple name of the type that a call's result is used as, or nothing.
pub fn wanted<'c>(call: &Call<'c>) -> &'c str {
    let Some(next) = call.wanted.strip_prefix('.') else { return call.wanted };
    let is_plural = Words::of(call.method).has("list all items");
    let types = [
        ("toString hashCode equals getClass", ""),
        ("get", if is_plural { "List" } else { "Optional" }),
        ("isPresent ifPresent ifPresentOrElse orElse orElseGet orElseThrow map filter", "Optional"),
        ("isEmpty size stream forEach iterator", "List"),
        ("compareTo add subtract multiply negate signum setScale", "BigDecimal"),
        ("intValue longValue doubleValue", "Long"),
        ("isAfter isBefore after before getTime toEpochMilli plusSeconds plusMinutes", "Date"),
        ("booleanValue", "Boolean"),
        ("length trim isBlank contains startsWith substring split replace getBytes", "String"),
        ("equalsIgnoreCase toLowerCase toUpperCase", "String"),
    ];
    let found = types.iter().find(|(methods, _)| methods.split(' ').any(|each| each == next));
    found.map_or(RECORD, |(_, ty)| ty)
}

fn cast(value: Expression, ty: TypeName) -> Expression {
    let line = value.line;
    ExpressionKind::Cast(ty, value.into()).at(line)
}

/// Gives a value the static type that the next call is looked for in. A cast to a class of the
/// reader's also turns an open record into one of its objects.
pub fn typed(value: Expression, call: &Call, is_own_class: bool) -> Expression {
    let ty = wanted(call);
    let is_cast = is_own_class || call.wanted.starts_with('.') && !ty.is_empty();
    if is_cast { cast(value, TypeName::plain(ty)) } else { value }
}

/// The call that a reading makes. It finds the order, the key and the lifetime among the arguments,
/// and gives its result as the type that the code expects.
pub fn of_reading(reading: &str, call: &Call) -> Option<Expression> {
    if !readings::FIXED.contains(&reading) && readings::table_bean(reading).is_none() {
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
    let value = match (bean, method) {
        ("", NOTHING) => helper("nothing", vec![]),
        ("", _) => helper("remote", vec![text(call.name)]),
        ("JSON" | "UUID", _) => helper(method, vec![]),
        _ if reading == DEDUCT_ONCE => helper(method, vec![]),
        ("orderMapper", "updateStatus") => helper(method, vec![text(call.method)]),
        ("orderMapper" | "stockMapper", _) => receiver.call(method, vec![order()]),
        ("rocketMQTemplate", "syncSend") => helper("send", vec![receiver]),
        ("rocketMQTemplate", _) => helper("sendMessageInTransaction", vec![receiver]),
        ("redisTemplate", _) => helper("redis", vec![receiver, text(method), text(call.name)]),
        (_, "update") => helper(method, vec![receiver, text(call.method)]),
        (_, "insert" | "insertIgnore") => {
            let fails_on_duplicate = Primitive::Boolean(method == "insert");
            helper("insert", vec![receiver, ExpressionKind::Primitive(fails_on_duplicate).at(line)])
        }
        _ => receiver.call(method, vec![helper("key", vec![])]),
    };
    let fit = match method {
        "selectById" | "selectForUpdate" => "row",
        "exists" | "deducted" | "hasKey" | "get" | "parseObject" => "found",
        _ => "outcome",
    };
    let mut literals = call.arguments.iter().filter_map(|each| match &each.kind {
        ExpressionKind::ClassLiteral(ty) => Some(ty.clone()),
        _ => None,
    });
    let literal = literals.next().filter(|_| fit != "outcome");
    let wanted = literal.as_ref().map_or(wanted(call), |ty| &ty.name);
    let arguments = vec![value, Expression::string(wanted, line)];
    let value = Expression::name("$Results", line).call(fit, arguments);
    Some(literal.into_iter().fold(value, cast))
}

/// The value of `returns …`, as the code itself writes it if it does.
pub fn of_constant(text: &str, compared: &[Constant], call: &Call) -> Expression {
    let line = call.line;
    let here = |constant: &Constant| Expression { line, ..constant.written.clone() };
    let written = compared.iter().find(|known| known.text == text).map(here);
    let value = written.unwrap_or_else(|| literal(text, line));
    let properties = Expression::name("$Properties", line);
    if call.class == "JsonNode" {
        return properties.call("node", vec![value]);
    }
    if call.has_object && Words::of(call.method).ends_with("status") && call.arguments.is_empty() {
        let first = [Expression::name(RECEIVER, line), value];
        return properties
            .call("status", first.into_iter().chain(compared.iter().map(here)).collect());
    }
    let arguments = [&[value], call.arguments].concat();
    properties.call("first", arguments)
}

fn literal(text: &str, line: Line) -> Expression {
    let flag = text.parse().map(Primitive::Boolean).ok();
    let number = text.parse().map(Primitive::Int).or(text.parse().map(Primitive::Long)).ok();
    let kind = flag.or(number).map(ExpressionKind::Primitive);
    kind.map_or(Expression::string(text, line), |kind| kind.at(line))
}

/// Reads a property of an open record, whose value was made up without knowing its type.
pub fn of_property(getter: &str, property: &str, call: &Call) -> Expression {
    let line = call.line;
    let object = || Expression::name(RECEIVER, line);
    let value = object().call(getter, call.arguments.to_vec());
    let texts = [property, wanted(call)].map(|text| Expression::string(text, line));
    let arguments = [object(), value].into_iter().chain(texts).collect();
    Expression::name("$Properties", line).call("read", arguments)
}

/// Whether a method of a class that is not declared is named as a record's component is.
pub fn is_component(method: &str) -> bool {
    let nouns = "id no sn key type status state amount quantity qty count price total items lines \
        payload data name code reason version sku email at time timestamp currency";
    let verbs = "update set reduce decre* incre* deduct add remove mark change reset clear check \
        valid* process handle save send next gen* create build load cancel reserve release";
    let words = Words::of(method);
    words.ends_with(nouns) && !words.begins_with(verbs)
}

/// `new TypeReference<List<Item>>() {}` and Gson's token say no more here than `List.class`.
pub fn with_class_literals(call: &Call) -> Option<Expression> {
    let (last, before) = call.arguments.split_last()?;
    let token = match &last.kind {
        ExpressionKind::Call { receiver: Some(token), name, .. } if name == "getType" => token,
        _ => last,
    };
    let ExpressionKind::New { ty, body: Some(_), .. } = &token.kind else { return None };
    let named = ty.arguments.first().filter(|_| ty.is("TypeReference") || ty.is("TypeToken"))?;
    let arguments = [before, &[ExpressionKind::ClassLiteral(named.clone()).at(call.line)]].concat();
    let receiver = Expression::name(if call.has_object { RECEIVER } else { call.class }, call.line);
    Some(receiver.call(call.method, arguments))
}

/// A call with a lambda becomes one on the line of the lambda's closing brace, where it commits.
pub fn of_template(call: &Call) -> Option<Expression> {
    let line = match &call.arguments.last()?.kind {
        _ if call.class != "TransactionTemplate" || !call.method.starts_with("execute") => {
            return None;
        }
        ExpressionKind::Lambda { last_line, .. } => *last_line,
        ExpressionKind::New { body: Some(body), .. } => body.methods.last()?.last_line,
        _ => return None,
    };
    Some(Expression::name(RECEIVER, line).call("$execute", call.arguments.to_vec()))
}
