//! Converts the results of trials to shares of their scenario's weight, with higher always better.

use super::scales::median;
use super::strata::Stratum;
use crate::history::Row;

/// Shares are divided by this number, so that their differences cannot overflow.
pub(super) const HEADROOM: f64 = 16.0;

/// The results of one trial as shares, divided by [`HEADROOM`]. Higher is better.
pub(super) struct Shares<'a> {
    /// The trial in the history.
    pub row: &'a Row,
    /// The index of the stratum of the trial's scenario.
    pub stratum: usize,
    /// The share of each candidate, or `None` if its dive has no result.
    pub results: Vec<Option<f64>>,
    /// The median of the shares, or `None` if no dive has a result.
    pub median: Option<f64>,
}

/// What is known about one scenario.
#[derive(Clone, Default)]
struct Tally {
    /// The scenario's stratum, or `None` if the scenario is held out.
    stratum: Option<usize>,
    /// The sum of the weights of the scenario's trials.
    weight: f64,
    /// The number of the scenario's trials.
    trials: f64,
}

/// Divides each result by the mean weight of its scenario's trials, and multiplies it by `sign`.
/// Leaves out the scenarios that are in no stratum or have no weight.
pub(super) fn shares<'a>(rows: &'a [Row], strata: &[Stratum], sign: f64) -> Vec<Shares<'a>> {
    let last_scenario = strata.iter().flat_map(|stratum| &stratum.scenarios).max();
    let mut tallies = vec![Tally::default(); last_scenario.map_or(0, |last| last + 1)];
    for (index, stratum) in strata.iter().enumerate() {
        for &scenario in &stratum.scenarios {
            tallies[scenario].stratum = Some(index);
        }
    }
    for row in rows {
        if let Some(tally) = tallies.get_mut(row.scenario) {
            tally.weight += row.weight;
            tally.trials += 1.0;
        }
    }

    let convert = |row: &'a Row| {
        let tally = tallies
            .get(row.scenario)
            .filter(|tally| tally.weight > 0.0)?;
        let mean_weight = tally.weight / tally.trials;
        let share = |value: f64| (sign * value / mean_weight).clamp(f64::MIN, f64::MAX) / HEADROOM;
        let results: Vec<_> = row.results.iter().map(|result| result.map(share)).collect();
        Some(Shares {
            row,
            stratum: tally.stratum?,
            median: median(results.iter().flatten().copied()),
            results,
        })
    };
    rows.iter().filter_map(convert).collect()
}
