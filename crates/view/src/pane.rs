//! What the panes beside the stage show: the running code, the operator's console and the Kafka
//! client's controls. Beside another variant, they are about the first side.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::edit::Offer;
use crate::state::{Store, Table};
use crate::{Millis, Rich, Step};

/// The code that runs at a step, or that ran last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// The name of the machine that runs the code.
    pub machine: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub tokens: Vec<(Token, String)>,
    pub is_running: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Token {
    Plain,
    Keyword,
    Comment,
}

/// Asks what an operator's console shows at a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Console {
    pub document: Document,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dashboard {
    pub alerts: Vec<Rich>,
    pub backlog: Backlog,
    /// Each operator's button, with the reason why it cannot be pressed now.
    pub offers: Vec<(Offer, Option<String>)>,
    /// Each table, with its title.
    pub tables: Vec<(Rich, Table)>,
}

/// How many messages have waited for their consumers. It holds only the past, so that it gives
/// nothing away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backlog {
    /// The length of the whole story.
    pub span: Millis,
    /// The largest backlog of the whole story, and at least 1.
    pub top: u64,
    /// The backlog at instants in order. The last is the present.
    pub points: Vec<(Millis, u64)>,
}

/// Asks for the controls with which the reader makes a Kafka producer's calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Client {
    pub document: Document,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientControls {
    pub producers: Vec<Producer>,
    /// The first producer's calls. The page puts in the producer that the reader has chosen.
    pub calls: Vec<Offer>,
    /// Each partition's log, over what its readers get.
    pub logs: Vec<Store>,
    /// The step at which what is happening has played out.
    pub settled: Step,
    /// The step at which the scenario's last call has played out, and the reader can take over.
    pub handover: Step,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Producer {
    pub name: String,
    pub transactional_id: Option<String>,
    /// The state that the producer's client is in.
    pub state: String,
    pub has_failed: bool,
}
