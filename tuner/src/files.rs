//! Writes and restores the result files of a run.
//!
//! A run can be extended with a larger budget, so its folder may already hold a result. An answer
//! that has been tested stays in the files until another tested answer replaces it.

use std::fs;
use std::path::Path;

use isnork_parameters::{Value, Values};
use isnork_runs::Runner;
use isnork_text::protect_cell;

use crate::plan::SearchPlan;
use crate::summary::{self, Summary};
use crate::{Error, Tuning, Verdict};

/// The name of the file with the parameter values that the run recommends.
pub(crate) const BEST: &str = "best.toml";
/// The name of the file with the search's answer, if the run does not recommend that answer.
pub(crate) const REJECTED: &str = "rejected.toml";
/// The name of the file with an unfinished run's best values so far, which have had no final test.
const PROVISIONAL: &str = "provisional.toml";
/// The name of the file with the run's whole result, for programs to read.
pub(crate) const SUMMARY: &str = "summary.json";
/// The name of the file with a row for each dive.
pub(crate) const TRIALS: &str = "trials.csv";
/// The name of the file that shows how the share depends on each parameter, with a row for each
/// value on the parameter's curve.
const CURVES: &str = "curves.csv";
/// The name of the file that shows the run's result as a web page.
pub(crate) const REPORT: &str = "report.html";

/// What a run's result files held before the run was resumed or extended.
pub(crate) struct EarlierFiles {
    /// The verdict in the folder's earlier summary of the run, if it had one.
    verdict: Option<Verdict>,
    /// The texts that the run itself may have written to its parameter files. A file with one of
    /// these texts has not been edited by the user, so it can be overwritten without a backup.
    own_texts: Vec<String>,
}

impl EarlierFiles {
    /// Describes the files of a folder that holds the result `earlier`, or no result at all.
    pub fn new(earlier: Option<&Tuning>, start: &Values) -> Self {
        let mut own_texts = vec![start.to_toml()];
        if let Some(earlier) = earlier {
            own_texts.push(earlier.best.to_toml());
            if let Some(rejected) = &earlier.rejected {
                own_texts.push(rejected.values.to_toml());
            }
        }
        Self {
            verdict: earlier.map(|tuning| tuning.verdict),
            own_texts,
        }
    }

    /// Returns whether the earlier result should stay in the folder, in place of a new result with
    /// this verdict. A tested result outranks an untested one, and a proven gain outranks anything
    /// but another proven gain.
    pub fn outranks(&self, verdict: Verdict) -> bool {
        match self.verdict {
            None | Some(Verdict::Unfinished) => false,
            Some(Verdict::Improved) => verdict != Verdict::Improved,
            Some(Verdict::Probable | Verdict::NoGain) => verdict == Verdict::Unfinished,
        }
    }
}

/// Returns the latest summary of a run, or `None` if there is none that can be parsed. The copy
/// that the checkpoint stores in `plan` is preferred to `summary.json`, which the user may have
/// edited or removed.
pub(crate) fn read_summary(folder: &Path, plan: &SearchPlan) -> Option<Summary> {
    match &plan.conclusion {
        Some(text) => serde_json::from_str(text).ok(),
        None => serde_json::from_str(&fs::read_to_string(folder.join(SUMMARY)).ok()?).ok(),
    }
}

/// Writes the result files for `tuning`, which may be finished or not.
///
/// If an earlier result [outranks](EarlierFiles::outranks) this one, only `provisional.toml` and
/// `rejected.toml` change.
pub(crate) fn write(
    runner: &mut Runner,
    earlier: &EarlierFiles,
    tuning: &Tuning,
) -> Result<(), Error> {
    write_parameter_files(runner, earlier, tuning)?;
    if tuning.is_outranked {
        return Ok(());
    }

    match curves_csv(tuning) {
        Some(text) => runner.write_file(CURVES, text.as_bytes())?,
        None => runner.remove_file(CURVES)?,
    }
    let summary = summary::text(tuning);
    runner.write_file(SUMMARY, summary.as_bytes())?;

    // The checkpoint gets its copy of the summary last. A run whose checkpoint says that it has
    // finished therefore has all of its files, even after a crash.
    if tuning.is_finished() {
        runner.amend(|run| {
            let mut plan: SearchPlan = run.plan().unwrap_or_default();
            plan.conclusion = Some(summary);
            run.set_plan(&plan);
        });
    }
    Ok(runner.save()?)
}

/// Writes or removes `provisional.toml`, `rejected.toml` and `best.toml`.
fn write_parameter_files(
    runner: &mut Runner,
    earlier: &EarlierFiles,
    tuning: &Tuning,
) -> Result<(), Error> {
    // Without values, the file is removed.
    let mut replace = |name: &str, values: Option<&Values>| {
        let text = values.map(Values::to_toml);
        runner.replace_editable(name, text.as_deref(), &earlier.own_texts)
    };

    let best = if tuning.is_finished() {
        let rejected = if tuning.is_outranked && tuning.best != tuning.start {
            Some(&tuning.best)
        } else {
            tuning.rejected.as_ref().map(|rejected| &rejected.values)
        };
        replace(PROVISIONAL, None)?;
        replace(REJECTED, rejected)?;
        &tuning.best
    } else {
        replace(PROVISIONAL, Some(&tuning.best))?;
        // Nothing has been tested yet, so the values to use are still those of the start.
        &tuning.start
    };
    if !tuning.is_outranked {
        replace(BEST, Some(best))?;
    }
    Ok(())
}

/// Writes the result files that are missing from the folder of a finished run. Files that exist are
/// left alone, because the user may have edited them.
pub(crate) fn restore(folder: &Path, plan: &SearchPlan, tuning: &Tuning) -> Result<(), Error> {
    let rejected = tuning.rejected.as_ref();
    let files = [
        (BEST, Some(tuning.best.to_toml())),
        (REJECTED, rejected.map(|answer| answer.values.to_toml())),
        (CURVES, curves_csv(tuning)),
        (SUMMARY, plan.conclusion.clone()),
    ];
    for (name, text) in files {
        let path = folder.join(name);
        if let Some(text) = text
            && !path.exists()
        {
            isnork_runs::write_atomically(&path, text.as_bytes())?;
        }
    }
    Ok(())
}

/// Returns the text of `curves.csv`, or `None` if the run has no curves.
fn curves_csv(tuning: &Tuning) -> Option<String> {
    if tuning.explanation.curves.is_empty() {
        return None;
    }
    let mut csv = csv::Writer::from_writer(Vec::new());
    let header = [
        "parameter",
        "value",
        "change",
        "change_low",
        "change_high",
        "as_good_as_best",
    ];
    csv.write_record(header).ok()?;

    for curve in &tuning.explanation.curves {
        for point in &curve.points {
            let value = match &point.value {
                Value::Choice(label) => protect_cell(label).into_owned(),
                other => other.to_string(),
            };
            let row = [
                curve.parameter.clone(),
                value,
                point.change.mean.to_string(),
                point.change.low.to_string(),
                point.change.high.to_string(),
                point.is_as_good_as_best.to_string(),
            ];
            csv.write_record(row).ok()?;
        }
    }
    String::from_utf8(csv.into_inner().ok()?).ok()
}
