//! Runs players that were written for the Java simulator of Columbia's course.
//!
//! The folder `java/` holds a replacement for that simulator's interface, and a Java host that
//! translates between the interface and the protocol. The host and the player's sources are compiled
//! on demand, and the host then runs as an ordinary [`Player`].

mod compiler;
mod error;
mod fields;
pub(super) mod jvm;
mod simulator;
mod submission;

pub use self::error::CourseError;

use self::compiler::{Build, Source};
use self::fields::Fields;
use self::submission::Submission;
use super::player::PlayerKind;
use super::program::Program;
use super::{Home, Options, Player, StartError};
use isnork_parameters::Space;
use isnork_text::hint;
use std::path::{Path, PathBuf};

/// A Java player for the course's simulator that has been compiled and is ready to start.
///
/// It needs a JDK, version 17 or later. A whole team plays in one JVM, which loads the player's
/// classes afresh for each dive.
#[derive(Debug)]
pub struct CoursePlayer {
    /// The strategy's name, `course:CLASS PATH`.
    name: String,
    /// The full name of the class that extends `isnork.sim.Player`.
    class: String,
    home: Home,
    /// How the player is compiled. The first library is the simulator, and the other libraries are
    /// the submission's folders and jars.
    build: Build,
    /// The folder of the compiled sources, or `None` if the player's class came without its source.
    classes: Option<PathBuf>,
    /// The folder of the classes that [`Self::vary`] compiled, in which the tuned fields take each
    /// dive's parameter values. It is `None` until that method has been called.
    tunable_classes: Option<PathBuf>,
    files: Vec<PathBuf>,
    /// The fields that are being tuned. The space is empty until [`Self::vary`] is called.
    parameters: Space,
}

impl CoursePlayer {
    /// The prefix that marks a strategy's name as a course player, as in
    /// `course:isnork.g1.MyPlayer src`.
    pub const PREFIX: &str = "course:";

    /// Splits the text `CLASS PATH` into the class name and the path. A relative path is resolved
    /// against `folder`, if one is given.
    pub fn locate(
        class_and_path: &str,
        folder: Option<&Path>,
    ) -> Result<(String, PathBuf), StartError> {
        let words = Player::words(class_and_path)?;
        let Some((class, path_words)) = words.split_first() else {
            return Err(CourseError::Form.into());
        };
        if path_words.is_empty() || !submission::is_qualified_name(class) {
            return Err(CourseError::Form.into());
        }

        // A path that contains spaces works without quotes.
        let path = folder.unwrap_or(Path::new("")).join(path_words.join(" "));
        Ok((class.clone(), path))
    }

    /// Returns the full name of the class in the Java source `file`, whose contents are `text`.
    /// Returns `None` if the file's name cannot be the name of a class, as with `Diver copy.java`.
    pub fn class_of_source(file: &Path, text: &str) -> Option<String> {
        submission::class_of_source(file, text)
    }

    /// Returns the source file or class file of the class in `CLASS PATH`, or else the first jar at
    /// that path. Nothing is compiled, so this also works for a player with compile errors.
    pub fn chosen_file(class_and_path: &str, home: &Home) -> Option<PathBuf> {
        let (class, path) = Self::locate(class_and_path, home.folder.as_deref()).ok()?;
        let submission = Submission::read(&class, &path, home.sandbox.as_ref()).ok()?;
        let file = submission
            .main_file
            .or(submission.jars.into_iter().next())?;
        // Collecting the components drops the `.` of a path such as `team/./Diver.java`.
        Some(file.components().collect())
    }

