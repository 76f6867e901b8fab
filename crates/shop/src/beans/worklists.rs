//! `outboxRepository`, `releaseRepository` and `stockClient`: the beans of the two built-in jobs,
//! each of which works through a batch of rows that its node keeps.

use halfwheel_java::Reply;
use halfwheel_systems::database::Row;

use super::sql;
use crate::java::{Call, Native, Start, nothing, reply};
use crate::model::local::ORDERS_DB;
use crate::outbox::relay;
use crate::outbox::{self, RelayOperation};
use crate::role;
use crate::settings::outbox::{is_used, polls};
use crate::settings::release::{Release, policy};
use crate::timeouts::release;

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.appendOutbox", |call| match call.turn_to_order(0) {
        _ if !is_used(call.scope.scenario()) => Start::needs("createOrder"),
        true => sql::start(call, ORDERS_DB, &["insert-outbox"]),
        false => call.no_such_order(0),
    })
    .act(|call| {
        let statement = outbox::append(call.scope.entity(), call.scope.scenario());
        sql::submit(
            call,
            ORDERS_DB,
            statement,
            halfwheel_systems::database::TransactionEnd::Commit,
            false,
        );
    })
    .then(|call| {
        sql::result(call);
        call.tell(call.key(true, ["java.appended"; 2]), ORDERS_DB);
        nothing()
    })
    .failed(sql::failed),
    Native::new("$Shop.selectOutbox", |call| {
        let is_relay = call.scope.me.role == role::RELAY && polls(call.scope.scenario());
        if is_relay && !call.state.has_rows { Start::Call(&[]) } else { Start::needs("relay()") }
    })
    .act(|call| relay::scan(call.scope))
    .then(|call| {
        call.state.has_rows = relay::take_batch(call.scope);
        reply(call.state.has_rows)
    })
    .failed(sql::failed),
    Native::new("$Shop.claim", |call| start_on_row(call, &["claim"]))
        .act(|call| update_row(call, RelayOperation::Claim))
        .then(|call| reply(relay::tell_claim(call.scope)))
        .failed(sql::failed),
    Native::new("$Shop.markSent", |call| start_on_row(call, &["mark-sent"]))
        .act(|call| update_row(call, RelayOperation::MarkSent))
        .then(|call| tell_marked(call, "java.marked-sent"))
        .failed(sql::failed),
    Native::new("$Shop.recordFailure", |call| start_on_row(call, &[]))
        .act(|call| update_row(call, RelayOperation::RecordFailure))
        .then(|call| tell_marked(call, "outbox.retry-later"))
        .failed(sql::failed),
    Native::new("$Shop.nextRow", |call| {
        let row = match call.scope.me.role {
            _ if !call.state.has_rows => None,
            role::RELAY => relay::batch(call.scope).advance(),
            _ => release::retries(call.scope).advance(),
        };
        Start::Reply(turn_to(call, row))
    }),
    Native::new("$Shop.selectReleases", |call| {
        let is_sender = call.scope.me.role == role::TIMEOUTS && !call.state.has_rows;
        if is_sender { start_on_releases(call, &[]) } else { Start::needs("resendReleases()") }
    })
    .act(|call| release::scan(call.scope))
    .then(|call| {
        let first = release::take_batch(call.scope);
        turn_to(call, first)
    })
    .failed(sql::failed),
    Native::new("$Shop.markReleased", |call| {
        if call.turn_to_order(0) {
            start_on_releases(call, &["mark-released"])
        } else {
            call.no_such_order(0)
        }
    })
    .act(|call| sql::write(call, ORDERS_DB, release::deletion(call.scope.entity())))
    .then(|call| {
        sql::result(call);
        call.scope.note("release.marked").toward(ORDERS_DB);
        nothing()
    })
    .failed(sql::failed),
    Native::new("$Shop.release", |call| match call.turn_to_order(0) {
        _ if policy(call.scope.scenario()) == Release::Never => Start::needs("timeouts.release"),
        true => Start::Call(&[]),
        false => call.no_such_order(0),
    })
    .act(|call| {
        let waits = call.flag(1);
        let key =
            call.mark().yes.unwrap_or(if waits { "release.sent" } else { "release.sent-once" });
        release::send(call.scope, waits).tell(key);
    }),
];

fn start_on_row(call: &mut Call, aliases: &'static [&'static str]) -> Start {
    if call.scope.me.role != role::RELAY || !call.state.has_rows {
        return Start::needs("outboxRepository.selectDue()");
    }
    sql::start(call, ORDERS_DB, aliases)
}

fn start_on_releases(call: &mut Call, aliases: &'static [&'static str]) -> Start {
    if policy(call.scope.scenario()) != Release::Retried {
        return Start::needs("timeouts.release = \"retried\"");
    }
    sql::start(call, ORDERS_DB, aliases)
}

fn update_row(call: &mut Call, operation: fn(u64) -> RelayOperation) {
    let statement = relay::statement_on_row(call.scope, operation);
    sql::write(call, ORDERS_DB, statement);
}

fn tell_marked(call: &mut Call, own: &'static str) -> Reply {
    sql::result(call);
    relay::tell_marked(call.scope, call.mark().yes.unwrap_or(own));
    nothing()
}

fn turn_to(call: &mut Call, row: Option<Row>) -> Reply {
    call.state.has_rows = row.is_some();
    call.scope.set_entity(row.and_then(|row| row.entity));
    reply(row.is_some())
}
