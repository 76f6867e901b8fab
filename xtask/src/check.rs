//! Every test, the quickest first.

use anyhow::Result;
use clap::ValueEnum;

use crate::layout::Finish;
use crate::shell::{Run, cargo, chosen_or_all, npm_tool};
use crate::{setup, site};

#[derive(Clone, Copy, ValueEnum)]
pub enum TestStage {
    /// rustfmt, Clippy, Prettier, ESLint and tsc
    Lint,
    /// The Rust tests
    Native,
    /// Playwright, on the release build
    Browser,
}

pub fn run(stages: &[TestStage]) -> Result<()> {
    chosen_or_all(stages).iter().try_for_each(|stage| match stage {
        TestStage::Lint => lint(),
        TestStage::Native => {
            cargo("test --workspace --exclude halfwheel-page --no-fail-fast").run()
        }
        TestStage::Browser => browser(),
    })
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

fn browser() -> Result<()> {
    setup::browser()?;
    site::build(Finish::Shipped)?;
    // Some tests compare the page with native runs.
    cargo("build --package halfwheel-cli --package halfwheel-fuzz").run()?;
    npm_tool("playwright")?.arg("test").run()
}
