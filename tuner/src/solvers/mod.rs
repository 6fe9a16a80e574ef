//! The built-in solvers, each of which implements [`AskAndTell`].
//!
//! `model` is the default solver. `evolution` is an evolution strategy, whose parts are in
//! `population`, `distribution`, `gradients` and `strata`. `stock` has argmin's solvers and random
//! search. All but `model` are written as ordinary functions, which `coroutine` adapts to the
//! trait.

mod bayesian;
mod belief;
mod coroutine;
mod distribution;
mod evolution;
mod gradients;
mod model;
mod noiseless;
mod pool;
mod population;
mod stock;
mod strata;
mod trust_region;

use std::fmt;
use std::str::FromStr;

use isnork_text::unknown;

pub use self::bayesian::BayesianSearch;
use self::coroutine::{Coroutine, SearchFn};
use self::model::ModelSearch;
use crate::{AskAndTell, Context, Error, Tuning};

/// The version of the solvers' behaviour. Increase it whenever a change makes a solver ask for
/// different trials. A stored run of another revision cannot be replayed, so it is
/// [migrated](crate::migration) when it resumes.
pub(crate) const REVISION: u32 = 2;

/// The algorithm with which a run searches for better values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// A natural evolution strategy that is built for noisy objectives. It plays mirrored pairs of
    /// candidates on shared seeds, and uses more pairs when their differences are mostly noise.
    Evolution,
    /// Particle swarm optimisation, from the argmin crate.
    ParticleSwarm,
    /// The Nelder-Mead simplex method, from the argmin crate. It restarts with twice as many seeds
    /// whenever the simplex collapses.
    NelderMead,
    /// Simulated annealing, from the argmin crate.
    Annealing,
    /// Uniform random search, which is a baseline for the other solvers.
    Random,
    /// The solver that was passed to [`Tuner::custom_solver`](crate::Tuner::custom_solver).
    Custom,
    /// Bayesian optimisation, which is the default. It fits a Gaussian process to the dives so far,
    /// and plays the values that may still turn out to be the best.
    #[default]
    Model,
}

impl Solver {
    /// All built-in solvers, with the default first.
    pub const ALL: &'static [Self] = &[
        Self::Model,
        Self::Evolution,
        Self::ParticleSwarm,
        Self::NelderMead,
        Self::Annealing,
        Self::Random,
    ];

    /// Returns the name that the solver has on the command line and in result files.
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

    /// Creates the solver for the run that `tuning` describes. For [`Self::Custom`], returns
    /// `custom`.
    pub(crate) fn build<'a>(
        self,
        custom: Option<Box<dyn AskAndTell + 'a>>,
        context: &Context,
        tuning: &Tuning,
    ) -> Result<Box<dyn AskAndTell + 'a>, Error> {
        let search: SearchFn = match self {
            Self::Model => {
                let solver = ModelSearch::new(context, &tuning.held_out, tuning.adapts);
                return Ok(Box::new(solver));
            }
            Self::Evolution => evolution::search,
            Self::ParticleSwarm => stock::particle_swarm,
            Self::NelderMead => stock::nelder_mead,
            Self::Annealing => stock::annealing,
            Self::Random => stock::random,
            Self::Custom => {
                let problem = "give a custom solver to `Tuner::custom_solver`";
                return custom.ok_or_else(|| Error::Settings(problem.to_owned()));
            }
        };
        Ok(Box::new(Coroutine::new(self.name(), search)))
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Solver {
    type Err = Error;

    /// Parses the name of a built-in solver, or a common alias such as `pso`. Case is ignored, and
    /// `_` may stand for `-`.
    fn from_str(given: &str) -> Result<Self, Error> {
        let name = match given.to_lowercase().replace('_', "-").as_str() {
            "pso" | "swarm" => Self::ParticleSwarm.name().to_owned(),
            "anneal" | "simulated-annealing" => Self::Annealing.name().to_owned(),
            other => other.to_owned(),
        };
        if let Some(&solver) = Self::ALL.iter().find(|solver| solver.name() == name) {
            return Ok(solver);
        }
        let names: Vec<&str> = Self::ALL.iter().map(|solver| solver.name()).collect();
        Err(Error::Settings(unknown("solver", given, &names)))
    }
}
