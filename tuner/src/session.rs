use std::sync::Arc;

use isnork_parameters::Values;
use isnork_runs::{Job, Rows, Runner};
use isnork_tournament::{Candidate, Failure, Trial};
use rand::RngCore;

use crate::ask_and_tell::Proposal;
use crate::phase::{Phase, SEEDS_PER_PHASE, shortened};
use crate::record::{self, Heading, Record};
use crate::{Error, Verdict};

/// Plays a tuning run's trials, and keeps the record of them.
pub(crate) struct Session<'a> {
    pub runner: Runner<'a>,
    /// The threads for the model's work.
    pub pool: rayon::ThreadPool,
    pub seed: u64,
    pub failures: Vec<Failure>,
    pub failure_count: u64,
    /// The verdict that the folder held when this session began.
    pub earlier: Option<Verdict>,
    /// The parameter files that the folder's summary accounts for.
    pub own_files: Vec<String>,
    /// The number of trials that it began with, from any run.
    pub inherited_trials: u64,
    /// The dives of its own search that it began with.
    inherited_dives: u64,
    template: Candidate,
    rows: Rows,
    steps: u64,
}

impl<'a> Session<'a> {
    pub fn new(runner: Runner<'a>, start: &Candidate, seed: u64) -> Result<Self, Error> {
        let mut template = start.clone();
        template.values = Values::default();
        Ok(Self {
            rows: record::open_rows(&runner, &start.values)?,
            pool: runner.thread_pool()?,
            runner,
            seed,
            failures: Vec::new(),
            failure_count: 0,
            earlier: None,
            own_files: Vec::new(),
            inherited_trials: 0,
            inherited_dives: 0,
            template,
            steps: 0,
        })
    }

    /// Takes in a trial that it did not play.
    pub fn adopt(&mut self, record: &Record) -> Result<(), Error> {
        let Heading {
            phase,
            step,
            scenario,
            seed,
            ..
        } = record.heading;
        if [Phase::Search, Phase::Validate].contains(&phase) {
            self.inherited_dives += record.trial.outcomes.len() as u64;
        }
        self.steps = step;
        let job = Job::new(Arc::default(), scenario, seed);
        count_failures(
            &job,
            &record.trial,
            &mut self.failures,
            &mut self.failure_count,
        );
        record.write(&mut self.rows)
    }

    pub fn scenarios(&self) -> usize {
        self.runner.description().scenarios.len()
    }

    /// The factor that makes higher better.
    pub fn sign(&self) -> f64 {
        self.runner.description().goal.sign()
    }

    /// The dives that count against the budget so far.
    pub fn dives(&self) -> u64 {
        self.inherited_dives + self.runner.dives()
    }

    /// The dives that may still be played before `limit` have been.
    pub fn room(&self, limit: u64) -> u64 {
        limit.saturating_sub(self.dives())
    }

    /// Each budget and inheritance has test seeds of its own, so a run that goes on from another is
    /// not tested on those that it has seen.
    pub fn first_test_seed(&self, budget: u64) -> u64 {
        let key = budget ^ self.inherited_trials.rotate_left(32);
        Phase::Test.generator(key).next_u64() % (SEEDS_PER_PHASE / 2)
    }

    /// The error of a run in which no dive had both a value and a weight.
    pub fn why_no_result(&self) -> Error {
        let weight = self.runner.description().terms.weight.as_deref();
        match self.failures.first() {
            Some(failure) => Error::AllFail(failure.clone()),
            None => Error::NoWeight {
                weight: weight.unwrap_or("weight").to_owned(),
            },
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

    /// Plays the trials, and hands `take` each one with its result, in order.
    pub fn play(
        &mut self,
        phase: Phase,
        batch: impl Iterator<Item = Proposal>,
        mut take: impl FnMut(&Proposal, Trial),
    ) -> Result<(), Error> {
        self.play_all(phase, &Vec::from_iter(batch), &mut take)
    }

    fn play_all(
        &mut self,
        phase: Phase,
        batch: &[Proposal],
        take: &mut dyn FnMut(&Proposal, Trial),
    ) -> Result<(), Error> {
        self.steps += 1;
        let (first_seed, step) = (phase.first_seed(self.seed), self.steps);
        let is_short = self.runner.description().short_seeds;
        let candidate = |values: &Values| {
            let mut candidate = self.template.clone();
            candidate.values = values.clone();
            candidate
        };
        // Trials that share their candidates go on sharing them, so a cluster is sent them once.
        let mut last: (Arc<[Values]>, Arc<[Candidate]>) = Default::default();
        let jobs = batch.iter().map(|asked| {
            let mut lineup = Vec::new();
            if !Arc::ptr_eq(&last.0, &asked.candidates) {
                last = (
                    asked.candidates.clone(),
                    asked.candidates.iter().map(candidate).collect(),
                );
                lineup = record::lineup(&asked.candidates);
            }
            let (scenario, seed) = (asked.scenario, first_seed + asked.seed_index);
            let seed = if is_short { shortened(seed) } else { seed };
            let mut job = Job::new(last.1.clone(), scenario, seed);
            job.note = serde_json::to_string(&Heading {
                phase,
                step,
                scenario,
                seed,
                lineup,
            })
            .unwrap_or_default();
            job
        });
        let (leading, mut asked) = ([phase.name(), &step.to_string()], batch.iter());
        Ok(self.runner.play(jobs, |job, trial| {
            for (candidate, outcome) in job.candidates.iter().zip(&trial.outcomes) {
                let values = candidate.values.iter().map(|(_, value)| value);
                (self.rows).write(
                    &leading,
                    (job.scenario, job.seed),
                    trial.weight,
                    outcome,
                    values,
                )?;
            }
            count_failures(job, &trial, &mut self.failures, &mut self.failure_count);
            if let Some(asked) = asked.next() {
                take(asked, trial);
            }
            Ok(())
        })?)
    }

    /// Puts the journal and `trials.csv` on disk.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.runner.save()?;
        self.finish_rows()
    }

    pub fn finish_rows(&mut self) -> Result<(), Error> {
        Ok(self.rows.finish()?)
    }
}

fn count_failures(job: &Job, trial: &Trial, kept: &mut Vec<Failure>, count: &mut u64) {
    for failure in trial.outcomes.iter().filter_map(|it| job.failure(it)) {
        *count += 1;
        kept.extend((kept.len() < Failure::KEPT).then_some(failure));
    }
}
