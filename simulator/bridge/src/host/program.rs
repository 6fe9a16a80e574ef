//! What to run, and where.

use super::{Sandbox, StartError};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// Where a player's processes run.
#[derive(Clone, Debug, Default)]
pub struct Home {
    /// The working folder, where relative paths start. By default it is the host's.
    pub folder: Option<PathBuf>,
    /// What confines them. Without one, they have the host's rights.
    pub sandbox: Option<Sandbox>,
}

#[derive(Clone, Debug)]
pub(super) struct Program {
    pub(super) words: Vec<String>,
    pub(super) home: Home,
    /// Variables to set, beside those that it inherits.
    pub(super) environment: &'static [(&'static str, &'static str)],
    /// Whether this is the JVM that hosts a course player. It runs none of the player's code before
    /// it has answered `hello`.
    pub(super) is_course_host: bool,
}

impl Program {
    pub(super) fn new(words: Vec<String>, home: &Home) -> Result<Self, StartError> {
        words.first().ok_or(StartError::EmptyCommand)?;
        let mut home = home.clone();
        if let Some(folder) = &mut home.folder {
            let whole = std::path::absolute(folder.join(".")).ok();
            *folder = (whole.filter(|it| it.is_dir()))
                .ok_or_else(|| StartError::NoFolder(folder.clone()))?;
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

    /// The command, and the temporary folder of a confined process.
    pub(super) fn command(&self) -> std::io::Result<(Command, Option<TempDir>)> {
        let (program, folder) = (&self.words[0], self.home.folder.as_deref());
        let mut command = Command::new(match folder {
            // Systems differ in where they look for `./program`.
            Some(folder) if program.contains(std::path::is_separator) => folder.join(program),
            _ => program.into(),
        });
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        let sandbox = self.home.sandbox.as_ref();
        let scratch = sandbox.map(|it| it.confine(&mut command)).transpose()?;
        command
            .args(&self.words[1..])
            .envs(self.environment.iter().copied());
        Ok((command, scratch))
    }
}
