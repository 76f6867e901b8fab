//! One process of the stock service: a broker's client, and around it what is the same for every
//! broker.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Ctx, Finished, Input, Loss, Node, Peek};
use halfwheel_sim::time::Millis;
use halfwheel_sim::view::{Gauge, NodeView};
use halfwheel_systems::REPLAY;

use super::scaling::Scaled;
use super::{consume_log, ladder, release, scaling};
use crate::model::Shop;
use crate::role;
use crate::settings::action::SCALE;
use crate::settings::common::MAX_INSTANCES;
use crate::settings::consumer::Service;
use crate::settings::stock::{INSTANCES, has_ladder};

#[derive(Clone, Hash)]
struct Instance<Client>(Client);

/// Adds every instance that the run will ever have of each service. Only the stock service is scaled.
pub fn add_instances<N: Node + Clone + std::hash::Hash>(
    shop: &mut Shop,
    consumer: impl Fn(&Service, NodeId) -> N,
) {
    let timetable = scaling::timetable(shop.scenario);
    for service in &shop.services {
        let is_stock = service.role == role::STOCK;
        let counts = timetable.iter().filter(|_| is_stock).map(|(_, count)| *count);
        for instance in 0..counts.fold(service.settings.get(&INSTANCES), u32::max) {
            let node = service.role.instance(instance as u8);
            shop.blueprint.add(service.role, Instance(consumer(service, node)));
            if is_stock {
                scaling::schedule(shop.scenario, &mut shop.blueprint, node);
            }
        }
    }
}

fn obey_operator(input: Input, ctx: &mut Ctx) {
    if let Some(scaled) = Scaled::of(input) {
        ctx.tell(if scaled == Scaled::Out { "stock.scaled-out" } else { "stock.scaled-in" });
    } else if let Some(action) = input.action(REPLAY)
        && has_ladder(ctx.scenario())
        && ctx.first_up(ctx.me.role) == Some(ctx.me)
    {
        ladder::replay(action, ctx);
    }
}

/// What belongs to the service as a whole is shown by its first instance.
fn show_service(view: &mut NodeView, peek: &Peek) {
    if has_ladder(peek.scenario()) {
        ladder::show(view, peek);
    }
    if peek.me.role != role::STOCK {
        return;
    }
    view.panels.extend(consume_log::panel(peek));
    let running = i64::from(scaling::count_at(peek.scenario(), peek.now));
    for (key, count) in [("action.scale-out", running + 1), ("action.scale-in", running - 1)] {
        if (1..=MAX_INSTANCES).contains(&count) {
            let action = Action { instances: Some(count as u32), ..Action::new(SCALE) };
            view.gauges.push(Gauge::Offer { key, action });
        }
    }
}

impl<Client: Node + std::hash::Hash> Node for Instance<Client> {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        obey_operator(input, ctx);
        release::receive(input, ctx);
        let is_stopping = Scaled::of(input) == Some(Scaled::In);
        self.0.handle(if is_stopping { Input::Shutdown } else { input }, ctx);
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
