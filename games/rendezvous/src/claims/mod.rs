//! Experiments that test the claims in the student report from which this game is reconstructed.
//!
//! The original rules are lost, so a claim that fails here may have been true under those rules.
//! The experiments run in parallel, and give the same findings on any number of threads.
//!
//! ```
//! use isnork_rendezvous::claims::{self, Study, Verdict};
//!
//! let claim = claims::all().find(|claim| claim.name == "diagonal-reveals").unwrap();
//! let mut study = Study::new(10)?;
//! assert_eq!(study.test(&claim).verdict, Verdict::Holds);
//! # Ok::<(), isnork_rendezvous::Error>(())
//! ```

mod bees;
mod evidence;
mod meeting;
mod movement;
mod pinkeye;
mod rankings;
mod trails;

use std::fmt;

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

use crate::Error;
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
    /// An experiment that plays no games of its own. It reads the cached results of the tournaments
    /// between the student report's strategies.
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
    /// The study has its own threads, because rayon's global pool panics if it cannot start.
    pool: ThreadPool,
}

impl Study {
    /// Creates a study that repeats each experiment on this many seeds. A number below 2 is raised
    /// to 2.
    ///
    /// The study uses one thread per core, unless `RAYON_NUM_THREADS` gives another number.
    ///
    /// # Errors
    /// Returns [`Error::Threads`] if the threads cannot be started.
    pub fn new(seeds: u64) -> Result<Self, Error> {
        Self::with_threads(seeds, 0)
    }

    /// Creates a study like [`Study::new`], but with this many threads. 0 selects the default.
    ///
    /// # Errors
    /// Returns [`Error::Threads`] if the threads cannot be started.
    pub fn with_threads(seeds: u64, threads: usize) -> Result<Self, Error> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|error| Error::Threads {
                cause: error.to_string(),
            })?;

        let seeds = seeds.max(2);
        Ok(Self {
            seeds,
            rankings: Rankings::new(seeds),
            pool,
        })
    }

    /// Runs a claim's experiment, and returns the verdict with its evidence.
    pub fn test(&mut self, claim: &Claim) -> Finding {
        // `Rankings` is not `Sync`, so only an exclusive borrow of it can go to the pool's thread.
        let rankings = &mut self.rankings;
        let seeds = self.seeds;
        self.pool.install(move || match claim.experiment {
            Experiment::Seeded(run) => run(seeds),
            Experiment::Ranked(run) => run(rankings),
        })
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
