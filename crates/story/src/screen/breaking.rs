//! The buttons that add and remove faults.
//!
//! `inject:<kind>:<fault point>` injects a fault at a message or a step. `node-fault:<kind>:<node>[:<other>]`
//! injects one on a node, given by its place in the cast.

use halfwheel_shop::Run;
use halfwheel_sim::kernel::PointKind;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_sim::trace::{Event, EventDetail, Fate, FaultPointId};

use super::{Stage, chip};
use crate::controls::button;
use crate::markup::escape;
use crate::put;
use crate::story::{Beat, BeatKind};
use crate::words::{Form, clock};

/// The outages on offer are shorter than a scan, longer than one, longer than two, and longer than
/// all of RocketMQ's checks.
pub const OUTAGES: [Option<Millis>; 5] =
    [Some(5 * SECOND), Some(40 * SECOND), Some(90 * SECOND), Some(20 * MINUTE), None];
const MAX_RECENT: usize = 6;
const MAX_FAULTS_LISTED: usize = 50;

fn sending(event: &Event) -> Option<FaultPointId> {
    if let EventDetail::Message { fault_point, .. } = event.what { fault_point } else { None }
}

/// Where the receiver of a message has handled it.
fn handling(event: &Event, run: &Run) -> Option<FaultPointId> {
    let EventDetail::Message { name, to, fate: Fate::Arrived { at, .. }, fault_point: Some(sent) } =
        event.what
    else {
        return None;
    };
    let orders = run.fault_points.get(sent as usize)?.entities.as_slice();
    let first =
        run.fault_points.partition_point(|fault_point| fault_point.at < at).max(sent as usize);
    let mut then = run.fault_points[first..].iter().take_while(|fault_point| fault_point.at == at);
    let found = then.position(|fault_point| {
        (fault_point.kind, fault_point.name, fault_point.node) == (PointKind::Handled, name, to)
            && fault_point.entities.as_slice() == orders
    });
    found.map(|place| (first + place) as FaultPointId)
}

impl Stage<'_> {
    fn beat(&self) -> &Beat {
        &self.session.story.beats[self.position.cursor.step]
    }

    /// Writes a button for each kind of fault that can be injected at this point.
    fn fault_buttons(&self, id: Option<FaultPointId>) -> String {
        let localizer = self.session.narrator(self.words).localizer;
        let mut html = String::new();
        let Some((id, fault_point)) =
            id.and_then(|id| Some((id, self.session.run.fault_points.get(id as usize)?)))
        else {
            return html;
        };
        use FaultKind::{Crash, Delay, Drop, Duplicate, Slow, Throw};
        for kind in [Drop, Delay, Duplicate, Throw, Slow, Crash]
            .into_iter()
            .filter(|kind| fault_point.admits(*kind, self.session.run.cast()))
        {
            let label = match kind {
                Crash => localizer.say(
                    "break.crash-after",
                    Form::Plain,
                    &[("node", fault_point.node.into())],
                ),
                Delay | Slow if self.ui.outage.is_none() => continue,
                _ => self.words.get(&format!("break.{}", kind.name())),
            };
            html += &button(&format!("inject:{}:{id}", kind.name()), "danger small", "", &label);
        }
        html
    }

    fn message_fault_buttons(&self) -> String {
        let Some(event) = self.beat().event(&self.session.run) else { return String::new() };
        self.fault_buttons(sending(event)) + &self.fault_buttons(handling(event, &self.session.run))
    }

    /// Writes the fault buttons of the beat's message, or of its step if it has no message.
    fn own_fault_buttons(&self) -> String {
        Some(self.message_fault_buttons())
            .filter(|fault_buttons| !fault_buttons.is_empty())
            .unwrap_or_else(|| self.fault_buttons(self.step_opening()))
    }

    fn step_opening(&self) -> Option<FaultPointId> {
        self.beat().event(&self.session.run)?.code?.fault_point
    }

    fn outage(&self) -> String {
        let words = self.words;
        let mut html = format!(
            r#"<label class="outage"><span>{}</span> <select name="outage">"#,
            words.html("break.length", &[])
        );
        for outage in OUTAGES {
            let selected = if outage == self.ui.outage { " selected" } else { "" };
            let label = outage.map_or_else(
                || words.get("break.for-good"),
                |length| words.duration(length as i64),
            );
            put!(html, r#"<option value="{}"{selected}>{label}</option>"#, outage.unwrap_or(0));
        }
        html + "</select></label>"
    }
}

