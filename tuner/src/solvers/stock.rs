//! The off-the-shelf solvers: argmin's particle swarm, Nelder-Mead and simulated annealing, and
//! random search.
//!
//! These algorithms expect a cost function without noise. They get one by *sample average
//! approximation*: every point is played on the same few seeds, and its cost is the mean result.
//! The winner on those seeds has partly been lucky, so several of the best points become finalists,
//! and race on new seeds.

use std::borrow::Borrow;
use std::f64::consts::LN_2;
use std::sync::{Mutex, MutexGuard, PoisonError};

use argmin::core::{
    CostFunction, Error, Executor, KV, Problem, Solver, State, TerminationReason, TerminationStatus,
};
use argmin::solver::neldermead::NelderMead;
use argmin::solver::particleswarm::ParticleSwarm;
use argmin::solver::simulatedannealing::{Anneal, SATempFunc, SimulatedAnnealing};
use isnork_parameters::Values;
use isnork_tournament::Trial;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::coroutine::{Asker, Finalists};
use crate::ask_and_tell::Proposal;
use crate::cube::Point;
use crate::normals::normals;

/// Each point is played in at least this many trials, and equally often in every scenario.
const FEWEST_TRIALS: u64 = 16;
/// The number of the search's best points that go on to a race on new seeds, which picks the
/// answer.
const FINALISTS: usize = 8;
/// The number of particles in the swarm, and of points in a batch of random search.
const BATCH_SIZE: usize = 16;
/// The cost of a point that failed or was not played. It is finite, so that solvers can subtract
/// it.
const WORST_COST: f64 = 1e150;

/// Searches the whole cube with a particle swarm.
pub(super) fn particle_swarm(asker: &mut Asker) -> Finalists {
    let axes = asker.context.axes();
    let problem = SharedSampleAverage::new(asker);

    // These are argmin's default factors. They are written out because argmin computes them with
    // the platform's logarithm, whose last digit may differ between machines.
    let inertia = 0.5 / LN_2;
    let attraction = 0.5 + LN_2;
    let swarm = ParticleSwarm::new((vec![0.0; axes], vec![1.0; axes]), BATCH_SIZE)
        .with_rng_generator(problem.fork_generator())
        .with_inertia_factor(inertia)?
        .with_cognitive_factor(attraction)?
        .with_social_factor(attraction)?;
    problem.solve(swarm, |state| state)?;
    Ok(problem.finalists())
}

/// Searches with the Nelder-Mead simplex method. Whenever the method ends, it restarts from the
/// best point so far, with twice as many seeds.
pub(super) fn nelder_mead(asker: &mut Asker) -> Finalists {
    /// The length of the edges that leave the best point in a new simplex, as a fraction of the
    /// axis.
    const EDGE: f64 = 0.25;
    /// The most iterations between restarts, for each searched parameter.
    const ITERATIONS_PER_AXIS: u64 = 40;

    let problem = SharedSampleAverage::new(asker);
    while !problem.lock().is_out_of_dives {
        let corner = problem.lock().best_point();
        let mut simplex = vec![corner.clone(); corner.len() + 1];
        for (axis, vertex) in simplex[1..].iter_mut().enumerate() {
            // Stepping towards the middle keeps the vertex inside the cube.
            vertex[axis] += if vertex[axis] > 0.5 { -EDGE } else { EDGE };
        }

        let iterations = ITERATIONS_PER_AXIS * corner.len() as u64;
        problem.solve(NelderMead::new(simplex), |state| {
            state.max_iters(iterations)
        })?;
        problem.lock().double_the_seeds();
    }
    Ok(problem.finalists())
}

/// Searches by simulated annealing, from the start values.
pub(super) fn annealing(asker: &mut Asker) -> Finalists {
    /// The number of random moves that are played to choose the first temperature.
    const TRIAL_MOVES: usize = 4;

    let problem = SharedSampleAverage::new(asker);
    let origin = problem.lock().best_point();
    let mut points = vec![origin.clone()];
    for _ in 0..TRIAL_MOVES {
        points.push(problem.lock().random_neighbour(&origin));
    }
    let costs = problem.lock().costs(&points);
    let origin_cost = costs[0];

    let temperature = first_temperature(origin_cost, &costs[1..]);
    let annealing = SimulatedAnnealing::new_with_rng(temperature, problem.fork_generator())?
        .with_temp_func(SATempFunc::TemperatureFast);
    problem.solve(annealing, |state| state.param(origin).cost(origin_cost))?;
    Ok(problem.finalists())
}

