//! The calls that compiling meets, and the readings of those that the code does not define.

use std::collections::{BTreeMap, BTreeSet};

use halfwheel_java::Line;

use crate::application::Application;
use crate::branches::{self, Branches};
use crate::entries::Found;
use crate::proposals::{self, Caller, Question, Role};
use crate::readings::NOTHING;
use crate::usage::{Reach, SeenCall};
use crate::{EntryKind, ForeignCall, Mistake, MistakeKind, Use};

/// The annotations that are obeyed, or that change nothing about a call. Any other may be an aspect.
const KNOWN_ANNOTATIONS: &str = "Override Transactional Async Scheduled Guarantee PostConstruct \
    SneakyThrows SuppressWarnings Deprecated KafkaListener KafkaHandler RabbitListener \
    RabbitHandler Nullable NonNull Autowired PostMapping GetMapping RequestMapping";

struct Foreign {
    lines: BTreeSet<Line>,
    /// One that does not depend on the other calls.
    proposal: Option<String>,
}

impl Foreign {
    fn line(&self) -> Line {
        self.lines.first().copied().unwrap_or_default()
    }

    fn is_in(&self, reach: &Reach) -> bool {
        self.lines.iter().any(|line| reach.has(*line))
    }
}

pub struct Calls<'a> {
    readings: &'a [(String, String)],
    pub branches: Branches,
    /// Whether the code pays or cancels orders.
    pub follows_status: bool,
    pub seen: Vec<SeenCall>,
    /// The foreign calls whose receivers are injected.
    pub on_beans: BTreeSet<String>,
    foreign: BTreeMap<String, Foreign>,
    pub mistakes: Vec<Mistake>,
}

impl<'a> Calls<'a> {
    pub fn new(
        readings: &'a [(String, String)],
        application: &Application,
        entries: &[Found],
    ) -> Self {
        let mut own = entries.iter().map(|found| &found.entry).filter(|entry| !entry.is_built_in());
        Self {
            readings,
            branches: branches::find(application),
            follows_status: own
                .any(|entry| matches!(entry.kind, EntryKind::Payment | EntryKind::Timeout)),
            seen: Vec::new(),
            on_beans: BTreeSet::new(),
            foreign: BTreeMap::new(),
            mistakes: Vec::new(),
        }
    }

