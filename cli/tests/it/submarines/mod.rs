//! Tests of `isnork submarines`, which run the program as a user would.

mod files;
#[cfg(feature = "mumble")]
mod mumble;
mod play;
#[cfg(feature = "mumble")]
mod server;

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

/// Runs `isnork submarines` in a temporary folder. Arguments are given as one string, which is
/// split at spaces.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isnork"));
        command
            .current_dir(&self.0)
            .arg("submarines")
            .args(arguments.split_whitespace());
        command
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    /// Runs a command with `input` on its standard input. Asserts that the command succeeds, and
    /// returns its standard output.
    fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        self.write("typed", input);
        let output = self
            .command(arguments)
            .stdin(File::open(self.0.path().join("typed")).unwrap())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must succeed, and returns its standard output.
    fn run(&self, arguments: &str) -> String {
        self.run_with_input(arguments, "")
    }

    /// Asserts that a command exits with the code for bad input, and that its message contains
    /// `cause`.
    fn assert_refused(&self, arguments: &str, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
