//! Opening the document that an address stands for: a link's, the reader's, or the opening story.

use halfwheel_view::address::Fragment;
use halfwheel_view::document::{Document, Origin, ReadLink, Seek};
use halfwheel_view::opening::Opened;
use halfwheel_view::problem::Problem;
use halfwheel_view::protocol::decode;
use halfwheel_view::source::FIRST_EXAMPLE;
use leptos::prelude::*;

use crate::app::{App, Refused};
use crate::browser::{address, boot};
use crate::engine::is_cancelled;
use crate::history::Snapshot;
use crate::route;

impl App {
    /// Reads the document in the address of a lesson or a page, which a reload brings back.
    pub async fn take_linked(self) -> Option<(Document, Seek)> {
        let fragment = self.visit.write_value().linked.take()?;
        self.read_link(&fragment).await.ok()
    }

    pub(super) async fn open_playground(self, fragment: Fragment, comes_from_a_page: bool) {
        let epoch = self.epoch();
        let is_link = route::names_a_text(&fragment);
        // The bare address is the opening story, and the Playground link is the reader's document.
        let returns = if is_link { comes_from_a_page } else { fragment.get("page").is_some() };
        let own = if returns { self.history.write().end_visit() } else { None };
        let mut plays = self.autoplays(&fragment);
        let wanted = match &own {
            _ if is_link => self.read_link(&fragment).await,
            Some(Snapshot { document, step }) => {
                plays &= *step == 0;
                Ok((document.clone(), Seek::Step(*step)))
            }
            None => return self.play_opening(plays).await,
        };
        if epoch != self.epoch() {
            return;
        }
        match wanted {
            Ok((document, seek)) => {
                let has_own = own.is_some_and(|own| {
                    own.document.origin == Origin::Own && own.document.text != document.text
                });
                if self.open(document, seek).await.is_err() {
                    return self.fill_empty_stage().await;
                }
                if has_own {
                    self.history.write().begin_visit();
                }
                self.player.start(plays);
            }
            Err(problem) if is_cancelled(&problem) => {}
            Err(problem) => {
                self.refused.set(Some(Refused { document: None, problem }));
                self.fill_empty_stage().await;
            }
        }
    }

    /// Opens the link's document, or else the reader's last, or else the first example.
    pub(super) async fn open_code_page(self, fragment: Fragment) {
        let epoch = self.epoch();
        let last = self.history.read_untracked().last_code();
        let wanted = match last {
            _ if route::names_a_text(&fragment) => self.read_link(&fragment).await,
            Some(Snapshot { document, step }) => Ok((document, Seek::Step(step))),
            None => self.read_link(&fragment.clone().with("start", FIRST_EXAMPLE)).await,
        };
        if epoch != self.epoch() {
            return;
        }
        match wanted {
            Ok((document, seek)) => match self.open(document, seek).await {
                Ok(()) => self.player.start(self.autoplays(&fragment) && seek == Seek::Step(0)),
                Err(_) => self.fill_empty_stage().await,
            },
            Err(problem) if is_cancelled(&problem) => {}
            Err(problem) => {
                self.refused.set(Some(Refused { document: None, problem }));
                self.fill_empty_stage().await;
            }
        }
    }

    /// Puts the opening story, at rest, behind the refusal of the first address.
    async fn fill_empty_stage(self) {
        let is_empty = || self.player.story.read_untracked().is_none();
        if is_empty()
            && let Ok(opened) = self.baked_opening().await
            && is_empty()
        {
            self.player.load(opened);
        }
    }

    /// Plays the opening story from the frames that the build made, so it needs no worker.
    async fn play_opening(self, plays: bool) {
        let epoch = self.epoch();
        let opened = self.baked_opening().await;
        if epoch != self.epoch() {
            return;
        }
        match opened {
            Ok(opened) => {
                self.show(opened);
                self.player.start(plays);
            }
            Err(problem) => self.refused.set(Some(Refused { document: None, problem })),
        }
    }

    async fn baked_opening(self) -> Result<Opened, Problem> {
        let words = untrack(|| self.words());
        let bytes = boot::asset(&format!("opening/{}.bin", words.lang.code())).await;
        let missing = || Problem { cause: words.rich("page.not-loaded", &[]), place: None };
        let opened: Opened = decode(&bytes.ok_or_else(missing)?);
        self.visit.write_value().opening_link = Some(opened.outline.link.clone());
        Ok(opened)
    }

    async fn read_link(self, fragment: &Fragment) -> Result<(Document, Seek), Problem> {
        *self.pending_changes.write() += 1;
        let document = self.ask(ReadLink { fragment: fragment.to_string() }).await;
        *self.pending_changes.write() -= 1;
        let step = fragment.index("step").unwrap_or(0);
        Ok((route::read_view(fragment, document?), Seek::Step(step)))
    }

    fn autoplays(self, fragment: &Fragment) -> bool {
        let asked = address::query().get("autoplay").map(|asked| !["0", "false"].contains(&asked));
        let waits = boot::is_embedded()
            || self.is_presenting.get_untracked()
            || fragment.get("step").is_some();
        asked.unwrap_or(!waits) && self.question.read_untracked().is_none()
    }
}
