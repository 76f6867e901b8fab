//! Loads a teacher's own lesson: from the address itself, or from a file on the site's host.

use halfwheel_view::Rich;
use halfwheel_view::address::Fragment;
use halfwheel_view::course::{Lesson, LessonSource, OpenLesson};
use leptos::prelude::*;

use crate::app::App;
use crate::browser::boot;

pub fn is_named(route: &Fragment) -> bool {
    in_address(route).is_some()
        || route.get("lesson").is_some_and(|id| id.to_ascii_lowercase().ends_with(".md"))
}

fn in_address(route: &Fragment) -> Option<LessonSource> {
    let packed = route.get("source").map(|packed| LessonSource::Packed(packed.into()));
    packed.or_else(|| Some(LessonSource::Text(route.get("markdown")?.into())))
}

/// `path` is the value of the address's `lesson`.
pub async fn load(app: App, path: &str, route: &Fragment) -> Result<Lesson, Rich> {
    let words = untrack(|| app.words());
    let source = match in_address(route) {
        Some(source) => source,
        None => {
            let bytes = boot::hosted_file(path)
                .await
                .ok_or_else(|| words.rich("course.missing", &[("id", path)]))?;
            LessonSource::Text(
                String::from_utf8(bytes).map_err(|_| words.rich("problem.not-utf8", &[]))?,
            )
        }
    };
    app.ask(OpenLesson(source)).await.map_err(|problem| problem.cause)
}
