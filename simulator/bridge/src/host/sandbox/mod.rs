//! Confines a player that is not trusted.

mod installations;
#[cfg(target_os = "linux")]
mod kernel;

#[cfg(not(target_os = "linux"))]
mod kernel {
    use std::io::{Error, Result};
    use std::path::PathBuf;

    pub fn check() -> Result<()> {
        Err(Error::other("this is not Linux"))
    }

    pub fn restrict(_: &mut std::process::Command, _: &[PathBuf], _: &[PathBuf]) -> Result<()> {
        check()
    }
}

use super::StartError;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, io};
use tempfile::TempDir;

/// The variables that interpreters need to start, and that hold no secrets.
const INHERITED: &str = "PATH LANG LC_ALL LC_CTYPE TZ LD_LIBRARY_PATH JAVA_HOME PYENV_VERSION \
    PYTHONHOME PYTHONUSERBASE VIRTUAL_ENV CONDA_PREFIX";
/// How the usual languages say, in lower case, that they could not read or do something.
const DENIALS: &str = "permission denied,not permitted,accessdenied,eacces,no module named,\
    cannot find module,noclassdeffound,could not find or load,memory,bad_alloc,too large";

/// What a confined player may read, beside the programs on the `PATH` and their libraries.
///
/// Each process may write only to a temporary folder of its own. It has no sockets, cannot signal
/// or inspect other processes, and inherits only the variables that it needs to start.
#[derive(Clone, Debug)]
pub struct Sandbox {
    readable: Vec<PathBuf>,
    writable: Option<PathBuf>,
}

impl Sandbox {
    /// The most bytes that a process may allocate, and may write to one file.
    pub const MEMORY_LIMIT: u64 = 2 << 30;

    /// One that can read these files and folders. It takes Linux 6.12 with Landlock.
    pub fn new(readable: &[PathBuf]) -> Result<Self, StartError> {
        kernel::check().map_err(StartError::NoSandbox)?;
        let nothing = Self {
            readable: Vec::new(),
            writable: None,
        };
        Ok(nothing.reading(readable))
    }

    /// Whether `path` lies in `folder` as it is written, wherever its links lead.
    pub fn is_within(path: &Path, folder: &Path) -> bool {
        let (path, folder) = (absolute(path), absolute(folder));
        (path.strip_prefix(folder))
            .is_ok_and(|rest| rest.components().all(|it| it != Component::ParentDir))
    }

    pub(super) fn reading(mut self, more: &[PathBuf]) -> Self {
        self.readable.extend(more.iter().map(|it| absolute(it)));
        self
    }

    pub(super) fn writing(self, folder: &Path) -> Self {
        let writable = Some(folder.to_owned());
        Self { writable, ..self }
    }

    /// Whether it was given the file to which `path` leads.
    pub(super) fn allows(&self, path: &Path) -> bool {
        let mut roots = self.readable.iter().filter_map(|it| it.canonicalize().ok());
        (path.canonicalize()).is_ok_and(|file| roots.any(|root| file.starts_with(root)))
    }

    /// Confines the command's process, and gives its temporary folder.
    pub(super) fn confine(&self, command: &mut Command) -> io::Result<TempDir> {
        let scratch = tempfile::Builder::new().prefix("isnork-").tempdir()?;
        let mut readable = [&self.readable, installations::common()].concat();
        let program = Path::new(command.get_program());
        // A link in the player's own folder must open nothing else.
        let is_own = (self.readable.iter()).any(|it| Self::is_within(program, it));
        if program.components().count() > 1 && !is_own {
            readable.extend(installations::of(&absolute(program)));
        }
        let inherited = INHERITED.split_whitespace();
        let user_base = env::home_dir().map(|home| ("PYTHONUSERBASE", home.join(".local")));
        // A JVM sizes its heap by the machine's memory, and ignores TMPDIR.
        let java = format!(
            "-XX:MaxRAM={} -XX:MaxRAMPercentage=50 -XX:-UsePerfData \"-Djava.io.tmpdir={}\"",
            Self::MEMORY_LIMIT,
            scratch.path().display()
        );
        command
            .env_clear()
            .envs(user_base)
            .envs(inherited.filter_map(|name| Some((name, env::var_os(name)?))))
            .envs(["HOME", "TMPDIR"].map(|name| (name, scratch.path())))
            .env("JAVA_TOOL_OPTIONS", java);
        let writable = [scratch.path().to_owned(), "/dev/null".into()];
        let writable = Vec::from_iter(writable.into_iter().chain(self.writable.clone()));
        kernel::restrict(command, &readable, &writable)?;
        Ok(scratch)
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_default()
}

/// What a confined player's authors should know, if its last words sound like a denial.
pub(super) fn hint(stderr: &str) -> Option<String> {
    let stderr = stderr.to_lowercase();
    DENIALS.split(',').any(|it| stderr.contains(it)).then(|| {
        format!(
            "It is confined: it can read only its own files, write only in $TMPDIR, use {} GB, and reach no network. \
             `allow = [\"PATH\"]` in its roster entry, or --allow, lets it read more.",
            Sandbox::MEMORY_LIMIT >> 30
        )
    })
}
