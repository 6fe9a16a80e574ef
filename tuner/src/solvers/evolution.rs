//! A natural evolution strategy, for objectives whose noise is far larger than the differences
//! between candidates.
//!
//! The strategy keeps a normal distribution over the parameters. Each trial plays a few mirrored
//! pairs of points around its mean, all on one new seed. The difference within a pair is free of
//! the seed's luck, and measures the slope. The differences between the pairs' means measure the
//! curvature. The mean of the distribution follows the slope, and its spread narrows along the axes
//! that curve.
//!
//! Scores are used as they are, and only far outliers are clipped. Ranks would overlook rare
//! disasters, which do count in the share. A generation grows when its slope is mostly noise, and
//! the answer is a moving average of the mean.
//!
//! One population climbs only one hill. Once it has had time to do so, the strategy tries a few
//! *restarts* from random points, and switches to any that clearly finds a higher hill.
//!
//! No decision depends on the budget, so a longer run begins exactly like a shorter one.

use isnork_parameters::Values;
use isnork_tournament::Estimate;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::coroutine::{Asker, Finalists};
use super::distribution::Distribution;
use super::population::Population;
use super::strata::Strata;
use crate::ask_and_tell::Proposal;
use crate::axis::Axis;
use crate::cube::Point;
use crate::normals::normals;

/// The number of pairs of points that one trial plays on the same seed. The two points of a pair
/// lie on opposite sides of the population's mean.
const PAIRS_PER_TRIAL: usize = 4;
/// The initial standard deviation of the main population, as a fraction of each axis.
const INITIAL_SPREAD: f64 = 0.2;
/// The initial standard deviation of a restart's population, as a fraction of each axis.
const RESTART_SPREAD: f64 = 0.12;

/// The search begins to try restarts from random points after this many dives times the square of
/// the number of searched parameters.
const DIVES_BEFORE_RESTARTS: u64 = 80;
/// When the dives before the first restart are computed, a search with fewer parameters counts as
/// having this many.
const FEWEST_AXES_COUNTED: u64 = 6;
/// Restarts from random points may spend this fraction of the dives that are played once restarts
/// have begun.
const RESTART_FRACTION: f64 = 0.5;
/// The most restarts in one search.
const MOST_RESTARTS: u32 = 6;
/// A restart begins at the winner of a race among random points, which has these stages.
const RESTART_RACE: [RaceStage; 4] = [
    RaceStage::new(48, 4),
    RaceStage::new(24, 6),
    RaceStage::new(12, 10),
    RaceStage::new(6, 16),
];
/// A population that restarts from a random point evolves for this many dives for each searched
/// parameter, before it is compared with the main population.
const RESTART_DIVES_PER_AXIS: u64 = 100;
/// A restarted population has up to this many rounds of trials to prove that it beats the main
/// population.
const COMPARISON_ROUNDS: u32 = 6;
/// The number of trials in each round of the comparison between a restarted population and the main
/// population.
const TRIALS_PER_ROUND: u64 = 80;

/// One stage of a race by successive halving.
struct RaceStage {
    /// The number of best points so far that take part.
    points: usize,
    /// The number of trials that the points in this stage of the race play.
    trials: u64,
}

impl RaceStage {
    const fn new(points: usize, trials: u64) -> Self {
        Self { points, trials }
    }
}

/// The scores of a batch, with a list for each trial and an element for each of its candidates.
/// Higher scores are better, and a failed dive has `None`.
type Scores = Vec<Vec<Option<f64>>>;

/// Runs the evolution strategy until its dives run out. Returns two finalists: a moving average of
/// the population's mean, and the population's last mean.
pub(super) fn search(asker: &mut Asker) -> Finalists {
    let context = &asker.context;
    let mut evolution = Evolution {
        main: new_population(asker, context.history.cube.origin(), INITIAL_SPREAD),
        sampler: Sampler {
            strata: Strata::new(context.description.scenarios.len()),
            generator: context.generator(),
            seeds_used: 0,
        },
        restarts: 0,
        restart_dives: 0,
    };

    loop {
        if evolution.is_restart_due(asker.context.dives) {
            evolution.try_restart(asker);
        } else if evolution
            .sampler
            .evolve(asker, &mut evolution.main)
            .is_none()
        {
            break;
        }
        asker.report(&evolution.main.answer);
    }
    let main = evolution.main;
    Ok(vec![main.answer, main.distribution.mean])
}

