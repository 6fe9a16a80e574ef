//! The kernel (covariance function) of the Gaussian process.
//!
//! The covariance between two points is a weighted sum of three kernels:
//!
//! - A Matérn 5/2 kernel with a length scale for each axis, which can fit any smooth function.
//! - An additive kernel, which is a sum of one-dimensional kernels. It learns the separate effect
//!   of each parameter from few dives.
//! - A linear kernel on two quadratic *bowls*, which peak at the start and at the centre. It learns
//!   how quickly results worsen away from those two points.
//!
//! That sum is multiplied by a covariance between strata, which is known as intrinsic
//! coregionalisation. [`super::design`] adds the noise.
//!
//! The *relevance* of an axis is its inverse squared length scale, as in automatic relevance
//! determination. The scaled squared distance between two points is `r² = Σ relevance · distance²`.

use super::hyperparameters::Hyperparameters;
use super::matrix::{dot, vectorised};
use super::strata::Stratum;
use crate::cube::{Cube, Point};

/// The weight of each bowl in the prior mean. A *bowl* is an upside-down quadratic. There are two,
/// which peak at the start and at the centre of the cube.
const PRIOR_BOWL_WEIGHT: f64 = 0.1;
/// The sum of the relevances at their prior medians. With D axes, each length scale is then √D / 4.
pub(super) const USUAL_RELEVANCE: f64 = 16.0;

/// How steeply the two quadratic bowls fall away from their peaks, which are the start and the
/// centre. A bowl's value is minus this factor times the weighted squared distance from its peak.
const BOWL_DEPTH: f64 = 10.0;
/// The weight of a categorical axis in the bowl around the start. Other labels are at the largest
/// possible distance, so the full weight would count too much against them.
const CATEGORY_WEIGHT: f64 = 0.25;

/// The heights of two quadratic functions at a point. Each is 0 at its peak and negative elsewhere.
#[derive(Clone, Copy, Debug)]
struct Bowls {
    /// The height of the bowl that peaks at the start.
    start: f64,
    /// The height of the bowl that peaks at the centre of the numeric ranges.
    centre: f64,
}

/// How much two weighted sets of strata have in common. Each field sums the products of the weights
/// over pairs that have one stratum from each set.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlap {
    /// The sum over all pairs.
    pub all: f64,
    /// The sum in which each pair is also weighted by the similarity of its features.
    pub similar: f64,
    /// The sum over the pairs of a stratum with itself.
    pub same: f64,
}

/// The derivatives of a cost with respect to the kernel's inputs, between one point and some
/// others.
pub(super) struct Sensitivities {
    /// For each other point, the derivative with respect to the scaled squared distance.
    pub squares: Vec<f64>,
    /// For each other point, the derivative with respect to the additive kernel.
    pub additive: Vec<f64>,
}

/// One axis's contribution to [`Sums`], which is to be added or taken away.
struct Term {
    axis: usize,
    /// The point's coordinate on the axis.
    place: f64,
    /// 1 to add the contribution, or -1 to take it away.
    sign: f64,
}

/// The facts about the search space and the strata that the kernel needs.
#[derive(Clone, Debug)]
pub(super) struct Geometry {
    /// For each axis, the factor on distances. It puts any two labels of a categorical axis 1
    /// apart, and is 1 for a numeric axis.
    stretches: Vec<f64>,
    /// The point of the start values.
    start: Point,
    /// The weight of each axis in the bowls. The weights add up to 1.
    steepness: Vec<f64>,
    /// The similarity of each pair of strata, from 0 to 1.
    similarities: Vec<Vec<f64>>,
    /// The measured noise variance of each stratum, which is the prior median of its fitted one.
    pub noises: Vec<f64>,
}

/// A list of points that is stored axis by axis, so that the distances from one point to all of
/// them can be computed with vector instructions.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    /// For each axis, the coordinate of every point.
    axes: Vec<Vec<f64>>,
    bowls: Vec<Bowls>,
}

/// The sums over the axes from which the kernels between one point and some others are computed.
#[derive(Clone, Default)]
pub(super) struct Sums {
    /// The point for which the sums hold.
    point: Point,
    /// The scaled squared distance to each other point.
    squares: Vec<f64>,
    /// The additive kernel with each other point.
    additive: Vec<f64>,
}

/// The three kernels between one point and some others, before they are weighted by their
/// variances. Each list has an entry for each other point.
pub(super) struct Similarities {
    pub matern: Vec<f64>,
    /// The derivative of the Matérn kernel with respect to the scaled squared distance.
    pub slope: Vec<f64>,
    pub additive: Vec<f64>,
    pub bowls: Vec<f64>,
}

