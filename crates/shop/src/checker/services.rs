//! The services that consume orders, as the checker knows them.

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::scenario::Scenario;
use halfwheel_spring::Use;
use halfwheel_systems::database::Database;
use halfwheel_systems::rocketmq::TagFilter;

use crate::model::tables::EFFECTS;
use crate::model::tag_of;
use crate::role;
use crate::settings::consumer::Service;
use crate::settings::stock::tag_filters;
use crate::settings::{code, consumer};

/// A service is known by its index in `[[consumer]]`, and the stock service by none.
#[derive(Clone, Default)]
pub(super) struct Services {
    /// The stock service first.
    all: Arc<[Subscriber]>,
}

struct Subscriber {
    name: &'static str,
    /// What its instances subscribe to. A reader's listener that never deducts has none.
    filters: Vec<TagFilter>,
    /// A reader's producer chooses tags itself, so only an order's own tag excuses a reader's listener.
    has_own_listener: bool,
}

impl Subscriber {
    fn of(Service { role, name, settings }: &Service) -> Self {
        let deducts = code::own(settings)
            .and_then(|code| Some(code.listener_of(name)?.0.usage.has(Use::Deduct)));
        let has_other_business = deducts == Some(false) && *role != role::STOCK;
        let filters = if has_other_business { Vec::new() } else { tag_filters(settings) };
        Self { name, filters, has_own_listener: deducts.is_some() }
    }
}

impl Services {
    pub fn of(scenario: &Scenario) -> Self {
        Self { all: consumer::services(scenario).iter().map(Subscriber::of).collect() }
    }

    pub fn find(&self, group: &str) -> Option<Option<usize>> {
        self.all
            .iter()
            .position(|service| service.name == group)
            .map(|position| position.checked_sub(1))
    }

    /// The index and the name of each `[[consumer]]`.
    pub fn further(&self) -> impl Iterator<Item = (usize, &'static str)> {
        self.all[1..].iter().map(|service| service.name).enumerate()
    }

    /// Whether an order is for this service: one of its instances subscribes to the order's tag.
    pub fn wants(&self, service: Option<usize>, order: EntityId, peek: &Peek) -> bool {
        let Subscriber { filters, has_own_listener, .. } =
            &self.all[service.map_or(0, |index| index + 1)];
        filters.iter().any(|filter| {
            filter.matches(None)
                || tag_of(order, peek.scenario(), &peek.cast().entities)
                    .map_or(*has_own_listener, |tag| filter.matches(Some(&tag)))
        })
    }
}

/// How often a `[[consumer]]` has applied an order.
pub(super) fn effects(index: usize, order: EntityId, peek: &Peek) -> i64 {
    let database = peek.node::<Database>(role::database_of(role::consumer(index)));
    database.and_then(|database| database.row(&EFFECTS, order.key())).map_or(0, |row| row.values[0])
}
