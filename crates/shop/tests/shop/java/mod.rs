//! A reader's own Java in the shop.

mod built_in;
mod entry_points;
mod jobs;
mod limits;
mod messages;
mod public_reports;
mod transactions;

use halfwheel_shop::Report;

use crate::support::run_lazily;

fn with_code(code: &str, settings: &str) -> String {
    format!("code = '''\n{}'''\n{settings}", code.trim_start_matches('\n'))
}

#[track_caller]
fn run(code: &str, settings: &str) -> Report {
    run_lazily(&with_code(code, settings))
}
