//! Which players are confined, and what counts as a player's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use isnork_bridge::Sandbox;
use isnork_commands::Applicant;
use isnork_lab::PlayerKind;
use isnork_runs::{Candidate, Trust};

use super::PlayerArgs;
use super::exec::{folder, named_paths, working_folder};

/// Decides for each entry whether it is confined, and if so, what it may read.
///
/// A confined player may read its own files and the paths that it is allowed by name. A folder does
/// not count as its own if it holds a `private` path, a rival's files, or the user's home.
pub fn trust(
    applicants: &[Applicant],
    args: &PlayerArgs,
    private: &[PathBuf],
) -> anyhow::Result<Vec<Trust>> {
    let entries = || applicants.iter().map(|applicant| &applicant.candidate);
    ensure!(
        args.fields.is_none() || entries().any(|entry| PlayerKind::of(&entry.strategy).is_course()),
        "--space is for a script, named with --objective COMMAND, or for the fields of a \"course:CLASS PATH\" player"
    );

    let all_claims: Vec<Vec<PathBuf>> = entries().map(|entry| claims(entry, args)).collect();
    let private = private.iter().cloned().chain(std::env::home_dir());
    let private: Vec<PathBuf> = private.map(|path| resolved(&path)).collect();

    let mut verdicts = Vec::new();
    for (Applicant { candidate, allowed }, own_claims) in applicants.iter().zip(&all_claims) {
        if !is_to_be_confined(candidate, args)? {
            verdicts.push(Trust::Trusted);
            continue;
        }

        let allowed = [allowed.as_slice(), &args.allow].concat();
        for path in &allowed {
            let found = Path::new(".").join(path).metadata();
            found.with_context(|| {
                format!(
                    "for `{}`: `allow` names {}",
                    candidate.label,
                    path.display()
                )
            })?;
        }

        let rivals = all_claims
            .iter()
            .flatten()
            .filter(|claim| !own_claims.contains(claim));
        let closed: Vec<&PathBuf> = private.iter().chain(rivals).collect();
        let mut readable = own_paths(candidate, args, &closed);
        readable.extend(allowed);
        verdicts.push(Trust::Confined { readable });
    }
    Ok(verdicts)
}

/// Returns whether the entry is to run in a sandbox. Fails if it should, but cannot.
fn is_to_be_confined(entry: &Candidate, args: &PlayerArgs) -> anyhow::Result<bool> {
    let is_distrusted = args.sandbox || (entry.is_submitted && !args.no_sandbox);
    if !is_distrusted {
        return Ok(false);
    }
    match PlayerKind::of(&entry.strategy) {
        // A registered strategy is a part of this program, whoever enters it.
        PlayerKind::Registered => Ok(false),
        PlayerKind::Loaded { .. } => bail!(
            "`{}` would run inside this program, where it cannot be confined; enter it as \"exec:COMMAND\", or give --no-sandbox to trust it",
            entry.label
        ),
        PlayerKind::Exec { .. } | PlayerKind::Course { .. } => match Sandbox::new(&[]) {
            Ok(_) => Ok(true),
            Err(error) if args.sandbox => bail!("--sandbox: {error}"),
            Err(error) => {
                bail!("{error}; give --no-sandbox to run the roster's players with your own rights")
            }
        },
    }
}

/// Where an entry's code is. Links within its folder are not followed, since its authors made them.
fn claims(entry: &Candidate, args: &PlayerArgs) -> Vec<PathBuf> {
    if !PlayerKind::of(&entry.strategy).is_program() {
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
    let mut named = named_paths(PlayerKind::of(&entry.strategy), home);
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
