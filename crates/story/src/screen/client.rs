//! The controls with which the reader makes a Kafka producer's calls. Their acts begin with
//! `client:`.

use halfwheel_shop::role;
use halfwheel_shop::settings::kafka::{PRODUCER_ID, PRODUCERS, TRANSACTIONAL_ID};
use halfwheel_sim::scenario::Entry;
use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::{Body, NodeView};
use halfwheel_systems::kafka::ProducerMethod;

use super::Stage;
use crate::controls::button;
use crate::markup::escape;
use crate::{Localizer, put};

/// No call is withheld for being a misuse, since the exception is the lesson.
pub fn controls(stage: &Stage, chosen: usize) -> String {
    let words = stage.words;
    let session = stage.session;
    let localizer = stage.narrator().localizer;
    let producers = session.document.entries(&PRODUCERS);
    let nodes = stage.position.moment.nodes.iter().filter(|node| node.id.role == role::PRODUCER);
    let mut html = String::from(r#"<div class="producers">"#);
    for (index, (producer, node)) in producers.iter().zip(nodes).enumerate() {
        put!(
            html,
            r#"<button type="button" class="button producer" data-act="client:choose:{index}" aria-pressed="{}">{}</button>"#,
            index == chosen,
            describe(producer, node, &localizer)
        );
    }
    html += r#"</div><div class="newcomers">"#;
    for act in &["twin", "other"][usize::from(producers.is_empty())..] {
        let help = format!(r#" title="{}">"#, words.html(&format!("client.{act}-help"), &[]));
        html +=
            &button(&format!("client:{act}"), "quiet", "", &words.get(&format!("client.{act}")))
                .replacen('>', &help, 1);
    }
    html += r#"</div><div class="calls">"#;
    for (index, (verb, partition)) in
        session.offered_calls().iter().enumerate().filter(|_| !producers.is_empty())
    {
        let label = match verb {
            ProducerMethod::Send => format!("send→{partition}"),
            ProducerMethod::SendOffsets => "offsets".into(),
            _ => verb.name().into(),
        };
        html += &button(&format!("client:call:{index}"), "", "", &label);
    }
    html + "</div>"
}

/// Writes a producer's name and transactional id, over the state that its client is in.
fn describe(producer: &Entry, node: &NodeView, localizer: &Localizer) -> String {
    let state = node.panels.iter().find_map(|panel| match &panel.body {
        Body::Figures(figures) => figures.iter().find(|(key, _)| *key == "figure.kafka-state"),
        _ => None,
    });
    let state = match node.status {
        NodeStatus::Down => localizer.words.get("screen.down"),
        NodeStatus::Paused => localizer.words.get("screen.paused"),
        NodeStatus::Up => state.map_or_else(
            || localizer.words.get("client.plain"),
            |(_, state)| localizer.value(state),
        ),
    };
    let class = if node.status != NodeStatus::Up || state.ends_with("ERROR") { "bad" } else { "" };
    let id = localizer
        .scenario
        .get_in(producer, &TRANSACTIONAL_ID)
        .map(|id| format!(" <i>id={}</i>", escape(&id)));
    let name = escape(&localizer.scenario.get_in(producer, &PRODUCER_ID));
    format!(
        r#"<span><b>{name}</b>{}</span> <small class="{class}">{state}</small>"#,
        id.unwrap_or_default()
    )
}
