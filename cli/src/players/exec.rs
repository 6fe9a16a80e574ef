//! Starts the players whose name is `exec:COMMAND` or `course:CLASS PATH`, and finds their files.

use std::path::{Path, PathBuf};
use std::sync::Once;

use isnork_bridge::{CourseError, CoursePlayer, Home, Player, Sandbox, StartError};
use isnork_commands::{Applicant, Event, Monitor, Purpose, Unplayable, failed};
use isnork_lab::PlayerKind;
use isnork_runs::{Trust, with_imports};
use isnork_snorkeler::Values;
use isnork_text::spelling;
use isnork_tournament::{Candidate, shell_quote};

use super::{PlayerArgs, trust};

/// Returns an entry for the strategy `name`, for a command that uses one strategy by itself, such
/// as `dive`. The entry is marked as confined if the options ask for a sandbox.
pub fn sole_entry(name: &str, args: &PlayerArgs) -> anyhow::Result<Candidate> {
    let applicant = Applicant {
        candidate: Candidate::new(name, Values::default()),
        allowed: Vec::new(),
    };
    let mut verdicts = trust(std::slice::from_ref(&applicant), args, &[])?;

    let mut entry = applicant.candidate;
    entry.trust = verdicts.remove(0);
    Ok(entry)
}

/// Returns the working folder that was set for the entry, or else the value of `--player-folder`.
pub(super) fn folder<'a>(entry: &'a Candidate, args: &'a PlayerArgs) -> Option<&'a Path> {
    entry.folder.as_deref().or(args.folder())
}

/// Returns the folder in which an entry's relative paths start. The empty path means the current folder.
pub(super) fn working_folder<'a>(entry: &'a Candidate, args: &'a PlayerArgs) -> &'a Path {
    folder(entry, args).unwrap_or(Path::new(""))
}

/// Returns the folder in which an entry's program runs, and its sandbox if the entry is confined.
fn home(entry: &Candidate, args: &PlayerArgs) -> Result<Home, StartError> {
    let sandbox = match &entry.trust {
        Trust::Trusted => None,
        Trust::Confined { readable } => Some(Sandbox::new(readable)?),
    };
    Ok(Home {
        folder: folder(entry, args).map(Path::to_owned),
        sandbox,
        label: Some(entry.label.clone()),
    })
}

/// Returns the `--player-folder`, `--sandbox`, `--allow` and `--space` options that a printed
/// command needs in order to run this entry in the same way. These options hold paths of this
/// machine, so handouts leave them out.
pub fn local_options(entry: &Candidate, args: &PlayerArgs) -> Vec<String> {
    let option = |name: &str, path: &Path| {
        let path = if path.as_os_str().is_empty() {
            Path::new(".")
        } else {
            path
        };
        format!("{name} {}", shell_quote(&path.to_string_lossy()))
    };

    let mut words = Vec::new();
    let folder = folder(entry, args);
    if let Some(folder) = folder {
        words.push(option("--player-folder", folder));
    }

    if let Trust::Confined { readable } = &entry.trust {
        words.push("--sandbox".to_owned());
        for path in readable {
            if Some(path.as_path()) != folder {
                words.push(option("--allow", path));
            }
        }
    }

    // Only a parameter that stands for a Java field has an origin.
    let has_fields = entry
        .values
        .iter()
        .any(|(parameter, _)| parameter.origin.is_some());
    if has_fields && let Some(fields) = &args.fields {
        words.push(option("--space", &fields.file));
    }
    words
}

/// Returns the code and data files of the entry's `exec:` or `course:` player, which its results
/// depend on. The list is empty for any other kind of strategy.
pub fn files(entry: &Candidate, args: &PlayerArgs) -> Vec<PathBuf> {
    match PlayerKind::of(&entry.strategy) {
        PlayerKind::Exec { command } => named_files(command, working_folder(entry, args)),
        PlayerKind::Course { class_and_path } => match compile(class_and_path, entry, args) {
            Ok(player) => player.files().to_vec(),
            // Starting the player will report the error.
            Err(_) => Vec::new(),
        },
        PlayerKind::Registered | PlayerKind::Loaded { .. } => Vec::new(),
    }
}