    pub fn given(&self, call: &str) -> Option<&'a str> {
        self.readings.iter().find(|(name, _)| name == call).map(|(_, reading)| &**reading)
    }

    /// Without a reading compiling goes on with a harmless one, so that one pass finds every call.
    pub fn read(&mut self, call: &str, line: Line, proposal: Option<String>) -> String {
        let reading = self.given(call).or(proposal.as_deref()).unwrap_or(NOTHING).to_owned();
        let new = Foreign { lines: BTreeSet::new(), proposal };
        self.foreign.entry(call.to_owned()).or_insert(new).lines.insert(line);
        reading
    }

    pub fn refuse(&mut self, call: &str, reading: &str, line: Line) {
        let (call, reading) = (call.to_owned(), reading.to_owned());
        self.mistakes.push(MistakeKind::BadReading { call, reading }.at(line));
    }

    /// What will not run has `nothing` as its only reading, which the reader must see and accept.
    pub fn leave_out(&mut self, name: &str, line: Line) {
        let reading = self.read(name, line, Some(NOTHING.to_owned()));
        if reading != NOTHING {
            self.refuse(name, &reading, line);
        }
    }

    /// Leaves out the annotations that are not known, of the methods that may run.
    pub fn read_annotations(&mut self, application: &Application, entries: &[Found]) {
        let called: BTreeSet<String> = self.seen.iter().map(|call| call.method.clone()).collect();
        let entry_lines: BTreeSet<Line> = entries.iter().map(|entry| entry.method.line).collect();
        let methods = application.own_classes().flat_map(|class| &class.methods);
        let methods =
            methods.filter(|each| entry_lines.contains(&each.line) || called.contains(&each.name));
        for annotation in methods.flat_map(|method| &method.modifiers.annotations) {
            if !KNOWN_ANNOTATIONS.split(' ').any(|name| name == annotation.name) {
                self.leave_out(&format!("@{}", annotation.name), annotation.line);
            }
        }
    }

    /// The foreign calls with their readings, and the mistakes in or for lack of those.
    pub fn finish(
        mut self,
        entries: &[Found],
        reaches: &[Reach],
    ) -> (Vec<ForeignCall>, Vec<Mistake>) {
        let callers: Vec<Caller> =
            entries.iter().zip(reaches).map(|(found, reach)| self.caller(found, reach)).collect();
        let written = self.written_tables();
        self.ask_about_unwritten_tables(&written, &callers, reaches);
        let mut foreign = Vec::from_iter(&self.foreign);
        foreign.sort_by_key(|(_, each)| each.line());
        let open = foreign
            .iter()
            .filter(|(call, each)| self.given(call).is_none() && each.proposal.is_none());
        let questions: Vec<Question> = open
            .map(|(call, each)| Question {
                call,
                caller: reaches.iter().position(|reach| each.is_in(reach)),
                is_on_bean: self.on_beans.contains(*call),
                is_guard: self.branches.guards.contains(*call),
            })
            .collect();
        let mut proposed = proposals::all(&questions, &callers, written).into_iter();
        let mut calls = Vec::new();
        for (name, each) in foreign {
            let given = self.given(name).map(str::to_owned);
            let is_proposal = given.is_none();
            let reading =
                given.or(each.proposal.clone()).or_else(|| proposed.next()).unwrap_or_default();
            if is_proposal {
                let unread = MistakeKind::Unread { call: name.clone(), proposal: reading.clone() };
                self.mistakes.push(unread.at(each.line()));
            }
            calls.push(ForeignCall { name: name.clone(), line: each.line(), reading, is_proposal });
        }
        (calls, self.mistakes)
    }

    fn caller(&self, found: &Found, reach: &Reach) -> Caller {
        let has = |wanted| found.entry.usage.has(wanted);
        let inserts = |call: &SeenCall| {
            call.class == "$OrderMapper" && call.method == "insert" && reach.has(call.line)
        };
        let (role, has_effect) = match found.entry.kind {
            EntryKind::CreateOrder | EntryKind::ExecuteLocal => {
                (Role::Producer, has(Use::HalfMessage) || self.seen.iter().any(inserts))
            }
            EntryKind::CheckLocal => (Role::CheckBack, true),
            EntryKind::Consume(_) => (Role::Consumer, has(Use::Deduct)),
            EntryKind::Release => (Role::Release, has(Use::GiveBack)),
            _ => (Role::Other, true),
        };
        Caller { role, has_effect }
    }

    fn own_table_calls(&self) -> impl Iterator<Item = &SeenCall> {
        self.seen
            .iter()
            .filter(|call| call.class == "$Table" && !crate::built_in::has_line(call.line))
    }

    fn written_tables(&self) -> BTreeSet<String> {
        let inserts = self.own_table_calls().filter(|call| call.method.starts_with("insert"));
        inserts.map(|call| call.receiver.clone()).collect()
    }

    /// A table that the code never inserts into is filled by a service that was not pasted. Read as it
    /// stands, it would stay empty, and a check-back would roll every order back.
    fn ask_about_unwritten_tables(
        &mut self,
        written: &BTreeSet<String>,
        callers: &[Caller],
        reaches: &[Reach],
    ) {
        let has_hidden_writer = |role| {
            let mut reaches = callers.iter().zip(reaches).filter(|(caller, _)| caller.role == role);
            reaches.any(|(caller, reach)| {
                !caller.has_effect && self.foreign.values().any(|each| each.is_in(reach))
            })
        };
        let hidden = [Role::Producer, Role::Consumer].map(has_hidden_writer);
        let is_hidden = |line| {
            callers.iter().zip(reaches).any(|(caller, reach)| match caller.role {
                Role::Producer | Role::CheckBack => hidden[0] && reach.has(line),
                Role::Consumer => hidden[1] && reach.has(line),
                Role::Release | Role::Other => false,
            })
        };
        let updates = self.own_table_calls().filter(|call| call.method == "update");
        let updated: BTreeSet<&String> = updates.map(|call| &call.receiver).collect();
        let is_idle = |line| {
            callers.iter().zip(reaches).any(|(caller, reach)| !caller.has_effect && reach.has(line))
        };
        let reads = self.own_table_calls().filter(|call| match &*call.method {
            _ if call.is_read_in || written.contains(&call.receiver) => false,
            "exists" | "selectById" if is_hidden(call.line) => true,
            "exists" | "selectById" | "update" => {
                updated.contains(&call.receiver) && is_idle(call.line)
            }
            _ => false,
        });
        let reads: Vec<_> =
            reads.map(|call| (format!("{}.{}", call.receiver, call.method), call.line)).collect();
        for (call, line) in reads {
            self.read(&call, line, None);
        }
    }
}
