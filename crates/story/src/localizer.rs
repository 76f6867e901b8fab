//! Puts a run's nodes, orders and values into words.

use halfwheel_shop::role;
use halfwheel_shop::settings::figure::{RENAME_NODE, RENAME_TO, RENAMES};
use halfwheel_sim::cast::{Cast, EntityId, NodeId, Role};
use halfwheel_sim::scenario::fault::line_of_step;
use halfwheel_sim::scenario::{Bilingual, Entry, Scenario, Setting};
use halfwheel_sim::trace::Arg;
use halfwheel_text::{Filler, Words, clock};
use halfwheel_view::{Entity, Rich};

use crate::wording::Terms;

#[derive(Clone, Copy)]
pub struct Localizer<'a> {
    pub words: &'a Words,
    pub scenario: &'a Scenario,
    pub cast: &'a Cast,
}

impl Localizer<'_> {
    pub fn terms(&self) -> Terms<'_> {
        Terms { scenario: self.scenario, words: self.words }
    }

    /// An author's text in the reader's language, or else in the other.
    pub fn own_text(&self, entry: &Entry, key: &Setting<Bilingual>) -> String {
        self.scenario.get_in(entry, key).or_other(self.words.lang as usize).into()
    }

    /// The name that the scenario or a part of the engine gave a node, if it is not the default
    /// one.
    fn own_name(&self, node: NodeId) -> Option<String> {
        let name = self.cast.name(node);
        let scenario = self.scenario;
        let renamed = scenario
            .entries(&RENAMES)
            .iter()
            .rfind(|entry| scenario.get_in(entry, &RENAME_NODE) == name);
        renamed
            .map(|entry| self.own_text(entry, &RENAME_TO))
            .or((name != self.cast.default_name(node)).then_some(name))
            .or_else(|| self.consumer_name(node))
    }

    /// A `[[consumer]]` is called by its id, unless that is one of the few that have words.
    fn consumer_name(&self, node: NodeId) -> Option<String> {
        let service = role::consumer(role::consumer_index(node.role)?);
        let id = self.cast.role_name(service);
        if self.words.find(&format!("role.{id}.name")).is_some() {
            None
        } else if node.role != service {
            Some(self.words.fill("consumer.database", &[("name", id)]))
        } else if self.has_siblings(node) {
            Some(format!("{id} {}", u32::from(node.instance) + 1))
        } else {
            Some(id.into())
        }
    }

    /// A service as a whole, however many instances it has.
    pub fn service(&self, service: Role) -> Arg {
        let id = self.cast.role_name(service);
        if self.has_siblings(service.first()) {
            Arg::Text(self.words.try_get(&format!("role.{id}.name")).unwrap_or(id.into()))
        } else {
            service.first().into()
        }
    }

    fn has_siblings(&self, node: NodeId) -> bool {
        self.cast.instances(node.role).nth(1).is_some()
    }

    /// Returns a node's name as it stands on its lifeline: "Orders", "Stock 2".
    pub fn node_name(&self, node: NodeId) -> String {
        self.own_name(node).unwrap_or_else(|| {
            let name = self.words.get(&format!("role.{}.name", self.cast.role_name(node.role)));
            if self.has_siblings(node) {
                format!("{name} {}", u32::from(node.instance) + 1)
            } else {
                name
            }
        })
    }

    /// What a node calls a step. A `[[consumer]]` runs the stock service's code, but deducts nothing.
    pub fn step_name(&self, node: NodeId, step: &str) -> Option<String> {
        if let Some(line) = line_of_step(step) {
            return Some(self.words.fill("step.line", &[("line", &line.to_string())]));
        }
        match role::consumer_index(node.role) {
            Some(_) if step == "deduct" => self.words.try_get("consumer.step"),
            _ => self.words.try_get(&format!("step.{step}")),
        }
    }

    pub fn filler(&self, arg: &Arg) -> Filler {
        let text = match arg {
            Arg::Entity(order) => {
                let text = self.cast.entities.label(*order);
                return Filler { text, entity: Some(order.0), is_phrase: false };
            }
            Arg::Node(node) if self.own_name(*node).is_none() && !self.has_siblings(*node) => {
                let text =
                    self.words.get(&format!("role.{}.phrase", self.cast.role_name(node.role)));
                return Filler { text, entity: None, is_phrase: true };
            }
            Arg::Node(node) => self.node_name(*node),
            Arg::Number(number) => number.to_string(),
            Arg::Duration(millis) => self.words.duration(*millis),
            Arg::Instant(millis) => clock(*millis),
            Arg::Name(name) => self.terms().real_name(name),
            Arg::Word(key) => self.words.get(key),
            Arg::Text(text) => self.terms().kafka_name(text).unwrap_or_else(|| text.clone()),
        };
        Filler { text, ..Filler::default() }
    }

    /// Returns a value in plain text as it stands alone, in a cell or a table.
    pub fn value(&self, arg: &Arg) -> String {
        if let Arg::Node(node) = arg { self.node_name(*node) } else { self.filler(arg).text }
    }

    pub fn entity(&self, entity: EntityId) -> Entity {
        Entity { id: entity.0, label: self.cast.entities.label(entity) }
    }

    pub fn say(&self, key: &str, args: &[(&str, Arg)]) -> Rich {
        self.words.render(key, &|name| {
            args.iter().find(|(known, _)| *known == name).map(|(_, arg)| self.filler(arg))
        })
    }

    /// Like [`Self::say`], for a place that takes only plain text.
    pub fn plain(&self, key: &str, args: &[(&str, Arg)]) -> String {
        self.say(key, args).plain()
    }
}
