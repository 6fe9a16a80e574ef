//! Batch Bayesian optimisation: the default solver.

use isnork_parameters::Values;
use isnork_tournament::Trial;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::cube::Point;
use crate::model::{Acquisition, ELITE, Leaf, Model, Site, Surrogate, Tails, Thompson};
use crate::normals::normals;
use crate::{AskAndTell, Context, Error, Proposal, Solver};

/// The candidates that share a seed.
const BLOCK: usize = 4;
/// A batch is this part of the dives so far.
const GROWTH: f64 = 0.4;
/// A larger batch plays its candidates on more seeds, which keeps the surrogate small.
const MOST_CANDIDATES: usize = 64;
/// The acquisition rule chooses among at least this many points, and this many for each pick.
const POOL: usize = 300;
const POOL_PER_PICK: usize = 6;
/// The parts of the pool that lie anywhere, and along the difference of two good points.
const UNIFORM: f64 = 0.25;
const DIFFERENTIAL: f64 = 0.15;
/// The chance that a step leaves from the incumbent, and not from another good point.
const FROM_INCUMBENT: f64 = 0.6;
/// The least and the most standard deviation of a step, as a part of the range.
const STEPS: (f64, f64) = (0.09, 0.6);
/// Half of the steps move only about this many axes.
const FEW_AXES: f64 = 3.0;
/// The standard deviations by which cases must beat one set of values, to be the answer.
const CASE_EVIDENCE: f64 = 1.2;
/// The same for the top on raw scores against that on compressed ones, to be the favourite.
const RAW_EVIDENCE: f64 = 0.7;
/// After a search of fewer dives, the final test cannot spare any for a finalist that is only a fallback.
const RACE_AFFORDED: usize = 2000;

pub(crate) struct ModelSearch {
    model: Model,
    acquisition: Box<dyn Acquisition>,
    generator: ChaCha8Rng,
    adapts: bool,
    /// The best point for all strata.
    whole: Leaf,
    /// The incumbent: that, or if it adapts, the leaves of a tree.
    policy: Vec<Leaf>,
    /// If it adapts, each stratum's own best point.
    own_tops: Vec<Point>,
    /// If the objective has no noise, its best points, the very best first.
    exact: Vec<Point>,
    /// The number of trials that the model has seen.
    fitted: usize,
}

impl ModelSearch {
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
            own_tops: Vec::new(),
            exact: Vec::new(),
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

    fn learn(&mut self, context: &Context) {
        if std::mem::replace(&mut self.fitted, context.history.rows.len()) == self.fitted {
            return;
        }
        self.exact = best_exact(context).unwrap_or_default();
        let model = &mut self.model;
        model.fit(&context.history, Tails::Compressed);
        let elite = model.elite(&self.whole.strata);
        let origins = Vec::from_iter(
            [&self.whole.point]
                .into_iter()
                .chain(elite.first())
                .cloned(),
        );
        self.whole.point = model.cautious_top(&self.whole.strata, &origins, &elite);
        if self.adapts {
            self.own_tops = model.own_tops(&self.policy, &self.own_tops);
            let leaves = self.policy.iter().chain([&self.whole]).map(|it| &it.point);
            let known = Vec::from_iter(leaves.chain(&self.own_tops).cloned());
            self.policy = model.split(self.whole.clone(), &known);
        } else {
            self.policy = vec![self.whole.clone()];
        }
    }

    /// `count` candidates for a leaf, chosen among points near and far.
    fn candidates(&mut self, leaf: &Leaf, count: usize, pool: usize) -> Vec<Point> {
        let mut anchors = match self.exact.is_empty() {
            true => self.model.elite(&leaf.strata),
            false => self.exact.clone(),
        };
        anchors.extend(
            leaf.strata
                .iter()
                .filter_map(|&it| self.own_tops.get(it).cloned()),
        );
        anchors.push(leaf.point.clone());
        let size = pool.max(POOL_PER_PICK * count);
        let mut pool = Vec::from_iter((0..size).map(|_| self.neighbour(&leaf.point, &anchors)));
        pool.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        pool.dedup();
        let strata = &leaf.strata;
        let posterior = self.model.surrogate.predict(&Vec::from_iter(
            pool.iter().map(|point| Site { strata, point }),
        ));
        let chosen = self
            .acquisition
            .choose(posterior, count, &mut self.generator);
        chosen
            .iter()
            .cycle()
            .take(count)
            .map(|&it| pool[it].clone())
            .collect()
    }

    /// A random point: anywhere, along the difference of two anchors, or some way from one.
    fn neighbour(&mut self, incumbent: &Point, anchors: &[Point]) -> Point {
        let (generator, axes) = (&mut self.generator, &self.model.cube.axes);
        let [a, b, c] = [(); 3].map(|()| anchors.choose(generator).unwrap_or(incumbent));
        let mut point = if generator.random_bool(FROM_INCUMBENT) {
            incumbent
        } else {
            a
        }
        .clone();
        let (kind, size) = (generator.random::<f64>(), generator.random::<f64>());
        if kind < UNIFORM {
            point.fill_with(|| generator.random());
        } else if kind < UNIFORM + DIFFERENTIAL && b != c {
            (point.iter_mut().zip(b.iter().zip(c)))
                .for_each(|(place, (b, c))| *place += size * (b - c));
        } else {
            let step = STEPS.1 * libm::pow(STEPS.0 / STEPS.1, size);
            let chance = if generator.random() {
                1.0
            } else {
                (FEW_AXES / axes.len() as f64).min(1.0)
            };
            for ((place, axis), normal) in point
                .iter_mut()
                .zip(axes)
                .zip(normals(generator, axes.len()))
            {
                match axis.categories() {
                    _ if !generator.random_bool(chance) => {}
                    Some(_) if generator.random_bool((2.0 * step).min(1.0)) => {
                        *place = generator.random()
                    }
                    Some(_) => {}
                    None => *place += step.max(axis.cell_width() / 2.0) * normal,
                }
            }
        }
        self.model.cube.snapped(point)
    }
}

