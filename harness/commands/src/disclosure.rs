//! Keeps a tournament fair once its handouts have shown some of its secret seeds.
//!
//! All entries play the same seeds, so any team's handout gives away dives on which every team is
//! graded. Work that arrives after the handouts may have been fitted to those dives.

use std::path::Path;

use anyhow::bail;
use isnork_runs::SavedRun;
use isnork_text::spelling::{option, switch};
use isnork_tournament::{Secret, Standings};

use crate::entries::Entry;
use crate::invocation::Invocation;
use crate::{failed, migration};

/// Records in the run's folder that handouts are about to reveal the run's secret seeds. Does
/// nothing if the seeds are not secret. The record stays when the handouts are moved or deleted.
pub(crate) fn record(standings: &Standings, folder: &Path) -> anyhow::Result<()> {
    if let Some(secret) = standings.secret {
        isnork_runs::record_disclosure(folder, &secret.to_string()).map_err(failed)?;
    }
    Ok(())
}

/// Fails if a resumed run would play a new or replaced entry on seeds that handouts have shown.
///
/// `entries` are the run's entries after the change. Dropping an entry is always allowed, and so is
/// adding a [baseline](is_baseline).
pub(crate) fn refuse_late_work(
    invocation: &Invocation,
    secret: Option<Secret>,
    entries: &[Entry],
) -> anyhow::Result<()> {
    let (Some(secret), Some(saved)) = (secret, &invocation.folder.saved) else {
        return Ok(());
    };
    let is_replacement = |entry: &Entry| {
        let mut earlier = saved.run.candidates.iter();
        earlier.any(|candidate| candidate.label == entry.label)
    };
    let late_work = entries
        .iter()
        .filter(|entry| invocation.changed_labels.contains(&entry.label))
        .find(|entry| is_replacement(entry) || !is_baseline(entry, invocation));
    let Some(entry) = late_work else {
        return Ok(());
    };
    if !is_disclosed(saved, secret) {
        return Ok(());
    }

    let folder = invocation.folder.path.display();
    let label = &entry.label;
    let change = if is_replacement(entry) {
        "replaced"
    } else {
        "added"
    };
    bail!(
        "`{label}` cannot be {change}: the handouts of {folder} have shown its secret seeds, so an entry could now be fitted to them. Nothing was changed.\n\
         Grade the entries in a new run, which draws new seeds: give the options that started this run with another {}, and without {} or {}.",
        option("--out"),
        switch("--resume"),
        option("--secret")
    )
}

/// Returns whether `entry` is one of the program's own strategies with its default values, which
/// nobody can have fitted to a seed.
fn is_baseline(entry: &Entry, invocation: &Invocation) -> bool {
    let candidate = entry.applicant().candidate;
    let has_own_values = entry.params.is_some() || !entry.set.is_empty();
    !candidate.is_submitted
        && !has_own_values
        && !entry.is_program(&invocation.game.about())
        && invocation.game.files(&candidate).is_empty()
}

/// Returns whether handouts have shown seeds that were drawn from `secret`.
fn is_disclosed(saved: &SavedRun, secret: Secret) -> bool {
    saved.has_disclosed(&secret.to_string()) || migration::has_unrecorded_handouts(&saved.folder)
}
