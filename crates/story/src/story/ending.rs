//! What the last beat says: the verdict, what the promises do not cover, and any measurements.

use halfwheel_shop::cost::Cost;
use halfwheel_shop::settings::code::refusal_of;
use halfwheel_shop::settings::cost::MEASURE;
use halfwheel_shop::settings::shop::has_stock;
use halfwheel_shop::{OrderPlan, OrderReport, Totals};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Ending, KEPT_WHEN_CUT};
use halfwheel_sim::scenario::Refusal;
use halfwheel_sim::trace::Arg;
use halfwheel_text::count;
use halfwheel_view::Rich;

use super::{MAX_ORDERS_NARRATED, Narrator};

/// Fewer orders than this are taken in at a glance.
const FEWEST_ORDERS_TOTALLED: usize = 3;

impl Narrator<'_> {
    /// The text key for how the run ended.
    pub fn ending(&self) -> &'static str {
        let report = &self.run.report;
        let is_parked = report.totals().parked > 0;
        match report.ending {
            Ending::Refused => "ending.refused",
            _ if !report.broken.is_empty() => "ending.broken",
            Ending::Until => "ending.until",
            Ending::TooManyEvents => "ending.too-many-events",
            _ if self.run.events_cut => "ending.untold",
            _ if is_parked => "ending.parked",
            Ending::Settled => "ending.settled",
            Ending::Quiet if !report.tasks().is_empty() => "ending.timers",
            Ending::Quiet if self.repeated_email().is_some() => "ending.emailed-again",
            Ending::Quiet if self.run.untested().next().is_some() => "ending.untested",
            Ending::Quiet => "ending.holds",
        }
    }

    fn orders(&self) -> impl Iterator<Item = (EntityId, &OrderReport)> {
        (0..).map(EntityId).zip(self.run.report.orders())
    }

    /// The first order whose customer got more than one email, and how many. No promise covers
    /// this.
    pub fn repeated_email(&self) -> Option<[(&'static str, Arg); 2]> {
        let (order, report) = self.orders().find(|(_, report)| report.emails > 1)?;
        Some([("order", order.into()), ("times", count(report.emails.into()).into())])
    }

    pub(super) fn last_sentences(&self) -> Rich {
        let words = self.localizer.words;
        let untested = self.run.untested().map(|promise| crate::promises::name(words, promise));
        let mut harms = Vec::new();
        for (breach, _) in &self.run.report.broken {
            let harm = crate::promises::harm_by(words, breach.promise, breach.service);
            if !harms.contains(&harm) {
                harms.push(harm);
            }
        }
        let args = [
            ("harms", harms.join(words.lang.pick(", ", "、")).into()),
            ("untested", untested.collect::<Vec<_>>().join(words.lang.pick(", ", "、")).into()),
        ];
        let mut sentences = vec![self.localizer.say(&format!("{}.say", self.ending()), &args)];
        sentences.extend(self.run.report.refusal.as_ref().map(|mistake| {
            let Refusal { reason, args, .. } = refusal_of(mistake);
            self.localizer.say("problem.on-line", &[("line", mistake.line.into())])
                + self.localizer.say(reason, &args)
        }));
        sentences.extend(self.totals());
        if self.run.events_cut {
            sentences.push(
                self.localizer.say("ending.cut", &[("events", count(KEPT_WHEN_CUT as u64).into())]),
            );
        }
        sentences
            .extend(self.repeated_email().map(|args| self.localizer.say("ending.emails", &args)));
        sentences.extend(self.endless_retry());
        if self.run.scenario().get(&MEASURE) {
            sentences.extend(self.run.cost.map(|cost| self.cost(cost)));
            let orders = self.orders().take(MAX_ORDERS_NARRATED as usize);
            sentences.extend(orders.filter_map(|(order, report)| self.times(order, report)));
        }
        sentences.into_iter().reduce(|said, next| self.join(said, next)).unwrap_or_default()
    }

    fn totals(&self) -> Option<Rich> {
        let Totals { placed, refused, lost, deducted_twice, parked } = self.run.report.totals();
        let figures = [
            ("placed", placed),
            ("refused", refused),
            ("lost", lost),
            ("twice", deducted_twice),
            ("parked", parked),
        ];
        let args = figures.map(|(name, figure)| (name, count(figure as u64).into()));
        let is_due = placed + refused >= FEWEST_ORDERS_TOTALLED && has_stock(self.run.scenario());
        is_due.then(|| self.localizer.say("ending.totals", &args))
    }

    /// The report's count of the retry that kept the run going.
    fn endless_retry(&self) -> Option<Rich> {
        let counts = self.orders().flat_map(|(order, report)| {
            [
                ("ending.delivered", order, &report.deliveries_ms),
                ("ending.fired", order, &report.fired_ms),
            ]
        });
        let (key, order, times) =
            counts.min_by_key(|(_, _, times)| std::cmp::Reverse(times.len()))?;
        let args = [("order", order.into()), ("times", count(times.len() as u64).into())];
        (self.run.report.ending == Ending::Settled && times.len() > 2)
            .then(|| self.localizer.say(key, &args))
    }

    fn cost(&self, Cost { messages, rows_written, locked }: Cost) -> Rich {
        let args = [
            ("messages", messages.into()),
            ("rows", rows_written.into()),
            ("locked", Arg::duration(locked)),
        ];
        self.localizer.say("measure.cost", &args)
    }

    /// Says how long an order took. Each time counts from when the order was placed.
    fn times(&self, order: EntityId, report: &OrderReport) -> Option<Rich> {
        let placed = OrderPlan::of(order, self.run.scenario(), &self.run.cast().entities).at;
        let times = [
            ("measure.answered", report.answered_ms),
            ("measure.deducted", report.deducted_ms),
            ("measure.cancelled", report.cancelled_ms),
            ("measure.parked", report.parked_ms),
        ];
        let say = |(key, at): (&str, Option<u64>)| {
            let args = [
                ("after", Arg::duration(at?.saturating_sub(placed))),
                ("n", report.deliveries_ms.len().into()),
            ];
            Some(self.localizer.plain(key, &args))
        };
        let parts: Vec<String> = times.into_iter().filter_map(say).collect();
        let args = [
            ("order", order.into()),
            ("times", parts.join(self.localizer.words.lang.pick(", ", "，")).into()),
        ];
        (!parts.is_empty()).then(|| self.localizer.say("measure.order", &args))
    }
}
