//! Runs the program as a user would.
#![allow(dead_code, reason = "each test program uses some of these")]

use assert_cmd::cargo::cargo_bin_cmd;
use itertools::Itertools;
use std::path::PathBuf;
use std::time::Duration;

/// Long enough for any machine. It only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn program() -> assert_cmd::Command {
    let mut command = cargo_bin_cmd!("ngame");
    command.timeout(PATIENCE);
    command
}

pub fn finish(command: &mut assert_cmd::Command, input: impl Into<Vec<u8>>) -> Run {
    let output = command.write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn run(arguments: &[&str], input: &str) -> Run {
    finish(program().args(arguments), input)
}

/// What a script prints. It must succeed.
#[track_caller]
pub fn prints(script: &str) -> String {
    let Run { status, out, err } = run(&[], script);
    assert_eq!(status, 0, "{script}\n{err}");
    out.trim_end().to_owned()
}

#[track_caller]
pub fn check(script: &str, expected: &str) {
    assert_eq!(prints(script), expected, "{script}");
}

/// Runs a script of assertions, which must all have had cases.
#[track_caller]
pub fn holds(script: &str) {
    let ran = run(&[], script);
    assert_eq!((ran.status, &*ran.err), (0, ""));
}

/// Whether all the tools can be run. A test whose tool is missing is skipped, except in CI.
pub fn installed(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| locate(tool).is_none());
    if let Some(tool) = missing {
        assert!(std::env::var_os("CI").is_none(), "{tool} is missing: .ci/run says what to install");
        eprintln!("skipped, because {tool} is not installed");
    }
    missing.is_none()
}

/// Debian puts `nauty-` before the names of nauty's tools.
pub fn locate(tool: &str) -> Option<PathBuf> {
    let folders = std::env::split_paths(&std::env::var_os("PATH")?).collect_vec();
    let names = [format!("nauty-{tool}"), tool.to_owned()];
    names
        .iter()
        .cartesian_product(&folders)
        .map(|(name, folder)| folder.join(name))
        .find(|path| path.is_file())
}

/// The scripts in a folder of the project and those below it, in order.
pub fn scripts_in(folder: impl Into<PathBuf>) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder.into())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .sorted();
    let within = |path: PathBuf| if path.is_dir() { scripts_in(path) } else { vec![path] };
    paths
        .flat_map(within)
        .filter(|path| path.extension().is_some_and(|extension| extension == "ngame"))
        .collect()
}
