//! All that one machine holds, for the sheet that a tap on it opens.

use halfwheel_sim::action::Action;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{self as sim, Moment};
use halfwheel_systems::timers::TimerView;
use halfwheel_view::MachineId;
use halfwheel_view::edit::{Edit, Offer};
use halfwheel_view::state::{Body, Cell, Lane, MachineState, Store, Table, TableRow, Value};

use super::heads;
use super::items::{Items, entity, tone};
use crate::Localizer;
use crate::story::Narrator;

pub fn whole(narrator: &Narrator, moment: &Moment, machine: MachineId) -> MachineState {
    let localizer = narrator.localizer;
    let node = &moment.nodes[machine as usize];
    let store = |panel: &sim::Panel| {
        Some(Store {
            key: format!("{} {}", panel.key, panel.real_name),
            title: localizer.words.get(panel.key),
            real_name: heads::real_name(localizer, panel),
            volatile: panel.volatile,
            body: body(localizer, &panel.body)?,
        })
    };
    let stores = running(localizer, node).into_iter().chain(node.panels.iter().filter_map(store));
    MachineState {
        name: heads::name(localizer, node),
        status: heads::status(node.status),
        clock_ahead: node.clock_ahead,
        stores: stores.collect(),
    }
}

fn running(localizer: Localizer, node: &sim::NodeView) -> Option<Store> {
    let items = Items::new(localizer, 0).routines(node).items;
    let cell = |item: halfwheel_view::head::Item| Cell {
        entity: item.entity,
        text: item.text,
        badge: None,
        tone: item.tone,
        offer: None,
    };
    let cells: Vec<_> = items.into_iter().map(cell).collect();
    (!cells.is_empty()).then(|| Store {
        key: "memory".into(),
        title: localizer.words.get("stage.running"),
        real_name: String::new(),
        volatile: true,
        body: Body::Lanes(vec![Lane { name: None, first: 0, cells, cursors: Vec::new() }]),
    })
}

fn body(localizer: Localizer, body: &sim::Body) -> Option<Body> {
    let words = localizer.words;
    let heading = |column: &&str| {
        words.try_get(column).unwrap_or_else(|| localizer.terms().real_name(column))
    };
    let each = |lanes: &[sim::Lane]| lanes.iter().map(|one| lane(localizer, one)).collect();
    Some(match body {
        sim::Body::Lanes(lanes) => Body::Lanes(each(lanes)),
        sim::Body::Aligned(lanes) => Body::Aligned(each(lanes)),
        sim::Body::Table { columns, rows, total } => Body::Table(Table {
            columns: columns.iter().map(heading).collect(),
            rows: rows.iter().map(|one| row(localizer, one)).collect(),
            total: *total as u64,
        }),
        sim::Body::Countdown { ends_at, span } => {
            Body::Countdown { ends_at: *ends_at, span: *span }
        }
        sim::Body::Figures(figures) => Body::Figures(
            figures.iter().map(|(key, arg)| (words.get(key), value(localizer, arg))).collect(),
        ),
        sim::Body::Custom(_) => {
            Body::Timer(crate::timer::view(TimerView::of(body)?, &localizer).into())
        }
    })
}

fn lane(localizer: Localizer, lane: &sim::Lane) -> Lane {
    let cell = |cell: &sim::Cell| {
        let text = cell.text.clone().or(cell.entity.map(Arg::Entity));
        Cell {
            entity: cell.entity.map(|of| entity(localizer, of)),
            text: text.map(|text| localizer.value(&text)).unwrap_or_default(),
            badge: cell.badge.as_ref().map(|badge| localizer.value(badge)),
            tone: tone(cell.tone),
            offer: cell.action.map(|action| offer(localizer, action)),
        }
    };
    Lane {
        name: lane.name.as_ref().map(|name| localizer.value(name)),
        first: lane.first,
        cells: lane.cells.iter().map(cell).collect(),
        cursors: lane.cursors.iter().map(|(key, at)| (localizer.words.get(key), *at)).collect(),
    }
}

fn row(localizer: Localizer, row: &sim::TableRow) -> TableRow {
    TableRow {
        entity: row.entity.map(|of| entity(localizer, of)),
        values: row.values.iter().map(|arg| value(localizer, arg)).collect(),
        tone: tone(row.tone),
        offer: row.action.map(|action| offer(localizer, action)),
    }
}

fn value(localizer: Localizer, arg: &Arg) -> Value {
    match arg {
        Arg::Entity(order) => Value::Entity(entity(localizer, *order)),
        _ => Value::Text(localizer.value(arg)),
    }
}

fn offer(localizer: Localizer, Action { name, entity: of, instances }: Action) -> Offer {
    Offer {
        label: localizer.words.get(&format!("action.{name}")),
        entity: of.map(|of| entity(localizer, of)),
        edit: Edit::Operate { action: name.into(), entity: of.map(|of| of.0), instances },
    }
}
