//! The search for failures, in workers of its own.

use std::cell::RefCell;

use futures::future::try_join_all;
use halfwheel_text::Lang;
use halfwheel_view::problem::Problem;
use halfwheel_view::search::{Played, Search, Slice, State, Subject, Totals};
use leptos::prelude::window;

use crate::engine::Engine;

/// Each worker keeps a table of up to 84 MB, and repeats some of the others' work.
const MAX_WORKERS: u32 = 4;

/// What outlasts the sheet, so that a reader can play one failure and come back for the next.
#[derive(Default)]
pub struct Findings {
    pub last: Option<Searched>,
    pub played: Option<Played>,
}

pub struct Searched {
    pub subject: Subject,
    pub lang: Lang,
    /// What all the workers have said so far.
    pub slice: Slice,
}

pub fn worker_count() -> u32 {
    (window().navigator().hardware_concurrency() as u32).clamp(1, MAX_WORKERS)
}

/// Searches to the end, and calls `show` after each slice. Dropping the future ends the workers.
pub async fn search(
    subject: Subject,
    engines: Vec<Engine>,
    show: &dyn Fn(Slice),
) -> Result<(), Problem> {
    let pool = Pool { latest: RefCell::new(vec![None; engines.len()]), show };
    let mut query = Search { subject, share: 0, shares: engines.len() as u32, rounds: Vec::new() };
    loop {
        let shares = engines.iter().zip(0..);
        let parts =
            shares.map(|(engine, share)| pool.work(engine, Search { share, ..query.clone() }));
        match try_join_all(parts).await?.into_iter().collect() {
            Some(totals) => query.rounds.push(totals),
            None => return Ok(()),
        }
    }
}

struct Pool<'a> {
    /// The last slice of each share.
    latest: RefCell<Vec<Option<Slice>>>,
    show: &'a dyn Fn(Slice),
}

impl Pool<'_> {
    /// Does one share of a round, and returns its totals unless the search is over.
    async fn work(&self, engine: &Engine, query: Search) -> Result<Option<Totals>, Problem> {
        loop {
            let slice = engine.ask(query.clone()).await?;
            let state = slice.state;
            self.latest.borrow_mut()[query.share as usize] = Some(slice);
            self.show_merged();
            match state {
                State::Working => {}
                State::Waiting(totals) => return Ok(Some(totals)),
                State::Over => return Ok(None),
            }
        }
    }

    fn show_merged(&self) {
        let latest = self.latest.borrow();
        let mut slices = latest.iter().flatten();
        if let Some(first) = slices.next() {
            (self.show)(slices.fold(first.clone(), Slice::merge));
        }
    }
}
