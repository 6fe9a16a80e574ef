//! Finds the sources, classes and jars in what a team handed in, however the files are laid out.

use super::CourseError;
use super::compiler::{Source, class_file_path};
use crate::Sandbox;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The code in a team's folder or jar. The main class is the class that the user asked to play.
#[derive(Debug, Default)]
pub(super) struct Submission {
    /// The source file of the class to be played, or else its class file. It is `None` if neither
    /// was found.
    pub(super) main_file: Option<PathBuf>,
    /// The Java sources. Where there are several copies of a class, only one is kept.
    pub(super) sources: Vec<Source>,
    /// All the `.class` files under the class-path root that holds the compiled class to be played.
    /// The list is empty if that class has no `.class` file.
    pub(super) class_files: Vec<PathBuf>,
    pub(super) jars: Vec<PathBuf>,
    /// The absolute paths of the folders and jars from which classes are loaded.
    pub(super) class_path: Vec<PathBuf>,
}

impl Submission {
    /// Reads the jar or the folder at `path`. A folder is searched at every depth.
    ///
    /// With a sandbox, files that the confined player could not read itself are left out.
    pub(super) fn read(
        main_class: &str,
        path: &Path,
        sandbox: Option<&Sandbox>,
    ) -> Result<Self, CourseError> {
        let unreadable = |cause| CourseError::Unreadable(path.to_owned(), cause);
        let is_folder = path.metadata().map_err(unreadable)?.is_dir();
        if !is_folder && !has_extension(path, "jar") {
            return Err(CourseError::NoFolder(path.to_owned()));
        }
        if !may_read(sandbox, path) {
            return Err(CourseError::Denied(path.to_owned()));
        }

        let files = list_files(path, sandbox);
        let files_with = |extension| {
            files
                .iter()
                .filter(move |file| has_extension(file, extension))
        };
        let jars: Vec<PathBuf> = files_with("jar").cloned().collect();
        let mut sources = Vec::new();
        for file in files_with("java") {
            if let Some(source) = read_source(file)? {
                sources.push(source);
            }
        }

        let main_class_file = class_file_path(main_class, "class");
        let compiled_copies: Vec<&PathBuf> = files
            .iter()
            .filter(|file| file.ends_with(&main_class_file))
            .collect();
        let main_file = find_main_file(main_class, &sources, &compiled_copies)?;

        let mut class_files = Vec::new();
        let mut class_path = Vec::new();
        if let Some(file) = compiled_copies.first()
            && let Some(root) = package_root(file, &main_class_file)
        {
            class_files.extend(
                files_with("class")
                    .filter(|file| file.starts_with(root))
                    .cloned(),
            );
            class_path.push(root);
        }
        if is_folder {
            class_path.push(path);
        }
        class_path.extend(jars.iter().map(PathBuf::as_path));
        let class_path = class_path
            .into_iter()
            .map(std::path::absolute)
            .collect::<Result<_, _>>()
            .map_err(unreadable)?;

        Ok(Self {
            main_file,
            sources: remove_duplicates(sources, main_class),
            class_files,
            jars,
            class_path,
        })
    }
}

fn may_read(sandbox: Option<&Sandbox>, path: &Path) -> bool {
    sandbox.is_none_or(|sandbox| sandbox.allows_reading(path))
}

/// Returns the files at or under `path`, with the least deeply nested first. Hidden files, and
/// links that lead out of the sandbox, are skipped.
fn list_files(path: &Path, sandbox: Option<&Sandbox>) -> Vec<PathBuf> {
    let is_included = |entry: &DirEntry| {
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        !is_hidden && (!entry.path_is_symlink() || may_read(sandbox, entry.path()))
    };

    let mut files: Vec<PathBuf> = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_included)
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file())
        .map(DirEntry::into_path)
        .collect();
    files.sort_by_key(|file| file.components().count());
    files
}

/// Returns the source file of `main_class` or, if it has no source, its class file. Two source
/// files are an error, and so are two class files when there is no source.
fn find_main_file(
    main_class: &str,
    sources: &[Source],
    compiled_copies: &[&PathBuf],
) -> Result<Option<PathBuf>, CourseError> {
    let source_copies: Vec<&PathBuf> = sources
        .iter()
        .filter(|source| source.class == main_class)
        .map(|source| &source.origin)
        .collect();
    let copies = if source_copies.is_empty() {
        compiled_copies
    } else {
        &source_copies
    };

    match *copies {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        [first, second, ..] => Err(CourseError::Twice(first.clone(), second.clone())),
    }
}

