//! The machine sheet: all that a machine holds, and the faults that it can take.

use halfwheel_sim::view::{self, NodeView};
use halfwheel_text::Words;
use halfwheel_view::edit::{Edit, FaultKind, Offer};
use halfwheel_view::outline::Machine;
use halfwheel_view::sheet::{Inspect, Inspection};
use halfwheel_view::state::{Body, MachineState, Status};
use halfwheel_view::{MachineId, Rich};

use crate::frame::Presenter;
use crate::frame::offers::DEFAULT_LENGTH;
use crate::machines;

/// The page replaces this length with the reader's choice, and keeps its sign.
const LENGTH: i64 = DEFAULT_LENGTH as i64;

/// Machines that the side lacks are left out.
pub fn inspect(presenter: &Presenter, query: &Inspect) -> Vec<Inspection> {
    let Presenter { session, words, .. } = presenter;
    let side = query.side as usize;
    let Some(all) = presenter.machines.get(side) else { return Vec::new() };
    let narrator = session.sides[side].narrator(words);
    let moment = session.moment(side, query.step);
    let inspect = |&machine: &MachineId| {
        let mut state = machines::whole(&narrator, &moment, machine);
        let mut remarks = remarks(words, &state);
        if state.status == Status::Down && withdraw_offers(&mut state) {
            remarks.push(words.fill("console.is-down", &[("node", &state.name)]));
        }
        Inspection {
            state,
            remarks,
            faults: faults(words, query, machine),
            partitions: partitions(query, machine, all),
            legend: legend(words, &moment.nodes[machine as usize]),
        }
    };
    query.machines.iter().filter(|machine| (**machine as usize) < all.len()).map(inspect).collect()
}

fn remarks(words: &Words, state: &MachineState) -> Vec<String> {
    let mut remarks = match state.status {
        Status::Up => Vec::new(),
        Status::Paused => vec![words.get("screen.paused")],
        Status::Down => vec![words.get("screen.down")],
    };
    if state.clock_ahead != 0 {
        remarks.push(words.fill("screen.clock-off", &[("by", &words.duration(state.clock_ahead))]));
    }
    remarks
}

/// A machine that is down would never hear the operator. Returns whether there was any offer.
fn withdraw_offers(state: &mut MachineState) -> bool {
    let mut offers = Vec::new();
    for store in &mut state.stores {
        match &mut store.body {
            Body::Lanes(lanes) => {
                let cells = lanes.iter_mut().flat_map(|lane| &mut lane.cells);
                offers.extend(cells.filter_map(|cell| cell.offer.take()));
            }
            Body::Table(table) => {
                offers.extend(table.rows.iter_mut().filter_map(|row| row.offer.take()));
            }
            _ => {}
        }
    }
    !offers.is_empty()
}

fn faults(words: &Words, query: &Inspect, machine: MachineId) -> Vec<Offer> {
    let faults = [
        ("break.crash", FaultKind::Crash, LENGTH),
        ("break.pause", FaultKind::Pause, LENGTH),
        ("break.power-loss", FaultKind::PowerLoss, LENGTH),
        ("break.disk-loss", FaultKind::DiskLoss, LENGTH),
        ("break.clock-ahead", FaultKind::Clock, LENGTH),
        ("break.clock-back", FaultKind::Clock, -LENGTH),
    ];
    let offer = |(key, kind, length)| Offer {
        label: words.get(key),
        entity: None,
        edit: Edit::InjectOnMachines {
            side: query.side,
            kind,
            machines: vec![machine],
            length: Some(length),
        },
    };
    faults.into_iter().map(offer).collect()
}

fn partitions(query: &Inspect, machine: MachineId, all: &[Machine]) -> Vec<Offer> {
    let mut others: Vec<_> = all.iter().zip(0..).filter(|(_, id)| *id != machine).collect();
    others.sort_by_key(|(other, _)| other.rank);
    let offer = |(other, id): (&Machine, MachineId)| Offer {
        label: other.name.clone(),
        entity: None,
        edit: Edit::InjectOnMachines {
            side: query.side,
            kind: FaultKind::Partition,
            machines: vec![machine, id],
            length: Some(LENGTH),
        },
    };
    others.into_iter().map(offer).collect()
}

fn legend(words: &Words, node: &NodeView) -> Rich {
    let log = node.panels.iter().find(|panel| matches!(panel.body, view::Body::Aligned(_)));
    log.map(|log| words.rich(&format!("{}-legend", log.key), &[])).unwrap_or_default()
}
