//! What the client does around a listener's call, and with a message that the listener fails or keeps
//! for too long.

use halfwheel_sim::kernel::{Envelope, Exception, Locals, Routine, Scope, Step};
use halfwheel_sim::time::{Millis, SECOND};

use super::Event;
use super::consumer::Consumer;
use super::process_queue::ConsumeRequest;
use super::producer::call_master;
use super::wire::{SendBackKind, ToBroker};

const SEND_BACK_TIMEOUT: Millis = 5 * SECOND;
const LOCAL_RETRY: Millis = 5 * SECOND;
/// `suspendCurrentQueueTimeMillis`
const SUSPEND: Millis = SECOND;

/// A local: the message is left unconsumed, for whoever has its queue next.
#[derive(Hash)]
pub(super) struct Abandoned;

/// In a listener: `getReconsumeTimes`.
pub fn reconsume_times(locals: &Locals) -> Option<u32> {
    locals.find::<ConsumeRequest>().map(|request| request.stored.retries)
}

const LISTEN: Step = Step::plain("listen", |scope| scope.run(scope.var::<&'static Routine>()))
    .then(|scope| scope.finish());

/// If the broker does not answer a send-back, the client sends the message to the retry topic.
const SEND_TO_RETRY_TOPIC: Step = Step::plain("send-to-retry-topic", |scope| {
    if scope.caught() == Some(Exception::TIMEOUT) {
        let (consumer, ctx) = scope.split::<Consumer>();
        consumer.request_timed_out(ctx);
    }
    send_to_retry_topic(scope);
    scope.annotate(&Event::SentToRetryTopic);
})
.then(|scope| scope.finish());

/// A concurrent listener's failed message is handed back to the broker, and the offset moves on past it.
pub(super) static CONCURRENT: Routine = Routine {
    name: "rocketmq-consume",
    steps: &[
        LISTEN.catch("hand-back"),
        Step::plain("hand-back", |scope| {
            scope.hang_up();
            if holds_message(scope) {
                let exception = scope.caught();
                send_back(scope, SendBackKind::Failed);
                scope.annotate(&Event::SentBack { exception });
            }
        })
        .then(|scope| scope.finish())
        .catch("send-to-retry-topic"),
        SEND_TO_RETRY_TOPIC.catch("retry-locally"),
        Step::plain("retry-locally", |scope| {
            count_failure(scope);
            scope.emit(&Event::RetriedLocally);
            scope.sleep(LOCAL_RETRY);
        })
        .then(|scope| scope.goto("listen")),
    ],
};

/// `cleanExpiredMsg`. The listener is not interrupted, so the message may be consumed twice at once.
pub(super) static EXPIRE: Routine = Routine {
    name: "rocketmq-expire",
    steps: &[
        Step::plain("hand-back", |scope| {
            let limit = scope.node::<Consumer>().group().consume_timeout;
            send_back(scope, SendBackKind::Expired);
            scope.annotate(&Event::ConsumeTimedOut { limit });
        })
        .then(|scope| scope.finish())
        .catch("send-to-retry-topic"),
        SEND_TO_RETRY_TOPIC,
    ],
};

/// An orderly listener's failed message is tried again in place, and its queue waits.
pub(super) static ORDERLY: Routine = Routine {
    name: "rocketmq-consume-orderly",
    steps: &[
        LISTEN.catch("give-up"),
        Step::plain("give-up", |scope| {
            scope.hang_up();
            if scope.var::<ConsumeRequest>().stored.retries
                < scope.node::<Consumer>().group().max_retries
            {
                return scope.goto("suspend");
            }
            send_to_retry_topic(scope);
            scope.annotate(&Event::OrderlyGaveUp);
        })
        .then(|scope| {
            if scope.var::<ConsumeRequest>().stored.retries
                >= scope.node::<Consumer>().group().max_retries
            {
                scope.finish();
            }
        })
        .catch("suspend"),
        Step::plain("suspend", |scope| {
            let nth = count_failure(scope);
            let exception = scope.caught();
            scope.emit(&Event::RetriedInPlace { nth, exception });
            scope.sleep(SUSPEND);
        })
        .then(|scope| {
            if holds_message(scope) { scope.goto("listen") } else { scope.goto("abandon") }
        }),
        Step::plain("abandon", |scope| scope.set(Abandoned)),
    ],
};

fn holds_message(scope: &mut Scope) -> bool {
    let request = scope.var();
    scope.node::<Consumer>().holds(&request)
}

/// Adds one to the message's `reconsumeTimes`, and returns that.
fn count_failure(scope: &mut Scope) -> u32 {
    let mut request: ConsumeRequest = scope.var();
    request.stored.retries += 1;
    let retries = request.stored.retries;
    scope.set(request);
    retries
}

fn send_back(scope: &mut Scope, kind: SendBackKind) {
    let cluster = scope.node::<Consumer>().cluster();
    let request = ToBroker::SendBack(scope.var::<ConsumeRequest>().stored, kind);
    let request = Envelope::new("send-back", cluster.master_at(scope.now()), request);
    scope.call(request.refusable(1), Some(SEND_BACK_TIMEOUT));
}

fn send_to_retry_topic(scope: &mut Scope) {
    let cluster = scope.node::<Consumer>().cluster();
    let request = ToBroker::SendBack(scope.var::<ConsumeRequest>().stored, SendBackKind::PlainSend);
    call_master(scope, cluster, "retry-send", request);
}
