//! The Gaussian process's covariance.
//!
//! Between two points it is the sum of a Matérn 5/2 kernel with a length for each axis, an additive
//! kernel, and a bowl round the start and round the centre. That is multiplied by a covariance between
//! strata (intrinsic coregionalisation). Candidates of one block also share their seeds' luck.

use super::matrix::{dot, vectorised};
use super::observations::Block;
use super::strata::Stratum;
use crate::cube::{Cube, Point};

/// The prior variance of a stratum's level, which is hardly constrained.
const LEVEL: f64 = 4.0;
/// The prior mean's weight on each bowl.
const BOWL: f64 = 0.1;
/// The sum of the axes' relevances that the prior expects: lengths of √D / 4.
pub(super) const USUAL_RELEVANCE: f64 = 16.0;

/// The variances and inverse squared lengths.
#[derive(Clone, Debug, Default)]
pub(super) struct Hyperparameters {
    pub relevances: Vec<f64>,
    pub variances: [f64; VARIANCES],
    /// Each stratum's factor on the variances of luck and noise.
    pub noises: Vec<f64>,
}

pub(super) const VARIANCES: usize = 9;
pub(super) const MATERN: usize = 0;
pub(super) const ADDITIVE: usize = 1;
pub(super) const BOWLS: usize = 2;
/// What like strata share, and what each has alone, beside the 1 that all share.
pub(super) const LIKE_STRATA: usize = 3;
pub(super) const OWN_STRATUM: usize = 4;
/// A seed's luck for all candidates, for near ones, and for one alone.
pub(super) const LUCK: usize = 5;
pub(super) const NEAR_LUCK: usize = 6;
pub(super) const NOISE: usize = 7;
/// What is too rough for the kernel, and does not average out over seeds.
pub(super) const NUGGET: usize = 8;

/// What the kernel knows of the problem.
#[derive(Clone, Debug)]
pub(super) struct Geometry {
    /// For each axis, the factor that puts any two labels 1 apart.
    stretches: Vec<f64>,
    start: Point,
    /// Each axis's part in the bowls. They add up to 1.
    steepness: Vec<f64>,
    similarities: Vec<Vec<f64>>,
    /// Each stratum's measured noise, from which its fitted one starts.
    pub noises: Vec<f64>,
}

/// Points, axis by axis, so that one's distances to all are vector operations.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    axes: Vec<Vec<f64>>,
    bowls: Vec<[f64; 2]>,
}

/// Sums over the axes, between one point and some others.
#[derive(Clone, Default)]
pub(super) struct Sums {
    point: Point,
    squares: Vec<f64>,
    additive: Vec<f64>,
}

/// The kernels of unit variance between one point and some others.
pub(super) struct Similarities {
    pub matern: Vec<f64>,
    /// Its derivative by the squared distance.
    pub slope: Vec<f64>,
    pub additive: Vec<f64>,
    pub bowls: Vec<f64>,
}

/// Wendland's kernel, a polynomial that is much like Matérn 3/2 with a length of a half.
#[inline(always)]
fn wendland(distance: f64) -> f64 {
    let near = 1.0 - distance;
    near * near * near * (1.0 + 3.0 * distance)
}

