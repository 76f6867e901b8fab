//! A class's grades, and the buttons that save them.

use halfwheel_view::homework::{Grade, GradeFormat, Verdict, WriteGrades, address};
use leptos::prelude::*;

use super::class::Row;
use super::task::OpenTask;
use crate::app::App;
use crate::browser::{address as bar, files};
use crate::route::Page;
use crate::ui::{Button, RichText};

#[component]
pub fn GradeTable(
    open: OpenTask,
    rows: ReadSignal<Vec<Row>>,
    title: Signal<String>,
) -> impl IntoView {
    let app = App::get();
    let grades =
        move || rows.read().iter().map(|row| row.grade.clone()).collect::<Option<Vec<_>>>();
    let is_grading = Signal::derive(move || rows.read().iter().any(|row| row.grade.is_none()));
    let tally = move || {
        let rows = rows.read();
        let graded = || rows.iter().filter_map(|row| row.grade.as_ref());
        let passed = graded().filter(|grade| grade.verdict == Verdict::Pass).count();
        let [done, passed, all] =
            [graded().count(), passed, rows.len()].map(|count| count.to_string());
        let key = if is_grading.get() { "grading.working" } else { "grading.tally" };
        app.words().fill(key, &[("done", &done), ("passed", &passed), ("all", &all)])
    };
    let save_button = move |(format, extension, key): (GradeFormat, &'static str, &'static str)| {
        let save = move || {
            let Some(grades) = untrack(grades) else { return };
            let name = format!("{}.grades.{extension}", files::name_from(&title.get_untracked()));
            app.attempt(async move {
                files::save(&name, &app.ask(WriteGrades { grades, format }).await?);
                Ok(())
            });
        };
        view! { <Button class="small" label=app.text(key) disabled=is_grading on_press=save /> }
    };
    let formats =
        [(GradeFormat::Csv, "csv", "grading.csv"), (GradeFormat::Json, "json", "grading.json")];
    let heading = move |name: &'static str| view! { <th scope="col">{move || app.words().get(&format!("grading.column.{name}"))}</th> };
    view! {
        <div class="tally">
            <b role="status">{tally}</b>
            {files::can_save().then(|| formats.map(save_button))}
        </div>
        <table class="grades">
            <thead><tr>{["student", "verdict", "reason"].map(heading)}</tr></thead>
            <tbody>
                <For each=move || 0..rows.read().len() key=|index| *index let:index>
                    <GradeRow open row=Memo::new(move |_| rows.read().get(index).cloned()) />
                </For>
            </tbody>
        </table>
    }
}

#[component]
fn GradeRow(open: OpenTask, row: Memo<Option<Row>>) -> impl IntoView {
    let app = App::get();
    let verdict = move |verdict: Verdict| {
        let (class, sign) =
            if verdict == Verdict::Pass { ("pill holds", "✓") } else { ("pill parked", "✕") };
        view! { <span class=class>{sign} " " {app.words().get(&format!("grading.verdict.{}", verdict.name()))}</span> }
    };
    // The answer opens under the teacher's task, whatever task the student's link holds.
    let reason = move |grade: Grade| {
        let link = grade.packed.as_ref().map(|packed| {
            let fragment = address(Page::Homework.name(), &open.packed.read()).with("s", packed);
            view! { <a href=bar::with(&bar::query(), &fragment) target="_blank">{app.text("grading.open")}</a> }
        });
        let sentences = grade.sentences().cloned().map(|text| view! { <RichText text /> " " });
        view! { {sentences.collect_view()} {link} }
    };
    move || {
        let Row { answer, grade } = row.get()?;
        Some(view! {
            <tr>
                <th scope="row">{answer.student} " " <small>{answer.source}</small></th>
                <td>{grade.as_ref().map(|grade| verdict(grade.verdict))}</td>
                <td>{grade.map(reason)}</td>
            </tr>
        })
    }
}
