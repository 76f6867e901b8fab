use halfwheel_sim::kernel::Ending;
use halfwheel_sim::time::MINUTE;

use super::{run, with_code};
use crate::support::{assert_holds, first, read};

const OUTBOX: &str = r#"
@Transactional
public void createOrder(Order order) {
    orderMapper.insert(order);
    outboxMapper.insert(order.getId(), "NEW");
}

@Scheduled(fixedDelay = 1000)
public void sweep() {
    for (String id : outboxMapper.selectByValue("NEW")) {
        rocketMQTemplate.syncSend("ORDER_TOPIC", id);
        outboxMapper.update(id, "SENT");
    }
}"#;

#[test]
fn an_idle_job_is_parked_until_what_it_reads_changes() {
    let text = with_code(OUTBOX, "[[order]]\nat = '10d'");
    let mut world = halfwheel_shop::world(&read(&text));
    assert_eq!(world.run(&mut Default::default()), Ending::Quiet);
    assert!(world.turns() < 200, "{}", world.turns());
    assert_eq!(first(&halfwheel_shop::report(&read(&text))).deductions, 1);
}

#[test]
fn a_job_comes_back_after_a_crash() {
    let report =
        run(OUTBOX, "fault = [{ kind = 'crash', node = 'orders', after = 'line:10', for = '5s' }]");
    assert_eq!(first(&report).deductions, 2);
}

#[test]
fn a_job_that_polls_a_replica_repeats_its_work_for_the_length_of_the_lag() {
    let deliveries = first(&run(OUTBOX, "orders.replica_lag = '5s'")).deliveries_ms.len();
    assert!((5..=6).contains(&deliveries), "{deliveries}");
}

#[test]
fn a_job_that_waits_for_a_time_is_woken_then() {
    let code = r#"
@Transactional
public void createOrder(Order order) {
    orderMapper.insert(order);
    openMapper.insert(order.getId(), "OPEN");
    dueMapper.insert(order.getId(), System.currentTimeMillis() + 900_000);
}

@Scheduled(fixedRate = 1000)
public void cancelOverdue() {
    for (String id : openMapper.selectByValue("OPEN")) {
        long due = dueMapper.selectById(id);
        if (due <= System.currentTimeMillis()) {
            orderMapper.updateStatus(id, "unpaid", "cancelled");
            openMapper.deleteById(id);
        }
    }
}"#;
    let text = with_code(code, "publish = 'none'");
    let report = halfwheel_shop::report(&read(&text));
    assert_holds(&report);
    let cancelled = first(&report).cancelled_ms.unwrap();
    assert!((15 * MINUTE..15 * MINUTE + 1_100).contains(&cancelled), "{cancelled}");
    let mut world = halfwheel_shop::world(&read(&text));
    world.run(&mut Default::default());
    assert!(world.turns() < 100, "{}", world.turns());
}
