//! The built-in solvers, each of which implements [`AskAndTell`].
//!
//! `model` is the default solver. `evolution` is an evolution strategy, whose parts are in
//! `population`, `distribution`, `gradients` and `strata`. `stock` has argmin's solvers and random
//! search. All but `model` are written as ordinary functions, which `coroutine` adapts to the
//! trait.

mod coroutine;
mod distribution;
mod evolution;
mod gradients;
mod model;
mod population;
mod stock;
mod strata;

use std::fmt;
use std::str::FromStr;

use isnork_text::unknown;

use self::coroutine::{Coroutine, SearchFn};
use self::model::ModelSearch;
use crate::{AskAndTell, Context, Error, Tuning};

/// Raise it when a solver asks for other trials than it did. A stored run of another revision
/// cannot be replayed, so it goes on from its dives instead.
pub(crate) const REVISION: u32 = 1;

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
    /// Bayesian optimisation: fits a Gaussian process to the dives so far, and plays where the best
    /// values may still be.
    #[default]
    Model,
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
