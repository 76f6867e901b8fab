//! Opens a link or a document, and makes an edit to one.

use halfwheel_shop::language::Problem;
use halfwheel_shop::link;
use halfwheel_shop::settings::{action, part};
use halfwheel_sim::action::Action;
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_systems::kafka::ProducerMethod;
use halfwheel_text::Words;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::{Document, Opened, Origin};
use halfwheel_view::edit::Edit;
use halfwheel_view::{Rich, Step};

use crate::frame::{self, Presenter};
use crate::session::edit::SeekTarget;
use crate::{Session, starts};

/// The document that a fragment names by `s`, `t` or `start`. Its text may have mistakes.
pub fn read_link(link: &str) -> Result<Document, Problem> {
    let fragment = Fragment::parse(link);
    if let Some(text) = link::text_in(&fragment)? {
        return Ok(Document { text, ..Document::default() });
    }
    let id = fragment.get("start").ok_or_else(|| Problem::new("problem.link-empty"))?;
    let unknown = || Problem::new("page.unknown-start").quoting("id", id);
    Ok(starts::find(id).ok_or_else(unknown)?.document())
}

/// The outline of a session, and the frames around a step.
pub fn opened(presenter: &Presenter, step: Step) -> Opened {
    Opened {
        document: presenter.session.document.clone(),
        outline: crate::outline::outline(presenter),
        step,
        frames: presenter.frames(step.saturating_sub(1)..step + 2),
        notice: None,
    }
}

/// Makes an edit as of a step, and returns the new document with where the reader should be in it.
pub fn apply(
    session: &Session,
    step: Step,
    edit: &Edit,
) -> Result<(Document, SeekTarget), Problem> {
    let now = session.now(step);
    let stale = || Problem::new("problem.stale-edit");
    let mut document = session.document.clone();
    document.focus.unfolded.clear();
    let change = match edit {
        Edit::ChooseVariants { variant, beside } => {
            let document = Document { variant: *variant, beside: *beside, ..document };
            return Ok((document, SeekTarget::Start));
        }
        Edit::PlaceOrder => session.place_order(now),
        Edit::Pay(order) => session.pay(EntityId(*order), now),
        Edit::AddTask { typed_delay } => session.add_task(typed_delay, now),
        Edit::Inject { side, fault_point, kind, length } => {
            session.inject_at(*side as usize, *fault_point, fault_kind(*kind), *length)
        }
        Edit::InjectOnMachines { side, kind, machines, length } => {
            let cast = session.sides[*side as usize].run.cast();
            let nodes: Vec<_> = machines.iter().map(|id| cast.nodes[*id as usize].id).collect();
            session.inject_on_nodes(*side as usize, fault_kind(*kind), &nodes, *length, now)
        }
        Edit::Operate { action, entity, instances } => {
            let names =
                halfwheel_shop::vocabulary::names(halfwheel_sim::scenario::Vocabulary::Action);
            let name = names.into_iter().find(|name| name == action).ok_or_else(stale)?;
            let action = Action { name, entity: entity.map(EntityId), instances: *instances };
            session.operate(action::entry(&action, session.run().cast()), now)
        }
        Edit::Call { producer, method, partition } => {
            let method = ProducerMethod::ALL.iter().find(|known| known.name() == method);
            let call = (*method.ok_or_else(stale)?, partition.clone());
            session.call(*producer as usize, &call, session.beat_index(0, step), now)
        }
        Edit::StartProducer { twin_of } => {
            session.start_producer(twin_of.map(|index| index as usize), now)
        }
        Edit::Set { key, entry, typed } => {
            let spec = part::settings().find(|spec| spec.key == key).ok_or_else(stale)?;
            session.set(spec, *entry as usize, typed)
        }
        Edit::Remove { list, index } => {
            let list = part::lists().find(|known| known.name == list).ok_or_else(stale)?;
            session.remove(list, *index as usize, now)
        }
    }?;
    Ok((Document { text: change.text, origin: Origin::Own, ..document }, change.seek_target))
}

/// Names the faults that have no effect on the run.
pub fn dead_faults(session: &Session, words: &Words) -> Option<Rich> {
    let unused = session.run().report.unused_faults.iter();
    let faults: Vec<_> =
        unused.take(5).map(|fault| session.narrator(words).describe_fault(*fault)).collect();
    let faults = faults.join(words.lang.pick("; ", "；"));
    (!faults.is_empty()).then(|| words.rich("page.no-longer", &[("faults", &faults)]))
}

fn fault_kind(kind: halfwheel_view::edit::FaultKind) -> FaultKind {
    frame::offers::simulated_kind(kind)
}
