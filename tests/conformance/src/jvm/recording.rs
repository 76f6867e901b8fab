//! What the programs did on a JVM, as kept in `recordings/jvm.jsonl`: one program to a line.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Outcome, Program};
use crate::here;

const PATH: &str = "recordings/jvm.jsonl";
/// `programs/Runner.java` puts these between the programs, and between the parts of an outcome.
const SEPARATORS: [char; 2] = ['\u{1e}', '\u{1f}'];

pub struct Recording {
    runs: BTreeMap<String, RealRun>,
}

#[derive(Serialize, Deserialize)]
struct RealRun {
    name: String,
    version: String,
    source_hash: String,
    #[serde(flatten)]
    outcome: Outcome,
}

impl Recording {
    pub fn read() -> Result<Self> {
        let text = match fs::read_to_string(here(PATH)) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text?,
        };
        let named = |run: RealRun| (run.name.clone(), run);
        let runs = text.lines().map(|line| serde_json::from_str(line).map(named));
        let runs = runs.collect::<Result<_, _>>().with_context(|| format!("{PATH} is damaged"))?;
        Ok(Self { runs })
    }

    /// Runs the programs with the `javac` and `java` on the path, and saves the recording.
    pub fn record(&mut self, programs: &[Program]) -> Result<()> {
        if programs.is_empty() {
            return Ok(());
        }
        let output = run_on_a_jvm(programs)?;
        let mut records = output.split_terminator(SEPARATORS[0]);
        let version = records.next().unwrap_or_default();
        for program in programs {
            let name = program.name();
            let parts = records.next().and_then(|record| record.rsplit_once(SEPARATORS[1]));
            let (printed, threw) = parts.with_context(|| format!("the JVM did not run {name}"))?;
            let threw = Some(threw.to_owned()).filter(|class| !class.is_empty());
            let run = RealRun {
                name: name.clone(),
                version: version.to_owned(),
                source_hash: program.fingerprint(),
                outcome: Outcome { printed: printed.to_owned(), threw },
            };
            self.runs.insert(name, run);
        }
        let mut text = String::new();
        for run in Program::all().iter().filter_map(|program| self.run_of(program)) {
            text += &(serde_json::to_string(run)? + "\n");
        }
        fs::write(here(PATH), text).with_context(|| format!("cannot write {PATH}"))
    }

    pub fn has(&self, program: &Program) -> bool {
        self.run_of(program).is_some()
    }

    pub fn versions(&self) -> BTreeSet<&str> {
        self.runs.values().map(|run| &*run.version).collect()
    }

    pub fn outcome(&self, program: &Program) -> Option<&Outcome> {
        self.run_of(program).map(|run| &run.outcome)
    }

    /// How our machine differs from the JVM on a program, if it does.
    pub fn difference(&self, program: &Program) -> Option<String> {
        let name = program.name();
        let Some(real) = self.outcome(program) else {
            return Some(format!("{name} has no recording; run `cargo xtask conform jvm`"));
        };
        match program.run() {
            Ok(ours) => {
                (ours != *real).then(|| format!("{name}:\n  JVM  {real:?}\n  ours {ours:?}"))
            }
            Err(problems) => Some(format!("{name} is refused: {problems:?}")),
        }
    }

    fn run_of(&self, program: &Program) -> Option<&RealRun> {
        self.runs.get(&program.name()).filter(|run| run.source_hash == program.fingerprint())
    }
}

fn run_on_a_jvm(programs: &[Program]) -> Result<String> {
    let folder = here("../../target/conformance/jvm");
    fs::create_dir_all(&folder)?;
    let mut files = BTreeSet::new();
    for program in programs {
        let file = format!("{}.java", program.class);
        fs::write(folder.join(&file), &program.source)?;
        files.insert(file);
    }
    let mut javac = Command::new("javac");
    javac.args(["-encoding", "UTF-8", "--release", "17", "-nowarn"]).args(files);
    output_of(javac.current_dir(&folder))?;
    let mut java = Command::new("java");
    java.args(["-Dline.separator=\n", "-Duser.language=en", "-Duser.country=US"]);
    java.arg(here("programs/Runner.java")).arg(&folder).args(programs.iter().map(Program::name));
    output_of(&mut java)
}

fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output();
    let output =
        output.with_context(|| format!("cannot start `{name}`; install JDK 17 or later"))?;
    ensure!(output.status.success(), "`{name}` failed");
    Ok(String::from_utf8(output.stdout)?)
}
