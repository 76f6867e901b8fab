//! Settings as the fields of a form.

use serde::{Deserialize, Serialize};

use crate::Rich;
use crate::document::Document;
use crate::edit::Edit;

/// Asks for the settings that can have an effect in a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub document: Document,
    /// The text when the form was opened. The keys that it gives are what the scenario is about, so
    /// they come first, and a key that is set afterwards keeps its place.
    pub first_text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// The few settings that decide the most.
    pub main: Vec<Field>,
    /// The consumers, orders, tasks and operator's actions.
    pub entries: Vec<Section>,
    /// Says how many entries are not listed, or is empty.
    pub unlisted: String,
    pub can_add_consumer: bool,
    pub advanced: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub heading: String,
    pub fields: Vec<Field>,
    /// The edit that removes the section's entry.
    pub removal: Option<Edit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub key: String,
    /// For a key of a list, the index of its entry.
    pub entry: u32,
    pub label: String,
    /// What the real product calls the setting, or else the key's own name.
    pub real_name: String,
    pub help: Rich,
    /// The value as it is typed. It is empty for a text that is not set.
    pub value: String,
    pub control: Control,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    /// The value is `true` or `false`.
    Checkbox,
    /// Each value, with its label.
    Select(Vec<(String, String)>),
    Text {
        placeholder: String,
    },
}
