//! argmin's own solvers, and random search. They expect a cost without noise, so each point is
//! played on the same few seeds, and the best points go on to a race on others.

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

/// A point is played on every scenario, and at least this often in all.
const LEAST_TRIALS: u64 = 16;
const FINALISTS: usize = 8;
const SWARM: usize = 16;
/// The cost of a point that failed or was not played. It is finite so that solvers can subtract it.
const WORST: f64 = 1e150;

pub(super) fn particle_swarm(search: &mut Asker) -> Finalists {
    let sample = Sample::new(search);
    let axes = sample.lock().search.context.history.cube.origin().len();
    // argmin's own factors, written out since it takes them from the platform's logarithm.
    let pull = 0.5 + std::f64::consts::LN_2;
    let swarm = ParticleSwarm::new((vec![0.0; axes], vec![1.0; axes]), SWARM)
        .with_rng_generator(sample.fork())
        .with_inertia_factor(0.5 / std::f64::consts::LN_2)?
        .with_cognitive_factor(pull)?
        .with_social_factor(pull)?;
    sample.drive(swarm, |state| state)?;
    Ok(sample.found())
}

pub(super) fn nelder_mead(search: &mut Asker) -> Finalists {
    const EDGE: f64 = 0.25;
    const STEPS_PER_AXIS: u64 = 40;
    let sample = Sample::new(search);
    while !sample.lock().is_spent {
        let corner = sample.lock().best();
        let mut simplex = vec![corner.clone(); corner.len() + 1];
        for (axis, vertex) in simplex[1..].iter_mut().enumerate() {
            vertex[axis] += if vertex[axis] > 0.5 { -EDGE } else { EDGE };
        }
        let steps = STEPS_PER_AXIS * corner.len() as u64;
        sample.drive(NelderMead::new(simplex), |state| state.max_iters(steps))?;
        sample.lock().double_the_seeds();
    }
    Ok(sample.found())
}

pub(super) fn annealing(search: &mut Asker) -> Finalists {
    let sample = Sample::new(search);
    let origin = sample.lock().best();
    // Costs have no known scale, so the first temperature is the size of some typical moves.
    let mut points = vec![origin.clone()];
    for _ in 0..4 {
        points.push((&sample).anneal(&origin, 1.0)?);
    }
    let costs = sample.lock().costs(&points);
    let moves: Vec<f64> = costs[1..]
        .iter()
        .map(|cost| (cost - costs[0]).abs())
        .filter(|&m| m < WORST / 2.0)
        .collect();
    let temperature = moves.iter().sum::<f64>() / moves.len() as f64;
    let temperature = if temperature.is_normal() {
        temperature
    } else {
        1.0
    };
    let annealing = SimulatedAnnealing::new_with_rng(temperature, sample.fork())?
        .with_temp_func(SATempFunc::TemperatureFast);
    sample.drive(annealing, |state| state.param(origin).cost(costs[0]))?;
    Ok(sample.found())
}

pub(super) fn random(search: &mut Asker) -> Finalists {
    let sample = Sample::new(search);
    let axes = sample.lock().best().len();
    let mut generator = sample.fork();
    while !sample.lock().is_spent {
        let mut point = || (0..axes).map(|_| generator.random()).collect();
        sample
            .lock()
            .costs(&(0..SWARM).map(|_| point()).collect::<Vec<Point>>());
    }
    Ok(sample.found())
}

/// The objective on a fixed sample of seeds, as argmin's cost function, which takes `&self`.
struct Sample<'a>(Mutex<SampleAverage<'a>>);

struct SampleAverage<'a> {
    search: &'a mut Asker,
    generator: ChaCha8Rng,
    trials: u64,
    /// The cheapest points with different values, cheapest first.
    leaders: Vec<(f64, Point, Values)>,
    is_spent: bool,
}

impl<'a> Sample<'a> {
    fn new(search: &'a mut Asker) -> Self {
        let trials =
            LEAST_TRIALS.next_multiple_of(search.context.description.scenarios.len() as u64);
        let generator = search.context.generator();
        Self(Mutex::new(SampleAverage {
            search,
            generator,
            trials,
            leaders: Vec::new(),
            is_spent: false,
        }))
    }

    fn lock(&self) -> MutexGuard<'_, SampleAverage<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fork(&self) -> ChaCha8Rng {
        ChaCha8Rng::from_rng(&mut self.lock().generator)
    }

    /// Runs `solver` until it ends or the budget does.
    fn drive<'x, S: Solver<&'x Self, I>, I: State>(
        &'x self,
        solver: S,
        configure: impl FnOnce(I) -> I,
    ) -> Result<(), Error> {
        let solver = Until {
            solver,
            is_over: || self.lock().is_spent,
        };
        Executor::new(self, solver)
            .configure(configure)
            .ctrlc(false)
            .run()
            .map(drop)
    }

    fn found(&self) -> Vec<Point> {
        self.lock()
            .leaders
            .iter()
            .map(|(_, point, _)| point.clone())
            .collect()
    }
}

