//! The functions whose weighted sum is the model.
//!
//! Each parameter has some *factors*: for a number its slope, its square and ever finer waves
//! (Chebyshev polynomials), and for a choice an indicator of each label.
//! A *term* is a product of factors of different parameters.

use super::matrix::dot;

/// The highest degree of a polynomial.
pub(super) const MOST_DEGREE: usize = 10;
/// The most that one step counts as, in parts of a range, so that a search nearby flips switches too.
const LONGEST_STEP: f64 = 0.35;

/// How the model sees one parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Axis {
    /// From 0 to 1.
    Real,
    /// From 0 to 1 in this many equal steps. A switch has one.
    Steps(u64),
    /// One of this many labels, by its index.
    Labels(usize),
}

impl Axis {
    pub(super) fn factors(self) -> usize {
        match self {
            Self::Real => MOST_DEGREE,
            Self::Steps(steps) => steps.min(MOST_DEGREE as u64) as usize,
            Self::Labels(labels) => labels,
        }
    }

    /// The nearest place that the parameter can take.
    pub fn snap(self, place: f64) -> f64 {
        match self {
            Self::Real => place.clamp(0.0, 1.0),
            Self::Steps(steps) => (place.clamp(0.0, 1.0) * steps as f64).round() / steps as f64,
            Self::Labels(_) => place,
        }
    }

    /// The place that a uniform draw from 0 to 1 stands for.
    pub fn uniform(self, draw: f64) -> f64 {
        match self {
            Self::Real => draw,
            Self::Steps(steps) => ((steps as f64 + 1.0) * draw).floor() / steps as f64,
            Self::Labels(labels) => (labels as f64 * draw).floor(),
        }
    }

    /// The logarithm of the odds of a move, where moves are about `reach` long. A choice changes as
    /// often as a switch, however many labels it has.
    pub(super) fn log_odds(self, from: f64, to: f64, reach: f64) -> f64 {
        let normal = |length: f64| -(length / reach).powi(2) / 2.0;
        match self {
            Self::Real => normal(to - from),
            Self::Steps(steps) => normal((to - from) * (steps as f64 * LONGEST_STEP).min(1.0)),
            Self::Labels(_) if from == to => 0.0,
            Self::Labels(labels) => normal(LONGEST_STEP) - libm::log(labels as f64 - 1.0),
        }
    }

    /// Fills in the values of the first factors at `place`.
    pub(super) fn evaluate(self, place: f64, factors: &mut [f64]) {
        if let Self::Labels(labels) = self {
            factors.fill(-1.0 / labels as f64);
            factors[place as usize] += 1.0;
            return;
        }
        let x = 2.0 * place - 1.0;
        // Plain polynomials of high degree wiggle most at the bounds, and would lure the search there.
        let bent = x * (1.5 - 0.5 * x * x);
        let (mut lower, mut value) = (1.0, bent);
        for (index, factor) in factors.iter_mut().enumerate() {
            *factor = match index {
                0 => x,
                1 => 2.0 * x * x - 1.0,
                _ => value,
            };
            (lower, value) = (value, 2.0 * bent * value - lower);
        }
    }
}

/// One function of one parameter. For a number, `index` is the degree less one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Factor {
    pub axis: usize,
    pub index: usize,
}

/// A product of factors, in the order of their axes.
pub(super) type Term = Vec<Factor>;

pub(super) struct Basis {
    pub axes: Vec<Axis>,
    pub terms: Vec<Term>,
    /// Where each axis's factors begin in a table of them all, and where the last end.
    offsets: Vec<usize>,
    /// For each axis, the terms that have one of its factors, with that factor's index.
    uses: Vec<Vec<(usize, usize)>>,
}

impl Basis {
    pub fn new(axes: &[Axis], terms: Vec<Term>) -> Self {
        let mut uses = vec![Vec::new(); axes.len()];
        for (number, term) in terms.iter().enumerate() {
            for factor in term {
                uses[factor.axis].push((number, factor.index));
            }
        }
        let mut offsets = vec![0];
        for uses in &uses {
            let count = uses.iter().map(|&(_, index)| index + 1).max();
            offsets.push(offsets[offsets.len() - 1] + count.unwrap_or(0));
        }
        Self {
            axes: axes.to_vec(),
            terms,
            offsets,
            uses,
        }
    }

    /// Every factor's value at `point`.
    pub fn table(&self, point: &[f64]) -> Vec<f64> {
        let mut table = vec![0.0; self.offsets[self.axes.len()]];
        for (axis, &place) in point.iter().enumerate() {
            self.update(&mut table, axis, place);
        }
        table
    }

    pub fn update(&self, table: &mut [f64], axis: usize, place: f64) {
        let own = self.offsets[axis]..self.offsets[axis + 1];
        self.axes[axis].evaluate(place, &mut table[own]);
    }

    fn product<'t>(&self, table: &[f64], factors: impl Iterator<Item = &'t Factor>) -> f64 {
        factors
            .map(|factor| table[self.offsets[factor.axis] + factor.index])
            .product()
    }

    /// Every term's value at `point`.
    pub fn row(&self, point: &[f64]) -> Vec<f64> {
        let table = self.table(point);
        let value = |term: &Term| self.product(&table, term.iter());
        self.terms.iter().map(value).collect()
    }

    pub fn value(&self, weights: &[f64], point: &[f64]) -> f64 {
        dot(weights, &self.row(point))
    }

    /// The weight of each of an axis's factors, while the other parameters stay as in `table`.
    pub fn slice(&self, weights: &[f64], table: &[f64], axis: usize) -> Vec<f64> {
        let mut slice = vec![0.0; self.offsets[axis + 1] - self.offsets[axis]];
        for &(term, index) in &self.uses[axis] {
            let others = self.terms[term].iter().filter(|other| other.axis != axis);
            slice[index] += weights[term] * self.product(table, others);
        }
        slice
    }
}
