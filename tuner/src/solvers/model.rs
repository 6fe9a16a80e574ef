//! The default solver: batch Bayesian optimisation.
//!
//! Each round fits the model to all dives so far and updates the *incumbent*, which is the best
//! policy according to the model. It then draws [pools](super::pool) of random points, lets the
//! acquisition rule choose among them, and plays the chosen points in blocks. [`crate::model`]
//! defines the terms.
//!
//! The model compresses outliers, which hides what rare disasters cost. Where such disasters strike
//! near the incumbent, a second model is fitted to the raw results. That model guides the search for
//! as long as it finds better values.

use std::sync::Arc;

use isnork_parameters::Values;
use isnork_tournament::Trial;
use rand_chacha::ChaCha8Rng;

use super::belief::Belief;
use super::noiseless::noiseless_best;
use super::pool::{Neighbourhood, pool};
use super::trust_region::TrustRegion;
use crate::cube::Point;
use crate::model::{Acquisition, Leaf, Model, Site, Surrogate, Tails, Thompson};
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
/// The smallest number of points that are drawn for all the pools of a batch together.
const POOL: usize = 300;
/// The smallest number of points that are drawn for each candidate to be chosen.
const POOL_PER_PICK: usize = 4;
/// The search looks everywhere for this many dives, before it uses a trust region.
const INITIAL_DIVES: u64 = 200;
/// Near disasters, the fit to raw results guides the search if, in that fit, its optimum beats the
/// usual fit's by this many standard deviations.
const RAW_EVIDENCE: f64 = 0.7;
/// When the fit to raw results does not guide the search, its optimum becomes a finalist only if it
/// beats the answer by this many standard deviations. That check is needed because compression makes
/// all bad values look alike, so the usual fit now and then has its optimum among them.
const GROSS_ERROR_EVIDENCE: f64 = 4.0;

/// The state of a Bayesian optimisation.
pub(crate) struct ModelSearch {
    /// The belief of the usual model, which compresses outliers.
    compressed: Belief,
    /// The belief of a Gaussian process on the raw results. It is updated only when it is needed.
    raw: Belief,
    /// Which of the two beliefs guides the search.
    guided_by: Tails,
    acquisition: Box<dyn Acquisition>,
    generator: ChaCha8Rng,
    /// The best points played, best first. The list is empty unless the objective has no noise.
    noiseless_best: Vec<Point>,
    /// The number of trials that the model has seen.
    fitted: usize,
}

