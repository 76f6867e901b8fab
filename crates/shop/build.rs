//! Compiles the built-in Java, so that a scenario with no code of its own needs no parser.

use std::path::PathBuf;

fn main() {
    let compilation = halfwheel_spring::compile("", &[]);
    if let Err(mistakes) = &compilation.unit {
        panic!("the built-in Java does not compile: {mistakes:?}");
    }
    let bytes = postcard::to_allocvec(&compilation).expect("a compilation is plain data");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(folder.join("built-in.bin"), bytes).expect("the folder can be written");
    println!("cargo::rerun-if-changed=build.rs");
}
