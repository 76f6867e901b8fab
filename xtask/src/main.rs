//! `cargo xtask`: every task of the project. Each sets up what it needs.

mod bake;
mod bench;
mod cache;
mod check;
mod esbuild;
mod hashed;
mod layout;
mod one_file;
mod serve;
mod setup;
mod shell;
mod site;
mod wasm;

use anyhow::Result;
use clap::{Args, Parser};
use layout::Finish;
use shell::{Run, cargo};

#[derive(Parser)]
#[command(
    name = "cargo xtask",
    bin_name = "cargo xtask",
    about = "Serves, builds, tests and measures Halfwheel"
)]
enum Task {
    /// Write the site to dist/
    Build(BuildOptions),
    /// Serve the site on loopback, and build it again when a source changes
    Serve {
        #[command(flatten)]
        options: BuildOptions,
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

#[derive(Args)]
struct BuildOptions {
    /// Skip optimisation and halfwheel.html, for development
    #[arg(long)]
    quick: bool,
    /// Write halfwheel.html in a quick build too
    #[arg(long, requires = "quick")]
    one_file: bool,
}

impl BuildOptions {
    fn finish(&self) -> Finish {
        if self.quick { Finish::Quick { one_file: self.one_file } } else { Finish::Shipped }
    }
}

fn main() -> Result<()> {
    let task = Task::parse();
    std::env::set_current_dir(shell::root())?;
    match task {
        Task::Build(options) => site::build(options.finish()),
        Task::Serve { options, port } => serve::run(options.finish(), port),
        Task::Test { stages } => check::run(&stages),
        Task::Docs => cargo("run --quiet --package halfwheel-bake -- docs docs").run(),
        Task::Bench { suites } => bench::run(&suites),
        Task::Conform { arguments } => {
            cargo("run --package halfwheel-conformance --").args(arguments).run()
        }
    }
}
