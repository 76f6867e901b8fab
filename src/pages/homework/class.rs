//! Grades a class's answers, on a worker for each core.

use std::cell::Cell;

use futures::future::{abortable, try_join_all};
use halfwheel_view::homework::{Answer, FindAnswers, Grade, GradeAnswer, Verdict};
use halfwheel_view::problem::Problem;
use leptos::prelude::*;

use crate::app::App;
use crate::engine::Engine;
use crate::search::worker_count;

#[derive(Clone, PartialEq)]
pub struct Row {
    pub answer: Answer,
    pub grade: Option<Grade>,
}

/// The rows of the table, which are graded again whenever the task or what was handed in changes.
pub fn use_grades(task: Memo<String>, handed_in: Memo<Vec<FindAnswers>>) -> ReadSignal<Vec<Row>> {
    let app = App::get();
    let rows = RwSignal::new(Vec::new());
    Effect::new(move || {
        app.language.track();
        let (work, handle) = abortable(grade_all(app, task.get(), handed_in.get(), rows));
        on_cleanup(move || handle.abort());
        app.attempt(async move { work.await.unwrap_or(Ok(())) });
    });
    rows.read_only()
}

async fn grade_all(
    app: App,
    task: String,
    handed_in: Vec<FindAnswers>,
    rows: RwSignal<Vec<Row>>,
) -> Result<(), Problem> {
    let mut answers = Vec::new();
    for query in handed_in {
        answers.extend(app.ask(query).await?);
    }
    rows.set(answers.iter().map(|answer| Row { answer: answer.clone(), grade: None }).collect());
    let next = Cell::new(0);
    let work = async |engine: Engine| {
        loop {
            let index = next.replace(next.get() + 1);
            let Some(answer) = answers.get(index) else { return Ok(()) };
            let grade =
                engine.ask(GradeAnswer { task: task.clone(), answer: answer.clone() }).await;
            rows.write()[index].grade =
                Some(grade.unwrap_or_else(|problem| ungraded(answer, problem)));
        }
    };
    try_join_all((0..worker_count()).map(|_| work(app.new_engine()))).await.map(drop)
}

/// An answer that a worker failed on gets its row, and the others are still graded.
fn ungraded(answer: &Answer, problem: Problem) -> Grade {
    Grade {
        source: answer.source.clone(),
        student: answer.student.clone(),
        verdict: Verdict::Unproven,
        reason: problem.cause,
        faults: Vec::new(),
        failure: None,
        packed: None,
    }
}
