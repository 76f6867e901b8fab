//! The shop's order, read as the class that pasted code expects.

use halfwheel_java::{Reason, Stop};

use crate::mock::Shop;
use crate::printed;

fn shown(statements: &str, value: &str) -> String {
    printed(&format!("void onMessage(Event event) {{ {statements} System.out.print({value}); }}"))
}

#[test]
fn a_property_has_the_type_that_it_is_used_as() {
    assert_eq!(shown("long id = event.getOrderId();", "id"), "9000000001");
    assert_eq!(shown("String user = event.getUserId();", "user.length()"), "1");
    assert_eq!(shown("BigDecimal sum = event.getAmount();", "sum.add(sum)"), "2");
    assert_eq!(shown("", "event.getData().getCustomer().getOrderSn()"), "A");
    assert_eq!(
        shown(
            "int units = 0; for (Item item : event.getItems()) units += item.quantity();",
            "units"
        ),
        "1"
    );
    assert_eq!(shown("", "event.getCreatedAt().isAfter(Instant.now())"), "false");
}

#[test]
fn every_json_library_reads_the_body() {
    let readers = [
        "JSON.parseObject(body, Event.class).getOrderId()",
        "JSON.parseObject(JSON.parseObject(body).getString(\"change\"), Event.class).getTxNo()",
        "(String) objectMapper.readValue(body, new TypeReference<Map<String, Object>>() {}).get(\"orderNo\")",
        "objectMapper.readTree(body).path(\"payload\").get(\"orderId\").asText()",
        "gson.fromJson(body, Placed.class).orderId()",
    ];
    for reader in readers {
        let source = format!(
            "record Placed(String orderId, int quantity) {{}} void onMessage(String body) {{ System.out.print({reader}); }}"
        );
        assert_eq!(printed(&source), "A", "{reader}");
    }
}

#[test]
fn a_record_that_the_code_makes_has_only_what_was_set() {
    let made = "Row row = Row.builder().name(\"n\").build(); row.setUnits(2);";
    assert_eq!(shown(made, "row.getName() + row.getUnits() + row.getUserId()"), "n2null");
}

#[test]
fn a_method_that_is_no_accessor_is_not_taken_for_one() {
    let mut shop = Shop::of(
        "void onMessage(Event event) {\nList.of(event).forEach(each -> each.accept(1)); }",
    );
    assert_eq!(
        shop.run("onMessage"),
        Stop::Refused(Reason::UnknownCall("Order.accept".to_owned()).at(2))
    );
}

#[test]
fn an_id_finds_its_row_as_text_and_as_a_number() {
    let mut shop = Shop::of(
        "void onMessage(Event event) {
            Long number = event.getId();
            Integer small = event.getId();
            seenMapper.insert(number);
            seenMapper.exists(\"\" + number);
            seenMapper.exists(small);
        }",
    );
    assert_eq!(shop.calls_of("onMessage"), "insert(seen, A) select(seen, A) select(seen, A)");
}
