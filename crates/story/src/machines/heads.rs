//! What each machine shows on the stage at one moment.

use halfwheel_shop::OWN_TABLE;
use halfwheel_shop::settings::stock::UNITS;
use halfwheel_shop::{promise, role};
use halfwheel_sim::cast::Role;
use halfwheel_sim::promise::{Promise, Standing};
use halfwheel_sim::trace::{Arg, NodeStatus};
use halfwheel_sim::view::{Body, Lane, Moment, NodeView, Panel, TableRow, Tone};
use halfwheel_systems::timers::TimerView;
use halfwheel_view::head::{
    Content, Counter, Head, Relevance, Section, State, Storage, TIMER_SECTION,
};
use halfwheel_view::outline::{Machine, MachineKind};
use halfwheel_view::state::Status;

use super::chosen;
use super::items::{Items, short};
use super::relevance::{relevance, storage};
use crate::Localizer;
use crate::story::Narrator;

pub fn state(narrator: &Narrator, moment: &Moment, machines: &[Machine]) -> State {
    let localizer = narrator.localizer;
    let head = |(node, machine): (&NodeView, &Machine)| {
        let sign = if node.clock_ahead > 0 { "+" } else { "" };
        let by = || format!("{sign}{}", localizer.words.duration(node.clock_ahead));
        Head {
            name: name(localizer, node),
            status: status(node.status),
            clock_off: (node.clock_ahead != 0)
                .then(|| localizer.words.fill("screen.clock-off", &[("by", &by())])),
            as_of: None,
            sections: chosen::apply(localizer, node.id, sections(localizer, node, machine.kind)),
            breach: breach(localizer, moment, node),
        }
    };
    State { at: moment.at, machines: moment.nodes.iter().zip(machines).map(head).collect() }
}

pub(super) fn name(localizer: Localizer, node: &NodeView) -> String {
    let name = localizer.node_name(node.id);
    match node.title {
        Some(key) => localizer.words.fill(key, &[("name", &name)]),
        None if node.id.role == role::PARTITION && !name.starts_with('_') => {
            localizer.words.fill("screen.partition", &[("name", &name)])
        }
        None => name,
    }
}

pub fn status(status: NodeStatus) -> Status {
    match status {
        NodeStatus::Up => Status::Up,
        NodeStatus::Paused => Status::Paused,
        NodeStatus::Down => Status::Down,
    }
}

/// The database in which a broken promise can be seen.
fn place_of(broken: Promise) -> Option<Role> {
    use promise::*;
    match broken {
        NO_GHOST | NO_LOSS | NO_DUPLICATE | NO_SURPLUS | STOCK_RETURNED => Some(role::STOCK_DB),
        UNPAID_CANCELLED | PAID_KEPT | NOT_EARLY | NOT_LATE => Some(role::ORDERS_DB),
        _ => None,
    }
}

fn breach(localizer: Localizer, moment: &Moment, node: &NodeView) -> Option<String> {
    let finding = moment.findings.iter().find(|finding| {
        let own_database = finding.service.map(|service| role::database_of(service).role);
        finding.standing == Standing::Broken
            && own_database.or(place_of(finding.promise)) == Some(node.id.role)
    })?;
    let promise = finding.promise.name();
    let key = match finding.service {
        Some(_) => format!("consumer.breach.{promise}"),
        None => format!("breach.{promise}"),
    };
    let order = localizer.cast.entities.label(finding.entity?);
    Some(localizer.words.fill(&key, &[("order", &order)]))
}

pub(super) fn sections(localizer: Localizer, node: &NodeView, kind: MachineKind) -> Vec<Section> {
    let mut sections = Vec::new();
    let has_timer = node.panels.iter().any(|panel| TimerView::of(&panel.body).is_some());
    if kind == MachineKind::Service && !has_timer {
        let is_memory = |panel: &Panel| panel.volatile && relevance(panel) == Relevance::Always;
        let has_other_memory = node.panels.iter().any(is_memory);
        sections.push(Section {
            key: "memory".into(),
            titles: vec![localizer.words.get("stage.memory")],
            storage: Storage::Memory,
            relevance: if has_other_memory { Relevance::WhenFilled } else { Relevance::Always },
            content: Content::Rows(Items::new(localizer, 0).routines(node)),
        });
    }
    for panel in &node.panels {
        let Some(content) = content(localizer, node, panel, kind) else { continue };
        let section = Section {
            key: match content {
                Content::Timer(_) => TIMER_SECTION.into(),
                _ => format!("{} {}", panel.key.trim_start_matches("panel."), panel.real_name)
                    .trim_end()
                    .into(),
            },
            titles: titles(localizer, panel),
            storage: storage(panel),
            relevance: relevance(panel),
            content,
        };
        sections.push(section.clone());
        if let Body::Aligned(lanes) = &panel.body {
            sections.extend(lanes[1..].iter().map(|lane| reader(localizer, lane, &section)));
        }
    }
    sections
}

/// What the real system calls a store, in the author's words. A reader's own table keeps its name.
pub(super) fn real_name(localizer: Localizer, panel: &Panel) -> String {
    let terms = localizer.terms();
    let is_topic = matches!(panel.key, "panel.topic" | "panel.queue" | "panel.kafka-partition");
    match terms.topic(panel.real_name).filter(|_| is_topic) {
        Some(topic) => topic,
        None if panel.key == OWN_TABLE => panel.real_name.into(),
        None => terms.real_name(panel.real_name),
    }
}

