//! Which lifelines there are, and in what order.

use halfwheel_shop::role;
use halfwheel_sim::cast::{NodeId, Role};

use crate::Localizer;

/// Below this width for each column, stores fold into their services.
const ROOMY: i32 = 84;
/// Below this width for each column, instances fold into one another too.
const CRAMPED: i32 = 54;

/// The roles from left to right, so that most arrows join neighbours. Roles that are not listed
/// follow.
const ORDER: [Role; 11] = [
    role::ORDERS_DB,
    role::ORDERS,
    role::RELAY,
    role::RECONCILER,
    role::STRANGER_DB,
    role::STRANGER,
    role::PRODUCER,
    role::PROCESSOR,
    role::COORDINATOR,
    role::BROKER,
    role::BROKER_SLAVE,
];

pub struct Column {
    /// The column's own node, and then those folded into it.
    pub nodes: Vec<NodeId>,
    /// The heading, as plain text.
    pub name: String,
}

fn service_of(store: Role) -> Option<Role> {
    match store {
        role::ORDERS_DB => Some(role::ORDERS),
        role::STOCK_DB | role::REDIS => Some(role::STOCK),
        role::STRANGER_DB => Some(role::STRANGER),
        _ => None,
    }
}

/// Moves each column into the one that `host` names, if there is one.
fn fold(columns: &mut Vec<Column>, host: &dyn Fn(NodeId) -> Option<NodeId>) {
    for index in (0..columns.len()).rev() {
        let host = host(columns[index].nodes[0]);
        if let Some(place) = columns
            .iter()
            .position(|column| Some(column.nodes[0]) == host)
            .filter(|place| *place != index)
        {
            let mut nodes = columns.remove(index).nodes;
            columns[place - usize::from(place > index)].nodes.append(&mut nodes);
        }
    }
}

pub(super) fn arrange(localizer: Localizer, width: i32) -> Vec<Column> {
    let rest = localizer.cast.roles().filter(|role| !ORDER.contains(role));
    let nodes = ORDER.iter().copied().chain(rest).flat_map(|role| localizer.cast.instances(role));
    let mut columns: Vec<_> =
        nodes.map(|node| Column { nodes: vec![node], name: localizer.node_name(node) }).collect();
    if columns.len() > 3 && width / (columns.len() as i32) < ROOMY {
        fold(&mut columns, &|node| service_of(node.role).map(Role::first));
    }
    while width / (columns.len().max(1) as i32) < CRAMPED {
        let count = |role| columns.iter().filter(|column| column.nodes[0].role == role).count();
        let Some(crowd) =
            localizer.cast.roles().filter(|role| count(*role) > 1).max_by_key(|role| count(*role))
        else {
            break;
        };
        fold(&mut columns, &|node| (node.role == crowd).then_some(crowd.first()));
        if let Some(column) = columns.iter_mut().find(|column| column.nodes[0].role == crowd) {
            let name =
                localizer.words.get(&format!("role.{}.name", localizer.cast.role_name(crowd)));
            column.name = format!("{name} ×{}", localizer.cast.instances(crowd).count());
        }
    }
    columns
}
