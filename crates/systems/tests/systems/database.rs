use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Locals, Routine, Step};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_systems::database;
use halfwheel_systems::database::{
    Database, DatabaseConfig, Event, Insert, QueryResult, Row, Table,
};

use crate::support::{App, Journal, Remark, blueprint, run, start_at};

static SLUGS: Table =
    Table { name: "slugs", title: "", columns: &[], show: |_, _| Vec::new(), on_commit: |_, _| {} };

/// Every run of it wants the same unique key, and holds its transaction open for a second.
static CLAIM_SLUG: Routine = Routine {
    name: "claim-slug",
    steps: &[
        Step::plain("insert", |scope| {
            let insert = Insert(&SLUGS, 1, Row::of(scope.entity(), 0));
            database::execute(scope, scope.var(), insert);
        })
        .then(|scope| {
            let remark =
                format!("{} inserted {}", scope.entity().0, scope.reply::<QueryResult>().count);
            scope.notify_checker(&Remark(remark));
        }),
        Step::plain("work", |scope| scope.sleep(SECOND)),
        Step::plain("commit", |scope| _ = database::commit(scope, scope.var())),
    ],
};

fn race(first_crashes: bool) -> Journal<Event> {
    let (mut blueprint, roles) = blueprint::<Event>();
    Database::install(&mut blueprint, roles.server, &[&SLUGS], DatabaseConfig::default());
    for key in [0, 1] {
        let node = blueprint.add(roles.site, App).id;
        start_at(
            &mut blueprint,
            100 * Millis::from(key),
            node,
            key,
            &CLAIM_SLUG,
            Locals::of(roles.server.first()),
        );
    }
    if first_crashes {
        blueprint.stop(roles.site.first(), 500, None);
    }
    run(blueprint)
}

#[test]
fn an_insert_waits_for_an_open_one_with_its_key_and_then_finds_a_duplicate() {
    let journal = race(false);
    assert_eq!(journal.remarks, ["0 inserted 1", "1 inserted 0"]);
    assert!(matches!(
        journal.events[0],
        (Some(EntityId(1)), Event::Blocked { table: "slugs", .. })
    ));
}

#[test]
fn a_crash_rolls_back_and_lets_the_waiting_insert_through() {
    let journal = race(true);
    assert_eq!(journal.remarks, ["0 inserted 1", "1 inserted 1"]);
    assert_eq!(journal.events[1..], [(Some(EntityId(1)), Event::Committed)]);
}
