//! The answer to a query, as a signal.

use futures::future::{AbortHandle, abortable};
use halfwheel_view::protocol::{Query, Request, decode};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::app::App;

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
