//! What an operator's console would show: offsets, backlog, open half messages and alerts.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::{Gauge, Moment, NodeView};
use halfwheel_text::Words;
use halfwheel_view::edit::{Edit, Offer};
use halfwheel_view::pane::{self, Dashboard};
use halfwheel_view::state::{Table, TableRow, Tone, Value};
use halfwheel_view::{Rich, Step};

use crate::backlog::{Backlog, SAMPLES, backlog_of, gauges};
use crate::{Localizer, Session};

/// The most rows that a table lists.
const MAX_ROWS: usize = 32;

pub fn console(session: &Session, words: &Words, step: Step) -> Dashboard {
    let localizer = session.narrator(words).localizer;
    let moment = session.moment(0, step);
    let alert = |gauge: &Gauge| {
        let Gauge::Alert { key, count } = gauge else { return None };
        Some(Rich::from(format!("{count} ")) + words.rich(key, &[]))
    };
    Dashboard {
        alerts: gauges(&moment).filter_map(alert).collect(),
        backlog: past_backlog(session.sides[0].backlog(), &moment),
        offers: offers(&localizer, &moment),
        tables: tables(&localizer, &moment),
    }
}

fn past_backlog(backlog: &Backlog, moment: &Moment) -> pane::Backlog {
    let now = backlog_of(moment);
    let instants = (0..=SAMPLES).map(|sample| backlog.span * sample / SAMPLES);
    let past = instants.take_while(|at| *at < moment.at).zip(backlog.samples.iter().copied());
    pane::Backlog {
        span: backlog.span.max(moment.at),
        top: backlog.samples.iter().copied().fold(now.max(1), u64::max),
        points: past.chain([(moment.at, now)]).collect(),
    }
}

/// Each button once, though several nodes may offer it.
fn offers(localizer: &Localizer, moment: &Moment) -> Vec<(Offer, Option<String>)> {
    let mut offers = Vec::<(Offer, Option<String>)>::new();
    for node in &moment.nodes {
        for gauge in &node.gauges {
            let Gauge::Offer { key, action } = gauge else { continue };
            let offer = offer(localizer.words.get(key), action);
            let obstacle = obstacle(localizer, node, action);
            match offers.iter_mut().find(|(known, _)| known.label == offer.label) {
                Some(known) if obstacle.is_none() && known.1.is_some() => *known = (offer, None),
                Some(_) => {}
                None => offers.push((offer, obstacle)),
            }
        }
    }
    offers
}

fn offer(label: String, action: &Action) -> Offer {
    let edit = Edit::Operate {
        action: action.name.into(),
        entity: action.entity.map(|entity| entity.0),
        instances: action.instances,
    };
    Offer { label, entity: None, edit }
}

/// Why a node could not take an action now. Scaling is done to the nodes, and needs none to be up.
fn obstacle(localizer: &Localizer, node: &NodeView, action: &Action) -> Option<String> {
    let is_deaf = node.status == NodeStatus::Down && action.instances.is_none();
    is_deaf.then(|| localizer.plain("console.is-down", &[("node", node.id.into())]))
}

/// A table for each consumer group, and one of the open half messages.
fn tables(localizer: &Localizer, moment: &Moment) -> Vec<(Rich, Table)> {
    let words = localizer.words;
    let number = |number: u64| Value::Text(number.to_string());
    let mut tables = Vec::new();
    for gauge in gauges(moment) {
        match gauge {
            Gauge::Queue { topic, group, queue, end, committed, consumers } => {
                let title = words.rich("console.queues", &[("topic", topic), ("group", group)]);
                let numbers = [(*queue).into(), *end, *committed, end.saturating_sub(*committed)];
                let mut values = Vec::from(numbers.map(number));
                values.push(Value::Text(names(localizer, consumers)));
                add_row(&mut tables, title, &words.get("console.queues-columns"), values);
            }
            Gauge::OpenTransaction { entity, age, checks } => {
                let order = Value::Entity(localizer.entity(*entity));
                let values =
                    vec![order, Value::Text(words.duration(*age)), number((*checks).into())];
                let title = words.rich("console.halves", &[]);
                add_row(&mut tables, title, &words.get("console.halves-columns"), values);
            }
            Gauge::Alert { .. } | Gauge::Offer { .. } => {}
        }
    }
    tables
}

fn names(localizer: &Localizer, consumers: &[NodeId]) -> String {
    if consumers.is_empty() {
        return localizer.words.get("console.nobody");
    }
    let names: Vec<_> = consumers.iter().map(|node| localizer.node_name(*node)).collect();
    names.join(localizer.words.lang.pick(", ", "、"))
}

/// Adds a row to the table with this title. `columns` has `|` between its names.
fn add_row(tables: &mut Vec<(Rich, Table)>, title: Rich, columns: &str, values: Vec<Value>) {
    let place = tables.iter().position(|(known, _)| *known == title).unwrap_or(tables.len());
    if place == tables.len() {
        let columns = columns.split('|').map(String::from).collect();
        tables.push((title, Table { columns, rows: Vec::new(), total: 0 }));
    }
    let table = &mut tables[place].1;
    table.total += 1;
    if table.rows.len() < MAX_ROWS {
        table.rows.push(TableRow { entity: None, values, tone: Tone::Solid, offer: None });
    }
}