/// Returns the temperature at which annealing begins. Costs have no known scale, so it is the mean
/// change in cost from the origin to some of its neighbours, or 1 if that is 0 or unknown.
fn first_temperature(origin_cost: f64, neighbour_costs: &[f64]) -> f64 {
    let changes: Vec<f64> = neighbour_costs
        .iter()
        .map(|cost| (cost - origin_cost).abs())
        // A move to or from a point that failed says nothing about the scale.
        .filter(|&change| change < WORST_COST / 2.0)
        .collect();
    let mean = changes.iter().sum::<f64>() / changes.len() as f64;
    if mean.is_normal() { mean } else { 1.0 }
}

/// Plays points that are drawn uniformly from the whole cube.
pub(super) fn random(asker: &mut Asker) -> Finalists {
    let axes = asker.context.axes();
    let problem = SharedSampleAverage::new(asker);
    let mut generator = problem.fork_generator();
    while !problem.lock().is_out_of_dives {
        let points: Vec<Point> = (0..BATCH_SIZE)
            .map(|_| (0..axes).map(|_| generator.random()).collect())
            .collect();
        problem.lock().costs(&points);
    }
    Ok(problem.finalists())
}

/// A [`SampleAverage`] in the form of an argmin problem. It needs a mutex because argmin calls the
/// cost function through a shared reference.
struct SharedSampleAverage<'a>(Mutex<SampleAverage<'a>>);

/// The objective as a deterministic cost function, which is its mean over a fixed sample of seeds.
/// It also remembers the best points that it has been asked about.
struct SampleAverage<'a> {
    asker: &'a mut Asker,
    generator: ChaCha8Rng,
    /// The number of trials over which each point's cost is averaged. Each point is played on the
    /// seed indices below this number.
    trials: u64,
    /// The points with the lowest costs so far, best first. No two of them have the same values.
    leaders: Vec<Leader>,
    /// Whether the search must end, because its budget is spent or the run has stopped.
    is_out_of_dives: bool,
}

/// One of the best points so far.
struct Leader {
    cost: f64,
    point: Point,
    /// The values at `point`. Different points can round to the same values.
    values: Values,
}

impl<'a> SharedSampleAverage<'a> {
    fn new(asker: &'a mut Asker) -> Self {
        let scenarios = asker.context.description.scenarios.len() as u64;
        Self(Mutex::new(SampleAverage {
            generator: asker.context.generator(),
            asker,
            trials: FEWEST_TRIALS.next_multiple_of(scenarios),
            leaders: Vec::new(),
            is_out_of_dives: false,
        }))
    }

    fn lock(&self) -> MutexGuard<'_, SampleAverage<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns a new random number generator for a solver to own, seeded from the search's
    /// generator.
    fn fork_generator(&self) -> ChaCha8Rng {
        ChaCha8Rng::from_rng(&mut self.lock().generator)
    }

    /// Runs an argmin solver until it ends or the dives run out. `configure` sets its initial
    /// state.
    fn solve<'s, S: Solver<&'s Self, I>, I: State>(
        &'s self,
        solver: S,
        configure: impl FnOnce(I) -> I,
    ) -> Result<(), Error> {
        let solver = Stoppable {
            solver,
            must_stop: || self.lock().is_out_of_dives,
        };
        Executor::new(self, solver)
            .configure(configure)
            .ctrlc(false)
            .run()?;
        Ok(())
    }

    /// Returns the best points so far, best first.
    fn finalists(&self) -> Vec<Point> {
        let leaders = &self.lock().leaders;
        leaders.iter().map(|leader| leader.point.clone()).collect()
    }
}

