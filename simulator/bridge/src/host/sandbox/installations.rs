//! Lists the files that interpreters and other programs must be able to read in order to start.
//!
//! A folder such as `/opt` or `~/.local` may also hold people's own files. So these lists never
//! include a whole prefix, but only the usual parts of an installation within it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

/// The system paths that every sandboxed player may read: programs, libraries, and harmless devices
/// and status files.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/lib",
    "/nix/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/etc/ssl/openssl.cnf",
];

/// A sandboxed player may read an entry of `/etc` if the entry's name starts with one of these
/// prefixes.
const ETC_PREFIXES: &[&str] = &[
    "ld.",
    "locale",
    "localtime",
    "timezone",
    "nsswitch.conf",
    "os-release",
    "crypto-policies",
    "java",
    "python",
    "perl",
    "ruby",
];

/// The names of the files and folders that make up a program's installation, which a sandboxed
/// player may read. They are found next to `bin` in an installation prefix, a virtual environment
/// or a JDK, and next to `shims` in pyenv's folder.
const INSTALLATION_PARTS: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "conf",
    "pyvenv.cfg",
    "shims",
    "plugins",
    "pyenv.d",
    "version",
    "versions",
];

/// Returns the paths that every confined player may read: the system's libraries, the user's Python
/// packages, and the installation of each program on the `PATH`. The list is computed only once.
pub(super) fn common() -> &'static [PathBuf] {
    static PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(find_common);
    &PATHS
}

fn find_common() -> Vec<PathBuf> {
    let mut paths: BTreeSet<PathBuf> = SYSTEM_PATHS.iter().map(PathBuf::from).collect();

    for path in children(Path::new("/etc")) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ETC_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            paths.insert(path);
        }
    }

    if let Some(home) = env::home_dir() {
        paths.insert(home.join(".local/lib"));
    }

    for variable in ["PATH", "LD_LIBRARY_PATH"] {
        let folders = env::var_os(variable).unwrap_or_default();
        for folder in env::split_paths(&folders).filter(|folder| folder.is_absolute()) {
            for program in children(&folder).filter(|file| is_program(file)) {
                paths.extend(of_program(&program));
            }
        }
    }

    // The set is sorted, so a folder comes just before the paths inside it, which it already covers.
    // A symbolic link is kept, because its target may lie outside the folder.
    let mut paths: Vec<_> = paths.into_iter().collect();
    paths.dedup_by(|inner, outer| inner.starts_with(outer) && !inner.is_symlink());
    paths
}

/// Returns the paths of the installation that `program` belongs to. If `program` is a symbolic
/// link, the installation of its target is included.
///
/// A program that is not in a `bin` or `shims` folder counts as an installation by itself.
pub(super) fn of_program(program: &Path) -> Vec<PathBuf> {
    let mut files = vec![program.to_owned()];
    if let Ok(target) = program.canonicalize() {
        files.push(target);
    }

    let mut paths = Vec::new();
    for file in files {
        if let Some(folder) = file.parent()
            && (folder.ends_with("bin") || folder.ends_with("shims"))
            && let Some(prefix) = folder.parent()
        {
            paths.extend(INSTALLATION_PARTS.iter().map(|part| prefix.join(part)));
        } else {
            paths.push(file);
        }
    }
    paths
}

/// Returns the entries of `folder`, or nothing if the folder cannot be read.
fn children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(Result::ok).map(|entry| entry.path())
}

/// Returns whether `path` is an executable file or a shared library.
#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let Ok(metadata) = path.metadata() else {
        return false;
    };
    let is_executable = metadata.mode() & 0o111 != 0;
    metadata.is_file() && (is_executable || path.to_string_lossy().contains(".so"))
}

/// Returns false, since there is no sandbox on this system.
#[cfg(not(unix))]
fn is_program(_path: &Path) -> bool {
    false
}
