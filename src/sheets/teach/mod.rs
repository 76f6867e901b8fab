//! The Teach sheet: a figure in the teacher's words, a lecture, homework, and a lesson of their own.

mod arrow;
mod figure;
mod homework;
mod inputs;
mod lesson;
mod playlist;

pub use arrow::AnnotateSheet;
use leptos::prelude::*;

use crate::app::App;
use crate::sheet::TeachTab;
use crate::ui::Tabs;

const TABS: [(TeachTab, &str); 4] = [
    (TeachTab::Figure, "teach.tab.figure"),
    (TeachTab::Playlist, "teach.tab.playlist"),
    (TeachTab::Homework, "teach.tab.homework"),
    (TeachTab::Lesson, "teach.tab.lesson"),
];

#[component]
pub fn TeachSheet(tab: TeachTab) -> impl IntoView {
    let app = App::get();
    let tab = RwSignal::new(tab);
    let labels = Signal::derive(move || TABS.map(|(_, key)| app.words().get(key)).to_vec());
    let chosen = Signal::derive(move || tab.get() as usize);
    let has_scenario = app.page.get_untracked().has_readers_document();
    let body = move || match tab.get() {
        TeachTab::Figure | TeachTab::Homework if !has_scenario => view! {
            <p>{app.text("teach.needs-scenario")}</p>
            <a class="button" href="#page=playground">{app.text("nav.playground")}</a>
        }
        .into_any(),
        TeachTab::Figure => view! { <figure::FigureTab /> }.into_any(),
        TeachTab::Playlist => view! { <playlist::PlaylistTab /> }.into_any(),
        TeachTab::Homework => view! { <homework::HomeworkTab /> }.into_any(),
        TeachTab::Lesson => view! { <lesson::LessonTab /> }.into_any(),
    };
    view! {
        <Tabs labels chosen on_choose=move |index: usize| tab.set(TABS[index].0) />
        <div class="teach">{body}</div>
    }
}
