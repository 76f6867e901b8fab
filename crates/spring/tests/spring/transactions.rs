//! `@Transactional` and the template, with Spring's traps.

use halfwheel_java::Stop;

use crate::mock::Shop;

const COMMITTED: &str = "begin() deduct() commit()";
const ROLLED_BACK: &str = "begin() deduct() rollBack()";

fn calls(source: &str) -> String {
    Shop::of(source).calls_of("onMessage")
}

fn ending(annotation: &str, statement: &str) -> String {
    calls(&format!(
        "{annotation} void onMessage(Order order) throws Exception {{ stockMapper.deduct(order); {statement} }}"
    ))
}

#[test]
fn the_exception_decides_between_commit_and_rollback() {
    let (unchecked, checked) = ("throw new IllegalStateException();", "throw new IOException();");
    assert_eq!(ending("", unchecked), "deduct()");
    assert_eq!(ending("@Transactional", ""), COMMITTED);
    assert_eq!(ending("@Transactional", unchecked), ROLLED_BACK);
    assert_eq!(ending("@Transactional", checked), COMMITTED);
    assert_eq!(ending("@Transactional(rollbackFor = Exception.class)", checked), ROLLED_BACK);
    assert_eq!(
        ending("@Transactional(noRollbackFor = IllegalStateException.class)", unchecked),
        COMMITTED
    );
    assert_eq!(
        ending("@Transactional", &format!("try {{ {unchecked} }} catch (Exception e) {{}}")),
        COMMITTED
    );
    let marked = "TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();";
    assert_eq!(ending("@Transactional", marked), ROLLED_BACK);
}

#[test]
fn only_a_call_through_the_bean_begins_a_transaction() {
    let through = |receiver: &str, modifier: &str| {
        calls(&format!(
            "class Stock {{
                @Autowired Stock self;
                void onMessage(Order order) {{ {receiver}deduct(order); }}
                @Transactional {modifier} void deduct(Order order) {{ stockMapper.deduct(order); }}
            }}"
        ))
    };
    assert_eq!(through("self.", "public"), COMMITTED);
    assert_eq!(through("this.", "public"), "deduct()");
    assert_eq!(through("", "public"), "deduct()");
    assert_eq!(through("self.", "private"), "deduct()");
}

fn catching_inner(annotation: &str) -> Shop {
    Shop::of(&format!(
        "class Outer {{
            @Autowired Inner inner;
            @Transactional void onMessage(Order order) {{
                stockMapper.deduct(order);
                try {{ inner.fail(); }} catch (RuntimeException e) {{}}
            }}
        }}
        @Service class Inner {{ {annotation} void fail() {{ throw new RuntimeException(); }} }}"
    ))
}

#[test]
fn a_failed_method_that_has_joined_dooms_the_transaction() {
    let mut shop = catching_inner("@Transactional");
    assert!(
        matches!(shop.run("onMessage"), Stop::Threw { class, .. } if class == "UnexpectedRollbackException")
    );
    assert_eq!(shop.deducted(), 0);
    let mut shop = catching_inner("@Transactional(propagation = Propagation.REQUIRES_NEW)");
    assert_eq!(shop.calls_of("onMessage"), "begin() deduct() begin() rollBack() commit()");
}

#[test]
fn a_callback_runs_after_a_commit_and_not_after_a_failed_one() {
    let source = "void onMessage(Order order) {
        transactionTemplate.executeWithoutResult(status ->
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                public void afterCommit() { rocketMQTemplate.syncSend(\"DONE\", order); }
            }));
    }";
    let mut shop = Shop::of(source);
    assert_eq!(shop.calls_of("onMessage"), "begin() commit() send(DONE)");
    shop.failing = "commit";
    assert_eq!(shop.calls_of("onMessage"), "begin() commit() rollBack()");
}
