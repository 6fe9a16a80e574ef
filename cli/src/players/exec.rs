//! Strategies whose name is `exec:COMMAND` or `course:CLASS PATH`.

use std::path::{Path, PathBuf};
use std::sync::Once;

use isnork_bridge::{CourseError, CoursePlayer, Home, Player, Sandbox, StartError};
use isnork_commands::{Event, Monitor, Purpose, Unplayable, failed};
use isnork_runs::with_imports;
use isnork_snorkeler::Values;
use isnork_tournament::{Candidate, shell_quote};

use super::{PlayerArgs, admit};

/// Whether this names a player in another process.
pub fn is_exec(name: &str) -> bool {
    name.starts_with(Player::PREFIX) || name.starts_with(CoursePlayer::PREFIX)
}

/// The entry for a strategy that plays alone.
pub fn alone(name: &str, args: &PlayerArgs) -> anyhow::Result<Candidate> {
    let mut entry = Candidate::new(name, Values::default());
    admit(std::slice::from_mut(&mut entry), args, &[])?;
    Ok(entry)
}

pub(super) fn folder<'a>(entry: &'a Candidate, args: &'a PlayerArgs) -> Option<&'a Path> {
    entry.folder.as_deref().or(args.folder())
}

/// Where its relative paths start.
pub(super) fn working_folder<'a>(entry: &'a Candidate, args: &'a PlayerArgs) -> &'a Path {
    folder(entry, args).unwrap_or(Path::new(""))
}

fn home(entry: &Candidate, args: &PlayerArgs) -> Result<Home, StartError> {
    Ok(Home {
        folder: folder(entry, args).map(Path::to_owned),
        sandbox: entry.readable.as_deref().map(Sandbox::new).transpose()?,
    })
}

/// The options that give another command the same folder, sandbox and fields.
pub fn local_words(entry: &Candidate, args: &PlayerArgs) -> Vec<String> {
    let option = |name: &str, path: &Path| {
        let path = if path.as_os_str().is_empty() {
            Path::new(".")
        } else {
            path
        };
        format!("{name} {}", shell_quote(&path.to_string_lossy()))
    };
    let folder = folder(entry, args);
    let mut words = Vec::from_iter(folder.map(|it| option("--player-folder", it)));
    if let Some(readable) = &entry.readable {
        words.push("--sandbox".to_owned());
        let more = readable.iter().filter(|it| Some(it.as_path()) != folder);
        words.extend(more.map(|it| option("--allow", it)));
    }
    let has_fields = entry.values.iter().any(|(it, _)| it.origin.is_some());
    words.extend(
        args.fields
            .iter()
            .filter(|_| has_fields)
            .map(|it| option("--space", &it.0)),
    );
    words
}

/// The files that a player's results depend on.
pub fn files(entry: &Candidate, args: &PlayerArgs) -> Vec<PathBuf> {
    match entry.strategy.strip_prefix(Player::PREFIX) {
        Some(command) => named_files(command, working_folder(entry, args)),
        // If it does not compile, starting it will say so.
        None => compile(entry, args).map_or_else(|_| Vec::new(), |it| it.files().to_vec()),
    }
}

/// The file at which a player's code starts.
pub fn chosen_file(entry: &Candidate, args: &PlayerArgs) -> Option<PathBuf> {
    if let Some(class_and_path) = entry.strategy.strip_prefix(CoursePlayer::PREFIX) {
        return CoursePlayer::chosen_file(class_and_path, &home(entry, args).ok()?);
    }
    let home = working_folder(entry, args);
    let mut files = named_paths(&entry.strategy, home);
    files.retain(|it| it.is_file());
    files.sort_by_key(|it| it.parent().is_some_and(|it| it.ends_with("bin")));
    files.into_iter().next()
}

/// The files that a command may name, and all that they import.
pub fn named_files(command: &str, home: &Path) -> Vec<PathBuf> {
    with_imports(
        named_paths(command, home)
            .into_iter()
            .chain([home.to_owned()]),
    )
}

/// What a strategy or a command may name: by path, after `--option=`, in a list of paths, or as a
/// Java class or Python module in the working folder or a named one.
pub(super) fn named_paths(name: &str, home: &Path) -> Vec<PathBuf> {
    if let Some(class_and_path) = name.strip_prefix(CoursePlayer::PREFIX) {
        return Vec::from_iter(CoursePlayer::locate(class_and_path, Some(home)).map(|it| it.1));
    }
    let words =
        Player::words(name.strip_prefix(Player::PREFIX).unwrap_or(name)).unwrap_or_default();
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
    paths.retain(|it| it.exists());
    paths.dedup();
    paths
}

/// The player of the course that the entry names.
pub fn compile(entry: &Candidate, args: &PlayerArgs) -> Result<CoursePlayer, StartError> {
    let class_and_path = entry.strategy.trim_start_matches(CoursePlayer::PREFIX);
    CoursePlayer::compile(class_and_path, &home(entry, args)?)
}

/// The entry's player. Dropping it ends its processes.
pub fn start(
    entry: &Candidate,
    args: &PlayerArgs,
    purpose: Purpose,
    monitor: &Monitor,
) -> Result<Player, StartError> {
    if let Some(command) = entry.strategy.strip_prefix(Player::PREFIX) {
        return Player::start_in(command, &home(entry, args)?, args.options());
    }
    let mut player = compile(entry, args)?;
    if let Some((_, space)) = &args.fields {
        match player.vary(space) {
            Err(StartError::Course(CourseError::NoField(why))) if purpose == Purpose::Compare => {
                monitor.warn(format!(
                    "--space is not applied to `{}`: {why}",
                    entry.label
                ));
            }
            varied => varied?,
        }
    }
    let player = player.start(args.options())?;
    static CAVEAT: Once = Once::new();
    CAVEAT.call_once(|| {
        monitor.send(Event::Note(
            "The course's players were written for --rules classic, and often cannot repeat a \
             dive from its seed. Their runs resume all the same."
                .into(),
        ));
    });
    Ok(player)
}

/// A command that cannot be run is bad input, and a program that runs and fails is a failed run.
/// Among rivals, neither stops the others if it is a submission's, and the second never does.
pub fn explain(entry: &Candidate, purpose: Purpose, error: StartError) -> anyhow::Error {
    let (name, has_rivals) = (&entry.strategy, purpose == Purpose::Compare);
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

/// Starts a player that has no rivals.
pub fn start_alone(
    entry: &Candidate,
    args: &PlayerArgs,
    monitor: &Monitor,
) -> anyhow::Result<Player> {
    start(entry, args, Purpose::Tune, monitor).map_err(|error| explain(entry, Purpose::Tune, error))
}
