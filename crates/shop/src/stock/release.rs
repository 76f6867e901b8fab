//! The stock service's side of a release. It may come twice, or before the deduction.

use halfwheel_sim::kernel::{Caller, Ctx, Input, Locals, Routine, Step};
use halfwheel_spring::EntryKind;

use crate::java;

pub const REQUEST: &str = "release";
pub const ACK: &str = "release-ack";

/// Every design's stock service passes its inputs to this.
pub fn receive(input: Input, ctx: &mut Ctx) {
    if let Input::Message(message) = input
        && message.name == REQUEST
    {
        ctx.start(&RETURN_STOCK, Locals::of(message.caller()));
    }
}

/// Gives an order's stock back. A failure is not acknowledged.
static RETURN_STOCK: Routine = Routine {
    name: "return-stock",
    steps: &[
        Step::plain("onRelease", |scope| java::enter(scope, &EntryKind::Release)).catch("failed"),
        Step::plain("acknowledge", |scope| {
            let ack = scope.var::<Caller>().reply(ACK, ());
            scope.send(ack);
            scope.finish();
        }),
        Step::plain("failed", |scope| _ = scope.tell("release.failed")),
    ],
};
