//! What an application gives a broker to carry.

use std::any::Any;
use std::hash::Hash;
use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Data, State};
use halfwheel_sim::key::KeyWriter;

#[derive(Clone, Hash)]
pub struct Message {
    /// What the message is about. Events and faults name a message by its key.
    pub key: EntityId,
    /// The message's id among those with this key. Every copy that a broker or a client makes keeps
    /// it.
    pub id: u32,
    /// The tag and the body. A search clones many messages that have only a key, so they are behind
    /// one pointer.
    content: Option<Arc<Content>>,
}

#[derive(Clone, Default, Hash)]
struct Content {
    tag: Option<&'static str>,
    body: Option<Data>,
}

impl Message {
    pub fn new(key: EntityId) -> Self {
        Self { key, id: 0, content: None }
    }

    pub fn with_id(mut self, id: u32) -> Self {
        self.id = id;
        self
    }

    pub fn with_tag(mut self, tag: &'static str) -> Self {
        self.content_mut().tag = Some(tag);
        self
    }

    /// The body can be any value of the application's. No broker looks inside it.
    pub fn with_body(mut self, body: impl State) -> Self {
        self.content_mut().body = Some(Data::new(body));
        self
    }

    pub fn tag(&self) -> Option<&'static str> {
        self.content.as_ref()?.tag
    }

    /// The body, if there is one and it is a `T`.
    pub fn body<T: Any>(&self) -> Option<&T> {
        self.content.as_ref()?.body.as_ref()?.get()
    }

    /// Whether two messages have the same key, tag and body, whatever their ids.
    pub(crate) fn says_the_same_as(&self, other: &Self) -> bool {
        let digest = |message: &Self| {
            let mut writer = KeyWriter::default();
            message.content.hash(&mut writer);
            writer.take_key()
        };
        self.key == other.key && digest(self) == digest(other)
    }

    fn content_mut(&mut self) -> &mut Content {
        Arc::make_mut(self.content.get_or_insert_default())
    }
}
