//! The edits that change how a run is shown: words, labels, captions, and what is drawn.

use halfwheel_shop::language::Problem;
use halfwheel_shop::settings::figure::{
    ARROW, ARROW_LABEL, ARROW_SHOW, ARROWS, Anchor, CAPTION, CAPTION_TEXT, CAPTIONS, STORE_NAME,
    STORE_NODE, STORE_SHOW, STORES,
};
use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::{Bilingual, Entry, FromValue, Scenario, Setting, Shape, Value};
use halfwheel_sim::trace::EventId;
use halfwheel_view::edit::FigureEdit;
use halfwheel_view::{Lang, Step};

use super::{Edited, SeekTarget};
use crate::Session;
use crate::machines::names_store;
use crate::story::annotations::entry_for;

impl Session {
    pub fn edit_figure(&self, edit: &FigureEdit, step: Step) -> Edited {
        let mut scenario = self.written.clone();
        let mut target = SeekTarget::Step(step);
        match edit {
            FigureEdit::Word { key, lang, typed } => {
                let is_it = |spec: &&halfwheel_sim::scenario::Spec| {
                    spec.key == key && matches!(spec.shape, Shape::Bilingual)
                };
                let spec = part::settings()
                    .find(is_it)
                    .ok_or_else(|| Problem::new("problem.stale-edit"))?;
                let mut word = Bilingual::from_value(scenario.keys.given(spec));
                word.0[*lang as usize] = typed.trim().into();
                scenario.keys.assign(spec, word.into_value());
            }
            FigureEdit::Label { event, lang, typed } => {
                let index = self.own_entry(&mut scenario, &ARROW, *event)?;
                retype(&mut scenario.entries_mut(&ARROWS)[index], &ARROW_LABEL, *lang, typed);
                self.drop_idle_arrow(&mut scenario, index, *event);
                target = SeekTarget::Event(*event);
            }
            FigureEdit::Caption { event, lang, typed } => {
                let index = self.own_entry(&mut scenario, &CAPTION, *event)?;
                let captions = scenario.entries_mut(&CAPTIONS);
                retype(&mut captions[index], &CAPTION_TEXT, *lang, typed);
                if captions[index].given(&CAPTION_TEXT.spec).is_none() {
                    captions.remove(index);
                }
                target = SeekTarget::Event(*event);
            }
            FigureEdit::ShowArrow { event, is_shown } => {
                let index = self.own_entry(&mut scenario, &ARROW, *event)?;
                let hides = (!is_shown).then_some(Value::Flag(false));
                scenario.entries_mut(&ARROWS)[index].assign(&ARROW_SHOW.spec, hides);
                self.drop_idle_arrow(&mut scenario, index, *event);
                target = SeekTarget::Event(*event);
            }
            FigureEdit::ShowStore { node, name, is_shown } => {
                let stores = scenario.entries_mut(&STORES);
                stores.retain(|entry| !names_store(&self.written, entry, node, name));
                let entry = Entry::default()
                    .with(&STORE_NODE, Value::Text(node.clone()))
                    .with(&STORE_NAME, Value::Text(name.clone()));
                stores.push(entry.with(&STORE_SHOW, Value::Flag(*is_shown)));
            }
        }
        self.rewrite(&scenario, target)
    }

    /// The index of the last entry that names this event alone. One is added if there is none.
    fn own_entry(
        &self,
        scenario: &mut Scenario,
        anchor: &'static Anchor,
        event: EventId,
    ) -> Result<usize, Problem> {
        if event as usize >= self.run().events.len() {
            return Err(Problem::new("problem.stale-edit"));
        }
        let annotation = self.story().annotations.get(event).cloned().unwrap_or_default();
        let naming =
            if std::ptr::eq(anchor, &CAPTION) { annotation.captions } else { annotation.arrows };
        let entries = scenario.entries_mut(anchor.list);
        let is_own = |index: &usize| self.written.get_in(&entries[*index], &anchor.nth).len() == 1;
        Ok(naming.last().copied().filter(is_own).unwrap_or_else(|| {
            entries.push(entry_for(self.run(), anchor, event));
            entries.len() - 1
        }))
    }

    /// Removes an `[[arrow]]` that says only what would be so without it.
    fn drop_idle_arrow(&self, scenario: &mut Scenario, index: usize, event: EventId) {
        let entry = &scenario.entries(&ARROWS)[index];
        let annotation = self.story().annotations.get(event).cloned().unwrap_or_default();
        let is_shown_anyway = self.run().event(event).is_told() || !annotation.captions.is_empty();
        if entry.given(&ARROW_LABEL.spec).is_none()
            && annotation.arrows.iter().all(|other| *other == index)
            && scenario.get_in(entry, &ARROW_SHOW) == is_shown_anyway
        {
            scenario.entries_mut(&ARROWS).remove(index);
        }
    }
}

/// Changes a text for both languages, unless the author has given each its own.
fn retype(entry: &mut Entry, key: &'static Setting<Bilingual>, lang: Lang, typed: &str) {
    let mut text = Bilingual::from_value(entry.given(&key.spec));
    if text.0[0] == text.0[1] {
        text.0.fill(typed.trim().into());
    }
    text.0[lang as usize] = typed.trim().into();
    entry.assign(&key.spec, text.into_value());
}
