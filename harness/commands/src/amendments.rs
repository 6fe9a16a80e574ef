//! Changes the entries of a resumed tournament, as `--add`, `--replace` and `--drop` request.

use anyhow::{Context, bail, ensure};
use isnork_parameters::Values;
use isnork_runs::{Candidate, Run};
use isnork_text::hint;
use isnork_text::spelling::option;
use serde::{Deserialize, Serialize};

use crate::entries::{Entry, GivenEntry};
use crate::{About, Monitor};

/// The changes to a tournament's entries that the current command requests.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Late entries (with --resume; each can be repeated)", about = None, long_about = None)]
pub(crate) struct Changes {
    /// Add an entry, and keep the results of the others. For an entry in the roster, give only its
    /// label
    #[arg(long, value_name = "LABEL=STRATEGY[@PARAMS]", requires = "resume")]
    add: Vec<GivenEntry>,
    /// Replace the entry that has this label. Give only the label to play an entry again after its
    /// files have changed
    #[arg(long, value_name = "LABEL=STRATEGY[@PARAMS]", requires = "resume")]
    replace: Vec<GivenEntry>,
    /// Remove an entry and its results
    #[arg(long, value_name = "LABEL", requires = "resume")]
    drop: Vec<String>,
}

/// All the changes that have been made to a tournament's entries. The run's folder stores them.
///
/// They are applied to the *listed* entries, which come from `--strategy`, `--entry` and the
/// roster.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Amendments {
    /// The added and replaced entries. Each replaces the listed entry that has its label. If there
    /// is no such entry, it goes at the end.
    late: Vec<Entry>,
    /// The labels of the entries that have been dropped.
    dropped: Vec<String>,
    /// The entries that have been dropped or replaced, as they last played. Their files may still lie
    /// beside a rival's, and must stay closed to that rival.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    former: Vec<Candidate>,
}

/// The option, `--add` or `--replace`, through which an entry was given to a resumed tournament.
#[derive(Clone, Copy)]
enum LateOption {
    Add,
    Replace,
}

impl LateOption {
    fn name(self) -> String {
        match self {
            Self::Add => option("--add"),
            Self::Replace => option("--replace"),
        }
    }
}

impl Amendments {
    pub fn is_empty(&self) -> bool {
        self.late.is_empty() && self.dropped.is_empty()
    }

    /// Returns the entries that have been dropped or replaced, each with only its label, strategy and
    /// folder.
    pub fn former(&self) -> &[Candidate] {
        &self.former
    }

    /// Returns the entries that play: the `listed` entries with these amendments applied.
    pub fn apply(&self, listed: &[Entry]) -> Vec<Entry> {
        let mut entries = listed.to_vec();
        entries.retain(|entry| !self.dropped.contains(&entry.label));
        for late in &self.late {
            replace_or_push(&mut entries, late.clone());
        }
        entries
    }

    /// Checks the requested changes of entries against the `saved` run, and adds them to these
    /// amendments. Returns the labels of the entries that are added, replaced or dropped. An entry
    /// that is new in the roster counts as added, even without `--add`.
    pub fn record(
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
                add.is_empty() && replace.is_empty() && drop.is_empty(),
                "there is no run whose entries could change; give the folder of one in {}",
                option("--out")
            );
            return Ok(Vec::new());
        };
        let labels: Vec<&str> = saved
            .candidates
            .iter()
            .map(|candidate| candidate.label.as_str())
            .collect();
        let is_in_run = |label: &str| labels.contains(&label);
        let unknown = |option: &str, label: &str| {
            let hint = hint(label, "entries", labels.iter().copied());
            format!("{option}: the run has no entry `{label}`; {hint}")
        };
        let earlier_entries = self.apply(listed);
        let mut changed_labels = Vec::new();

        // The user may repeat an interrupted command, so a change that has been made already causes
        // only a warning.
        for label in drop {
            if is_in_run(&label) {
                self.late.retain(|late| late.label != label);
                self.dropped.push(label.clone());
                changed_labels.push(label);
            } else {
                ensure!(
                    self.dropped.contains(&label),
                    unknown(&option("--drop"), &label)
                );
                monitor.warn(format!("`{label}` has been dropped already"));
            }
        }

        let additions = add.iter().map(|given| (LateOption::Add, given));
        let replacements = replace.iter().map(|given| (LateOption::Replace, given));
        for (late_option, given) in additions.chain(replacements) {
            let entry = given
                .entry(roster.iter().chain(&earlier_entries), game)
                .context(late_option.name())?;
            let label = entry.label.clone();
            ensure!(
                !changed_labels.contains(&label),
                "`{label}` is named twice in {}, {} and {}; keep one",
                option("--add"),
                option("--replace"),
                option("--drop")
            );
            match late_option {
                LateOption::Add if is_in_run(&label) => {
                    ensure!(
                        earlier_entries.contains(&entry),
                        "{}: the run has an entry `{label}` already; choose another label, or use {}",
                        option("--add"),
                        option("--replace")
                    );
                    monitor.warn(format!(
                        "`{label}` is in the run already, and keeps its results; {} plays it anew",
                        option("--replace")
                    ));
                    continue;
                }
                LateOption::Replace if !is_in_run(&label) => {
                    bail!(unknown(&late_option.name(), &label))
                }
                _ => {}
            }

            if roster.contains(&entry) {
                // The roster supplies this entry, so no amendment may override it.
                self.late.retain(|late| late.label != label);
                self.dropped.retain(|dropped| *dropped != label);
            } else {
                replace_or_push(&mut self.late, entry);
            }
            changed_labels.push(label);
        }

        for entry in roster {
            if !is_in_run(&entry.label) && !self.dropped.contains(&entry.label) {
                changed_labels.push(entry.label.clone());
            }
        }

        for candidate in &saved.candidates {
            if changed_labels.contains(&candidate.label) {
                self.remember(candidate, game);
            }
        }
        // A folder from an earlier release has only the labels of its dropped entries.
        for entry in listed {
            if self.dropped.contains(&entry.label) {
                self.remember(&entry.applicant().candidate, game);
            }
        }
        Ok(changed_labels)
    }

    /// Adds `candidate` to the former entries, if it is a program and so has files of its own.
    fn remember(&mut self, candidate: &Candidate, game: &About) {
        let mut former = Candidate::new(&candidate.strategy, Values::default());
        former.label = candidate.label.clone();
        former.folder = candidate.folder.clone();
        if (game.is_program)(&former.strategy) && !self.former.contains(&former) {
            self.former.push(former);
        }
    }
}

/// Replaces the entry that has the same label as `entry`, or appends `entry` if there is none.
fn replace_or_push(entries: &mut Vec<Entry>, entry: Entry) {
    match entries.iter_mut().find(|old| old.label == entry.label) {
        Some(old) => *old = entry,
        None => entries.push(entry),
    }
}