/// The one button that the opening story offers.
pub fn invitation(stage: &Stage) -> String {
    let Some(fault_point) = stage.beat().event(&stage.session.run).and_then(sending) else {
        return String::new();
    };
    let drop = button(
        &format!("inject:drop:{fault_point}"),
        "danger loud",
        "break",
        &stage.words.get("control.drop-commit"),
    );
    format!(r#"<div class="bar invitation">{drop}</div>"#)
}

/// What can be done with the selected beat, to stand under its row.
pub fn bar(stage: &Stage) -> String {
    let words = stage.words;
    let session = stage.session;
    let beat = stage.beat();
    let mut html = match (fault_of(beat, &session.run), stage.own_fault_buttons()) {
        (Some(fault), _) => button(
            &format!("remove:fault:{fault}"),
            "small",
            "close",
            &words.get("break.take-back"),
        ),
        (None, fault_buttons) if fault_buttons.is_empty() => {
            button("break", "danger small", "", &words.get("break.more"))
        }
        (None, fault_buttons) => fault_buttons + &stage.outage(),
    };
    if session.focus.unfolded.contains(&beat.event) {
        html += &button("fold", "small quiet", "up", &words.get("break.fold"));
    } else if beat.folded > 0 {
        html += &button(
            "fold",
            "small quiet",
            "down",
            &words.fill("break.unfold", &[("count", &beat.folded.to_string())]),
        );
    }
    let orders = &session.run.cast().entities;
    let order = beat.event(&session.run).and_then(|event| event.entity);
    if let Some(order) = order.filter(|_| orders.len() > 1 && session.focus.follow.is_none()) {
        let label = words.fill("break.follow", &[("order", &orders.label(order))]);
        html += &button(&format!("follow:{}", order.0), "small quiet", "", &label);
    }
    format!(r#"<div class="bar">{html}</div>"#)
}

fn fault_of(beat: &Beat, run: &Run) -> Option<u32> {
    if let EventDetail::Fault { index } = beat.event(run)?.what {
        Some(index)
    } else {
        beat.fault_index
    }
}

fn group(title: &str, buttons: &str) -> String {
    if buttons.is_empty() {
        String::new()
    } else {
        format!(r#"<h3>{title}</h3><div class="buttons">{buttons}</div>"#)
    }
}

/// The Break menu: everything that the diagram offers, as a list.
pub fn menu(stage: &Stage, now: Millis) -> String {
    let words = stage.words;
    let session = stage.session;
    let step = stage.position.cursor.step;
    let narrator = session.narrator(words);
    let mut html = fault_list(stage) + &stage.outage();
    let label = narrator.label(stage.beat());
    html += &group(
        &words.html("break.this-message", &[("message", &label)]),
        &stage.message_fault_buttons(),
    );
    if let Some(fault_point) =
        stage.step_opening().and_then(|id| session.run.fault_points.get(id as usize))
    {
        let title = words.html(
            "break.this-step",
            &[("step", &words.get(&format!("step.{}", fault_point.name)))],
        );
        html += &group(&title, &stage.fault_buttons(stage.step_opening()));
    }
    let mut nodes = String::new();
    for node in stage.diagram().columns.iter().flat_map(|column| &column.nodes) {
        let place = narrator.localizer.cast.position(*node).unwrap_or(0);
        nodes +=
            &button(&format!("node:{place}"), "small", "", &narrator.localizer.node_name(*node));
    }
    html += &group(&words.html("break.nodes", &[("time", &clock(now as i64))]), &nodes);
    let mut recent = String::new();
    let is_open =
        |event: &Event| sending(event).or(event.code.and_then(|code| code.fault_point)).is_some();
    let can_break = |beat: &Beat| {
        beat.kind == BeatKind::Event
            && !beat.is_fault_or_breach(&session.run)
            && is_open(session.run.event(beat.event))
    };
    let beats =
        session.story.beats[..step].iter().enumerate().rev().filter(|(_, beat)| can_break(beat));
    for (step, beat) in beats.take(MAX_RECENT) {
        let order = session
            .run
            .event(beat.event)
            .entity
            .map(|order| chip(order, &narrator.localizer))
            .unwrap_or_default();
        let label = escape(&narrator.label(beat));
        put!(
            recent,
            r#"<button type="button" class="button small" data-act="seek:{step}">{order}{label}</button>"#
        );
    }
    html + &group(&words.html("break.arrows", &[]), &recent)
}

fn fault_list(stage: &Stage) -> String {
    let words = stage.words;
    let session = stage.session;
    let mut html = String::new();
    let count = session.document.entries(&FAULTS).len();
    for fault in count.saturating_sub(MAX_FAULTS_LISTED)..count {
        let at = session.fault_event(fault).map(|event| session.run.event(event).at);
        let [time, before] =
            [at, session.earlier_fault_time(fault)].map(|at| at.map(|at| clock(at as i64)));
        let (class, fate) = match (time, before) {
            _ if session.run.report.unused_faults.contains(&fault) => {
                ("warn", words.html("break.never", &[]))
            }
            (Some(time), Some(before)) if time != before => {
                ("warn", words.html("break.moved", &[("time", &time), ("before", &before)]))
            }
            (Some(time), _) => ("", words.html("break.strikes", &[("time", &time)])),
            (None, _) => ("", String::new()),
        };
        put!(
            html,
            r#"<li><span>{}<small class="{class}">{fate}</small></span>{}</li>"#,
            escape(&session.narrator(words).describe_fault(fault)),
            button(
                &format!("remove:fault:{fault}"),
                "quiet bare",
                "close",
                &words.get("break.remove")
            )
        );
    }
    if count == 0 {
        html
    } else {
        format!(r#"<h3>{}</h3><ul class="faults">{html}</ul>"#, words.html("break.faults", &[]))
    }
}

/// Writes the faults on offer for each of these nodes, which are places in the cast.
pub fn node_menu(stage: &Stage, places: &[usize]) -> String {
    let words = stage.words;
    let localizer = stage.session.narrator(stage.words).localizer;
    let mut html = stage.outage();
    let drawn: Vec<_> =
        stage.diagram().columns.into_iter().flat_map(|column| column.nodes).collect();
    for (place, member) in
        places.iter().filter_map(|place| Some((place, localizer.cast.nodes.get(*place)?)))
    {
        let clocks =
            if stage.ui.outage.is_some() { &["clock-ahead", "clock-back"][..] } else { &[] };
        let effect = |name: &&str| {
            button(
                &format!("node-fault:{name}:{place}"),
                "danger small",
                "",
                &words.get(&format!("break.{name}")),
            )
        };
        let fault_buttons: String = ["crash", "pause", "power-loss", "disk-loss"]
            .iter()
            .chain(clocks)
            .map(effect)
            .collect();
        html += &group(&escape(&localizer.node_name(member.id)), &fault_buttons);
        let mut others = String::new();
        for other in drawn.iter().filter(|other| **other != member.id) {
            let act = format!(
                "node-fault:partition:{place}:{}",
                localizer.cast.position(*other).unwrap_or(0)
            );
            others += &button(&act, "small", "", &localizer.node_name(*other));
        }
        if !others.is_empty() {
            put!(
                html,
                r#"<details><summary>{}</summary><div class="buttons">{others}</div></details>"#,
                words.html("break.partition", &[])
            );
        }
    }
    html
}
