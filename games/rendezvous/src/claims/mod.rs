//! Experiments on what the report's authors said about their game.
//!
//! The rules here are reconstructed from that report, so a claim that fails may have held under
//! the original ones. The experiments run on the current rayon pool, and give the same findings
//! on any number of threads.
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
    /// It does.
    Holds,
    /// It shows the opposite, or that there is no effect to speak of.
    Fails,
    /// It cannot tell at this number of games.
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
    /// The conclusion.
    pub verdict: Verdict,
    /// The experiment and its figures. Brackets hold 95% intervals.
    pub evidence: String,
}

/// One thing that the report says.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// A short name.
    pub name: &'static str,
    /// What is claimed.
    pub statement: &'static str,
    experiment: Experiment,
}

#[derive(Clone, Copy, Debug)]
enum Experiment {
    Seeded(fn(u64) -> Finding),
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

/// Tests claims, and plays the tournaments that several of them share only once.
#[derive(Debug)]
pub struct Study {
    seeds: u64,
    rankings: Rankings,
}

impl Study {
    /// A study that repeats each experiment on this many seeds, and two at least.
    pub fn new(seeds: u64) -> Self {
        let seeds = seeds.max(2);
        Self {
            seeds,
            rankings: Rankings::new(seeds),
        }
    }

    /// Runs a claim's experiment.
    pub fn test(&self, claim: &Claim) -> Finding {
        match claim.experiment {
            Experiment::Seeded(run) => run(self.seeds),
            Experiment::Ranked(run) => run(&self.rankings),
        }
    }
}

/// Every claim.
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
