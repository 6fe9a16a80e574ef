//! Which players are confined, and what counts as a player's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use isnork_bridge::{CoursePlayer, Sandbox};
use isnork_tournament::Candidate;

use super::PlayerArgs;
use super::exec::{folder, is_exec, named_paths, working_folder};

/// Gives each entry that is to be confined all that it may read. No folder is a player's own that
/// holds a `private` path, a rival's files, or the user's home.
pub fn admit(
    entries: &mut [Candidate],
    args: &PlayerArgs,
    private: &[PathBuf],
) -> anyhow::Result<()> {
    let is_course = |it: &Candidate| it.strategy.starts_with(CoursePlayer::PREFIX);
    ensure!(
        args.fields.is_none() || entries.iter().any(is_course),
        "--space is for a script, named with --objective COMMAND, or for the fields of a \"course:CLASS PATH\" player"
    );
    let claims = Vec::from_iter(entries.iter().map(|it| claims(it, args)));
    let private = private.iter().cloned().chain(std::env::home_dir());
    let private = Vec::from_iter(private.map(|it| resolved(&it)));
    for (entry, own) in entries.iter_mut().zip(&claims) {
        let allowed = entry.readable.take().unwrap_or_default();
        // Any other name with a colon is loaded into this process.
        if !(args.sandbox || entry.is_submitted && !args.no_sandbox)
            || !entry.strategy.contains(':')
        {
            continue;
        }
        let label = &entry.label;
        ensure!(
            is_exec(&entry.strategy),
            "`{label}` would run inside this program, where it cannot be confined; enter it as \"exec:COMMAND\", or give --no-sandbox to trust it"
        );
        Sandbox::new(&[]).map_err(|error| match args.sandbox {
            true => anyhow::anyhow!("--sandbox: {error}"),
            false => anyhow::anyhow!(
                "{error}; give --no-sandbox to run the roster's players with your own rights"
            ),
        })?;
        let allowed = [allowed, args.allow.clone()].concat();
        for path in &allowed {
            let found = Path::new(".").join(path).metadata();
            found.with_context(|| format!("for `{label}`: `allow` names {}", path.display()))?;
        }
        let rivals = claims.iter().flatten().filter(|it| !own.contains(it));
        let closed = Vec::from_iter(private.iter().chain(rivals));
        entry.readable = Some([own_paths(entry, args, &closed), allowed].concat());
    }
    Ok(())
}

/// Where an entry's code is. Links within its folder are not followed, since its authors made them.
fn claims(entry: &Candidate, args: &PlayerArgs) -> Vec<PathBuf> {
    if !is_exec(&entry.strategy) {
        return Vec::new();
    }
    let home = working_folder(entry, args);
    let claim = |path: &PathBuf| match path.strip_prefix(home) {
        Ok(rest) if Sandbox::is_within(path, home) => resolved(home).join(rest),
        _ => resolved(path),
    };
    let named = Vec::from_iter(code_paths(entry, home).iter().map(claim));
    if named.is_empty() {
        vec![resolved(home)]
    } else {
        named
    }
}

/// Its folder. If that is not its own, what its command names, with the folders of those that are.
fn own_paths(entry: &Candidate, args: &PlayerArgs, closed: &[&PathBuf]) -> Vec<PathBuf> {
    let is_own = |folder: &Path| {
        let folder = resolved(folder);
        !closed.iter().any(|it| it.starts_with(&folder))
    };
    let home = working_folder(entry, args);
    let named = code_paths(entry, home);
    let claims_home = folder(entry, args).is_some() || named.is_empty();
    let mut own = Vec::from_iter((claims_home && is_own(home)).then(|| home.to_owned()));
    for path in named {
        if own.iter().any(|it| Sandbox::is_within(&path, it)) {
            continue;
        }
        let parent = path.parent().filter(|_| Sandbox::is_within(&path, home));
        if path.is_dir() {
            own.extend(is_own(&path).then_some(path));
        } else if let Some(parent) = parent.filter(|it| is_own(it)) {
            own.push(parent.to_owned());
        } else if !path.is_symlink() || parent.is_none() {
            own.extend(inner_classes(&path).into_iter().chain([path]));
        }
    }
    own
}

/// What its command names, but for its interpreter.
fn code_paths(entry: &Candidate, home: &Path) -> Vec<PathBuf> {
    let mut named = named_paths(&entry.strategy, home);
    named.retain(|it| !is_installed(it, home));
    named
}

/// Whether it is an interpreter, which the sandbox opens with its installation.
fn is_installed(path: &Path, home: &Path) -> bool {
    let prefix = path
        .parent()
        .filter(|it| it.ends_with("bin"))
        .and_then(Path::parent);
    prefix.is_some_and(|it| !Sandbox::is_within(path, home) || it.join("pyvenv.cfg").exists())
}

/// The files such as `Player$Cell.class` beside `Player.class`.
fn inner_classes(file: &Path) -> Vec<PathBuf> {
    let start = format!("{}$", file.file_stem().unwrap_or_default().display());
    let beside = Path::new(".")
        .join(file)
        .parent()
        .and_then(|it| it.read_dir().ok());
    let names = beside
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.file_name());
    let inner = names.filter(|it| it.to_string_lossy().starts_with(&start));
    inner.map(|name| file.with_file_name(name)).collect()
}

/// The absolute path without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    Path::new(".")
        .join(path)
        .canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => resolved(parent).join(name),
            _ => path.to_owned(),
        })
}
