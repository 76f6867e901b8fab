//! The course map in one language.

use serde::{Deserialize, Serialize};

use super::{Html, LessonKind};
use crate::{Lang, Rich};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CourseMap {
    pub chapters: Vec<Chapter>,
}

impl CourseMap {
    /// The name of the map's file on the site. No lesson's id has an underscore.
    pub fn path(lang: Lang) -> String {
        format!("course/{}/_map.bin", lang.code())
    }

    /// Lists the lessons and exercises, without challenges, symptoms and cards.
    pub fn lessons(&self) -> impl Iterator<Item = &MapEntry> {
        self.entries().filter(|entry| entry.kind.is_core())
    }

    pub fn entries(&self) -> impl Iterator<Item = &MapEntry> {
        self.chapters.iter().flat_map(|chapter| &chapter.entries)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chapter {
    pub title: Rich,
    pub introduction: Html,
    pub entries: Vec<MapEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapEntry {
    pub id: String,
    pub kind: LessonKind,
    pub title: Rich,
    pub summary: String,
    /// The minutes that it takes or the cards that it has, in words. It may be empty.
    pub size: String,
    pub is_on_short_path: bool,
    /// The ids of its steps. A page of cards has none to do.
    pub steps: Vec<String>,
}
