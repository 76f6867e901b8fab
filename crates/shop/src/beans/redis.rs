//! `redisTemplate`, on which Redisson's lock is built too. Each method's first argument is the key.

use halfwheel_java::{Primitive, Value};
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::Exception;
use halfwheel_sim::time::{MAX_DURATION, Millis};
use halfwheel_sim::trace::Arg;
use halfwheel_spring::built_in::Flag;
use halfwheel_systems::redis::{
    Redis, StringCommand, StringOperation, StringReply, StringValue, TIMEOUT,
};

use super::sql::tell_failure;
use super::table_mapper::refuse_long_text;
use crate::java::tables::shown;
use crate::java::{self, Call, Native, Observer, Start, reply};
use crate::role;

const REDIS: NodeId = role::REDIS.first();
const NOT_A_NUMBER: Exception = Exception("exception.not-a-number");

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.redisGet", |call| start(call, &[]))
        .act(|call| send(call, StringOperation::Get))
        .then(|call| {
            let value = loaded(call.scope.reply::<StringReply>().value);
            tell(
                call,
                value != Value::Null,
                ["java.redis-read", "java.redis-no-key"],
                &value,
                None,
            );
            reply(value)
        })
        .failed(failed)
        .observed(|observer, arguments| Some(reply(loaded(observed(observer, arguments))))),
    Native::new("$Shop.redisSet", |call| start(call, &[]))
        .act(|call| {
            let value = stored(&call.arguments[1]).unwrap_or(StringValue::Text("".into()));
            send(
                call,
                StringOperation::Set { value, ttl: ttl(call), only_if_absent: call.flag(3) },
            );
        })
        .then(|call| {
            let (is_set, ttl) = (call.scope.reply::<StringReply>().succeeded, ttl(call));
            let set = match (call.flag(3), ttl) {
                (true, Some(_)) => "java.redis-claimed",
                (true, None) => "java.redis-claimed-for-good",
                (false, Some(_)) => "java.redis-set",
                (false, None) => "java.redis-set-for-good",
            };
            tell(call, is_set, [set, "java.redis-taken"], &call.arguments[1], ttl);
            reply(is_set)
        })
        .failed(failed),
    Native::new("$Shop.redisAdd", |call| start(call, &[]))
        .act(|call| send(call, StringOperation::Add(call.number(1))))
        .then(|call| {
            let sum = loaded(call.scope.reply::<StringReply>().value);
            if sum == Value::Null {
                return call.throw("RedisSystemException", NOT_A_NUMBER);
            }
            tell(
                call,
                call.number(1) < 0,
                ["java.redis-decremented", "java.redis-incremented"],
                &sum,
                None,
            );
            reply(sum)
        })
        .failed(failed),
    Native::new("$Shop.redisExpire", |call| start(call, &[]))
        .act(|call| {
            let ttl = call.number(1).min(MAX_DURATION as i64);
            send(call, StringOperation::Expire { ttl, only_if: stored(&call.arguments[2]) });
        })
        .then(|call| {
            let has_key = call.scope.reply::<StringReply>().succeeded;
            let ttl = Some(call.number(1).max(0) as Millis);
            tell(call, has_key, ["java.redis-expires", "java.redis-no-key"], &Value::Null, ttl);
            reply(has_key)
        })
        .failed(failed)
        .observed(|observer, arguments| {
            observed(observer, arguments).is_none().then(|| reply(false))
        }),
    Native::new("$Shop.redisDelete", |call| {
        call.state.first_step = None;
        start(call, &["delete-key"])
    })
    .act(|call| send(call, StringOperation::Delete { only_if: stored(&call.arguments[1]) }))
    .then(|call| {
        let is_deleted = call.scope.reply::<StringReply>().succeeded;
        let kept = if call.arguments[1] == Value::Null {
            "java.redis-no-key"
        } else {
            "java.redis-not-own"
        };
        tell(call, is_deleted, ["java.redis-deleted", kept], &Value::Null, None);
        reply(is_deleted)
    })
    .failed(failed)
    .observed(|observer, arguments| observed(observer, arguments).is_none().then(|| reply(false))),
];

fn start(call: &mut Call, aliases: &'static [&'static str]) -> Start {
    if call.scope.cast().position(REDIS).is_none() {
        return Start::needs("redisTemplate");
    }
    refuse_long_text(call).unwrap_or_else(|| call.leaves_as(aliases))
}

fn ttl(call: &Call) -> Option<Millis> {
    Millis::try_from(call.number(2)).ok().map(|ttl| ttl.min(MAX_DURATION))
}

fn send(call: &mut Call, operation: StringOperation) {
    let Value::String(key) = &call.arguments[0] else { unreachable!("the bean makes a key text") };
    let entity = match call.is_built_in() {
        true => call.scope.entity_if_any(),
        false => java::order_in_key(key, &call.context()).map(|(order, _)| order),
    };
    call.turn_to(entity);
    let request = StringCommand { key: key.clone(), entity, operation }.into_envelope(REDIS);
    let timeout = (call.mark().flag == Some(Flag::TimesOut)).then_some(TIMEOUT);
    call.scope.call(request, timeout);
}

fn failed(call: &mut Call, exception: Exception) -> &'static str {
    tell_failure(call, exception);
    "RedisConnectionFailureException"
}

fn tell(call: &mut Call, is_yes: bool, own: [&'static str; 2], value: &Value, ttl: Option<Millis>) {
    let texts = (!call.is_built_in()).then(|| (shown(&call.arguments[0]), shown(value)));
    let Some(told) = call.tell(call.key(is_yes, own), REDIS) else { return };
    let told = told.with("ttl", Arg::duration(ttl.unwrap_or(0)));
    if let Some((key, value)) = texts {
        told.with("key", key).with("value", value);
    }
}

fn stored(value: &Value) -> Option<StringValue> {
    match (value, value.primitive()) {
        (Value::String(text), _) => Some(StringValue::Text(text.clone())),
        (_, Some(Primitive::Boolean(flag))) => Some(StringValue::Flag(flag)),
        _ => value.as_long().map(StringValue::Integer),
    }
}

/// A text is copied, since one that comes over a wire is never `==` to a literal.
fn loaded(value: Option<StringValue>) -> Value {
    match value {
        Some(StringValue::Text(text)) => (&*text).into(),
        Some(StringValue::Integer(number)) => number.into(),
        Some(StringValue::Flag(flag)) => flag.into(),
        None => Value::Null,
    }
}

fn observed(observer: &mut Observer, arguments: &[Value]) -> Option<StringValue> {
    let redis: &Redis = observer.peek.node(REDIS)?;
    redis.string(arguments[0].as_str()?, observer.wall()).cloned()
}
