//! The default solver: a natural evolution strategy for objectives whose noise dwarfs the
//! differences between candidates.
//!
//! No point is played twice. Each trial plays a few mirrored pairs on one fresh seed. The
//! difference within a pair is free of the seed's luck and measures the slope; the differences
//! between the pairs' means measure the curvature. The mean of the distribution follows the slope,
//! and its spread narrows along the axes that curve. Values are used as they are, with only far
//! outliers pulled in, since ranks would overlook rare disasters that the share does count.
//!
//! A generation grows when its slope is mostly noise. The answer is a running average of the mean.
//! Nothing depends on the budget, so a longer run begins exactly like a shorter one.

use argmin::core::{Error, Executor, IterState, KV, Problem, Solver, TerminationReason};
use rand_chacha::ChaCha8Rng;

use super::distribution::{Distribution, dot};
use super::strata::Strata;
use super::{Found, normals};
use crate::cube::Point;
use crate::search::Search;
use crate::session::{Heat, Phase};

const PAIRS_PER_TRIAL: usize = 4;
/// The most pairs in a generation, which bounds the memory.
const MOST_PAIRS: f64 = 2048.0;
/// The mean's step for a slope of one standard deviation, in a generation of one pair. It grows
/// with the root of the generation's size, so noise alone always moves the mean equally far.
const MEAN_RATE: f64 = 0.28;
/// The same for the logarithm of the spread.
const SPREAD_RATE: f64 = 0.09;
/// Results are pulled in to this many standard deviations, times the fourth root of the number of
/// pairs. So one disaster cannot swamp a small generation, and counts in full in a large one.
const OUTLIER: f64 = 0.7;
/// The mean drifts back to the start by this times its variance in each generation, which keeps
/// a parameter without effect from wandering.
const HOMING: f64 = 0.6;
/// A generation grows by up to this part while its slope has less than this ratio of signal to noise.
const GROWTH: f64 = 0.1;
const WANTED_SIGNAL: f64 = 2.0;
/// The weight of the latest mean in the answer.
const AVERAGING: f64 = 0.4;
/// A failed dive counts as this many standard deviations below the worst of its trial.
const FAILURE_PENALTY: f64 = 2.0;

type State = IterState<Point, (), (), (), (), f64>;

pub(super) fn search(search: &mut Search) -> Result<Found, Error> {
    let origin = search.cube.origin();
    let fewest_pairs = (origin.len() as f64).max(8.0);
    let solver = Evolution {
        distribution: Distribution::new(origin.clone(), search.cube.cell_widths()),
        strata: Strata::new(search.session.scenarios()),
        generator: Phase::Search.generator(search.session.seed),
        answer: origin,
        fewest_pairs,
        pairs: fewest_pairs,
        seeds_used: 0,
    };
    let solver = Executor::new(search, solver).ctrlc(false).run()?.solver;
    Ok(Found {
        noise: solver.strata.proportions().to_vec(),
        finalists: vec![solver.answer, solver.distribution.mean],
    })
}

struct Evolution {
    distribution: Distribution,
    strata: Strata,
    generator: ChaCha8Rng,
    answer: Point,
    fewest_pairs: f64,
    /// The size of the next generation.
    pairs: f64,
    seeds_used: u64,
}

/// What one mirrored pair showed.
struct Pair {
    z: Vec<f64>,
    /// Half of how much better `z` was than `-z`.
    odd: f64,
    /// How much better the pair was than the others of its trial.
    even: f64,
}

impl Solver<&mut Search<'_, '_>, State> for Evolution {
    fn name(&self) -> &str {
        "Evolution strategy for noise"
    }

    fn next_iter(
        &mut self,
        problem: &mut Problem<&mut Search>,
        state: State,
    ) -> Result<(State, Option<KV>), Error> {
        use argmin::core::State as _;

        let search = problem
            .problem
            .as_mut()
            .ok_or_else(|| Error::msg("the problem is missing"))?;
        let wanted = (self.pairs / PAIRS_PER_TRIAL as f64).ceil() as u64;
        let trials = wanted.min(search.room() / (2 * PAIRS_PER_TRIAL as u64));
        let Some(pairs) = self.sample(search, trials) else {
            return Ok((
                state.terminate_with(TerminationReason::MaxItersReached),
                None,
            ));
        };
        self.learn(pairs, trials as f64 / wanted as f64);
        search.report(&self.answer);
        Ok((state.param(self.answer.clone()), None))
    }
}

impl Evolution {
    /// Plays a generation, unless the run has to stop.
    fn sample(&mut self, search: &mut Search, trials: u64) -> Option<Vec<Pair>> {
        if trials == 0 {
            return None;
        }
        let axes = self.answer.len();
        let draws: Vec<(usize, [Vec<f64>; PAIRS_PER_TRIAL])> = (0..trials)
            .map(|_| {
                (
                    self.strata.next_scenario(),
                    std::array::from_fn(|_| normals(&mut self.generator, axes)),
                )
            })
            .collect();
        let heats: Vec<Heat> = (draws.iter().zip(self.seeds_used..))
            .map(|((scenario, zs), seed_index)| {
                let points = zs.iter().flat_map(|z| self.distribution.mirrored_pair(z));
                let candidates = search
                    .session
                    .line_up(points.map(|point| search.cube.values(&point)));
                Heat {
                    candidates,
                    scenario: *scenario,
                    seed_index,
                }
            })
            .collect();
        self.seeds_used += trials;
        let played = search.play(heats.into_iter())?;

        let results: Vec<Vec<Option<f64>>> = draws
            .iter()
            .zip(&played)
            .map(|((scenario, _), trial)| self.strata.absorb(*scenario, trial))
            .collect();
        self.strata.rebalance();
        let merits = merits(&results, search.session.sign());
        let mut pairs = Vec::new();
        for ((_, zs), merits) in draws.into_iter().zip(merits) {
            let level = merits.iter().sum::<f64>() / merits.len() as f64;
            pairs.extend(zs.into_iter().zip(merits.chunks(2)).map(|(z, sides)| Pair {
                z,
                odd: (sides[0] - sides[1]) / 2.0,
                even: (sides[0] + sides[1]) / 2.0 - level,
            }));
        }
        Some(pairs)
    }

