//! Finds the files that a program reads, as far as its source code shows them.
//!
//! The code is not parsed. It is scanned for words that may name a file, which works in any
//! language. The scan prefers finding too many files to missing one.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::checkpoint::CHECKPOINT;

/// In a line of source code that has one of these keywords, every word is taken to be the name of
/// an imported module.
const IMPORT_KEYWORDS: [&str; 6] = ["import", "require", "include", "source", "use", "mod"];
/// A file larger than this is taken to be data or an interpreter, and is not scanned for the names
/// of other files.
const MAX_SOURCE_BYTES: u64 = 1 << 20;
/// A folder that holds one of these files is generated: a run, a virtual environment or a cache.
const GENERATED_FOLDER_MARKERS: [&str; 3] = [CHECKPOINT, "pyvenv.cfg", "CACHEDIR.TAG"];

/// Returns the files among `named`, and every file that they depend on, directly or indirectly.
///
/// A file depends on the modules that it imports, and on the files whose names it quotes. Such a
/// name is looked up in the file's own folder, and in the folders among `named`.
pub fn with_imports(named: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let (mut search_path, mut unread): (Vec<_>, Vec<_>) =
        named.into_iter().partition(|path| is_dir(path));

    let mut found = BTreeSet::new();
    while let Some(file) = unread.pop() {
        let Ok(metadata) = fs::metadata(&file) else {
            continue;
        };
        if !metadata.is_file() || is_log(&file) || found.contains(&file) {
            continue;
        }
        if metadata.len() <= MAX_SOURCE_BYTES {
            unread.extend(direct_dependencies(&file, &mut search_path));
        }
        found.insert(file);
    }
    found.into_iter().collect()
}

/// Returns the paths that `file` may import or open. Some of them may not exist.
///
/// A folder that the file names is added to `search_path`, since the program may be adding that
/// folder to its own module search path.
fn direct_dependencies(file: &Path, search_path: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    let bytes = fs::read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let extension = file.extension().and_then(OsStr::to_str).unwrap_or("");
    let names = scan(&text, extension);

    let locations = |search_path: &[PathBuf], name: &str| -> Vec<PathBuf> {
        let other_folders = search_path.iter().map(PathBuf::as_path);
        let folders = file.parent().into_iter().chain(other_folders);
        folders
            .map(|folder| normalize(&folder.join(name)))
            .collect()
    };

    let mut files = Vec::new();
    for name in names.paths {
        for path in locations(search_path, name) {
            let Ok(metadata) = fs::metadata(&path) else {
                continue;
            };
            if metadata.is_dir() && !search_path.contains(&path) {
                search_path.push(path);
            } else if metadata.is_file() && metadata.len() > 0 {
                // The test of the length leaves out virtual files, such as those under /proc.
                files.push(path);
            }
        }
    }

    for module in names.modules {
        files.extend(locations(search_path, &format!("{module}.{extension}")));

        // A module may also be a package, which is a folder of source files.
        for package in locations(search_path, module) {
            if package.is_dir() {
                let members = files_in(&package).into_iter();
                files.extend(members.filter(|member| member.extension() == file.extension()));
            }
        }
    }
    files
}

/// The words in a source file that may name other files.
struct Names<'a> {
    /// Words that may be the names of modules or packages.
    modules: BTreeSet<&'a str>,
    /// Words that may be paths, in the order in which they first appear.
    paths: Vec<&'a str>,
}

/// Finds the names in the `text` of a source file that has this `extension`.
fn scan<'a>(text: &'a str, extension: &str) -> Names<'a> {
    // Java needs no import for a class in the same package, and a shell needs no quotes for a path.
    let is_java = ["java", "class"].contains(&extension);
    let is_shell = ["sh", "bash"].contains(&extension) || text.starts_with("#!/bin/");

    let mut modules = BTreeSet::new();
    let mut paths = Vec::new();
    for line in text.lines() {
        if is_java || words(line, "_").any(|word| IMPORT_KEYWORDS.contains(&word)) {
            modules.extend(words(line, "_$"));
        }
        if is_shell {
            paths.extend(words(line, "_-./"));
        }
        for quote in ['"', '\''] {
            // Every second piece lies between a pair of quotes.
            paths.extend(line.split(quote).skip(1).step_by(2));
        }
    }

    // Drop repeated paths, the empty path and the root.
    let mut seen = BTreeSet::from(["", "/"]);
    paths.retain(|path| seen.insert(path));
    modules.remove("");
    Names { modules, paths }
}

/// Splits `line` into words, which consist of letters, digits and the given `punctuation`.
fn words<'a>(line: &'a str, punctuation: &'static str) -> impl Iterator<Item = &'a str> {
    line.split(move |character: char| {
        !character.is_alphanumeric() && !punctuation.contains(character)
    })
}

/// Returns the files in the folder `path` and its subfolders, or `path` itself if it is no folder.
///
/// The search skips hidden files, `.log` and `.md` files, and symbolic links to folders. It also
/// skips caches, virtual environments and the folders of runs.
pub fn files_in(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    if GENERATED_FOLDER_MARKERS
        .iter()
        .any(|marker| path.join(marker).exists())
    {
        return Vec::new();
    }
    let Ok(children) = fs::read_dir(path) else {
        return Vec::new();
    };

    children
        .flatten()
        .map(|child| child.path())
        .filter(|child| !is_skipped(child))
        .flat_map(|child| files_in(&child))
        .collect()
}

/// Returns whether [`files_in`] leaves out this file or folder.
fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_linked_folder = path.is_symlink() && path.is_dir();
    name.starts_with('.')
        || name.ends_with(".md")
        || name == "__pycache__"
        || is_log(path)
        || is_linked_folder
}

fn is_log(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "log")
}

/// Like [`Path::is_dir`], except that the empty path stands for the working folder.
fn is_dir(path: &Path) -> bool {
    Path::new(".").join(path).is_dir()
}

/// Removes `.` and `..` from a path where possible, without asking the file system. Each file then
/// has one spelling, so that the scan of circular imports ends.
fn normalize(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => {
                normalized.pop();
            }
            other => normalized.push(other),
        }
    }
    normalized
}

#[test]
fn imports_and_quoted_files_are_followed_and_neighbours_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let used = [
        (
            "player.py",
            "import helper\nfrom pack import (\n deep)\nrival = 1 # see rival.py",
        ),
        (
            "helper.py",
            "sys.path.append('lib')\nimport far, player\nopen(join(\"data\", \"w.json\"))",
        ),
        ("pack/deep.py", "open('../pack/../run.sh')"),
        ("run.sh", ". ./lib/more.sh > out.log"),
        ("lib/more.sh", "true"),
        ("lib/far.py", "pass"),
        ("data/w.json", "[]"),
    ];
    let unused =
        ["rival.py", "out.log", "data/other.json", "pack/notes.txt"].map(|name| (name, "x"));
    for (name, text) in used.iter().chain(&unused) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    let found = with_imports([folder.path().join("player.py")]);
    let mut expected = used.map(|(name, _)| folder.path().join(name));
    expected.sort();
    assert_eq!(found, expected);
}
