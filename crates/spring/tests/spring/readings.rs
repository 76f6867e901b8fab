//! `[calls]`: what is asked about, what is proposed, and what a reading does.

use halfwheel_java::Stop;
use halfwheel_spring::{MistakeKind, compile, readings};

use crate::mistakes;
use crate::mock::{Shop, pairs};

fn proposals(source: &str) -> Vec<String> {
    let calls = compile(source, &[]).foreign_calls;
    calls.iter().map(|call| format!("{} = {}", call.name, call.reading)).collect()
}

fn consumer(body: &str) -> String {
    format!(
        "void onMessage(MessageExt msg) {{\nEvent event = JSON.parseObject(msg.getBody(), Event.class);\n{body}\n}}"
    )
}

fn reading(source: &str, calls: &[(&str, &str)]) -> Shop {
    let mut shop = Shop::new(compile(source, &pairs(calls)).unit.unwrap());
    shop.start();
    shop
}

#[test]
fn an_unread_call_is_refused_with_the_line_to_add() {
    let compilation =
        compile(&consumer("log.info(\"taken\"); inventoryService.reduce(event);"), &[]);
    let mistakes = compilation.unit.unwrap_err();
    let arguments = vec![
        ("call", "inventoryService.reduce".to_owned()),
        ("proposal", "stockMapper.deduct".to_owned()),
    ];
    assert_eq!(
        (mistakes.len(), mistakes[0].line, mistakes[0].text()),
        (1, 3, ("mistake.unread", arguments))
    );
}

#[test]
fn the_readers_reading_wins_and_a_wrong_one_is_refused() {
    let source = consumer("inventoryService.reduce(event);");
    let calls_as =
        |chosen| reading(&source, &[("inventoryService.reduce", chosen)]).calls_of("onMessage");
    assert_eq!(calls_as("stockMapper.giveBack"), "giveBack(A)");
    assert_eq!(calls_as("remote"), "remote(inventoryService.reduce)");
    assert_eq!(calls_as("nothing"), "");
    let mistakes =
        compile(&source, &pairs(&[("inventoryService.reduce", "stock.burn")])).unit.unwrap_err();
    assert!(matches!(mistakes[0].kind, MistakeKind::BadReading { .. }));
}

#[test]
fn every_reading_runs_whatever_its_result_is_used_as() {
    let of_tables = readings::TABLE_METHODS.map(|method| format!("seenMapper.{method}"));
    let uses = "boolean a = #; int b = #; Long c = #; String d = #; Row e = #; List<Row> f = #; #.isPresent(); #;";
    let guarded: String = uses
        .split_inclusive(';')
        .map(|each| format!("try {{ {each} }} catch (DuplicateKeyException x) {{}}"))
        .collect();
    let source = consumer(&guarded.replace('#', "other.call(msg.getKeys())"));
    for chosen in readings::FIXED.into_iter().chain(of_tables.iter().map(String::as_str)) {
        let source = source.replace(
            "other.call(msg.getKeys())",
            if chosen.ends_with("Status") {
                "other.call(msg.getKeys(), \"paid\")"
            } else {
                "other.call(msg.getKeys())"
            },
        );
        let stop = reading(&source, &[("other.call", chosen)]).run("onMessage");
        assert!(matches!(stop, Stop::Returned(_)), "{chosen}: {stop:?}");
    }
}

#[test]
fn a_consumers_main_change_is_the_deduction() {
    let body = "smsService.send(event); couponService.issue(event); orderProducer.send(event); Metrics.count(1);";
    let expected = [
        "Metrics.count = nothing",
        "couponService.issue = stockMapper.deduct",
        "orderProducer.send = remote",
        "smsService.send = remote",
    ];
    assert_eq!(proposals(&consumer(body)), expected);
    assert_eq!(
        proposals(&consumer("stockMapper.deduct(event); couponService.issue(event);")),
        ["couponService.issue = remote"]
    );
    let mut shop = Shop::of(&consumer("pointService.addIdempotently(event);"));
    shop.run("onMessage");
    shop.run("onMessage");
    assert_eq!(shop.deducted(), 1);
}

#[test]
fn a_check_back_finds_what_the_local_transaction_has_written() {
    for lookup in [
        "transferLogDao.countByTxNo(id) > 0",
        "transactionLogMapper.selectById(id) != null",
        "bankService.find(id).isPresent()",
    ] {
        let mut shop = Shop::of(&format!(
            "LocalTransactionState executeLocalTransaction(Message msg, Object arg) {{
                bankService.debitAccount((Transfer) arg, msg.getTransactionId());
                return COMMIT_MESSAGE;
            }}
            LocalTransactionState checkLocalTransaction(MessageExt msg) {{
                String id = msg.getTransactionId();
                return {lookup} ? COMMIT_MESSAGE : ROLLBACK_MESSAGE;
            }}"
        ));
        assert_eq!(shop.run("checkLocalTransaction"), Stop::Returned(1.into()), "{lookup}");
        assert_eq!(shop.send_half_message(), "sendHalf(ORDER_TOPIC) insertOrder(A) end(0)");
        assert_eq!(shop.run("checkLocalTransaction"), Stop::Returned(0.into()), "{lookup}");
    }
}

#[test]
fn a_table_that_is_only_updated_holds_the_stock() {
    let source = consumer(
        "Sku sku = skuMapper.selectById(event.getSkuId()); skuMapper.update(sku, sku.getStock() - 1);",
    );
    assert_eq!(Shop::of(&source).calls_of("onMessage"), "remote(skuMapper.selectById) deduct()");
}

