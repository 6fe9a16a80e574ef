//! The default solver: batch Bayesian optimisation.
//!
//! Each round fits the model to all dives so far and updates the *incumbent*, which is the best
//! policy according to the model. It then draws a [pool](super::pool) of random points, lets the
//! acquisition rule choose among them, and plays the chosen points in blocks. [`crate::model`]
//! defines the terms.

use std::sync::Arc;

use isnork_parameters::Values;
use isnork_tournament::{Luck, Trial};

use rand_chacha::ChaCha8Rng;

use super::pool::Neighbourhood;
use crate::cube::Point;
use crate::model::{Acquisition, ELITE, Leaf, Model, Site, Surrogate, Tails, Thompson};

use crate::{AskAndTell, Context, Error, Proposal, Solver};

/// The number of candidates in a block, which all play the same seeds.
const BLOCK: usize = 4;
/// The size of a batch, as a fraction of the dives so far.
const GROWTH: f64 = 0.4;
/// The number of dives that the smallest batch is planned for.
const SMALLEST_BATCH: usize = 16;
/// The most candidates in a batch. A larger batch plays each block on several seeds, which keeps
/// the number of observations small.
const MOST_CANDIDATES: usize = 64;
/// The smallest number of points that are drawn for the pools of a batch, over all leaves.
const POOL: usize = 300;
/// The smallest number of points that are drawn for each candidate to be chosen.
const POOL_PER_PICK: usize = 6;
/// The answer has cases only if they beat a single set of values by this many standard deviations.
const CASE_EVIDENCE: f64 = 1.2;
/// The optimum of the fit to raw results becomes the first finalist if, in that fit, it beats the
/// incumbent by this many standard deviations.
const RAW_EVIDENCE: f64 = 0.7;
/// Without disasters, the raw fit needs this many standard deviations instead. Compression makes all
/// bad values look alike, so the compressed fit now and then has its optimum among them.
const GROSS_ERROR_EVIDENCE: f64 = 4.0;
/// The number of search dives from which the run can afford to race the best played point as a
/// fallback.
const RACE_AFFORDED: usize = 2000;

/// The state of a Bayesian optimisation.
pub(crate) struct ModelSearch {
    model: Model,
    acquisition: Box<dyn Acquisition>,
    generator: ChaCha8Rng,
    /// Whether different strata may play different points.
    adapts: bool,
    /// The best single point for all strata together.
    whole: Leaf,
    /// The incumbent. It is the leaves of a policy tree if the search adapts, and otherwise `whole`
    /// alone.
    policy: Vec<Leaf>,
    /// The best point of each stratum on its own. The list is empty unless the search adapts.
    stratum_optima: Vec<Point>,
    /// The best points played, best first. The list is empty unless the objective has no noise.
    noiseless_best: Vec<Point>,
    /// The number of trials that the model has seen.
    fitted: usize,
}

impl ModelSearch {
    /// Creates a search whose incumbent is the start. It never plays the scenarios in `held_out`.
    pub fn new(context: &Context, held_out: &[usize], adapts: bool) -> Self {
        let model = Model::new(&context.history.cube, &context.description, held_out);
        let whole = Leaf {
            cuts: Vec::new(),
            strata: model.all_strata(),
            point: model.cube.origin(),
        };
        Self {
            model,
            acquisition: Box::new(Thompson),
            generator: context.generator(),
            adapts,
            policy: vec![whole.clone()],
            whole,
            stratum_optima: Vec::new(),
            noiseless_best: Vec::new(),
            fitted: 0,
        }
    }

    /// Replaces the acquisition rule, and the surrogate if another is given.
    pub fn with_parts(
        mut self,
        surrogate: Option<Box<dyn Surrogate>>,
        acquisition: Box<dyn Acquisition>,
    ) -> Self {
        if let Some(mut surrogate) = surrogate {
            surrogate.fit(&self.model.observations);
            self.model.surrogate = surrogate;
        }
        self.acquisition = acquisition;
        self
    }

