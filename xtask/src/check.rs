//! Every test, the quickest first.

use std::thread;

use anyhow::Result;
use clap::ValueEnum;

use crate::layout::Finish;
use crate::shell::{Run, cargo, chosen_or_all, npm_tool};
use crate::{setup, site};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TestStage {
    /// rustfmt, Clippy, Prettier, ESLint and tsc
    Lint,
    /// The Rust tests
    Native,
    /// Playwright, on the optimised page
    Browser,
}

pub fn run(stages: &[TestStage]) -> Result<()> {
    let has = |stage| chosen_or_all(stages).contains(&stage);
    if has(TestStage::Lint) {
        lint()?;
    }
    // The site's link-time optimisation uses one core, so the native tests run beside it.
    thread::scope(|scope| {
        let site = has(TestStage::Browser).then(|| scope.spawn(|| site::build(Finish::Tested)));
        if has(TestStage::Native) {
            cargo("test --workspace --exclude halfwheel-page --no-fail-fast").run()?;
        }
        site.map_or(Ok(()), |site| site.join().expect("the site's build has panicked"))
    })?;
    if has(TestStage::Browser) {
        setup::browser()?;
        npm_tool("playwright")?.arg("test").run()?;
    }
    Ok(())
}

fn lint() -> Result<()> {
    setup::linters()?;
    setup::npm_packages()?;
    cargo("fmt --all --check").run()?;
    npm_tool("prettier")?.args(["--check", "**/*.{js,mjs,ts}"]).run()?;
    npm_tool("eslint")?.args(["--max-warnings", "0", "."]).run()?;
    npm_tool("tsc")?.run()?;
    cargo("clippy --workspace --all-targets -- --deny warnings").run()
}
