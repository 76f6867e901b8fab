//! Which machines share a lifeline, and how wide each lifeline's column is.

use halfwheel_view::MachineId;
use halfwheel_view::head::Size;
use halfwheel_view::outline::{Fold, MachineKind};
use halfwheel_view::timer::WheelForm;

use super::setup::Stage;

/// A column may be this much wider than it wants, before the rest goes between the columns.
const MAX_STRETCH: f32 = 1.3;

pub struct Column {
    /// The column's own machine, and then those stacked under it.
    pub machines: Vec<MachineId>,
    pub left: f32,
    pub width: f32,
}

/// The widths of a machine in ems, from the least that it can be drawn in to what it wants.
#[derive(Clone, Copy)]
enum Room {
    Least,
    Tight,
    Easy,
    Wanted,
}

fn room(stage: &Stage, machine: MachineId, room: Room) -> f32 {
    let machine = &stage.machines()[machine as usize];
    let widths = |size| match size {
        Size::Timer if stage.wheel_form == WheelForm::Row => [6.8, 8.0, 16.0, 30.0],
        Size::Timer => [6.8, 9.2, 11.0, 17.0],
        Size::Lanes { items, .. } if machine.kind == MachineKind::Broker => {
            [6.0, 7.6, 11.0, (10.0 + 2.7 * items as f32).clamp(23.0, 26.0)]
        }
        _ if machine.kind == MachineKind::Broker => [6.0, 8.5, 11.0, 16.0],
        Size::Lines(_) => [4.6, 7.0, 9.0, 12.0],
        _ => [4.6, 6.2, 7.5, 11.5],
    };
    let plain = [4.6, 5.8, 7.5, 9.5];
    stage
        .sizes(machine)
        .map(widths)
        .chain([plain])
        .map(|all| all[room as usize])
        .fold(0.0, f32::max)
}

impl Column {
    fn room(&self, stage: &Stage, wanted: Room) -> f32 {
        self.machines.iter().map(|machine| room(stage, *machine, wanted)).fold(0.0, f32::max)
    }

    pub fn centre(&self) -> f32 {
        self.left + self.width / 2.0
    }
}

/// Lays the columns out between `left` and `left + width`, with at least `gap` between two.
pub fn arrange(stage: &Stage, left: f32, width: f32, gap: f32) -> Vec<Column> {
    let machines = stage.machines();
    let mut order: Vec<MachineId> = (0..machines.len() as MachineId).collect();
    order.sort_by_key(|machine| machines[*machine as usize].rank);
    if !stage.shows_diagram() {
        order.retain(|machine| stage.sizes(&machines[*machine as usize]).next().is_some());
    }
    let column = |machine| Column { machines: vec![machine], left, width: 0.0 };
    let mut columns: Vec<_> = order.into_iter().map(column).collect();
    let total = |columns: &[Column], wanted| -> f32 {
        columns.iter().map(|column| column.room(stage, wanted) * stage.em()).sum()
    };
    let available = |columns: &[Column]| width - gap * columns.len().saturating_sub(1) as f32;
    let folds =
        [(Fold::Store, Room::Easy), (Fold::Instance, Room::Tight), (Fold::Helper, Room::Tight)];
    for (kind, wanted) in folds {
        if total(&columns, wanted) > available(&columns) {
            fold(stage, &mut columns, kind);
        }
    }
    while columns.len() > 1 && total(&columns, Room::Least) > available(&columns) {
        let mut last = columns.pop().expect("there are two").machines;
        columns.last_mut().expect("there were two").machines.append(&mut last);
    }

    let available = available(&columns);
    // The columns grow together from one kind of room to the next, as far as the width allows.
    let rooms = [Room::Least, Room::Tight, Room::Easy, Room::Wanted];
    let totals = rooms.map(|room| total(&columns, room));
    let next = totals.iter().skip(1).position(|total| *total > available).map(|index| index + 1);
    let is_fixed = stage.shows_diagram() && columns.len() > 1;
    let stretch = (available / totals[3]).min(if is_fixed { MAX_STRETCH } else { f32::MAX });
    for column in &mut columns {
        let own = rooms.map(|room| column.room(stage, room) * stage.em());
        let width = next.map_or(own[3] * stretch, |next| {
            let part = (available - totals[next - 1]) / (totals[next] - totals[next - 1]);
            own[next - 1] + (own[next] - own[next - 1]) * part
        });
        column.width = width.floor();
    }
    let used: f32 = columns.iter().map(|column| column.width).sum();
    let margin = (available - used) / (columns.len() + 1) as f32;
    let mut x = left + margin;
    for column in &mut columns {
        column.left = x.round();
        x += column.width + gap + margin;
    }
    columns
}

/// Moves each column whose machine folds in this way under its host.
fn fold(stage: &Stage, columns: &mut Vec<Column>, kind: Fold) {
    let mut index = 0;
    while index < columns.len() {
        let machine = &stage.machines()[columns[index].machines[0] as usize];
        let host = machine.host.filter(|(fold, _)| *fold == kind).and_then(|(_, host)| {
            columns.iter().position(|column| column.machines.contains(&host))
        });
        let Some(host) = host.filter(|host| *host != index) else {
            index += 1;
            continue;
        };
        let moved = columns.remove(index).machines;
        let stack = &mut columns[host - usize::from(host > index)].machines;
        // Instances stand together, above the stores that they share.
        let is_store =
            |id: &MachineId| stage.machines()[*id as usize].kind == MachineKind::Database;
        let first_store =
            stack.iter().skip(1).position(is_store).filter(|_| kind == Fold::Instance);
        let place = first_store.map_or(stack.len(), |place| place + 1);
        stack.splice(place..place, moved);
    }
}