#[test]
fn a_test_for_a_duplicate_keeps_the_key_that_the_code_chose() {
    let deduplicated = |key: &str| {
        let body = format!(
            "if (processedRepository.existsById({key})) return;
            stockService.reserve(event);
            processedRepository.save(new Processed(\"PAYMENT\", {key}));"
        );
        let mut shop = Shop::of(&consumer(&body));
        [shop.calls_of("onMessage"), shop.calls_of("onMessage")].join(" | ")
    };
    assert_eq!(
        deduplicated("event.orderId()"),
        "select(processed, A) deduct() insert(processed, A) | select(processed, A)"
    );
    assert_eq!(
        deduplicated("msg.getMsgId()"),
        "select(processed, A#1) deduct() insert(processed, A#1) | select(processed, A#1)"
    );
}

#[test]
fn a_lookup_that_stops_a_consumer_asks_whether_it_has_done_its_work() {
    let body = "Product product = productService.getProduct(event.getProductId());
        if (product == null || product.getStock() < event.getQuantity()) return;
        Ticket earlier = ticketService.findTicket(event.getUserId());
        if (earlier != null) return;
        ticketService.issue(event);";
    let mut shop = Shop::of(&consumer(body));
    assert_eq!(
        shop.calls_of("onMessage"),
        "remote(productService.getProduct) deducted(A) deduct()"
    );
    assert_eq!(shop.calls_of("onMessage"), "remote(productService.getProduct) deducted(A)");
}

#[test]
fn redis_helpers_keep_their_keys() {
    let body =
        "if (!Boolean.TRUE.equals(redisUtil.setNx(keyOf(\"seen\", event.getId()), 1, 60))) return;
        redisTemplate.opsForSet().add(\"done\", event.getId());";
    let mut shop = reading(
        &consumer(body),
        &[
            ("keyOf", "nothing"),
            ("redisUtil.setNx", "redisTemplate.setIfAbsent"),
            ("redisTemplate.opsForSet", "nothing"),
            ("opsForSet().add", "redisTemplate.setIfAbsent"),
        ],
    );
    assert_eq!(shop.calls_of("onMessage"), "redisSet(seen:A) redisSet(done:A)");
    assert_eq!(shop.calls_of("onMessage"), "redisSet(seen:A)");
    let proposed = compile(&consumer(body), &[]).foreign_calls.into_iter().map(|call| call.reading);
    assert_eq!(
        Vec::from_iter(proposed),
        ["nothing", "redisTemplate.setIfAbsent", "redisTemplate.setIfAbsent", "nothing"]
    );
}

#[test]
fn a_property_that_decides_a_branch_needs_a_reading() {
    let branches = [
        ("if (\"PLACED\".equals(event.getType())) #", "event.getType = returns PLACED"),
        ("if (event.getState() == State.DONE) return; #", "event.getState = returns other"),
        ("int kind = event.getCode(); if (kind != 7) return; #", "event.getCode = returns 7"),
        (
            "switch (event.type()) { case CANCELLED -> {} case CREATED -> # }",
            "event.type = returns CREATED",
        ),
        (
            "JsonNode node = objectMapper.readTree(msg.getBody()); if (node.get(\"op\").asText().equals(\"add\")) #",
            "node.get(op) = returns add",
        ),
    ];
    for (branch, proposal) in branches {
        let source = consumer(&branch.replace('#', "stockMapper.deduct(event);"));
        assert_eq!(proposals(&source), [proposal]);
        assert_eq!(Shop::of(&source).calls_of("onMessage"), "deduct()", "{branch}");
    }
    for answered in [
        "\"paid\".equals(event.getStatus())",
        "\"A\".equals(event.getId())",
        "\"tag\".equals(msg.getTags())",
        "event.getVersion() == 1",
    ] {
        assert_eq!(proposals(&consumer(&format!("if ({answered}) return;"))), [""; 0]);
    }
}

#[test]
fn a_status_in_the_codes_own_words_follows_the_order() {
    let mut shop = Shop::of(
        "void createOrder(Order order) { orderMapper.insert(order); }
        void onPayment(String id) { orderMapper.updateStatus(id, \"paid\"); }
        void onTimeout(String id) { System.out.print(orderMapper.selectById(id).getStatus() == Status.PAID); }",
    );
    for method in ["createOrder", "onTimeout", "onPayment", "onTimeout"] {
        shop.run(method);
    }
    assert_eq!(shop.printed, "falsetrue");
}

#[test]
fn nothing_unknown_is_skipped_in_silence() {
    let unread = |call: &str, proposal: &str| MistakeKind::Unread {
        call: call.to_owned(),
        proposal: proposal.to_owned(),
    };
    assert_eq!(
        mistakes("@Idempotent\nvoid onMessage(Order order) {}"),
        [(1, unread("@Idempotent", "nothing"))]
    );
    let setting = "@Value(\"${retry.times}\") int most;\nvoid onMessage(Order order) {}";
    assert_eq!(mistakes(setting), [(1, unread("Configuration.retry.times", "returns 3"))]);
    let wrapped = consumer("guard.once(event, () -> stockMapper.deduct(event));");
    assert_eq!(mistakes(&wrapped), [(3, MistakeKind::TakesLambda("guard.once".to_owned()))]);
    let chained = consumer("wrap(stockMapper.deduct(event)).finish();");
    assert_eq!(
        reading(&chained, &[("wrap", "nothing"), ("wrap().finish", "nothing")])
            .calls_of("onMessage"),
        "deduct()"
    );
}
