//! A run as beats: the few events that a reader needs, with the rest folded away.

pub mod annotations;
mod causal_order;
mod ending;
mod narration;
pub mod points;
mod repeats;

use halfwheel_shop::settings::common::{KIND, Kind};
use halfwheel_shop::settings::figure::{
    ARROW_LABEL, ARROWS, CAPTION, CAPTION_AT, CAPTION_TEXT, CAPTIONS, FROM,
};
use halfwheel_shop::{OrderReport, Replay, Run};
use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::scenario::fault;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::{Event, EventDetail, EventId, Fate, NodeStatus};
use halfwheel_sim::view::Moment;
use halfwheel_text::Words;
use halfwheel_view::Rich;
pub use narration::Narrator;

use self::annotations::{Annotation, Annotations};

/// A shop with more orders than this is narrated one order at a time.
pub const MAX_ORDERS_NARRATED: u32 = 5;
/// A shorter wait is not drawn as a gap.
pub(crate) const MIN_GAP: Millis = 400;

/// How many places a beat may be from where the order of events would put it.
const REORDERED: usize = 8;

/// What the reader has chosen to see.
#[derive(Clone, Default, PartialEq)]
pub struct Focus {
    pub follow: Option<EntityId>,
    /// The beats, by their first event, whose details and repeats are shown.
    pub unfolded: Vec<EventId>,
    pub everything: bool,
}

impl Focus {
    /// A small run shows everything. A large one follows the first order with a broken promise, or
    /// else the one that waits longest for its stock.
    pub fn default_for(run: &Run) -> Self {
        let is_crowded = run.scenario().get(&KIND) == Kind::Shop
            && run.cast().entities.len() > MAX_ORDERS_NARRATED;
        let breached = run.report.broken.iter().find_map(|(breach, _)| breach.entity);
        let slowest = || {
            let seconds = |order: &OrderReport| {
                Some(order.deducted_ms?.saturating_sub(order.answered_ms?) / SECOND)
            };
            let orders = run.report.orders().iter().enumerate();
            EntityId(
                orders
                    .rev()
                    .max_by_key(|(_, order)| seconds(order))
                    .map_or(0, |(index, _)| index as u32),
            )
        };
        Self { follow: is_crowded.then(|| breached.unwrap_or_else(slowest)), ..Self::default() }
    }

