//! Players written to the course's Java interface. `java/` has that interface, and a host that
//! plays it over the protocol.

mod compiler;
mod fields;
pub(super) mod jvm;
mod simulator;
mod submission;

use self::compiler::{Build, Source};
use self::fields::Fields;
use self::submission::Submission;
use super::program::Program;
use super::{Home, Options, Player, StartError};
use isnork_parameters::Space;
use isnork_text::hint;
use std::io;
use std::path::{Path, PathBuf};

/// Without it, a JVM that finds no locale set cannot open paths beyond ASCII.
const ENVIRONMENT: &[(&str, &str)] = &[("LC_ALL", "C.UTF-8")];
/// A heap that grows only with what is alive, and only the quick compiler, since every dive's
/// classes are new. The JVM's own messages stay off stdout. Java 6's sort takes any comparator.
const JAVA: &str = "java -XX:+UseSerialGC -Xms48m -Xmn24m -Xmx1g -XX:MinHeapFreeRatio=20 \
    -XX:MaxHeapFreeRatio=40 -Xss8m -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable \
    -XX:-PrintWarnings -Djava.awt.headless=true -Djava.util.Arrays.useLegacyMergeSort=true";

/// Why a [`CoursePlayer`] cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CourseError {
    /// The class or the path is left out, or the class has no valid name.
    #[error(
        "give a class and then a folder or jar, in quotes together, as in \"course:isnork.g1.MyPlayer src\""
    )]
    Form,
    /// The path cannot be read, or a file in it.
    #[error("cannot read `{}`: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// The path is a file, but no jar.
    #[error("`{}` is neither a folder nor a jar; give the folder that holds the player", .0.display())]
    NoFolder(PathBuf),
    /// This program of the JDK is not on the `PATH`.
    #[error("`{0}` is not on the PATH; the course's players need a JDK, version 17 or later")]
    NoJdk(String),
    /// A JVM failed before it ran any code, usually for lack of threads or memory. The string holds
    /// the JVM's own message.
    #[error("this machine cannot start a JVM, which says: {0}")]
    NoJvm(String),
    /// Compiled classes cannot be stored.
    #[error("cannot write to the cache `{}`: {}", .0.display(), .1)]
    Cache(PathBuf, io::Error),
    /// The JDK cannot compile the host, and says this.
    #[error("the course's players need a JDK, version 17 or later, and this one says:\n{0}")]
    OldJdk(String),
    /// The sources have these errors.
    #[error("it does not compile:\n{0}")]
    Compile(String),
    /// The class is missing or is no player, for this reason.
    #[error("its class cannot be loaded: {0}")]
    Load(String),
    /// The class is in both of these files.
    #[error("its class is in both `{}` and `{}`; remove one, or give the folder of the one to play", .0.display(), .1.display())]
    Twice(PathBuf, PathBuf),
    /// The sandbox keeps the player from this path.
    #[error("`{}` is not a folder of its own, so it may not read it; give it one, or add `allow = [\"PATH\"]` to its roster entry", .0.display())]
    Denied(PathBuf),
    /// A field cannot be a parameter, for this reason.
    #[error("{0}")]
    Field(String),
    /// The space names none of its fields.
    #[error("{0}")]
    NoField(String),
}

/// A Java player for the course's simulator, compiled and ready to start. It needs a JDK 17.
///
/// A whole team plays in one JVM, and its classes are loaded afresh for each dive.
#[derive(Debug)]
pub struct CoursePlayer {
    name: String,
    class: String,
    home: Home,
    /// Its first library is the simulator, and the rest are the submission's.
    build: Build,
    /// What its sources were compiled into, if it has any.
    classes: Option<PathBuf>,
    /// The folder of the classes that read their fields from `parameters`, after [`Self::vary`].
    tunable_classes: Option<PathBuf>,
    files: Vec<PathBuf>,
    parameters: Space,
}

impl CoursePlayer {
    /// What sets such a player apart from a built-in strategy's name.
    pub const PREFIX: &str = "course:";

    /// Splits `CLASS PATH`. A relative path starts in `folder`.
    pub fn locate(
        class_and_path: &str,
        folder: Option<&Path>,
    ) -> Result<(String, PathBuf), StartError> {
        let words = Player::words(class_and_path)?;
        let (class, path) = (words.split_first())
            .filter(|(class, path)| submission::is_name(class) && !path.is_empty())
            .ok_or(CourseError::Form)?;
        Ok((
            class.clone(),
            folder.unwrap_or(Path::new("")).join(path.join(" ")),
        ))
    }

    /// The source, class file or jar that holds the class, whether or not it compiles.
    pub fn chosen_file(class_and_path: &str, home: &Home) -> Option<PathBuf> {
        let (class, path) = Self::locate(class_and_path, home.folder.as_deref()).ok()?;
        let submission = Submission::read(&class, &path, home.sandbox.as_ref()).ok()?;
        submission.entry.or(submission.jars.into_iter().next())
    }

