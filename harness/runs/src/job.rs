//! A job is a request to play one trial. This module plays a job, and turns whatever goes wrong in
//! the objective into failed outcomes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use isnork_parameters::{Value, Values};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::digest::Digest;
use crate::{Candidate, Description, Error, Objective, Outcome, Trial, threads};

/// The start of the failure message of a dive that panicked.
pub(crate) const PANICKED: &str = "panicked:";

/// A callback that receives the trials which have finished since its last call, in the order of
/// their jobs.
pub(crate) type Deliver<'a> = dyn FnMut(Vec<(Job, Trial)>) -> Result<(), Error> + 'a;

/// A place where trials are played: the calling thread, a thread pool or a cluster.
pub(crate) trait Backend: Send {
    /// Plays all the jobs, and passes their trials to `deliver`. Stops at the first error that
    /// `deliver` returns.
    ///
    /// A backend that plays in the background calls `deliver` at least ten times a second, with an
    /// empty list if need be. That lets the caller save, show progress and stop the run.
    fn play(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error>;

    /// Plays a few jobs, and returns their trials. An aborted trial is an error.
    fn play_all(&mut self, jobs: Vec<Job>) -> Result<Vec<Trial>, Error> {
        let mut trials = Vec::new();
        self.play(&mut jobs.into_iter(), &mut |played| {
            trials.extend(played.into_iter().map(|(_, trial)| trial));
            Ok(())
        })?;
        match trials.iter().find_map(|trial| trial.abort.clone()) {
            Some(reason) => Err(Error::Backend(reason)),
            None => Ok(trials),
        }
    }
}

/// The record of one dive that failed.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The index of the dive's scenario.
    pub scenario: usize,
    /// The dive's seed.
    pub seed: u64,
    /// The message that says what went wrong.
    pub message: String,
    /// The command that plays the dive again.
    pub command: String,
}

impl Failure {
    /// The largest number of failures that a result keeps in a list. The run's CSV file has them
    /// all.
    pub const KEPT: usize = 20;
}

/// A request to play one trial.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The candidates that play in the trial.
    pub candidates: Arc<[Candidate]>,
    /// The index of the trial's scenario.
    pub scenario: usize,
    /// The trial's seed.
    pub seed: u64,
    /// Text that the journal stores with the trial's result. A plan whose jobs do not follow from
    /// the run's description, such as a search, can record here what was played.
    pub note: String,
}

impl Job {
    /// Returns a job without a note.
    pub fn new(candidates: Arc<[Candidate]>, scenario: usize, seed: u64) -> Self {
        Self {
            candidates,
            scenario,
            seed,
            note: String::new(),
        }
    }

    /// Returns the record of a failed dive, if `outcome` is a failure. The outcome must come from
    /// this job's trial.
    pub fn failure(&self, outcome: &Outcome) -> Option<Failure> {
        Some(Failure {
            scenario: self.scenario,
            seed: self.seed,
            message: outcome.failure.clone()?,
            command: outcome.command.clone().unwrap_or_default(),
        })
    }

    /// Returns each candidate's value in `trial`, which is a result of this job. The value is
    /// `None` for a candidate that has none, or that is not [repeatable](Objective::is_repeatable).
    pub(crate) fn repeatable_values(
        &self,
        objective: &dyn Objective,
        trial: &Trial,
    ) -> Vec<Option<f64>> {
        self.candidates
            .iter()
            .zip(&trial.outcomes)
            .map(|(candidate, outcome)| {
                outcome.value.filter(|_| objective.is_repeatable(candidate))
            })
            .collect()
    }

    /// Gives each failed outcome in `trial` the command that repeats its dive, unless it has one.
    pub(crate) fn add_commands(
        &self,
        objective: &dyn Objective,
        description: &Description,
        trial: &mut Trial,
    ) {
        for (outcome, candidate) in trial.outcomes.iter_mut().zip(&*self.candidates) {
            if outcome.failure.is_some() && outcome.command.is_none() {
                let resolved = description.resolve(std::slice::from_ref(candidate), self.scenario);
                outcome.command = Some(objective.command(&resolved[0], self.scenario, self.seed));
            }
        }
    }

    /// Plays the trial. Every figure in the result is finite, and unless it is aborted, every
    /// candidate has an outcome.
    pub(crate) fn play(&self, objective: &dyn Objective, description: &Description) -> Trial {
        let started = Instant::now();
        let order = self.order();
        let resolved = description.resolve(&self.candidates, self.scenario);
        let shuffled: Vec<Candidate> = order.iter().map(|&index| resolved[index].clone()).collect();

        let mut trial = match self.attempt(objective, &shuffled) {
            Ok(trial) => trial,
            Err(message) => self.play_separately(objective, &shuffled, &message),
        };
        if let Some(reason) = threads::shortage_behind(&trial) {
            return Trial::aborted(reason);
        }

        // Put the outcomes back into the order of the job's candidates.
        let mut indexed: Vec<_> = order.into_iter().zip(trial.outcomes).collect();
        indexed.sort_by_key(|(index, _)| *index);
        trial.outcomes = indexed.into_iter().map(|(_, outcome)| outcome).collect();

        let players = trial
            .outcomes
            .iter()
            .filter(|outcome| !outcome.is_absent())
            .count();
        let seconds_each = started.elapsed().as_secs_f64() / players.max(1) as f64;
        for outcome in &mut trial.outcomes {
            sanitize(outcome, seconds_each);
        }
        trial
    }

