//! Tests of whole runs, including what happens when they are killed, run out of resources or collide.
//!
//! These tests drive `isnork` from `sh`, so they run only on Unix. This file has their shared helpers.

mod cases;
mod class;
mod compare;
mod disclosure;
mod failures;
mod grades;
mod inputs;
mod integrity;
mod report;
mod reproduce;
mod resume;
mod roster;
mod sandbox;
mod scan;
mod script;
#[cfg(target_os = "linux")]
mod threads;

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{ISNORK, Printed, SUCCESS};

/// The exit code of a run that Ctrl-C stopped.
const INTERRUPTED: i32 = 130;

/// Options for a scenario and a strategy whose dives take very little time.
const CHEAP: &str = "--board lagoon -d 10 -n 1 --strategy sweep";

/// A file for `--space` that declares one real parameter, `x`.
const SPACE: &str = "[[parameters]]\nname = 'x'\nkind = 'real'\nlow = 0\nhigh = 1\ndefault = 0.1";

/// Prepares to run a line of shell code in `folder`, with the `isnork` under test first on the `PATH`.
fn shell(folder: &Path, line: &str) -> Command {
    let binaries = Path::new(ISNORK).parent().unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(folder);
    command.env(
        "PATH",
        format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()),
    );
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Runs a line of shell code, and asserts that it exits with `code`. Returns its standard output
/// followed by its standard error.
#[track_caller]
fn sh_exits(folder: &Path, code: i32, line: &str) -> String {
    Printed::by(&mut shell(folder, line), code).both()
}

/// Runs a line of shell code that must succeed. Returns its standard output followed by its
/// standard error.
#[track_caller]
fn sh(folder: &Path, line: &str) -> String {
    sh_exits(folder, SUCCESS, line)
}

/// Returns the cells of the column called `name` in a CSV file.
fn column(file: &Path, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(file).unwrap();
    let headings = reader.headers().unwrap();
    let index = headings.iter().position(|heading| heading == name).unwrap();
    reader
        .records()
        .map(|row| row.unwrap()[index].to_owned())
        .collect()
}

/// Returns the first command that an HTML page shows, without its markup.
fn first_command(page: &str) -> String {
    let (_, rest) = page.split_once("class=\"command\"><code>").unwrap();
    let (command, _) = rest.split_once("</code>").unwrap();
    command.replace("<span>", "").replace("</span>", "")
}

/// A background process. It is killed on drop, so that it does not outlive a failed test.
struct Running(Option<Child>);

impl Running {
    /// Starts a command, and waits until `file` is longer than `bytes` or the command has ended.
    fn until(folder: &Path, line: &str, file: &str, bytes: u64) -> Self {
        let mut child = shell(folder, &format!("exec {line}")).spawn().unwrap();
        let is_written =
            || fs::metadata(folder.join(file)).is_ok_and(|metadata| metadata.len() > bytes);
        while !is_written() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        Self(Some(child))
    }

    /// Sends the signal of Ctrl-C to the process.
    fn interrupt(self) -> Self {
        sh(Path::new("."), &format!("kill -INT {}", self.id()));
        self
    }

    fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }

    /// Waits for the process to end, and returns its exit status and what it printed.
    fn wait(mut self) -> std::process::Output {
        self.0.take().unwrap().wait_with_output().unwrap()
    }

    /// Waits for the process to end, asserts that it exits with `code`, and returns what it printed.
    #[track_caller]
    fn exits(self, code: i32) -> String {
        Printed::from_output(self.wait(), code).both()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// Asserts that each of these files is identical in two runs: the undisturbed run in the subfolder
/// `reference`, and the run in the subfolder `resumed`.
#[track_caller]
fn assert_same(folder: &Path, names: &[&str]) {
    for name in names {
        let [reference, resumed] =
            ["reference", "resumed"].map(|run| fs::read(folder.join(run).join(name)).unwrap());
        assert!(reference == resumed, "{name} differs");
    }
}