/// Returns the main file of the entry's `exec:` or `course:` player, such as its script. Returns
/// `None` for any other kind of strategy, or if the player's command names no file.
pub fn chosen_file(entry: &Candidate, args: &PlayerArgs) -> Option<PathBuf> {
    match PlayerKind::of(&entry.strategy) {
        PlayerKind::Exec { command } => {
            let paths = paths_in_command(command, working_folder(entry, args));
            // A file in `bin` is probably the interpreter, so any other file comes first.
            let is_in_bin =
                |file: &PathBuf| file.parent().is_some_and(|folder| folder.ends_with("bin"));
            paths
                .into_iter()
                .filter(|path| path.is_file())
                .min_by_key(is_in_bin)
        }
        PlayerKind::Course { class_and_path } => {
            CoursePlayer::chosen_file(class_and_path, &home(entry, args).ok()?)
        }
        PlayerKind::Registered | PlayerKind::Loaded { .. } => None,
    }
}

/// Returns the files that `command` appears to refer to, and the files that those import. Relative
/// paths are resolved against the working folder `home`.
pub fn named_files(command: &str, home: &Path) -> Vec<PathBuf> {
    let mut paths = paths_in_command(command, home);
    paths.push(home.to_owned());
    with_imports(paths)
}

/// Returns the files and folders that an `exec:COMMAND` or `course:CLASS PATH` strategy name refers
/// to. Relative paths are resolved against the working folder `home`.
pub(super) fn named_paths(kind: PlayerKind, home: &Path) -> Vec<PathBuf> {
    match kind {
        PlayerKind::Exec { command } => paths_in_command(command, home),
        PlayerKind::Course { class_and_path } => {
            let located = CoursePlayer::locate(class_and_path, Some(home));
            located.into_iter().map(|(_, path)| path).collect()
        }
        PlayerKind::Registered | PlayerKind::Loaded { .. } => Vec::new(),
    }
}

/// Returns the existing files and folders that a command may refer to.
///
/// A word counts if it is a path, a list of paths, or has either of those after `--option=`. A word
/// also counts if it names a Java class or a Python module, in the working folder `home` or in another
/// folder that the command names.
fn paths_in_command(command: &str, home: &Path) -> Vec<PathBuf> {
    let words = Player::words(command).unwrap_or_default();
    let option_values = words
        .iter()
        .filter_map(|word| word.split_once('='))
        .map(|(_, value)| value);

    let mut paths = Vec::new();
    for text in words.iter().map(String::as_str).chain(option_values) {
        paths.extend(std::env::split_paths(text).map(|path| home.join(path)));
        paths.push(home.join(text));
    }

    // A word such as `team.player` may be a class or a module in any of these folders.
    let mut folders: Vec<PathBuf> = paths.iter().filter(|path| path.is_dir()).cloned().collect();
    folders.push(home.to_owned());
    for folder in &folders {
        for word in &words {
            let module = word.replace('.', "/");
            for suffix in [".class", ".py", "/__main__.py"] {
                paths.push(folder.join(format!("{module}{suffix}")));
            }
        }
    }

    paths.retain(|path| path.exists());
    paths.dedup();
    paths
}

/// Compiles the course player at `class_and_path`, in the entry's folder and sandbox.
pub fn compile(
    class_and_path: &str,
    entry: &Candidate,
    args: &PlayerArgs,
) -> Result<CoursePlayer, StartError> {
    CoursePlayer::compile(class_and_path, &home(entry, args)?)
}