    /// Returns the indices of the candidates, in the order in which they play.
    ///
    /// With a fixed order, a warm cache or a drift in the machine's speed could favour one
    /// candidate. So the seeds are divided into blocks, with as many seeds as there are candidates.
    /// Each block shuffles the candidates once, and each seed rotates that order. A block is thus a
    /// random Latin square, in which every candidate takes every place once.
    fn order(&self) -> Vec<usize> {
        let count = self.candidates.len().max(1) as u64;
        let mut generator = ChaCha8Rng::seed_from_u64(self.seed / count);
        generator.set_stream(self.scenario as u64);

        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        order.shuffle(&mut generator);
        order.rotate_left((self.seed % count) as usize);
        order
    }

    /// Calls the objective once. Returns a message if it panics or returns an invalid trial.
    fn attempt(
        &self,
        objective: &dyn Objective,
        candidates: &[Candidate],
    ) -> Result<Trial, String> {
        let evaluate = || objective.evaluate(candidates, self.scenario, self.seed);
        let trial = catch_unwind(AssertUnwindSafe(evaluate)).map_err(|panic| {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let message = owned.or_else(|| panic.downcast_ref::<&str>().copied());
            format!("{PANICKED} {}", message.unwrap_or("no message"))
        })?;

        if trial.outcomes.len() != candidates.len() && trial.abort.is_none() {
            let (outcomes, candidates) = (trial.outcomes.len(), candidates.len());
            return Err(format!(
                "the objective gave {outcomes} outcomes for {candidates} candidates"
            ));
        }
        if !(0.0..f64::INFINITY).contains(&trial.weight) {
            return Err(format!("the objective gave the weight {}", trial.weight));
        }
        Ok(trial)
    }

    /// Plays each candidate alone, after the trial as a whole has failed with `message`. In this
    /// way one candidate's panic does not fail the others.
    fn play_separately(
        &self,
        objective: &dyn Objective,
        candidates: &[Candidate],
        message: &str,
    ) -> Trial {
        let mut trial = Trial::new(Vec::new()).weight(0.0);
        for candidate in candidates.chunks(1) {
            match self.attempt(objective, candidate) {
                Ok(alone) if alone.abort.is_some() => return alone,
                Ok(alone) => {
                    trial.weight = alone.weight;
                    trial.outcomes.extend(alone.outcomes);
                }
                Err(message) => trial.outcomes.push(Outcome::failed(message)),
            }
        }

        // If no candidate fails alone, there is no telling which is to blame, so all of them fail.
        if trial
            .outcomes
            .iter()
            .all(|outcome| outcome.failure.is_none())
        {
            trial.outcomes.fill(Outcome::failed(message));
        }
        trial
    }

    /// Returns a hash of the job's scenario, seed and parameter values. The journal stores it, so
    /// that a resumed run can tell whether a record belongs to the job that it asks for.
    pub(crate) fn key(&self) -> u64 {
        let mut digest = Digest::EMPTY.word(self.scenario as u64).word(self.seed);
        let values = self
            .candidates
            .iter()
            .flat_map(|candidate| candidate.values.iter());
        for (_, value) in values {
            digest = match *value {
                Value::Real(real) => digest.word(real.to_bits() >> 32).word(real.to_bits()),
                Value::Integer(integer) => digest.word(integer.cast_unsigned()),
                Value::Boolean(boolean) => digest.word(boolean.into()),
                ref other => digest.bytes(other.to_string().as_bytes()),
            };
        }
        for (index, candidate) in (0..).zip(&*self.candidates) {
            if !candidate.values.cases().is_empty() {
                digest = digest
                    .word(index)
                    .bytes(cases_text(&candidate.values).as_bytes());
            }
        }
        digest.word(self.candidates.len() as u64).0
    }
}

/// Makes an objective's outcome fit to be stored. A failure loses its figures, a figure that is not
/// finite becomes a failure, and a missing time becomes `default_seconds`.
fn sanitize(outcome: &mut Outcome, default_seconds: f64) {
    let seconds = outcome
        .seconds
        .filter(|seconds| seconds.is_finite())
        .unwrap_or(default_seconds);

    let mut figures = outcome.value.iter().chain(&outcome.columns);
    if let Some(message) = outcome.failure.take() {
        *outcome = Outcome {
            aftermath: outcome.aftermath.take(),
            ..Outcome::failed(message)
        };
    } else if let Some(figure) = figures.find(|figure| !figure.is_finite()) {
        *outcome = Outcome::failed(format!("the result is {figure}"));
    }
    outcome.seconds = Some(seconds);
}

/// Returns the conditions and values of the cases as JSON. Their remarks are left out, since those
/// do not affect play.
pub(crate) fn cases_text(values: &Values) -> String {
    let cases: Vec<_> = values
        .cases()
        .iter()
        .map(|case| (case.when(), case.values().collect::<Vec<_>>()))
        .collect();
    serde_json::json!(cases).to_string()
}
