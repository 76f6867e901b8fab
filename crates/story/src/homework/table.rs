//! Grades as a file, for a spreadsheet or a program.

use halfwheel_view::homework::{Grade, GradeFormat, Verdict};
use serde_json::json;

/// Without this mark, Excel reads a file in the system's own encoding and garbles Chinese names.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn write_grades(grades: &[Grade], format: GradeFormat) -> String {
    match format {
        GradeFormat::Csv => csv(grades),
        GradeFormat::Json => json(grades),
    }
}

fn json(grades: &[Grade]) -> String {
    let answer = |grade: &Grade| {
        let faults: Vec<_> = grade.faults.iter().map(|fault| fault.plain()).collect();
        json!({
            "source": grade.source,
            "student": grade.student,
            "passed": grade.verdict == Verdict::Pass,
            "verdict": grade.verdict.name(),
            "reason": grade.reason.plain(),
            "faults": faults,
            "failure": grade.failure,
        })
    };
    json!({ "format": 1, "answers": grades.iter().map(answer).collect::<Vec<_>>() }).to_string()
}

fn csv(grades: &[Grade]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    let heading = ["student", "verdict", "reason", "source"].map(String::from);
    let row = |grade: &Grade| {
        let sentences: Vec<_> = grade.sentences().map(|text| text.plain()).collect();
        [&grade.student, grade.verdict.name(), &sentences.join(" "), &grade.source].map(cell)
    };
    for record in [heading].into_iter().chain(grades.iter().map(row)) {
        writer.write_record(record).expect("memory can be written to");
    }
    let bytes = writer.into_inner().expect("memory can be written to");
    String::from_utf8(bytes).expect("every cell is text")
}

/// Keeps a student's text from being run as a formula, or from steering a terminal. Some
/// spreadsheets also end a cell at a semicolon, so what follows one is guarded too.
fn cell(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text.replace(char::is_control, " ").split_inclusive(';').map(guard).collect()
}
