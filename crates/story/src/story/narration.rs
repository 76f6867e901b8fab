//! The label and the sentence of each beat.

use halfwheel_shop::settings::figure::{CAPTION_TEXT, CAPTIONS};
use halfwheel_shop::settings::kafka::is_pulsar;
use halfwheel_shop::{Run, promise, role};
use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::kernel::FaultEffect;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::fault;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::trace::{Arg, Event, EventDetail, Fate, LostTo};
use halfwheel_text::{Words, count, exact_clock};
use halfwheel_view::Rich;

use super::{Beat, BeatKind};
use crate::Localizer;

const MAX_UNTOLD_CAUSES: usize = 4;

/// Puts the beats of one run into one language.
#[derive(Clone, Copy)]
pub struct Narrator<'a> {
    pub run: &'a Run,
    pub localizer: Localizer<'a>,
}

impl<'a> Narrator<'a> {
    pub fn new(run: &'a Run, words: &'a Words) -> Self {
        Self { run, localizer: Localizer { words, scenario: run.scenario(), cast: run.cast() } }
    }

    /// Returns a few words of plain text, for an arrow or a note.
    pub fn label(&self, beat: &Beat) -> String {
        match beat.kind {
            BeatKind::Event => self.event_label(self.run.event(beat.event)),
            BeatKind::Repeat { times, last, .. } => {
                let [first, last] =
                    [beat.event, last].map(|id| self.event_label(self.run.event(id)));
                if first == last {
                    format!("{first} ×{times}")
                } else {
                    format!("{first} … {last}")
                }
            }
            BeatKind::Caption(_) => self.sentence(beat).plain(),
            BeatKind::End => self.localizer.words.get(&format!("{}.label", self.ending())),
        }
    }

    /// Says what happened, and why.
    pub fn sentence(&self, beat: &Beat) -> Rich {
        let localizer = self.localizer;
        let scenario = self.run.scenario();
        match beat.kind {
            BeatKind::Event => match beat.fault_index {
                Some(index) => self.fault_sentence(self.run.event(beat.event), index),
                None => {
                    let event = self.run.event(beat.event);
                    let sentence = self.event_sentence(event);
                    if self.is_fed(event) {
                        self.join(localizer.say("story.fed", &Self::args(event)), sentence)
                    } else {
                        sentence
                    }
                }
            },
            BeatKind::Repeat { times, until, .. } => localizer.say(
                "story.repeats",
                &[("times", count(times.into()).into()), ("until", Arg::instant(until))],
            ),
            BeatKind::Caption(index) => localizer
                .own_text(&scenario.entries(&CAPTIONS)[index as usize], &CAPTION_TEXT)
                .into(),
            BeatKind::End => self.last_sentences(),
        }
    }

    /// `service` is the `[[consumer]]` that broke the promise, if one did.
    pub fn breach(&self, promise: Promise, order: Option<EntityId>, service: Option<Role>) -> Rich {
        if let Some((order, service)) = order.zip(service) {
            let args = [("order", order.into()), ("service", self.localizer.service(service))];
            return self.localizer.say(&format!("consumer.broken.{}", promise.name()), &args);
        }
        if let Some(order) = order.filter(|_| promise::is_own(promise)) {
            let args = [("order", order.into()), ("name", promise.name().into())];
            return self.localizer.say("promise.own.broken", &args);
        }
        let report = order.and_then(|order| self.run.report.orders().get(order.index()));
        let is_kept_sold = report
            .is_some_and(|order| order.status == "cancelled" && order.returns < order.deductions);
        let what =
            if promise == promise::STOCK_RETURNED && is_kept_sold { "kept-sold" } else { "broken" };
        let order: Vec<_> = order.map(|order| ("order", order.into())).into_iter().collect();
        self.localizer.say(&format!("promise.{}.{what}", promise.name()), &order)
    }