impl SampleAverage<'_> {
    /// Returns the point with the lowest cost so far, or the start if no point has a cost.
    fn best_point(&self) -> Point {
        match self.leaders.first() {
            Some(leader) => leader.point.clone(),
            None => self.asker.context.history.cube.origin(),
        }
    }

    /// Doubles the number of seeds on which each point is played. Costs on the old seeds cannot be
    /// compared with new ones, so the best points so far get a cost that any newly played point
    /// will beat.
    fn double_the_seeds(&mut self) {
        self.trials *= 2;
        for leader in &mut self.leaders {
            leader.cost = WORST_COST / 2.0;
        }
    }

    /// Plays `points` in one batch, and returns the cost of each. A point that fails, or that the
    /// budget cannot pay for, costs [`WORST_COST`].
    fn costs(&mut self, points: &[Point]) -> Vec<f64> {
        let context = &self.asker.context;
        let mut costs = vec![WORST_COST; points.len()];
        let affordable = points
            .len()
            .min((context.dives_left / self.trials) as usize);
        self.is_out_of_dives |= affordable < points.len();
        if affordable == 0 {
            return costs;
        }

        let scenarios = context.description.scenarios.len();
        let sign = context.description.goal.sign();
        let candidates: Vec<Values> = points[..affordable]
            .iter()
            .map(|point| context.history.cube.values(point))
            .collect();
        let batch = Proposal::round_robin(scenarios, 0..self.trials, candidates.clone().into());
        let Some(trials) = self.asker.play(batch.collect()) else {
            self.is_out_of_dives = true;
            return costs;
        };

        for (index, values) in candidates.into_iter().enumerate() {
            let Some(share) = share(&trials, index, scenarios) else {
                continue;
            };
            let cost = -sign * share;

            // Nelder-Mead knows no bounds. A point outside the cube is played at the nearest point
            // inside, and a penalty for the distance leads the solver back.
            let point = &points[index];
            let inside: Point = point.iter().map(|place| place.clamp(0.0, 1.0)).collect();
            let distance_outside: f64 = point
                .iter()
                .zip(&inside)
                .map(|(place, clamped)| (place - clamped).abs())
                .sum();
            costs[index] = cost + distance_outside * share.abs();

            self.leaders.retain(|leader| leader.values != values);
            self.leaders.push(Leader {
                cost,
                point: inside,
                values,
            });
        }

        self.leaders.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        self.leaders.truncate(FINALISTS);
        let best = self.best_point();
        self.asker.report(&best);
        costs
    }

    /// Returns a random move from `point`, for annealing. It takes one to three normal steps, each
    /// along a random axis. Their standard deviation is drawn from 2% to 42% of an axis.
    fn random_neighbour(&mut self, point: &Point) -> Point {
        let generator = &mut self.generator;
        let steps = generator.random_range(1..=3u32);
        let deviation = 0.02 + 0.4 * generator.random::<f64>();

        let mut neighbour = point.clone();
        for step in normals(generator, steps as usize) {
            let axis = generator.random_range(0..point.len() as u32) as usize;
            neighbour[axis] = (neighbour[axis] + deviation * step).clamp(0.0, 1.0);
        }
        neighbour
    }
}

/// Returns the share of the candidate with this index, over `trials` that take the scenarios in
/// turn. Returns `None` if any of the candidate's dives failed.
fn share(trials: &[Trial], candidate: usize, scenarios: usize) -> Option<f64> {
    #[derive(Clone, Default)]
    struct Total {
        result: f64,
        weight: f64,
    }

    let mut totals = vec![Total::default(); scenarios];
    for (index, trial) in trials.iter().enumerate() {
        let total = &mut totals[index % scenarios];
        total.result += trial.outcomes[candidate].value?;
        total.weight += trial.weight;
    }

    totals.retain(|total| total.weight > 0.0);
    let sum_of_shares: f64 = totals.iter().map(|total| total.result / total.weight).sum();
    Some(sum_of_shares / totals.len().max(1) as f64)
}

impl CostFunction for &SharedSampleAverage<'_> {
    type Param = Point;
    type Output = f64;

    fn cost(&self, point: &Point) -> Result<f64, Error> {
        Ok(self.lock().costs(std::slice::from_ref(point))[0])
    }

    fn bulk_cost<P: Borrow<Point>>(&self, points: &[P]) -> Result<Vec<f64>, Error> {
        let points: Vec<Point> = points.iter().map(|point| point.borrow().clone()).collect();
        Ok(self.lock().costs(&points))
    }
}

impl Anneal for &SharedSampleAverage<'_> {
    type Param = Point;
    type Output = Point;
    type Float = f64;

    fn anneal(&self, point: &Point, _temperature: f64) -> Result<Point, Error> {
        Ok(self.lock().random_neighbour(point))
    }
}

/// Wraps an argmin solver, and ends it as soon as `must_stop` returns true.
struct Stoppable<S, F> {
    solver: S,
    must_stop: F,
}

impl<O, I: State, S: Solver<O, I>, F: Fn() -> bool> Solver<O, I> for Stoppable<S, F> {
    fn name(&self) -> &str {
        self.solver.name()
    }

    fn init(&mut self, problem: &mut Problem<O>, state: I) -> Result<(I, Option<KV>), Error> {
        self.solver.init(problem, state)
    }

    fn next_iter(&mut self, problem: &mut Problem<O>, state: I) -> Result<(I, Option<KV>), Error> {
        self.solver.next_iter(problem, state)
    }

    fn terminate(&mut self, state: &I) -> TerminationStatus {
        if (self.must_stop)() {
            TerminationStatus::Terminated(TerminationReason::MaxItersReached)
        } else {
            self.solver.terminate(state)
        }
    }
}
