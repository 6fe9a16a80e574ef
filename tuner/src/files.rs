//! A run's result files. A tested answer stays in them until another tested one replaces it.

use std::path::Path;

use isnork_parameters::{Value, Values};
use isnork_text::protect_cell;

use crate::plan::Search;
use crate::session::Session;
use crate::summary::{self, Summary};
use crate::{Error, Tuning, Verdict};

pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REJECTED: &str = "rejected.toml";
pub(crate) const BEST: &str = "best.toml";
const PROVISIONAL: &str = "provisional.toml";
const CURVES: &str = "curves.csv";

/// The run's latest result, from its description or else from its folder.
pub(crate) fn read_summary(folder: &Path, search: &Search) -> Option<Summary> {
    let text = search
        .conclusion
        .clone()
        .or_else(|| std::fs::read_to_string(folder.join(SUMMARY)).ok());
    serde_json::from_str(&text?).ok()
}

/// Whether a result that was `earlier` in the folder outranks one with this verdict.
pub(crate) fn stands(earlier: Verdict, verdict: Verdict) -> bool {
    match verdict {
        Verdict::Unfinished => earlier != Verdict::Unfinished,
        _ => earlier == Verdict::Improved && verdict != Verdict::Improved,
    }
}

/// The conclusion comes last, so that a run which has one has all its files.
pub(crate) fn write(session: &mut Session, tuning: &Tuning) -> Result<(), Error> {
    let (runner, is_finished) = (&mut session.runner, tuning.verdict != Verdict::Unfinished);
    let mut put = |name, values: Option<&Values>| {
        runner.replace_editable(
            name,
            values.map(Values::to_toml).as_deref(),
            &session.own_files,
        )
    };
    put(PROVISIONAL, (!is_finished).then_some(&tuning.best))?;
    if is_finished {
        let outranked =
            (tuning.is_outranked && tuning.best != tuning.start).then_some(&tuning.best);
        put(
            REJECTED,
            outranked.or(tuning.rejected.as_ref().map(|it| &it.values)),
        )?;
    }
    if tuning.is_outranked {
        return Ok(());
    }
    put(
        BEST,
        Some(if is_finished {
            &tuning.best
        } else {
            &tuning.start
        }),
    )?;
    match curves(tuning) {
        Some(text) => runner.write_file(CURVES, text.as_bytes())?,
        None => runner.remove_file(CURVES)?,
    }
    let summary = summary::text(tuning);
    runner.write_file(SUMMARY, summary.as_bytes())?;
    if is_finished {
        runner.amend(|run| {
            let conclusion = Some(summary);
            run.set_plan(&Search {
                conclusion,
                ..run.plan().unwrap_or_default()
            });
        });
    }
    Ok(runner.save()?)
}

/// Puts back the result files that a finished run lacks. People may have edited the others.
pub(crate) fn restore(folder: &Path, search: &Search, tuning: &Tuning) -> Result<(), Error> {
    let (best, rejected) = (
        tuning.best.to_toml(),
        tuning.rejected.as_ref().map(|it| it.values.to_toml()),
    );
    let files = [
        (BEST, Some(best)),
        (REJECTED, rejected),
        (CURVES, curves(tuning)),
        (SUMMARY, search.conclusion.clone()),
    ];
    for (name, text) in files {
        if let Some(text) = text.filter(|_| !folder.join(name).exists()) {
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
