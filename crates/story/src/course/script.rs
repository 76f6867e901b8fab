//! One lesson in one language, as the build writes it and the page reads it. Its text is HTML
//! already.

use crate::Lang;

const BETWEEN_STEPS: &str = "\u{1e}";
const BETWEEN_FIELDS: &str = "\u{1f}";
const AFTER_ITEM: char = '\u{1d}';

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub id: String,
    pub kind: String,
    /// The title, as plain text.
    pub title: String,
    /// The markup that stands in the figure's place: the course map, or a list of cards.
    pub page: String,
    /// A link to what comes next in the course, and one to what comes next on the short path.
    pub next: String,
    pub next_on_path: String,
    /// The lesson's steps. The map has one for each lesson, with only its id and its title.
    pub steps: Vec<LessonStep>,
}

/// One step of a lesson. Fields that do not apply to it are empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LessonStep {
    pub id: String,
    pub task: String,
    pub title: String,
    pub before: String,
    pub after: String,
    pub scenario: String,
    pub solution: String,
    pub goal: String,
    pub panel: String,
    pub answers: Vec<String>,
    /// What is said when each answer is chosen.
    pub replies: Vec<String>,
    pub hints: Vec<String>,
    pub right: Option<u64>,
    pub at: Option<u64>,
    pub par: Option<u64>,
    pub replays_faults: bool,
}

impl Script {
    /// The id of the course map, which no folder can have.
    pub const MAP: &str = "_map";
    /// Where the map says how far the learner has come.
    pub const RESUME: &str = "<resume/>";

    pub fn path(id: &str, lang: Lang) -> String {
        format!("course/{}/{id}.txt", lang.code())
    }

    pub fn write(&self) -> String {
        let head = [&self.id, &self.kind, &self.title, &self.page, &self.next, &self.next_on_path];
        let mut records = vec![head.map(String::as_str).join(BETWEEN_FIELDS)];
        records.extend(self.steps.iter().map(LessonStep::write));
        records.join(BETWEEN_STEPS)
    }

    pub fn read(text: &str) -> Self {
        let mut records = text.split(BETWEEN_STEPS);
        let mut field = fields(records.next().unwrap_or_default());
        Self {
            id: field(),
            kind: field(),
            title: field(),
            page: field(),
            next: field(),
            next_on_path: field(),
            steps: records.map(LessonStep::read).collect(),
        }
    }
}

impl LessonStep {
    fn write(&self) -> String {
        let Self { id, task, title, before, after, scenario, solution, goal, panel, .. } = self;
        let list =
            |items: &Vec<String>| items.iter().map(|item| format!("{item}{AFTER_ITEM}")).collect();
        let number =
            |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        let mut fields = [id, task, title, before, after, scenario, solution, goal, panel]
            .map(String::clone)
            .to_vec();
        fields.extend([&self.answers, &self.replies, &self.hints].map(list));
        fields.extend([self.right, self.at, self.par].map(number));
        fields.push(self.replays_faults.to_string());
        fields.join(BETWEEN_FIELDS)
    }

    fn read(record: &str) -> Self {
        let mut field = fields(record);
        let list = |items: String| items.split_terminator(AFTER_ITEM).map(String::from).collect();
        Self {
            id: field(),
            task: field(),
            title: field(),
            before: field(),
            after: field(),
            scenario: field(),
            solution: field(),
            goal: field(),
            panel: field(),
            answers: list(field()),
            replies: list(field()),
            hints: list(field()),
            right: field().parse().ok(),
            at: field().parse().ok(),
            par: field().parse().ok(),
            replays_faults: field() == "true",
        }
    }
}

fn fields(record: &str) -> impl FnMut() -> String {
    let mut fields = record.split(BETWEEN_FIELDS);
    move || fields.next().unwrap_or_default().into()
}
