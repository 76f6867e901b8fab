//! Prints the story of a run in a terminal.

use clap::Args;
use halfwheel_sim::promise::{Promise, Standing};
use halfwheel_story::frame::verdict;
use halfwheel_story::{Session, annotating, export, wording};
use halfwheel_text::{Words, clock};
use halfwheel_view::Rich;
use halfwheel_view::document::{Document, Focus, Follow};
use halfwheel_view::export::MAX_STEPS;

use crate::error::CommandError;
use crate::language::{WORDS, help, say};
use crate::terminal::{sanitize, warn};

/// Further breaches are counted in the story's last sentence, and listed by `--json`.
const MAX_BREACHES: usize = 10;

/// The options that choose how much of a run is narrated.
#[derive(Args)]
pub struct StoryOptions {
    #[arg(long, value_name = "ID", help = help("follow"))]
    follow: Option<String>,
    #[arg(long, help = help("everything"))]
    everything: bool,
}

impl StoryOptions {
    pub fn open(&self, text: &str, variant: usize) -> Result<Session, CommandError> {
        let follow = match &self.follow {
            Some(id) => Follow::One(id.clone()),
            None if self.everything => Follow::All,
            None => Follow::Automatic,
        };
        let focus = Focus { follow, everything: self.everything, ..Focus::default() };
        let session = open(text, variant, focus);
        for warning in annotating::unmatched(&session, &WORDS) {
            warn(&warning.sentence.with_backticks());
        }
        match &self.follow {
            Some(id) if session.run().cast().entities.find(id).is_none() => {
                Err(CommandError::new("cli.no-such-order", &[("id", id)]))
            }
            _ => Ok(session),
        }
    }
}

fn open(text: &str, variant: usize, focus: Focus) -> Session {
    let document =
        Document { text: text.into(), variant: variant as u32, focus, ..Document::default() };
    Session::new(&document).expect("the text has been read already")
}

pub fn tell(session: &Session) -> String {
    let tells_everything = session.document.focus.everything;
    let words = &wording::of(session.run().scenario(), &WORDS);
    let mut omissions = Vec::new();
    if !tells_everything {
        omissions.extend(export::omissions(session, words, None).iter().map(Rich::with_backticks));
    }
    if !omissions.is_empty() {
        omissions.push(say("cli.see-more", &[]));
    }
    let told = if tells_everything { session.story().beats.len() } else { MAX_STEPS as usize };
    let title = export::title(session, words).into_iter().collect();
    let paragraphs = [
        title,
        beats(session, words, told),
        omissions,
        promises(session, words),
        variants(session, words),
    ];
    let join =
        |lines: &Vec<String>| lines.iter().map(|line| sanitize(line) + "\n").collect::<String>();
    paragraphs.iter().filter(|lines| !lines.is_empty()).map(join).collect::<Vec<_>>().join("\n")
}

/// Returns the lines of the first `count` beats, and always that of the end.
fn beats(session: &Session, words: &Words, count: usize) -> Vec<String> {
    let story = session.story();
    let narrator = session.narrator(words);
    let mut lines = Vec::new();
    let digits = story.beats.len().to_string().len();
    for step in (0..count.min(story.last_step())).chain([story.last_step()]) {
        if step > count {
            lines.push(format!("{:digits$}  ⋮", ""));
        } else if let Some(gap) = story.gap_label(step, words) {
            lines.push(format!("{:digits$}  ┄┄┄┄┄┄┄   {gap}", ""));
        }
        let beat = &story.beats[step];
        let time = clock(beat.at as i64);
        let mark = if beat.is_fault_or_breach(session.run()) { '✕' } else { ' ' };
        lines.push(format!(
            "{:digits$}  {time} {mark} {}",
            step + 1,
            story.sentence(&narrator, step).with_backticks()
        ));
    }
    lines
}

fn promises(session: &Session, words: &Words) -> Vec<String> {
    let narrator = session.narrator(words);
    let mut lines = Vec::new();
    for (promise, standing) in session.moment(0, session.last_step()).promises {
        let is_open = standing == Standing::Holds && !session.run().report.ending.is_finished();
        let state = words.get(&format!(
            "standing.{}",
            if is_open { "holds-so-far" } else { verdict::standing(standing).name() }
        ));
        lines.push(format!("{} ({}): {state}", pill((promise, standing), words), promise.name()));
        let breaches =
            session.run().report.broken.iter().filter(|(breach, _)| breach.promise == promise);
        for (breach, _) in breaches.take(MAX_BREACHES) {
            lines.push(format!(
                "    {}  {}",
                clock(breach.at as i64),
                narrator.breach(promise, breach.entity, breach.service).with_backticks()
            ));
        }
    }
    lines
}

/// Returns the outcome of each variant, since variants exist to be compared.
fn variants(session: &Session, words: &Words) -> Vec<String> {
    let line = |(index, name): (usize, String)| {
        let mark = if index == session.sides[0].variant { '▸' } else { ' ' };
        format!(
            "{mark} {name}: {}",
            outcome(&open(&session.document.text, index, Focus::default()), words)
        )
    };
    let mut lines: Vec<_> = session.written.variants().into_iter().enumerate().map(line).collect();
    if !lines.is_empty() {
        lines.insert(0, say("cli.variants", &[]));
    }
    lines
}

fn outcome(session: &Session, words: &Words) -> String {
    let promises = session.moment(0, session.last_step()).promises.into_iter();
    let broken = promises.filter(|(_, standing)| *standing == Standing::Broken);
    let pills: Vec<_> = broken.map(|broken| pill(broken, words)).collect();
    if pills.is_empty() {
        words.get(&format!("{}.label", session.narrator(words).ending()))
    } else {
        pills.join("  ")
    }
}

fn pill((promise, standing): (Promise, Standing), words: &Words) -> String {
    format!(
        "{} {}",
        verdict::standing(standing).sign(),
        halfwheel_story::promises::name(words, promise)
    )
}