    /// `part` is below 1 for a last generation that the budget cut short.
    fn learn(&mut self, pairs: Vec<Pair>, part: f64) {
        let (count, axes) = (pairs.len() as f64, self.answer.len());
        let odd_power = pairs.iter().map(|pair| pair.odd * pair.odd).sum::<f64>() / count;
        let even_power = pairs.iter().map(|pair| pair.even * pair.even).sum::<f64>() / count;
        let deviation = (odd_power + even_power).sqrt();
        if !deviation.is_normal() {
            self.pairs = (self.pairs * (1.0 + GROWTH)).min(MOST_PAIRS);
            return;
        }

        let (mut slope, mut curvature) = (vec![0.0; axes], vec![vec![0.0; axes]; axes]);
        let mut cross_noise = 0.0;
        for Pair { z, odd, even } in &pairs {
            for ((slope, row), zi) in slope.iter_mut().zip(&mut curvature).zip(z) {
                *slope += odd * zi;
                row.iter_mut()
                    .zip(z)
                    .for_each(|(cell, zj)| *cell += even * zi * zj);
            }
            let (squares, fourths) = (dot(z, z), z.iter().map(|z| z * z * z * z).sum::<f64>());
            cross_noise += even * even * (squares * squares - fourths);
        }
        let rate = (part / count).sqrt() / deviation;
        self.distribution.drift_home(HOMING * part);
        self.distribution.shift(
            &slope
                .iter()
                .map(|slope| MEAN_RATE * rate * slope)
                .collect::<Vec<_>>(),
        );
        self.distribution
            .reshape(&stretch(curvature, cross_noise, SPREAD_RATE * rate));

        for (answer, mean) in self.answer.iter_mut().zip(&self.distribution.mean) {
            *answer += AVERAGING * part * (mean - *answer);
        }
        let noise: f64 = pairs
            .iter()
            .map(|pair| pair.odd * pair.odd * dot(&pair.z, &pair.z))
            .sum();
        let signal = if noise > 0.0 {
            dot(&slope, &slope) / noise - 1.0
        } else {
            0.0
        };
        let growth = GROWTH * (1.0 - signal / WANTED_SIGNAL).max(-1.0);
        self.pairs = (self.pairs * (1.0 + growth))
            .clamp(self.fewest_pairs, MOST_PAIRS.max(self.fewest_pairs));
    }
}

/// Each result's distance from the middle of its trial, higher for better, with outliers pulled
/// in and failures placed last.
fn merits(results: &[Vec<Option<f64>>], sign: f64) -> Vec<Vec<f64>> {
    let centred: Vec<Vec<Option<f64>>> = (results.iter())
        .map(|trial| {
            let mut sorted: Vec<f64> = trial.iter().flatten().copied().collect();
            sorted.sort_by(f64::total_cmp);
            let middle = || (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0;
            trial
                .iter()
                .map(|value| value.map(|value| sign * (value - middle())))
                .collect()
        })
        .collect();
    let all = || centred.iter().flatten().flatten();
    let deviation = (all().map(|merit| merit * merit).sum::<f64>() / all().count() as f64).sqrt();
    let deviation = if deviation.is_normal() {
        deviation
    } else {
        1.0
    };
    let limit = OUTLIER * ((results.len() * PAIRS_PER_TRIAL) as f64).sqrt().sqrt();
    let tame = |merit: f64| (merit / deviation).clamp(-limit, limit);
    (centred.iter())
        .map(|trial| {
            let failed = trial
                .iter()
                .flatten()
                .fold(0.0, |worst, &merit| tame(merit).min(worst))
                - FAILURE_PENALTY;
            trial
                .iter()
                .map(|merit| merit.map_or(failed, tame))
                .collect()
        })
        .collect()
}

/// The matrix that narrows the distribution where the objective curves.
///
/// The terms off the diagonal are many, and under heavy noise they hold nothing else. So they
/// count only by how far their power exceeds `cross_noise`, which is what noise alone would give.
fn stretch(mut curvature: Vec<Vec<f64>>, cross_noise: f64, rate: f64) -> Vec<Vec<f64>> {
    const LARGEST_STEP: f64 = 0.5;
    let axes = curvature.len() as f64;
    let cross_power: f64 = curvature
        .iter()
        .enumerate()
        .map(|(i, row)| dot(row, row) - row[i] * row[i])
        .sum();
    let doubted = cross_noise * (1.0 + 4.0 / axes);
    let trust = if cross_power > doubted {
        1.0 - cross_noise / cross_power
    } else {
        0.0
    };
    // Bounding the whole keeps the matrix invertible.
    let cross_rate = (trust * rate).min(LARGEST_STEP / cross_power.max(f64::MIN_POSITIVE).sqrt());
    for (i, row) in curvature.iter_mut().enumerate() {
        let own = libm::exp((rate * row[i]).clamp(-LARGEST_STEP, LARGEST_STEP));
        row.iter_mut().for_each(|cell| *cell *= cross_rate);
        row[i] = own;
    }
    curvature
}
