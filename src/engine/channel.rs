//! One running worker, which ends when its channel is dropped.

use halfwheel_text::Lang;
use halfwheel_view::protocol::{Request, Speak, encode};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};

use crate::browser::boot::Language;

pub struct Channel {
    worker: Worker,
    spoken: Option<Lang>,
    awaited: Option<Awaited>,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

/// What the worker's next answer is to.
#[derive(Clone, Copy, PartialEq)]
pub enum Awaited {
    Language,
    Request,
}

fn speak(language: &Language) -> Speak {
    Speak { lang: language.words.lang, source: language.whole_source().into() }
}

impl Channel {
    pub fn new(worker: Worker, receive: impl Fn(JsValue) + 'static) -> Self {
        let listener =
            Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| receive(event.data()));
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Self { worker, spoken: None, awaited: None, _listener: listener }
    }

    pub fn is_busy(&self) -> bool {
        self.awaited.is_some()
    }

    /// Posts a request, or first the text of its language.
    pub fn post(&mut self, request: &[u8], language: &Language) {
        let lang = language.words.lang;
        if self.spoken.replace(lang) == Some(lang) {
            self.send(request, Awaited::Request);
        } else {
            self.send(&encode(&Request::from(speak(language))), Awaited::Language);
        }
    }

    /// Notes that an answer has come, and says to what.
    pub fn finish(&mut self) -> Option<Awaited> {
        self.awaited.take()
    }

    fn send(&mut self, bytes: &[u8], awaited: Awaited) {
        self.awaited = Some(awaited);
        self.worker.post_message(&Uint8Array::from(bytes)).expect("bytes can be posted");
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.terminate();
    }
}