/// Returns Wendland's kernel `(1 - d)³ (1 + 3d)` for a distance `d` from 0 to 1. This cheap
/// polynomial is much like a Matérn 3/2 kernel with a length scale of a half.
#[inline(always)]
fn wendland(distance: f64) -> f64 {
    let near = 1.0 - distance;
    near * near * near * (1.0 + 3.0 * distance)
}

/// Returns `exp(-x)` approximately, by scaling and squaring. Unlike a library call, this
/// vectorises.
#[inline(always)]
fn decay(x: f64) -> f64 {
    const TAYLOR: [f64; 7] = [
        1.0 / 720.0,
        1.0 / 120.0,
        1.0 / 24.0,
        1.0 / 6.0,
        0.5,
        1.0,
        1.0,
    ];
    // exp(-x) = exp(-x / 256)^256. The Taylor series is accurate for so small an argument, and
    // eight squarings give the power. Beyond 60 the result is as good as 0.
    let small = if x < 60.0 { x } else { 60.0 } * (-1.0 / 256.0);
    let root = TAYLOR.iter().fold(0.0, |sum, term| sum * small + term);
    (0..8).fold(root, |power, _| power * power)
}

/// Returns the distance between two coordinates on an axis, multiplied by `stretch` and capped at
/// 1.
#[inline(always)]
fn distance(a: f64, b: f64, stretch: f64) -> f64 {
    let distance = (a - b).abs() * stretch;
    if distance < 1.0 { distance } else { 1.0 }
}

impl Geometry {
    pub fn new(cube: &Cube, strata: &[Stratum]) -> Self {
        let row = |a: &Stratum| strata.iter().map(|b| a.similarity(b)).collect();
        Self {
            stretches: cube
                .axes
                .iter()
                .map(|axis| axis.categories().unwrap_or(1) as f64)
                .collect(),
            start: cube.origin(),
            steepness: vec![1.0 / cube.axes.len() as f64; cube.axes.len()],
            similarities: strata.iter().map(row).collect(),
            noises: vec![1.0; strata.len()],
        }
    }

    /// Returns the number of axes.
    pub fn axes(&self) -> usize {
        self.start.len()
    }

    /// Weights each axis of the bowls by its relevance, so that the bowls are flat along an axis
    /// that has no effect.
    pub fn shape_bowls(&mut self, relevances: &[f64]) {
        let total: f64 = relevances.iter().sum();
        self.steepness = relevances
            .iter()
            .map(|relevance| relevance / total)
            .collect();
    }

    /// Returns the heights of the two bowls at `point`.
    fn bowls(&self, point: &[f64]) -> Bowls {
        let (mut start, mut centre) = (0.0, 0.0);
        for (axis, &place) in point.iter().enumerate() {
            let (stretch, steepness) = (self.stretches[axis], self.steepness[axis]);
            let from_start = distance(place, self.start[axis], stretch);
            let from_centre = place - 0.5;
            // Labels have no order, so a categorical axis has no centre.
            let is_categorical = stretch > 1.0;
            let start_weight = if is_categorical { CATEGORY_WEIGHT } else { 1.0 };
            let centre_weight = if is_categorical { 0.0 } else { 1.0 };
            start += steepness * start_weight * from_start * from_start;
            centre += steepness * centre_weight * from_centre * from_centre;
        }
        Bowls {
            start: -BOWL_DEPTH * start,
            centre: -BOWL_DEPTH * centre,
        }
    }

    /// Returns the prior mean at `point`. Before any dive, the optimum is most likely to be near
    /// the start or the centre.
    pub fn prior_mean(&self, point: &[f64]) -> f64 {
        let Bowls { start, centre } = self.bowls(point);
        PRIOR_BOWL_WEIGHT * (start + centre)
    }

