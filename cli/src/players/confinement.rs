//! Decides which players run in a sandbox, and which files each of them may read.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use isnork_bridge::Sandbox;
use isnork_commands::Applicant;
use isnork_lab::PlayerKind;
use isnork_runs::{Candidate, Trust};
use isnork_text::spelling::{either, option, switch};

use super::PlayerArgs;
use super::exec::{folder, named_paths, working_folder};

/// Decides for each entry whether it runs in a sandbox, and if so, which paths it may read.
///
/// A confined player may read its own files, and the paths in `--allow` or in its roster entry's
/// `allow`. A folder does not count as the player's own if it contains a `private` path, another
/// entry's files, or the user's home folder.
pub fn trust(
    applicants: &[Applicant],
    args: &PlayerArgs,
    private: &[PathBuf],
) -> anyhow::Result<Vec<Trust>> {
    let entries = || applicants.iter().map(|applicant| &applicant.candidate);
    ensure!(
        args.fields.is_none() || entries().any(|entry| PlayerKind::of(&entry.strategy).is_course()),
        "{} is for {}, or for the fields of a \"course:CLASS PATH\" player",
        option("--space"),
        either(
            "a script, named with --objective COMMAND",
            "a function or a script in objective="
        )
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

        // An applicant with the same label is an earlier version of this entry, and so is no rival.
        let rivals = entries()
            .zip(&all_claims)
            .filter(|(other, _)| other.label != candidate.label)
            .flat_map(|(_, claims)| claims)
            .filter(|claim| !own_claims.contains(claim));
        let forbidden: Vec<&PathBuf> = private.iter().chain(rivals).collect();
        let mut readable = own_paths(candidate, args, &forbidden);
        readable.extend(allowed);
        verdicts.push(Trust::Confined { readable });
    }
    Ok(verdicts)
}

/// Returns whether the entry must run in a sandbox. Fails if the entry needs a sandbox that cannot be
/// provided.
fn is_to_be_confined(entry: &Candidate, args: &PlayerArgs) -> anyhow::Result<bool> {
    let is_distrusted = args.sandbox || (entry.is_submitted && !args.no_sandbox);
    if !is_distrusted {
        return Ok(false);
    }
    match PlayerKind::of(&entry.strategy) {
        // A registered strategy is a part of this program, whoever enters it.
        PlayerKind::Registered => Ok(false),
        PlayerKind::Loaded { .. } => bail!(
            "`{}` would run inside this program, where it cannot be confined; enter it as \"exec:COMMAND\", or give {} to trust it",
            entry.label,
            switch("--no-sandbox")
        ),
        PlayerKind::Exec { .. } | PlayerKind::Course { .. } => match Sandbox::new(&[]) {
            Ok(_) => Ok(true),
            Err(error) if args.sandbox => bail!("{}: {error}", switch("--sandbox")),
            Err(error) => {
                bail!(
                    "{error}; give {} to run the roster's players with your own rights",
                    switch("--no-sandbox")
                )
            }
        },
    }
}

/// Returns the absolute paths of an entry's code, which its rivals must not read. If the entry's
/// command names no path, the entry claims its whole working folder.
///
/// Symbolic links inside the working folder are not followed. The player's authors made them, and
/// could otherwise claim a rival's files.
fn claims(entry: &Candidate, args: &PlayerArgs) -> Vec<PathBuf> {
    if !PlayerKind::of(&entry.strategy).is_program() {
        return Vec::new();
    }

    let home = working_folder(entry, args);
    let named = code_paths(entry, home);
    if named.is_empty() {
        return vec![resolved(home)];
    }

    let claim = |path: &PathBuf| match path.strip_prefix(home) {
        Ok(relative) if Sandbox::is_within(path, home) => resolved(home).join(relative),
        _ => resolved(path),
    };
    named.iter().map(claim).collect()
}

/// Returns the paths that a confined player may read as its own.
///
/// Normally that is the player's working folder. A folder is not the player's own if it contains a
/// `forbidden` path. The player then gets only the files that its command names, and the folders of
/// those files that contain nothing forbidden.
fn own_paths(entry: &Candidate, args: &PlayerArgs, forbidden: &[&PathBuf]) -> Vec<PathBuf> {
    let is_own = |folder: &Path| {
        let folder = resolved(folder);
        !forbidden.iter().any(|path| path.starts_with(&folder))
    };
    let home = working_folder(entry, args);
    let named = code_paths(entry, home);

    let mut own = Vec::new();
    let claims_home = folder(entry, args).is_some() || named.is_empty();
    if claims_home && is_own(home) {
        own.push(home.to_owned());
    }

    for path in named {
        if own.iter().any(|folder| Sandbox::is_within(&path, folder)) {
            continue;
        }
        let parent_in_home = if Sandbox::is_within(&path, home) {
            path.parent()
        } else {
            None
        };

        if path.is_dir() {
            if is_own(&path) {
                own.push(path);
            }
        } else if let Some(parent) = parent_in_home
            && is_own(parent)
        {
            own.push(parent.to_owned());
        } else if !path.is_symlink() || parent_in_home.is_none() {
            // A link inside the working folder is left out, because the player's authors could
            // point it at any file.
            own.extend(inner_classes(&path));
            own.push(path);
        }
    }
    own
}

/// Returns the files and folders that an entry's command names, except for the interpreter.
/// Relative paths are resolved against the working folder `home`.
fn code_paths(entry: &Candidate, home: &Path) -> Vec<PathBuf> {
    let mut named = named_paths(PlayerKind::of(&entry.strategy), home);
    named.retain(|path| !is_interpreter(path, home));
    named
}

/// Returns whether `path` is an installed program, such as an interpreter, and not the player's code.
///
/// Such a program is in a `bin` folder that is outside the working folder `home`, or that belongs to a
/// Python virtual environment. The sandbox itself gives access to the program's installation.
fn is_interpreter(path: &Path, home: &Path) -> bool {
    let Some(bin) = path.parent().filter(|folder| folder.ends_with("bin")) else {
        return false;
    };
    let Some(installation) = bin.parent() else {
        return false;
    };
    !Sandbox::is_within(path, home) || installation.join("pyvenv.cfg").exists()
}

/// Returns the files of a Java class's inner classes, such as `Player$Cell.class` for `Player.class`.
fn inner_classes(file: &Path) -> Vec<PathBuf> {
    let prefix = format!("{}$", file.file_stem().unwrap_or_default().display());
    // The parent of a bare file name is the empty path, which cannot be listed.
    let path = Path::new(".").join(file);
    let Some(Ok(siblings)) = path.parent().map(Path::read_dir) else {
        return Vec::new();
    };

    siblings
        .flatten()
        .map(|sibling| sibling.file_name())
        .filter(|name| name.to_string_lossy().starts_with(&prefix))
        .map(|name| file.with_file_name(name))
        .collect()
}

/// Returns the absolute form of `path`, with symbolic links resolved in the part of it that exists.
fn resolved(path: &Path) -> PathBuf {
    if let Ok(canonical) = Path::new(".").join(path).canonicalize() {
        return canonical;
    }
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.to_owned(),
    }
}