/// Creates a population around `mean`, with the standard deviation `spread` on each axis.
fn new_population(asker: &Asker, mean: Point, spread: f64) -> Population {
    let axes = &asker.context.history.cube.axes;
    let cell_widths = axes.iter().map(Axis::cell_width).collect();
    Population::new(Distribution::new(mean, spread, cell_widths))
}

/// The state of the search.
struct Evolution {
    /// The population that gives the answer.
    main: Population,
    sampler: Sampler,
    /// The number of restarts that have been tried.
    restarts: u32,
    /// The number of dives that all restarts from random points have spent so far.
    restart_dives: u64,
}

impl Evolution {
    /// Returns whether to try a restart next, when the run has played this many `dives`.
    fn is_restart_due(&self, dives: u64) -> bool {
        let axes = (self.main.answer.len() as u64).max(FEWEST_AXES_COUNTED);
        let later_dives = dives.saturating_sub(DIVES_BEFORE_RESTARTS * axes.pow(2));
        let allowance = RESTART_FRACTION * later_dives as f64;
        self.restarts < MOST_RESTARTS && (self.restart_dives as f64) < allowance
    }

    /// Evolves a new population from a random point. The new population replaces the main one if it
    /// proves better in a direct comparison, with 95% confidence.
    fn try_restart(&mut self, asker: &mut Asker) {
        let dives_before = asker.context.dives;
        if let Some(challenger) = self.evolve_challenger(asker)
            && self.beats_main(asker, &challenger.answer)
        {
            self.main = challenger;
        }
        self.restarts += 1;
        self.restart_dives += asker.context.dives - dives_before;
    }

    /// Returns a population that has evolved from a promising random point, or `None` if the dives
    /// run out first.
    fn evolve_challenger(&mut self, asker: &mut Asker) -> Option<Population> {
        let origin = self.promising_point(asker)?;
        let mut challenger = new_population(asker, origin, RESTART_SPREAD);
        let until = asker.context.dives + RESTART_DIVES_PER_AXIS * asker.context.axes() as u64;
        while asker.context.dives < until {
            self.sampler.evolve(asker, &mut challenger)?;
        }
        Some(challenger)
    }

    /// Plays `challenger` against the main population's answer. Returns whether the 95% confidence
    /// interval of the challenger's lead lies wholly above 0. The challenger loses if any of its
    /// dives fails, or if the dives run out.
    fn beats_main(&mut self, asker: &mut Asker, challenger: &Point) -> bool {
        let points = [self.main.answer.clone(), challenger.clone()];
        let mut leads = Vec::new();
        for _ in 0..COMPARISON_ROUNDS {
            let Some(scores) = self.sampler.compare(asker, &points, TRIALS_PER_ROUND) else {
                return false;
            };
            for trial in scores {
                let Some(challenger_score) = trial[1] else {
                    return false;
                };
                if let Some(main_score) = trial[0] {
                    leads.push(challenger_score - main_score);
                }
            }

            let lead = estimate_mean(&leads);
            if lead.low > 0.0 {
                return true;
            }
            // Another round is played only if the challenger trails by less than a quarter of the
            // interval's half-width, which is about half a standard error.
            let has_a_chance = lead.mean + (lead.high - lead.mean) / 4.0 > 0.0;
            if !has_a_chance {
                return false;
            }
        }
        false
    }

