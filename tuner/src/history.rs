//! The table of a search's trials.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use isnork_parameters::{Parameter, Value, Values};
use isnork_tournament::{Luck, PairedTest, Trial};

use crate::cube::Cube;

/// The values of the searched parameters, for each candidate of a trial.
pub(crate) type Candidates = Arc<[Vec<Value>]>;

/// A search's trials, in the order in which they were asked for. Any that it
/// [inherited](crate::Tuner::from) come first, and may lie beyond its bounds.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) cube: Cube,
    pub(crate) rows: Vec<Row>,
}

/// One trial as a [`History`] stores it. [`PastTrial`] is the public view of a row.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// The index of the scenario.
    pub scenario: usize,
    /// The index of the seed among the seeds of its phase.
    pub seed_index: u64,
    /// The weight of the trial, by which results are divided to give a share.
    pub weight: f64,
    /// The result of each candidate, or `None` if its dive failed.
    pub results: Box<[Option<f64>]>,
    /// Neighbouring rows with the same candidates share it.
    pub lineup: Candidates,
}

/// One trial of a [`History`].
#[derive(Clone, Copy, Debug)]
pub struct PastTrial<'a> {
    /// The scenario's index.
    pub scenario: usize,
    /// The seed's index within the search.
    pub seed_index: u64,
    /// What its results are measured against.
    pub weight: f64,
    cube: &'a Cube,
    row: &'a Row,
}

/// One candidate's part in a [`PastTrial`].
#[derive(Clone, Copy, Debug)]
pub struct PastDive<'a> {
    /// What the objective gave, whichever the goal, unless the dive failed.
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
        }
    }

    /// Adds a trial of candidates that have no cases for the searched parameters.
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

    /// Whether any dive had both a value and a weight.
    pub(crate) fn has_result(&self) -> bool {
        self.rows
            .iter()
            .any(|row| row.weight > 0.0 && row.results.iter().any(Option::is_some))
    }

    /// Returns whether the dives so far have depended on their seeds.
    pub(crate) fn luck(&self) -> Luck {
        // An objective with this many different results is unlikely to give equal ones by chance.
        const VARIED_RESULTS: usize = 10;

        let mut first_results = HashMap::new();
        let mut different_results = HashSet::new();
        let mut repeats = 0;
        for row in &self.rows {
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

    /// Returns the number of dives in all trials, including the inherited ones.
    pub(crate) fn dives(&self) -> usize {
        self.rows.iter().map(|row| row.results.len()).sum()
    }

    /// The trials, oldest first.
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
    /// Its dives, in the order of the candidates.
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
    /// Each searched parameter, with the bounds of the search, and its value in this dive.
    pub fn searched(&self) -> impl Iterator<Item = (&'a Parameter, Value)> + use<'a> {
        let parameters = self.cube.axes.iter().map(|axis| &axis.parameter);
        parameters.zip(self.searched.iter().cloned())
    }

    /// The candidate, exactly as it played if that was within the bounds of the search.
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
