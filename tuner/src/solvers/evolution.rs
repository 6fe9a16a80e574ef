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
use super::evidence::{Evidence, Judge};
use super::strata::Strata;
use super::{Found, normals};
use crate::cube::Point;
use crate::search::Search;
use crate::session::{Heat, Phase};

const PAIRS_PER_TRIAL: usize = 4;
/// A generation has at least this many pairs, and at least one for each axis.
const FEWEST_PAIRS: f64 = 16.0;
/// The most pairs in a generation, which bounds the memory.
const MOST_PAIRS: f64 = 2048.0;
/// The mean's step for a slope of one standard deviation, in a generation of one pair. It grows
/// with the root of the generation's size, so noise alone always moves the mean equally far.
const MEAN_RATE: f64 = 0.28;
/// The same for the logarithm of the spread.
const SPREAD_RATE: f64 = 0.09;
/// A pull towards the start keeps noise from carrying parameters away. These are its least, first
/// and greatest strength, and how fast the strength follows the slope along the way home.
const HOMING: [f64; 3] = [0.1, 1.5, 8.0];
const HOMING_RATE: f64 = 0.5;
/// A generation grows by up to this part while its slope has less than this ratio of signal to noise.
const GROWTH: f64 = 0.1;
const WANTED_SIGNAL: f64 = 2.0;
/// The weight of the latest mean in the answer.
const AVERAGING: f64 = 0.4;
/// The path sums the directions of past steps, which fade by this factor.
const PATH_MEMORY: f64 = 0.8;
/// The path's squared length is about 1 for random steps and 9 for a straight line. For each unit
/// above `STRAIGHT`, the distribution widens along it by this part.
const WIDENING: f64 = 0.03;
const STRAIGHT: f64 = 3.0;
/// The most that one generation may reshape the distribution, which keeps it from folding flat.
const LARGEST_STRETCH: f64 = 0.4;

type State = IterState<Point, (), (), (), (), f64>;

pub(super) fn search(search: &mut Search) -> Result<Found, Error> {
    let origin = search.cube.origin();
    let fewest_pairs = (origin.len() as f64).max(FEWEST_PAIRS);
    let solver = Evolution {
        distribution: Distribution::new(origin.clone(), search.cube.cell_widths()),
        strata: Strata::new(search.session.scenarios()),
        judge: Judge::default(),
        generator: Phase::Search.generator(search.session.seed),
        path: vec![0.0; origin.len()],
        homing: HOMING[1],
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
    judge: Judge,
    generator: ChaCha8Rng,
    answer: Point,
    path: Vec<f64>,
    homing: f64,
    fewest_pairs: f64,
    /// The size of the next generation.
    pairs: f64,
    seeds_used: u64,
}

struct Generation {
    draws: Vec<Vec<f64>>,
    results: Vec<Vec<Option<f64>>>,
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
        let Some(generation) = self.sample(search, trials) else {
            return Ok((
                state.terminate_with(TerminationReason::MaxItersReached),
                None,
            ));
        };
        self.learn(generation, trials as f64 / wanted as f64);
        search.report(&self.answer);
        Ok((state.param(self.answer.clone()), None))
    }
}

impl Evolution {
    /// Plays a generation, unless the run has to stop.
    fn sample(&mut self, search: &mut Search, trials: u64) -> Option<Generation> {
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

        let sign = search.session.sign();
        let results: Vec<Vec<Option<f64>>> = draws
            .iter()
            .zip(&played)
            .map(|((scenario, _), trial)| self.strata.absorb(*scenario, trial, sign))
            .collect();
        self.strata.rebalance();
        Some(Generation {
            draws: draws.into_iter().flat_map(|(_, zs)| zs).collect(),
            results,
        })
    }

    /// `part` is below 1 for a last generation that the budget cut short.
    fn learn(&mut self, generation: Generation, part: f64) {
        let evidence = self
            .judge
            .weigh(generation.draws.into_iter(), &generation.results);
        let signal = evidence.map_or(0.0, |evidence| self.adapt(evidence, part));
        let growth = GROWTH * (1.0 - signal / WANTED_SIGNAL).max(-1.0);
        self.pairs = (self.pairs * (1.0 + growth))
            .min(MOST_PAIRS)
            .max(self.fewest_pairs);
        for (answer, mean) in self.answer.iter_mut().zip(&self.distribution.mean) {
            *answer += AVERAGING * part * (mean - *answer);
        }
    }

    /// If the slope points home, the answer has strayed further than the truth, so the pull grows.
    fn drift_home(&mut self, slope: &[f64], part: f64) {
        let way = self.distribution.homeward(&self.answer);
        let uphill = dot(slope, &way) / dot(&way, &way).sqrt().max(f64::MIN_POSITIVE);
        let change = libm::exp(HOMING_RATE * uphill.clamp(-3.0, 3.0));
        self.homing = (self.homing * change).clamp(HOMING[0], HOMING[2]);
        let pull = self.distribution.homeward(&self.distribution.mean);
        // A wide and correlated distribution would otherwise overshoot.
        let strength = (self.homing * part).min(1.0 / self.distribution.widest_variance());
        self.distribution
            .shift(pull.iter().map(|z| strength * z).collect());
    }

    /// Moves and reshapes the distribution. Returns the step's ratio of signal to noise.
    fn adapt(&mut self, evidence: Evidence, part: f64) -> f64 {
        let (mean_rate, spread_rate) = (MEAN_RATE * part.sqrt(), SPREAD_RATE * part.sqrt());
        self.drift_home(&evidence.slope, part);
        let step = self.distribution.shift(
            evidence
                .slope
                .iter()
                .map(|slope| mean_rate * slope)
                .collect(),
        );
        let power = dot(&step, &step);
        let signal =
            power / (mean_rate * mean_rate * evidence.slope_noise).max(f64::MIN_POSITIVE) - 1.0;

        let fresh = ((1.0 - PATH_MEMORY * PATH_MEMORY) / power.max(f64::MIN_POSITIVE)).sqrt();
        self.path
            .iter_mut()
            .zip(&step)
            .for_each(|(path, step)| *path = PATH_MEMORY * *path + fresh * step);
        let straightness = dot(&self.path, &self.path).max(STRAIGHT);
        let widening = WIDENING * (straightness - STRAIGHT) / straightness;

        // Correlations are many, and under heavy noise their estimates hold nothing else. They
        // count where they stand out, or where a clear slope shows that there is little noise.
        let clarity = (signal / WANTED_SIGNAL).clamp(0.0, 1.0) * (3.0 / step.len() as f64).min(1.0);
        let cross_rate = (spread_rate * evidence.cross_trust.max(clarity))
            .min(LARGEST_STRETCH / evidence.cross_size);
        let mut stretch = evidence.curvature;
        for (i, row) in stretch.iter_mut().enumerate() {
            for (j, cell) in row.iter_mut().enumerate() {
                let along_path = widening * self.path[i] * self.path[j];
                *cell = if i == j {
                    libm::exp((spread_rate * *cell).clamp(-LARGEST_STRETCH, LARGEST_STRETCH))
                        + along_path
                } else if self.distribution.is_smooth(i) && self.distribution.is_smooth(j) {
                    cross_rate * *cell + along_path
                } else {
                    0.0
                };
            }
        }
        self.distribution.reshape(&stretch);
        signal
    }
}
