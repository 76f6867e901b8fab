use super::run;
use crate::support::{assert_holds, assert_times, broken, first};

#[test]
fn a_lone_listener_is_the_stock_service_whatever_its_topic_and_tag() {
    let code = r#"
@RocketMQMessageListener(topic = "trade", consumerGroup = "g", selectorExpression = "created")
class Listener implements RocketMQListener<String> {
    public void onMessage(String body) {
        stockMapper.deduct(JSON.parseObject(body, Order.class).getId());
    }
}"#;
    assert_eq!(first(&run(code, "")).deductions, 1);
    let producer = r#"
class Orders {
    public void createOrder(Order order) {
        orderMapper.insert(order);
        rocketMQTemplate.syncSend("trade:TAG", order);
    }
}"#;
    let with_tag = |tag| run(&format!("{code}{}", producer.replace("TAG", tag)), "");
    assert_holds(&with_tag("created"));
    assert_eq!(broken(&with_tag("paid")), ["no-loss A"]);
}

#[test]
fn a_further_group_is_a_service_that_can_listen_to_what_another_sends() {
    let code = r#"
@RocketMQMessageListener(topic = "ORDER_TOPIC", consumerGroup = "stock")
class Stock implements RocketMQListener<Order> {
    public void onMessage(Order order) {
        stockMapper.deduct(order.getId());
        rocketMQTemplate.syncSend("DEDUCTED", order);
    }
}

@RocketMQMessageListener(topic = "DEDUCTED", consumerGroup = "points-group")
class Points implements RocketMQListener<Order> {
    public void onMessage(Order order) { stockMapper.deduct(order.getId()); }
}"#;
    let report = run(code, "");
    assert_holds(&report);
    assert_eq!(first(&report).effects, [("points-group", 1)]);
    let crash =
        "fault = [{ kind = 'crash', node = 'points-group', after = 'line:11', for = '1s' }]";
    let report = run(code, crash);
    assert_eq!((first(&report).deductions, first(&report).effects[0].1), (1, 2));
}

#[test]
fn a_message_is_delayed_by_its_level_or_its_time() {
    let deliveries = |send: &str| {
        let code = format!(
            "void createOrder(Order order) {{ orderMapper.insert(order); rocketMQTemplate.{send}; }}"
        );
        first(&run(&code, "")).deliveries_ms.clone()
    };
    assert_times(
        &deliveries(
            r#"syncSend("ORDER_TOPIC", MessageBuilder.withPayload(order).build(), 3000, 3)"#,
        ),
        &[10_100],
    );
    let timed = deliveries(r#"syncSendDelayTimeSeconds("ORDER_TOPIC", order, 42)"#);
    assert!(matches!(timed[..], [42_000..=43_100]), "{timed:?}");
}

#[test]
fn a_resend_has_a_new_message_id_and_a_redelivery_the_same() {
    let code = "
void onMessage(MessageExt msg) {
    if (seenMapper.insertIgnore(msg.getMsgId()) == 1) stockMapper.deduct(msg.getKeys());
}";
    assert_eq!(first(&run(code, "[[order]]\nresend_at = '5s'")).deductions, 2);
    let crash = "fault = [{ kind = 'crash', node = 'stock', after = 'deduct', for = '1s' }]";
    let report = run(code, crash);
    assert_eq!((first(&report).deliveries_ms.len(), first(&report).deductions), (2, 1));
}

#[test]
fn the_end_of_another_thread_does_not_acknowledge_the_message() {
    let code = "
public void onMessage(Order order) {
    CompletableFuture.runAsync(() -> log.info(\"received\"));
    stockMapper.deduct(order.getId());
}";
    let report = run(code, "fault = [{ kind = 'throw', step = 'line:3' }]");
    assert_holds(&report);
    assert_eq!((first(&report).deliveries_ms.len(), first(&report).deductions), (2, 1));
}

#[test]
fn a_message_sent_with_no_key_has_none() {
    let deductions = |payload: &str| {
        let code = format!(
            r#"
void createOrder(Order order) {{
    orderMapper.insert(order);
    rocketMQTemplate.syncSend("ORDER_TOPIC", {payload});
}}
void onMessage(MessageExt msg) {{
    if (msg.getKeys() != null) stockMapper.deduct(msg.getKeys());
}}"#
        );
        first(&run(&code, "")).deductions
    };
    assert_eq!(deductions("order"), 0);
    let keyed = "MessageBuilder.withPayload(order).setHeader(RocketMQHeaders.KEYS, order.getId())";
    assert_eq!(deductions(&format!("{keyed}.build()")), 1);
}

#[test]
fn a_message_that_is_skipped_after_the_release_is_not_lost_but_one_skipped_before_is() {
    let run_with = |level: u32| {
        let code = format!(
            r#"
void createOrder(Order order) {{
    orderMapper.insert(order);
    rocketMQTemplate.syncSend("ORDER_TOPIC", MessageBuilder.withPayload(order).build(), 3000, {level});
}}
void onMessage(Order order) {{}}
void onRelease(String orderId) {{}}"#
        );
        run(&code, "delay = 'db-polling'\ntimeouts.after = '1m'\ntimeouts.poll_every = '10s'")
    };
    let [one_second, five_minutes] = [1, 9];
    assert_eq!(broken(&run_with(one_second)), ["no-loss A"]);
    assert_holds(&run_with(five_minutes));
}
