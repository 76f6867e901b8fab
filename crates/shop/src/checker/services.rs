//! The services that consume orders, as the checker knows them.

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::database::Database;
use halfwheel_systems::rocketmq::TagFilter;

use crate::model::tables::EFFECTS;
use crate::model::tag_of;
use crate::role;
use crate::settings::consumer;
use crate::settings::stock::tag_filters;

/// A service is known by its index in `[[consumer]]`, and the stock service by none.
#[derive(Clone, Default)]
pub(super) struct Services {
    /// The name of each service and what its instances subscribe to, the stock service first.
    all: Arc<[(&'static str, Vec<TagFilter>)]>,
}

impl Services {
    pub fn of(scenario: &Scenario) -> Self {
        Self {
            all: consumer::services(scenario)
                .iter()
                .map(|service| (service.name, tag_filters(&service.settings)))
                .collect(),
        }
    }

    pub fn find(&self, group: &str) -> Option<Option<usize>> {
        self.all.iter().position(|(name, _)| *name == group).map(|position| position.checked_sub(1))
    }

    /// The index and the name of each `[[consumer]]`.
    pub fn further(&self) -> impl Iterator<Item = (usize, &'static str)> {
        self.all[1..].iter().map(|(name, _)| *name).enumerate()
    }

    /// Whether an order is for this service: one of its instances subscribes to the order's tag.
    pub fn wants(&self, service: Option<usize>, order: EntityId, peek: &Peek) -> bool {
        let (_, filters) = &self.all[service.map_or(0, |index| index + 1)];
        filters.iter().any(|filter| {
            filter.matches(None)
                || filter.matches(tag_of(order, peek.scenario(), &peek.cast().entities).as_deref())
        })
    }
}

/// How often a `[[consumer]]` has applied an order.
pub(super) fn effects(index: usize, order: EntityId, peek: &Peek) -> i64 {
    let database = peek.node::<Database>(role::database_of(role::consumer(index)));
    database.and_then(|database| database.row(&EFFECTS, order.key())).map_or(0, |row| row.values[0])
}
