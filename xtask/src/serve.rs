//! Serves `dist/` on loopback, and builds it again when a source changes.

use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use notify::{Event, RecursiveMode, Watcher};

use crate::layout::{Finish, PAGE};
use crate::shell::{program, root};
use crate::{setup, site};

const SOURCE_FOLDERS: [&str; 6] = ["crates", "lessons", "public", "src", "style", "xtask/bake"];
const SOURCE_FILES: [&str; 2] = [PAGE, "Cargo.toml"];
/// A save or a checkout is a burst of events, which is over after this long without one.
const QUIET: Duration = Duration::from_millis(150);

pub fn run(finish: Finish, port: u16) -> Result<()> {
    setup::npm_packages()?;
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| changes_a_source(&event)) {
            let _ = sender.send(());
        }
    })?;
    for folder in SOURCE_FOLDERS {
        watcher.watch(&root().join(folder), RecursiveMode::Recursive)?;
    }
    // An editor may save by replacing a file, which would end a watch on the file itself.
    watcher.watch(&root(), RecursiveMode::NonRecursive)?;

    site::build(finish)?;
    // The server ends when its input closes, and so with this process, however that is stopped.
    let mut server = program("node")?
        .args(["xtask/serve.js", &port.to_string()])
        .stdin(Stdio::piped())
        .spawn()
        .context("cannot start the server")?;
    loop {
        if changes.recv_timeout(Duration::from_secs(1)).is_ok() {
            wait_until_quiet(&changes);
            if let Err(error) = site::build(finish) {
                eprintln!("{error:#}\nThe last good build is still being served.");
            }
        }
        if let Some(status) = server.try_wait()? {
            bail!("the server has stopped ({status})");
        }
    }
}

fn wait_until_quiet(changes: &Receiver<()>) {
    while changes.recv_timeout(QUIET).is_ok() {}
}

/// The build reads every source, and a read is an event too.
fn changes_a_source(event: &Event) -> bool {
    let is_change = event.kind.is_create() || event.kind.is_modify() || event.kind.is_remove();
    let mut paths = event.paths.iter().filter_map(|path| path.strip_prefix(root()).ok());
    is_change && paths.any(is_source)
}

fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_editors_own = name.starts_with(['.', '#']) || name.ends_with('~');
    !is_editors_own
        && SOURCE_FOLDERS.iter().chain(&SOURCE_FILES).any(|source| path.starts_with(source))
}

#[cfg(test)]
mod tests {
    use notify::EventKind;
    use notify::event::{AccessKind, ModifyKind};

    use super::*;

    #[test]
    fn only_a_change_to_a_source_starts_a_build() {
        let starts = |kind, path| changes_a_source(&Event::new(kind).add_path(root().join(path)));
        let change = EventKind::Modify(ModifyKind::Any);
        assert!(starts(change, "src/lib.rs"));
        assert!(starts(change, "index.html"));
        assert!(!starts(EventKind::Access(AccessKind::Any), "src/lib.rs"));
        assert!(!starts(change, "src/.lib.rs.swp"));
        assert!(!starts(change, "dist"));
    }
}
