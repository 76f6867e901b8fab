//! Failures that need an exact instant or length, a payment or a second order.

use halfwheel_shop::promise::*;
use halfwheel_shop::settings::search::ANY_UP_TO;

use crate::search::{UNIQUE_KEY, assert_all_hold, failure_text, fewest, search};
use crate::support::{broken, run};

const ROLLS_BACK: &str = "orders.on_exception = 'rollback'\nstock.dedupe = 'unique-key'\n";
const LOOK_THEN_WRITE: &str = "stock.dedupe = 'look-then-write'\n";

#[test]
fn a_partition_can_lose_the_reply_to_a_commit() {
    assert_eq!(
        fewest(&search(&format!("{ROLLS_BACK}search.kinds = ['partition']"), 1), NO_LOSS),
        Some(1)
    );
    for at in 76..=80 {
        let fault = format!(
            "{{ kind = 'partition', between = ['orders', 'orders-db'], at = '{at}ms', for = '5s' }}"
        );
        assert_eq!(
            broken(&run(&format!("{ROLLS_BACK}fault = [{fault}]"))),
            ["no-loss A"],
            "at {at} ms"
        );
    }
}

#[test]
fn look_then_write_falls_to_a_duplicate_that_arrives_at_once() {
    assert_eq!(fewest(&search(LOOK_THEN_WRITE, 1), NO_DUPLICATE), Some(1));
    let listed =
        format!("{LOOK_THEN_WRITE}search = {{ kinds = ['duplicate'], durations = ['1m'] }}");
    assert!(failure_text(&search(&listed, 1), NO_DUPLICATE).contains("by = \"0s\""));
}

#[test]
fn a_delay_is_tried_at_the_length_that_meets_the_next_scan() {
    let found = search(&format!("{LOOK_THEN_WRITE}search.kinds = ['delay']"), 1);
    assert_eq!((fewest(&found, NO_DUPLICATE), found.bounds.any_up_to), (Some(1), Some(ANY_UP_TO)));
}

#[test]
fn a_list_of_lengths_is_used_as_it_is() {
    let found = search(
        &format!("{LOOK_THEN_WRITE}search = {{ kinds = ['delay'], durations = ['5s'] }}"),
        1,
    );
    assert_eq!((fewest(&found, NO_DUPLICATE), found.bounds.any_up_to), (None, None));
}

#[test]
fn a_payment_and_no_fault_break_an_unguarded_cancellation() {
    let found = search("delay = 'timer-message'\ntimeouts.guard = 'none'", 0);
    assert_eq!(fewest(&found, PAID_KEPT), Some(0));
    assert!(failure_text(&found, PAID_KEPT).contains("pay_at"));
}

#[test]
fn a_second_order_shows_that_a_cursor_skips_rows() {
    let found = search(&format!("{UNIQUE_KEY}publish = 'outbox'\noutbox.select = 'id-cursor'"), 1);
    assert_eq!(fewest(&found, NO_LOSS), Some(1));
    assert_eq!(failure_text(&found, NO_LOSS).matches("[[order]]").count(), 2);
}

#[test]
fn a_queue_with_no_back_off_still_gets_verdicts() {
    let found = search(&format!("{UNIQUE_KEY}delay = 'ttl-dlx'"), 1);
    assert_eq!(found.limit, None);
    assert_eq!(
        [NO_LOSS, NO_DUPLICATE, PAID_KEPT].map(|promise| fewest(&found, promise)),
        [None; 3]
    );
}

#[test]
fn only_a_retried_release_survives_one_fault() {
    let shop =
        format!("{UNIQUE_KEY}publish = 'outbox'\ndelay = 'db-polling'\ntimeouts.after = '10s'\n");
    assert_all_hold(&search(&shop, 1));
    assert_eq!(
        fewest(&search(&format!("{shop}timeouts.release = 'once'"), 1), STOCK_RETURNED),
        Some(1)
    );
}
