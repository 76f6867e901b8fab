//! Which classes are beans, and what their fields get.

use halfwheel_spring::{Compilation, EntryKind, compile};

use crate::mock::Shop;
use crate::printed;

#[test]
fn a_bean_is_one_object_however_it_is_injected() {
    let source = "interface Counter { int next(); }
        @Service class Counting implements Counter { int count; public int next() { return ++count; } }
        @RequiredArgsConstructor class Listener {
            private final Counter byLombok;
            @Resource Counting byField;
            @PostConstruct void warm() { byField.next(); }
            void onMessage(Order order) { System.out.print(byLombok.next() + \" \" + byField.next()); }
        }";
    assert_eq!(printed(source), "2 3");
}

#[test]
fn fields_last_until_the_process_starts_again() {
    let mut shop = Shop::of(
        "Set<String> seen = new HashSet<>();
        void onMessage(Order order) { if (seen.add(order.getId())) stockMapper.deduct(order); }",
    );
    assert_eq!([shop.calls_of("onMessage"), shop.calls_of("onMessage")], ["deduct()", ""]);
    shop.start();
    assert_eq!(shop.calls_of("onMessage"), "deduct()");
}

#[test]
fn a_field_that_the_constructor_makes_is_left_alone() {
    let source = "class Listener {
        private final AtomicInteger count;
        Listener(@Value(\"${first:5}\") int first) { this.count = new AtomicInteger(first); }
        @Value(\"${stock.redis_ttl}\") Duration life;
        void onMessage(Order order) { System.out.print(count.get() + \" \" + life.toSeconds()); }
    }";
    assert_eq!(printed(source), "5 60");
}

#[test]
fn a_declared_field_of_a_known_name_or_type_is_the_shops_bean() {
    let mut shop = Shop::of(
        "@Autowired StringRedisTemplate redis; @Autowired ConsumeLogMapper consumeLogMapper;
        void onMessage(MessageExt msg) { redis.delete(\"k\"); consumeLogMapper.insert(msg.getMsgId()); }",
    );
    assert_eq!(shop.calls_of("onMessage"), "redisDelete(k) insert(consume_log, A#1)");
    let tables = &shop.unit.usage.tables;
    assert_eq!((tables.len(), &*tables[0].name, tables[0].writes), (1, "consume_log", true));
}

#[test]
fn nested_listeners_share_the_class_around_them() {
    let mut shop = Shop::of(
        "@Component class Outer {
            static final Map<String, Integer> STATES = new HashMap<>();
            int calls;
            private int count() { return ++calls; }
            class Inner { void onMessage(Order order) { STATES.put(order.getId(), count()); } }
            static class Other { void onRelease(String id) { System.out.print(STATES); } }
        }",
    );
    for method in ["onMessage", "onMessage", "onRelease"] {
        shop.run(method);
    }
    assert_eq!(shop.printed, "{A=2}");
}

#[test]
fn the_readers_classes_may_have_the_names_of_the_librarys() {
    let mut shop = Shop::of(
        "@Data class Order { Long orderId; int quantity; }
        class Message {}
        enum Verdict { COMMIT_MESSAGE }
        class Listener { void onMessage(Order order) { stockMapper.deduct(order); System.out.print(order); } }",
    );
    assert_eq!(shop.calls_of("onMessage"), "deduct()");
    assert_eq!(shop.printed, "Order(orderId=9000000001, quantity=1)");
    assert!(shop.send_half_message().ends_with("commit() end(0)"));
}

#[test]
fn a_unit_is_the_same_after_it_has_been_stored() {
    let compilation = compile("void onMessage(Order order) {\nstockMapper.deduct(order);\n}", &[]);
    let bytes = postcard::to_allocvec(&compilation).unwrap();
    let restored: Compilation = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(format!("{restored:?}"), format!("{compilation:?}"));
    assert!(matches!(restored.unit.unwrap().entries[0].kind, EntryKind::Consume(_)));
}

/// Every visitor downloads it.
#[test]
fn the_built_in_code_stays_small() {
    let bytes = postcard::to_allocvec(&compile("", &[]).unit.unwrap()).unwrap().len();
    assert!(bytes < 64 * 1024, "{bytes}");
}
