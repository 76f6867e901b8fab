//! Reading and writing scenarios, and the links that carry them.

mod as_saved;
mod durations;
mod format_1;
pub mod fuzz;
mod limits;
mod links;
mod mistakes;
mod slips;
mod warnings;
mod writing;

use halfwheel_shop::language;
use halfwheel_shop::language::Problem;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;

const SAMPLE: &str = r#"title = "提交丢失"
delay = "wheel"

[timeouts]
after = "45s"

[[order]]
id = "A"
pay_at = "40s"

[[fault]]
kind = "power-loss"
node = "orders-db"
at = "1m30s"
"#;

#[track_caller]
fn read(text: &str) -> Scenario {
    language::read(text).unwrap_or_else(|problem| panic!("refused: {problem:?}"))
}

#[track_caller]
fn refusal(text: &str) -> Problem {
    language::read(text).expect_err("it should be refused")
}

/// A problem on one line, as `line:column key name=value…`.
fn brief(problem: &Problem) -> String {
    let place = problem
        .place
        .as_ref()
        .map_or("-".into(), |place| format!("{}:{}", place.line, place.column));
    let args = problem.args.iter().map(|(name, arg)| match arg {
        Arg::Name(text) => format!(" {name}={text}"),
        Arg::Text(text) => format!(" {name}={text}"),
        Arg::Number(number) => format!(" {name}={number}"),
        other => format!(" {name}={other:?}"),
    });
    format!("{place} {}{}", problem.key.trim_start_matches("problem."), args.collect::<String>())
}

/// Asserts that each text is refused with a problem whose [`brief`] starts as given. Reports every
/// miss at once.
#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    let miss = |&(text, expected): &(&str, &str)| {
        let found =
            language::read(text).map_or_else(|problem| brief(&problem), |_| "accepted".into());
        let matches = found == expected || found.starts_with(&format!("{expected} "));
        (!matches).then(|| format!("{text:.80?}\n  expected {expected}\n  found    {found}"))
    };
    let misses: Vec<_> = cases.iter().filter_map(miss).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