    /// Takes `CLASS PATH`, where the path is a jar or a folder of sources or classes.
    ///
    /// What the class needs is compiled into the user's cache folder, unless it is there already.
    /// None of its code runs.
    pub fn compile(class_and_path: &str, home: &Home) -> Result<Self, StartError> {
        let (class, path) = Self::locate(class_and_path, home.folder.as_deref())?;
        let submission = Submission::read(&class, &path, home.sandbox.as_ref())?;
        let mut simulator = Build {
            sources: simulator::sources(),
            ..Build::default()
        };
        simulator.select_targets(|_| true);
        let host = [simulator.compile().map_err(|error| match error {
            StartError::Course(CourseError::Compile(said)) => CourseError::OldJdk(said).into(),
            error => error,
        })?];
        let mut build = Build {
            sources: submission.sources,
            targets: Vec::new(),
            libraries: [&host, &submission.places[..]].concat(),
            sandbox: home.sandbox.clone().map(|it| it.reading(&host)),
        };
        (build.sources)
            .retain(|source| simulator.sources.iter().all(|it| it.class != source.class));

        let (mut files, mut classes) = (submission.jars, None);
        if let Some(entry) = build.sources.iter().find(|it| it.class == class).cloned() {
            build.select_targets(|it| it.class == class);
            // javac finds a class only by its file's name, which a helper class need not share.
            let compiled = build.compile().or_else(|error| {
                build.select_targets(|it| it.package() == entry.package());
                build.compile().or(Err(error))
            })?;
            let used = (build.sources.iter()).filter(|it| it.has_package_in(&compiled));
            files.extend(used.map(|source| source.origin.clone()));
            classes = Some(compiled);
        } else {
            files.extend(submission.classes);
        }
        Ok(Self {
            name: format!("{}{class_and_path}", Self::PREFIX),
            class,
            home: home.clone(),
            build,
            classes,
            tunable_classes: None,
            files,
            parameters: Space::empty(),
        })
    }

    /// The files that hold its code: the sources of each package that it uses, or else the class
    /// files; and the jars.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Its numbers and switches that are fields with a literal value, with bounds round that. Those
    /// that look like state, and not like settings, are [minor](isnork_parameters::Parameter::minor).
    pub fn fields(&self) -> Result<Space, StartError> {
        let Some(classes) = &self.classes else {
            return Ok(Space::empty());
        };
        Ok(Fields::find(&self.build, classes)?.suggestions()?)
    }

    /// Makes the fields that `space` names its parameters, with the source's values as defaults. It
    /// compiles a copy of the sources in which they are read anew for each dive.
    pub fn vary(&mut self, space: &Space) -> Result<(), StartError> {
        let no_source =
            || CourseError::NoField("its fields can be tuned only from its sources".into());
        let fields = Fields::find(&self.build, self.classes.as_ref().ok_or_else(no_source)?)?;
        let (parameters, classes) = fields.make_tunable(space)?;
        (self.parameters, self.tunable_classes) = (parameters, Some(classes));
        Ok(())
    }

    /// Starts it as a strategy named `course:CLASS PATH`, which does not promise to repeat a dive.
    pub fn start(mut self, options: Options) -> Result<Player, StartError> {
        let names = Vec::from_iter(self.parameters.parameters().iter().map(|it| &*it.name));
        let mut words = java_command(&self.build.libraries[0], "Host");
        words.extend([self.class.clone(), names.join(",")]);
        let tunable = self.tunable_classes.clone().unwrap_or_default();
        words.push(tunable.display().to_string());
        let places = self.classes.iter().chain(&self.build.libraries[1..]);
        words.extend(places.map(|it| it.display().to_string()));
        self.home.sandbox = self.build.sandbox.map(|sandbox| {
            sandbox
                .reading(self.classes.as_slice())
                .reading(self.tunable_classes.as_slice())
        });
        let mut program = Program::new(words, &self.home)?;
        program.environment = ENVIRONMENT;
        program.is_course_host = true;
        // Teammates rely on the static fields that they share.
        let options = options.separate_processes(false);
        match Player::launch(self.name, program, options, Some(self.parameters)) {
            // None of the player's own code has run yet.
            Err(StartError::Failed(failure)) if failure.has_exited => {
                let mut reason = failure.stderr.unwrap_or_else(|| "see above".to_owned());
                let is_player = |it: &&Source| it.text.contains("extends Player");
                let players = self.build.sources.iter().filter(is_player);
                let players = Vec::from_iter(players.map(|source| source.class.as_str()));
                if self.classes.is_none() && !players.is_empty() {
                    reason += &format!("; {}", hint(&self.class, "players there", players));
                }
                Err(CourseError::Load(reason).into())
            }
            started => started.map_err(not_run),
        }
    }
}

/// The words that run one of the simulator's classes.
fn java_command(simulator: &Path, main: &str) -> Vec<String> {
    let mut words = Vec::from_iter(JAVA.split_whitespace().map(str::to_owned));
    let (path, main) = (
        simulator.display().to_string(),
        format!("isnork.sim.{main}"),
    );
    words.extend(["-cp".to_owned(), path, main]);
    words
}

fn not_run(error: StartError) -> StartError {
    match error {
        StartError::Spawn { program, cause } if cause.kind() == io::ErrorKind::NotFound => {
            CourseError::NoJdk(program).into()
        }
        other => other,
    }
}
