//! A small application, and a checker that only keeps what it hears.

use std::any::Any;
use std::hash::{Hash, Hasher};

use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::kernel::{
    Blueprint, Checker, CheckerCtx, Ctx, Exception, Input, Locals, Loss, Node, Peek, Recorder,
    Routine, Step, Timing,
};
use halfwheel_sim::promise::{Finding, Promise};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::{HOUR, Millis, SECOND};
use halfwheel_systems::Message;

pub const ARTICLES: &str = "articles";
pub const COMMENTS: &str = "comments";
/// The mailer's listener throws on a message whose body begins with this.
pub const POISON: &str = "poison";

pub struct Roles {
    pub site: Role,
    pub server: Role,
    pub search: Role,
    pub mail: Role,
}

/// One call of [`LISTENER`].
#[derive(Clone)]
pub struct Received {
    pub by: String,
    pub at: Millis,
    pub message: Message,
}

/// A remark that a test's own routine makes.
#[derive(Clone)]
pub struct Remark(pub String);

/// What a run has reported: a system's events of type `E`, and the application's own.
#[derive(Clone)]
pub struct Journal<E> {
    pub events: Vec<(Option<EntityId>, E)>,
    pub received: Vec<Received>,
    pub remarks: Vec<String>,
}

impl<E> Journal<E> {
    /// The role of each listener that was called, and the second in which it was, in order.
    pub fn arrivals(&self) -> Vec<(&str, Millis)> {
        self.received.iter().map(|received| (&*received.by, received.at / SECOND)).collect()
    }

    /// The bodies that one role's listeners were given, in order.
    pub fn bodies(&self, role: &str) -> Vec<&'static str> {
        let own = self.received.iter().filter(|received| received.by == role);
        own.map(|received| *received.message.body().expect("every test message has a body"))
            .collect()
    }
}

impl<E> Hash for Journal<E> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<E: Any + Clone + Send + Sync> Checker for Journal<E> {
    fn promises(&self) -> Vec<Promise> {
        Vec::new()
    }

    fn listens_to(&self, _: &dyn Any) -> bool {
        true
    }

    fn observe(&mut self, event: &dyn Any, ctx: &mut CheckerCtx) {
        if let Some(event) = event.downcast_ref::<E>() {
            self.events.push((ctx.entity, event.clone()));
        } else if let Some(received) = event.downcast_ref::<Received>() {
            self.received.push(received.clone());
        } else if let Some(Remark(remark)) = event.downcast_ref() {
            self.remarks.push(remark.clone());
        }
    }

    fn assess(&self, _: &Peek, _: &mut Vec<Finding>) {}
}

pub fn blueprint<E: Any + Clone + Send + Sync>() -> (Blueprint, Roles) {
    let journal = Journal::<E> { events: Vec::new(), received: Vec::new(), remarks: Vec::new() };
    let mut blueprint = Blueprint::new(journal);
    let roles = Roles {
        site: blueprint.cast.declare_role("site"),
        server: blueprint.cast.declare_role("server"),
        search: blueprint.cast.declare_role("search"),
        mail: blueprint.cast.declare_role("mail"),
    };
    (blueprint, roles)
}

pub fn run<E: Any + Clone>(blueprint: Blueprint) -> Journal<E> {
    let timing = Timing { latency: 5, until: None, settle: HOUR, every_tick: false };
    let mut world = blueprint.build(&Scenario::default(), timing);
    assert!(world.run(&mut Recorder::default()).is_finished());
    world.checker::<Journal<E>>().expect("the blueprint was made for these events").clone()
}

pub fn message(key: u32, body: &'static str) -> Message {
    Message::new(EntityId(key)).with_body(body)
}

#[derive(Hash)]
struct Task(&'static Routine, Locals);

/// Has a node start a routine about the entity with this key. The node must hold an [`App`].
pub fn start_at(
    blueprint: &mut Blueprint,
    at: Millis,
    node: NodeId,
    key: u32,
    routine: &'static Routine,
    locals: Locals,
) {
    blueprint.script(at, node, Some(EntityId(key)), Task(routine, locals));
}

/// A node that only runs what [`start_at`] gives it.
#[derive(Clone, Hash)]
pub struct App;

impl Node for App {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if let Input::Script(data) = input
            && let Some(Task(routine, locals)) = data.get()
        {
            ctx.start(routine, locals.clone());
        }
    }

    fn crash(&mut self, _: Loss) {}
}

pub static LISTENER: Routine = Routine {
    name: "listener",
    steps: &[Step::plain("listen", |scope| {
        let message: Message = scope.var();
        let by = scope.cast().role_name(scope.me.role).to_string();
        if by == "mail" && message.body::<&str>().is_some_and(|body| body.starts_with(POISON)) {
            scope.throw(Exception("poisoned"));
        }
        let at = scope.now();
        scope.notify_checker(&Received { by, at, message });
    })],
};
