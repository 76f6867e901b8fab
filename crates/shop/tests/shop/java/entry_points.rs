use halfwheel_shop::language::{self, Reason};
use halfwheel_shop::search;

use super::{run, with_code};
use crate::support::{assert_holds, broken, first, read};

const IN_MEMORY: &str = r#"
Set<String> done = new HashSet<>();

LocalTransactionState executeLocalTransaction(Message msg, Object arg) {
    orderMapper.insert((Order) arg);
    done.add(msg.getKeys());
    return UNKNOW;
}

LocalTransactionState checkLocalTransaction(MessageExt msg) {
    return done.contains(msg.getKeys()) ? COMMIT_MESSAGE : ROLLBACK_MESSAGE;
}"#;

#[test]
fn fields_last_from_call_to_call_and_a_crash_resets_them() {
    assert_holds(&run(IN_MEMORY, ""));
    let crash = "fault = [{ kind = 'crash', node = 'orders', at = '1s', for = '1s' }]";
    assert_eq!(broken(&run(IN_MEMORY, crash)), ["no-loss A"]);
}

#[test]
fn a_line_and_a_released_step_name_the_same_call() {
    let [by_line, by_name] = ["line:4", "local-commit"].map(|step| {
        run(
            IN_MEMORY,
            &format!(
                "fault = [{{ kind = 'crash', node = 'orders', after = '{step}', for = '1s' }}]"
            ),
        )
    });
    assert_eq!(broken(&by_line), ["no-loss A"]);
    assert_eq!(by_line, by_name);
}

#[test]
fn each_instance_has_fields_of_its_own() {
    let code = "
Set<String> seen = new HashSet<>();
void onMessage(Order order) {
    if (seen.add(order.getId())) stockMapper.deduct(order.getId());
}";
    let deductions = |instances: u32| {
        let settings = format!(
            "publish = 'outbox'\nbroker = 'rabbitmq'\nstock.instances = {instances}\n[[order]]\nresend_at = '9s'"
        );
        first(&run(code, &settings)).deductions
    };
    assert_eq!([deductions(1), deductions(2)], [1, 2]);
}

#[test]
fn a_check_knows_how_often_it_has_been_made() {
    let code = r#"
LocalTransactionState checkLocalTransaction(MessageExt msg) {
    return Integer.parseInt(msg.getUserProperty("TRANSACTION_CHECK_TIMES")) < 3 ? UNKNOW : COMMIT_MESSAGE;
}"#;
    let report = run(code, "fault = [{ kind = 'drop', message = 'end' }]");
    assert_eq!((first(&report).checks_ms.len(), first(&report).deductions), (3, 1));
}

#[test]
fn a_retry_status_brings_the_message_again_with_its_count() {
    let code = "
ConsumeConcurrentlyStatus consumeMessage(List<MessageExt> msgs, ConsumeConcurrentlyContext context) {
    if (msgs.get(0).getReconsumeTimes() < 2) return RECONSUME_LATER;
    stockMapper.deduct(msgs.get(0).getKeys());
    return CONSUME_SUCCESS;
}";
    let report = run(code, "");
    assert_eq!((first(&report).deliveries_ms.len(), first(&report).deductions), (3, 1));
}

#[test]
fn a_kafka_listener_gets_kafka_and_can_lose_what_it_acknowledges_early() {
    let code = r#"
@KafkaListener(topics = "orders")
void listen(Order order, Acknowledgment ack) {
    ack.acknowledge();
    stockMapper.deduct(order.getId());
}"#;
    assert_holds(&run(code, ""));
    assert_eq!(broken(&run(code, "fault = [{ kind = 'throw', step = 'line:4' }]")), ["no-loss A"]);
}

const CANCELS: &str = r#"
void onPayment(String id) { orderMapper.updateStatus(id, "unpaid", "paid"); }
void onTimeout(String id) { orderMapper.updateStatus(id, "unpaid", "cancelled"); }
void onRelease(String id) { stockMapper.giveBack(id); }"#;

#[test]
fn paying_cancelling_and_releasing_can_be_the_readers() {
    let report = run(CANCELS, "[[order]]\n[[order]]\npay_at = '1m'");
    assert_holds(&report);
    let orders: Vec<_> =
        report.orders().iter().map(|order| (order.status, order.returns)).collect();
    assert_eq!(orders, [("cancelled", 1), ("paid", 0)]);
    let twice = run(CANCELS, "fault = [{ kind = 'duplicate', message = 'release' }]");
    assert_eq!(broken(&twice), ["no-surplus A", "stock-returned A"]);
}

#[test]
fn a_guarantee_is_judged_for_each_order_and_searched_for() {
    let code = r#"
void onMessage(Order order) {
    stockMapper.deduct(order.getId());
    pointsMapper.insertIgnore(order.getId());
}

@Guarantee
boolean pointsFollowStock(String id) {
    return pointsMapper.exists(id) == (stockMapper.deducted(id) == 1);
}"#;
    assert_holds(&run(code, ""));
    let report = run(
        code,
        "fault = [{ kind = 'throw', step = 'line:3', order = 'B' }]\n[[order]]\n[[order]]",
    );
    assert_eq!(broken(&report), ["no-duplicate B", "pointsFollowStock B"]);
    let mut search = search::start(&read(&with_code(code, "")), 1);
    while !search.is_over() {
        search.advance(u32::MAX);
    }
    let promises = search.report().promises;
    let (_, verdict) =
        promises.iter().find(|(promise, _)| promise.name() == "pointsFollowStock").unwrap();
    assert_eq!(verdict.failure().unwrap().faults, 1);
}

#[test]
fn an_entry_point_that_the_design_never_calls_is_warned_of() {
    let text = with_code(IN_MEMORY, "publish = 'outbox'");
    let warnings = language::warnings(&read(&text), &text).listed;
    assert!(
        matches!(&warnings[0].reason, Reason::NeverCalled(method) if method == "executeLocalTransaction")
    );
    let text = with_code(IN_MEMORY, "");
    assert!(language::warnings(&read(&text), &text).listed.is_empty());
}

#[test]
fn a_listener_that_cannot_deduct_is_warned_of() {
    let text = with_code("void onMessage(Order order) { log.info(\"got it\"); }", "");
    let warnings = language::warnings(&read(&text), &text).listed;
    assert!(matches!(warnings[0].reason, Reason::NeverDeducts(_)));
}

#[test]
fn calls_may_be_written_with_or_without_quotes_and_are_written_back() {
    let code = "
@Autowired InventoryService inventoryService;
void onMessage(Order order) { inventoryService.reduce(order.getSkuId(), order.getCount()); }";
    let quoted =
        read(&with_code(code, "[calls]\n\"inventoryService.reduce\" = 'stockMapper.deduct'"));
    assert_eq!(
        quoted,
        read(&with_code(code, "[calls]\ninventoryService.reduce = 'stockMapper.deduct'"))
    );
    assert_eq!(read(&language::write(&quoted)), quoted);
    assert_eq!(first(&halfwheel_shop::report(&quoted)).deductions, 1);

    let problem = language::read(&with_code(code, "")).unwrap_err();
    assert_eq!(
        (problem.key, problem.code_line, problem.place.unwrap().line),
        ("mistake.unread", Some(2), 3)
    );
}
