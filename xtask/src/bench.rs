//! Every benchmark.

use anyhow::Result;
use clap::ValueEnum;

use crate::layout::Finish;
use crate::shell::{Run, cargo, chosen_or_all, files_below, program};
use crate::{setup, site};

const BROWSER_BENCHES: &str = "tests/browser/bench";

#[derive(Clone, Copy, ValueEnum)]
pub enum Suite {
    /// The wheels and the engine
    Native,
    /// 20,000 random scenarios, checked for panics and for runs that differ or never settle
    Scenarios,
    /// Random single faults over hundreds of designs, none of which may break what the search says
    /// holds
    Sweep,
    /// The release build of the page, in Chromium
    Browser,
}

pub fn run(suites: &[Suite]) -> Result<()> {
    chosen_or_all(suites).iter().try_for_each(|suite| match suite {
        Suite::Native => {
            cargo("bench --workspace --exclude halfwheel-page --exclude xtask --bench *").run()
        }
        Suite::Scenarios => cargo("run --profile checked --package halfwheel-fuzz -- check").run(),
        Suite::Sweep => cargo("run --profile checked --package halfwheel-fuzz -- sweep").run(),
        Suite::Browser => browser(),
    })
}

fn browser() -> Result<()> {
    setup::browser()?;
    site::build(Finish::Shipped)?;
    for name in files_below(BROWSER_BENCHES)?.iter().filter(|name| name.ends_with(".bench.js")) {
        program("node")?.arg(format!("{BROWSER_BENCHES}/{name}")).run()?;
    }
    Ok(())
}
