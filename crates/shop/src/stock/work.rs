//! The work that comes before a deduction: looking the order up, the email, and the time it takes.

use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{QueryResult, Read};

use crate::checker::ShopChecker;
use crate::model::facts::Fact;
use crate::model::local::ORDERS_DB;
use crate::model::tables::ORDERS;
use crate::role;
use crate::settings::stock::{EMAIL, LOOK_UP, TAKES};

const NO_SUCH_ORDER: Exception = Exception("exception.no-such-order");

pub static PREPARE: Routine = Routine {
    name: "prepare-order",
    steps: &[
        Step::plain("look-up", |scope| {
            if scope.get(&LOOK_UP) {
                scope.run(&LOOK_UP_ORDER);
            }
        }),
        Step::plain("email", |scope| {
            if scope.get(&EMAIL) {
                scope.run(&SEND_EMAIL);
            }
        }),
        Step::plain("work", |scope| scope.sleep(scope.get(&TAKES))),
    ],
};

pub(super) static LOOK_UP_ORDER: Routine = Routine {
    name: "look-up-order",
    steps: &[Step::new("look-up", |scope| {
        let read = Read(&ORDERS, scope.entity().key());
        database::query(scope, ORDERS_DB, read);
    })
    .then(|scope| {
        if scope.reply::<QueryResult>().row().is_none() {
            scope.tell("stock.no-such-order").toward(ORDERS_DB);
            scope.throw(NO_SUCH_ORDER);
        }
    })],
};

pub(super) static SEND_EMAIL: Routine = Routine {
    name: "send-email",
    steps: &[Step::new("email", |scope| {
        if scope.me.role != role::STOCK {
            scope.tell("stock.emailed");
            return;
        }
        let is_repeat = scope
            .checker::<ShopChecker>()
            .is_some_and(|checker| checker.history().of(scope.entity()).emails > 0);
        scope.tell(if is_repeat { "stock.emailed-again" } else { "stock.emailed" });
        Fact::Emailed.of(scope.entity(), scope);
    })],
};
