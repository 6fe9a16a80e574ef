//! `--add`, `--replace` and `--drop`.

use anyhow::{Context, bail, ensure};
use isnork_runs::Run;
use isnork_text::hint;
use serde::{Deserialize, Serialize};

use crate::entries::{Entry, Given};
use crate::{About, Monitor};

/// The changes to a tournament's entries that are asked for now.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Late entries (with --resume; each can be repeated)", about = None, long_about = None)]
pub(crate) struct Changes {
    /// Play one more entry, and keep the others' results. A label alone names a roster's entry
    #[arg(long, value_name = "LABEL=STRATEGY[@PARAMS]", requires = "resume")]
    add: Vec<Given>,
    /// Play this in place of the entry with its label. A label alone plays the entry as it now is
    #[arg(long, value_name = "LABEL=STRATEGY[@PARAMS]", requires = "resume")]
    replace: Vec<Given>,
    /// Remove an entry and its results
    #[arg(long, value_name = "LABEL", requires = "resume")]
    drop: Vec<String>,
}

/// All the changes so far, which the run's folder holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Amendments {
    /// Entries that take the place of the listed one with their label, or else come last.
    late: Vec<Entry>,
    /// The labels of listed entries that are left out.
    dropped: Vec<String>,
}

impl Amendments {
    pub fn is_empty(&self) -> bool {
        self.late.is_empty() && self.dropped.is_empty()
    }

    /// The entries, where the other options list these.
    pub fn apply(&self, listed: &[Entry]) -> Vec<Entry> {
        let kept = listed.iter().filter(|it| !self.dropped.contains(&it.label));
        let mut entries = Vec::from_iter(kept.cloned());
        self.late
            .iter()
            .for_each(|late| put(&mut entries, late.clone()));
        entries
    }

    /// Takes in what was typed, and returns the labels of the entries that are new, replaced or
    /// dropped. A roster's new entries need no `--add`.
    pub fn settle(
        &mut self,
        Changes { add, replace, drop }: Changes,
        listed: &[Entry],
        roster: &[Entry],
        saved: Option<&Run>,
        game: &About,
        monitor: &Monitor,
    ) -> anyhow::Result<Vec<String>> {
        let Some(saved) = saved else {
            ensure!(
                add.len() + replace.len() + drop.len() == 0,
                "there is no run whose entries could change; give the folder of one in --out"
            );
            return Ok(Vec::new());
        };
        let labels = Vec::from_iter(saved.candidates.iter().map(|it| it.label.as_str()));
        let unknown = |option: &str, label: &str| {
            let hint = hint(label, "entries", labels.iter().copied());
            format!("{option}: the run has no entry `{label}`; {hint}")
        };
        let (before, mut renewed) = (self.apply(listed), Vec::new());

        // A command that was cut short may be given again, so what is already done is no error.
        for label in drop {
            if labels.contains(&label.as_str()) {
                self.late.retain(|it| it.label != label);
                self.dropped.push(label.clone());
                renewed.push(label);
            } else {
                ensure!(self.dropped.contains(&label), unknown("--drop", &label));
                monitor.warn(format!("`{label}` has been dropped already"));
            }
        }
        let typed = add
            .iter()
            .map(|it| ("--add", it))
            .chain(replace.iter().map(|it| ("--replace", it)));
        for (option, given) in typed {
            let entry = given
                .entry(roster.iter().chain(&before), game)
                .context(option)?;
            let label = entry.label.clone();
            ensure!(
                !renewed.contains(&label),
                "`{label}` is named twice in --add, --replace and --drop; keep one"
            );
            match (option, labels.contains(&label.as_str())) {
                ("--add", true) if before.contains(&entry) => {
                    monitor.warn(format!(
                        "`{label}` is in the run already, and keeps its results; --replace plays it anew"
                    ));
                    continue;
                }
                ("--add", true) => bail!(
                    "--add: the run has an entry `{label}` already; choose another label, or use --replace"
                ),
                ("--replace", false) => bail!(unknown(option, &label)),
                _ if roster.contains(&entry) => {
                    self.late.retain(|it| it.label != label);
                    self.dropped.retain(|it| *it != label);
                }
                _ => put(&mut self.late, entry),
            }
            renewed.push(label);
        }
        let is_new =
            |it: &&Entry| !labels.contains(&it.label.as_str()) && !self.dropped.contains(&it.label);
        renewed.extend(roster.iter().filter(is_new).map(|it| it.label.clone()));
        Ok(renewed)
    }
}

fn put(entries: &mut Vec<Entry>, entry: Entry) {
    match entries.iter_mut().find(|it| it.label == entry.label) {
        Some(old) => *old = entry,
        None => entries.push(entry),
    }
}
