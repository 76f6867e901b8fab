//! A stopped thread is plain data.

use std::hash::{DefaultHasher, Hash, Hasher};

use halfwheel_java::{Memory, Program, Reply, Stop, Thread, Value};

use crate::{Stopping, program, thread};

const SOURCE: &str = "static List<Long> shared = new ArrayList<>();
static String run() {
    StringBuilder own = new StringBuilder(\"own\");
    try {
        long first = System.currentTimeMillis();
        shared.add(first);
        own.append(first).append(System.currentTimeMillis());
    } catch (IllegalStateException e) {
        return e.getMessage();
    }
    return own + \" \" + shared;
}";

#[derive(Clone, Hash)]
struct Process(Thread, Memory);

impl Process {
    fn stopped(program: &Program) -> Self {
        let mut process = Self(thread(program), Memory::new(program));
        assert_eq!(process.0.resume(program, &mut process.1, &mut Stopping, None), Stop::Waiting);
        process
    }

    fn answer(&mut self, program: &Program, time: i64) -> Stop {
        self.0.resume(program, &mut self.1, &mut Stopping, Some(Reply::Value(time.into())))
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

#[test]
fn clones_go_their_own_ways() {
    let program = program(SOURCE).unwrap();
    let mut one = Process::stopped(&program);
    let mut other = one.clone();
    assert!(one.1.is_clone_of(&other.1));
    one.answer(&program, 1);
    other.answer(&program, 2);
    assert!(!one.1.is_clone_of(&other.1));
    assert_eq!(one.answer(&program, 3), Stop::Returned("own13 [1]".into()));
    assert_eq!(other.answer(&program, 4), Stop::Returned("own24 [2]".into()));
}

#[test]
fn the_hash_follows_the_state() {
    let program = program(SOURCE).unwrap();
    let after = |time| {
        let mut process = Process::stopped(&program);
        process.answer(&program, time);
        process.fingerprint()
    };
    assert_eq!(after(1), after(1));
    assert_ne!(after(1), after(2));
    assert_ne!(after(1), Process::stopped(&program).fingerprint());
}

#[test]
fn a_stopped_thread_shows_its_line_and_variables() {
    let program = program(SOURCE).unwrap();
    let mut process = Process::stopped(&program);
    assert_eq!(process.0.line(&program), 5);
    process.answer(&program, 7);
    let shown = process.0.variables(&program, &process.1);
    let shown: Vec<String> =
        shown.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    assert_eq!(process.0.line(&program), 7);
    assert_eq!(shown, ["own = StringBuilder(\"own7\")", "first = 7"]);
}

#[test]
fn the_host_can_throw_into_a_stopped_thread() {
    let program = program(SOURCE).unwrap();
    let Process(mut thread, mut memory) = Process::stopped(&program);
    let reply = Reply::Throw("IllegalStateException", Value::from("no clock"));
    let stop = thread.resume(&program, &mut memory, &mut Stopping, Some(reply));
    assert_eq!(stop, Stop::Returned("no clock".into()));
}