    /// Compiles the player that `CLASS PATH` names. The path is a jar, or a folder that contains
    /// sources, classes or jars.
    ///
    /// Only the code that the class needs is compiled. The result is cached in the user's cache
    /// folder. None of the player's code runs.
    pub fn compile(class_and_path: &str, home: &Home) -> Result<Self, StartError> {
        let (class, path) = Self::locate(class_and_path, home.folder.as_deref())?;
        let submission = Submission::read(&class, &path, home.sandbox.as_ref())?;

        // A submission often includes the course's own simulator, which ours replaces.
        let simulator_sources = simulator::sources();
        let mut sources = submission.sources;
        sources.retain(|source| {
            simulator_sources
                .iter()
                .all(|own| own.class != source.class)
        });
        let simulator = [simulator::compile(simulator_sources)?];

        let mut build = Build {
            sources,
            targets: Vec::new(),
            libraries: [&simulator, submission.class_path.as_slice()].concat(),
            sandbox: home
                .sandbox
                .clone()
                .map(|sandbox| sandbox.with_readable(&simulator)),
        };

        let mut files = submission.jars;
        let mut classes = None;
        let main_source = build.sources.iter().find(|source| source.class == class);
        if let Some(main_source) = main_source.cloned() {
            let compiled = compile_main_class(&mut build, &main_source)?;
            for source in &build.sources {
                if source.has_package_in(&compiled) {
                    files.push(source.origin.clone());
                }
            }
            classes = Some(compiled);
        } else {
            files.extend(submission.class_files);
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

    /// Returns the files that hold the player's code.
    ///
    /// These are the submission's jars, and the sources of every package that the player uses. A
    /// player without sources has its class files in their place.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Returns a suggested parameter for each number or boolean field that can be tuned.
    ///
    /// A number's bounds run from half its value to twice its value. A field that the player changes
    /// or never reads is probably not a setting, so its parameter is marked as
    /// [minor](isnork_parameters::Parameter::minor).
    pub fn fields(&self) -> Result<Space, StartError> {
        let Some(classes) = &self.classes else {
            return Ok(Space::empty());
        };
        Ok(Fields::find(&self.build, classes)?.suggestions()?)
    }

    /// Turns the fields that `space` names into the player's parameters. Their defaults are the
    /// values in the source.
    ///
    /// This compiles a copy of the sources in which those fields take each dive's values. A field is
    /// refused with [`CourseError::Field`] if that would change what the program means.
    pub fn vary(&mut self, space: &Space) -> Result<(), StartError> {
        let Some(classes) = &self.classes else {
            let reason = "its fields can be tuned only from its sources";
            return Err(CourseError::NoField(reason.to_owned()).into());
        };

        let fields = Fields::find(&self.build, classes)?;
        let (parameters, tunable_classes) = fields.make_tunable(space)?;
        self.parameters = parameters;
        self.tunable_classes = Some(tunable_classes);
        Ok(())
    }

    /// Starts the player as a strategy with the name `course:CLASS PATH`.
    ///
    /// The player's random generators are seeded from the dive. The strategy still does not promise
    /// that the same seed gives the same dive, because the player may race threads or watch the clock.
    pub fn start(self, options: Options) -> Result<Player, StartError> {
        let program = self.host_program()?;
        // Teammates must share a process, since they rely on the static fields that they share.
        let options = options.separate_processes(false);
        let kind = PlayerKind::Course {
            parameters: self.parameters.clone(),
        };

        match Player::launch(self.name.clone(), program, options, kind) {
            Ok(player) => Ok(player),
            // None of the player's code has run yet, so the host exited because it could not load
            // the class. The host has written the reason to stderr.
            Err(StartError::Failed(failure)) if failure.has_exited => {
                let reason = failure.stderr.unwrap_or_else(|| "see above".to_owned());
                Err(self.load_error(reason).into())
            }
            Err(error) => Err(jvm::explain_missing_jdk(error)),
        }
    }

    /// Returns the program that runs `Host.java`, which documents its arguments.
    fn host_program(&self) -> Result<Program, StartError> {
        let parameter_names: Vec<&str> = self
            .parameters
            .parameters()
            .iter()
            .map(|parameter| parameter.name.as_str())
            .collect();
        let tunable_classes = self.tunable_classes.clone().unwrap_or_default();
        let class_path = self.classes.iter().chain(&self.build.libraries[1..]);

        let mut words = jvm::command(&self.build.libraries[0], "Host", jvm::HOST_OPTIONS);
        words.push(self.class.clone());
        words.push(parameter_names.join(","));
        words.push(tunable_classes.display().to_string());
        words.extend(class_path.map(|path| path.display().to_string()));

        let home = Home {
            folder: self.home.folder.clone(),
            label: self.home.label.clone(),
            sandbox: self.build.sandbox.clone().map(|sandbox| {
                sandbox
                    .with_readable(self.classes.as_slice())
                    .with_readable(self.tunable_classes.as_slice())
            }),
        };
        let mut program = Program::new(words, &home)?;
        program.environment = jvm::ENVIRONMENT;
        program.is_course_host = true;
        Ok(program)
    }

    /// Returns the error for a player's class that cannot be loaded. If no source was found for the
    /// class, its name may be misspelt, so the error suggests the submission's classes that extend
    /// `Player`.
    fn load_error(&self, mut reason: String) -> CourseError {
        let players: Vec<&str> = self
            .build
            .sources
            .iter()
            .filter(|source| source.text.contains("extends Player"))
            .map(|source| source.class.as_str())
            .collect();
        if self.classes.is_none() && !players.is_empty() {
            reason += &format!("; {}", hint(&self.class, "players there", players));
        }
        CourseError::Load(reason)
    }
}

/// Compiles the player's class and all that it needs, and returns the folder of the classes.
///
/// javac looks for a class only in the file of the same name, but a helper class can be in any file
/// of its package. So if compiling the one file fails, the whole package is tried. If that fails
/// too, the first error is returned.
fn compile_main_class(build: &mut Build, main_source: &Source) -> Result<PathBuf, StartError> {
    build.select_targets(|source| source.class == main_source.class);
    let first_error = match build.compile() {
        Ok(classes) => return Ok(classes),
        Err(error) => error,
    };

    build.select_targets(|source| source.package() == main_source.package());
    build.compile().map_err(|_| first_error)
}
