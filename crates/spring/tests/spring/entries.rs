//! Finding the entry points, and what they are given.

use halfwheel_java::Stop;
use halfwheel_spring::{Client, EntryKind, Listener, MistakeKind};

use crate::mistakes;
use crate::mock::Shop;

fn kinds(source: &str) -> Vec<EntryKind> {
    let entries = &Shop::of(source).unit.entries;
    entries.iter().filter(|entry| !entry.is_built_in()).map(|entry| entry.kind.clone()).collect()
}

#[test]
fn annotations_are_read_through_constants_and_placeholders() {
    let source =
        "@RocketMQMessageListener(topic = Names.TOPIC, consumerGroup = \"${group:points}\",
            selectorExpression = \"a || b\", consumeMode = ConsumeMode.ORDERLY)
        class Points {
            void onMessage(String body) {}
            @Scheduled(fixedRate = 2 * Names.PERIOD, timeUnit = TimeUnit.SECONDS) void sweep() {}
            @Scheduled(cron = \"0 0/5 * * * ?\") void report() {}
        }
        interface Names { String TOPIC = \"PAID\" + \"_TOPIC\"; int PERIOD = 3; }";
    let text = |text: &str| Some(text.to_owned());
    let listener = Listener {
        client: Client::Any,
        group: text("points"),
        topic: text("PAID_TOPIC"),
        tags: text("a || b"),
        is_orderly: true,
    };
    let job = |period, first_after| EntryKind::Job { period, first_after, waits_for_end: false };
    assert_eq!(kinds(source), [EntryKind::Consume(listener), job(6_000, 0), job(300_000, 300_000)]);
}

#[test]
fn a_listener_inside_main_keeps_the_variables_that_it_captures() {
    for (open, close) in [
        ("(MessageListenerConcurrently) (list, context) -> {", "}"),
        (
            "new MessageListenerConcurrently() { public ConsumeConcurrentlyStatus consumeMessage(List<MessageExt> list, ConsumeConcurrentlyContext context) {",
            "} }",
        ),
    ] {
        let mut shop = Shop::of(&format!(
            "class Consumer {{ public static void main(String[] arguments) {{
                AtomicInteger tries = new AtomicInteger();
                DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(\"group\");
                consumer.registerMessageListener({open}
                    return tries.incrementAndGet() < 2 ? RECONSUME_LATER : CONSUME_SUCCESS;
                {close});
                consumer.start();
            }} }}"
        ));
        assert!(matches!(shop.run("consumeMessage"), Stop::Threw { .. }));
        assert!(matches!(shop.run("consumeMessage"), Stop::Returned(_)));
    }
}

#[test]
fn each_clients_listener_gets_the_order_in_its_own_form() {
    let json = r#"{"id":"A","status":"unpaid"}"#;
    let listeners = [
        (
            "@KafkaListener void take(ConsumerRecord<String, String> it)",
            "it.key() + it.value()",
            &*format!("A{json}"),
        ),
        (
            "@KafkaListener void take(ConsumerRecord<String, Placed> it)",
            "it.value().getOrderNo()",
            "A",
        ),
        (
            "@KafkaListener void take(List<Placed> it, @Header(KafkaHeaders.RECEIVED_TOPIC) String topic)",
            "it.size() + topic",
            "1ORDER_TOPIC",
        ),
        ("@RabbitListener void take(Long it, Channel channel)", "it", "9000000001"),
        ("@RabbitListener void take(Map<String, Object> it)", "it.get(\"orderId\")", "A"),
        (
            "@RabbitListener void take(MessageView it)",
            "StandardCharsets.UTF_8.decode(it.getBody())",
            json,
        ),
    ];
    for (header, shown, expected) in listeners {
        let mut shop = Shop::of(&format!("{header} {{ System.out.print({shown}); }}"));
        assert!(matches!(shop.run("take"), Stop::Returned(_)), "{header}");
        assert_eq!(shop.printed, expected);
    }
}

#[test]
fn a_listener_for_other_events_is_left_out_only_when_asked() {
    let source = "@KafkaListener(topics = \"order-cancelled\") void undo(Order order) { stockMapper.giveBack(order); }
        @KafkaListener(topics = \"order-created\") void take(Order order) { stockMapper.deduct(order); }";
    let (call, proposal) = ("@KafkaListener(undo)".to_owned(), "nothing".to_owned());
    assert_eq!(mistakes(source), [(1, MistakeKind::Unread { call, proposal })]);
    assert_eq!(kinds(source).len(), 1);
    assert_eq!(Shop::of(source).calls_of("take"), "deduct()");
}

#[test]
fn what_cannot_be_an_entry_point_is_refused_on_its_line() {
    let name = str::to_owned;
    let listener = |class, topic| {
        format!(
            "@RocketMQMessageListener(topic = \"{topic}\", consumerGroup = \"{class}\") class {class} {{ void onMessage(Order order) {{}} }}\n"
        )
    };
    let sources = [
        ("void helper() {}", 1, MistakeKind::NoEntry),
        (
            "class A { void onTimeout(String id) {} }\nclass B { void onTimeout(String id) {} }",
            2,
            MistakeKind::Repeated(name("onTimeout")),
        ),
        (
            "\n@Scheduled(cron = \"0 0 3 * * ?\") void nightly() {}",
            2,
            MistakeKind::NotConstant(name("@Scheduled")),
        ),
        (
            "@Guarantee boolean kept(String id) { return f(id); }\nboolean f(String id) { return stockMapper.deduct(id) > 0; }",
            1,
            MistakeKind::GuaranteeWrites(name("kept")),
        ),
        (
            &(listener("A", "ORDER_TOPIC") + &listener("B", "OTHER")),
            2,
            MistakeKind::NothingSendsTo(name("OTHER")),
        ),
    ];
    for (source, line, kind) in sources {
        assert_eq!(mistakes(source), [(line, kind)]);
    }
}
