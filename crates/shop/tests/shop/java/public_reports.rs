//! Failures that people have reported from production, each as the code that has it.

use halfwheel_shop::Report;

use super::run;
use crate::support::{assert_holds, broken, first};

#[test]
fn of_two_events_out_of_order_the_older_stays_unless_versions_are_compared() {
    let code = |overwrites: &str| {
        format!(
            r#"
record Event(String orderId, int version, String status) {{}}

public void createOrder(Order order) {{
    orderMapper.insert(order);
    rocketMQTemplate.syncSend("ORDER_TOPIC", new Event(order.getId(), 1, "created"));
    Thread.sleep(1000);
    rocketMQTemplate.syncSend("ORDER_TOPIC", new Event(order.getId(), 2, "shipped"));
}}

@Transactional
public void onMessage(Event event) {{
    Event last = viewMapper.selectForUpdate(event.orderId());
    if (last == null) viewMapper.insert(event.orderId(), event);
    else if ({overwrites}) viewMapper.update(event.orderId(), event);
}}

@Guarantee
boolean endsCreated(String id) {{ return statusOf(id).equals("created"); }}

@Guarantee
boolean endsShipped(String id) {{ return statusOf(id).equals("shipped"); }}

String statusOf(String id) {{
    Event last = viewMapper.selectById(id);
    return last.status();
}}"#
        )
    };
    let delayed = "fault = [{ kind = 'delay', message = 'deliver', by = '5s' }]";
    assert_eq!(broken(&run(&code("true"), "")), ["endsCreated A"]);
    assert_eq!(broken(&run(&code("true"), delayed)), ["endsShipped A"]);
    assert_eq!(broken(&run(&code("event.version() > last.version()"), delayed)), ["endsCreated A"]);
}

/// Two copies of a message, 2.5 s apart. The first's work ends while the second's lease still runs.
fn two_copies_under_a_short_lock(unlock: &str) -> Report {
    let code = format!(
        r#"
static final RedisScript<Long> UNLOCK = RedisScript.of(
        "if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) else return 0 end", Long.class);

public void onMessage(Order order) {{
    String token = UUID.randomUUID().toString();
    if (!stringRedisTemplate.opsForValue().setIfAbsent("lock", token, Duration.ofSeconds(1))) return;
    stockMapper.deduct(order.getId());
    String holder = stringRedisTemplate.opsForValue().get("lock");
    {unlock};
    if (holder != null && !holder.equals(token)) {{
        lockOfAnotherMapper.insert(order.getId(), stringRedisTemplate.hasKey("lock") ? "kept" : "freed");
    }}
}}

@Guarantee
boolean keepsTheLockOfAnother(String id) {{ return "kept".equals(lockOfAnotherMapper.selectById(id)); }}

@Guarantee
boolean meetsTheLockOfAnother(String id) {{ return lockOfAnotherMapper.exists(id); }}"#
    );
    run(
        &code,
        "stock.takes = '3s'\nfault = [{ kind = 'duplicate', message = 'end', by = '2500ms' }]",
    )
}

#[test]
fn a_lock_of_1_s_around_3_s_of_work_lets_both_copies_run_and_the_first_frees_the_seconds() {
    let blind = two_copies_under_a_short_lock(r#"stringRedisTemplate.delete("lock")"#);
    assert_eq!(first(&blind).deductions, 2);
    assert_eq!(broken(&blind), ["no-duplicate A", "keepsTheLockOfAnother A"]);

    let checked = two_copies_under_a_short_lock(
        r#"stringRedisTemplate.execute(UNLOCK, List.of("lock"), token)"#,
    );
    assert_eq!(first(&checked).deductions, 2);
    assert_eq!(broken(&checked), ["no-duplicate A"]);
}

#[test]
fn a_crash_between_the_redis_counter_and_the_transaction_leaks_a_unit() {
    let code = r#"
public LocalTransactionState executeLocalTransaction(Message msg, Object arg) {
    redisTemplate.opsForValue().set("left", 10);
    redisTemplate.opsForValue().decrement("left");
    orderMapper.insert((Order) arg);
    return COMMIT_MESSAGE;
}

@Guarantee
boolean nineAreLeft(String id) { return redisTemplate.opsForValue().get("left").equals(9); }

@Guarantee
boolean oneIsSold(String id) { return orderMapper.exists(id); }"#;
    assert_holds(&run(code, ""));
    let report = run(code, "fault = [{ kind = 'crash', node = 'orders', after = 'line:3' }]");
    assert_eq!(broken(&report), ["oneIsSold A"]);
}

#[test]
fn a_release_that_arrives_twice_at_once_gives_back_twice_after_a_plain_read() {
    let returns = |select: &str| {
        let code = format!(
            r#"
@Transactional
public void onMessage(Order order) {{
    stockLockMapper.insert(order.getId(), "LOCKED");
    stockMapper.deduct(order.getId());
}}

@Transactional
public void onRelease(String orderId) {{
    if ("LOCKED".equals(stockLockMapper.{select}(orderId))) {{
        stockMapper.giveBack(orderId);
        stockLockMapper.update(orderId, "RELEASED");
    }}
}}"#
        );
        let settings = "delay = 'timer-message'
            fault = [{ kind = 'duplicate', message = 'release', by = '0s' }]";
        let report = run(&code, settings);
        (first(&report).deductions, first(&report).returns)
    };
    assert_eq!([returns("selectById"), returns("selectForUpdate")], [(1, 2), (1, 1)]);
}
