//! The command, as a shell or a script uses it.

mod code;
mod export;
mod grade;
mod input;
mod lessons;
mod run;
mod search;

use assert_cmd::cargo::cargo_bin_cmd;

struct CommandOutput {
    code: i32,
    out: String,
    errors: String,
}

/// Runs the command in English, unless the arguments say otherwise.
fn halfwheel(arguments: &[&str], input: impl Into<Vec<u8>>) -> CommandOutput {
    let mut command = cargo_bin_cmd!("halfwheel");
    let output = command
        .env_clear()
        .args(arguments)
        .write_stdin(input)
        .output()
        .expect("the command starts");
    let text = |bytes| String::from_utf8(bytes).expect("the command writes UTF-8");
    CommandOutput {
        code: output.status.code().expect("it exits"),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}
