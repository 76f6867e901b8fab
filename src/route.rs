//! The parameters of an address that name a page, a pane, and what is shown of a document.

use halfwheel_view::Step;
use halfwheel_view::address::{Fragment, PAGES};
use halfwheel_view::document::{Document, Focus, Follow};

/// The parameters that name a scenario's text.
pub const OF_THE_TEXT: [&str; 3] = ["s", "t", "start"];
/// The parameters that say what is shown of its run. Variants and steps count from 1.
pub const OF_THE_VIEW: [&str; 9] =
    ["variant", "beside", "follow", "unfold", "everything", "step", "wheel", "pane", "client"];

/// The value of `pane` once the reader has closed a pane that opens unasked.
pub const NO_PANE: &str = "none";
/// The value of `follow` for every order. No order's label can be empty.
const EVERY_ORDER: &str = "";

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Lessons,
    Playground,
    Code,
    Compare,
    Timers,
    Homework,
    Grade,
    Unknown,
}

impl Page {
    pub const LISTED: [Self; 5] =
        [Self::Lessons, Self::Playground, Self::Code, Self::Compare, Self::Timers];

    pub fn of(route: &Fragment) -> Self {
        match route.get("page") {
            Some(name) => Self::LISTED
                .into_iter()
                .chain([Self::Homework, Self::Grade])
                .find(|page| page.name() == name)
                .unwrap_or(Self::Unknown),
            None if route.get("lesson").is_some() => Self::Lessons,
            None => Self::Playground,
        }
    }

    /// Whether the page is the stage alone, with a document that the reader may change and share.
    pub fn has_readers_document(self) -> bool {
        matches!(self, Self::Playground | Self::Code)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Homework => "homework",
            Self::Grade => "grade",
            _ => PAGES.get(self as usize).copied().unwrap_or_default(),
        }
    }
}

/// What can stand beside the figure.
#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Editor,
    Code,
    Console,
}

impl Pane {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Editor, Self::Code, Self::Console].into_iter().find(|pane| pane.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["editor", "code", "console"][self as usize]
    }
}

pub fn names_a_text(fragment: &Fragment) -> bool {
    OF_THE_TEXT.iter().any(|name| fragment.get(name).is_some())
}

/// The parameters that are the pages' and the sheets' own.
pub fn route_of(fragment: &Fragment) -> Fragment {
    OF_THE_TEXT.iter().chain(&OF_THE_VIEW).fold(fragment.clone(), |route, name| route.without(name))
}

pub fn with_index(fragment: Fragment, name: &str, index: Option<u32>) -> Fragment {
    match index {
        Some(index) => fragment.with(name, &(u64::from(index) + 1).to_string()),
        None => fragment,
    }
}

/// Gives a document the variants and the focus that a fragment asks for.
pub fn read_view(fragment: &Fragment, document: Document) -> Document {
    let follow = match fragment.get("follow") {
        None => Follow::Automatic,
        Some(EVERY_ORDER) => Follow::All,
        Some(label) => Follow::One(label.into()),
    };
    let unfolded = fragment.get("unfold").unwrap_or_default().split('-');
    let focus = Focus {
        follow,
        unfolded: unfolded.filter_map(|event| event.parse().ok()).collect(),
        everything: fragment.get("everything") == Some("1"),
    };
    Document {
        variant: fragment.index("variant").unwrap_or(0),
        beside: fragment.index("beside"),
        focus,
        ..document
    }
}

/// Adds what [`read_view`] reads, and the step.
pub fn write_view(fragment: Fragment, document: &Document, step: Option<Step>) -> Fragment {
    let variant = Some(document.variant).filter(|variant| *variant > 0);
    let mut fragment = with_index(fragment, "variant", variant);
    fragment = with_index(fragment, "beside", document.beside);
    fragment = match &document.focus.follow {
        Follow::Automatic => fragment,
        Follow::All => fragment.with("follow", EVERY_ORDER),
        Follow::One(label) => fragment.with("follow", label),
    };
    if !document.focus.unfolded.is_empty() {
        let events: Vec<_> = document.focus.unfolded.iter().map(u32::to_string).collect();
        fragment = fragment.with("unfold", &events.join("-"));
    }
    if document.focus.everything {
        fragment = fragment.with("everything", "1");
    }
    with_index(fragment, "step", step)
}

/// The parameters of one fragment, and then those of another.
pub fn join(first: &Fragment, second: &Fragment) -> Fragment {
    let second = second.to_string();
    Fragment::parse(&format!("{first}&{}", second.trim_start_matches('#')))
}
