//! iSnork's commands, run as a user runs them, each in an empty folder.

mod board;
mod called;
mod dive;
mod experiments;
mod manners;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

struct Folder(TempDir);

struct Printed {
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, file: &str, text: &str) -> Self {
        fs::write(self.0.path().join(file), text).unwrap();
        self
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isnork"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    #[track_caller]
    fn exits(&self, code: i32, arguments: &str) -> Printed {
        let output = self.command(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(code),
            "isnork {arguments}\n{err}"
        );
        Printed { out, err }
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Printed {
        self.exits(0, arguments)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).out).unwrap()
    }

    /// The rows of a CSV file without quotes, each as an object.
    fn rows(&self, file: &str) -> Vec<Value> {
        let text = self.read(file);
        let mut lines = text.lines().map(|line| line.split(','));
        let header = lines.next().unwrap();
        lines
            .map(|cells| header.clone().zip(cells).collect())
            .collect()
    }
}
