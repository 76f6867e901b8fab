//! Makes the edit that a press asks for, and says what became of the faults.

use halfwheel_shop::language::Problem;
use halfwheel_shop::settings::{action, part};
use halfwheel_shop::vocabulary;
use halfwheel_sim::action::Action;
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::scenario::Vocabulary;
use halfwheel_systems::kafka::ProducerMethod;
use halfwheel_text::Words;
use halfwheel_view::document::{Document, Focus, Follow, Origin};
use halfwheel_view::edit::Edit;
use halfwheel_view::{Millis, Rich, Step};

use crate::Session;
use crate::frame::offers::simulated_kind;
use crate::session::edit::{Change, Edited, SeekTarget};
use crate::story::MAX_ORDERS_NARRATED;

const MAX_DEAD_FAULTS_NAMED: usize = 8;

/// Makes an edit as of a step, or of a later instant in the gap after it. Returns the new document,
/// and where the reader should be in it.
pub fn apply(
    session: &Session,
    step: Step,
    at: Option<Millis>,
    edit: &Edit,
) -> Result<(Document, SeekTarget), Problem> {
    let old = &session.document;
    // Events keep their numbers only if the run stays the same.
    let unfolded =
        if matches!(edit, Edit::Figure(_)) { old.focus.unfolded.clone() } else { Vec::new() };
    let focus = Focus { follow: follow(session, edit), unfolded, ..old.focus };
    let document = Document { focus, ..old.clone() };
    if let Edit::ChooseVariants { variant, beside } = *edit {
        return Ok((Document { variant, beside, ..document }, SeekTarget::Start));
    }
    let change = change(session, step, session.now(step).max(at.unwrap_or(0)), edit)?;
    let origin = if change.text == old.text { old.origin.clone() } else { Origin::Own };
    Ok((Document { text: change.text, origin, ..document }, change.seek_target))
}

fn change(session: &Session, step: Step, now: Millis, edit: &Edit) -> Edited {
    let stale = || Problem::new("problem.stale-edit");
    let find_side = |side: &u32| session.sides.get(*side as usize).ok_or_else(stale);
    let find_spec = |key: &str| part::settings().find(|spec| spec.key == key).ok_or_else(stale);
    let at_this_step = |change| Change { seek_target: SeekTarget::Step(step), ..change };
    match edit {
        Edit::PlaceOrder => session.place_order(now),
        Edit::Pay(order) => session.pay(EntityId(*order), now),
        Edit::AddTask { typed_delay } => session.add_task(typed_delay, now),
        Edit::Inject { side, fault_point, kind, length } => {
            session.inject_at(find_side(side)?, *fault_point, simulated_kind(*kind), *length)
        }
        Edit::InjectOnMachines { side, kind, machines, length } => {
            let members = &find_side(side)?.run.cast().nodes;
            let nodes = machines.iter().map(|id| Some(members.get(*id as usize)?.id));
            let nodes: Vec<_> = nodes.collect::<Option<_>>().ok_or_else(stale)?;
            let kind = simulated_kind(*kind);
            session.inject_on_nodes(*side as usize, kind, &nodes, *length, (step, now))
        }
        Edit::Operate { action, entity, instances } => {
            let cast = session.run().cast();
            let mut names = vocabulary::names(Vocabulary::Action).into_iter();
            let name = names.find(|name| name == action).ok_or_else(stale)?;
            if entity.is_some_and(|entity| entity >= cast.entities.len()) {
                return Err(stale());
            }
            let action = Action { name, entity: entity.map(EntityId), instances: *instances };
            session.operate(action::entry(&action, cast), now)
        }
        Edit::Call { producer, method, partition } => {
            let method = ProducerMethod::ALL.iter().find(|known| known.name() == method);
            let call = (*method.ok_or_else(stale)?, partition.clone());
            session.call(*producer as usize, &call, session.beat_index(0, step), now)
        }
        Edit::StartProducer { twin_of } => {
            session.start_producer(twin_of.map(|index| index as usize), now)
        }
        Edit::AddConsumer => session.add_consumer(),
        Edit::Set { key, entry, typed } => {
            let spec = find_spec(key)?;
            let change = session.set(spec, *entry as usize, typed)?;
            let keeps_the_run = part::is_cosmetic(spec) || spec.table() == "homework";
            Ok(if keeps_the_run { at_this_step(change) } else { change })
        }
        Edit::SetList { key, items } => session.set_list(find_spec(key)?, items).map(at_this_step),
        Edit::Figure(edit) => session.edit_figure(edit, step),
        Edit::Remove { list, index } => {
            let list = part::lists().find(|known| known.name == list).ok_or_else(stale)?;
            session.remove(list, *index as usize, now)
        }
        Edit::PlayFailure { scenario } => session.play_failure(scenario),
        Edit::ChooseVariants { .. } => session.rewrite(&session.written, SeekTarget::Start),
    }
}

/// Whom to follow after an edit, so that what the reader has just done is drawn.
fn follow(session: &Session, edit: &Edit) -> Follow {
    let asked = &session.document.focus.follow;
    let entities = &session.run().cast().entities;
    let followed = session.sides[0].focus.follow;
    let becomes_crowded = *asked == Follow::Automatic && entities.len() >= MAX_ORDERS_NARRATED;
    match (edit, followed) {
        _ if *asked == Follow::All => Follow::All,
        (Edit::PlaceOrder, None) if becomes_crowded => Follow::One(session.unused_label()),
        (Edit::PlaceOrder | Edit::AddTask { .. }, Some(_)) => Follow::One(session.unused_label()),
        (Edit::PlayFailure { .. }, _) => Follow::Automatic,
        (Edit::Set { .. } | Edit::SetList { .. } | Edit::Figure(_), _)
        | (Edit::ChooseVariants { .. }, _)
        | (_, None) => asked.clone(),
        (Edit::Pay(order) | Edit::Operate { entity: Some(order), .. }, _)
            if *order < entities.len() =>
        {
            Follow::One(entities.label(EntityId(*order)))
        }
        (_, Some(order)) => Follow::One(entities.label(order)),
    }
}

/// The faults that never strike, on one side or the other.
pub fn dead_faults(session: &Session) -> Vec<usize> {
    let of_sides = session.sides.iter().flat_map(|side| &side.run.report.unused_faults);
    let mut faults: Vec<usize> = of_sides.copied().collect();
    faults.sort_unstable();
    faults.dedup();
    faults
}

/// Names all the faults that never strike, if an edit changed the design or added to their number.
pub fn notice(session: &Session, words: &Words, edit: &Edit, dead_before: usize) -> Option<Rich> {
    let dead = dead_faults(session);
    let changes_design = matches!(edit, Edit::Set { .. } | Edit::ChooseVariants { .. });
    if dead.is_empty() || !(changes_design || dead.len() > dead_before) {
        return None;
    }
    let narrator = session.narrator(words);
    let named = dead.iter().take(MAX_DEAD_FAULTS_NAMED);
    let mut faults: Vec<_> = named.map(|fault| narrator.describe_fault(*fault)).collect();
    if dead.len() > faults.len() {
        faults.push(format!("+{}", dead.len() - faults.len()));
    }
    Some(words.rich("page.no-longer", &[("faults", &faults.join(words.lang.pick("; ", "；")))]))
}
