//! What an author can change about a figure: its words, its arrows and its stores.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::form::Field;
use crate::{Entity, EventId};

/// Asks for the choices about the first side's figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotate {
    pub document: Document,
    /// Lists only the arrow of this event.
    pub only: Option<EventId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FigureForm {
    /// The title and the preset.
    pub fields: Vec<Field>,
    pub words: Vec<Word>,
    pub arrows: Vec<Arrow>,
    /// Says how many arrows are not listed, or is empty.
    pub unlisted: String,
    pub stores: Vec<Store>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub key: String,
    /// The built-in word.
    pub label: String,
    /// What the author has written, in each of [`crate::Lang::ALL`].
    pub given: [String; 2],
    /// The word in force in the reader's language.
    pub in_force: String,
}

/// A row of the diagram, or an event that could be one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    pub event: EventId,
    pub entity: Option<Entity>,
    /// The machines that it goes from and to.
    pub ends: String,
    pub usual_label: String,
    pub label: String,
    pub caption: String,
    pub is_shown: bool,
    /// A fault or a broken promise is always shown.
    pub can_hide: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Store {
    /// The values of `node` and `name` in `[[store]]`.
    pub node: String,
    pub name: String,
    pub machine: String,
    pub title: String,
    pub is_shown: bool,
}
