//! Strategies whose name is `exec:COMMAND` or `course:CLASS PATH`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use isnork_bridge::{CoursePlayer, Failure, Player, StartError};
use isnork_commands::{Event, Monitor, failed};
use isnork_runs::with_imports;
use isnork_snorkeler::{Action, Briefing, Fault, Snorkeler, Strategy, Team, Values, View};

use super::PlayerArgs;

/// Whether this names a player in another process.
pub fn is_exec(name: &str) -> bool {
    name.starts_with(Player::PREFIX) || name.starts_with(CoursePlayer::PREFIX)
}

/// The files that a player's results depend on.
pub fn files(name: &str, args: &PlayerArgs) -> Vec<PathBuf> {
    if let Some(class_and_path) = name.strip_prefix(CoursePlayer::PREFIX) {
        // If it does not compile, starting it will say so.
        let compiled = CoursePlayer::compile(class_and_path, args.folder());
        return compiled.map_or_else(|_| Vec::new(), |it| it.files().to_vec());
    }
    let command = name.strip_prefix(Player::PREFIX).unwrap_or(name);
    named_files(command, args.folder().unwrap_or(Path::new("")))
}

/// The files that a command may name: by path, after `--option=`, in a list of paths, or
/// as a Java class or Python module in the working folder or a named one; and all that they import.
pub fn named_files(command: &str, home: &Path) -> Vec<PathBuf> {
    let words = Player::words(command).unwrap_or_default();
    let values = words
        .iter()
        .flat_map(|word| word.split_once('=').map(|(_, value)| value));
    let texts = words.iter().map(String::as_str).chain(values);
    let paths = texts.flat_map(|text| std::env::split_paths(text).chain([text.into()]));
    let mut paths = Vec::from_iter(paths.map(|path| home.join(path)));
    let folders = Vec::from_iter(paths.iter().filter(|path| path.is_dir()).cloned());
    for folder in folders.iter().map(PathBuf::as_path).chain([home]) {
        for module in words.iter().map(|word| word.replace('.', "/")) {
            let forms = [".class", ".py", "/__main__.py"];
            paths.extend(forms.map(|form| folder.join(format!("{module}{form}"))));
        }
    }
    with_imports(paths.into_iter().chain([home.to_owned()]))
}

/// The player with this name. Dropping it ends its processes.
pub fn strategy(
    name: &str,
    args: &PlayerArgs,
    monitor: &Monitor,
) -> anyhow::Result<Arc<dyn Strategy>> {
    Ok(Arc::new(
        start(name, args, monitor).map_err(|error| explain(name, error))?,
    ))
}

/// Like [`strategy`], but a player that fails at start-up does not keep its rivals from playing.
pub fn entrant(
    name: &str,
    args: &PlayerArgs,
    monitor: &Monitor,
) -> anyhow::Result<Arc<dyn Strategy>> {
    match start(name, args, monitor) {
        Ok(player) => Ok(Arc::new(player)),
        Err(StartError::Failed(failure)) => {
            let place = args
                .folder()
                .map_or(String::new(), |it| format!(" in {}", it.display()));
            monitor.warn(format_args!(
                "{name}{place} fails every dive, since {failure}"
            ));
            Ok(Arc::new(NonStarter {
                name: name.to_owned(),
                failure,
            }))
        }
        Err(error) => Err(explain(name, error)),
    }
}

pub(super) fn start(
    name: &str,
    args: &PlayerArgs,
    monitor: &Monitor,
) -> Result<Player, StartError> {
    if let Some(class_and_path) = name.strip_prefix(CoursePlayer::PREFIX) {
        static CAVEAT: Once = Once::new();
        let player = CoursePlayer::compile(class_and_path, args.folder())?.start(args.options())?;
        CAVEAT.call_once(|| {
            monitor.send(Event::Note(
                "The course's players were written for --rules classic, and often cannot repeat a \
                 dive from its seed. Their runs resume all the same."
                    .into(),
            ));
        });
        return Ok(player);
    }
    let command = name.strip_prefix(Player::PREFIX).unwrap_or(name);
    match args.folder() {
        Some(folder) => Player::start_in(command, folder, args.options()),
        None => Player::start(command, args.options()),
    }
}

/// A command that cannot be run is bad input; a program that runs and fails is a failed run.
pub(super) fn explain(name: &str, error: StartError) -> anyhow::Error {
    match error {
        StartError::Failed(failure) => {
            failed(anyhow::anyhow!("{name} failed at start-up: {failure}"))
        }
        error if error.is_shortage() => failed(anyhow::anyhow!("{name}: {error}")),
        error => anyhow::anyhow!("{name}: {error}"),
    }
}

/// Fails each dive at once, as the player did when it was started.
#[derive(Clone)]
struct NonStarter {
    name: String,
    failure: Failure,
}

impl Strategy for NonStarter {
    fn name(&self) -> &str {
        &self.name
    }

    fn team(&self, _: &Briefing, _: &Values) -> Team {
        let non_starter = self.clone();
        Team::new(move |_| non_starter.clone())
    }
}

impl Snorkeler for NonStarter {
    fn act(&mut self, _: &View) -> Result<Action, Fault> {
        Err(self.failure.clone().into())
    }
}
