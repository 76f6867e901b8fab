//! Runs Java on committed data, outside any turn: to judge a `@Guarantee`, and to see whether a job
//! would find work.

use halfwheel_java::program::FunctionId;
use halfwheel_java::{Host, Memory, Reply, Stop, Thread, Value};
use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::time::Millis;
use halfwheel_spring::{Entry, Mistake, MistakeKind};
use halfwheel_systems::database::Database;

use super::runner::ProcessMemory;
use super::runtime::Binding;
use super::{Context, Runtime};
use crate::role;
use crate::settings::database::reader;

pub struct Observer<'a> {
    pub peek: &'a Peek<'a>,
    pub runtime: &'a Runtime,
    pub service: Role,
    order: Option<EntityId>,
    /// How far into the future it looks.
    ahead: Millis,
    /// Whether an answer has depended on the time.
    pub(super) has_read_clock: bool,
    reads_replica: bool,
    pub is_in_transaction: bool,
}

impl<'a> Observer<'a> {
    /// As a job on the node of `peek` would see things, this long from now.
    pub(super) fn of_job(peek: &'a Peek<'a>, runtime: &'a Runtime, ahead: Millis) -> Self {
        let service = peek.me.role;
        Self {
            peek,
            runtime,
            service,
            order: None,
            ahead,
            has_read_clock: false,
            reads_replica: true,
            is_in_transaction: false,
        }
    }

    pub fn context(&self) -> Context<'a> {
        Context {
            scenario: self.peek.scenario(),
            roster: &self.peek.cast().entities,
            order: self.order,
        }
    }

    pub fn wall(&mut self) -> i64 {
        self.has_read_clock = true;
        self.peek.wall() + self.ahead as i64
    }

    /// The database that a statement reaches. Only a plain read may go to a replica.
    pub fn database(&self, primary: NodeId, is_plain_read: bool) -> Option<&'a Database> {
        let to_replica = is_plain_read
            && self.reads_replica
            && !self.is_in_transaction
            && primary.role == role::ORDERS_DB;
        self.peek.node(if to_replica { reader(self.peek.scenario()) } else { primary })
    }

    /// Returns how the code stopped, and whether it changed the process's memory.
    pub(super) fn run(
        &mut self,
        function: FunctionId,
        process: Option<&ProcessMemory>,
    ) -> (Stop, bool) {
        let (code, initial) = (self.runtime.code(), self.runtime.linked.memory.as_ref());
        let program = &code.program;
        let before = match process.map(|process| &process.memory).or(initial) {
            Some(memory) => memory.clone(),
            None => {
                let mut memory = Memory::new(program);
                let stop =
                    Thread::new(program, code.start).resume(program, &mut memory, self, None);
                if !matches!(stop, Stop::Returned(_)) {
                    return (stop, true);
                }
                memory
            }
        };
        let mut memory = before.clone();
        let stop = Thread::new(program, function).resume(program, &mut memory, self, None);
        (stop, !memory.is_clone_of(&before))
    }
}

impl Host for Observer<'_> {
    fn call(&mut self, method: u32, arguments: &[Value]) -> Option<Reply> {
        let binding = self.runtime.linked.bindings[method as usize];
        match (binding.pure(&self.context(), arguments), binding) {
            (None, Binding::Native(native)) => (native.observe)(self, arguments),
            (value, _) => value.map(Reply::Value),
        }
    }
}

/// Whether a `@Guarantee` holds for an order. One that throws does not.
pub fn judge(guarantee: &Entry, order: EntityId, peek: &Peek) -> Result<bool, Mistake> {
    let runtime = peek.program().expect("a shop has its code");
    let mut observer = Observer {
        order: Some(order),
        service: role::ORDERS,
        reads_replica: false,
        ..Observer::of_job(peek, runtime, 0)
    };
    match observer.run(guarantee.function, None).0 {
        Stop::Returned(value) => Ok(value.primitive() == Value::from(true).primitive()),
        Stop::Threw { .. } => Ok(false),
        Stop::Refused(problem) => Err(problem.into()),
        Stop::Waiting => {
            Err(MistakeKind::GuaranteeWrites(guarantee.method.clone()).at(guarantee.line))
        }
    }
}
