//! Players written to the course's Java interface. `java/` has that interface, and a host that
//! plays it over the protocol.

mod compiler;
mod submission;

use self::compiler::{Source, compile};
use self::submission::Submission;
use super::process::Program;
use super::{Options, Player, StartError};
use isnork_text::hint;
use std::io;
use std::path::{Path, PathBuf};

/// Without it, a JVM that finds no locale set cannot open paths beyond ASCII.
const ENVIRONMENT: &[(&str, &str)] = &[("LC_ALL", "C.UTF-8")];
/// A heap that grows only with what is alive, and only the quick compiler, since every dive's
/// classes are new. The JVM's own messages stay off stdout.
const JVM_OPTIONS: &str = "-XX:+UseSerialGC -Xms48m -Xmn24m -Xmx1g -XX:MinHeapFreeRatio=20 \
    -XX:MaxHeapFreeRatio=40 -Xss8m -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable \
    -XX:+DisplayVMOutputToStderr -Djava.awt.headless=true";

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
    NoJdk(&'static str),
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
}

/// A Java player for the course's simulator, compiled and ready to start. It needs a JDK 17.
///
/// A whole team plays in one JVM, and its classes are loaded afresh for each dive.
#[derive(Debug)]
pub struct CoursePlayer {
    name: String,
    program: Program,
    files: Vec<PathBuf>,
    /// The players beside it, if its own source was not found.
    hint: Option<String>,
}

impl CoursePlayer {
    /// What sets such a player apart from a built-in strategy's name.
    pub const PREFIX: &str = "course:";

    /// Takes `CLASS PATH`, where the path is a jar or a folder of sources or classes. A relative
    /// one starts in `folder`, which is also the player's working folder.
    ///
    /// What the class needs is compiled into the user's cache folder, unless it is there already.
    pub fn compile(class_and_path: &str, folder: Option<&Path>) -> Result<Self, StartError> {
        let working_folder = folder.map(Program::folder).transpose()?;
        let words = Player::words(class_and_path)?;
        let (class, path) = (words.split_first())
            .filter(|(class, path)| submission::is_name(class) && !path.is_empty())
            .ok_or(CourseError::Form)?;
        let submission =
            Submission::read(class, &folder.unwrap_or(Path::new("")).join(path.join(" ")))?;

        let host_sources = host_sources();
        let host = compile(&host_sources, |_| true, &[]).map_err(|error| match error {
            StartError::Course(CourseError::Compile(said)) => CourseError::OldJdk(said).into(),
            error => error,
        })?;
        let is_hosts = |source: &Source| host_sources.iter().any(|it| it.class == source.class);
        let mut sources = submission.sources;
        sources.retain(|source| !is_hosts(source));

        let (mut places, mut files, mut suggestion) = (submission.places, submission.jars, None);
        if let Some(entry) = sources.iter().find(|source| source.class == *class) {
            let libraries = [std::slice::from_ref(&host), &places].concat();
            // javac finds a class only by its file's name, which a helper class need not share.
            let classes =
                compile(&sources, |it| it.class == entry.class, &libraries).or_else(|error| {
                    compile(&sources, |it| it.package() == entry.package(), &libraries)
                        .or(Err(error))
                })?;
            let used = sources.iter().filter(|it| it.has_package_in(&classes));
            files.extend(used.map(|source| source.origin.clone()));
            places.insert(0, classes);
        } else {
            files.extend(submission.classes);
            let players = sources
                .iter()
                .filter(|it| it.text.contains("extends Player"));
            let players = Vec::from_iter(players.map(|source| source.class.as_str()));
            suggestion = (!players.is_empty()).then(|| hint(class, "players there", players));
        }

        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let words = ["java"]
            .into_iter()
            .chain(JVM_OPTIONS.split(' '))
            .map(str::to_owned);
        let main = [
            "-cp".to_owned(),
            text(&host),
            "isnork.sim.Host".to_owned(),
            class.clone(),
        ];
        Ok(Self {
            name: format!("{}{class_and_path}", Self::PREFIX),
            program: Program {
                words: words.chain(main).chain(places.iter().map(text)).collect(),
                folder: working_folder,
                environment: ENVIRONMENT,
            },
            files,
            hint: suggestion,
        })
    }

    /// The files that hold its code: the sources of each package that it uses, or else the class
    /// files; and the jars.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Starts it as a strategy named `course:CLASS PATH`, which does not promise to repeat a dive.
    pub fn start(self, options: Options) -> Result<Player, StartError> {
        // Teammates rely on the static fields that they share.
        match Player::launch(self.name, self.program, options.separate_processes(false)) {
            Ok(player) => Ok(player.unrepeatable()),
            // None of the player's own code has run yet.
            Err(StartError::Failed(failure)) if failure.has_exited => {
                let reason = failure.stderr.unwrap_or_else(|| "see above".to_owned());
                let parts = Vec::from_iter([reason].into_iter().chain(self.hint));
                Err(CourseError::Load(parts.join("; ")).into())
            }
            Err(StartError::Spawn { cause, .. }) => Err(not_run("java", cause)),
            Err(error) => Err(error),
        }
    }
}

fn not_run(program: &'static str, cause: io::Error) -> StartError {
    match cause.kind() {
        io::ErrorKind::NotFound => CourseError::NoJdk(program).into(),
        _ => StartError::Spawn {
            program: program.to_owned(),
            cause,
        },
    }
}

fn host_sources() -> Vec<Source> {
    let written = [
        ("isnork.sim.Host", include_str!("java/Host.java")),
        (
            "isnork.sim.HostedClasses",
            include_str!("java/HostedClasses.java"),
        ),
        (
            "isnork.sim.HostedDive",
            include_str!("java/HostedDive.java"),
        ),
        (
            "isnork.sim.HostedJson",
            include_str!("java/HostedJson.java"),
        ),
        (
            "isnork.sim.GameObject",
            include_str!("java/GameObject.java"),
        ),
        (
            "isnork.sim.Observation",
            include_str!("java/Observation.java"),
        ),
        ("isnork.sim.Player", include_str!("java/Player.java")),
        (
            "isnork.sim.SeaLifePrototype",
            include_str!("java/SeaLifePrototype.java"),
        ),
        (
            "isnork.sim.iSnorkMessage",
            include_str!("java/iSnorkMessage.java"),
        ),
        ("org.apache.log4j.Logger", include_str!("java/Logger.java")),
    ];
    // Players import these, and never use them.
    let stand_ins = [
        ("isnork.sim", "SeaLife", ""),
        ("isnork.sim", "GameConfig", ""),
        ("isnork.sim", "GameController", ""),
        ("isnork.sim", "GameEngine", ""),
        (
            "com.sun.xml.internal.bind.v2.runtime.unmarshaller",
            "XsiNilLoader",
            "public static class Array {}",
        ),
    ];
    let stand_ins = stand_ins.map(|(package, name, body)| {
        (
            format!("{package}.{name}"),
            format!("package {package}; public class {name} {{ {body} }}"),
        )
    });
    let all = written
        .map(|(class, text)| (class.to_owned(), text.to_owned()))
        .into_iter()
        .chain(stand_ins);
    Vec::from_iter(all.map(|(class, text)| Source {
        origin: PathBuf::from(&class),
        class,
        text,
    }))
}
