//! `javac`, behind a cache.

use super::{CourseError, ENVIRONMENT, not_run};
use crate::StartError;
use crate::host::failure::printable;
use etcetera::BaseStrategy;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const JAVAC_OPTIONS: &str = "-source 17 -target 17 -encoding UTF-8 -g -nowarn -Xlint:none \
    -proc:none -Xprefer:source -Xmaxerrs 5 -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1";

/// A Java file, decoded.
#[derive(Debug, Hash)]
pub(super) struct Source {
    /// The package that it declares, and its file's stem.
    pub(super) class: String,
    pub(super) text: String,
    /// The file that the user knows.
    pub(super) origin: PathBuf,
}

impl Source {
    pub(super) fn package(&self) -> &str {
        self.class
            .rsplit_once('.')
            .map_or("", |(package, _)| package)
    }

    /// Where it belongs under a root of packages.
    pub(super) fn place(&self) -> PathBuf {
        PathBuf::from_iter(self.class.split('.')).with_extension("java")
    }

    /// Whether anything of its package was compiled into `classes`.
    pub(super) fn has_package_in(&self, classes: &Path) -> bool {
        let entries = fs::read_dir(classes.join(self.package().replace('.', "/")));
        entries.is_ok_and(|entries| entries.flatten().any(|entry| entry.path().is_file()))
    }
}

/// Compiles the wanted sources and those that they need, and gives the folder of classes.
pub(super) fn compile(
    sources: &[Source],
    is_wanted: impl Fn(&Source) -> bool,
    libraries: &[PathBuf],
) -> Result<PathBuf, StartError> {
    let wanted = Vec::from_iter(sources.iter().filter(|it| is_wanted(it)).map(Source::place));
    let jars = libraries.iter().map(|it| (it, fs::read(it).ok()));
    let mut hasher = DefaultHasher::new();
    (JAVAC_OPTIONS, sources, &wanted, Vec::from_iter(jars)).hash(&mut hasher);
    let folders = etcetera::choose_base_strategy()
        .map_err(|error| CourseError::Cache("~/.cache".into(), io::Error::other(error)))?;
    let cache = folders.cache_dir().join("isnork/course");
    let classes = cache.join(format!("{:016x}", hasher.finish()));
    if classes.is_dir() {
        return Ok(classes);
    }

    let unwritable = |cause| CourseError::Cache(cache.clone(), cause);
    let draft = stage(sources, &cache).map_err(unwritable)?;
    let (staged, compiled) = (draft.path().join("sources"), draft.path().join("classes"));
    let class_path = env::join_paths([&compiled].into_iter().chain(libraries))
        .map_err(|error| CourseError::Compile(error.to_string()))?;
    let output = Command::new("javac")
        .envs(ENVIRONMENT.iter().copied())
        .args(JAVAC_OPTIONS.split(' '))
        .args(["-cp".as_ref(), class_path.as_os_str()])
        .args(["-sourcepath".as_ref(), staged.as_os_str()])
        .args(["-d".as_ref(), compiled.as_os_str()])
        .args(wanted.iter().map(|place| staged.join(place)))
        .output()
        .map_err(|cause| not_run("javac", cause))?;
    if !output.status.success() {
        let mut said = String::from_utf8_lossy(&output.stderr).into_owned();
        for source in sources {
            let copy = staged.join(source.place());
            said = said.replace(&*copy.to_string_lossy(), &source.origin.to_string_lossy());
        }
        let lines = said
            .lines()
            .map(|line| String::from_iter(line.chars().map(printable)));
        return Err(CourseError::Compile(Vec::from_iter(lines).join("\n")).into());
    }
    match fs::rename(compiled, &classes) {
        // Another process may have got there first.
        Err(cause) if !classes.is_dir() => Err(unwritable(cause).into()),
        _ => Ok(classes),
    }
}

/// Lays the sources out by package and in UTF-8, as javac wants them.
fn stage(sources: &[Source], cache: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(cache)?;
    let draft = tempfile::tempdir_in(cache)?;
    fs::create_dir(draft.path().join("classes"))?;
    for source in sources {
        let file = draft.path().join("sources").join(source.place());
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, &source.text)?;
    }
    Ok(draft)
}
