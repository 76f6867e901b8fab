//! `halfwheel lessons`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use halfwheel_course::{Course, Files, Lesson, check, own};
use halfwheel_lessons::FILES;
use halfwheel_prose::LessonFile;
use halfwheel_shop::language;
use halfwheel_text::Lang;
use rayon::prelude::*;
use serde_json::json;

use crate::Exit;
use crate::error::CommandError;
use crate::input::{COURSE_FOLDER, read_start};
use crate::language::{WORDS, help, say};
use crate::output::{print, print_json};
use crate::terminal::sanitize;

#[derive(Args)]
pub struct LessonsOptions {
    #[arg(long, help = help("lessons-json"))]
    json: bool,
    #[arg(long, value_name = "FOLDER", help = help("copy-to"))]
    copy_to: Option<PathBuf>,
    #[arg(
        long,
        value_name = "FOLDER",
        conflicts_with_all = ["json", "copy_to"],
        help = help("check")
    )]
    check: Option<PathBuf>,
    #[arg(value_name = "ID", requires = "check", help = help("check-only"))]
    only: Vec<String>,
}

pub fn run(options: &LessonsOptions) -> Result<Exit, CommandError> {
    if let Some(file) = options.check.as_deref().filter(|file| is_own(file)) {
        return conclude(1, &check::mistakes_in_own(&read_own(file)?.0));
    }
    let files = options.check.as_deref().map_or_else(|| Ok(Files::new(FILES)), Files::in_folder);
    let course = files.and_then(|files| Course::read(&files, &WORDS)).map_err(|error| {
        CommandError::new("cli.lessons.unreadable", &[("why", &format!("{error:#}"))])
    })?;
    if let Some(folder) = &options.check {
        return check(&course, folder, &options.only);
    }
    if let Some(folder) = &options.copy_to {
        copy(folder).map_err(|error| {
            CommandError::new("cli.cannot-write", &[("why", &error.to_string())])
        })?;
    }
    if options.json {
        print_json(&as_json(
            &course,
            options.copy_to.as_deref().unwrap_or(Path::new(COURSE_FOLDER)),
        ))?;
    } else {
        print(&as_text(&course))?;
    }
    Ok(Exit::Success)
}

/// Whether a file is a teacher's own lesson.
pub fn is_own(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

/// A teacher's own lesson, and the text of its file.
pub fn read_own(file: &Path) -> Result<(Lesson, String), CommandError> {
    let name = file.to_string_lossy();
    let bytes = read_start(&name, fs::File::open(file))?;
    let text =
        language::decode(&bytes).map_err(|problem| CommandError::in_input(&name, problem))?;
    let lesson = own::read(LessonFile::parse(text), &WORDS).map_err(|error| {
        CommandError::new("lesson.unreadable", &[("why", &format!("{error:#}"))])
    })?;
    Ok((lesson, text.into()))
}

fn is_lesson(lesson: &&Lesson) -> bool {
    lesson.kind.is_core()
}

fn as_json(course: &Course, folder: &Path) -> String {
    let entry = |lesson: &Lesson| {
        let path =
            |name| folder.join(format!("{}{name}.toml", lesson.folder)).display().to_string();
        let scenarios: Vec<String> = lesson.scenarios.iter().map(|(name, _)| path(name)).collect();
        let title = json!({ "en": lesson.title(Lang::En), "zh": lesson.title(Lang::Zh) });
        json!({ "id": lesson.id, "title": title, "scenarios": scenarios })
    };
    json!(course.lessons().filter(is_lesson).map(entry).collect::<Vec<_>>()).to_string()
}

fn as_text(course: &Course) -> String {
    let width = course.lessons().filter(is_lesson).map(|lesson| lesson.id.len()).max().unwrap_or(0);
    let mut text = String::new();
    for chapter in course
        .chapters
        .iter()
        .filter(|chapter| chapter.lessons.iter().any(|lesson| is_lesson(&lesson)))
    {
        text += &format!("{}\n", chapter.prose.get(WORDS.lang).title.plain);
        for lesson in chapter.lessons.iter().filter(is_lesson) {
            let minutes = say("cli.lessons.minutes", &[("count", &lesson.minutes.to_string())]);
            text += &format!("  {:width$}  {minutes}  {}\n", lesson.id, lesson.title(WORDS.lang));
        }
    }
    text
}

/// The folder must be new, so that nobody's own lessons are overwritten.
fn copy(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    for (path, text) in FILES {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}

fn check(course: &Course, folder: &Path, only: &[String]) -> Result<Exit, CommandError> {
    let is_known = |id: &&String| {
        course.find(id).is_some() || course.chapters.iter().any(|chapter| chapter.id == **id)
    };
    if let Some(id) = only.iter().find(|id| !is_known(id)) {
        return Err(CommandError::new("cli.lessons.unknown", &[("id", id)]));
    }
    let mut lessons = Vec::new();
    for chapter in &course.chapters {
        let is_asked_for = |lesson: &&Lesson| {
            only.is_empty() || only.contains(&lesson.id) || only.contains(&chapter.id)
        };
        lessons.extend(chapter.lessons.iter().filter(is_asked_for));
    }
    if lessons.is_empty() {
        return Err(CommandError::new(
            "cli.lessons.none",
            &[("folder", &folder.display().to_string())],
        ));
    }
    let mistakes: Vec<String> =
        lessons.par_iter().flat_map(|lesson| check::mistakes(course, lesson)).collect();
    conclude(lessons.len(), &mistakes)
}

fn conclude(lessons: usize, mistakes: &[String]) -> Result<Exit, CommandError> {
    mistakes.iter().try_for_each(|mistake| print(&sanitize(mistake)))?;
    let count = lessons.to_string();
    let found = mistakes.len().to_string();
    print(&say("cli.lessons.checked", &[("count", &count), ("mistakes", &found)]))?;
    Ok(Exit::verdict(!mistakes.is_empty(), false))
}
