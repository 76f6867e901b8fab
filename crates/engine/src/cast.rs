//! Who takes part in a run: its nodes and its orders.

use crate::choices;

choices! {
    /// What a node is for. At one instant, nodes act in this order.
    pub enum Role {
        Orders = "orders",
        OrdersDb = "orders-db",
        Broker = "broker",
        BrokerSlave = "broker-slave",
        Stock = "stock",
        StockDb = "stock-db",
        Redis = "redis",
        Relay = "relay",
        Coordinator = "coordinator",
        Timeouts = "timeouts",
        DelayStore = "delay-store",
        Reconciler = "reconciler",
        /// Another service in the order service's producer group, and its database.
        Stranger = "stranger",
        StrangerDb = "stranger-db",
        /// A client in a Kafka scenario.
        Producer = "producer",
        Processor = "processor",
        Partition = "partition",
        /// The bare wheel or heap of a timers scenario.
        Timer = "timer",
        /// Customers, operators and the feed of committed orders. No fault can strike it.
        Outside = "outside",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub role: Role,
    /// From 0.
    pub instance: u8,
}

impl Role {
    pub const fn first(self) -> NodeId {
        self.instance(0)
    }

    pub const fn instance(self, instance: u8) -> NodeId {
        NodeId { role: self, instance }
    }
}

impl NodeId {
    /// `orders`, `orders-2`, …
    pub fn usual_name(self) -> String {
        match self.instance {
            0 => self.role.name().into(),
            instance => format!("{}-{}", self.role.name(), u32::from(instance) + 1),
        }
    }
}

/// The thing that a story follows and that keeps one colour and one label: an order in the shop,
/// a task among timers. Numbered from 0 in the order of the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderId(pub u32);

impl OrderId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The labels of the orders, kept per entry so that a million of them cost nothing.
#[derive(Clone, Default)]
pub struct Roster {
    groups: Vec<Group>,
}

#[derive(Clone)]
struct Group {
    id: String,
    first: u32,
    /// With a count, members are numbered: `A1`, `A2`, …
    count: Option<u32>,
}

impl Group {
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
    /// Adds one entry of the file, and returns its first order.
    pub fn add(&mut self, id: String, count: Option<u32>) -> OrderId {
        let first = self.len();
        self.groups.push(Group { id, first, count });
        OrderId(first)
    }

    pub fn len(&self) -> u32 {
        self.groups.last().map_or(0, Group::end)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = OrderId> + use<> {
        (0..self.len()).map(OrderId)
    }

    /// The entry that made this order, and the order's place among that entry's.
    pub fn origin(&self, order: OrderId) -> (usize, u32) {
        let entry = self.groups.partition_point(|group| group.end() <= order.0);
        (entry, order.0 - self.groups[entry].first)
    }

    pub fn label(&self, order: OrderId) -> String {
        let (entry, place) = self.origin(order);
        let Group { id, count, .. } = &self.groups[entry];
        if count.is_some() { format!("{id}{}", place + 1) } else { id.clone() }
    }

    pub fn find(&self, label: &str) -> Option<OrderId> {
        self.groups.iter().find_map(|group| group.find(label)).map(OrderId)
    }

    /// The first letters that no order goes by.
    pub fn unused_label(&self) -> String {
        let is_free = |label: &String| self.find(label).or(self.find(&format!("{label}1"))).is_none();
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
    /// What faults call it.
    pub name: String,
    /// The real product that it models (`rocketmq`, `kafka`, `database`, …); empty for application code.
    pub system: &'static str,
}

#[derive(Clone, Default)]
pub struct Cast {
    /// Sorted by id.
    pub nodes: Vec<Member>,
    pub orders: Roster,
}

impl Cast {
    pub fn position(&self, node: NodeId) -> Option<usize> {
        self.nodes.binary_search_by_key(&node, |member| member.id).ok()
    }

    pub fn name(&self, node: NodeId) -> String {
        self.position(node).map_or_else(|| node.usual_name(), |index| self.nodes[index].name.clone())
    }

    /// Where the only Redis is the delay store, `redis` means that one.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        let is_redis = |member: &&Member| name == Role::Redis.name() && member.system == name;
        let named = self.nodes.iter().find(|member| member.name == name);
        named.or_else(|| self.nodes.iter().find(is_redis)).map(|member| member.id)
    }

    pub fn instances(&self, role: Role) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().map(|member| member.id).filter(move |id| id.role == role)
    }
}