/// The exponential of `-x`, by scaling and squaring, which vectorises.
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
    let small = if x < 60.0 { x } else { 60.0 } * (-1.0 / 256.0);
    let root = TAYLOR.iter().fold(0.0, |sum, term| sum * small + term);
    (0..8).fold(root, |power, _| power * power)
}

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
                .map(|it| it.categories().unwrap_or(1) as f64)
                .collect(),
            start: cube.origin(),
            steepness: vec![1.0 / cube.axes.len() as f64; cube.axes.len()],
            similarities: strata.iter().map(row).collect(),
            noises: vec![1.0; strata.len()],
        }
    }

    pub fn axes(&self) -> usize {
        self.start.len()
    }

    /// Shapes the bowls by the relevances, so that they are level along an axis that does nothing.
    pub fn shape_bowls(&mut self, relevances: &[f64]) {
        let total: f64 = relevances.iter().sum();
        self.steepness = relevances.iter().map(|it| it / total).collect();
    }

    /// How near the point is to the start, and to the centre of the numbers' ranges.
    fn bowls(&self, point: &[f64]) -> [f64; 2] {
        let mut depths = [0.0; 2];
        for (axis, &place) in point.iter().enumerate() {
            let (stretch, steepness) = (self.stretches[axis], self.steepness[axis]);
            let (from_start, from_centre) =
                (distance(place, self.start[axis], stretch), place - 0.5);
            let weights = if stretch > 1.0 { [0.25, 0.0] } else { [1.0; 2] };
            depths[0] += steepness * weights[0] * from_start * from_start;
            depths[1] += steepness * weights[1] * from_centre * from_centre;
        }
        depths.map(|it| -10.0 * it)
    }

    /// Before any dive, the start and the centre are the likeliest tops.
    pub fn prior_mean(&self, point: &[f64]) -> f64 {
        let [start, centre] = self.bowls(point);
        BOWL * (start + centre)
    }

    pub fn columns<'a>(&self, points: impl Iterator<Item = &'a [f64]> + Clone) -> Columns {
        Columns {
            axes: (0..self.axes())
                .map(|axis| points.clone().map(|it| it[axis]).collect())
                .collect(),
            bowls: points.map(|it| self.bowls(it)).collect(),
        }
    }

    /// Between `point` and the first `count` of `others`.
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

    /// Brings `sums` to `point`. A step along one axis costs far less than starting afresh.
    pub fn move_to(
        &self,
        sums: &mut Sums,
        hyper: &Hyperparameters,
        point: &[f64],
        others: &Columns,
        count: usize,
    ) {
        let moved = Vec::from_iter((0..sums.point.len()).filter(|&it| sums.point[it] != point[it]));
        let terms = if 2 * moved.len() < sums.point.len() {
            Vec::from_iter(
                moved
                    .iter()
                    .flat_map(|&it| [(it, sums.point[it], -1.0), (it, point[it], 1.0)]),
            )
        } else {
            (sums.squares, sums.additive) = (vec![0.0; count], vec![0.0; count]);
            Vec::from_iter(
                point
                    .iter()
                    .enumerate()
                    .map(|(axis, &place)| (axis, place, 1.0)),
            )
        };
        sums.point = point.to_vec();
        vectorised(
            #[inline(always)]
            || {
                for (axis, place, sign) in terms {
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
                .map(|it| it[0] * own[0] + it[1] * own[1])
                .collect(),
        }
    }

    /// Adds to `gradient`, by the log relevances, that of the weighted sums of the squared distances
    /// and of the additive kernel between `point` and the first of `others`.
    pub fn add_gradient(
        &self,
        hyper: &Hyperparameters,
        point: &[f64],
        others: &Columns,
        weights: [&[f64]; 2],
        gradient: &mut [f64],
    ) {
        let mut terms = vec![0.0; weights[0].len()];
        let ones = vec![1.0; terms.len()];
        vectorised(
            #[inline(always)]
            || {
                for (axis, column) in others.axes.iter().enumerate() {
                    let (place, stretch) = (point[axis], self.stretches[axis]);
                    for (((term, &other), square), additive) in
                        terms.iter_mut().zip(column).zip(weights[0]).zip(weights[1])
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

    /// Returns how two strata overlap, in the form of [`Self::overlaps`].
    pub fn overlap(&self, a: usize, b: usize) -> [f64; 3] {
        [1.0, self.similarities[a][b], f64::from(a == b)]
    }

    /// Returns the covariance between a weighted mix of strata and each single stratum.
    pub fn covariance_by_stratum(&self, hyper: &Hyperparameters, mix: &[f64]) -> Vec<f64> {
        let total = mix.iter().sum();
        self.similarities
            .iter()
            .zip(mix)
            .map(|(similar, &own)| hyper.between_strata([total, dot(similar, mix), own]))
            .collect()
    }

    /// How a mix of strata overlaps each of `others`: in all, in like strata, and in the same ones.
    pub fn overlaps<'a>(
        &self,
        mix: &[f64],
        others: impl Iterator<Item = &'a [f64]>,
    ) -> Vec<[f64; 3]> {
        let (like, total) = (
            Vec::from_iter(self.similarities.iter().map(|it| dot(it, mix))),
            mix.iter().sum::<f64>(),
        );
        others
            .map(|it| [total * it.iter().sum::<f64>(), dot(&like, it), dot(mix, it)])
            .collect()
    }
}

impl Hyperparameters {
    /// The factor on the variances of luck and noise in this block's means.
    pub fn noise(&self, block: &Block) -> f64 {
        self.noises[block.stratum] / block.seeds
    }

    /// The weighted sum of the covariances between one point and others.
    pub fn weighted(&self, similar: &Similarities, weights: &[f64]) -> f64 {
        let kernels = [
            (MATERN, &similar.matern),
            (ADDITIVE, &similar.additive),
            (BOWLS, &similar.bowls),
        ];
        kernels
            .iter()
            .map(|(index, kernel)| self.variances[*index] * dot(kernel, weights))
            .sum()
    }

    #[inline]
    pub fn between_points(&self, similar: &Similarities, other: usize) -> f64 {
        let variances = &self.variances;
        variances[MATERN] * similar.matern[other]
            + variances[ADDITIVE] * similar.additive[other]
            + variances[BOWLS] * similar.bowls[other]
    }

    pub fn between_strata(&self, [all, like, same]: [f64; 3]) -> f64 {
        (all + self.variances[LIKE_STRATA] * like + self.variances[OWN_STRATUM] * same)
            / (1.0 + self.variances[LIKE_STRATA] + self.variances[OWN_STRATUM])
    }
}

/// Some blocks, laid out for the kernel.
#[derive(Clone, Debug, Default)]
pub(super) struct Design {
    pub blocks: Vec<Block>,
    pub columns: Columns,
    /// Each observation's block, and its place in that.
    pub members: Vec<(usize, usize)>,
    /// For each observation, the factor on the variance of its own noise.
    pub noise_factors: Vec<f64>,
    /// The values, less the prior mean.
    pub residuals: Vec<f64>,
}

impl Design {
    pub fn new(geometry: &Geometry, blocks: &[Block], noise_factors: &[Vec<f64>]) -> Self {
        let points = blocks.iter().flat_map(|it| &it.points).map(Vec::as_slice);
        let values = blocks.iter().flat_map(|it| &it.values);
        let members = blocks
            .iter()
            .enumerate()
            .flat_map(|(index, it)| (0..it.points.len()).map(move |place| (index, place)));
        Self {
            residuals: values
                .zip(points.clone())
                .map(|(value, point)| value - geometry.prior_mean(point))
                .collect(),
            columns: geometry.columns(points),
            members: members.collect(),
            noise_factors: noise_factors.concat(),
            blocks: blocks.to_vec(),
        }
    }

    pub fn point(&self, index: usize) -> &[f64] {
        let (block, place) = self.members[index];
        &self.blocks[block].points[place]
    }

    /// The covariance of an observation with those up to it, and what went into that.
    pub fn covariances(
        &self,
        geometry: &Geometry,
        hyper: &Hyperparameters,
        index: usize,
    ) -> (Vec<f64>, Similarities) {
        let ((block, place), variances) = (self.members[index], &hyper.variances);
        let similar = geometry.similarities(hyper, self.point(index), &self.columns, index + 1);
        let own = &self.blocks[block];
        let strata = Vec::from_iter(self.blocks[..=block].iter().map(|other| {
            let shares_level = (own.stratum, own.is_borrowed) == (other.stratum, other.is_borrowed);
            (
                hyper.between_strata(geometry.overlap(own.stratum, other.stratum)),
                if shares_level { LEVEL } else { 0.0 },
            )
        }));
        let signal = |(other, &(block, _)): (usize, &(usize, usize))| {
            strata[block].0 * hyper.between_points(&similar, other) + strata[block].1
        };
        let mut row = Vec::from_iter(self.members[..=index].iter().enumerate().map(signal));
        let noise = hyper.noise(&self.blocks[block]);
        for (entry, matern) in row.iter_mut().zip(&similar.matern).skip(index - place) {
            *entry += (variances[LUCK] + variances[NEAR_LUCK] * matern) * noise;
        }
        row[index] += variances[NOISE] * noise * self.noise_factors[index] + variances[NUGGET];
        (row, similar)
    }
}
