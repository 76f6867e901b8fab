use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Ctx, Input, Loss, Node};
use halfwheel_sim::time::SECOND;
use halfwheel_systems::timers::{Event, Geometry, Threads, Wheel, WheelType};

use crate::support::{blueprint, run};

/// Arms one timer of 45 s as it starts.
#[derive(Clone, Hash)]
struct Reminder(Wheel);

impl Node for Reminder {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if let Input::Start = input {
            self.0.start(ctx);
            self.0.add(ctx, EntityId(0), 45_000);
        }
        while self.0.fire(ctx).is_some() {}
        ctx.alarm("wheel", self.0.next_wake());
    }

    fn crash(&mut self, _: Loss) {
        self.0.clear();
    }
}

#[test]
fn a_wheel_reports_each_fall_of_remaining_rounds_and_then_the_firing() {
    let (mut blueprint, roles) = blueprint::<Event>();
    let geometry =
        Geometry { kind: WheelType::Textbook, tick: SECOND, buckets: 20, threads: Threads::Worker };
    blueprint.add(roles.site, Reminder(Wheel::new(geometry)));
    let journal = run::<Event>(blueprint);
    let summary = journal.events.iter().map(|(_, event)| match event {
        Event::Placed { placement, .. } => {
            format!("bucket {} with {} rounds", placement.bucket, placement.rounds)
        }
        Event::Passed { rounds, .. } => format!("{rounds} left"),
        Event::Fired { due, late_by, .. } => format!("fired at {}", due + late_by),
        Event::Added { .. } | Event::Cancelled { .. } => "unexpected".into(),
    });
    assert_eq!(
        summary.collect::<Vec<_>>(),
        ["bucket 5 with 2 rounds", "1 left", "0 left", "fired at 45000"]
    );
}
