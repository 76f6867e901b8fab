//! The documents that Undo goes back to. The playground's and the Code page's are kept for as long
//! as the tab is open.

use halfwheel_view::Step;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::{Document, Origin};

use crate::browser::{boot, storage};
use crate::route::{self, Page};

const MAX_SNAPSHOTS: usize = 100;
/// Browsers give a site about five megabytes, and writing them would stall the page.
const MAX_STORED_BYTES: usize = 400_000;
const STORED_AS: &str = "history";
const CODE_STORED_AS: &str = "code-history";

#[derive(Clone)]
pub struct Snapshot {
    pub document: Document,
    pub step: Step,
}

#[derive(Default)]
pub struct History {
    /// The playground's documents, with the one that it shows or last showed at the end.
    playground: Vec<Snapshot>,
    /// The same for the Code page.
    code: Vec<Snapshot>,
    /// The same for a lesson or the Timers page, which start afresh with each document of theirs.
    page: Vec<Snapshot>,
    /// The playground's last document was only opened from another page, such as Compare.
    is_visiting: bool,
}

impl History {
    /// The figures in one page share a tab's storage, so they leave it alone.
    pub fn load() -> Self {
        let [playground, code] = [STORED_AS, CODE_STORED_AS].map(|name| {
            storage::load_for_tab(name).filter(|_| !boot::is_embedded()).unwrap_or_default()
        });
        let parse = |stored: &str| stored.lines().rev().filter_map(Snapshot::parse).collect();
        let is_visiting = playground.lines().next() == Some("visiting");
        Self { playground: parse(&playground), code: parse(&code), page: Vec::new(), is_visiting }
    }

    pub fn save(&self) {
        if boot::is_embedded() {
            return;
        }
        store(STORED_AS, if self.is_visiting { "visiting" } else { "" }, &self.playground);
        store(CODE_STORED_AS, "", &self.code);
    }

    fn of(&mut self, page: Page) -> &mut Vec<Snapshot> {
        match page {
            Page::Playground => &mut self.playground,
            Page::Code => &mut self.code,
            _ => &mut self.page,
        }
    }

    pub fn can_undo(&self, page: Page) -> bool {
        let snapshots = match page {
            Page::Playground => &self.playground,
            Page::Code => &self.code,
            _ => &self.page,
        };
        snapshots.len() > 1
    }

    pub fn last_code(&self) -> Option<Snapshot> {
        self.code.last().cloned()
    }

    /// Notes the document that a page shows now. Only a new text is a step for Undo.
    pub fn record(&mut self, page: Page, snapshot: Snapshot) {
        let snapshots = self.of(page);
        let text = &snapshot.document.text;
        let is_new = snapshots.pop_if(|last| last.document.text == *text).is_none();
        if snapshots.len() == MAX_SNAPSHOTS {
            snapshots.remove(0);
        }
        snapshots.push(snapshot);
        if is_new && page == Page::Playground {
            self.is_visiting = false;
        }
    }

    /// Notes the step at which the reader leaves a page's document.
    pub fn leave_at(&mut self, page: Page, step: Step) {
        if let Some(last) = self.of(page).last_mut() {
            last.step = step;
        }
    }

    /// Drops the last document, and returns the one before it.
    pub fn undo(&mut self, page: Page) -> Option<Snapshot> {
        if !self.can_undo(page) {
            return None;
        }
        self.is_visiting &= page != Page::Playground;
        self.of(page).pop();
        self.of(page).last().cloned()
    }

    pub fn forget_page(&mut self) {
        self.page.clear();
    }

    /// Marks the playground's last document as one that the reader is only looking at.
    pub fn begin_visit(&mut self) {
        self.is_visiting = true;
    }

    /// Drops a document that was only looked at, and returns the reader's own.
    pub fn end_visit(&mut self) -> Option<Snapshot> {
        if std::mem::take(&mut self.is_visiting) {
            self.undo(Page::Playground);
        }
        self.playground.last().cloned()
    }
}

/// Stores a first line, and then as many of the latest snapshots as fit.
fn store(name: &str, first_line: &str, snapshots: &[Snapshot]) {
    let mut stored = String::from(first_line);
    for snapshot in snapshots.iter().rev() {
        if stored.len() < MAX_STORED_BYTES {
            stored.extend(["\n", &snapshot.fragment().to_string()]);
        }
    }
    storage::save_for_tab(name, &stored);
}

/// A snapshot is stored as a link, whose form a later release must still read.
impl Snapshot {
    fn fragment(&self) -> Fragment {
        let mut fragment = Fragment::default().with("t", &self.document.text);
        if let Origin::Start(id) = &self.document.origin {
            fragment = fragment.with("start", id);
        }
        route::write_view(fragment, &self.document, Some(self.step))
    }

    fn parse(line: &str) -> Option<Self> {
        let fragment = Fragment::parse(line);
        let origin = fragment.get("start").map_or(Origin::Own, |id| Origin::Start(id.into()));
        let document = Document { text: fragment.get("t")?.into(), origin, ..Document::default() };
        let step = fragment.index("step")?;
        Some(Self { document: route::read_view(&fragment, document), step })
    }
}