    /// Stores `points` axis by axis, with the heights of their bowls.
    pub fn columns<'a>(&self, points: impl Iterator<Item = &'a [f64]> + Clone) -> Columns {
        Columns {
            axes: (0..self.axes())
                .map(|axis| points.clone().map(|point| point[axis]).collect())
                .collect(),
            bowls: points.map(|point| self.bowls(point)).collect(),
        }
    }

    /// Returns the kernels between `point` and the first `count` of `others`.
    pub fn similarities(
        &self,
        hyper: &Hyperparameters,
        point: &[f64],
        others: &Columns,
        count: usize,
    ) -> Similarities {
        let mut sums = Sums::default();
        self.move_to(&mut sums, hyper, point, others, count);
        self.finish(sums, others)
    }

    /// Updates `sums` so that they hold between `point` and the first `count` of `others`. If fewer
    /// than half of the coordinates have changed, only their terms are replaced, which is much
    /// cheaper.
    pub fn move_to(
        &self,
        sums: &mut Sums,
        hyper: &Hyperparameters,
        point: &[f64],
        others: &Columns,
        count: usize,
    ) {
        let moved: Vec<usize> = (0..sums.point.len())
            .filter(|&axis| sums.point[axis] != point[axis])
            .collect();
        let mut terms = Vec::with_capacity(point.len());
        if 2 * moved.len() < sums.point.len() {
            for axis in moved {
                terms.push(Term {
                    axis,
                    place: sums.point[axis],
                    sign: -1.0,
                });
                terms.push(Term {
                    axis,
                    place: point[axis],
                    sign: 1.0,
                });
            }
        } else {
            sums.squares = vec![0.0; count];
            sums.additive = vec![0.0; count];
            for (axis, &place) in point.iter().enumerate() {
                terms.push(Term {
                    axis,
                    place,
                    sign: 1.0,
                });
            }
        }

        sums.point = point.to_vec();
        vectorised(
            #[inline(always)]
            || {
                for Term { axis, place, sign } in terms {
                    let (stretch, relevance) =
                        (self.stretches[axis], sign * hyper.relevances[axis]);
                    let weight = relevance / USUAL_RELEVANCE;
                    for ((square, additive), &other) in sums
                        .squares
                        .iter_mut()
                        .zip(&mut sums.additive)
                        .zip(&others.axes[axis])
                    {
                        let distance = distance(place, other, stretch);
                        *square += relevance * distance * distance;
                        *additive += weight * wendland(distance);
                    }
                }
            },
        );
    }

    /// Computes the kernels from the sums over the axes.
    pub fn finish(&self, sums: Sums, others: &Columns) -> Similarities {
        let Sums {
            point,
            mut squares,
            additive,
        } = sums;
        let count = squares.len();
        let mut slope = vec![0.0; count];
        vectorised(
            #[inline(always)]
            || {
                for (square, slope) in squares.iter_mut().zip(&mut slope) {
                    // With s = √5 r, Matérn 5/2 is (1 + s + s²/3) exp(-s). It overwrites r².
                    let root = (5.0 * square.abs()).sqrt();
                    let decay = decay(root);
                    *slope = -5.0 / 6.0 * (1.0 + root) * decay;
                    *square = (1.0 + root + root * root * (1.0 / 3.0)) * decay;
                }
            },
        );
        let own = self.bowls(&point);
        Similarities {
            matern: squares,
            slope,
            additive,
            bowls: others.bowls[..count]
                .iter()
                .map(|other| other.start * own.start + other.centre * own.centre)
                .collect(),
        }
    }

    /// Applies the chain rule to `sensitivities`, which hold between `point` and the first few of
    /// `others`. Adds the resulting derivative with respect to each axis's log relevance to
    /// `gradient`.
    pub fn add_gradient(
        &self,
        hyper: &Hyperparameters,
        point: &[f64],
        others: &Columns,
        sensitivities: &Sensitivities,
        gradient: &mut [f64],
    ) {
        let mut terms = vec![0.0; sensitivities.squares.len()];
        let ones = vec![1.0; terms.len()];
        vectorised(
            #[inline(always)]
            || {
                for (axis, column) in others.axes.iter().enumerate() {
                    let (place, stretch) = (point[axis], self.stretches[axis]);
                    for (((term, &other), square), additive) in terms
                        .iter_mut()
                        .zip(column)
                        .zip(&sensitivities.squares)
                        .zip(&sensitivities.additive)
                    {
                        let distance = distance(place, other, stretch);
                        *term = square * distance * distance
                            + additive * (1.0 / USUAL_RELEVANCE) * wendland(distance);
                    }
                    gradient[axis] += hyper.relevances[axis] * dot(&terms, &ones);
                }
            },
        );
    }

    /// Returns the overlap of two single strata.
    pub fn overlap(&self, a: usize, b: usize) -> Overlap {
        Overlap {
            all: 1.0,
            similar: self.similarities[a][b],
            same: f64::from(a == b),
        }
    }

    /// Returns the covariance between each stratum and `mix`, which has a weight for every stratum.
    pub fn covariance_by_stratum(&self, hyper: &Hyperparameters, mix: &[f64]) -> Vec<f64> {
        let total = mix.iter().sum();
        self.similarities
            .iter()
            .zip(mix)
            .map(|(similar, &own)| {
                hyper.between_strata(Overlap {
                    all: total,
                    similar: dot(similar, mix),
                    same: own,
                })
            })
            .collect()
    }

    /// Returns the overlap of `mix` with each of `others`. A mix has a weight for every stratum.
    pub fn overlaps<'a>(
        &self,
        mix: &[f64],
        others: impl Iterator<Item = &'a [f64]>,
    ) -> Vec<Overlap> {
        let similar: Vec<f64> = self.similarities.iter().map(|row| dot(row, mix)).collect();
        let total: f64 = mix.iter().sum();
        others
            .map(|other| Overlap {
                all: total * other.iter().sum::<f64>(),
                similar: dot(&similar, other),
                same: dot(mix, other),
            })
            .collect()
    }
}
