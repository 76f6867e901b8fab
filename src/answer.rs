//! The answer to a query, as a signal.

use futures::future::{AbortHandle, abortable};
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::{Query, Request, decode};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::app::App;
use crate::engine::Activity;

/// Asks again whenever the language or a signal that `query` reads changes. The last answer stays
/// until the next one comes, and a refusal becomes a notice.
pub fn use_answer<Q>(query: impl Fn() -> Option<Q> + 'static) -> ReadSignal<Option<Q::Answer>>
where
    Q: Query,
    Q::Answer: Send + Sync + 'static,
{
    let (answer, set_answer) = signal(None);
    let request = move || query().map(Into::into);
    let receive = move |bytes: &[u8]| _ = set_answer.try_set(Some(decode(bytes)));
    keep_asking(Box::new(request), std::rc::Rc::new(receive));
    answer
}

/// As [`use_answer`], for long work in a worker of its own. There is no answer while the work goes
/// on, and the second signal counts its runs. A new query ends the work on the last.
pub fn use_long_answer<Q>(
    query: impl Fn() -> Option<Q> + Send + Sync + 'static,
) -> (ReadSignal<Option<Outcome<Q>>>, Signal<u64>)
where
    Q: Query + Clone + PartialEq + Send + Sync + 'static,
    Q::Answer: Send + Sync + 'static,
{
    let app = App::get();
    let (answer, set_answer) = signal(None);
    let query = Memo::new(move |_| query());
    let engine = StoredValue::new_local(app.new_engine());
    Effect::new(move |earlier: Option<Option<AbortHandle>>| {
        if let Some(earlier) = earlier.flatten() {
            earlier.abort();
        }
        app.language.track();
        set_answer.set(None);
        let engine = engine.get_value();
        // Work that has reported no progress will be over sooner than a new worker could start.
        if matches!(untrack(|| engine.activity()), Activity::Working(1..)) {
            engine.stop();
        }
        let (outcome, handle) = abortable(engine.ask(query.get()?));
        spawn_local(async move {
            if let Ok(outcome) = outcome.await {
                set_answer.try_set(Some(outcome));
            }
        });
        Some(handle)
    });
    let runs = Signal::derive(move || match engine.read_value().activity() {
        Activity::Working(runs) => runs,
        _ => 0,
    });
    (answer, runs)
}

type Outcome<Q> = Result<<Q as Query>::Answer, Problem>;
type Receiver = std::rc::Rc<dyn Fn(&[u8])>;

/// This part is not generic, so the download has one copy of it for all queries.
fn keep_asking(request: Box<dyn Fn() -> Option<Request>>, receive: Receiver) {
    let app = App::get();
    Effect::new(move |earlier: Option<Option<AbortHandle>>| {
        if let Some(earlier) = earlier.flatten() {
            earlier.abort();
        }
        app.language.track();
        let (answer, handle) = abortable(app.engine().request(&request()?));
        let receive = receive.clone();
        spawn_local(async move {
            match answer.await {
                Ok(Ok(bytes)) => receive(&bytes),
                Ok(Err(problem)) => app.report(problem),
                Err(_aborted) => {}
            }
        });
        Some(handle)
    });
}