impl SampleAverage<'_> {
    fn best(&self) -> Point {
        self.leaders.first().map_or_else(
            || self.search.context.history.cube.origin(),
            |(_, point, _)| point.clone(),
        )
    }

    /// Costs on the old seeds cannot be compared with new ones, so the leaders stay only until
    /// others come.
    fn double_the_seeds(&mut self) {
        self.trials *= 2;
        self.leaders
            .iter_mut()
            .for_each(|leader| leader.0 = WORST / 2.0);
    }

    fn costs(&mut self, points: &[Point]) -> Vec<f64> {
        let affordable = points
            .len()
            .min((self.search.context.dives_left / self.trials) as usize);
        self.is_spent |= affordable < points.len();
        let mut costs = vec![WORST; points.len()];
        if affordable == 0 {
            return costs;
        }
        let values: Vec<Values> = points[..affordable]
            .iter()
            .map(|point| self.search.context.history.cube.values(point))
            .collect();
        let about = &self.search.context.description;
        let (scenarios, sign) = (about.scenarios.len(), about.goal.sign());
        let batch = Proposal::round_robin(scenarios, 0..self.trials, values.clone().into());
        let Some(trials) = self.search.play(batch.collect()) else {
            self.is_spent = true;
            return costs;
        };
        for (index, values) in values.into_iter().enumerate() {
            let Some(share) = share(&trials, index, scenarios) else {
                continue;
            };
            let inside: Point = points[index].iter().map(|x| x.clamp(0.0, 1.0)).collect();
            // Nelder-Mead knows no bounds. A slope outside them leads it back.
            let outside: f64 = points[index]
                .iter()
                .zip(&inside)
                .map(|(x, y)| (x - y).abs())
                .sum();
            costs[index] = -sign * share + outside * share.abs();
            self.leaders.retain(|(_, _, known)| *known != values);
            self.leaders.push((-sign * share, inside, values));
        }
        self.leaders.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.leaders.truncate(FINALISTS);
        let best = self.best();
        self.search.report(&best);
        costs
    }
}

/// One candidate's share over trials that go round the scenarios, unless it failed in any.
fn share(trials: &[Trial], candidate: usize, scenarios: usize) -> Option<f64> {
    let mut sums = vec![(0.0, 0.0); scenarios];
    for (number, trial) in trials.iter().enumerate() {
        let (value, weight) = &mut sums[number % scenarios];
        *value += trial.outcomes[candidate].value?;
        *weight += trial.weight;
    }
    sums.retain(|&(_, weight)| weight > 0.0);
    Some(
        sums.iter()
            .map(|(value, weight)| value / weight)
            .sum::<f64>()
            / sums.len().max(1) as f64,
    )
}

impl CostFunction for &Sample<'_> {
    type Param = Point;
    type Output = f64;

    fn cost(&self, point: &Point) -> Result<f64, Error> {
        Ok(self.lock().costs(std::slice::from_ref(point))[0])
    }

    fn bulk_cost<P: std::borrow::Borrow<Point>>(&self, points: &[P]) -> Result<Vec<f64>, Error> {
        let points: Vec<Point> = points.iter().map(|point| point.borrow().clone()).collect();
        Ok(self.lock().costs(&points))
    }
}

impl Anneal for &Sample<'_> {
    type Param = Point;
    type Output = Point;
    type Float = f64;

    /// Moves up to three axes, by steps of mixed sizes.
    fn anneal(&self, point: &Point, _temperature: f64) -> Result<Point, Error> {
        let (mut scorer, mut point) = (self.lock(), point.clone());
        let generator = &mut scorer.generator;
        let (count, size) = (
            generator.random_range(1..=3u32),
            0.02 + 0.4 * generator.random::<f64>(),
        );
        for step in normals(generator, count as usize) {
            let axis = generator.random_range(0..point.len() as u32) as usize;
            point[axis] = (point[axis] + size * step).clamp(0.0, 1.0);
        }
        Ok(point)
    }
}

/// Ends any solver when told to.
struct Until<S, F> {
    solver: S,
    is_over: F,
}

impl<O, I: State, S: Solver<O, I>, F: Fn() -> bool> Solver<O, I> for Until<S, F> {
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
        if (self.is_over)() {
            TerminationStatus::Terminated(TerminationReason::MaxItersReached)
        } else {
            self.solver.terminate(state)
        }
    }
}
