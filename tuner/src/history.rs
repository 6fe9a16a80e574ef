//! The table of the trials that a search has played, from which solvers and the model learn.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use isnork_parameters::{Parameter, Value, Values};
use isnork_tournament::{Luck, PairedTest, Trial};

use crate::cube::Cube;

/// The candidates of one trial. Each candidate is the list of its searched parameters' values.
pub(crate) type Candidates = Arc<[Vec<Value>]>;

/// The trials that a search has played, in the order in which the solver asked for them.
///
/// Trials that were [inherited](crate::Tuner::from) from another run come first. Their values may
/// lie outside the bounds of this search.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) cube: Cube,
    pub(crate) rows: Vec<Row>,
    /// The number of rows, at the beginning, that come from another run. The objective's scores may
    /// have been shifted or rescaled since that run.
    pub(crate) borrowed: usize,
}

/// One trial as a [`History`] stores it. [`PastTrial`] is the public view of a row.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// The index of the scenario.
    pub scenario: usize,
    /// The index of the trial's seed among the seeds of the phase, such as the search, that played
    /// it.
    pub seed_index: u64,
    /// The weight of the trial, by which results are divided to give a share.
    pub weight: f64,
    /// The result of each candidate, or `None` if its dive failed.
    pub results: Box<[Option<f64>]>,
    /// The candidates that played. Consecutive rows with equal candidates share one allocation.
    pub lineup: Candidates,
}

/// One trial of a [`History`], in which some candidates played the same scenario on the same seed.
#[derive(Clone, Copy, Debug)]
pub struct PastTrial<'a> {
    /// The index of the scenario in [`Description::scenarios`](crate::Description::scenarios).
    pub scenario: usize,
    /// The index of the seed, as in [`Proposal::seed_index`](crate::Proposal::seed_index).
    pub seed_index: u64,
    /// The weight of the trial, such as the best score that was possible in it. A share is a sum of
    /// results divided by a sum of weights.
    pub weight: f64,
    cube: &'a Cube,
    row: &'a Row,
}

/// The dive of one candidate in a [`PastTrial`].
#[derive(Clone, Copy, Debug)]
pub struct PastDive<'a> {
    /// The result as the objective gave it, or `None` if the dive failed. Its sign is not adjusted
    /// for the goal.
    pub result: Option<f64>,
    cube: &'a Cube,
    searched: &'a [Value],
}

impl History {
    /// Creates an empty history for a search of `cube`.
    pub(crate) fn new(cube: &Cube) -> Self {
        Self {
            cube: cube.clone(),
            rows: Vec::new(),
            borrowed: 0,
        }
    }

    /// Returns the rows that this run has played itself.
    pub(crate) fn own_rows(&self) -> &[Row] {
        &self.rows[self.borrowed..]
    }

    /// Adds a trial that has been played. The history stores one value for each searched parameter,
    /// so `candidates` must have no cases (overrides for some scenarios) for those parameters.
    pub(crate) fn push(
        &mut self,
        scenario: usize,
        seed_index: u64,
        candidates: &[Values],
        trial: &Trial,
    ) {
        let searched = |values| self.cube.pick(values).cloned().collect();
        self.push_row(Row {
            scenario,
            seed_index,
            weight: trial.weight,
            results: trial.outcomes.iter().map(|outcome| outcome.value).collect(),
            lineup: candidates.iter().map(searched).collect(),
        });
    }

    /// Adds a trial that is already in the form of a row.
    pub(crate) fn push_row(&mut self, mut row: Row) {
        if let Some(last) = self.rows.last()
            && last.lineup == row.lineup
        {
            row.lineup = last.lineup.clone();
        }
        self.rows.push(row);
    }

    /// Returns whether any dive finished in a trial with a weight above 0. Only such dives have a
    /// share.
    pub(crate) fn has_result(&self) -> bool {
        self.rows
            .iter()
            .any(|row| row.weight > 0.0 && row.results.iter().any(Option::is_some))
    }

    /// Returns whether the results so far have depended on their seeds. That shows when the same
    /// values get two different results in one scenario.
    pub(crate) fn luck(&self) -> Luck {
        // An objective with this many different results is unlikely to give equal ones by chance.
        const VARIED_RESULTS: usize = 10;

        let mut first_results = HashMap::new();
        let mut different_results = HashSet::new();
        let mut repeats = 0;
        for row in self.own_rows() {
            for (values, &result) in row.lineup.iter().zip(&row.results) {
                let point = self.cube.point(values.iter());
                let point_bits: Vec<u64> = point.into_iter().map(f64::to_bits).collect();
                match first_results.insert((row.scenario, point_bits), result) {
                    Some(earlier) if earlier != result => return Luck::Seen,
                    Some(_) => repeats += 1,
                    None => {}
                }
                different_results.insert(result.map(f64::to_bits));
            }
        }
        if repeats >= PairedTest::CONVINCING_REPEATS || different_results.len() >= VARIED_RESULTS {
            Luck::Absent
        } else {
            Luck::Unknown
        }
    }

    /// Returns the trials, oldest first.
    pub fn trials(&self) -> impl ExactSizeIterator<Item = PastTrial<'_>> + DoubleEndedIterator {
        self.rows.iter().map(|row| PastTrial {
            scenario: row.scenario,
            seed_index: row.seed_index,
            weight: row.weight,
            cube: &self.cube,
            row,
        })
    }
}

impl<'a> PastTrial<'a> {
    /// Returns the dives of the trial, in the order in which their candidates were proposed.
    pub fn dives(&self) -> impl ExactSizeIterator<Item = PastDive<'a>> + use<'a> {
        let cube = self.cube;
        let dives = self.row.results.iter().zip(&*self.row.lineup);
        dives.map(move |(&result, searched)| PastDive {
            result,
            cube,
            searched,
        })
    }
}

impl<'a> PastDive<'a> {
    /// Returns each searched parameter with the value that it had in this dive. The parameters have
    /// the bounds of the search.
    pub fn searched(&self) -> impl Iterator<Item = (&'a Parameter, Value)> + use<'a> {
        let parameters = self.cube.axes.iter().map(|axis| &axis.parameter);
        parameters.zip(self.searched.iter().cloned())
    }

    /// Returns the values of all parameters in this dive. An inherited value that lies outside the
    /// bounds of the search is moved to the nearer bound.
    pub fn values(&self) -> Values {
        let searched = self.cube.axes.iter().zip(self.searched);
        let inside = searched.map(|(axis, value)| {
            if axis.parameter.admits(value) {
                value.clone()
            } else {
                axis.value(axis.place(value))
            }
        });
        self.cube.with(inside)
    }
}
