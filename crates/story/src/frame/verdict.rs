//! How the promises stand, in one line.

use halfwheel_sim::promise::{Finding, Standing};
use halfwheel_sim::view::Moment;
use halfwheel_view::Rich;
use halfwheel_view::frame::{self, Verdict};

use crate::story::Narrator;

/// The verdict at a moment. A scenario that promises nothing has none.
pub fn verdict(narrator: &Narrator, moment: &Moment, is_over: bool) -> Option<Verdict> {
    let worst = moment.promises.iter().map(|(_, standing)| *standing).max()?;
    let summary = match moment.findings.iter().find(|finding| finding.standing == worst) {
        Some(finding) => describe(narrator, finding),
        None if is_over => nothing_broken(narrator),
        None => narrator.localizer.say("verdict.so-far", &[]),
    };
    let named = |&(promise, stands)| {
        (crate::promises::name(narrator.localizer.words, promise), standing(stands))
    };
    let promises = moment.promises.iter().map(named).collect();
    Some(Verdict { standing: standing(worst), summary, promises })
}

pub fn standing(standing: Standing) -> frame::Standing {
    match standing {
        Standing::Untested => frame::Standing::Untested,
        Standing::Holds => frame::Standing::Holds,
        Standing::Parked => frame::Standing::Parked,
        Standing::Waiting => frame::Standing::Waiting,
        Standing::Broken => frame::Standing::Broken,
    }
}

pub fn describe(narrator: &Narrator, finding: &Finding) -> Rich {
    let localizer = narrator.localizer;
    let mut order: Vec<_> =
        finding.entity.map(|order| ("order", order.into())).into_iter().collect();
    order.extend(finding.service.map(|service| ("service", localizer.service(service))));
    match finding.standing {
        Standing::Broken => narrator.breach(finding.promise, finding.entity, finding.service),
        Standing::Parked if finding.service.is_some() => localizer.say("consumer.parked", &order),
        _ if finding.service.is_some() => {
            localizer.say(&format!("consumer.waiting.{}", finding.promise.name()), &order)
        }
        Standing::Parked => localizer.say("verdict.parked", &order),
        _ => {
            let own = format!("verdict.waiting.{}", finding.promise.name());
            let has_own = !order.is_empty() && localizer.words.find(&own).is_some();
            localizer.say(if has_own { &own } else { "verdict.open" }, &order)
        }
    }
}

fn nothing_broken(narrator: &Narrator) -> Rich {
    let localizer = narrator.localizer;
    match narrator.repeated_email() {
        Some(args) => localizer.say("verdict.emailed-again", &args),
        None if narrator.run.untested().next().is_some() => {
            localizer.say("verdict.none-broken", &[])
        }
        None => localizer.say("verdict.holds", &[]),
    }
}
