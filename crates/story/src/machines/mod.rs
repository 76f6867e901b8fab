//! The machines of a run, and what each holds.

use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::Moment;
use halfwheel_view::MachineId;
use halfwheel_view::outline::{Machine, MachineKind};
use halfwheel_view::state::{MachineState, State, Status};

use crate::story::{Narrator, Story};

pub fn describe(narrator: &Narrator, _story: &Story) -> Vec<Machine> {
    let cast = narrator.run.cast();
    let members = cast.nodes.iter().zip(0..);
    let machines = members.map(|(member, rank)| Machine {
        name: narrator.localizer.node_name(member.id),
        id: cast.default_name(member.id),
        kind: MachineKind::Service,
        product: String::new(),
        rank,
        host: None,
        plans: Vec::new(),
    });
    machines.collect()
}

pub fn state(narrator: &Narrator, moment: &Moment, machines: &[Machine]) -> State {
    let ids = 0..machines.len() as MachineId;
    State { at: moment.at, machines: ids.map(|id| whole(narrator, moment, id)).collect() }
}

pub fn whole(narrator: &Narrator, moment: &Moment, machine: MachineId) -> MachineState {
    let node = &moment.nodes[machine as usize];
    MachineState {
        name: narrator.localizer.node_name(node.id),
        status: status(node.status),
        clock_ahead: node.clock_ahead,
        stores: Vec::new(),
        breach: None,
    }
}

pub fn status(status: NodeStatus) -> Status {
    match status {
        NodeStatus::Up => Status::Up,
        NodeStatus::Paused => Status::Paused,
        NodeStatus::Down => Status::Down,
    }
}