impl AskAndTell for ModelSearch {
    fn name(&self) -> &str {
        Solver::Model.name()
    }

    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        self.learn(context);
        if context.dives_left() < BLOCK as u64 {
            return Ok(Vec::new());
        }
        let dives = ((context.dives_used() as f64 * GROWTH) as usize).max(16);
        let seeds = dives.div_ceil(MOST_CANDIDATES);
        let blocks =
            Vec::from_iter((0..dives.div_ceil(BLOCK * seeds)).map(|_| self.model.next_stratum()));
        let mut batch = Vec::new();
        let leaves = self.policy.clone();
        for leaf in &leaves {
            let own = Vec::from_iter(blocks.iter().filter(|it| leaf.strata.contains(it)));
            let pool = POOL / leaves.len();
            let mut points = if own.is_empty() {
                Vec::new()
            } else {
                self.candidates(leaf, own.len() * BLOCK, pool)
            };
            // The incumbent plays too. The start plays twice, which shows whether seeds matter.
            let repeats = if context.dives_used() == 0 { 2 } else { 1 };
            points
                .iter_mut()
                .step_by(BLOCK)
                .take(repeats)
                .for_each(|it| it.clone_from(&leaf.point));
            for (&stratum, points) in own.into_iter().zip(points.chunks(BLOCK)) {
                let distinct = (0..points.len()).filter(|&it| !points[..it].contains(&points[it]));
                let candidates: std::sync::Arc<[Values]> =
                    distinct.map(|it| context.values_at(&points[it])).collect();
                for _ in 0..seeds {
                    let seed_index = (self.fitted + batch.len()) as u64;
                    batch.push(Proposal::new(
                        self.model.next_scenario(stratum),
                        seed_index,
                        candidates.clone(),
                    ));
                }
            }
        }
        // It is cut and not planned smaller, so that a longer run begins exactly like a shorter one.
        let mut left = Some(context.dives_left());
        batch.retain(|it| {
            left = left.and_then(|left| left.checked_sub(it.candidates.len() as u64));
            left.is_some()
        });
        Ok(batch)
    }

    fn tell(&mut self, context: &Context, _: Vec<Trial>) {
        self.learn(context);
    }

    fn answer(&mut self, _: &Context) -> Option<Values> {
        Some(match self.exact.first() {
            Some(best) => self.model.cube.values(best),
            None => self.model.values(&self.policy),
        })
    }

    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        // Leaves are worth exploring on less evidence than they are worth keeping.
        let (model, whole) = (&mut self.model, vec![self.whole.clone()]);
        if model.gain(&self.policy, &whole).at_least(CASE_EVIDENCE) <= 0.0 {
            self.policy = whole;
        }
        let mut finalists = vec![model.values(&self.policy)];
        if let Some(best) = self.exact.first() {
            finalists.push(model.cube.values(best));
        } else if model.observations.has_disasters {
            // A top that nobody has played may lie just over a cliff.
            let played = Vec::from_iter(self.policy.iter().map(|leaf| Leaf {
                point: (model.elite(&leaf.strata).first().unwrap_or(&leaf.point)).clone(),
                ..leaf.clone()
            }));
            if context.history.dives() >= RACE_AFFORDED {
                finalists.push(model.values(&played));
            }
            // Compression hides what rare disasters cost.
            model.fit(&context.history, Tails::Raw);
            let raw = Vec::from_iter(self.policy.iter().map(|leaf| Leaf {
                point: model.cautious_top(
                    &leaf.strata,
                    &[leaf.point.clone(), model.cube.origin()],
                    &model.elite(&leaf.strata),
                ),
                ..leaf.clone()
            }));
            if model.gain(&raw, &self.policy).at_least(RAW_EVIDENCE) > 0.0 {
                finalists.insert(0, model.values(&raw));
            }
        }
        finalists
    }
}

/// The best points of an objective with one scenario that ignores its seed, since those are no luck.
fn best_exact(context: &Context) -> Option<Vec<Point>> {
    let own_trials = || context.history.trials().skip(context.history.borrowed);
    let dives = || own_trials().flat_map(|it| it.dives());
    let first = dives()
        .next()
        .filter(|_| context.description.scenarios.len() == 1)?;
    let mut repeats = dives()
        .skip(1)
        .filter(|it| it.searched().eq(first.searched()))
        .peekable();
    (repeats.peek().is_some()
        && repeats.all(|it| it.result.is_some() && it.result == first.result))
    .then_some(())?;
    let (sign, cube) = (context.description.goal.sign(), &context.history.cube);
    let mut ranked = Vec::from_iter(dives().filter_map(|it| Some((sign * it.result?, it))));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.dedup_by(|a, b| a.1.searched().eq(b.1.searched()));
    let best = ranked.iter().take(ELITE);
    Some(
        best.map(|it| cube.point(cube.pick(&it.1.values())))
            .collect(),
    )
}
