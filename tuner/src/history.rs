//! The table of a search's trials.

use isnork_parameters::{Kind, Parameter, Value, Values};
use isnork_tournament::Trial;

use crate::cube::Cube;

/// A search's trials, in the order in which they were asked for.
#[derive(Clone, Debug)]
pub struct History {
    cube: Cube,
    /// The number of searched parameters.
    width: usize,
    trials: Vec<Row>,
}

#[derive(Clone, Debug)]
struct Row {
    scenario: usize,
    seed_index: u64,
    weight: f64,
    results: Box<[Option<f64>]>,
    /// One word for each candidate and searched parameter.
    words: Box<[u64]>,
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
    history: &'a History,
    row: &'a Row,
}

/// One candidate's part in a [`PastTrial`].
#[derive(Clone, Copy, Debug)]
pub struct PastDive<'a> {
    /// What the objective gave, whichever the goal, unless the dive failed.
    pub result: Option<f64>,
    cube: &'a Cube,
    words: &'a [u64],
}

impl History {
    pub(crate) fn new(cube: &Cube) -> Self {
        Self {
            cube: cube.clone(),
            width: cube.searched().iter().flatten().count(),
            trials: Vec::new(),
        }
    }

    pub(crate) fn push(
        &mut self,
        scenario: usize,
        seed_index: u64,
        candidates: &[Values],
        trial: &Trial,
    ) {
        let words = (candidates.iter())
            .flat_map(|values| self.cube.searched().iter().zip(values.iter()))
            .filter_map(|(searched, (_, value))| Some(pack(searched.as_ref()?, value)));
        self.trials.push(Row {
            scenario,
            seed_index,
            weight: trial.weight,
            results: trial.outcomes.iter().map(|outcome| outcome.value).collect(),
            words: words.collect(),
        });
    }

    /// The trials, oldest first.
    pub fn trials(&self) -> impl ExactSizeIterator<Item = PastTrial<'_>> + DoubleEndedIterator {
        self.trials.iter().map(|row| PastTrial {
            scenario: row.scenario,
            seed_index: row.seed_index,
            weight: row.weight,
            history: self,
            row,
        })
    }
}

impl<'a> PastTrial<'a> {
    /// Its dives, in the order of the candidates.
    pub fn dives(&self) -> impl ExactSizeIterator<Item = PastDive<'a>> + use<'a> {
        let History { cube, width, .. } = self.history;
        (self.row.results.iter().zip(self.row.words.chunks(*width))).map(move |(&result, words)| {
            PastDive {
                result,
                cube,
                words,
            }
        })
    }
}

impl<'a> PastDive<'a> {
    /// Each searched parameter, with the bounds of the search, and its value in this dive.
    pub fn searched(&self) -> impl Iterator<Item = (&'a Parameter, Value)> + use<'a> {
        (self.cube.searched().iter().flatten().zip(self.words))
            .map(|(parameter, &word)| (parameter, unpack(parameter, word)))
    }

    /// The candidate, exactly as it played.
    pub fn values(&self) -> Values {
        self.cube.with(self.searched().map(|(_, value)| value))
    }
}

fn pack(parameter: &Parameter, value: &Value) -> u64 {
    match (&parameter.kind, value) {
        (_, Value::Real(real)) => real.to_bits(),
        (_, Value::Integer(integer)) => integer.cast_unsigned(),
        (Kind::Choice { labels }, Value::Choice(chosen)) => {
            labels.iter().take_while(|label| *label != chosen).count() as u64
        }
        _ => u64::from(*value == Value::Boolean(true)),
    }
}

fn unpack(parameter: &Parameter, word: u64) -> Value {
    match &parameter.kind {
        Kind::Integer { .. } => Value::Integer(word.cast_signed()),
        Kind::Choice { labels } => Value::Choice(labels[word as usize].clone()),
        Kind::Boolean => Value::Boolean(word == 1),
        _ => Value::Real(f64::from_bits(word)),
    }
}