    pub fn includes(&self, event: &Event, run: &Run) -> bool {
        let Some(order) = self.follow.filter(|order| event.entity.is_some_and(|own| own != *order))
        else {
            return true;
        };
        match event.what {
            EventDetail::Message { fault_point: Some(fault_point), .. } => run
                .fault_points
                .get(fault_point as usize)
                .is_some_and(|fault_point| fault_point.entities.as_slice().contains(&order)),
            EventDetail::Fault { index } => {
                run.scenario().entries(&FAULTS)[index as usize].given(&fault::NODE.spec).is_some()
            }
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BeatKind {
    Event,
    /// The beats before this one repeat `times` more, the last time at `until`. `last` is the last
    /// round's counterpart of this beat's event.
    Repeat {
        times: u32,
        last: EventId,
        until: Millis,
    },
    /// The `[[caption]]` with this index.
    Caption(u32),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    pub kind: BeatKind,
    /// The beat's event, or the first of those that it stands for. For a caption or the end, it is
    /// the first event after the beat.
    pub event: EventId,
    pub begins: Millis,
    /// The beat shows the state after `turn`, at `at`.
    pub turn: u32,
    pub at: Millis,
    /// The index of the fault that hit the beat's message.
    pub fault_index: Option<u32>,
    /// The beat is shown only because it was unfolded.
    pub is_detail: bool,
    /// The first `[[caption]]` and the last `[[arrow]]` that name the beat. Beats that differ in
    /// these are not folded into one.
    annotated_by: [Option<u16>; 2],
    /// How many events are folded away between this beat and the next.
    pub folded: u32,
}

/// The beats of a run. There is always at least one, since the last beat is the end.
pub struct Story {
    pub beats: Vec<Beat>,
    /// Where the figure's span of time begins.
    pub from: Millis,
    pub annotations: Annotations,
    /// The changes of status, sorted by node and then by event.
    statuses: Vec<(NodeId, EventId, NodeStatus)>,
}

impl Story {
    pub fn new(run: &Run, focus: &Focus) -> Self {
        let from = run.scenario().get(&FROM);
        let annotations = Annotations::of(run);
        let mut beats = repeats::fold(choose(run, focus, from, &annotations), run, focus);
        causal_order::restore(&mut beats, run);
        add_captions(&mut beats, run, from);
        let begins = beats.last().map_or(from, |last| last.at);
        let end = run.events.len() as EventId;
        beats.push(Beat {
            begins,
            turn: u32::MAX,
            ..Beat::new(BeatKind::End, end, run.report.end_ms.max(begins))
        });
        for index in 0..beats.len() - 1 {
            let next = beats[index + 1];
            beats[index].wait_for_arrival(run, &next);
        }
        let status = |(event, id): (&Event, EventId)| match event.what {
            EventDetail::Status(status) => Some((event.node, id, status)),
            _ => None,
        };
        let mut statuses: Vec<_> = run.events.iter().zip(0..).filter_map(status).collect();
        statuses.sort_unstable_by_key(|&(node, id, _)| (node, id));
        Self { beats, from, annotations, statuses }
    }

    pub fn last_step(&self) -> usize {
        self.beats.len() - 1
    }

    fn annotation(&self, beat: &Beat) -> Option<&Annotation> {
        self.annotations.get(beat.event).filter(|_| beat.kind == BeatKind::Event)
    }

    /// The label that the author has given a beat.
    pub fn own_label(&self, narrator: &Narrator, beat: &Beat) -> Option<String> {
        let entries = narrator.run.scenario().entries(&ARROWS);
        let arrows = self
            .annotations
            .get(beat.event)
            .filter(|_| beat.event(narrator.run).is_some())?
            .arrows
            .iter();
        let mut labels =
            arrows.map(|index| narrator.localizer.own_text(&entries[*index], &ARROW_LABEL));
        labels.rfind(|label| !label.is_empty())
    }

    /// The captions that belong to a beat, a line each.
    pub fn caption(&self, narrator: &Narrator, beat: &Beat) -> Option<String> {
        let entries = narrator.run.scenario().entries(&CAPTIONS);
        let captions = self.annotation(beat)?.captions.iter();
        let lines: Vec<_> = captions
            .map(|index| narrator.localizer.own_text(&entries[*index], &CAPTION_TEXT))
            .collect();
        Some(lines.join("\n")).filter(|text| !text.trim().is_empty())
    }

    /// A beat's sentence, after any caption.
    pub fn sentence(&self, narrator: &Narrator, step: usize) -> Rich {
        let beat = &self.beats[step];
        let sentence = narrator.sentence(beat);
        match self.caption(narrator, beat) {
            Some(caption)
                if caption.ends_with(|c: char| c.is_alphabetic() || c.is_ascii_digit()) =>
            {
                narrator.join(
                    Rich::from(caption) + narrator.localizer.words.lang.pick(".", "。"),
                    sentence,
                )
            }
            Some(caption) => narrator.join(caption.into(), sentence),
            None => sentence,
        }
    }

    /// The last turn and the instant whose state a beat shows.
    pub fn instant(&self, run: &Run, step: usize) -> (u32, Millis) {
        let Beat { turn, at, .. } = self.beats[step];
        // Whoever acts as a Kafka client stops before a gap, and must see all that the call has
        // done.
        let shows_all = run.scenario().get(&KIND) == Kind::Kafka && self.ends_burst(step);
        if shows_all { (u32::MAX, at + MIN_GAP - 1) } else { (turn, at) }
    }

    pub fn moment(&self, run: &Run, step: usize) -> Moment {
        self.moment_in(&mut Replay::default(), run, step)
    }

    pub fn moment_in(&self, replay: &mut Replay, run: &Run, step: usize) -> Moment {
        let (turn, at) = self.instant(run, step);
        Moment { at: self.beats[step].at, ..run.moment_in(replay, turn, at) }
    }

    /// The wait before a beat, as its start and its end, if it is long enough to draw.
    pub fn gap_before(&self, step: usize) -> Option<(Millis, Millis)> {
        let beat = self.beats.get(step)?;
        let since = step.checked_sub(1).map_or(self.from, |previous| self.beats[previous].at);
        (beat.begins >= since + MIN_GAP && !matches!(beat.kind, BeatKind::Repeat { .. }))
            .then_some((since, beat.begins))
    }

    /// Describes the wait before a beat in plain text, to the tenth of a second that the clock
    /// shows.
    pub fn gap_label(&self, step: usize, words: &Words) -> Option<String> {
        let (from, to) = self.gap_before(step)?;
        Some(words.fill(
            "story.gap",
            &[("length", &words.duration(((to - from + 50) / 100 * 100) as i64))],
        ))
    }

    /// The last beat of the burst that a step belongs to: after it time passes, or the story ends.
    pub fn burst_end(&self, step: usize) -> usize {
        (step..self.last_step()).find(|step| self.ends_burst(*step)).unwrap_or(step)
    }

    fn ends_burst(&self, step: usize) -> bool {
        self.gap_before(step + 1).is_some() || step + 1 == self.last_step()
    }

    /// The beat that shows an event, or that it is folded into.
    pub fn step_of(&self, event: EventId) -> usize {
        let near = self.beats.partition_point(|beat| beat.event <= event).saturating_sub(1);
        // A call and a breach may have changed places with their neighbours.
        let is_it = |step: &usize| {
            self.beats[*step].event == event && self.beats[*step].kind == BeatKind::Event
        };
        (near.saturating_sub(REORDERED)..self.beats.len().min(near + REORDERED))
            .find(is_it)
            .unwrap_or(near)
    }

    /// The first beat that is not before an instant.
    pub fn step_at(&self, at: Millis) -> usize {
        self.beats.partition_point(|beat| beat.begins < at).min(self.last_step())
    }

    /// The status of a node just before an event.
    pub fn status_before(&self, node: NodeId, event: EventId) -> NodeStatus {
        let next = self.statuses.partition_point(|&(changed, id, _)| (changed, id) < (node, event));
        let change = |index: usize| self.statuses.get(index).filter(|change| change.0 == node);
        match (next.checked_sub(1).and_then(change), change(next)) {
            (Some(&(_, _, status)), _) => status,
            // A node whose first change is to come up has started late.
            (None, Some((_, _, NodeStatus::Up))) => NodeStatus::Down,
            (None, _) => NodeStatus::Up,
        }
    }
}

impl Beat {
    fn new(kind: BeatKind, event: EventId, at: Millis) -> Self {
        Self {
            kind,
            event,
            begins: at,
            turn: 0,
            at,
            fault_index: None,
            is_detail: false,
            annotated_by: [None; 2],
            folded: 0,
        }
    }

    /// Makes the beat of a single event. A fault on a message is narrated as that message.
    pub fn of(run: &Run, id: EventId) -> Self {
        let event = run.event(id);
        let fault_index = message_fault(event, run);
        let id = event.cause.filter(|_| fault_index.is_some()).unwrap_or(id);
        Self { turn: event.turn, fault_index, ..Self::new(BeatKind::Event, id, event.at) }
    }

    /// The beat's event, unless it is a caption or the end.
    pub fn event<'r>(&self, run: &'r Run) -> Option<&'r Event> {
        matches!(self.kind, BeatKind::Event | BeatKind::Repeat { .. })
            .then(|| run.event(self.event))
    }

    /// Whether the beat shows a fault or a broken promise.
    pub fn is_fault_or_breach(&self, run: &Run) -> bool {
        let is_fault_or_breach = |event: &Event| {
            matches!(event.what, EventDetail::Fault { .. } | EventDetail::Broken(_))
        };
        self.fault_index.is_some() || self.event(run).is_some_and(is_fault_or_breach)
    }

    /// A message is shown with what its arrival did, unless something else is narrated first.
    fn wait_for_arrival(&mut self, run: &Run, next: &Beat) {
        if self.kind == BeatKind::Event
            && let EventDetail::Message { fate: Fate::Arrived { at, turn }, .. } =
                run.event(self.event).what
            && turn <= next.turn
            && at < self.at + MIN_GAP
            && (at <= next.begins || next.kind == BeatKind::End)
        {
            self.turn = turn;
            self.at = at;
        }
    }
}

/// The beats that led to an event, in the order of the story.
pub fn causes(run: &Run, event: EventId) -> Vec<Beat> {
    let mut beats: Vec<Beat> = run.explain(event).into_iter().map(|id| Beat::of(run, id)).collect();
    causal_order::restore(&mut beats, run);
    beats
}

/// The index of the event's fault, if that is a fault on messages.
fn message_fault(event: &Event, run: &Run) -> Option<u32> {
    let EventDetail::Fault { index } = event.what else { return None };
    let kind =
        run.scenario().get_in(&run.scenario().entries(&FAULTS)[index as usize], &fault::KIND);
    matches!(kind, FaultKind::Drop | FaultKind::Delay | FaultKind::Duplicate).then_some(index)
}

/// A fault on a message is drawn on that message's arrow, and a node's fall on its lifeline.
pub fn is_drawn_elsewhere(event: &Event, run: &Run) -> bool {
    message_fault(event, run).is_some()
        || (matches!(event.what, EventDetail::Status(_)) && !event.beat)
}

/// A story without its faults or its breaches would teach that what follows comes of itself.
pub fn cannot_be_hidden(run: &Run, id: EventId) -> bool {
    let event = run.event(id);
    let is_hit =
        run.events.get(id as usize + 1).is_some_and(|next| message_fault(next, run).is_some());
    is_hit
        || (event.is_told()
            && matches!(event.what, EventDetail::Fault { .. } | EventDetail::Broken(_)))
}

fn choose(run: &Run, focus: &Focus, from: Millis, annotations: &Annotations) -> Vec<Beat> {
    let mut beats = Vec::<Beat>::new();
    let mut is_unfolded = false;
    for (event, id) in run.events.iter().zip(0..).filter(|(event, _)| event.at >= from) {
        if is_drawn_elsewhere(event, run) || !focus.includes(event, run) {
            continue;
        }
        let fault_index = run.events.get(id as usize + 1).and_then(|next| message_fault(next, run));
        let annotation = annotations.get(id);
        let is_shown = annotation.map_or(event.is_told(), |annotation| annotation.is_shown);
        let is_detail = !is_shown && !cannot_be_hidden(run, id);
        let entries = annotation.map_or([None; 2], |it| [it.captions.first(), it.arrows.last()]);
        if !is_detail {
            is_unfolded = focus.unfolded.contains(&id);
        }
        if !is_detail || is_unfolded || focus.everything {
            beats.push(Beat {
                turn: event.turn,
                fault_index,
                is_detail,
                annotated_by: entries.map(|index| index.map(|index| *index as u16)),
                ..Beat::new(BeatKind::Event, id, event.at)
            });
        } else if let Some(last) = beats.last_mut() {
            last.folded += 1;
        }
    }
    beats
}

/// A caption with no `after` is a beat of its own, before those of its instant.
fn add_captions(beats: &mut Vec<Beat>, run: &Run, from: Millis) {
    for (entry, index) in run.scenario().entries(&CAPTIONS).iter().zip(0..) {
        if entry.given(&CAPTION.name.spec).is_some() {
            continue;
        }
        let at = run.scenario().get_in(entry, &CAPTION_AT).max(from);
        let next = run.events.partition_point(|event| event.at < at);
        let turn = next.checked_sub(1).map_or(0, |last| run.events[last].turn);
        let place = beats.partition_point(|beat| {
            beat.begins < at || (beat.begins == at && matches!(beat.kind, BeatKind::Caption(_)))
        });
        beats.insert(
            place,
            Beat { turn, ..Beat::new(BeatKind::Caption(index), next as EventId, at) },
        );
    }
}
