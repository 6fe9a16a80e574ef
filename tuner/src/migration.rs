//! Opens a run of revision 0, whose journal has results without the values that were played. Its
//! `trials.csv` has them, and today's solver goes on from those.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use isnork_parameters::Values;
use isnork_runs::{Description, Outcome, Run, Trial};
use isnork_text::unprotect_cell;

use crate::phase::Phase;
use crate::plan::Search;
use crate::record::{Heading, Record, TRIALS, unbounded};
use crate::solvers::REVISION;
use crate::{Error, files};

/// The dives that the run goes on from. `search` becomes one of today's revision.
pub(crate) fn take_over(
    folder: &Path,
    run: &Run,
    search: &mut Search,
    is_finished: bool,
) -> Result<Vec<Record>, Error> {
    let mut records = read_trials(folder, &run.description, &run.candidates[0].values)?;
    (search.revision, search.is_migrated) = (REVISION, true);
    if is_finished {
        // A larger budget plays the phases after the search again.
        records.retain(|it| [Phase::Search, Phase::Validate].contains(&it.heading.phase));
        search.conclusion = search
            .conclusion
            .take()
            .or(fs::read_to_string(folder.join(files::SUMMARY)).ok());
    }
    Ok(records)
}

/// The dives of an unfinished run.
pub(crate) fn dives_so_far(folder: &Path, run: &Run) -> Result<u64, Error> {
    // Only a finished run or a validation writes both.
    if folder.join(files::BEST).exists() && !folder.join(files::SUMMARY).exists() {
        return Err(Error::Settings(format!(
            "{} lacks its summary.json, which a run of its format cannot do without; restore that",
            folder.display()
        )));
    }
    let records = read_trials(folder, &run.description, &run.candidates[0].values);
    Ok(records.iter().flatten().map(Record::dives).sum())
}

/// The rows of `trials.csv`.
pub(crate) fn read_trials(
    folder: &Path,
    about: &Description,
    start: &Values,
) -> Result<Vec<Record>, Error> {
    let path = folder.join(TRIALS);
    let bytes = match fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|cause| isnork_runs::Error::Io {
            path: path.clone(),
            cause,
        })?,
    };
    let settings = |(index, scenario): (usize, &isnork_tournament::Scenario)| {
        (
            Vec::from_iter(scenario.settings.iter().map(|it| it.1.clone())),
            index,
        )
    };
    let scenarios = HashMap::from_iter(about.scenarios.iter().enumerate().rev().map(settings));
    let mut records: Vec<Record> = Vec::new();
    for (line, row) in (2..).zip(csv::Reader::from_reader(&bytes[..]).records()) {
        let Record { heading, trial } = row.ok().and_then(|it| read_row(&it, about, &scenarios, start)).ok_or_else(|| {
            Error::Settings(format!("{}, line {line}: this is no dive of the run; restore the file, or remove the line", path.display()))
        })?;
        let key = |it: &Heading| (it.phase, it.step, it.scenario, it.seed);
        match records
            .last_mut()
            .filter(|last| key(&last.heading) == key(&heading))
        {
            Some(last) => {
                last.heading.lineup.extend(heading.lineup);
                last.trial.outcomes.extend(trial.outcomes);
            }
            None => records.push(Record { heading, trial }),
        }
    }
    Ok(records)
}

fn read_row(
    row: &csv::StringRecord,
    about: &Description,
    scenarios: &HashMap<Vec<String>, usize>,
    start: &Values,
) -> Option<Record> {
    let mut cells = row.iter().map(unprotect_cell);
    let (phase, step) = (
        serde_json::from_value(cells.next()?.into()).ok()?,
        cells.next()?.parse().ok()?,
    );
    let settings = cells.by_ref().take(about.scenarios.first()?.settings.len());
    let scenario = *scenarios.get(&Vec::from_iter(settings.map(str::to_owned)))?;
    let (seed, value) = (cells.next()?.parse().ok()?, cells.next()?.parse().ok());
    let weight = if about.terms.weight.is_some() {
        cells.next()?.parse().ok()?
    } else {
        1.0
    };
    let columns = Vec::from_iter(
        cells
            .by_ref()
            .take(about.columns.len())
            .filter_map(|it| it.parse().ok()),
    );
    let values = start
        .iter()
        .map(|(parameter, _)| unbounded(parameter, cells.next()?));
    let lineup = vec![(values.collect::<Option<_>>()?, Vec::new())];
    let (failure, command) = (cells.next()?, cells.next()?);
    let mut outcome = value.map_or_else(
        || Outcome::failed(failure),
        |it| Outcome::new(it).columns(columns),
    );
    outcome.command = value.is_none().then(|| command.to_owned());
    Some(Record {
        heading: Heading {
            phase,
            step,
            scenario,
            seed,
            lineup,
        },
        trial: Trial::new(vec![outcome]).weight(weight),
    })
}
