//! Confines a player that is not trusted.
//!
//! This module decides what a confined process may use. `kernel` enforces that decision.

mod installations;
#[cfg(target_os = "linux")]
mod kernel;

/// A stand-in for the Linux `kernel` module on other systems, whose functions always return an
/// error.
#[cfg(not(target_os = "linux"))]
mod kernel {
    use std::io::{Error, Result};
    use std::path::PathBuf;
    use std::process::{Child, Command};

    #[derive(Debug)]
    pub struct Supervision;

    impl Supervision {
        pub fn start(self, _: &Child) -> Result<()> {
            check()
        }
    }

    pub fn check() -> Result<()> {
        Err(Error::other(
            "that takes Linux, which can run in a virtual machine or in WSL 2",
        ))
    }

    pub fn restrict(_: &mut Command, _: &[PathBuf], _: &[PathBuf]) -> Result<Supervision> {
        check().map(|()| Supervision)
    }
}

pub(super) use kernel::Supervision;

use super::StartError;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, io};
use tempfile::TempDir;

/// The environment variables that a confined process inherits. Interpreters need them to start, and
/// they hold no secrets.
const INHERITED_VARIABLES: &[&str] = &[
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "USER",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "PYENV_VERSION",
    "PYTHONHOME",
    "PYTHONUSERBASE",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
];

/// The environment variables that give numerical libraries one thread. By default they start a thread
/// and reserve memory for each core, which on a large machine takes them over the memory limit.
const THREAD_COUNT_VARIABLES: &[&str] = &[
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
];

/// Phrases, in lower case, from the error messages of common languages. If a confined player's
/// failure contains one of them, the sandbox may be the cause.
const DENIAL_PHRASES: &[&str] = &[
    "permission denied",
    "not permitted",
    "accessdenied",
    "eacces",
    "not supported",
    "error while loading shared libraries",
    "no module named",
    "cannot find module",
    "noclassdeffound",
    "could not find or load",
    "memory",
    "bad_alloc",
    "too large",
];

/// Restricts what a player's processes can do.
///
/// A confined process can read the paths that the sandbox was given, and also the programs on the
/// `PATH` and their libraries. It can write only to a temporary folder of its own. It cannot open
/// sockets, and cannot signal or inspect processes other than its own. It inherits only the environment
/// variables that it needs to start. Its memory, temporary files, threads and open files are limited.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// The absolute paths of the files and folders that the process may read.
    readable: Vec<PathBuf>,
    /// A folder that the process may write to besides its temporary folder. `javac` needs one.
    writable: Option<PathBuf>,
}

/// What the host keeps when it has arranged for a process to be confined.
#[derive(Debug)]
pub(super) struct Confinement {
    /// The process's temporary folder, which is deleted when it is dropped.
    pub(super) temp_folder: TempDir,
    /// The supervision, which must be started as soon as the process has been.
    pub(super) supervision: Supervision,
}

impl Sandbox {
    /// The most bytes of memory that a confined process and its descendants may use together.
    pub const MEMORY_LIMIT: u64 = 2 << 30;

    /// The most bytes that a confined process may keep in its temporary folder.
    pub const DISK_LIMIT: u64 = 2 << 30;

    /// Creates a sandbox in which the files and folders in `readable` can be read.
    ///
    /// Returns [`StartError::NoSandbox`] unless the machine runs Linux 5.13 or later with Landlock.
    pub fn new(readable: &[PathBuf]) -> Result<Self, StartError> {
        kernel::check().map_err(StartError::NoSandbox)?;
        let empty = Self {
            readable: Vec::new(),
            writable: None,
        };
        Ok(empty.with_readable(readable))
    }

    /// Returns whether `path` is inside `folder`, judging only by how the two are written.
    ///
    /// Symbolic links are not followed. A path that has `..` after the folder counts as outside.
    pub fn is_within(path: &Path, folder: &Path) -> bool {
        match absolute(path).strip_prefix(absolute(folder)) {
            Ok(rest) => rest.components().all(|part| part != Component::ParentDir),
            Err(_) => false,
        }
    }

    /// Returns this sandbox with `paths` added to what can be read.
    pub(super) fn with_readable(mut self, paths: &[PathBuf]) -> Self {
        self.readable
            .extend(paths.iter().map(|path| absolute(path)));
        self
    }

