//! `javac`, behind a cache.

use super::{CourseError, ENVIRONMENT, jvm, not_run};
use crate::host::failure::printable;
use crate::host::process::Process;
use crate::host::program::Program;
use crate::{Home, Options, Sandbox, StartError};
use etcetera::BaseStrategy;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

const OPTIONS: &str = "--release 17 -encoding UTF-8 -g -nowarn -Xlint:none -proc:none \
    -Xprefer:source -Xmaxerrs 5";
const JAVAC: &str = "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1";
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// A Java file, decoded.
#[derive(Clone, Debug, Hash)]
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
    pub(super) fn relative_path(&self) -> PathBuf {
        PathBuf::from_iter(self.class.split('.')).with_extension("java")
    }

    /// Whether anything of its package was compiled into `classes`.
    pub(super) fn has_package_in(&self, classes: &Path) -> bool {
        let entries = fs::read_dir(classes.join(self.package().replace('.', "/")));
        entries.is_ok_and(|entries| entries.flatten().any(|entry| entry.path().is_file()))
    }
}

/// Sources, and what they are compiled with.
#[derive(Clone, Debug, Default)]
pub(super) struct Build {
    pub(super) sources: Vec<Source>,
    /// The places of those to compile. The others are compiled if these need them.
    pub(super) targets: Vec<PathBuf>,
    pub(super) libraries: Vec<PathBuf>,
    pub(super) sandbox: Option<Sandbox>,
}

impl Build {
    pub(super) fn select_targets(&mut self, is_wanted: impl Fn(&Source) -> bool) {
        let targets = self.sources.iter().filter(|it| is_wanted(it));
        self.targets = targets.map(Source::relative_path).collect();
    }

    /// Gives the folder of classes.
    pub(super) fn compile(&self) -> Result<PathBuf, StartError> {
        self.run(JAVAC.split(' ').map(str::to_owned).collect())
    }

    /// Runs a tool that takes javac's arguments, and gives the folder of what it made.
    pub(super) fn run(&self, tool: Vec<String>) -> Result<PathBuf, StartError> {
        let jars = Vec::from_iter(self.libraries.iter().map(|it| (it, fs::read(it).ok())));
        let mut hasher = DefaultHasher::new();
        (&tool, OPTIONS, &self.sources, &self.targets, jars).hash(&mut hasher);
        let folders = etcetera::choose_base_strategy()
            .map_err(|error| CourseError::Cache("~/.cache".into(), io::Error::other(error)))?;
        let cache = folders.cache_dir().join("isnork/course");
        let made = cache.join(format!("{:016x}", hasher.finish()));
        if made.is_dir() {
            return Ok(made);
        }
        let unwritable = |cause| CourseError::Cache(cache.clone(), cause);
        let draft = stage(&self.sources, &cache).map_err(unwritable)?;
        self.run_in(draft.path(), tool)?;
        match fs::rename(draft.path().join("classes"), &made) {
            // Another process may have got there first.
            Err(cause) if !made.is_dir() => Err(unwritable(cause).into()),
            _ => Ok(made),
        }
    }

    fn run_in(&self, draft: &Path, mut words: Vec<String>) -> Result<(), StartError> {
        let [staged, classes, log] = ["sources", "classes", "log"].map(|it| draft.join(it));
        let class_path = env::join_paths([&classes].into_iter().chain(&self.libraries))
            .map_err(|error| CourseError::Compile(error.to_string()))?;
        let (name, text) = (words[0].clone(), |it: &Path| it.display().to_string());
        for (option, path) in [
            ("-Xstdout", &*log),
            ("-d", &classes),
            ("-cp", class_path.as_ref()),
            ("-sourcepath", &staged),
            // Otherwise javac starts any plugin that it finds in the submission's jars.
            ("-processorpath", &classes),
        ] {
            words.extend([option.to_owned(), text(path)]);
        }
        words.extend(OPTIONS.split_whitespace().map(str::to_owned));
        words.extend(self.targets.iter().map(|it| text(&staged.join(it))));
        let home = Home {
            folder: None,
            sandbox: self.sandbox.clone().map(|it| it.writing(draft)),
        };
        let mut program = Program::new(words, &home)?;
        program.environment = ENVIRONMENT;
        let ended = Process::spawn(&program, Options::default())
            .map_err(not_run)?
            .finish(TIME_LIMIT);
        let mut said = match ended {
            Ok((Some(status), _)) if status.success() => return Ok(()),
            Ok((Some(_), written)) => {
                if let Some(error) = jvm::start_failure(&written.stdout) {
                    return Err(error.into());
                }
                fs::read_to_string(log).unwrap_or_default()
                    + &written.stderr.text().unwrap_or_default()
            }
            Ok((None, _)) => format!("{name} took over {} s", TIME_LIMIT.as_secs()),
            Err(error) => error.to_string(),
        };
        for source in &self.sources {
            said = said.replace(
                &text(&staged.join(source.relative_path())),
                &text(&source.origin),
            );
        }
        let lines = said
            .lines()
            .map(|line| String::from_iter(line.chars().map(printable)));
        Err(CourseError::Compile(Vec::from_iter(lines).join("\n")).into())
    }
}

/// Lays the sources out by package and in UTF-8, as javac wants them.
fn stage(sources: &[Source], cache: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(cache)?;
    let draft = tempfile::tempdir_in(cache)?;
    fs::create_dir(draft.path().join("classes"))?;
    for source in sources {
        let file = draft.path().join("sources").join(source.relative_path());
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, &source.text)?;
    }
    Ok(draft)
}
