//! What a healthy order costs.

use halfwheel_shop::cost::{Cost, measure};

use crate::support::read;

#[test]
fn a_half_message_takes_five_messages_and_locks_its_row_for_the_local_transaction() {
    // The messages are half, half-ack, end, deliver and ack. The rows are the order, the stock and
    // its log. The lock lasts for 50 ms of work and a round trip.
    assert_eq!(measure(&read("")), Cost { messages: 5, rows_written: 3, locked: 60 });
    assert_eq!(measure(&read("order = [{ takes = '2s' }]")).locked, 2_010);
}

#[test]
fn an_outbox_row_is_written_twice_and_a_rollback_writes_nothing() {
    assert_eq!(measure(&read("publish = 'outbox'")).rows_written, 5);
    assert_eq!(measure(&read("order = [{ local = 'rollback' }]")).rows_written, 0);
}
