//! Runs a driver in network and process namespaces of its own.
//!
//! RocketMQ and Erlang listen on every interface whatever their settings, and here loopback is the
//! only one. The driver is the namespace's first process, so when it ends the kernel ends every
//! server that it started.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::system::Driver;
use crate::{here, install};

const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);
const ISOLATE: &str =
    "--pdeathsig KILL unshare --map-root-user --net --ipc --pid --mount-proc --kill-child";
/// Data stays in memory: a busy disk would make runs late, and `kill -9` loses the same either way.
/// The JVM looks up its own host name, and there is no name server in here. The rule for local
/// addresses moves down, so that a driver can put one before it to silence a connection.
const PREPARE_AND_RUN: &str = r#"
    export PATH="$PATH:/usr/sbin:/sbin"
    ip link set lo up
    ip rule add pref 100 lookup local
    ip rule del pref 0
    mkdir data
    mount -t tmpfs tmpfs data
    cd data
    echo "127.0.0.1 localhost $(uname -n)" > hosts
    exec java "$@"
"#;
const JVM_FLAGS: &str = "-Xmx2g -Xms1g -Xss512k -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData \
    -Djava.net.preferIPv4Stack=true -Djdk.net.hosts.file=hosts -Dorg.slf4j.simpleLogger.defaultLogLevel=error";
const OPENED_PACKAGES: [&str; 7] = [
    "java.io",
    "java.lang",
    "java.nio",
    "java.util.zip",
    "sun.net",
    "sun.nio.ch",
    "jdk.internal.ref",
];

/// Runs the driver in `folder`, with its output in `driver.log` there.
pub fn run(driver: Driver, class_path: &str, folder: &Path) -> Result<()> {
    let log_path = folder.join("driver.log");
    let log = File::create(&log_path)?;
    let mut command = Command::new("setpriv");
    command.args(ISOLATE.split(' '));
    command.args(["sh", "-ec", PREPARE_AND_RUN, "driver"]);
    command.args(JVM_FLAGS.split_whitespace());
    command.args(
        OPENED_PACKAGES.map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")),
    );
    if driver.needs_servers() {
        command.arg(format!("-Denvironments={}", install::environments()?.display()));
    }
    command.arg(format!("-Dbuilt-in={}", here("../../crates/spring/built-in").display()));
    command
        .arg(format!("halfwheel.{}.Main", driver.package))
        .env("CLASSPATH", format!(".:{class_path}"));
    command.current_dir(folder).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    let mut child =
        command.spawn().context("cannot run setpriv; recording needs Linux with util-linux")?;

    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < TIME_LIMIT {
        std::thread::sleep(Duration::from_millis(100));
    }
    child.kill()?;
    ensure!(
        child.wait()?.success(),
        "the driver failed or ran out of time; see {}",
        log_path.display()
    );
    Ok(())
}
