//! A model of the objective, fitted to a history: the surrogate, and what is read from it.

mod acquisition;
mod answer;
mod gaussian_process;
mod kernel;
mod likelihood;
mod local_noise;
mod matrix;
mod observations;
mod optimum;
mod strata;
mod surrogate;
mod tree;

use isnork_parameters::Values;
use isnork_tournament::Description;

pub use self::acquisition::Acquisition;
pub(crate) use self::acquisition::Thompson;
use self::gaussian_process::GaussianProcess;
pub(crate) use self::observations::Tails;
pub use self::observations::{Block, Observations};
pub(crate) use self::optimum::ELITE;
use self::strata::Stratum;
pub(crate) use self::surrogate::Normal;
pub use self::surrogate::{Posterior, Site, Surrogate};
use self::tree::Cut;
use crate::cube::{Cube, Point};
use crate::history::History;
use crate::round_robin::WeightedRoundRobin;

pub(crate) struct Model {
    pub cube: Cube,
    pub strata: Vec<Stratum>,
    pub observations: Observations,
    pub surrogate: Box<dyn Surrogate>,
    sign: f64,
    schedule: WeightedRoundRobin,
    /// For each stratum, the scenarios dealt so far.
    dealt: Vec<usize>,
}

/// Strata that play one point. A *policy* is a list of these that has every stratum once.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    /// What sets them apart from the others.
    pub cuts: Vec<Cut>,
    pub strata: Vec<usize>,
    pub point: Point,
}

impl Model {
    /// Before any dive, for all the scenarios but those held out.
    pub fn new(cube: &Cube, about: &Description, held_out: &[usize]) -> Self {
        let (strata, sign) = (strata::of(about, held_out), about.goal.sign());
        let mut model = Self {
            cube: cube.clone(),
            surrogate: Box::new(GaussianProcess::new(cube, &strata)),
            observations: Observations::default(),
            schedule: WeightedRoundRobin::new(strata.len()),
            dealt: vec![0; strata.len()],
            strata,
            sign,
        };
        model.fit(&History::new(cube), Tails::Compressed);
        model
    }

    /// Fits the surrogate to all the dives in `history`.
    pub fn fit(&mut self, history: &History, tails: Tails) {
        self.observations = Observations::new(history, &self.strata, self.sign, tails);
        self.surrogate.fit(&self.observations);
    }

    /// Only measures each stratum's noise.
    pub fn weigh(&mut self, history: &History) {
        self.observations = Observations::new(history, &self.strata, self.sign, Tails::Compressed);
    }

    pub fn all_strata(&self) -> Vec<usize> {
        (0..self.strata.len()).collect()
    }

    /// Returns the stratum in which the next block is played. The strata take turns, in proportion
    /// to their numbers of scenarios.
    pub fn next_stratum(&mut self) -> usize {
        let sizes = self
            .strata
            .iter()
            .map(|stratum| stratum.scenarios.len() as f64);
        let scenarios: f64 = sizes.clone().sum();
        let proportions: Vec<f64> = sizes.map(|size| size / scenarios).collect();
        self.schedule.next(&proportions)
    }

    /// The scenario of this stratum that is next due a seed.
    pub fn next_scenario(&mut self, stratum: usize) -> usize {
        let scenarios = &self.strata[stratum].scenarios;
        self.dealt[stratum] += 1;
        scenarios[(self.dealt[stratum] - 1) % scenarios.len()]
    }

    /// What these values play in each stratum.
    pub fn policy(&self, values: &Values) -> Vec<Leaf> {
        let mut leaves: Vec<Leaf> = Vec::new();
        for (index, stratum) in self.strata.iter().enumerate() {
            let point = self
                .cube
                .point(self.cube.pick(&values.resolve(&stratum.features)));
            match leaves.iter_mut().find(|leaf| leaf.point == point) {
                Some(leaf) => leaf.strata.push(index),
                None => leaves.push(Leaf {
                    cuts: Vec::new(),
                    strata: vec![index],
                    point,
                }),
            }
        }
        leaves
    }

    /// The joint posterior of several policies for the same strata.
    pub fn predict(&self, policies: &[&[Leaf]]) -> Posterior {
        let leaves = policies.iter().copied().flatten();
        let sites = Vec::from_iter(leaves.map(|it| Site {
            strata: &it.strata,
            point: &it.point,
        }));
        let (by_leaf, mut from) = (self.surrogate.predict(&sites), 0);
        let ranges = Vec::from_iter(policies.iter().map(|it| {
            from += it.len();
            from - it.len()..from
        }));
        let between = |a: usize, b: usize| {
            let pairs = ranges[a]
                .clone()
                .flat_map(|a| ranges[b].clone().map(move |b| (a, b)));
            pairs
                .map(|(a, b)| by_leaf.covariance[a.max(b)][a.min(b)])
                .sum()
        };
        Posterior {
            means: ranges
                .iter()
                .map(|it| by_leaf.means[it.clone()].iter().sum())
                .collect(),
            covariance: (0..ranges.len())
                .map(|a| (0..=a).map(|b| between(a, b)).collect())
                .collect(),
        }
    }

    /// What `policy` gains over `other`.
    pub fn gain(&self, policy: &[Leaf], other: &[Leaf]) -> Normal {
        self.predict(&[policy, other])
            .contrast(&[(0, 1.0), (1, -1.0)])
    }
}
