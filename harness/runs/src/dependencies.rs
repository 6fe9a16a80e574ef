//! The files that a program reads, as far as its source shows.
//!
//! It is a scan for names, in any language, and errs towards finding too many.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::checkpoint::CHECKPOINT;

/// A line with one of these words names modules.
const IMPORTING: [&str; 6] = ["import", "require", "include", "source", "use", "mod"];
/// A larger file is data, or an interpreter.
const MOST_SOURCE_BYTES: u64 = 1 << 20;

/// The files among `named`, the modules that they import, the files that they quote, and so on.
/// Names are looked up beside the file that has them, and in the folders among `named`.
pub fn with_imports(named: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let (mut folders, mut unread): (Vec<_>, Vec<_>) = named.into_iter().partition(|it| is_dir(it));
    let mut found = BTreeSet::new();
    while let Some(file) = unread.pop() {
        let size = fs::metadata(&file).ok().filter(fs::Metadata::is_file);
        let Some(size) = size.filter(|_| !is_log(&file) && !found.contains(&file)) else {
            continue;
        };
        if size.len() <= MOST_SOURCE_BYTES {
            unread.extend(named_in(&file, &mut folders));
        }
        found.insert(file);
    }
    found.into_iter().collect()
}

/// What `file` names. The folders that it names join `folders`, as they may a search path.
fn named_in(file: &Path, folders: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
    let ending = file.extension().and_then(OsStr::to_str).unwrap_or("");
    let (modules, paths) = names(&text, ending);
    let own = file.parent().map(Path::to_owned);
    let in_each = |folders: &[PathBuf], name: &str| {
        Vec::from_iter(own.iter().chain(folders).map(|it| tidy(&it.join(name))))
    };
    let mut files = Vec::new();
    for path in paths {
        for path in in_each(folders, path) {
            match fs::metadata(&path) {
                Ok(about) if about.is_dir() && !folders.contains(&path) => folders.push(path),
                // The system's own files, such as those under /proc, have no length.
                Ok(about) if about.is_file() && about.len() > 0 => files.push(path),
                _ => {}
            }
        }
    }
    for module in modules {
        files.extend(in_each(folders, &format!("{module}.{ending}")));
        let packages = in_each(folders, module).into_iter();
        let members = packages
            .filter(|it| it.is_dir())
            .flat_map(|it| files_in(&it));
        files.extend(members.filter(|it| it.extension() == file.extension()));
    }
    files
}

/// The words that may be modules, and those that may be paths.
fn names<'a>(text: &'a str, ending: &str) -> (BTreeSet<&'a str>, Vec<&'a str>) {
    let words = |line: &'a str, marks: &'static str| {
        line.split(move |c: char| !c.is_alphanumeric() && !marks.contains(c))
    };
    let (mut modules, mut paths) = (BTreeSet::new(), Vec::new());
    for line in text.lines() {
        // Java needs no import within a package, and a shell no quotes.
        if ["java", "class"].contains(&ending) || words(line, "_").any(|it| IMPORTING.contains(&it))
        {
            modules.extend(words(line, "_$"));
        }
        if ["sh", "bash"].contains(&ending) || text.starts_with("#!/bin/") {
            paths.extend(words(line, "_-./"));
        }
        for quote in ['"', '\''] {
            paths.extend(line.split(quote).skip(1).step_by(2));
        }
    }
    let mut seen = BTreeSet::from(["", "/"]);
    paths.retain(|path| seen.insert(path));
    modules.remove("");
    (modules, paths)
}

/// The files at or under `path`, but for hidden ones, logs, notes, caches and runs.
pub fn files_in(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let is_made = [CHECKPOINT, "pyvenv.cfg", "CACHEDIR.TAG"].map(|it| path.join(it).exists());
    let children = fs::read_dir(path).into_iter().flatten().flatten();
    let is_wanted = |child: &PathBuf| {
        let name = child.file_name().unwrap_or_default().to_string_lossy();
        let is_ignored = name.starts_with('.') || name.ends_with(".md") || name == "__pycache__";
        !(is_ignored
            || is_made.contains(&true)
            || is_log(child)
            || child.is_symlink() && child.is_dir())
    };
    let children = children.map(|it| it.path()).filter(is_wanted);
    children.flat_map(|it| files_in(&it)).collect()
}

fn is_log(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "log")
}

/// The empty path is the working folder.
fn is_dir(path: &Path) -> bool {
    Path::new(".").join(path).is_dir()
}

/// One spelling for each file, so that imports which go round in a circle end.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            other => tidy.push(other),
        }
    }
    tidy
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
    let unused = ["rival.py", "out.log", "data/other.json", "pack/notes.txt"].map(|it| (it, "x"));
    for (name, text) in used.iter().chain(&unused) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    assert_eq!(
        BTreeSet::from_iter(with_imports([folder.path().join("player.py")])),
        BTreeSet::from(used.map(|(name, _)| folder.path().join(name)))
    );
}
