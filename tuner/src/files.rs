//! A run's result files. A tested answer stays in them until another tested one replaces it.

use std::fs;
use std::path::Path;

use isnork_parameters::text::protect_cell;
use isnork_parameters::{Value, Values};
use isnork_runs::Runner;

use crate::summary::{self, Summary};
use crate::{Error, Tuning, Verdict};

pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REJECTED: &str = "rejected.toml";
pub(crate) const TRIALS: &str = "trials.csv";
const BEST: &str = "best.toml";
const PROVISIONAL: &str = "provisional.toml";
const CURVES: &str = "curves.csv";

/// The summary in a folder, unless it is missing or damaged.
pub(crate) fn read_summary(folder: &Path) -> Option<Summary> {
    serde_json::from_slice(&std::fs::read(folder.join(SUMMARY)).ok()?).ok()
}

/// Whether a result that was `earlier` in the folder outranks one with this verdict.
pub(crate) fn stands(earlier: Verdict, verdict: Verdict) -> bool {
    match verdict {
        Verdict::Unfinished => earlier != Verdict::Unfinished,
        _ => (earlier, verdict) == (Verdict::Improved, Verdict::NoGain),
    }
}

pub(crate) fn write(runner: &Runner, tuning: &Tuning) -> Result<(), Error> {
    let Some(folder) = runner.folder() else {
        return Ok(());
    };
    let replace = |name: &str, text: Option<String>| match text {
        Some(text) => runner.write_file(name, text.as_bytes()),
        None => runner.remove_file(name),
    };
    let is_finished = tuning.verdict != Verdict::Unfinished;
    let (mut earlier, summary) = (tuning.clone(), summary::text(tuning));
    let is_known = read_summary(folder).is_some_and(|it| it.restore(&mut earlier, None).is_ok());
    let own = [&earlier.start, &earlier.best].map(Values::to_toml);
    let is_repeat =
        is_known && (earlier.verdict, earlier.dives_used) == (tuning.verdict, tuning.dives_used);
    let put = |name: &str, values: Option<&Values>| {
        let (old, new) = (
            fs::read(folder.join(name)).ok(),
            values.map(Values::to_toml),
        );
        let is_ours = |old: &Vec<u8>| own.iter().chain(&new).any(|it| it.as_bytes() == old);
        match old.filter(|old| !is_ours(old)) {
            Some(_) if is_repeat => return Ok(()),
            Some(edited) if name == BEST => keep_aside(runner, name, &edited)?,
            _ => {}
        }
        replace(name, new)
    };
    if is_finished {
        put(REJECTED, tuning.rejected.as_ref().map(|it| &it.values))?;
    }
    if !tuning.is_outranked {
        put(
            BEST,
            Some(if is_finished {
                &tuning.best
            } else {
                &tuning.start
            }),
        )?;
        replace(CURVES, curves(tuning))?;
        replace(SUMMARY, Some(summary))?;
    }
    Ok(put(PROVISIONAL, (!is_finished).then_some(&tuning.best))?)
}

/// Saves a file that somebody has edited as `best.edited-1.toml`, or under the next free number.
fn keep_aside(runner: &Runner, name: &str, bytes: &[u8]) -> Result<(), isnork_runs::Error> {
    let names = (1..).map(|number| name.replace('.', &format!(".edited-{number}.")));
    let mut free = names.filter(|it| {
        runner
            .folder()
            .is_none_or(|folder| !folder.join(it).exists())
    });
    runner.write_file(&free.next().unwrap_or_default(), bytes)
}

/// Writes again what follows from the summary. People edit `best.toml`, so it is only put back.
pub(crate) fn rewrite(folder: &Path, tuning: &Tuning) -> Result<(), Error> {
    let best = (!folder.join(BEST).exists()).then(|| tuning.best.to_toml());
    for (name, text) in [(BEST, best), (CURVES, curves(tuning))] {
        if let Some(text) = text {
            isnork_runs::write_atomically(&folder.join(name), text.as_bytes())?;
        }
    }
    Ok(())
}

fn curves(tuning: &Tuning) -> Option<String> {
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
                number => number.to_string(),
            };
            let change = point.change;
            let [mean, low, high] = [change.mean, change.low, change.high].map(|it| it.to_string());
            let is_good = point.is_as_good_as_best.to_string();
            csv.write_record([&curve.parameter, &value, &mean, &low, &high, &is_good])
                .ok()?;
        }
    }
    let text = String::from_utf8(csv.into_inner().ok()?).ok();
    text.filter(|_| !tuning.explanation.curves.is_empty())
}