    /// Returns this sandbox with `folder` as its extra writable folder.
    pub(super) fn with_writable(self, folder: &Path) -> Self {
        let writable = Some(folder.to_owned());
        Self { writable, ..self }
    }

    /// Returns whether `path`, with its symbolic links resolved, is within the paths that this
    /// sandbox was given to read.
    pub(super) fn allows_reading(&self, path: &Path) -> bool {
        let Ok(target) = path.canonicalize() else {
            return false;
        };
        self.readable
            .iter()
            .filter_map(|root| root.canonicalize().ok())
            .any(|root| target.starts_with(root))
    }

    /// Arranges for the process that `command` starts to be confined.
    pub(super) fn confine(&self, command: &mut Command) -> io::Result<Confinement> {
        let temp_folder = create_temp_folder()?;
        set_environment(command, temp_folder.path());

        let mut readable = [&self.readable, installations::common()].concat();
        // A program that is named by its path needs its installation. A program among the player's
        // own files is an exception, since it could be a link that the player aimed at anything.
        let program = Path::new(command.get_program());
        let is_named_by_path = program.components().count() > 1;
        let is_players_own = self
            .readable
            .iter()
            .any(|folder| Self::is_within(program, folder));
        if is_named_by_path && !is_players_own {
            readable.extend(installations::of_programs(&[absolute(program)]));
        }

        let mut writable = vec![temp_folder.path().to_owned()];
        if let Some(folder) = &self.writable {
            writable.push(folder.clone());
        }

        let supervision = kernel::restrict(command, &readable, &writable)?;
        Ok(Confinement {
            temp_folder,
            supervision,
        })
    }
}

/// Creates a temporary folder that other users cannot look into.
fn create_temp_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("isnork-").tempdir()
}

/// Returns the path that the sandbox must allow in order to run `program`, which it has refused to
/// run. Returns `None` if the program could not run without the sandbox either.
pub(super) fn path_to_allow(program: &Path) -> Option<PathBuf> {
    let file = installations::interpreter_of(program)?;
    Some(installations::prefix_of(&file).unwrap_or(&file).to_owned())
}

/// Replaces the environment of `command` with the few variables that a confined process gets.
fn set_environment(command: &mut Command, temp_folder: &Path) {
    command.env_clear();

    for name in THREAD_COUNT_VARIABLES {
        command.env(name, "1");
    }

    // Python looks for the user's packages under `HOME`, which is changed below.
    if let Some(home) = env::home_dir() {
        command.env("PYTHONUSERBASE", home.join(".local"));
    }
    for name in INHERITED_VARIABLES {
        if let Some(value) = env::var_os(name) {
            command.env(name, value);
        }
    }

    // Without these options, a JVM sizes its heap by the machine's memory and ignores `TMPDIR`.
    let java_options = format!(
        "-Xmx{} -XX:InitialRAMPercentage=0 -XX:-UsePerfData \"-Djava.io.tmpdir={}\"",
        Sandbox::MEMORY_LIMIT / 2,
        temp_folder.display()
    );
    // A JVM takes the home folder from the list of users, and not from `HOME`.
    let java_home_option = format!("\"-Duser.home={}\"", temp_folder.display());
    command
        .env("HOME", temp_folder)
        .env("TMPDIR", temp_folder)
        .env(
            "JAVA_TOOL_OPTIONS",
            [java_options, java_home_option].join(" "),
        );
}

/// Makes `path` absolute without following links. An empty path means the working folder.
fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_default()
}

/// Returns an explanation of the sandbox, if the text of a confined player's failure suggests that
/// the sandbox denied it something.
pub(super) fn denial_hint(failure: &str) -> Option<String> {
    let failure = failure.to_lowercase();
    if !DENIAL_PHRASES.iter().any(|phrase| failure.contains(phrase)) {
        return None;
    }
    Some(format!(
        "It is confined: it can read only its own files, write only in $TMPDIR, use {} GB, and \
         reach no network. `allow = [\"PATH\"]` in its roster entry, or {}, lets it read more.",
        Sandbox::MEMORY_LIMIT >> 30,
        isnork_text::spelling::option("--allow")
    ))
}