    /// Refits the model and updates the incumbent, unless there are no new trials.
    fn learn(&mut self, context: &Context) {
        let trials = context.history.rows.len();
        if trials == self.fitted {
            return;
        }
        self.fitted = trials;
        self.noiseless_best = noiseless_best(context);

        let model = &mut self.model;
        model.fit(&context.history, Tails::Compressed);
        let elite = model.elite(&self.whole.strata);
        let mut origins = vec![self.whole.point.clone()];
        origins.extend(elite.first().cloned());
        self.whole.point = model.cautious_optimum(&self.whole.strata, &origins, &elite);

        if self.adapts {
            self.stratum_optima = model.stratum_optima(&self.policy, &self.stratum_optima);
            let leaves = self.policy.iter().chain([&self.whole]);
            let known: Vec<Point> = leaves
                .map(|leaf| &leaf.point)
                .chain(&self.stratum_optima)
                .cloned()
                .collect();
            self.policy = model.split(self.whole.clone(), &known);
        } else {
            self.policy = vec![self.whole.clone()];
        }
    }

    /// Returns `count` points to play in `leaf`, which the acquisition rule chooses from a random
    /// pool.
    fn choose_points(&mut self, leaf: &Leaf, count: usize) -> Result<Vec<Point>, Error> {
        let strata = &leaf.strata;
        let mut anchors = if self.noiseless_best.is_empty() {
            self.model.elite(strata)
        } else {
            self.noiseless_best.clone()
        };
        for &stratum in strata {
            anchors.extend(self.stratum_optima.get(stratum).cloned());
        }
        anchors.push(leaf.point.clone());

        let neighbourhood = Neighbourhood {
            cube: &self.model.cube,
            incumbent: &leaf.point,
            anchors: &anchors,
        };
        let size = (POOL / self.policy.len()).max(POOL_PER_PICK * count);
        let pool = neighbourhood.pool(size, &mut self.generator);

        let sites: Vec<Site> = pool.iter().map(|point| Site { strata, point }).collect();
        let posterior = self.model.surrogate.predict(&sites);
        let chosen = self
            .acquisition
            .choose(posterior, count, &mut self.generator);
        if chosen.is_empty() || chosen.iter().any(|&site| site >= pool.len()) {
            return Err(Error::Settings(format!(
                "the acquisition rule must choose one or more indices below {}, but it chose {chosen:?}",
                pool.len()
            )));
        }
        // A small discrete space may have fewer than `count` points, which are then repeated.
        Ok(chosen
            .iter()
            .cycle()
            .take(count)
            .map(|&site| pool[site].clone())
            .collect())
    }

    /// Plans the next batch, without regard to the budget.
    fn plan_batch(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        let dives = ((context.dives_used() as f64 * GROWTH) as usize).max(SMALLEST_BATCH);
        let seeds_per_block = dives.div_ceil(MOST_CANDIDATES);
        let blocks = dives.div_ceil(BLOCK * seeds_per_block);
        let block_strata: Vec<usize> = (0..blocks).map(|_| self.model.next_stratum()).collect();

        let mut batch = Vec::new();
        for leaf in self.policy.clone() {
            let own_strata: Vec<usize> = block_strata
                .iter()
                .copied()
                .filter(|stratum| leaf.strata.contains(stratum))
                .collect();
            if own_strata.is_empty() {
                continue;
            }
            let mut points = self.choose_points(&leaf, own_strata.len() * BLOCK)?;

            // The incumbent plays in the first block. In the first batch it is the start, and it
            // also plays in the second block, which shows whether the objective depends on its
            // seed.
            let repeats = if context.dives_used() == 0 { 2 } else { 1 };
            for point in points.iter_mut().step_by(BLOCK).take(repeats) {
                point.clone_from(&leaf.point);
            }

            for (stratum, block) in own_strata.into_iter().zip(points.chunks(BLOCK)) {
                let candidates = distinct_candidates(context, block);
                for _ in 0..seeds_per_block {
                    let scenario = self.model.next_scenario(stratum);
                    let seed_index = (self.fitted + batch.len()) as u64;
                    batch.push(Proposal::new(scenario, seed_index, candidates.clone()));
                }
            }
        }
        Ok(batch)
    }

    /// Returns the incumbent with each leaf's point replaced by `point_for` that leaf.
    fn policy_with(&self, point_for: impl Fn(&Leaf) -> Point) -> Vec<Leaf> {
        self.policy
            .iter()
            .map(|leaf| Leaf {
                point: point_for(leaf),
                ..leaf.clone()
            })
            .collect()
    }

    /// Returns the policy of the best points that have been played. It is a fallback, since an
    /// optimum that has never been played may lie just over a cliff.
    fn best_played(&self) -> Vec<Leaf> {
        self.policy_with(|leaf| {
            let elite = self.model.elite(&leaf.strata);
            elite.first().unwrap_or(&leaf.point).clone()
        })
    }

