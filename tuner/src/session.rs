use std::sync::Arc;

use isnork_parameters::Values;
use isnork_runs::{Job, Rows, Runner, Search};
use isnork_tournament::{Candidate, Failure, Trial};
use rand::RngCore;

use crate::ask_and_tell::Proposal;
use crate::phase::{Phase, SEEDS_PER_PHASE, shortened};
use crate::{Error, Verdict, files};

/// Plays a tuning run's trials, and keeps the record of them.
pub(crate) struct Session<'a> {
    pub runner: Runner<'a>,
    pub seed: u64,
    pub failures: Vec<Failure>,
    pub failure_count: u64,
    /// The verdict that the folder held when this session began.
    pub earlier: Option<Verdict>,
    test_seeds_follow_budget: bool,
    template: Candidate,
    rows: Rows,
    steps: u64,
}

impl<'a> Session<'a> {
    pub fn new(runner: Runner<'a>, start: &Candidate, search: &Search) -> Result<Self, Error> {
        let names: Vec<&str> = start.values.iter().map(|(p, _)| p.name.as_str()).collect();
        let rows = Rows::open(&runner, files::TRIALS, &["phase", "step"], &names)?;
        let mut template = start.clone();
        template.values = Values::default();
        Ok(Self {
            earlier: runner
                .folder()
                .and_then(files::read_summary)
                .map(|it| it.verdict),
            test_seeds_follow_budget: search.test_seeds_follow_budget,
            runner,
            seed: search.seed,
            failures: Vec::new(),
            failure_count: 0,
            template,
            rows,
            steps: 0,
        })
    }

    pub fn scenarios(&self) -> usize {
        self.runner.description().scenarios.len()
    }

    /// The factor that makes higher better.
    pub fn sign(&self) -> f64 {
        self.runner.description().goal.sign()
    }

    /// The dives that may still be played before `limit` have been.
    pub fn room(&self, limit: u64) -> u64 {
        limit.saturating_sub(self.runner.dives())
    }

    /// How many of its phase's seeds the final test passes over. Each budget has seeds of its own,
    /// so an extended run is not tested on those that it has seen.
    pub fn tests_skip(&self, budget: u64) -> u64 {
        match self.test_seeds_follow_budget {
            true => Phase::Test.generator(budget).next_u64() % (SEEDS_PER_PHASE / 2),
            false => 0,
        }
    }

    /// The trials that take `candidates` round the scenarios, one for each seed index.
    pub fn round_robin(
        &self,
        candidates: Vec<Values>,
        seed_indices: std::ops::Range<u64>,
    ) -> impl Iterator<Item = Proposal> + Send + use<> {
        Proposal::round_robin(self.scenarios(), seed_indices, candidates.into())
    }

    /// Plays the trials, and hands `take` each one's number in the batch, its scenario and trial.
    pub fn play(
        &mut self,
        phase: Phase,
        batch: impl Iterator<Item = Proposal> + Send,
        mut take: impl FnMut(usize, usize, Trial),
    ) -> Result<(), Error> {
        self.steps += 1;
        let (first_seed, step) = (phase.first_seed(self.seed), self.steps.to_string());
        let is_short = self.runner.description().short_seeds;
        let candidate = |values: &Values| {
            let mut candidate = self.template.clone();
            candidate.values = values.clone();
            candidate
        };
        // Trials that share their candidates go on sharing them, so a cluster is sent them once.
        let mut last: (Arc<[Values]>, Arc<[Candidate]>) = Default::default();
        let jobs = batch.map(
            |Proposal {
                 scenario,
                 seed_index,
                 candidates,
             }| {
                if !Arc::ptr_eq(&last.0, &candidates) {
                    last = (
                        candidates.clone(),
                        candidates.iter().map(candidate).collect(),
                    );
                }
                let seed = first_seed + seed_index;
                Job::new(
                    last.1.clone(),
                    scenario,
                    if is_short { shortened(seed) } else { seed },
                )
            },
        );
        let mut number = 0;
        Ok(self.runner.play(jobs, |job, trial| {
            for (index, outcome) in trial.outcomes.iter().enumerate() {
                let failure = job.failure(outcome);
                let values = job.candidates[index].values.iter().map(|(_, value)| value);
                let leading = [phase.name(), &step];
                self.rows
                    .write(&leading, job, trial.weight, outcome, values)?;
                self.failure_count += u64::from(failure.is_some());
                self.failures
                    .extend(failure.filter(|_| self.failures.len() < Failure::KEPT));
            }
            take(number, job.scenario, trial);
            number += 1;
            Ok(())
        })?)
    }

    /// Puts the journal and `trials.csv` on disk.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.runner.save()?;
        Ok(self.rows.finish()?)
    }
}
