//! The controls with which the reader makes a Kafka producer's calls.

use halfwheel_shop::role;
use halfwheel_shop::settings::kafka::{PRODUCER_ID, PRODUCERS, TRANSACTIONAL_ID};
use halfwheel_sim::scenario::Entry;
use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::{Body, Moment, NodeView};
use halfwheel_systems::kafka::ProducerMethod;
use halfwheel_text::Words;
use halfwheel_view::edit::{Edit, Offer};
use halfwheel_view::pane::{ClientControls, Producer};
use halfwheel_view::state::{self, Store};
use halfwheel_view::{MachineId, Step};

use crate::story::Narrator;
use crate::{Localizer, Session, machines};

/// No call is withheld for being a misuse, since the exception is the lesson.
pub fn client(session: &Session, words: &Words, step: Step) -> ClientControls {
    let narrator = session.narrator(words);
    let moment = session.moment(0, step);
    let nodes = moment.nodes.iter().filter(|node| node.id.role == role::PRODUCER);
    let entries = session.written.entries(&PRODUCERS);
    let producers = entries.iter().zip(nodes);
    let calls = session.offered_calls().into_iter().filter(|_| !entries.is_empty());
    let settled = session.story().burst_end(session.beat_index(0, step));
    ClientControls {
        producers: producers
            .map(|(entry, node)| describe(&narrator.localizer, entry, node))
            .collect(),
        calls: calls.map(|(method, partition)| call(method, partition)).collect(),
        logs: logs(&narrator, &moment),
        settled: session.timeline.step_of_beat(0, settled),
        handover: session.timeline.step_of_beat(0, session.handover()),
    }
}

fn call(method: ProducerMethod, partition: String) -> Offer {
    let label = match method {
        ProducerMethod::Send => format!("send→{partition}"),
        ProducerMethod::SendOffsets => "offsets".into(),
        _ => method.name().into(),
    };
    let edit = Edit::Call { producer: 0, method: method.name().into(), partition };
    Offer { label, entity: None, edit }
}

fn describe(localizer: &Localizer, entry: &Entry, node: &NodeView) -> Producer {
    let client_state = node.panels.iter().find_map(|panel| match &panel.body {
        Body::Figures(figures) => figures.iter().find(|(key, _)| *key == "figure.kafka-state"),
        _ => None,
    });
    let state = match (node.status, client_state) {
        (NodeStatus::Down, _) => localizer.words.get("screen.down"),
        (NodeStatus::Paused, _) => localizer.words.get("screen.paused"),
        (NodeStatus::Up, Some((_, state))) => localizer.value(state),
        (NodeStatus::Up, None) => localizer.words.get("client.plain"),
    };
    Producer {
        name: localizer.scenario.get_in(entry, &PRODUCER_ID),
        transactional_id: localizer.scenario.get_in(entry, &TRANSACTIONAL_ID),
        has_failed: node.status != NodeStatus::Up || state.ends_with("ERROR"),
        state,
    }
}

/// The log of each partition, under the partition's name.
fn logs(narrator: &Narrator, moment: &Moment) -> Vec<Store> {
    let of_machine = |machine: MachineId| {
        let whole = machines::whole(narrator, moment, machine);
        let is_log = |store: &Store| matches!(store.body, state::Body::Aligned(_));
        let log = whole.stores.into_iter().find(is_log)?;
        Some(Store { title: whole.name, real_name: String::new(), ..log })
    };
    (0..moment.nodes.len() as MachineId).filter_map(of_machine).collect()
}