fn titles(localizer: Localizer, panel: &Panel) -> Vec<String> {
    let words = localizer.words;
    let title = match panel.body {
        Body::Aligned(_) => words.get("figure.kafka-log"),
        _ if panel.key == OWN_TABLE => panel.real_name.into(),
        _ => words.get(panel.key),
    };
    let short = words.try_get(&format!("short.{}", panel.key));
    let mut titles = Vec::new();
    if storage(panel) == Storage::Hidden {
        titles.push(words.fill("stage.hidden", &[("title", &title)]));
        titles
            .push(words.fill("stage.hidden-short", &[("title", short.as_ref().unwrap_or(&title))]));
    } else if matches!(panel.key, "panel.topic" | "panel.queue") && !panel.real_name.is_empty() {
        titles.push(format!("{title} · {}", real_name(localizer, panel)));
    }
    titles.push(title);
    titles.extend(short);
    titles
}

fn content(
    localizer: Localizer,
    node: &NodeView,
    panel: &Panel,
    kind: MachineKind,
) -> Option<Content> {
    let mut items = Items::new(localizer, node.clock_ahead);
    Some(match &panel.body {
        Body::Lanes(lanes) if panel.key == "panel.topic" && lanes.len() == 1 => {
            let lane = items.lane(&lanes[0]);
            Content::Lanes(vec![halfwheel_view::head::Lane { name: None, ..lane }])
        }
        Body::Lanes(lanes) => Content::Lanes(lanes.iter().map(|lane| items.lane(lane)).collect()),
        Body::Aligned(lanes) => {
            let mut log = Lane { name: None, ..lanes[0].clone() };
            for cursor in lanes.iter().flat_map(|lane| &lane.cursors) {
                if !log.cursors.contains(cursor) {
                    log.cursors.insert(0, *cursor);
                }
            }
            Content::Lanes(vec![items.lane(&log)])
        }
        Body::Table { rows, .. } if panel.key == "panel.stock" => {
            Content::Counter(counter(localizer, rows))
        }
        Body::Table { columns, rows, total } => {
            Content::Rows(items.rows(columns, rows, *total, kind == MachineKind::Database))
        }
        // A machine that is down or paused is not counting.
        Body::Countdown { .. } if panel.volatile && node.status != NodeStatus::Up => return None,
        Body::Countdown { ends_at, span } => Content::Countdown { ends_at: *ends_at, span: *span },
        Body::Figures(_) if panel.volatile && node.status == NodeStatus::Down => {
            Content::Lines(Vec::new())
        }
        Body::Figures(figures) => {
            let line = |(key, value): &(&str, Arg)| match value {
                Arg::Name(state) => (*state).into(),
                _ => format!("{} {}", short(localizer, key), localizer.value(value)),
            };
            let mut figures: Vec<_> = figures.iter().collect();
            figures.sort_by_key(|(_, value)| match value {
                Arg::Name(_) => 0,
                Arg::Text(_) => 2,
                _ => 1,
            });
            Content::Lines(figures.into_iter().map(line).collect())
        }
        Body::Custom(_) => {
            Content::Timer(crate::timer::view(TimerView::of(&panel.body)?, &localizer).into())
        }
    })
}

/// What one kind of reader is given of a log.
fn reader(localizer: Localizer, lane: &Lane, log: &Section) -> Section {
    let name = lane.name.as_ref().map(|name| localizer.value(name)).unwrap_or_default();
    let mut given = Items::new(localizer, 0).lane(lane);
    given.items.retain(|item| !item.text.is_empty());
    given.cursors.clear();
    given.name = None;
    let stops_at_the_end = lane.cursors.iter().any(|(key, _)| *key == "cursor.kafka-hw");
    Section {
        key: format!("{} {name}", log.key),
        titles: vec![name.clone(), name.trim_start_matches("read_").into()],
        storage: Storage::Disk,
        relevance: if stops_at_the_end { Relevance::OnRequest } else { Relevance::Always },
        content: Content::Lanes(vec![given]),
    }
}

/// Reads the stock table, whose one row holds the units sold and reserved.
fn counter(localizer: Localizer, rows: &[TableRow]) -> Counter {
    let words = localizer.words;
    let units = localizer.scenario.get(&UNITS);
    let read = |tone: Tone| match rows.iter().find(|row| row.tone == tone)?.values[..] {
        [Arg::Number(sold), Arg::Number(reserved)] => Some((sold, reserved)),
        _ => None,
    };
    let shown = |(sold, reserved)| units.map_or(sold, |units| units - sold - reserved);
    let (sold, reserved) = read(Tone::Solid).unwrap_or_default();
    Counter {
        value: shown((sold, reserved)),
        pending: read(Tone::Tentative).map(shown),
        caption: words.get(if units.is_some() { "stage.in-stock" } else { "stage.sold" }),
        reserved: (reserved != 0)
            .then(|| words.fill("stage.reserved", &[("count", &reserved.to_string())])),
    }
}
