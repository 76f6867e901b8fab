//! Fetches jars and servers into `target/conformance`, and compiles a driver.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::here;
use crate::system::Driver;

const SERVERS: [&str; 3] = ["rabbitmq-server=4.2.5", "redis-server=7.4.7", "postgresql=17.10"];
const LIST_JARS: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";

/// A folder under `target/conformance`, made if need be.
pub fn folder(name: &str) -> Result<PathBuf> {
    let path = here("../../target/conformance").join(name);
    fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
    Ok(path.canonicalize()?)
}

/// Compiles the driver and returns its class path.
pub fn driver(driver: Driver) -> Result<String> {
    let classes = folder(&format!("classes/{}", driver.profile))?;
    let jars = jars(driver.profile)?;
    let mut javac = Command::new("javac");
    javac.current_dir(here("drivers")).env("CLASSPATH", &jars).arg("-d").arg(&classes);
    javac.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-sourcepath", "."]);
    run(javac.arg(format!("halfwheel/{}/Main.java", driver.package)), "a JDK, 17 or later")?;
    Ok(format!("{}:{jars}", classes.display()))
}

/// Installs RabbitMQ, Redis and PostgreSQL, and returns their prefix. Nothing is started.
pub fn servers() -> Result<PathBuf> {
    let prefix = folder("")?.join("servers");
    let stamp = prefix.join("installed");
    let wanted = SERVERS.join("\n");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        eprintln!("Installing {}", SERVERS.join(", "));
        let mut micromamba = Command::new("micromamba");
        micromamba
            .args([
                "create",
                "--yes",
                "--quiet",
                "--override-channels",
                "--channel",
                "conda-forge",
                "--prefix",
            ])
            .arg(&prefix);
        run(micromamba.args(SERVERS), "micromamba")?;
        fs::write(stamp, wanted)?;
    }
    Ok(prefix)
}

fn jars(profile: &str) -> Result<String> {
    let pom = here("drivers/pom.xml");
    let list = folder("jars")?
        .join(format!("{profile}-{:x}", xxhash_rust::xxh3::xxh3_64(&fs::read(&pom)?)));
    let is_present = |jars: &String| std::env::split_paths(jars).all(|jar| jar.exists());
    if let Some(jars) = fs::read_to_string(&list).ok().filter(is_present) {
        return Ok(jars);
    }
    eprintln!("Fetching the jars of {profile}");
    let mut maven = Command::new("mvn");
    maven
        .args(["--batch-mode", "--quiet", "--activate-profiles", profile, LIST_JARS, "--file"])
        .arg(pom);
    run(maven.arg(format!("-Dmdep.outputFile={}", list.display())), "Maven")?;
    Ok(fs::read_to_string(list)?)
}

fn run(command: &mut Command, needs: &str) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status =
        command.status().with_context(|| format!("cannot run {program}; install {needs}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}
