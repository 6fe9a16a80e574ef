//! What interpreters must read to start. Folders that may hold people's own files stay closed, so
//! these lists name only the usual parts of an installation.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 \
    /usr/lib64 /usr/libexec /usr/share /usr/local/lib /nix/store /dev/zero /dev/random \
    /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu \
    /etc/ssl/openssl.cnf";
/// The starts of names in /etc.
const SETTINGS: &str = "ld. locale localtime timezone nsswitch.conf os-release crypto-policies \
    java python perl ruby";
/// What lies beside `bin` in a prefix, a virtual environment or a JDK, and beside pyenv's `shims`.
const PARTS: &str = "bin lib lib64 libexec conf pyvenv.cfg shims plugins pyenv.d version versions";

/// The system's libraries, Python's for the user, and the programs on the `PATH`.
pub(super) fn common() -> &'static [PathBuf] {
    static FOUND: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let mut paths = BTreeSet::from_iter(SYSTEM.split_whitespace().map(PathBuf::from));
        paths.extend(children("/etc".into()).filter(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            SETTINGS.split_whitespace().any(|it| name.starts_with(it))
        }));
        paths.extend(env::home_dir().map(|home| home.join(".local/lib")));
        let listed =
            |name| Vec::from_iter(env::split_paths(&env::var_os(name).unwrap_or_default()));
        let folders = listed("PATH").into_iter().chain(listed("LD_LIBRARY_PATH"));
        let files = folders.filter(|it| it.is_absolute()).flat_map(children);
        paths.extend(files.filter(|it| is_program(it)).flat_map(|it| of(&it)));
        let mut paths = Vec::from_iter(paths);
        paths.dedup_by(|inner, outer| inner.starts_with(outer) && !inner.is_symlink());
        paths
    });
    &FOUND
}

/// A program's installation, and that of the file to which it links.
pub(super) fn of(program: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for file in [program.to_owned()]
        .into_iter()
        .chain(program.canonicalize())
    {
        let folder = (file.parent()).filter(|it| it.ends_with("bin") || it.ends_with("shims"));
        match folder.and_then(Path::parent) {
            Some(prefix) => paths.extend(PARTS.split(' ').map(|it| prefix.join(it))),
            None => paths.push(file),
        }
    }
    paths
}

fn children(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|it| it.path())
}

/// Whether it is an executable file or a shared library.
fn is_program(path: &Path) -> bool {
    #[cfg(unix)]
    if let Ok(about) = path.metadata() {
        let mode = std::os::unix::fs::MetadataExt::mode(&about);
        return about.is_file() && (mode & 0o111 != 0 || path.to_string_lossy().contains(".so"));
    }
    false
}
