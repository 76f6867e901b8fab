//! Fetches jars and servers into `target/conformance`, and compiles a driver.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::here;
use crate::system::Driver;

/// The conda environments, each with its packages. Their libraries conflict, so they stay apart.
const ENVIRONMENTS: [(&str, &[&str]); 3] = [
    ("servers", &["rabbitmq-server=4.2.5", "redis-server=7.4.7", "postgresql=17.10"]),
    ("mysql", &["mysql-server=8.4.2"]),
    ("librdkafka", &["python-confluent-kafka=2.14.0"]),
];
const LIST_JARS: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";

/// A folder under `target/conformance`, made if need be.
pub fn folder(name: &str) -> Result<PathBuf> {
    let path = here("../../target/conformance").join(name);
    fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
    Ok(path.canonicalize()?)
}

/// Compiles the driver and returns its class path.
pub fn driver(driver: Driver) -> Result<String> {
    let classes = folder(&format!("classes/{}-{}", driver.package, driver.profile))?;
    let jars = jars(driver.profile)?;
    let mut javac = Command::new("javac");
    javac.current_dir(here("drivers")).env("CLASSPATH", &jars).arg("-d").arg(&classes);
    javac.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-sourcepath", "."]);
    run(javac.arg(format!("halfwheel/{}/Main.java", driver.package)), "a JDK, 17 or later")?;
    Ok(format!("{}:{jars}", classes.display()))
}

/// Installs the programs that are not jars, and returns the folder of their environments. Nothing
/// is started.
pub fn environments() -> Result<PathBuf> {
    let root = folder("")?;
    for (name, packages) in ENVIRONMENTS {
        let stamp = root.join(name).join("installed");
        let wanted = packages.join("\n");
        if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
            eprintln!("Installing {}", packages.join(", "));
            let mut micromamba = Command::new("micromamba");
            micromamba.args(["create", "--yes", "--quiet", "--override-channels"]);
            micromamba.args(["--channel", "conda-forge", "--prefix"]).arg(root.join(name));
            run(micromamba.args(packages), "micromamba")?;
            fs::write(stamp, wanted)?;
        }
    }
    Ok(root)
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