    /// Whether an event is the first to be told once the timeout service has heard of an order. The
    /// feed that brings the order records no event of its own.
    pub fn is_fed(&self, event: &Event) -> bool {
        let is_arming = |event: &Event| {
            let routine = event.code.map_or("", |code| *code.outermost.0);
            event.is_told() && routine.starts_with("arm-") && routine != "arm-nothing"
        };
        let cause = |event: &Event| event.cause.map(|id| self.run.event(id));
        let causes = std::iter::successors(cause(event), |event| cause(event));
        event.node.role == role::TIMEOUTS
            && is_arming(event)
            && !causes.take(MAX_UNTOLD_CAUSES).any(is_arming)
    }

    /// The node that an event's arrow points at.
    pub fn target(event: &Event) -> Option<NodeId> {
        match event.what {
            EventDetail::Message { to, .. } => Some(to),
            EventDetail::Note { toward } => toward,
            _ => None,
        }
    }

    /// The `[[consumer]]` that a breach names.
    pub fn service(event: &Event) -> Option<Role> {
        event.args.iter().find_map(|arg| match arg {
            ("service", Arg::Node(node)) => Some(node.role),
            _ => None,
        })
    }

    /// A text's key. Pulsar's transactions share Kafka's events, and have their own words for some.
    fn own_key(&self, key: String) -> String {
        let of_pulsar = format!("pulsar.tx.{}", key.trim_start_matches("kafka."));
        let has_own =
            is_pulsar(self.run.scenario()) && self.localizer.words.find(&of_pulsar).is_some();
        if has_own { of_pulsar } else { key }
    }

    fn args(event: &Event) -> Vec<(&'static str, Arg)> {
        let mut args = event.args.clone();
        args.push(("node", event.node.into()));
        args.extend(event.entity.map(|order| ("order", order.into())));
        args.extend(Self::target(event).map(|to| ("to", to.into())));
        args
    }

    fn event_label(&self, event: &Event) -> String {
        let words = self.localizer.words;
        match (event.key, &event.what) {
            (Some(key), _) => {
                self.localizer.plain(&self.own_key(format!("{key}.label")), &Self::args(event))
            }
            (_, EventDetail::Message { name, .. }) => words.get(&format!("message.{name}")),
            (_, EventDetail::Fault { index }) => {
                let (key, args) = self.fault_words(event, *index);
                self.localizer.plain(&format!("{key}.label"), &args)
            }
            (_, EventDetail::Broken(promise)) => {
                crate::promises::harm_by(words, *promise, Self::service(event))
            }
            _ => words.get("story.back.label"),
        }
    }

    fn event_sentence(&self, event: &Event) -> Rich {
        let mut args = Self::args(event);
        let key = match (event.key, &event.what) {
            (Some(key), _) => self.own_key(format!("{key}.say")),
            (_, EventDetail::Fault { index }) => return self.fault_sentence(event, *index),
            (_, EventDetail::Broken(promise)) => {
                return self.breach(*promise, event.entity, Self::service(event));
            }
            (_, EventDetail::Message { .. }) => {
                args.push(("what", self.event_label(event).into()));
                "story.sends".into()
            }
            _ if self.run.cast().failover(event.node).is_some() => "story.has-leader".into(),
            _ => "story.back.say".into(),
        };
        let loss = match event.what {
            EventDetail::Message { fate: Fate::Lost(LostTo::ReceiverDown), .. } => {
                "story.receiver-down"
            }
            EventDetail::Message { fate: Fate::Lost(LostTo::Partition), .. } => "story.cut-off",
            EventDetail::Message { fate: Fate::Lost(LostTo::NobodyWaiting), .. } => {
                "story.nobody-waiting"
            }
            _ => return self.localizer.say(&key, &args),
        };
        self.join(self.localizer.say(&key, &args), self.localizer.say(loss, &args))
    }

    pub(super) fn join(&self, first: Rich, second: Rich) -> Rich {
        first + self.localizer.words.lang.pick(" ", "") + second
    }

