//! Describes a program to run: its command, its working folder and its sandbox.

use super::sandbox::Confinement;
use super::{Sandbox, StartError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The working folder and the sandbox in which a player's processes run.
#[derive(Clone, Debug, Default)]
pub struct Home {
    /// The working folder, against which the player's relative paths are resolved. `None` means the
    /// host's working folder.
    pub folder: Option<PathBuf>,
    /// The sandbox that confines the processes. With `None`, they run with the host's rights.
    pub sandbox: Option<Sandbox>,
    /// The name by which a message points to this player, if it uses up a resource that others need.
    /// `None` means the player's command.
    pub label: Option<String>,
}

/// Everything that is needed to start a process, any number of times.
#[derive(Clone, Debug)]
pub(super) struct Program {
    /// The program's name, followed by its arguments. The list is never empty.
    pub(super) words: Vec<String>,
    /// Where the program runs. The folder is an absolute path.
    pub(super) home: Home,
    /// The names and values of environment variables to set, in addition to the inherited ones.
    pub(super) environment: &'static [(&'static str, &'static str)],
    /// Whether this is the JVM that hosts a course player. It runs none of the player's code before
    /// it has answered `hello`.
    pub(super) is_course_host: bool,
}

impl Program {
    /// Creates a program from the command `words`. Fails if `words` is empty, or if the working
    /// folder in `home` does not exist.
    pub(super) fn new(words: Vec<String>, home: &Home) -> Result<Self, StartError> {
        if words.is_empty() {
            return Err(StartError::EmptyCommand);
        }

        let mut home = home.clone();
        if let Some(folder) = &mut home.folder {
            // Adding `.` makes an empty path mean the host's working folder.
            match std::path::absolute(folder.join(".")) {
                Ok(absolute) if absolute.is_dir() => *folder = absolute,
                _ => return Err(StartError::NoFolder(folder.clone())),
            }
        }
        Ok(Self {
            words,
            home,
            environment: &[],
            is_course_host: false,
        })
    }

    pub(super) fn is_java(&self) -> bool {
        Path::new(&self.words[0]).ends_with("java")
    }

    /// Returns the name by which messages about other players point to this program.
    pub(super) fn label(&self) -> String {
        let label = self.home.label.clone();
        label.unwrap_or_else(|| self.words.join(" "))
    }

    /// Returns the command that starts one process, and that process's confinement if the program has
    /// a sandbox.
    pub(super) fn command(&self) -> io::Result<(Command, Option<Confinement>)> {
        let program = &self.words[0];
        let folder = self.home.folder.as_deref();
        let executable = match folder {
            // Systems disagree on whether `./program` is relative to the parent's working folder or
            // to the child's, so the path is made absolute.
            Some(folder) if program.contains(std::path::is_separator) => folder.join(program),
            _ => program.into(),
        };

        let mut command = Command::new(executable);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        let confinement = match &self.home.sandbox {
            Some(sandbox) => Some(sandbox.confine(&mut command)?),
            None => None,
        };
        command
            .args(&self.words[1..])
            .envs(self.environment.iter().copied());
        Ok((command, confinement))
    }
}
