//! `halfwheel grade`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use halfwheel_shop::homework::Task;
use halfwheel_story::homework::{self, Grader, answer_in_link, find_answers, write_grades};
use halfwheel_view::address::Fragment;
use halfwheel_view::homework::{Answer, Grade, GradeFormat, MAX_LIST_BYTES, Verdict, Work};
use indicatif::ProgressBar;
use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::Exit;
use crate::error::CommandError;
use crate::input::{Source, is_address, read_start};
use crate::language::{WORDS, help, say};
use crate::output::{print, print_json};
use crate::terminal::sanitize;

#[derive(Args)]
pub struct GradeOptions {
    #[arg(value_name = "TASK", help = help("task"))]
    task: PathBuf,
    #[arg(value_name = "ANSWER", required = true, help = help("answers"))]
    answers: Vec<PathBuf>,
    #[arg(long, help = help("json"))]
    json: bool,
    #[arg(long, conflicts_with = "json", help = help("csv"))]
    csv: bool,
}

pub fn run(options: &GradeOptions) -> Result<Exit, CommandError> {
    let grader = Grader::new(read_task(&options.task)?);
    let given = options.answers.iter().zip(1..);
    let answers: Vec<_> = given.flat_map(|(given, number)| read_answers(given, number)).collect();
    let bar = ProgressBar::new(answers.len() as u64);
    let grade = |answer| {
        let grade = grader.grade(answer, &WORDS, &|_| {});
        bar.inc(1);
        grade
    };
    let grades: Vec<_> = answers.par_iter().map(grade).collect();
    bar.finish_and_clear();
    match (options.json, options.csv) {
        (true, _) => print_json(&write_grades(&grades, GradeFormat::Json)),
        (_, true) => print(&write_grades(&grades, GradeFormat::Csv)),
        _ => print(&table(&grades)),
    }?;
    Ok(Exit::verdict(grades.iter().any(|grade| grade.verdict != Verdict::Pass), false))
}

/// Reads a task from its link, from a file that holds that link, or from a scenario.
fn read_task(given: &Path) -> Result<Task, CommandError> {
    let name = given.to_string_lossy();
    let link = match given.is_file() {
        true => String::from_utf8_lossy(&read_start(&name, File::open(given))?).into_owned(),
        false => name.to_string(),
    };
    let link = Some(link.trim()).filter(|link| !link.contains(char::is_whitespace));
    let task = match link.map(Fragment::parse).as_ref().and_then(|link| link.get("task")) {
        Some(packed) => homework::unpack(packed),
        None => {
            let input = Source::of(given).load()?;
            Task::read(&input.scenario.with_variant(input.linked_variant))
        }
    };
    task.map_err(|problem| CommandError::in_input("<task>", problem))
}

/// The answers in one argument. What cannot be read is an answer too, and gets its row.
fn read_answers(given: &Path, number: u32) -> Vec<Answer> {
    let name = given.to_string_lossy();
    if is_address(&name) && !given.exists() {
        return vec![answer_in_link(say("cli.grade.link", &[("nth", &number.to_string())]), &name)];
    }
    let mut bytes = Vec::new();
    let mut read =
        |reader: &mut dyn Read| reader.take(MAX_LIST_BYTES as u64 + 1).read_to_end(&mut bytes);
    let outcome = match &*name {
        "-" => read(&mut io::stdin()),
        _ => File::open(given).and_then(|mut file| read(&mut file)),
    };
    match outcome {
        Ok(_) => find_answers(Some(&name), &bytes, &WORDS),
        Err(error) => {
            let why =
                WORDS.rich("cli.cannot-read", &[("file", &name), ("why", &error.to_string())]);
            vec![Answer {
                source: name.into(),
                student: String::new(),
                work: Work::Unreadable(why),
            }]
        }
    }
}

fn table(grades: &[Grade]) -> String {
    let heading = ["student", "verdict", "source", "reason"]
        .map(|column| WORDS.get(&format!("grading.column.{column}")));
    let row = |grade: &Grade| {
        let sign = if grade.verdict == Verdict::Pass { '✓' } else { '✕' };
        let verdict = WORDS.get(&format!("grading.verdict.{}", grade.verdict.name()));
        let sentences: Vec<_> = grade.sentences().map(|text| text.with_backticks()).collect();
        [
            &grade.student,
            &format!("{sign} {verdict}"),
            &grade.source,
            &sentences.join(WORDS.lang.pick(" ", "")),
        ]
        .map(|cell| sanitize(cell))
    };
    let rows: Vec<_> = [heading].into_iter().chain(grades.iter().map(row)).collect();
    let widths =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let mut text = String::new();
    for row in &rows {
        for (cell, width) in row.iter().zip(widths) {
            text.extend([cell, &*" ".repeat(width - cell.width() + 2)]);
        }
        text.extend([&row[3], "\n"]);
    }
    let passed = grades.iter().filter(|grade| grade.verdict == Verdict::Pass).count();
    text + "\n"
        + &say(
            "grading.tally",
            &[("passed", &passed.to_string()), ("all", &grades.len().to_string())],
        )
}
