//! Who takes part in a run: its nodes, and the entities that their work is about.

use std::borrow::Cow;
use std::num::NonZeroU8;

use crate::time::Millis;

/// The most roles that a run can have, so that they fit in one bit set.
pub const MAX_ROLES: usize = 64;

/// A kind of node, such as one service or one store. A scenario declares its own roles with
/// [`Cast::declare_role`]. At one instant, nodes act in the order of their roles' declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Role(
    // The position plus one, so that an `Option` of whatever holds a role takes no more room.
    NonZeroU8,
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub role: Role,
    /// The node's number within its role, counting from 0.
    pub instance: u8,
}

impl Role {
    /// Whatever gives the run its inputs. It acts last, and no fault reaches it.
    pub const OUTSIDE: Self = Self::at(MAX_ROLES as u8 - 1);

    /// The role that is declared at this position, counting from 0.
    pub const fn at(position: u8) -> Self {
        Self(NonZeroU8::MIN.saturating_add(position))
    }

    pub const fn position(self) -> usize {
        self.0.get() as usize - 1
    }

    pub const fn first(self) -> NodeId {
        self.instance(0)
    }

    pub const fn instance(self, instance: u8) -> NodeId {
        NodeId { role: self, instance }
    }
}

/// The name of an instance that has not been given one: `web`, `web-2`, …
pub fn instance_name(role_name: &str, instance: u8) -> String {
    match instance {
        0 => role_name.into(),
        _ => format!("{role_name}-{}", u32::from(instance) + 1),
    }
}

/// A business object that a story follows, such as a task or a transfer. Events, messages and rows
/// carry its id as a trace carries a correlation id. Entities are numbered from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u32);

impl EntityId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The entity's primary key, in a table that has one row for each.
    pub fn key(self) -> u64 {
        self.0.into()
    }
}

/// The labels of the entities, kept per scenario entry so that a million of them cost nothing.
#[derive(Clone, Default)]
pub struct Roster {
    entries: Vec<RosterEntry>,
}

#[derive(Clone)]
struct RosterEntry {
    id: String,
    first: u32,
    /// With a count, members are numbered: `A1`, `A2`, …
    count: Option<u32>,
}

impl RosterEntry {
    fn end(&self) -> u32 {
        self.first + self.count.unwrap_or(1)
    }

    fn find(&self, label: &str) -> Option<u32> {
        let suffix = label.strip_prefix(&self.id)?;
        let Some(count) = self.count else { return suffix.is_empty().then_some(self.first) };
        let number: u32 = suffix.parse().ok().filter(|_| !suffix.starts_with(['0', '+']))?;
        (number <= count).then(|| self.first + number - 1)
    }
}

impl Roster {
    /// Adds one entry of the scenario, and returns its first entity.
    pub fn add(&mut self, id: String, count: Option<u32>) -> EntityId {
        let first = self.len();
        self.entries.push(RosterEntry { id, first, count });
        EntityId(first)
    }

    pub fn len(&self) -> u32 {
        self.entries.last().map_or(0, RosterEntry::end)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = EntityId> + use<> {
        (0..self.len()).map(EntityId)
    }

    /// The entry that made this entity, and the entity's position among that entry's.
    pub fn origin(&self, entity: EntityId) -> (usize, u32) {
        let entry = self.entries.partition_point(|entry| entry.end() <= entity.0);
        (entry, entity.0 - self.entries[entry].first)
    }

    pub fn label(&self, entity: EntityId) -> String {
        let (entry, offset) = self.origin(entity);
        let RosterEntry { id, count, .. } = &self.entries[entry];
        if count.is_some() { format!("{id}{}", offset + 1) } else { id.clone() }
    }

    /// Quicker than [`Self::find`] where there are many entries.
    pub fn has_label(&self, entity: EntityId, label: &str) -> bool {
        self.entries[self.origin(entity).0].find(label) == Some(entity.0)
    }

    pub fn find(&self, label: &str) -> Option<EntityId> {
        self.entries.iter().find_map(|entry| entry.find(label)).map(EntityId)
    }

    /// The first letters that no entity goes by.
    pub fn unused_label(&self) -> String {
        let is_free =
            |label: &String| self.find(label).or(self.find(&format!("{label}1"))).is_none();
        (0..).map(Self::letters).find(is_free).unwrap_or_default()
    }

    /// The label of the entry at `index` when it gives none: A to Z, then AA, AB, …
    pub fn letters(index: usize) -> String {
        let last = char::from(b'A' + (index % 26) as u8);
        if index < 26 { last.into() } else { format!("{}{last}", Self::letters(index / 26 - 1)) }
    }
}

#[derive(Clone)]
pub struct Member {
    pub id: NodeId,
    /// The name by which faults refer to the node.
    pub name: String,
    /// The real product that the node models. Application code has none.
    pub system: &'static str,
    /// For a node that stands for several replicas: how soon another takes over from one that fails. No
    /// crash or pause of the node lasts longer.
    pub failover: Option<Millis>,
    /// A second name for faults to use, which counts only if no node has it as its own.
    pub alias: Option<&'static str>,
}

#[derive(Clone, Default)]
pub struct Cast {
    /// The nodes of the run, sorted by id.
    pub nodes: Vec<Member>,
    pub entities: Roster,
    /// Each step that a fault can name, with a role that takes it. A name may come more than once.
    pub steps: &'static [(&'static str, Role)],
    /// The roles that run the scenario's own code, whose steps are named by their lines.
    pub line_roles: Vec<Role>,
    role_names: Vec<Cow<'static, str>>,
}

impl Cast {
    /// Returns the role with this name, and declares it if it is new.
    pub fn declare_role(&mut self, name: impl Into<Cow<'static, str>>) -> Role {
        let name = name.into();
        if let Some(position) = self.role_names.iter().position(|known| *known == name) {
            return Role::at(position as u8);
        }
        assert!(self.role_names.len() < Role::OUTSIDE.position(), "a run has too many roles");
        self.role_names.push(name);
        Role::at(self.role_names.len() as u8 - 1)
    }

    /// The declared roles, in order. [`Role::OUTSIDE`] is not among them.
    pub fn roles(&self) -> impl DoubleEndedIterator<Item = Role> + Clone + use<> {
        (0..self.role_names.len() as u8).map(Role::at)
    }

    pub fn role_name(&self, role: Role) -> &str {
        if role == Role::OUTSIDE { "outside" } else { &self.role_names[role.position()] }
    }

    pub fn failover(&self, node: NodeId) -> Option<Millis> {
        self.nodes[self.position(node)?].failover
    }

    pub fn default_name(&self, node: NodeId) -> String {
        instance_name(self.role_name(node.role), node.instance)
    }

    pub fn position(&self, node: NodeId) -> Option<usize> {
        self.nodes.binary_search_by_key(&node, |member| member.id).ok()
    }

    pub fn name(&self, node: NodeId) -> String {
        self.position(node)
            .map_or_else(|| self.default_name(node), |index| self.nodes[index].name.clone())
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        let has_alias = |member: &&Member| member.alias == Some(name);
        let named = self.nodes.iter().find(|member| member.name == name);
        named.or_else(|| self.nodes.iter().find(has_alias)).map(|member| member.id)
    }

    pub fn instances(&self, role: Role) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().map(|member| member.id).filter(move |id| id.role == role)
    }
}
