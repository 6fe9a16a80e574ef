//! A statistical model of the objective, fitted to the dives of a run. The default solver uses the
//! model to choose candidates, and the explanation reads its curves from the model.
//!
//! # Terms
//!
//! - A *point* is a set of values of the searched parameters, encoded in the unit cube.
//! - A *stratum* is a group of similar scenarios that the model treats as one. In a suite of up to
//!   32 scenarios, each scenario is a stratum of its own.
//! - A *block* is a few candidates that played the same seeds in one stratum. They share the *luck*
//!   of those seeds, so their differences are less noisy than their results.
//! - A *site* is a point together with the strata in which it is played. The model predicts at
//!   sites.
//! - A *leaf* is a set of strata that all play the same point.
//! - A *policy* is a list of leaves that holds every stratum once. Plain values are a policy of one
//!   leaf. Values with cases, which `--adapt` finds, have several leaves.
//!
//! # From dives to an answer
//!
//! 1. [`strata`] groups the scenarios.
//! 2. [`observations`] turns the history into blocks of standardised results, with the help of
//!    [`shares`], [`scales`] and [`blocks`].
//! 3. A [`Surrogate`] is fitted to the blocks. The default is the [`gaussian_process`]. Its
//!    covariance is in [`kernel`] and [`design`], its [`hyperparameters`] are fitted in
//!    [`likelihood`], and [`local_noise`] finds the noisy regions. [`matrix`] has the linear
//!    algebra.
//! 4. An [`Acquisition`] rule chooses the next candidates from the surrogate's posterior.
//! 5. [`optimum`] finds the best point, and [`tree`] finds the best policy.
//! 6. [`answer`] turns a policy into values that a person can read.

mod acquisition;
mod answer;
mod blocks;
mod design;
mod gaussian_process;
mod hyperparameters;
mod kernel;
mod likelihood;
mod local_noise;
mod matrix;
mod observations;
mod optimum;
mod scales;
mod shares;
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
pub(crate) use self::optimum::{ELITE, argmax};
use self::strata::Stratum;
pub(crate) use self::surrogate::Normal;
pub use self::surrogate::{Posterior, Site, Surrogate};
use self::tree::Cut;
use crate::cube::{Cube, Point};
use crate::history::History;
use crate::round_robin::WeightedRoundRobin;

/// A surrogate of the objective, with the strata and the observations that it is fitted to.
pub(crate) struct Model {
    /// The encoding of values as points.
    pub cube: Cube,
    pub strata: Vec<Stratum>,
    pub observations: Observations,
    pub surrogate: Box<dyn Surrogate>,
    /// The factor, 1 or -1, that makes higher results better.
    sign: f64,
    /// Decides which stratum plays the next block.
    schedule: WeightedRoundRobin,
    /// For each stratum, the number of seeds that its scenarios have been given.
    dealt: Vec<usize>,
}

/// A set of strata that all play the same point. A *policy* is a list of leaves that holds every
/// stratum once.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    /// The conditions on features that lead from the root of the policy tree to this leaf.
    pub cuts: Vec<Cut>,
    /// The indices of the leaf's strata.
    pub strata: Vec<usize>,
    pub point: Point,
}

impl Leaf {
    /// Returns the site at which the surrogate predicts this leaf.
    fn site(&self) -> Site<'_> {
        Site {
            strata: &self.strata,
            point: &self.point,
        }
    }
}

impl Model {
    /// Creates a model that has seen no dives. It covers every scenario whose index is not in the
    /// sorted list `held_out`.
    pub fn new(cube: &Cube, description: &Description, held_out: &[usize]) -> Self {
        let (strata, sign) = (strata::of(description, held_out), description.goal.sign());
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

    /// Measures each stratum's noise and weight from `history`, without fitting the surrogate.
    pub fn weigh(&mut self, history: &History) {
        self.observations = Observations::new(history, &self.strata, self.sign, Tails::Compressed);
    }

    /// Returns the indices of all strata.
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

    /// Returns the scenario of `stratum` that plays the next seed. The scenarios take turns.
    pub fn next_scenario(&mut self, stratum: usize) -> usize {
        let scenarios = &self.strata[stratum].scenarios;
        self.dealt[stratum] += 1;
        scenarios[(self.dealt[stratum] - 1) % scenarios.len()]
    }

    /// Returns the policy that `values` play. Strata in which the cases give the same point share a
    /// leaf.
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

    /// Returns the joint posterior of several policies, with one entry for each. The policies must
    /// cover the same strata.
    pub fn predict(&self, policies: &[&[Leaf]]) -> Posterior {
        let leaves = policies.iter().copied().flatten();
        let sites: Vec<Site> = leaves.map(Leaf::site).collect();
        let by_leaf = self.surrogate.predict(&sites);

        // A policy's share is the sum over its leaves, which are a range of the sites.
        let mut ranges = Vec::new();
        let mut first = 0;
        for policy in policies {
            ranges.push(first..first + policy.len());
            first += policy.len();
        }
        let between = |a: usize, b: usize| {
            let pairs = ranges[a]
                .clone()
                .flat_map(|a| ranges[b].clone().map(move |b| (a, b)));
            pairs.map(|(a, b)| by_leaf.covariance_between(a, b)).sum()
        };

        Posterior {
            means: ranges
                .iter()
                .map(|range| by_leaf.means[range.clone()].iter().sum())
                .collect(),
            covariance: (0..ranges.len())
                .map(|a| (0..=a).map(|b| between(a, b)).collect())
                .collect(),
        }
    }

    /// Returns the posterior of how much better `policy` is than `other`, in the model's unit.
    pub fn gain(&self, policy: &[Leaf], other: &[Leaf]) -> Normal {
        self.predict(&[policy, other]).difference(0, 1)
    }
}