/// Starts the entry's program. Dropping the player ends its processes.
///
/// # Panics
///
/// If the entry is [no program](PlayerKind::is_program).
pub fn start(
    entry: &Candidate,
    args: &PlayerArgs,
    purpose: Purpose,
    monitor: &Monitor,
) -> Result<Player, StartError> {
    match PlayerKind::of(&entry.strategy) {
        PlayerKind::Exec { command } => {
            Player::start_in(command, &home(entry, args)?, args.options())
        }
        PlayerKind::Course { class_and_path } => {
            let player = compile(class_and_path, entry, args)?;
            start_course_player(player, entry, args, purpose, monitor)
        }
        PlayerKind::Registered | PlayerKind::Loaded { .. } => {
            unreachable!("`{}` is no program", entry.strategy)
        }
    }
}

/// Starts a compiled `course:` player. The Java fields that `--space` declares become its
/// parameters.
fn start_course_player(
    mut player: CoursePlayer,
    entry: &Candidate,
    args: &PlayerArgs,
    purpose: Purpose,
    monitor: &Monitor,
) -> Result<Player, StartError> {
    if let Some(fields) = &args.fields {
        match player.vary(&fields.space) {
            Err(StartError::Course(CourseError::NoField(why))) if purpose == Purpose::Compare => {
                monitor.warn(format!(
                    "{} is not applied to `{}`: {why}",
                    spelling::option("--space"),
                    entry.label
                ));
            }
            varied => varied?,
        }
    }
    let player = player.start(args.options())?;

    static CAVEAT: Once = Once::new();
    CAVEAT.call_once(|| {
        monitor.send(Event::Note(format!(
            "The course's players were written for {}.",
            spelling::with_text("--rules", "classic")
        )));
    });
    Ok(player)
}

/// Converts an error from starting a player into a failed run, an unplayable entry or bad input. An
/// entry "has rivals" if `purpose` is `Purpose::Compare`.
///
/// - A fault of the machine, such as a missing sandbox or a lack of memory, fails the run.
/// - If the entry has rivals, a program that fails at start-up is only [`Unplayable`], so the rivals
///   play on. The same holds for a roster's entry whose command cannot be run at all.
/// - Without rivals, a program that fails at start-up fails the run.
/// - Any other command that cannot be run is bad input.
pub fn explain(entry: &Candidate, purpose: Purpose, error: StartError) -> anyhow::Error {
    let name = &entry.strategy;
    let has_rivals = purpose == Purpose::Compare;
    match error {
        StartError::NoSandbox(_) | StartError::Course(CourseError::Cache(..)) => {
            failed(anyhow::anyhow!("{name}: {error}"))
        }
        _ if error.is_shortage() => failed(anyhow::anyhow!("{name}: {error}")),
        StartError::Failed(_) if has_rivals => Unplayable(error.to_string()).into(),
        _ if has_rivals && entry.is_submitted => Unplayable(error.to_string()).into(),
        StartError::Failed(_) => failed(anyhow::anyhow!("{name} failed at start-up: {error}")),
        _ => anyhow::anyhow!("{name}: {error}"),
    }
}

/// Starts the entry's program for a command that uses only this one player. A failure at start-up
/// therefore fails the command, instead of marking the entry as unplayable.
pub fn start_alone(
    entry: &Candidate,
    args: &PlayerArgs,
    monitor: &Monitor,
) -> anyhow::Result<Player> {
    start(entry, args, Purpose::Tune, monitor).map_err(|error| explain(entry, Purpose::Tune, error))
}

#[test]
fn the_names_that_the_bridge_gives_its_players_parse_as_programs() {
    let exec = format!("{}./run", Player::PREFIX);
    assert_eq!(PlayerKind::of(&exec), PlayerKind::Exec { command: "./run" });

    let course = format!("{}Mine src", CoursePlayer::PREFIX);
    assert_eq!(
        PlayerKind::of(&course),
        PlayerKind::Course {
            class_and_path: "Mine src"
        }
    );
}
