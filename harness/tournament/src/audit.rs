//! Asks the game to check that submitted entries kept its rules.
//!
//! An [audit](Objective::audit) plays some of an entry's dives again. The findings are cached in
//! `audits.json`, because rebuilding a report must not play anything.

use std::collections::BTreeMap;

use isnork_runs::{Played, Runner};
use serde::{Deserialize, Serialize};

use crate::{Dive, Error, Objective, Standing};

const FILE: &str = "audits.json";

/// The audits of a run, by the entry's label.
type Audits = BTreeMap<String, Audit>;

/// The result of auditing one entry.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredAudit", into = "StoredAudit")]
struct Audit {
    fingerprint: Fingerprint,
    /// The problem that the audit found, or `None` if the entry passed.
    finding: Option<String>,
}

/// A summary of the results that an entry had when it was audited. The cached audit is reused as
/// long as this summary stays the same.
#[derive(Clone, Copy, PartialEq)]
struct Fingerprint {
    /// The number of dives that the entry has played in the whole run.
    dives: u64,
    /// The sum of the values of the audited dives.
    sum_of_values: f64,
}

/// An [`Audit`] in the form that the file has: `[[dives, sum_of_values], finding]`.
type StoredAudit = ((u64, f64), Option<String>);

impl From<StoredAudit> for Audit {
    fn from(((dives, sum_of_values), finding): StoredAudit) -> Self {
        let fingerprint = Fingerprint {
            dives,
            sum_of_values,
        };
        Self {
            fingerprint,
            finding,
        }
    }
}

impl From<Audit> for StoredAudit {
    fn from(audit: Audit) -> Self {
        let fingerprint = (audit.fingerprint.dives, audit.fingerprint.sum_of_values);
        (fingerprint, audit.finding)
    }
}

/// Sets [`Standing::audit`] for every submitted entry, and updates the cache. An entry that has no
/// valid cached audit is audited, unless this run cannot play dives.
pub(crate) fn audit_entries(
    runner: &Runner,
    objective: &dyn Objective,
    entries: &mut [Standing],
) -> Result<(), Error> {
    let mut cached = read_cache(runner).unwrap_or_default();
    let mut audits = Audits::new();
    for entry in entries {
        if !entry.candidate.is_submitted {
            continue;
        }
        let dives = dives_to_audit(entry);
        let fingerprint = Fingerprint {
            dives: entry.dives,
            sum_of_values: dives.iter().map(|dive| dive.value).sum(),
        };
        let finding = match cached.remove(&entry.candidate.label) {
            Some(audit) if audit.fingerprint == fingerprint => audit.finding,
            _ if runner.can_play() => objective.audit(&dives),
            _ => continue,
        };

        entry.audit = finding.clone();
        let audit = Audit {
            fingerprint,
            finding,
        };
        audits.insert(entry.candidate.label.clone(), audit);
    }

    if audits.is_empty() {
        runner.remove_file(FILE)
    } else {
        let text = format!("{}\n", serde_json::json!(audits));
        runner.write_file(FILE, text.as_bytes())
    }
}

/// Reads the cached audits. Returns `None` if the run has no such file, or the file is damaged.
fn read_cache(runner: &Runner) -> Option<Audits> {
    let bytes = std::fs::read(runner.folder()?.join(FILE)).ok()?;
    serde_json::from_slice(&bytes).ok()
}

/// Returns the entry's best dive and its last dive in each scenario. The highest shares come first,
/// because those are the dives in which cheating is most likely to have paid.
fn dives_to_audit(entry: &Standing) -> Vec<Played<'_>> {
    let share = |dive: &Dive| dive.value / dive.weight;
    let mut dives: Vec<&Dive> = entry.best.iter().chain(&entry.latest).collect();
    dives.sort_by(|a, b| share(b).total_cmp(&share(a)));
    dives
        .iter()
        .map(|dive| dive.played(&entry.candidate))
        .collect()
}
