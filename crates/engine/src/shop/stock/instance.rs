//! One process of the stock service: a broker's client, and around it what is the same for every broker.

use super::scaling::{self, SCALE, Scaled};
use super::{INSTANCES, consume_log, has_ladder, ladder};
use crate::cast::Role;
use crate::kernel::{Ctx, Finished, Input, Loss, Node, Peek};
use crate::scenario::action::{self, Action};
use crate::scenario::common::MOST_INSTANCES;
use crate::scenario::{Entry, Value};
use crate::shop::{Shop, release};
use crate::time::Millis;
use crate::view::{Gauge, NodeView};

#[derive(Clone, Hash)]
struct Instance<Client>(Client);

/// Adds every instance that the run will ever have.
pub fn add_instances<N: Node + Clone + std::hash::Hash>(shop: &mut Shop, consumer: impl Fn(u32) -> N) {
    let scenario = shop.scenario;
    let most = scaling::timetable(scenario).iter().fold(scenario.get(&INSTANCES), |most, (_, count)| most.max(*count));
    for instance in 0..most {
        let node = shop.blueprint.add(Role::Stock, Instance(consumer(instance))).id;
        scaling::schedule(scenario, &mut shop.blueprint, node);
    }
}

fn obey_operator(input: Input, ctx: &mut Ctx) {
    if let Some(scaled) = Scaled::of(input) {
        ctx.tell(if scaled == Scaled::Out { "stock.scaled-out" } else { "stock.scaled-in" });
    } else if let Some(action) = Action::named("replay", input)
        && has_ladder(ctx.scenario())
        && ctx.first_up(Role::Stock) == Some(ctx.me)
    {
        ladder::replay(action, ctx);
    }
}

/// What belongs to the service as a whole is shown by its first instance.
fn show_service(view: &mut NodeView, peek: &Peek) {
    if has_ladder(peek.scenario()) {
        ladder::show(view, peek);
    }
    view.panels.extend(consume_log::panel(peek));
    let running = i64::from(scaling::count_at(peek.scenario(), peek.now));
    for (key, count) in [("action.scale-out", running + 1), ("action.scale-in", running - 1)] {
        if (1..=MOST_INSTANCES).contains(&count) {
            let scale = Entry::default().with(&action::DO, Value::Text(SCALE.into()));
            view.gauges.push(Gauge::Offer { key, action: scale.with(&action::INSTANCES, Value::Number(count)) });
        }
    }
}

impl<Client: Node + std::hash::Hash> Node for Instance<Client> {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        obey_operator(input, ctx);
        release::receive(input, ctx);
        self.0.handle(input, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        self.0.crash(loss);
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.0.finished(finished, ctx);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        self.0.next_work_at(job, peek)
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        self.0.show(view, peek);
        if peek.me.instance == 0 {
            show_service(view, peek);
        }
    }

    fn inner(&mut self) -> Option<&mut dyn Node> {
        Some(&mut self.0)
    }
}
