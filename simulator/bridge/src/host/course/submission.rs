//! What a team handed in, however it is laid out.

use super::CourseError;
use super::compiler::Source;
use crate::Sandbox;
use isnork_text as text;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Debug, Default)]
pub(super) struct Submission {
    /// The entry class's source, or else its class file.
    pub(super) entry: Option<PathBuf>,
    /// One for each class.
    pub(super) sources: Vec<Source>,
    /// The class files under the same root as the entry's.
    pub(super) classes: Vec<PathBuf>,
    pub(super) jars: Vec<PathBuf>,
    /// The class path, with absolute paths.
    pub(super) places: Vec<PathBuf>,
}

impl Submission {
    /// Reads a jar, or all that is in a folder at any depth and that the player itself could read.
    pub(super) fn read(
        class: &str,
        path: &Path,
        sandbox: Option<&Sandbox>,
    ) -> Result<Self, CourseError> {
        let unreadable = |cause| CourseError::Unreadable(path.to_owned(), cause);
        let is_folder = path.metadata().map_err(unreadable)?.is_dir();
        if !is_folder && !has_ending(path, "jar") {
            return Err(CourseError::NoFolder(path.to_owned()));
        }
        let is_allowed = |path: &Path| sandbox.is_none_or(|it| it.allows(path));
        if !is_allowed(path) {
            return Err(CourseError::Denied(path.to_owned()));
        }
        let is_shown = |entry: &walkdir::DirEntry| {
            (entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
                && (!entry.path_is_symlink() || is_allowed(entry.path()))
        };
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        let files = walk.into_iter().filter_entry(is_shown).flatten();
        let files = files.filter(|entry| entry.file_type().is_file());
        let mut files = Vec::from_iter(files.map(walkdir::DirEntry::into_path));
        files.sort_by_key(|file| file.components().count());
        let with = |ending| files.iter().filter(move |file| has_ending(file, ending));

        let entry = PathBuf::from_iter(class.split('.')).with_extension("class");
        let root = (files.iter().find(|file| file.ends_with(&entry)))
            .and_then(|file| file.ancestors().nth(entry.components().count()));
        let classes = with("class").filter(|file| root.is_some_and(|it| file.starts_with(it)));
        let jars = Vec::from_iter(with("jar").cloned());
        let places = (root.into_iter().chain(is_folder.then_some(path)))
            .chain(jars.iter().map(PathBuf::as_path));
        let sources = with("java").filter_map(|file| read_source(file).transpose());
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let written = sources.iter().filter(|it| it.class == class);
        let mut copies = Vec::from_iter(written.map(|it| &it.origin));
        if copies.is_empty() {
            copies.extend(files.iter().filter(|file| file.ends_with(&entry)));
        }
        if let [first, second, ..] = copies[..] {
            return Err(CourseError::Twice(first.clone(), second.clone()));
        }
        Ok(Self {
            entry: copies.pop().cloned(),
            sources: one_of_each(sources, class),
            classes: classes.cloned().collect(),
            places: places
                .map(std::path::absolute)
                .collect::<Result<_, _>>()
                .map_err(unreadable)?,
            jars,
        })
    }
}

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

/// Whether this is a class's or a package's full name.
pub(super) fn is_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "_$".contains(c);
    name.split('.')
        .all(|part| !part.is_empty() && part.chars().all(is_allowed))
}

/// None for a file that can hold no class, such as `Diver copy.java`.
fn read_source(file: &Path) -> Result<Option<Source>, CourseError> {
    let bytes = fs::read(file).map_err(|cause| CourseError::Unreadable(file.to_owned(), cause))?;
    // A damaged file is for javac to report, and only if it is needed.
    let text =
        text::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let class = package_of(&text).map_or(stem.to_string(), |package| format!("{package}.{stem}"));
    Ok((is_name(&class) && !stem.contains('.')).then(|| Source {
        class,
        text,
        origin: file.to_owned(),
    }))
}

fn package_of(mut text: &str) -> Option<String> {
    let mut statement = String::new();
    loop {
        text = text.trim_start();
        text = if let Some(comment) = text.strip_prefix("//") {
            comment.split_once('\n')?.1
        } else if let Some(comment) = text.strip_prefix("/*") {
            comment.split_once("*/")?.1
        } else if text.starts_with([';', '{']) {
            return statement.strip_prefix("package").map(str::to_owned);
        } else {
            let mut rest = text.chars();
            statement.push(rest.next()?);
            rest.as_str()
        };
    }
}

/// Folders hold old copies. The one that counts lies with the entry class, where its package says,
/// and nearest the top.
fn one_of_each(mut sources: Vec<Source>, entry: &str) -> Vec<Source> {
    sources.sort_by_cached_key(|source| !source.origin.ends_with(source.relative_path()));
    let root = (sources.iter().find(|source| source.class == entry))
        .and_then(|it| {
            it.origin
                .ancestors()
                .nth(it.relative_path().components().count())
        })
        .map_or_else(PathBuf::new, Path::to_owned);
    sources.sort_by_cached_key(|it| (it.class.clone(), !it.origin.starts_with(&root)));
    sources.dedup_by(|later, first| later.class == first.class);
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_is_found_among_comments() {
        for (text, package) in [
            ("package a.b;", Some("a.b")),
            (
                "/* package x; */ // package y;\n package a . /**/ b ;",
                Some("a.b"),
            ),
            ("import a.b; class C {}", None),
            ("/* package x;", None),
        ] {
            assert_eq!(package_of(text).as_deref(), package, "{text}");
        }
    }

    #[test]
    fn of_several_copies_the_one_beside_the_entry_counts() {
        let folder = tempfile::tempdir().unwrap();
        for file in [
            "Map.java",
            "old/g/Map.java",
            "src/g/Map.java",
            "src/g/Me.java",
            "src/g/Me 2.java",
            "src/g/._Me.java",
        ] {
            let file = folder.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, b"// caf\xe9\rpackage g;").unwrap();
        }
        let sources = Submission::read("g.Me", folder.path(), None)
            .unwrap()
            .sources;
        let origins = Vec::from_iter(sources.iter().map(|it| it.origin.clone()));
        assert_eq!(
            origins,
            ["src/g/Map.java", "src/g/Me.java"].map(|it| folder.path().join(it))
        );
        assert_eq!(sources[0].text, "// café\npackage g;");
    }
}