    /// Refits the model to uncompressed results, which show what rare disasters cost, and returns
    /// the optimum of that fit.
    fn refit_raw(&mut self, context: &Context) -> Vec<Leaf> {
        self.model.fit(&context.history, Tails::Raw);
        let model = &self.model;
        self.policy_with(|leaf| {
            let origins = [leaf.point.clone(), model.cube.origin()];
            model.cautious_optimum(&leaf.strata, &origins, &model.elite(&leaf.strata))
        })
    }
}

impl AskAndTell for ModelSearch {
    fn name(&self) -> &str {
        Solver::Model.name()
    }

    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        self.learn(context);
        let mut dives_left = context.dives_left();
        if dives_left < BLOCK as u64 {
            return Ok(Vec::new());
        }

        // The batch is planned in full and then cut to the budget, so that a longer run begins
        // exactly like a shorter one.
        let mut batch = Vec::new();
        for proposal in self.plan_batch(context)? {
            let dives = proposal.candidates.len() as u64;
            if dives > dives_left {
                break;
            }
            dives_left -= dives;
            batch.push(proposal);
        }
        Ok(batch)
    }

    fn tell(&mut self, context: &Context, _: Vec<Trial>) {
        self.learn(context);
    }

    fn answer(&mut self, _: &Context) -> Option<Values> {
        Some(match self.noiseless_best.first() {
            Some(best) => self.model.cube.values(best),
            None => self.model.values(&self.policy),
        })
    }

    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        // Keeping the leaves in the answer takes more evidence than exploring them did.
        let whole = vec![self.whole.clone()];
        let gain_of_cases = self.model.gain(&self.policy, &whole);
        if gain_of_cases.at_least(CASE_EVIDENCE) <= 0.0 {
            self.policy = whole;
        }

        let mut finalists = vec![self.model.values(&self.policy)];
        if let Some(best) = self.noiseless_best.first() {
            finalists.push(self.model.cube.values(best));
            return finalists;
        }

        let has_disasters = self.model.observations.has_disasters;
        if has_disasters && context.history.dives() >= RACE_AFFORDED {
            let played = self.best_played();
            finalists.push(self.model.values(&played));
        }
        let raw = self.refit_raw(context);
        let evidence = if has_disasters {
            RAW_EVIDENCE
        } else {
            GROSS_ERROR_EVIDENCE
        };
        // The answer is judged as it will be played, since simplifying it may have been the error.
        let answer = self.model.policy(&finalists[0]);
        if self.model.gain(&raw, &answer).at_least(evidence) > 0.0 {
            finalists.insert(0, self.model.values(&raw));
        }
        finalists
    }
}

/// Returns the values of the points in `block`, without repeats.
fn distinct_candidates(context: &Context, block: &[Point]) -> Arc<[Values]> {
    (0..block.len())
        .filter(|&index| !block[..index].contains(&block[index]))
        .map(|index| context.values_at(&block[index]))
        .collect()
}

/// Returns the best points played, best first, if the objective has no noise. Otherwise it returns
/// an empty list.
///
/// An objective counts as noiseless if it has one scenario, and the run's first candidate has been
/// played again and always had the same result. The other dives must show no luck either, since two
/// wins in a game of chance would otherwise pass for proof.
fn noiseless_best(context: &Context) -> Vec<Point> {
    if context.description.scenarios.len() != 1 || context.history.luck() != Luck::Absent {
        return Vec::new();
    }
    let own_trials = || context.history.trials().skip(context.history.borrowed);
    let dives = || own_trials().flat_map(|trial| trial.dives());
    let Some(first) = dives().next() else {
        return Vec::new();
    };
    let mut repeats = dives()
        .skip(1)
        .filter(|dive| dive.searched().eq(first.searched()))
        .peekable();
    let is_noiseless = repeats.peek().is_some()
        && repeats.all(|dive| dive.result.is_some() && dive.result == first.result);
    if !is_noiseless {
        return Vec::new();
    }

    let sign = context.description.goal.sign();
    let mut ranked: Vec<_> = dives()
        .filter_map(|dive| Some((sign * dive.result?, dive)))
        .collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.dedup_by(|(_, a), (_, b)| a.searched().eq(b.searched()));

    let cube = &context.history.cube;
    ranked
        .iter()
        .take(ELITE)
        .map(|(_, dive)| cube.point(cube.pick(&dive.values())))
        .collect()
}
