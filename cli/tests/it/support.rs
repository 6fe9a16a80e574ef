//! Runs the `isnork` binary in a temporary folder, and reads what it printed and wrote.

use std::fs;
use std::ops::Deref;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The path of the binary under test.
pub const ISNORK: &str = env!("CARGO_BIN_EXE_isnork");

/// The folder of the files and runs that earlier releases stored. Tests work on copies of it.
pub const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/stored");

/// The exit code of a command that succeeded.
pub const SUCCESS: i32 = 0;
/// The exit code of a run that failed.
#[cfg(unix)]
pub const FAILED: i32 = 1;
/// The exit code of a command that was refused because of its input.
pub const BAD_INPUT: i32 = 2;

/// What a command printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Runs `command` to its end, and asserts that it exits with `code`.
    #[track_caller]
    pub fn by(command: &mut Command, code: i32) -> Self {
        // The test harness shows this line only if the test fails.
        println!("{command:?}");
        Self::from_output(command.output().unwrap(), code)
    }

    /// Decodes the output of a finished process, and asserts that it exited with `code`.
    #[track_caller]
    pub fn from_output(output: Output, code: i32) -> Self {
        let printed = Self {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert_eq!(output.status.code(), Some(code), "{}", printed.both());
        printed
    }

    /// Returns the standard output followed by the standard error.
    pub fn both(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// A temporary folder in which commands run. It dereferences to its path, and is deleted on drop.
pub struct Folder(TempDir);

impl Folder {
    /// Creates an empty folder.
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Creates a folder that holds these files, each given as its name and its text.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    /// Creates a folder that holds a copy of [`STORED`].
    pub fn with_released_files() -> Self {
        let folder = Self::new();
        copy_tree(Path::new(STORED), &folder);
        folder
    }

    /// Writes a file, after creating any folders in its path.
    pub fn write(&self, file: &str, text: &str) {
        let path = self.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Returns the text of a file.
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    /// Parses a JSON file.
    pub fn read_json(&self, file: &str) -> Value {
        self.read(file).parse().unwrap()
    }

    /// Prepares to run `isnork` in this folder. `arguments` are split into words as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(ISNORK);
        command
            .args(shell_words::split(arguments).unwrap())
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs `isnork`, and asserts that it exits with `code`.
    #[track_caller]
    pub fn exits(&self, code: i32, arguments: &str) -> Printed {
        Printed::by(&mut self.command(arguments), code)
    }

    /// Runs `isnork`, and asserts that it succeeds.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Printed {
        self.exits(SUCCESS, arguments)
    }

    /// Runs `isnork` with `--json`, asserts that it succeeds, and parses its output.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json"))
            .stdout
            .parse()
            .unwrap()
    }

    /// Asserts that `isnork` refuses these arguments as bad input, with a message that contains `cause`.
    #[track_caller]
    pub fn assert_refused(&self, arguments: &str, cause: &str) -> Printed {
        let printed = self.exits(BAD_INPUT, arguments);
        assert!(
            printed.stderr.contains(cause),
            "isnork {arguments}\n{}",
            printed.stderr
        );
        printed
    }
}

impl Deref for Folder {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.0.path()
    }
}

/// Parses CSV text into a JSON object for each row. The keys are the headings, and every value is a string.
pub fn csv_rows(text: &str) -> Vec<Value> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let headings = reader.headers().unwrap().clone();
    reader
        .records()
        .map(|row| headings.iter().zip(&row.unwrap()).collect())
        .collect()
}

/// Copies a folder with everything in it.
fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
