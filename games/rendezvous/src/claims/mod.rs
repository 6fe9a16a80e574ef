//! Experiments that test the claims in the student report from which this game is reconstructed.
//!
//! The original rules are lost, so a claim that fails here may have been true under those rules.
//! The experiments run in parallel, and give the same findings on any number of threads.
//!
//! ```
//! use isnork_rendezvous::claims::{self, Study, Verdict};
//!
//! let claim = claims::all().find(|claim| claim.name == "diagonal-reveals").unwrap();
//! assert_eq!(Study::new(10).test(&claim).verdict, Verdict::Holds);
//! ```

mod bees;
mod evidence;
mod meeting;
mod movement;
mod pinkeye;
mod rankings;
mod trails;

use std::fmt;

use serde::Serialize;

use rankings::Rankings;

/// Whether the evidence supports a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The evidence supports the claim.
    Holds,
    /// The evidence shows the opposite of the claim, or shows that the effect is negligible.
    Fails,
    /// The games that were played neither support nor refute the claim.
    Unclear,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Unclear => "unclear",
        })
    }
}

/// The result of testing a claim.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Whether the claim holds.
    pub verdict: Verdict,
    /// A description of the experiment and its results. Square brackets in the text hold 95%
    /// confidence intervals.
    pub evidence: String,
}

/// One statement from the student report, with an experiment that tests it.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// The short name that selects the claim in `isnork rendezvous claims NAME`.
    pub name: &'static str,
    /// The claim, as one sentence.
    pub statement: &'static str,
    experiment: Experiment,
}

/// The function that tests a claim.
#[derive(Clone, Copy, Debug)]
enum Experiment {
    /// An experiment that plays its own games. Its argument is the number of seeds to play.
    Seeded(fn(u64) -> Finding),
    /// An experiment that reads the results of the tournaments that several claims share.
    Ranked(fn(&Rankings) -> Finding),
}

impl Claim {
    const fn new(name: &'static str, statement: &'static str, run: fn(u64) -> Finding) -> Self {
        let experiment = Experiment::Seeded(run);
        Self {
            name,
            statement,
            experiment,
        }
    }

    const fn ranked(
        name: &'static str,
        statement: &'static str,
        run: fn(&Rankings) -> Finding,
    ) -> Self {
        let experiment = Experiment::Ranked(run);
        Self {
            name,
            statement,
            experiment,
        }
    }
}

/// Runs the experiments that test claims.
///
/// Several claims need the same tournaments. A study caches their results, so use one study for
/// all the claims that you test.
#[derive(Debug)]
pub struct Study {
    seeds: u64,
    rankings: Rankings,
}

impl Study {
    /// Creates a study that repeats each experiment on this many seeds. A number below 2 is raised
    /// to 2.
    pub fn new(seeds: u64) -> Self {
        let seeds = seeds.max(2);
        Self {
            seeds,
            rankings: Rankings::new(seeds),
        }
    }

    /// Runs a claim's experiment, and returns the verdict with its evidence.
    pub fn test(&self, claim: &Claim) -> Finding {
        match claim.experiment {
            Experiment::Seeded(run) => run(self.seeds),
            Experiment::Ranked(run) => run(&self.rankings),
        }
    }
}

/// Iterates over all the claims, grouped by topic.
pub fn all() -> impl Iterator<Item = Claim> {
    let topics = [
        meeting::CLAIMS,
        movement::CLAIMS,
        trails::CLAIMS,
        bees::CLAIMS,
        rankings::CLAIMS,
        pinkeye::CLAIMS,
    ];
    topics.into_iter().flatten().copied()
}
