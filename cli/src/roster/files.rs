//! Lists and reads the files of a submission, without the clutter that comes with it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use isnork_tournament::shell_quote;
use walkdir::WalkDir;

/// Folders that tools create, and that hold none of a team's own code.
const GENERATED_FOLDERS: [&str; 5] = [
    "__MACOSX",
    "__pycache__",
    "conda-meta",
    "node_modules",
    "site-packages",
];
/// A folder that holds one of these is a Python environment.
const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
const ARCHIVE_EXTENSIONS: [&str; 8] = ["zip", "7z", "rar", "tar", "tgz", "gz", "bz2", "xz"];
const CODE_EXTENSIONS: [&str; 4] = ["py", "java", "class", "jar"];
/// The most bytes that are read from one source or class. A jar can unpack to any size.
const MAX_CODE_BYTES: u64 = 4 << 20;

/// Returns the files under `folder`, as sorted paths that are relative to it.
///
/// Symbolic links are left out, because a team could aim one at a rival's files.
pub(super) fn list(folder: &Path) -> Vec<PathBuf> {
    WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|item| !is_clutter(item.path()) && !is_environment(item.path()))
        .flatten()
        .filter(|item| item.file_type().is_file())
        .filter_map(|item| Some(item.path().strip_prefix(folder).ok()?.to_owned()))
        .collect()
}

/// Returns whether `path` is hidden, or is a folder that a tool has generated.
pub(super) fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || GENERATED_FOLDERS.contains(&&*name)
}

fn is_environment(path: &Path) -> bool {
    ENVIRONMENT_MARKERS
        .iter()
        .any(|marker| path.join(marker).exists())
}

pub(super) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(super) fn is_archive(file: &Path) -> bool {
    ARCHIVE_EXTENSIONS
        .iter()
        .any(|extension| has_extension(file, extension))
}

pub(super) fn is_code(file: &Path) -> bool {
    CODE_EXTENSIONS
        .iter()
        .any(|extension| has_extension(file, extension))
}

/// Returns a file's name without its extension.
pub(super) fn stem(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// Returns the folder of a relative path, which is empty for a bare name.
pub(super) fn parent(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Reads a source or a class. Returns `None` if it cannot be read, since it is then no player.
pub(super) fn read_bytes(source: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_CODE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Reads a source file in any of the usual encodings.
pub(super) fn read_text(file: &Path) -> Option<String> {
    let bytes = read_bytes(File::open(file).ok()?)?;
    Some(isnork_text::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()))
}

/// Returns a path with `/` between its folders, so that the roster works on every system.
pub(super) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// Returns a relative path as one word of a player's command.
pub(super) fn as_argument(path: &Path) -> String {
    let mut text = with_slashes(path);
    if text.is_empty() {
        text.push('.');
    }
    // Python and Java would take these characters for the start of an option.
    if text.starts_with(['-', '@']) {
        text.insert_str(0, "./");
    }
    shell_quote(&text).into_owned()
}
