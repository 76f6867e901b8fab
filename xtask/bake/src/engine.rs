//! Asks the worker's engine, so that what is baked is what a worker would answer.

use anyhow::{Result, bail};
use halfwheel_text::{Lang, source};
use halfwheel_view::protocol::{Query, Reply, Speak, decode, encode};
use halfwheel_worker::Engine;

pub struct Client(Engine);

impl Client {
    pub fn new(lang: Lang) -> Result<Self> {
        let mut client = Self(Engine::default());
        client.ask(Speak { lang, source: source(lang).into() })?;
        Ok(client)
    }

    pub fn ask<Q: Query>(&mut self, query: Q) -> Result<Q::Answer> {
        let mut last = None;
        self.0.answer(&encode(&query.into()), &mut |reply| last = Some(reply));
        match last {
            Some(Reply::Answer(bytes)) => Ok(decode(&bytes)),
            Some(Reply::Refusal(problem)) => bail!("the engine refused: {}", problem.cause.plain()),
            _ => bail!("the engine did not answer"),
        }
    }
}
