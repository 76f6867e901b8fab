//! Which machines there are, in what order, and how much room each needs.

use halfwheel_shop::role;
use halfwheel_shop::settings::database::is_mysql;
use halfwheel_sim::cast::{Member, Role};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::EventDetail;
use halfwheel_sim::view::Moment;
use halfwheel_view::MachineId;
use halfwheel_view::head::{Plan, Relevance};
use halfwheel_view::outline::{Fold, Machine, MachineKind};

use super::chosen::store_name;
use super::heads;
use crate::story::{Beat, Narrator, Story};

/// The roles from left to right, so that most arrows join neighbours. Roles that are not listed
/// follow.
const ORDER: [Role; 12] = [
    role::ORDERS_REPLICA,
    role::ORDERS_DB,
    role::ORDERS,
    role::RELAY,
    role::RECONCILER,
    role::STRANGER_DB,
    role::STRANGER,
    role::PRODUCER,
    role::PROCESSOR,
    role::COORDINATOR,
    role::BROKER,
    role::BROKER_SLAVE,
];

/// Each look at a step replays the run from a checkpoint, so a long run gets fewer.
const MAX_STEPS_MEASURED: usize = 48;
const EVENTS_PER_STEP_MEASURED: usize = 100_000;
const MIN_STEPS_MEASURED: usize = 3;

/// The outside world is the last node of a cast, and is no machine.
pub fn describe(narrator: &Narrator, story: &Story) -> Vec<Machine> {
    let localizer = narrator.localizer;
    let cast = localizer.cast;
    let mut machines = Vec::new();
    for member in cast.nodes.iter().filter(|member| member.id.role != Role::OUTSIDE) {
        let role = member.id.role;
        let listed = ORDER.iter().position(|known| *known == role);
        let system = system_of(member, localizer.scenario);
        let names_product = matches!(role, role::BROKER | role::DELAY_STORE) || system == "mysql";
        let product = localizer.words.find(&format!("product.{system}"));
        let host = host(member)
            .and_then(|(fold, host)| Some((fold, cast.position(host.first())? as MachineId)));
        machines.push(Machine {
            name: localizer.node_name(member.id),
            id: cast.default_name(member.id),
            kind: kind(member),
            product: product.filter(|_| names_product).unwrap_or_default().into(),
            rank: listed.unwrap_or(ORDER.len() + role.position()) as u32,
            host,
            plans: Vec::new(),
        });
    }
    plan(&mut machines, narrator, story);
    machines
}

/// A store that `[[store]]` can name.
pub struct Store {
    pub machine: usize,
    pub node: String,
    pub name: String,
    pub title: String,
}

/// Every store that the machines have at the start or at the end, whether or not it is shown.
pub fn stores(narrator: &Narrator, story: &Story) -> Vec<Store> {
    let localizer = narrator.localizer;
    let members = localizer.cast.nodes.iter().filter(|member| member.id.role != Role::OUTSIDE);
    let moments = [0, story.last_step()].map(|step| story.moment(narrator.run, step));
    let mut stores = Vec::<Store>::new();
    for (machine, member) in members.enumerate() {
        let sections =
            |moment: &Moment| heads::sections(localizer, &moment.nodes[machine], kind(member));
        for section in moments.iter().flat_map(sections) {
            let name = store_name(&section.key).to_owned();
            if !stores.iter().any(|known| known.machine == machine && known.name == name) {
                let title = section.titles.into_iter().next().unwrap_or_default();
                stores.push(Store { machine, node: localizer.cast.name(member.id), name, title });
            }
        }
    }
    stores
}

/// The real system that a node stands for.
pub fn system_of(member: &Member, scenario: &Scenario) -> &'static str {
    if member.system == "database" && is_mysql(scenario) { "mysql" } else { member.system }
}

fn kind(member: &Member) -> MachineKind {
    match (member.id.role, member.system) {
        (_, "database" | "redis") => MachineKind::Database,
        (role::BROKER | role::BROKER_SLAVE | role::DELAY_STORE | role::PARTITION, _)
        | (role::COORDINATOR, "kafka" | "pulsar") => MachineKind::Broker,
        _ => MachineKind::Service,
    }
}

/// The role whose lifeline a node shares where room is short.
fn host(member: &Member) -> Option<(Fold, Role)> {
    Some(match member.id.role {
        role if member.id.instance > 0 => (Fold::Instance, role),
        role::ORDERS_DB | role::ORDERS_REPLICA => (Fold::Store, role::ORDERS),
        role::STOCK_DB | role::REDIS => (Fold::Store, role::STOCK),
        role::STRANGER_DB => (Fold::Store, role::STRANGER),
        role::DELAY_STORE => (Fold::Helper, role::TIMEOUTS),
        role::BROKER_SLAVE => (Fold::Helper, role::BROKER),
        role::RELAY | role::RECONCILER | role::STRANGER => (Fold::Helper, role::ORDERS),
        role => {
            let service = role::consumer(role::consumer_index(role)?);
            if role == service { (Fold::Helper, role::STOCK) } else { (Fold::Store, service) }
        }
    })
}

fn plan(machines: &mut [Machine], narrator: &Narrator, story: &Story) {
    let steps = story.beats.len();
    let affordable = EVENTS_PER_STEP_MEASURED / narrator.run.events.len().max(1);
    let samples = affordable.clamp(MIN_STEPS_MEASURED, MAX_STEPS_MEASURED).min(steps);
    for sample in 1..=samples {
        let moment = story.moment(narrator.run, sample * steps / samples - 1);
        let heads = heads::state(narrator, &moment, machines).machines;
        for (machine, head) in machines.iter_mut().zip(heads) {
            for section in head.sections {
                if section.relevance != Relevance::Always && section.content.is_empty() {
                    continue;
                }
                let size = section.content.size();
                match machine.plans.iter_mut().find(|plan| plan.key == section.key) {
                    Some(plan) => plan.size = plan.size.max(size),
                    None => machine.plans.push(Plan {
                        key: section.key,
                        relevance: section.relevance,
                        size,
                    }),
                }
            }
        }
    }
}

/// The database that a beat's node has just read, in a `SELECT` that has no step of its own.
pub fn lookup(narrator: &Narrator, beat: &Beat) -> Option<MachineId> {
    let run = narrator.run;
    let event = beat.event(run)?;
    let EventDetail::Message { .. } = event.what else { return None };
    let causes = std::iter::successors(event.cause, |id| run.event(*id).cause);
    let mut folded = causes.map(|id| run.event(id)).take_while(|cause| !cause.is_told());
    let read = folded.find(|cause| {
        cause.node == event.node && matches!(cause.what, EventDetail::Message { .. })
    })?;
    match read.what {
        EventDetail::Message { name: "select", to, .. } if !beat.is_detail => {
            run.cast().position(to).map(|place| place as MachineId)
        }
        _ => None,
    }
}
