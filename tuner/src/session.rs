use std::sync::Arc;

use isnork_parameters::Values;
use isnork_tournament::run::{Job, Rows, Runner};
use isnork_tournament::{Candidate, Failure, Objective, Trial};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Error;

/// What a dive is spent on. No two phases share a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Search = 1,
    Validate,
    Choose,
    Test,
    Importance,
}

impl Phase {
    fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Validate => "validate",
            Self::Choose => "choose",
            Self::Test => "test",
            Self::Importance => "importance",
        }
    }

    /// The generator of the phase's own random decisions.
    pub fn generator(self, run_seed: u64) -> ChaCha8Rng {
        let mut generator = ChaCha8Rng::seed_from_u64(run_seed);
        generator.set_stream(self as u64);
        generator
    }

    /// A phase's seeds count up from here. They have 15 digits, so they survive a spreadsheet and
    /// lie far from those that people type, and the first digit tells the phase.
    fn first_seed(self, run_seed: u64) -> u64 {
        const SPAN: u64 = 100_000_000_000_000;
        self as u64 * SPAN + ChaCha8Rng::seed_from_u64(run_seed).next_u64() % (SPAN / 10 * 9)
    }
}

/// Plays a tuning run's trials, and keeps the record of them.
pub(crate) struct Session<'a> {
    pub runner: Runner<'a>,
    pub seed: u64,
    pub failures: Vec<Failure>,
    pub failure_count: u64,
    objective: &'a dyn Objective,
    template: Candidate,
    rows: Rows,
    steps: u64,
}

/// One trial of a phase: who plays, in which scenario, on the phase's how-manieth seed.
pub(crate) struct Heat {
    pub candidates: Arc<[Candidate]>,
    pub scenario: usize,
    pub seed_index: u64,
}

impl<'a> Session<'a> {
    pub fn new(
        objective: &'a dyn Objective,
        runner: Runner<'a>,
        start: &Candidate,
        seed: u64,
    ) -> Result<Self, Error> {
        let names: Vec<&str> = start.values.iter().map(|(p, _)| p.name.as_str()).collect();
        let rows = Rows::open(&runner, "trials.csv", &["phase", "step"], &names)?;
        let mut template = start.clone();
        template.values = Values::default();
        Ok(Self {
            runner,
            seed,
            failures: Vec::new(),
            failure_count: 0,
            objective,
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

    pub fn line_up(&self, values: impl IntoIterator<Item = Values>) -> Arc<[Candidate]> {
        let candidate = |values| {
            let mut candidate = self.template.clone();
            candidate.values = values;
            candidate
        };
        values.into_iter().map(candidate).collect()
    }

    /// The heats that take `candidates` round the scenarios, from one seed index to another.
    pub fn round_robin(
        &self,
        candidates: Arc<[Candidate]>,
        seed_indices: std::ops::Range<u64>,
    ) -> impl Iterator<Item = Heat> + Send + use<> {
        let scenarios = self.scenarios() as u64;
        seed_indices.map(move |seed_index| Heat {
            candidates: candidates.clone(),
            scenario: (seed_index % scenarios) as usize,
            seed_index,
        })
    }

    /// Plays the heats, and hands `take` each one's number in the batch, its scenario and trial.
    pub fn play(
        &mut self,
        phase: Phase,
        heats: impl Iterator<Item = Heat> + Send,
        mut take: impl FnMut(usize, usize, Trial),
    ) -> Result<(), Error> {
        self.steps += 1;
        let (first_seed, step) = (phase.first_seed(self.seed), self.steps.to_string());
        let jobs = heats
            .map(|heat| Job::new(heat.candidates, heat.scenario, first_seed + heat.seed_index));
        let mut number = 0;
        Ok(self.runner.play(jobs, |job, trial| {
            for (index, outcome) in trial.outcomes.iter().enumerate() {
                let failure = job.failure(self.objective, index, outcome);
                let values = job.candidates[index].values.iter().map(|(_, value)| value);
                let leading = [phase.name(), &step];
                self.rows.write(
                    &leading,
                    job,
                    trial.weight,
                    outcome,
                    values,
                    failure.as_ref(),
                )?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_seed_keeps_its_meaning() {
        assert_eq!(Phase::Search.first_seed(1), 100_030_962_593_201);
        assert_eq!(Phase::Test.first_seed(1), 400_030_962_593_201);
        assert_eq!(Phase::Search.generator(1).next_u64(), 15715005604373573095);
    }
}