    /// The key of a fault's words, and their arguments.
    fn fault_words(&self, event: &Event, index: u32) -> (String, Vec<(&'static str, Arg)>) {
        let scenario = self.run.scenario();
        let entry = &scenario.entries(&FAULTS)[index as usize];
        let kind = scenario.get_in(entry, &fault::KIND);
        let mut args = Self::args(event);
        args.insert(
            0,
            (
                "by",
                Arg::Duration(
                    scenario.get_in(entry, &fault::BY).unwrap_or(FaultEffect::new(kind).by),
                ),
            ),
        );
        if let Some(step) = scenario.get_in(entry, &fault::STEP) {
            args.insert(
                0,
                ("step", self.localizer.step_name(event.node, &step).unwrap_or_default().into()),
            );
        }
        if let Some(other) = scenario
            .get_in(entry, &fault::BETWEEN)
            .last()
            .and_then(|name| self.run.cast().find(name))
        {
            args.insert(0, ("other", other.into()));
        }
        if let EventDetail::Message { .. } = event.what {
            args.insert(0, ("what", self.event_label(event).into()));
        }
        (format!("fault.{}", kind.name()), args)
    }

    fn fault_sentence(&self, event: &Event, index: u32) -> Rich {
        let scenario = self.run.scenario();
        let (key, args) = self.fault_words(event, index);
        let sentence = self.localizer.say(&format!("{key}.say"), &args);
        let entry = &scenario.entries(&FAULTS)[index as usize];
        if !scenario
            .get_in(entry, &fault::KIND)
            .keys()
            .1
            .iter()
            .any(|spec| spec.key == fault::FOR.spec.key)
        {
            return sentence;
        }
        let lasts = scenario.get_in(entry, &fault::FOR);
        let is_of_the_node = scenario.get_in(entry, &fault::BETWEEN).is_empty();
        let failover = self
            .run
            .cast()
            .failover(event.node)
            .filter(|after| is_of_the_node && lasts.is_none_or(|lasts| *after < lasts));
        let outlook = match (failover, lasts) {
            (Some(after), _) => {
                self.localizer.say("fault.fails-over", &[("after", Arg::duration(after))])
            }
            (None, Some(lasts)) => {
                self.localizer.say("fault.lasts", &[("lasts", Arg::duration(lasts))])
            }
            (None, None) => self.localizer.say("fault.for-good", &[]),
        };
        self.join(sentence, outlook)
    }

    /// Describes a `[[fault]]` in one line of plain text, for a list.
    pub fn describe_fault(&self, index: usize) -> String {
        let scenario = self.run.scenario();
        let words = self.localizer.words;
        let entry = &scenario.entries(&FAULTS)[index];
        let kind = scenario.get_in(entry, &fault::KIND);
        let node = |name: String| {
            self.run.cast().find(&name).map_or(name, |node| self.localizer.node_name(node))
        };
        let nodes = scenario
            .get_in(entry, &fault::NODE)
            .into_iter()
            .chain(scenario.get_in(entry, &fault::BETWEEN));
        let mut targets: Vec<String> = nodes.map(node).collect();
        let in_own_words = |name: String| self.localizer.terms().real_name(&name);
        let point =
            scenario.get_in(entry, &fault::MESSAGE).or(scenario.get_in(entry, &fault::STEP));
        targets.extend(point.map(in_own_words));
        let mut parts = vec![format!(
            "{} {}",
            words.get(&format!("choice.fault.kind.{}", kind.name())),
            targets.join(" ↔ ")
        )];
        let mut add = |name: &str, value: Option<String>| {
            parts
                .extend(value.map(|value| {
                    words.fill(&format!("fault.detail.{name}"), &[("value", &value)])
                }));
        };
        let nth = match &scenario.get_in(entry, &fault::NTH)[..] {
            [1] => None,
            [] => Some(words.get("fault.detail.every")),
            some => Some(some.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")),
        };
        let at = entry
            .given(&fault::AT.spec)
            .map(|_| exact_clock(scenario.get_in(entry, &fault::AT) as i64));
        add("after", scenario.get_in(entry, &fault::AFTER).map(in_own_words));
        add("at", at);
        add("order", scenario.get_in(entry, &fault::ORDER));
        add("nth", nth);
        add("by", scenario.get_in(entry, &fault::BY).map(|by| words.duration(by)));
        add("for", scenario.get_in(entry, &fault::FOR).map(|lasts| words.duration(lasts as i64)));
        add("until", scenario.get_in(entry, &fault::UNTIL));
        parts.join(" · ")
    }
}
