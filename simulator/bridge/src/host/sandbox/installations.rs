//! Lists the files that interpreters and other programs must be able to read in order to start.
//!
//! A folder such as `/opt` or `~/.local` may also hold people's own files. So these lists never
//! include a whole prefix, but only the usual parts of an installation within it.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

/// The system paths that every sandboxed player may read: programs, libraries, harmless devices,
/// and the public settings and status files that libraries consult.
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
    "/usr/include",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/share",
    "/nix/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/loadavg",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/uptime",
    "/proc/version",
    "/proc/sys/vm/overcommit_memory",
    "/sys/devices/system/cpu",
    "/sys/devices/system/node",
    "/sys/kernel/mm/transparent_hugepage",
    // The limits of a container.
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/memory.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/sys/fs/cgroup/memory/memory.limit_in_bytes",
    // OpenSSL's settings and the public certificates. The folders above these also hold private keys.
    "/etc/ssl/openssl.cnf",
    "/etc/ssl/cert.pem",
    "/etc/ssl/certs",
    "/etc/ca-certificates",
    "/etc/pki/ca-trust",
    "/etc/pki/java",
    "/etc/pki/tls/certs",
    "/etc/pki/tls/openssl.cnf",
    "/etc/pki/tls/openssl.d",
    // The C library's tables of names. Despite its name, `passwd` holds no passwords.
    "/etc/passwd",
    "/etc/group",
    "/etc/hosts",
    "/etc/host.conf",
    "/etc/protocols",
    "/etc/services",
    // Python's `mimetypes` fails if one of these exists and cannot be read.
    "/etc/mime.types",
    "/etc/apache2/mime.types",
    "/etc/httpd/mime.types",
    "/etc/httpd/conf/mime.types",
    "/usr/local/etc/mime.types",
    "/etc/debian_version",
    "/etc/lsb-release",
    "/etc/redhat-release",
    "/etc/fonts",
    "/var/cache/fontconfig",
    "/etc/inputrc",
    "/etc/terminfo",
    "/etc/matplotlibrc",
    "/etc/R",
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

/// The names of the further parts of an installation that has a prefix to itself. In any other prefix,
/// folders with these names may hold people's own files.
const DEDICATED_PARTS: &[&str] = &[
    "etc", "fonts", "include", "jmods", "release", "sbin", "share", "ssl",
];

/// A prefix belongs to one installation if it holds one of these. They mark a conda environment, a
/// virtual environment, a JDK, and an interpreter that was built or unpacked there.
const INSTALLATION_MARKS: &[&str] = &["conda-meta", "pyvenv.cfg", "release", "include"];

/// The prefixes into which anything may be installed, besides the home folder and its `.local`.
const SHARED_PREFIXES: &[&str] = &["/", "/usr", "/usr/local", "/opt"];

/// The paths in the user's home folder that every sandboxed player may read. They hold the user's
/// Python packages, and the interpreters that version managers download and environments link to.
const HOME_PATHS: &[&str] = &[
    ".local/lib",
    ".local/share/uv/python",
    ".local/share/mise/installs",
    ".local/share/pdm/python",
    ".asdf/installs",
    ".pyenv/versions",
    ".rye/py",
];

/// The most bytes that Linux reads of a script's `#!` line.
const SHEBANG_BYTES: u64 = 256;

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
        paths.extend(HOME_PATHS.iter().map(|path| home.join(path)));
    }
    // uv keeps its interpreters elsewhere if one of these variables is set.
    for (variable, subfolder) in [
        ("UV_PYTHON_INSTALL_DIR", ""),
        ("XDG_DATA_HOME", "uv/python"),
    ] {
        if let Some(folder) = env::var_os(variable).map(PathBuf::from)
            && folder.is_absolute()
        {
            paths.insert(folder.join(subfolder));
        }
    }

    let mut programs = Vec::new();
    for variable in ["PATH", "LD_LIBRARY_PATH"] {
        let folders = env::var_os(variable).unwrap_or_default();
        for folder in env::split_paths(&folders).filter(|folder| folder.is_absolute()) {
            programs.extend(children(&folder).filter(|file| is_program(file)));
        }
    }
    paths.extend(of_programs(&programs));

    // The set is sorted, so a folder comes just before the paths inside it, which it already covers.
    // A symbolic link is kept, because its target may lie outside the folder.
    let mut paths: Vec<_> = paths.into_iter().filter(|path| path.exists()).collect();
    paths.dedup_by(|inner, outer| inner.starts_with(outer) && !inner.is_symlink());
    paths
}

/// Returns the paths of the installations that `programs` belong to. If a program is a symbolic
/// link, the installation of its target is included.
///
/// A program that is not in a `bin` or `shims` folder counts as an installation by itself.
pub(super) fn of_programs(programs: &[PathBuf]) -> Vec<PathBuf> {
    let targets = programs.iter().filter_map(|file| file.canonicalize().ok());
    let mut paths = Vec::new();
    let mut prefixes = BTreeSet::new();
    for file in programs.iter().cloned().chain(targets) {
        match prefix_of(&file) {
            Some(prefix) => {
                prefixes.insert(prefix.to_owned());
            }
            None => paths.push(file),
        }
    }

    for prefix in prefixes {
        paths.extend(INSTALLATION_PARTS.iter().map(|part| prefix.join(part)));
        if is_dedicated(&prefix) {
            paths.extend(DEDICATED_PARTS.iter().map(|part| prefix.join(part)));
        }
    }
    paths
}

/// Returns the folder above the `bin` or `shims` folder that `program` is in, if it is in one.
pub(super) fn prefix_of(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    if folder.ends_with("bin") || folder.ends_with("shims") {
        folder.parent()
    } else {
        None
    }
}

/// Returns whether `prefix` holds one installation, and is not a place for files of all kinds.
fn is_dedicated(prefix: &Path) -> bool {
    let is_shared = SHARED_PREFIXES.iter().any(|path| prefix == Path::new(path))
        || prefix.ends_with(".local")
        || env::home_dir().is_some_and(|home| prefix == home);
    let mut marks = INSTALLATION_MARKS.iter().map(|mark| prefix.join(mark));
    !is_shared && marks.any(|mark| mark.exists())
}

/// Returns the file that the kernel loads in order to run `program`, with symbolic links resolved.
/// For a script, that is the interpreter on its `#!` line. Returns `None` if either cannot be run.
pub(super) fn interpreter_of(program: &Path) -> Option<PathBuf> {
    if !is_program(program) {
        return None;
    }
    let mut start = Vec::new();
    let file = fs::File::open(program).ok()?;
    file.take(SHEBANG_BYTES).read_to_end(&mut start).ok()?;

    let start = String::from_utf8_lossy(&start);
    let interpreter = match start.strip_prefix("#!") {
        Some(line) => Path::new(line.split_whitespace().next()?),
        None => program,
    };
    let resolved = interpreter.canonicalize().ok()?;
    is_program(&resolved).then_some(resolved)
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
