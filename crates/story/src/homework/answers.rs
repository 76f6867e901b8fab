//! Finds the answers in what was handed in: a scenario, Java, a link, or a class's list of links.

use std::path::Path;

use halfwheel_shop::language::{self, Problem};
use halfwheel_text::Words;
use halfwheel_view::address::Fragment;
use halfwheel_view::homework::{Answer, MAX_ANSWERS, MAX_LIST_BYTES, Work};

use crate::problem;

const MAX_NAME_CHARS: usize = 80;
/// A first line with one of these words and no link is a spreadsheet's row of headings.
const HEADINGS: [&str; 3] = ["link", "url", "链接"];
/// What stands between a name and a link in a spreadsheet or a chat.
const SEPARATORS: [char; 9] = ['\t', ' ', ',', ';', '"', '，', '：', '；', '\u{3000}'];

/// The answers in a file, or with no file's name in pasted text. There is always at least one in a
/// file, so that no student goes missing from the table.
pub fn find_answers(file: Option<&str>, bytes: &[u8], words: &Words) -> Vec<Answer> {
    let source = file.unwrap_or_default();
    let path = Path::new(source);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let whole = |work| vec![Answer { source: source.into(), student: name(&stem), work }];
    let unreadable = |lack: Problem| whole(Work::Unreadable(problem::cause(words, &lack)));
    let text = match str::from_utf8(bytes) {
        _ if bytes.len() > MAX_LIST_BYTES => return unreadable(Problem::new("homework.too-large")),
        Ok(text) if !text.contains('\0') => text.trim_start_matches('\u{feff}'),
        _ => return unreadable(Problem::new("problem.not-utf8")),
    };
    // Excel on a Mac can end lines with a carriage return alone.
    let lines = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .zip(1..)
        .filter(|(line, _)| !line.trim_matches(SEPARATORS).is_empty());
    let is_list = || {
        let mut links = lines.clone().map(|(line, _)| split_link(line).is_some());
        links.clone().all(|has_link| has_link)
            || (links.any(|has_link| has_link) && !language::is_toml(text))
    };
    match file {
        Some(_) if lines.clone().next().is_none() => {
            return unreadable(Problem::new("homework.empty"));
        }
        Some(_) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("java")) => {
            return whole(Work::Java(text.replace("\r\n", "\n")));
        }
        Some(_) if !is_list() => return whole(Work::Scenario(text.into())),
        _ if lines.clone().nth(MAX_ANSWERS).is_some() => {
            return unreadable(Problem::new("homework.too-many").with("most", MAX_ANSWERS));
        }
        _ => {}
    }
    let is_heading = |line: &str| {
        !line.contains('#') && HEADINGS.iter().any(|word| line.to_lowercase().contains(word))
    };
    let lines: Vec<_> = lines.filter(|(line, number)| *number > 1 || !is_heading(line)).collect();
    let answer = |&(line, number): &(&str, u32)| {
        let source = match file {
            Some(file) if lines.len() == 1 => file.into(),
            Some(file) => format!("{file}:{number}"),
            None => words.fill("homework.line", &[("line", &number.to_string())]),
        };
        let Some((beside, link)) = split_link(line) else {
            return Answer {
                source,
                student: name(line),
                work: Work::Unreadable(words.rich("homework.no-link", &[])),
            };
        };
        let mut answer = answer_in_link(source, link);
        // The teacher's own list is a better witness of a name than the student's link.
        match name(beside) {
            listed if !listed.is_empty() => answer.student = listed,
            _ if answer.student.is_empty() && lines.len() == 1 => answer.student = name(&stem),
            _ => {}
        }
        answer
    };
    lines.iter().map(answer).collect()
}

pub fn answer_in_link(source: String, link: &str) -> Answer {
    let student = name(Fragment::parse(link).get("name").unwrap_or_default());
    Answer { source, student, work: Work::Link(link.into()) }
}

/// What comes before the link in a line, or else after it, and the link.
fn split_link(line: &str) -> Option<(&str, &str)> {
    let is_link = |word: &&str| {
        let fragment = Fragment::parse(word);
        word.contains('#')
            && ["s", "t", "start", "task"].iter().any(|name| fragment.get(name).is_some())
    };
    let word = line.split(SEPARATORS).find(is_link)?;
    // Chinese needs no space between a name and a link.
    let link =
        &word[word.find("http").filter(|start| Some(*start) < word.find('#')).unwrap_or(0)..];
    let (before, after) = line.split_once(link)?;
    Some((if name(before).is_empty() { after } else { before }, link))
}

/// The cells or words of a name, in one line.
fn name(text: &str) -> String {
    let words: Vec<_> = text
        .split(|c: char| SEPARATORS.contains(&c) || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ").trim_end_matches(':').chars().take(MAX_NAME_CHARS).collect()
}
