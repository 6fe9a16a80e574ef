mod distribution;
mod evidence;
mod evolution;
mod population;
mod stock;
mod strata;

use std::fmt;
use std::str::FromStr;

use isnork_parameters::text::{did_you_mean, excerpt};
use rand::Rng;

use crate::Error;
use crate::cube::Point;
use crate::search::Search;

/// How the search looks for better values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// A natural evolution strategy built for noise. It tries mirrored pairs round a mean, one
    /// dive each on shared seeds, with more of them as the signal fades.
    #[default]
    Evolution,
    /// argmin's particle swarm.
    ParticleSwarm,
    /// argmin's Nelder-Mead simplex, restarted on more seeds whenever it collapses.
    NelderMead,
    /// argmin's simulated annealing.
    Annealing,
    /// Uniform random search, as a control.
    Random,
}

/// What a search hands on.
pub(crate) struct Found {
    /// Its best answers, favourite first.
    pub finalists: Vec<Point>,
    /// The scenarios' noise, as proportions that sum to 1.
    pub noise: Vec<f64>,
}

impl Solver {
    /// Every solver, the default first.
    pub const ALL: &'static [Self] = &[
        Self::Evolution,
        Self::ParticleSwarm,
        Self::NelderMead,
        Self::Annealing,
        Self::Random,
    ];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Evolution => "evolution",
            Self::ParticleSwarm => "particle-swarm",
            Self::NelderMead => "nelder-mead",
            Self::Annealing => "annealing",
            Self::Random => "random",
        }
    }

    /// The percentage of the budget for the race among its finalists. A solver that keeps its
    /// luckiest points needs a longer race than one that averages.
    pub(crate) fn choosing_percent(self) -> u64 {
        if self == Self::Evolution { 2 } else { 12 }
    }

    pub(crate) fn search(self, search: &mut Search) -> Result<Found, argmin::core::Error> {
        match self {
            Self::Evolution => evolution::search(search),
            Self::ParticleSwarm => stock::particle_swarm(search),
            Self::NelderMead => stock::nelder_mead(search),
            Self::Annealing => stock::annealing(search),
            Self::Random => stock::random(search),
        }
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
                let hint = match did_you_mean(given, names.iter().copied()) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => format!("the solvers are {}", names.join(", ")),
                };
                Error::Settings(format!("there is no solver `{}`; {hint}", excerpt(given)))
            })
    }
}

/// Standard normal draws by Marsaglia's polar method, the same on every processor.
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
