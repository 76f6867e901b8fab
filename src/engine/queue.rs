//! A queue of requests, which outlives a worker that has to be replaced.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures::channel::oneshot;
use halfwheel_view::Rich;
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::{Query, Reply, Request, decode, encode};
use halfwheel_view::sheet::Starts;
use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Worker;

use super::channel::{Awaited, Channel};
use crate::browser::boot::{self, Language};

/// A handle to a worker, which ends when the last handle is dropped.
#[derive(Clone)]
pub struct Engine(Rc<Shared>);

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Idle,
    /// A request waits for the worker to be downloaded.
    Loading,
    /// The run that a request needs has simulated this many events so far.
    Working(u64),
}

/// What an engine needs of the page.
#[derive(Clone, Copy)]
pub struct Host {
    pub language: RwSignal<&'static Language>,
    /// The details of a panic in a worker, for a bug report.
    pub bug: RwSignal<Option<String>>,
}

struct Shared {
    host: Host,
    activity: ArcRwSignal<Activity>,
    connection: RefCell<Connection>,
    /// Requests are posted one at a time, so that one that nobody waits for any more is never sent.
    queue: RefCell<VecDeque<Job>>,
}

enum Connection {
    Closed,
    Opening,
    Open(Channel),
}

struct Job {
    request: Vec<u8>,
    language: &'static Language,
    answer: oneshot::Sender<Result<Vec<u8>, Problem>>,
}

/// The refusal of a request that was stopped or overtaken. It has no cause to tell the reader of.
pub fn cancelled() -> Problem {
    Problem { cause: Rich::default(), place: None }
}

pub fn is_cancelled(problem: &Problem) -> bool {
    problem.cause.is_empty()
}

impl Engine {
    /// The worker itself starts with the first request.
    pub fn new(host: Host) -> Self {
        Self(Rc::new(Shared {
            host,
            activity: ArcRwSignal::new(Activity::Idle),
            connection: RefCell::new(Connection::Closed),
            queue: RefCell::default(),
        }))
    }

    pub fn activity(&self) -> Activity {
        self.0.activity.get()
    }

    /// Queues a request at once. Dropping the future withdraws it, unless the worker has begun.
    pub fn ask<Q: Query>(
        &self,
        query: Q,
    ) -> impl Future<Output = Result<Q::Answer, Problem>> + use<Q> {
        let answer = self.request(&query.into());
        async move { Ok(decode(&answer.await?)) }
    }

    /// As [`Self::ask`], with the answer still encoded.
    pub fn request(
        &self,
        request: &Request,
    ) -> impl Future<Output = Result<Vec<u8>, Problem>> + use<> {
        let (answer, receiver) = oneshot::channel();
        let language = self.0.host.language.get_untracked();
        self.0.queue.borrow_mut().push_back(Job { request: encode(request), language, answer });
        self.advance();
        async { receiver.await.unwrap_or_else(|_| Err(cancelled())) }
    }

    /// Starts the worker before any request needs it, and says whether it has loaded.
    pub async fn load(&self) -> bool {
        self.request(&Starts.into()).await.is_ok()
    }

    /// Cancels the request in hand by ending its worker. A new worker takes the later requests.
    pub fn stop(&self) {
        self.0.queue.borrow_mut().pop_front();
        let mut connection = self.0.connection.borrow_mut();
        if matches!(*connection, Connection::Open(_)) {
            *connection = Connection::Closed;
        }
        drop(connection);
        self.advance();
    }

    /// Posts the next request, if the worker is free for it.
    fn advance(&self) {
        let mut queue = self.0.queue.borrow_mut();
        let mut connection = self.0.connection.borrow_mut();
        if matches!(&*connection, Connection::Open(channel) if channel.is_busy()) {
            return;
        }
        queue.retain(|job| !job.answer.is_canceled());
        let activity = match (queue.front(), &mut *connection) {
            (None, _) => Activity::Idle,
            (Some(job), Connection::Open(channel)) => {
                channel.post(&job.request, job.language);
                Activity::Working(0)
            }
            (Some(_), Connection::Opening) => Activity::Loading,
            (Some(job), Connection::Closed) => {
                *connection = Connection::Opening;
                self.connect(job.language);
                Activity::Loading
            }
        };
        self.0.activity.set(activity);
    }

    fn connect(&self, language: &'static Language) {
        let shared = Rc::downgrade(&self.0);
        spawn_local(async move {
            match (boot::worker(language).await, shared.upgrade().map(Self)) {
                (Some(worker), Some(engine)) => engine.adopt(worker),
                (Some(worker), None) => worker.terminate(),
                (None, Some(engine)) => engine.refuse_all(),
                (None, None) => {}
            }
        });
    }

    fn adopt(&self, worker: Worker) {
        let shared = Rc::downgrade(&self.0);
        let channel = Channel::new(worker, move |message| {
            if let Some(shared) = shared.upgrade() {
                Self(shared).receive(message);
            }
        });
        self.0.connection.replace(Connection::Open(channel));
        self.advance();
    }

    /// The worker could not be loaded. The next request tries again.
    fn refuse_all(&self) {
        self.0.connection.replace(Connection::Closed);
        for job in self.0.queue.take() {
            job.refuse("page.not-loaded");
        }
        self.advance();
    }

    fn receive(&self, message: JsValue) {
        if let Some(panic) = message.as_string() {
            self.0.host.bug.set(Some(format!("{panic}\n\n{}", boot::remembered_scenario())));
            if let Some(job) = self.0.queue.borrow_mut().pop_front() {
                job.refuse("work.failed");
            }
            self.0.connection.replace(Connection::Closed);
            return self.advance();
        }
        let outcome = match decode(&message.unchecked_into::<Uint8Array>().to_vec()) {
            Reply::Progress(events) => return self.0.activity.set(Activity::Working(events)),
            Reply::Answer(answer) => Ok(answer),
            Reply::Refusal(problem) => Err(problem),
        };
        let awaited = match &mut *self.0.connection.borrow_mut() {
            Connection::Open(channel) => channel.finish(),
            _ => None,
        };
        if awaited == Some(Awaited::Request)
            && let Some(job) = self.0.queue.borrow_mut().pop_front()
        {
            let _ = job.answer.send(outcome);
        }
        self.advance();
    }
}

impl Job {
    fn refuse(self, key: &str) {
        let cause = self.language.words.rich(key, &[]);
        let _ = self.answer.send(Err(Problem { cause, place: None }));
    }
}
