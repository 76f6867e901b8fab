//! `cargo xtask`: every task of the project. Each sets up what it needs.

mod bench;
mod check;
mod hashed;
mod one_file;
mod setup;
mod shell;
mod site;
mod split;
mod wasm;

use anyhow::Result;
use clap::Parser;
use shell::{Run, cargo, npm_tool};
use site::Finish;

#[derive(Parser)]
#[command(
    name = "cargo xtask",
    bin_name = "cargo xtask",
    about = "Serves, builds, tests and measures Halfwheel"
)]
enum Task {
    /// Write the site to dist/
    Build {
        /// Skip optimisation, for development
        #[arg(long)]
        quick: bool,
    },
    /// Build the site and serve it on loopback
    Serve {
        /// Skip optimisation, for development
        #[arg(long)]
        quick: bool,
        /// A free port is chosen if this one is taken
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Run the format, lint, native and browser tests
    Test {
        /// Run only these stages
        stages: Vec<check::TestStage>,
    },
    /// Rewrite the generated parts of docs/
    Docs,
    /// Run the benchmarks
    Bench {
        /// Run only these suites
        suites: Vec<bench::Suite>,
    },
    /// Record the real systems again and compare
    #[command(disable_help_flag = true)]
    Conform {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    std::env::set_current_dir(shell::root())?;
    match task {
        Task::Build { quick } => site::build(Finish::quick_if(quick)),
        Task::Serve { quick, port } => {
            site::build(Finish::quick_if(quick))?;
            npm_tool("sirv")?
                .args([site::DIST, "--dev", "--host", "127.0.0.1", "--port", &port.to_string()])
                .become_it()
        }
        Task::Test { stages } => check::run(&stages),
        Task::Docs => cargo("run --quiet --package halfwheel-bake -- docs docs").run(),
        Task::Bench { suites } => bench::run(&suites),
        Task::Conform { arguments } => {
            cargo("run --package halfwheel-conformance --").args(arguments).run()
        }
    }
}
