//! Bayesian linear regression for many strata at once.
//!
//! A stratum's weights are the sum of *shared* weights, each times a loading of that stratum, and
//! of its *own* weights on the first terms. Own weights are eliminated one stratum at a time, so
//! the work grows with the number of strata and not with its cube.

use super::matrix::{Triangle, dot};

/// A weight that all strata have a part in.
pub(super) struct Shared {
    pub column: usize,
    /// Which of a stratum's loadings multiplies it.
    pub loading: usize,
    pub variance: f64,
}

/// A fitted weight.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub mean: f64,
    /// The part of its prior variance that the dives removed.
    pub determined: f64,
}

struct Block {
    loadings: Vec<f64>,
    own_variances: Vec<f64>,
    /// Cholesky's factor `L` of the own weights' precision.
    factor: Triangle,
    /// `L⁻¹` times the own rows of the Gram matrix.
    coupling: Vec<Vec<f64>>,
}

/// Takes the strata one by one.
pub(super) struct Regression {
    columns: usize,
    shared: Vec<Shared>,
    precision: Triangle,
    moments: Vec<f64>,
    blocks: Vec<Block>,
}

impl Regression {
    pub fn new(columns: usize, shared: Vec<Shared>) -> Self {
        Self {
            columns,
            precision: Triangle::zeros(shared.len()),
            moments: vec![0.0; shared.len()],
            shared,
            blocks: Vec::new(),
        }
    }

    /// Adds a stratum by its Gram matrix, whose last row is that of the values.
    pub fn add(&mut self, mut gram: Triangle, loadings: Vec<f64>, own_variances: Vec<f64>) {
        let own = own_variances.len();
        let rows = gram.rows[..own].to_vec();
        let factor = Triangle { rows }.factor(own_variances.iter().map(|v| 1.0 / v));
        let whole_row = |row| {
            (0..=self.columns)
                .map(|column| gram.at(row, column))
                .collect()
        };
        let mut coupling: Vec<Vec<f64>> = (0..own).map(whole_row).collect();
        factor.solve_rows(&mut coupling);
        gram.add_squares(&coupling, -1.0);
        let rows = self.precision.rows.iter_mut().zip(&mut self.moments);
        for ((row, moment), a) in rows.zip(&self.shared) {
            let loading = loadings[a.loading];
            *moment += loading * gram.at(self.columns, a.column);
            for (entry, b) in row.iter_mut().zip(&self.shared) {
                *entry += loading * loadings[b.loading] * gram.at(a.column, b.column);
            }
        }
        self.blocks.push(Block {
            loadings,
            own_variances,
            factor,
            coupling,
        });
    }

    pub fn solve(mut self) -> Posterior {
        let factor = (self.precision).factor(self.shared.iter().map(|it| 1.0 / it.variance));
        factor.solve(&mut self.moments);
        factor.solve_transposed(&mut self.moments);
        Posterior {
            columns: self.columns,
            shared: self.shared,
            factor,
            means: self.moments,
            blocks: self.blocks,
        }
    }
}

pub(super) struct Posterior {
    columns: usize,
    shared: Vec<Shared>,
    factor: Triangle,
    means: Vec<f64>,
    blocks: Vec<Block>,
}

impl Posterior {
    /// A stratum's weight on each column, and its own part of them, given the shared weights.
    /// `source` gives what else pulls on each own weight, from its row of the coupling.
    fn expand(
        &self,
        block: &Block,
        shared: &[f64],
        mut source: impl FnMut(&[f64]) -> f64,
    ) -> (Vec<f64>, Vec<f64>) {
        let mut weights = vec![0.0; self.columns];
        for (it, weight) in self.shared.iter().zip(shared) {
            weights[it.column] += block.loadings[it.loading] * weight;
        }
        let rows = block.coupling.iter();
        let mut own: Vec<f64> = rows.map(|row| source(row) - dot(row, &weights)).collect();
        block.factor.solve_transposed(&mut own);
        weights
            .iter_mut()
            .zip(&own)
            .for_each(|(sum, own)| *sum += own);
        (weights, own)
    }

    pub fn shared_weights(&self) -> Vec<Weight> {
        let variances = self.shared.iter().map(|it| it.variance);
        weights(&self.means, &self.factor, variances)
    }

    /// A stratum's mean weight on each column, and its own weights, given the shared ones.
    pub fn stratum(&self, index: usize) -> (Vec<f64>, Vec<Weight>) {
        let block = &self.blocks[index];
        let (all, own) = self.expand(block, &self.means, |row| row[self.columns]);
        let variances = block.own_variances.iter().copied();
        (all, weights(&own, &block.factor, variances))
    }

    /// One plausible error of every stratum's weights, made from draws of mean 0 and variance 1.
    pub fn error(&self, mut draw: impl FnMut() -> f64) -> Vec<Vec<f64>> {
        let mut shared: Vec<f64> = self.shared.iter().map(|_| draw()).collect();
        self.factor.solve_transposed(&mut shared);
        let of = |block| self.expand(block, &shared, |_| draw()).0;
        self.blocks.iter().map(of).collect()
    }
}

fn weights(means: &[f64], factor: &Triangle, priors: impl Iterator<Item = f64>) -> Vec<Weight> {
    let weight = |((&mean, variance), prior): ((&f64, f64), f64)| Weight {
        mean,
        determined: (1.0 - variance / prior).clamp(0.0, 1.0),
    };
    let fitted = means.iter().zip(factor.inverse_diagonal());
    fitted.zip(priors).map(weight).collect()
}
