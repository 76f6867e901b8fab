//! Prints the story of a run in a terminal.

use clap::Args;
use halfwheel_picture::export::Figure;
use halfwheel_picture::screen::verdict;
use halfwheel_picture::session::{Origin, Session};
use halfwheel_picture::story::Focus;
use halfwheel_picture::words::{Form, clock};
use halfwheel_sim::promise::Standing;

use crate::error::CommandError;
use crate::language::{WORDS, help, say};
use crate::terminal::sanitize;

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
        let mut session = Session::new(text, Origin::Own, variant);
        if self.follow.is_some() || self.everything {
            let orders = &session.run.cast().entities;
            let find = |id: &String| {
                orders.find(id).ok_or_else(|| CommandError::new("cli.no-such-order", &[("id", id)]))
            };
            let follow = self.follow.as_ref().map(find).transpose()?;
            session.refocus(Focus { follow, everything: self.everything, ..Focus::default() });
        }
        Ok(session)
    }
}

pub fn tell(session: &Session) -> String {
    let figure = Figure::new(session, &WORDS);
    let mut omissions =
        if session.focus.everything { Vec::new() } else { figure.omissions(Form::Terminal) };
    if !omissions.is_empty() {
        omissions.push(say("cli.see-more", &[]));
    }
    let told =
        if session.focus.everything { session.story.beats.len() } else { figure.steps().len() };
    let title = figure.title().map(String::from).into_iter().collect();
    let paragraphs = [title, beats(session, told), omissions, promises(session), variants(session)];
    let join =
        |lines: &Vec<String>| lines.iter().map(|line| sanitize(line) + "\n").collect::<String>();
    paragraphs.iter().filter(|lines| !lines.is_empty()).map(join).collect::<Vec<_>>().join("\n")
}

/// Returns the lines of the first `count` beats, and always that of the end.
fn beats(session: &Session, count: usize) -> Vec<String> {
    let story = &session.story;
    let narrator = session.narrator(&WORDS);
    let mut lines = Vec::new();
    let digits = story.beats.len().to_string().len();
    for step in (0..count.min(story.last_step())).chain([story.last_step()]) {
        if step > count {
            lines.push(format!("{:digits$}  ⋮", ""));
        } else if let Some(gap) = story.gap_label(step, &WORDS) {
            lines.push(format!("{:digits$}  ┄┄┄┄┄┄┄   {gap}", ""));
        }
        let beat = &story.beats[step];
        let time = clock(beat.at as i64);
        let mark = if beat.is_fault_or_breach(&session.run) { '✕' } else { ' ' };
        lines.push(format!(
            "{:digits$}  {time} {mark} {}",
            step + 1,
            narrator.sentence(beat, Form::Terminal)
        ));
    }
    lines
}

fn promises(session: &Session) -> Vec<String> {
    let narrator = session.narrator(&WORDS);
    let mut lines = Vec::new();
    for (promise, standing) in
        session.story.moment(&session.run, session.story.last_step()).promises
    {
        let is_open = standing == Standing::Holds && !session.run.report.ending.is_finished();
        let state = WORDS.get(&format!(
            "standing.{}",
            if is_open { "holds-so-far" } else { verdict::class_and_sign(standing).0 }
        ));
        lines.push(format!(
            "{} ({}): {state}",
            verdict::pill_text((promise, standing), &WORDS),
            promise.name()
        ));
        let breaches =
            session.run.report.broken.iter().filter(|(breach, _)| breach.promise == promise);
        for (breach, _) in breaches.take(MAX_BREACHES) {
            lines.push(format!(
                "    {}  {}",
                clock(breach.at as i64),
                narrator.breach(promise, breach.entity, Form::Terminal)
            ));
        }
    }
    lines
}

/// Returns the outcome of each variant, since variants exist to be compared.
fn variants(session: &Session) -> Vec<String> {
    let line = |(index, name): (usize, String)| {
        let mark = if index == session.variant { '▸' } else { ' ' };
        format!("{mark} {name}: {}", outcome(&Session::new(&session.text, Origin::Own, index)))
    };
    let mut lines: Vec<_> = session.document.variants().into_iter().enumerate().map(line).collect();
    if !lines.is_empty() {
        lines.insert(0, say("cli.variants", &[]));
    }
    lines
}

fn outcome(session: &Session) -> String {
    let promises =
        session.story.moment(&session.run, session.story.last_step()).promises.into_iter();
    let broken = promises.filter(|(_, standing)| *standing == Standing::Broken);
    let pills: Vec<_> = broken.map(|promise| verdict::pill_text(promise, &WORDS)).collect();
    if pills.is_empty() {
        WORDS.get(&format!("{}.label", session.narrator(&WORDS).ending()))
    } else {
        pills.join("  ")
    }
}
