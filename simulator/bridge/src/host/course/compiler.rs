//! Runs `javac` on a set of sources, and caches the result in the user's cache folder.

use super::{CourseError, jvm};
use crate::host::failure::printable;
use crate::host::process::{Finished, Process};
use crate::host::program::Program;
use crate::{Home, Options, Sandbox, StartError};
use etcetera::BaseStrategy;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};
use tempfile::TempDir;

/// The compiler's command. The two options make its JVM start faster.
const JAVAC: &[&str] = &["javac", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1"];
/// The options of every compilation. They select Java 17's library on any JDK, keep line numbers for
/// stack traces, turn off warnings and annotation processors, and prefer sources to stale classes.
const JAVAC_OPTIONS: &str = "--release 17 -encoding UTF-8 -g -nowarn -Xlint:none -proc:none \
    -Xprefer:source -Xmaxerrs 5";
/// The longest that one compilation may take.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// A Java source file that has been read and decoded.
#[derive(Clone, Debug, Hash)]
pub(super) struct Source {
    /// The full name of the file's class: the package that the file declares, and the file's stem.
    pub(super) class: String,
    pub(super) text: String,
    /// The path that the file was read from. Error messages show this path.
    pub(super) origin: PathBuf,
}

impl Source {
    /// Returns the name of the file's package, which is empty for the default package.
    pub(super) fn package(&self) -> &str {
        self.class
            .rsplit_once('.')
            .map_or("", |(package, _)| package)
    }

    /// Returns the path at which javac expects the file, such as `isnork/g1/MyPlayer.java`.
    pub(super) fn relative_path(&self) -> PathBuf {
        class_file_path(&self.class, "java")
    }

    /// Returns whether any class of this file's package was compiled into the folder `classes`.
    pub(super) fn has_package_in(&self, classes: &Path) -> bool {
        let package_folder = classes.join(self.package().replace('.', "/"));
        fs::read_dir(package_folder)
            .is_ok_and(|entries| entries.flatten().any(|entry| entry.path().is_file()))
    }
}

/// Returns the relative path of a class's file: `a/b/C.java` for `a.b.C` and the extension `java`.
pub(super) fn class_file_path(class: &str, extension: &str) -> PathBuf {
    let path: PathBuf = class.split('.').collect();
    path.with_extension(extension)
}

/// The inputs of one compilation.
#[derive(Clone, Debug, Default)]
pub(super) struct Build {
    /// All the sources that javac can find.
    pub(super) sources: Vec<Source>,
    /// The relative paths of the sources that are named on javac's command line. javac compiles the
    /// rest of `sources` only where these targets need them.
    pub(super) targets: Vec<PathBuf>,
    /// The folders and jars on the class path.
    pub(super) libraries: Vec<PathBuf>,
    /// The sandbox in which javac runs, if the player is confined.
    pub(super) sandbox: Option<Sandbox>,
}

impl Build {
    /// Chooses the files to compile: sets `targets` to the sources for which `is_target` returns
    /// true.
    pub(super) fn select_targets(&mut self, is_target: impl Fn(&Source) -> bool) {
        self.targets = self
            .sources
            .iter()
            .filter(|source| is_target(source))
            .map(Source::relative_path)
            .collect();
    }

    /// Runs javac on the files in `targets`, and returns the cache folder that holds the classes.
    pub(super) fn compile(&self) -> Result<PathBuf, StartError> {
        self.run(JAVAC.iter().map(|&word| word.to_owned()).collect())
    }

    /// Runs the command `tool`, which is javac or the `HostedFields` tool, with this build's javac
    /// arguments appended. Returns the cache folder that holds the output. If the cache already has
    /// the output for the same inputs, the tool is not run.
    pub(super) fn run(&self, tool: Vec<String>) -> Result<PathBuf, StartError> {
        let cache = cache_folder()?;
        let cached = cache.join(self.cache_key(&tool));
        if cached.is_dir() {
            return Ok(cached);
        }

        // The output is moved into place only when it is complete.
        let cache_error = |cause| CourseError::Cache(cache.clone(), cause);
        let workspace = create_workspace(&self.sources, &cache).map_err(cache_error)?;
        self.run_in(workspace.path(), tool)?;
        match fs::rename(workspace.path().join("classes"), &cached) {
            // The move also fails if another process has just stored the same output, which is fine.
            Err(cause) if !cached.is_dir() => Err(cache_error(cause).into()),
            _ => Ok(cached),
        }
    }

    /// Returns the name of the cache folder for running the command `tool` on this build. The name
    /// is a hexadecimal hash of the command, the options, the sources, the targets and the
    /// libraries.
    fn cache_key(&self, tool: &[String]) -> String {
        let mut hasher = DefaultHasher::new();
        (tool, JAVAC_OPTIONS, &self.sources, &self.targets).hash(&mut hasher);
        for library in &self.libraries {
            // A jar is hashed with its contents, and a folder by its path alone.
            (library, fs::read(library).ok()).hash(&mut hasher);
        }
        format!("{:016x}", hasher.finish())
    }

    /// Runs `tool` on the sources in `workspace`. If the tool fails, the error holds its messages.
    fn run_in(&self, workspace: &Path, mut tool: Vec<String>) -> Result<(), StartError> {
        let tool_name = tool[0].clone();
        tool.extend(self.javac_arguments(workspace)?);
        let home = Home {
            folder: None,
            label: Some(tool_name.clone()),
            sandbox: self
                .sandbox
                .clone()
                .map(|sandbox| sandbox.with_writable(workspace)),
        };
        let mut program = Program::new(tool, &home)?;
        program.environment = jvm::ENVIRONMENT;

        let process =
            Process::spawn(&program, Options::default()).map_err(jvm::explain_missing_jdk)?;
        let messages = match process.finish(TIME_LIMIT) {
            Ok(Finished {
                shortage: Some(shortage),
                ..
            }) => return Err(StartError::Shortage(shortage)),
            Ok(Finished {
                status: Some(status),
                output,
                ..
            }) => {
                if status.success() {
                    return Ok(());
                }
                if let Some(error) = jvm::start_failure(&output.stdout) {
                    return Err(error.into());
                }
                let log = fs::read_to_string(workspace.join("log")).unwrap_or_default();
                log + &output.stderr.last_lines().unwrap_or_default()
            }
            Ok(_) => format!("{tool_name} took over {} s", TIME_LIMIT.as_secs()),
            Err(error) => error.to_string(),
        };
        Err(CourseError::Compile(self.for_the_user(messages, workspace)).into())
    }

    /// Returns javac's options and the paths of the targets. `HostedFields.java` relies on the
    /// arguments starting with `-Xstdout` and `-d`.
    fn javac_arguments(&self, workspace: &Path) -> Result<Vec<String>, CourseError> {
        let sources = workspace.join("sources");
        let classes = workspace.join("classes");
        let log = workspace.join("log");
        let class_path = env::join_paths([&classes].into_iter().chain(&self.libraries))
            .map_err(|error| CourseError::Compile(error.to_string()))?;

        let mut arguments = Vec::new();
        for (option, path) in [
            ("-Xstdout", log.as_path()),
            ("-d", &classes),
            ("-cp", class_path.as_ref()),
            ("-sourcepath", &sources),
            // Without this option, javac starts any plugin that it finds in the submission's jars.
            ("-processorpath", &classes),
        ] {
            arguments.push(option.to_owned());
            arguments.push(path.display().to_string());
        }
        arguments.extend(JAVAC_OPTIONS.split_whitespace().map(str::to_owned));
        for target in &self.targets {
            arguments.push(sources.join(target).display().to_string());
        }
        Ok(arguments)
    }

    /// Makes javac's messages name the user's own files instead of the copies in `workspace`, and
    /// replaces their control characters.
    fn for_the_user(&self, mut messages: String, workspace: &Path) -> String {
        for source in &self.sources {
            let copy = workspace.join("sources").join(source.relative_path());
            messages = messages.replace(
                &copy.display().to_string(),
                &source.origin.display().to_string(),
            );
        }

        let lines: Vec<String> = messages
            .lines()
            .map(|line| line.chars().map(printable).collect())
            .collect();
        lines.join("\n")
    }
}

/// Returns the folder in which compiled Java code is cached, such as `~/.cache/isnork/course`.
fn cache_folder() -> Result<PathBuf, CourseError> {
    let folders = etcetera::choose_base_strategy()
        .map_err(|error| CourseError::Cache("~/.cache".into(), io::Error::other(error)))?;
    Ok(folders.cache_dir().join("isnork/course"))
}

/// Creates a temporary folder in `cache` with two subfolders. `sources` holds a copy of each source,
/// in UTF-8 and in its package's folder. `classes` is empty, and receives the output.
fn create_workspace(sources: &[Source], cache: &Path) -> io::Result<TempDir> {
    fs::create_dir_all(cache)?;
    let workspace = tempfile::tempdir_in(cache)?;
    fs::create_dir(workspace.path().join("classes"))?;

    for source in sources {
        let file = workspace
            .path()
            .join("sources")
            .join(source.relative_path());
        if let Some(folder) = file.parent() {
            fs::create_dir_all(folder)?;
        }
        fs::write(file, &source.text)?;
    }
    Ok(workspace)
}
