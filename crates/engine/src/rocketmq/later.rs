//! Messages that a producer asks to have delivered later, by level or by timer.

use super::producer::SEND_TIMEOUT;
use super::route::master;
use super::settings::DELAY_LEVELS;
use super::store::{Queue, Stored};
use super::timer_wheel::TimerWheel;
use super::wire::ToBroker;
use super::{Broker, retention, timer};
use crate::cast::{NodeId, Role};
use crate::collections::Map;
use crate::kernel::{Caller, Ctx, Message, Scope, Unkeyed};
use crate::scenario::{Part, Refusal, Scenario};
use crate::shop::brokers::Letter;
use crate::shop::settings::{BROKER, Delay};
use crate::shop::timeouts::settings::waits_by;
use crate::trace::{Arg, Telling};

#[derive(Clone, Copy, Hash)]
pub enum Later {
    /// `setDelayTimeLevel`
    Level(i64),
    /// `setDeliverTimeMs`, which the broker compares with its own clock.
    At(i64),
}

/// The reply to a send: false for `WHEEL_TIMER_MSG_ILLEGAL`.
#[derive(Clone, Copy, Hash)]
pub struct Accepted(pub bool);

#[derive(Clone, Default, Hash)]
pub(super) struct DelayFiles {
    pub wheel: TimerWheel,
    /// The log files that were closed by this time have been deleted.
    pub deleted_until: Option<i64>,
    /// For the story: the delayed records that have gone out before.
    released: Unkeyed<Map<(Queue, u32), ()>>,
}

pub static PART: Part = Part {
    settings: &[
        &timer::PRECISION.spec,
        &timer::MAX_DELAY.spec,
        &timer::ROLL_WINDOW.spec,
        &timer::RECALL.spec,
        &retention::LOG_KEPT.spec,
        &retention::FILE_FILLS_IN.spec,
        &retention::DELETE_WHEN.spec,
    ],
    actions: &["recall"],
    check,
    ..Part::EMPTY
};

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if waits_by(scenario, Delay::TimerMessage) && !super::settings::is_version_5(scenario) {
        return Err(Refusal::new("problem.timer-message-needs-5", &BROKER.spec));
    }
    Ok(())
}

/// Sends the local [`Letter`], and replies with [`Accepted`].
pub fn send_later<'s>(scope: &'s mut Scope, broker: NodeId, later: Later) -> Telling<'s> {
    scope.call(
        Message::new("send", master(broker.role, scope), ToBroker::SendLater(scope.var(), later)),
        Some(SEND_TIMEOUT),
    )
}

impl Broker {
    /// Whether this broker is the delay store, and this is how it holds timeouts.
    pub(super) fn waits_by(&self, mechanism: Delay, scenario: &Scenario) -> bool {
        self.group.consumers == Role::Timeouts && waits_by(scenario, mechanism)
    }

    pub(super) fn start_delays(&mut self, ctx: &mut Ctx) {
        if self.group.consumers == Role::Timeouts {
            retention::start(ctx);
        }
        if self.waits_by(Delay::TimerMessage, ctx.scenario()) {
            self.start_timers(ctx);
        }
    }

    pub(super) fn accept_later(&mut self, letter: Letter, later: Later, caller: Caller, ctx: &mut Ctx) {
        let message = Stored::new(letter, self.choose_queue(ctx.scenario()));
        let accepted = match later {
            Later::Level(level @ 1..) => {
                self.accept_level(level as u32, message, ctx);
                true
            }
            Later::At(target) if target > ctx.wall() => self.accept_timer(message, target, ctx),
            _ => {
                ctx.tell("later.no-delay");
                self.put(message.bound_for, message, ctx);
                true
            }
        };
        let reply = caller.reply("send-ack", Accepted(accepted));
        if accepted {
            self.acknowledge(reply, ctx)
        } else {
            ctx.send(reply)
        };
    }

    fn accept_level(&mut self, level: u32, message: Stored, ctx: &mut Ctx) {
        let (wait, highest) = (self.put_at_level(level, message, ctx), ctx.get(&DELAY_LEVELS).len() as u32);
        let told = ctx.tell(if level > highest { "level.clamped" } else { "level.stored" });
        told.with("level", level).with("highest", highest).with("queue", level - 1).with("wait", Arg::duration(wait));
    }

    /// Copies a delayed record to its real topic. `keys` tell the first time and a repeat.
    pub(super) fn release(&mut self, queue: Queue, offset: u32, keys: [&'static str; 2], ctx: &mut Ctx) {
        let Some(message) = self.read_delayed(queue, offset, ctx).map(|record| record.message()) else { return };
        if message.retries > 0 {
            ctx.note("rocketmq.level-due");
        } else {
            ctx.tell(keys[usize::from(self.disk.delays.released.insert((queue, offset), ()).is_some())]);
        }
        self.put(message.bound_for, message, ctx);
    }
}
