pub(crate) mod candidates;
mod coroutine;
mod distribution;
mod evidence;
mod evolution;
pub(crate) mod model;
mod population;
mod stock;
mod strata;

use std::fmt;
use std::str::FromStr;

use isnork_parameters::text::unknown;
use rand::Rng;

use self::coroutine::{Body, Coroutine};
use self::model::ModelSearch;
use crate::Error;
use crate::ask_and_tell::AskAndTell;

/// How the search looks for better values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// A natural evolution strategy built for noise. It tries mirrored pairs round a mean, one
    /// dive each on shared seeds, with more of them as the signal fades.
    Evolution,
    /// argmin's particle swarm.
    ParticleSwarm,
    /// argmin's Nelder-Mead simplex, restarted on more seeds whenever it collapses.
    NelderMead,
    /// argmin's simulated annealing.
    Annealing,
    /// Uniform random search, as a control.
    Random,
    /// The one given to [`Tuner::custom_solver`](crate::Tuner::custom_solver).
    Custom,
    /// Fits a model to every dive so far, in every scenario, and plays where the best values may
    /// still be.
    #[default]
    Model,
}

/// A solver at work.
pub(crate) enum Searcher<'a> {
    Model(Box<ModelSearch>),
    Other(Box<dyn AskAndTell + 'a>),
}

impl Searcher<'_> {
    pub fn solver(&mut self) -> &mut dyn AskAndTell {
        match self {
            Self::Model(search) => &mut **search,
            Self::Other(solver) => &mut **solver,
        }
    }
}

impl Solver {
    /// Every built-in solver, the default first.
    pub const ALL: &'static [Self] = &[
        Self::Model,
        Self::Evolution,
        Self::ParticleSwarm,
        Self::NelderMead,
        Self::Annealing,
        Self::Random,
    ];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Evolution => "evolution",
            Self::ParticleSwarm => "particle-swarm",
            Self::NelderMead => "nelder-mead",
            Self::Annealing => "annealing",
            Self::Random => "random",
            Self::Custom => "custom",
        }
    }

    /// The solver itself, which for [`Self::Custom`] is `custom`.
    pub(crate) fn build<'a>(
        self,
        custom: Option<Box<dyn AskAndTell + 'a>>,
        model: impl FnOnce() -> ModelSearch,
    ) -> Result<Searcher<'a>, Error> {
        let (race_percent, body): (u64, Body) = match self {
            Self::Model => return Ok(Searcher::Model(Box::new(model()))),
            Self::Evolution => (2, evolution::search),
            Self::ParticleSwarm => (12, stock::particle_swarm),
            Self::NelderMead => (12, stock::nelder_mead),
            Self::Annealing => (12, stock::annealing),
            Self::Random => (12, stock::random),
            Self::Custom => {
                let problem = "give a custom solver to `Tuner::custom_solver`";
                return custom
                    .map(Searcher::Other)
                    .ok_or_else(|| Error::Settings(problem.to_owned()));
            }
        };
        Ok(Searcher::Other(Box::new(Coroutine::new(
            self.name(),
            race_percent,
            body,
        ))))
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Solver {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let name = match given.to_lowercase().replace('_', "-").as_str() {
            "pso" | "swarm" => Self::ParticleSwarm.name().to_owned(),
            "anneal" | "simulated-annealing" => Self::Annealing.name().to_owned(),
            other => other.to_owned(),
        };
        Self::ALL
            .iter()
            .copied()
            .find(|solver| solver.name() == name)
            .ok_or_else(|| {
                let names: Vec<&str> = Self::ALL.iter().map(|solver| solver.name()).collect();
                Error::Settings(unknown("solver", given, &names))
            })
    }
}

/// Standard normal draws by Marsaglia's polar method, the same on every processor. Stored runs
/// replay only with these very draws, and rand_distr's ziggurat gives others.
fn normals(generator: &mut impl Rng, count: usize) -> Vec<f64> {
    let mut draws = Vec::with_capacity(count + 1);
    while draws.len() < count {
        let [x, y] = [(); 2].map(|()| 2.0 * generator.random::<f64>() - 1.0);
        let square = x * x + y * y;
        if square > 0.0 && square < 1.0 {
            let stretch = (-2.0 * libm::log(square) / square).sqrt();
            draws.extend([x * stretch, y * stretch]);
        }
    }
    draws.truncate(count);
    draws
}