/// Returns the folder at the top of a file's package tree. For example, the file `src/a/B.java` with
/// the relative path `a/B.java` has the root `src`.
fn package_root<'a>(file: &'a Path, relative_path: &Path) -> Option<&'a Path> {
    file.ancestors().nth(relative_path.components().count())
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Returns whether `name` has the form of a full class name, such as `isnork.g1.MyPlayer`.
pub(super) fn is_qualified_name(name: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "_$".contains(character);
    name.split('.')
        .all(|part| !part.is_empty() && part.chars().all(is_allowed))
}

/// Reads and decodes a Java file. Returns `None` if the file's name cannot be the name of a class,
/// as with `Diver copy.java`.
fn read_source(file: &Path) -> Result<Option<Source>, CourseError> {
    let bytes = fs::read(file).map_err(|cause| CourseError::Unreadable(file.to_owned(), cause))?;
    // A damaged file is no error here. javac reports it, but only if the player needs the file.
    let text = isnork_text::decode(&bytes)
        .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());

    Ok(class_of_source(file, &text).map(|class| Source {
        class,
        text,
        origin: file.to_owned(),
    }))
}

/// See [`CoursePlayer::class_of_source`](super::CoursePlayer::class_of_source).
pub(super) fn class_of_source(file: &Path, text: &str) -> Option<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let class = match package_of(text) {
        Some(package) => format!("{package}.{stem}"),
        None => stem.to_string(),
    };
    if stem.contains('.') || !is_qualified_name(&class) {
        return None;
    }
    Some(class)
}

/// Returns the package that a Java source declares, if it declares one.
fn package_of(mut text: &str) -> Option<String> {
    // Collect the first statement, without its spaces and comments.
    let mut statement = String::new();
    loop {
        text = text.trim_start();
        if let Some(comment) = text.strip_prefix("//") {
            (_, text) = comment.split_once('\n')?;
        } else if let Some(comment) = text.strip_prefix("/*") {
            (_, text) = comment.split_once("*/")?;
        } else if text.starts_with([';', '{']) {
            return statement.strip_prefix("package").map(str::to_owned);
        } else {
            let mut characters = text.chars();
            statement.push(characters.next()?);
            text = characters.as_str();
        }
    }
}

/// Keeps one source for each class, since submissions often contain old copies.
///
/// A copy in the same package tree as the main class is preferred. Next comes a copy whose folder
/// matches its package, and then the copy that is earliest in `sources`.
fn remove_duplicates(mut sources: Vec<Source>, main_class: &str) -> Vec<Source> {
    // Both sorts are stable, so the second keeps the order of the first among equals.
    sources.sort_by_cached_key(|source| !source.origin.ends_with(source.relative_path()));

    let main_root = sources
        .iter()
        .find(|source| source.class == main_class)
        .and_then(|source| package_root(&source.origin, &source.relative_path()))
        .map(Path::to_owned)
        .unwrap_or_default();
    sources.sort_by_cached_key(|source| {
        let is_elsewhere = !source.origin.starts_with(&main_root);
        (source.class.clone(), is_elsewhere)
    });

    sources.dedup_by(|later, earlier| later.class == earlier.class);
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
    fn of_several_copies_the_one_beside_the_main_class_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        for name in [
            "Map.java",
            "old/g/Map.java",
            "src/g/Map.java",
            "src/g/Me.java",
            "src/g/Me 2.java",
            "src/g/._Me.java",
        ] {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            // The text is in Windows-1252, with an old Mac's line ending.
            fs::write(file, b"// caf\xe9\rpackage g;").unwrap();
        }

        let submission = Submission::read("g.Me", folder.path(), None).unwrap();

        let sources = submission.sources;
        let origins: Vec<_> = sources.iter().map(|source| source.origin.clone()).collect();
        let expected = ["src/g/Map.java", "src/g/Me.java"].map(|name| folder.path().join(name));
        assert_eq!(origins, expected);
        assert_eq!(sources[0].text, "// café\npackage g;");
    }
}
