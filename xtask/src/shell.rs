//! Running other programs, and reading and writing files with errors that name them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use walkdir::WalkDir;

/// The top of the checkout. Cargo names it at run time, which stays right when a checkout is moved
/// or copied.
pub fn root() -> PathBuf {
    let xtask =
        std::env::var("CARGO_MANIFEST_DIR").unwrap_or_else(|_| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).parent().expect("the xtask is inside the checkout").into()
}

pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' '));
    command
}

/// A program on the `PATH`. Windows needs the search to find `npm.cmd`.
pub fn program(name: &str) -> Result<Command> {
    Ok(Command::new(
        which::which(name)
            .with_context(|| format!("`{name}` is not installed, or not on the PATH"))?,
    ))
}

/// A program from `package.json`.
pub fn npm_tool(name: &str) -> Result<Command> {
    let found = which::which_in(name, Some(root().join("node_modules/.bin")), root());
    Ok(Command::new(
        found.with_context(|| format!("`{name}` is missing from node_modules: run `npm ci`"))?,
    ))
}

pub trait Run {
    fn run(&mut self) -> Result<()>;

    /// Runs the program, and returns what it prints on standard output.
    fn text(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).text().map(drop)
    }

    fn text(&mut self) -> Result<String> {
        let output = self
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot start {self:?}"))?;
        ensure!(output.status.success(), "{self:?} failed ({})", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }
}

/// The choices made on the command line, or all of them if none was made.
pub fn chosen_or_all<T: ValueEnum>(chosen: &[T]) -> &[T] {
    if chosen.is_empty() { T::value_variants() } else { chosen }
}

pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    fs::read(&path).with_context(|| format!("cannot read {}", path.as_ref().display()))
}

pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    String::from_utf8(read(&path)?)
        .with_context(|| format!("{} is not UTF-8", path.as_ref().display()))
}

pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Makes a folder that exists and has nothing in it.
pub fn empty_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    files_below(from)?.iter().try_for_each(|name| write(to.join(name), read(from.join(name))?))
}

/// Every file below a folder, as paths from it with `/` between their parts, in order of name.
pub fn files_below(folder: impl AsRef<Path>) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(&folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(&folder)?.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(files)
}