    /// Races random points, and returns the winner. Returns `None` if the dives run out first.
    fn promising_point(&mut self, asker: &mut Asker) -> Option<Point> {
        struct Entrant {
            point: Point,
            total_score: f64,
        }

        let axes = asker.context.axes();
        let mut entrants: Vec<Entrant> = (0..RESTART_RACE[0].points)
            .map(|_| Entrant {
                point: (0..axes).map(|_| self.sampler.generator.random()).collect(),
                total_score: 0.0,
            })
            .collect();

        for stage in RESTART_RACE {
            entrants.truncate(stage.points);
            let points: Vec<Point> = entrants
                .iter()
                .map(|entrant| entrant.point.clone())
                .collect();
            for trial in self.sampler.compare(asker, &points, stage.trials)? {
                for (entrant, score) in entrants.iter_mut().zip(trial) {
                    entrant.total_score += score.unwrap_or(f64::NEG_INFINITY);
                }
            }
            entrants.sort_by(|a, b| b.total_score.total_cmp(&a.total_score));
        }
        Some(entrants.swap_remove(0).point)
    }
}

/// Returns the mean of `samples`, with its 95% confidence interval from Student's t distribution.
fn estimate_mean(samples: &[f64]) -> Estimate {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let squares: f64 = samples
        .iter()
        .map(|sample| (sample - mean) * (sample - mean))
        .sum();
    let variance_of_mean = squares / (count * (count - 1.0));
    Estimate::new(mean, variance_of_mean, count - 1.0)
}

/// Plays points, with a new seed for every trial. Its methods return `None` if the budget cannot
/// pay for the trials, or if the run has stopped.
struct Sampler {
    strata: Strata,
    generator: ChaCha8Rng,
    /// The number of seeds used so far, which is also the index of the next seed.
    seeds_used: u64,
}

impl Sampler {
    /// Plays one generation, or as much of it as the budget allows, and lets `population` learn.
    fn evolve(&mut self, asker: &mut Asker, population: &mut Population) -> Option<()> {
        let wanted_trials = (population.pairs / PAIRS_PER_TRIAL as f64).ceil() as u64;
        let affordable_trials = asker.context.dives_left / (2 * PAIRS_PER_TRIAL as u64);
        let trials = wanted_trials.min(affordable_trials);

        let axes = population.answer.len();
        let draws: Vec<Vec<f64>> = (0..trials as usize * PAIRS_PER_TRIAL)
            .map(|_| normals(&mut self.generator, axes))
            .collect();
        let lineups = draws.chunks(PAIRS_PER_TRIAL).map(|trial_draws| {
            trial_draws
                .iter()
                .flat_map(|z| population.distribution.mirrored_pair(z))
                .collect()
        });
        let scores = self.play(asker, lineups.collect())?;

        self.strata.rebalance();
        population.learn(draws, &scores, trials as f64 / wanted_trials as f64);
        Some(())
    }

    /// Plays all `points` together in each of this many trials.
    fn compare(&mut self, asker: &mut Asker, points: &[Point], trials: u64) -> Option<Scores> {
        if trials * points.len() as u64 > asker.context.dives_left {
            return None;
        }
        self.play(asker, vec![points.to_vec(); trials as usize])
    }

    /// Plays one trial for each lineup of points, and returns the scores.
    fn play(&mut self, asker: &mut Asker, lineups: Vec<Vec<Point>>) -> Option<Scores> {
        if lineups.is_empty() {
            return None;
        }
        let mut batch = Vec::with_capacity(lineups.len());
        let mut scenarios = Vec::with_capacity(lineups.len());
        for points in &lineups {
            let candidates: Vec<Values> = points
                .iter()
                .map(|point| asker.context.values_at(point))
                .collect();
            let scenario = self.strata.next_scenario();
            batch.push(Proposal::new(scenario, self.seeds_used, candidates));
            scenarios.push(scenario);
            self.seeds_used += 1;
        }

        let trials = asker.play(batch)?;
        let sign = asker.context.description.goal.sign();
        let scores = scenarios
            .into_iter()
            .zip(&trials)
            .map(|(scenario, trial)| self.strata.score(scenario, trial, sign))
            .collect();
        Some(scores)
    }
}