impl ModelSearch {
    /// Creates a search whose incumbent is the start. It never plays the scenarios in `held_out`.
    pub fn new(context: &Context, held_out: &[usize], adapts: bool) -> Self {
        let belief = |tails| {
            let model = Model::new(&context.history.cube, &context.description, held_out);
            Belief::new(model, tails, adapts)
        };
        Self {
            compressed: belief(Tails::Compressed),
            raw: belief(Tails::Raw),
            guided_by: Tails::Compressed,
            acquisition: Box::new(Thompson),
            generator: context.generator(),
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
            let model = &mut self.compressed.model;
            surrogate.fit(&model.observations);
            model.surrogate = surrogate;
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

        self.compressed.update(&context.history, None);
        self.guided_by = Tails::Compressed;
        if self.is_incumbent_unlucky() {
            self.update_raw(context);
            if self
                .raw
                .prefers_own_to(&self.compressed.policy, RAW_EVIDENCE)
            {
                self.guided_by = Tails::Raw;
            }
        }
    }

    /// Returns whether bad luck has caused a disaster in the trust region of the usual model's
    /// optimum.
    fn is_incumbent_unlucky(&self) -> bool {
        let Belief { model, policy, .. } = &self.compressed;
        policy.iter().any(|leaf| {
            let region = TrustRegion::new(&model.cube, &leaf.point);
            let mut unlucky_points = model.observations.unlucky_points.iter();
            unlucky_points.any(|point| region.contains(point))
        })
    }

    /// Fits the second model to the raw results.
    fn update_raw(&mut self, context: &Context) {
        let hint = &self.compressed.whole.point;
        self.raw.update(&context.history, Some(hint));
    }

    /// Returns the belief that guides the search. Its policy is the incumbent.
    fn guide(&self) -> &Belief {
        match self.guided_by {
            Tails::Compressed => &self.compressed,
            Tails::Raw => &self.raw,
        }
    }

    /// Returns the good points around which the pools for `leaf` are drawn. The incumbent is the last.
    fn anchors(&self, leaf: &Leaf) -> Vec<Point> {
        let guide = self.guide();
        let mut anchors = if self.noiseless_best.is_empty() {
            guide.model.elite(&leaf.strata)
        } else {
            self.noiseless_best.clone()
        };
        for &stratum in &leaf.strata {
            anchors.extend(guide.stratum_optima.get(stratum).cloned());
        }
        anchors.push(leaf.point.clone());
        anchors
    }

    /// Returns the points for this many `blocks` in `leaf`. The acquisition rule chooses them from
    /// random pools, which have `pool_per_pick` points for each.
    fn choose_points(
        &self,
        context: &Context,
        leaf: &Leaf,
        blocks: usize,
        pool_per_pick: usize,
        generator: &mut ChaCha8Rng,
    ) -> Result<Vec<Point>, Error> {
        // Half of the blocks stay near the incumbent. Otherwise the many uncertain points far away
        // would take so many dives that the best values stay blurred.
        let local_count = if context.dives_used() >= INITIAL_DIVES {
            blocks / 2 * BLOCK
        } else {
            0
        };
        let global_count = blocks * BLOCK - local_count;

        let cube = &context.history.cube;
        let region = TrustRegion::new(cube, &leaf.point);
        let neighbourhood = Neighbourhood {
            cube,
            incumbent: &leaf.point,
            anchors: &self.anchors(leaf),
        };
        // If the objective has no noise, even very close points can be ranked. The local pool then
        // takes steps that are far smaller than the trust region.
        let local_pool = pool(pool_per_pick * local_count, || {
            if self.noiseless_best.is_empty() {
                region.draw(generator)
            } else {
                neighbourhood.draw_fine_step(generator)
            }
        });
        let global_pool = pool(pool_per_pick * global_count, || {
            neighbourhood.draw(generator)
        });

        let mut points = self.pick(&local_pool, local_count, &leaf.strata, generator)?;
        points.extend(self.pick(&global_pool, global_count, &leaf.strata, generator)?);
        Ok(points)
    }

    /// Lets the acquisition rule pick `count` points from `pool`, to be played in `strata`.
    fn pick(
        &self,
        pool: &[Point],
        count: usize,
        strata: &[usize],
        generator: &mut ChaCha8Rng,
    ) -> Result<Vec<Point>, Error> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let sites: Vec<Site> = pool.iter().map(|point| Site { strata, point }).collect();
        let posterior = self.guide().model.surrogate.predict(&sites);
        let chosen = self.acquisition.choose(posterior, count, generator);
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
        let next_stratum = |_| self.compressed.model.next_stratum();
        let block_strata: Vec<usize> = (0..blocks).map(next_stratum).collect();

        let pool_per_pick = (POOL / (blocks * BLOCK)).max(POOL_PER_PICK);

        let mut batch = Vec::new();
        // `choose_points` borrows the whole search, so it draws from a copy of the generator.
        let mut generator = self.generator.clone();
        for leaf in self.guide().policy.clone() {
            let own_strata: Vec<usize> = block_strata
                .iter()
                .copied()
                .filter(|stratum| leaf.strata.contains(stratum))
                .collect();
            let blocks = own_strata.len();
            let mut points =
                self.choose_points(context, &leaf, blocks, pool_per_pick, &mut generator)?;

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
                    let scenario = self.compressed.model.next_scenario(stratum);
                    let seed_index = (self.fitted + batch.len()) as u64;
                    batch.push(Proposal::new(scenario, seed_index, candidates.clone()));
                }
            }
        }
        self.generator = generator;
        Ok(batch)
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

    fn answer(&mut self, context: &Context) -> Option<Values> {
        let Belief { model, policy, .. } = self.guide();
        Some(match self.noiseless_best.first() {
            Some(best) => context.values_at(best),
            None => model.values(policy),
        })
    }

    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        let answer = self.guide().final_values();
        if let Some(best) = self.noiseless_best.first() {
            return vec![answer, context.values_at(best)];
        }
        // A race is too short to meet rare disasters, so it would prefer the risky values.
        if self.guided_by == Tails::Raw {
            return vec![answer];
        }

        let mut finalists = vec![answer];
        // The answer is judged as it will be played, since simplifying it may have been the error.
        self.update_raw(context);
        let answer = self.raw.model.policy(&finalists[0]);
        if self.raw.prefers_own_to(&answer, GROSS_ERROR_EVIDENCE) {
            finalists.insert(0, self.raw.final_values());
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
