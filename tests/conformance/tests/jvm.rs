//! The Java machine does what the recorded JVM did. No JVM is needed.

use std::collections::BTreeSet;

use halfwheel_conformance::jvm::{Program, Recording};

#[test]
fn every_program_prints_and_throws_as_on_the_jvm() {
    let (programs, recording) = (Program::all(), Recording::read().unwrap());
    let differences = Vec::from_iter(programs.iter().filter_map(|each| recording.difference(each)));
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(programs.len() >= 300);
}

#[test]
fn the_programs_differ_in_what_they_print_and_throw() {
    let (programs, recording) = (Program::all(), Recording::read().unwrap());
    let outcomes = programs.iter().filter_map(|program| recording.outcome(program));
    let printed = BTreeSet::from_iter(outcomes.clone().map(|outcome| &outcome.printed));
    let thrown = BTreeSet::from_iter(outcomes.flat_map(|outcome| &outcome.threw));
    assert!(printed.len() >= 300 && thrown.len() >= 10, "{} {thrown:?}", printed.len());
}

#[test]
fn a_changed_program_has_no_recording() {
    let recording = Recording::read().unwrap();
    let mut program = Program::all().remove(0);
    assert!(recording.has(&program));
    program.source += "\n";
    assert!(recording.difference(&program).unwrap().contains("no recording"));
}
