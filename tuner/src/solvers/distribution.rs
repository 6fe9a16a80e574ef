//! The normal distribution from which the evolution strategy draws its candidates.

use crate::cube::Point;

/// The largest standard deviation along an axis, as a fraction of the axis.
const WIDEST_SPREAD: f64 = 0.35;
/// The smallest standard deviation along an axis, as a fraction of the axis.
const NARROWEST_SPREAD: f64 = 1e-7;
/// The axis of a discrete parameter keeps a standard deviation of at least this many steps between
/// its values, so that the values next to the mean are still tried.
const DISCRETE_SPREAD: f64 = 0.4;

/// A multivariate normal distribution over the unit cube.
///
/// A vector `z` of standard normal draws stands for the point `mean + spreads * (shape * z)`. The
/// methods take and return directions in the coordinates of `z`.
pub(super) struct Distribution {
    pub mean: Point,
    /// The mean with which the distribution was created.
    initial_mean: Point,
    /// The standard deviation along each axis.
    spreads: Vec<f64>,
    /// A square root of the correlation matrix. It has a row of length 1 for each axis.
    shape: Vec<Vec<f64>>,
    /// For each axis, the fraction of it that one value of a discrete parameter takes up. It is 0
    /// for a real parameter.
    cell_widths: Vec<f64>,
}

impl Distribution {
    /// Creates a distribution without correlations, with the standard deviation `spread` on each
    /// axis.
    pub fn new(mean: Point, spread: f64, cell_widths: Vec<f64>) -> Self {
        let axes = mean.len();
        let mut identity = vec![vec![0.0; axes]; axes];
        for (axis, row) in identity.iter_mut().enumerate() {
            row[axis] = 1.0;
        }
        Self {
            initial_mean: mean.clone(),
            mean,
            spreads: vec![spread; axes],
            shape: identity,
            cell_widths,
        }
    }

    /// Converts `z`, a vector of standard normal draws, to an offset from the mean in the
    /// coordinates of the unit cube.
    fn offset(&self, z: &[f64]) -> Vec<f64> {
        self.shape
            .iter()
            .zip(&self.spreads)
            .map(|(row, spread)| spread * dot(row, z))
            .collect()
    }

    /// Returns the two points for the standard normal draws `z` and `-z`, which lie on opposite
    /// sides of the mean.
    pub fn mirrored_pair(&self, z: &[f64]) -> [Point; 2] {
        let offsets = self.offset(z);
        [1.0, -1.0].map(|side| {
            self.mean
                .iter()
                .zip(&offsets)
                .map(|(mean, offset)| mean + side * offset)
                .collect()
        })
    }

    /// Moves the mean by the step `z`, which is in standard normal coordinates, as far as the
    /// bounds allow. Returns the part of `z` that no bound has blocked.
    pub fn shift(&mut self, mut z: Vec<f64>) -> Vec<f64> {
        // An axis that would cross its bound stops there, and its direction is projected out of the
        // step. Otherwise a push against the bound would drag the correlated axes along. The
        // blocked directions are kept orthogonal to each other by the Gram-Schmidt process.
        let mut blocked: Vec<Vec<f64>> = Vec::new();
        for (axis, offset) in self.offset(&z).into_iter().enumerate() {
            let target = self.mean[axis] + offset;
            let allowed = self.clamp_mean(axis, target);
            if allowed != target {
                self.mean[axis] = allowed;
                let mut direction = self.shape[axis].clone();
                for earlier in &blocked {
                    project_out(&mut direction, earlier);
                }
                project_out(&mut z, &direction);
                blocked.push(direction);
            }
        }

        for (axis, offset) in self.offset(&z).into_iter().enumerate() {
            self.mean[axis] = self.clamp_mean(axis, self.mean[axis] + offset);
        }
        z
    }

    /// Returns the position nearest to `position` that the mean may have on `axis`. The mean stays
    /// in the cube, and on a discrete axis it stays between the middles of the first and the last
    /// cell.
    fn clamp_mean(&self, axis: usize, position: f64) -> f64 {
        let margin = self.cell_widths[axis] / 2.0;
        position.clamp(margin, 1.0 - margin)
    }

    /// Returns whether the values on `axis` are spaced finely enough, compared with its standard
    /// deviation, for the axis to be correlated with others. On a coarser axis, the lower limit on
    /// the standard deviation would distort the correlations more in every generation.
    pub fn can_correlate(&self, axis: usize) -> bool {
        DISCRETE_SPREAD * self.cell_widths[axis] < self.spreads[axis] / 10.0
    }

    /// Returns the step `z` for a pull of strength 1 from `point` towards the initial mean. The
    /// pull is strongest along the directions in which the distribution is still wide.
    pub fn pull_to_initial_mean(&self, point: &[f64]) -> Vec<f64> {
        let mut z = vec![0.0; point.len()];
        for (axis, row) in self.shape.iter().enumerate() {
            let pull = self.spreads[axis] * (self.initial_mean[axis] - point[axis]);
            for (component, cell) in z.iter_mut().zip(row) {
                *component += pull * cell;
            }
        }
        z
    }

    /// Returns an upper bound on the variance along any direction. By Gershgorin's theorem, the
    /// largest sum of absolute values in a row of the covariance matrix is such a bound.
    pub fn widest_variance(&self) -> f64 {
        let axes = || self.shape.iter().zip(&self.spreads);
        let mut widest: f64 = 0.0;
        for (row, spread) in axes() {
            let row_sum: f64 = axes()
                .map(|(other_row, other_spread)| other_spread * dot(row, other_row).abs())
                .sum();
            widest = widest.max(spread * row_sum);
        }
        widest
    }

    /// Changes the covariance as if every later vector of standard normal draws were first
    /// multiplied by the symmetric matrix `stretch`. The standard deviation of each axis is kept
    /// within its limits.
    pub fn reshape(&mut self, stretch: &[Vec<f64>]) {
        for (axis, row) in self.shape.iter_mut().enumerate() {
            let stretched: Vec<f64> = stretch.iter().map(|column| dot(row, column)).collect();

            // The row must keep a length of 1, so its new length goes into the spread.
            let length = dot(&stretched, &stretched).sqrt();
            *row = stretched.iter().map(|cell| cell / length).collect();
            let narrowest = NARROWEST_SPREAD.max(DISCRETE_SPREAD * self.cell_widths[axis]);
            self.spreads[axis] = (self.spreads[axis] * length).clamp(narrowest, WIDEST_SPREAD);
        }
    }
}

/// Returns the dot product of two vectors.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Subtracts from `vector` its component along `direction`.
fn project_out(vector: &mut [f64], direction: &[f64]) {
    let amount = dot(vector, direction) / dot(direction, direction).max(f64::MIN_POSITIVE);
    for (component, along) in vector.iter_mut().zip(direction) {
        *component -= amount * along;
    }
}
