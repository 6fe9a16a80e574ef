//! Plays the trials that the phases of a run ask for, and keeps count of the budget.

use std::ops::Range;
use std::sync::Arc;

use isnork_parameters::Values;
use isnork_runs::{Job, Runner};
use isnork_tournament::{Candidate, Trial};
use rand::RngCore;

use crate::ask_and_tell::Proposal;
use crate::files::EarlierFiles;
use crate::phase::{Phase, SEEDS_PER_PHASE, shortened};
use crate::plan::{RunSpec, SearchPlan};
use crate::record::{Heading, Record, StoredValues};
use crate::trial_log::{BatchLabel, TrialLog};
use crate::{Error, Tuning};

/// The state that all phases of a run share while it plays. A session turns [`Proposal`]s into jobs
/// for the [`Runner`], and logs the results.
pub(crate) struct Session<'a> {
    /// Plays the jobs, or replays them from the journal, and owns the run's folder.
    pub runner: Runner<'a>,
    /// The threads on which the solver and the model do their own computations.
    pub pool: rayon::ThreadPool,
    /// The seed of the run.
    pub seed: u64,
    /// Writes `trials.csv`, and counts the failed dives.
    pub log: TrialLog,
    /// What the run's result files held when this session began.
    pub earlier_files: EarlierFiles,
    /// The number of trials at the front of the search's history that were inherited.
    pub inherited_trials: usize,
    /// The number of dives that this same run played under an older version of the solvers. Unlike
    /// dives inherited from another run, they count against the budget.
    inherited_dives: u64,
    /// The start candidate without its parameter values. Each proposed candidate is a copy of it
    /// with the proposed values.
    template: Candidate,
    /// The number of batches so far. `trials.csv` has each batch's number in its `step` column.
    steps: u64,
}

impl<'a> Session<'a> {
    /// Creates a session that has played nothing. `earlier` is the result that the run's folder
    /// already holds, if any.
    pub fn new(
        runner: Runner<'a>,
        spec: &RunSpec,
        earlier: Option<&Tuning>,
    ) -> Result<Self, Error> {
        let start = spec.start();
        let mut template = start.clone();
        template.values = Values::default();
        Ok(Self {
            log: TrialLog::open(&runner, &start.values)?,
            pool: runner.thread_pool()?,
            runner,
            seed: spec.plan.seed,
            earlier_files: EarlierFiles::new(earlier, &start.values),
            inherited_trials: 0,
            inherited_dives: 0,
            template,
            steps: 0,
        })
    }

    /// Accounts for the trials that the run begins with.
    ///
    /// `own` holds the trials that this same run played before it was migrated, which go back into
    /// `trials.csv`. `trials_in_history` is the number of inherited trials that the solver sees.
    pub fn inherit(&mut self, own: &[Record], trials_in_history: usize) -> Result<(), Error> {
        self.inherited_trials = trials_in_history;
        for record in own {
            if record.heading.phase.is_part_of_search() {
                self.inherited_dives += record.dives();
            }
            self.steps = record.heading.step;
            self.log.add_record(record)?;
        }
        Ok(())
    }

    /// Returns the number of scenarios in the suite.
    pub fn scenarios(&self) -> usize {
        self.runner.description().scenarios.len()
    }

    /// Returns 1 if the goal is a high result, and -1 if it is a low one. Multiplying a result by
    /// this sign makes higher always better.
    pub fn sign(&self) -> f64 {
        self.runner.description().goal.sign()
    }

    /// Returns the number of dives that have been charged to the budget so far.
    pub fn dives(&self) -> u64 {
        self.inherited_dives + self.runner.dives()
    }

    /// Returns how many more dives can be played before the run's total reaches `limit`.
    pub fn room(&self, limit: u64) -> u64 {
        limit.saturating_sub(self.dives())
    }

    /// Returns the seed index at which the final test begins.
    ///
    /// The index depends on the budget and on the number of inherited trials. A run that extends or
    /// inherits from another run is therefore not tested on the seeds of that run's test.
    pub fn first_test_seed(&self, budget: u64) -> u64 {
        let key = budget ^ (self.inherited_trials as u64).rotate_left(32);
        Phase::Test.generator(key).next_u64() % (SEEDS_PER_PHASE / 2)
    }

    /// Returns the error that explains why no dive had both a result and a weight. Either the dives
    /// failed, or every weight was 0.
    pub fn why_no_result(&self) -> Error {
        if let Some(failure) = self.log.failures.first() {
            return Error::AllFail(failure.clone());
        }
        let weight = self.runner.description().terms.weight.as_deref();
        Error::NoWeight {
            weight: weight.unwrap_or("weight").to_owned(),
        }
    }

    /// Returns one trial of `candidates` for each seed index. Successive trials cycle through the
    /// scenarios.
    pub fn round_robin(
        &self,
        candidates: Vec<Values>,
        seed_indices: Range<u64>,
    ) -> impl Iterator<Item = Proposal> + Send + use<> {
        Proposal::round_robin(self.scenarios(), seed_indices, candidates.into())
    }

    /// Plays a batch of trials in parallel, on the seeds of `phase`. Calls `take` with each
    /// proposal and its result, in the order of the batch.
    pub fn play(
        &mut self,
        phase: Phase,
        batch: impl Iterator<Item = Proposal>,
        mut take: impl FnMut(&Proposal, Trial),
    ) -> Result<(), Error> {
        let batch: Vec<Proposal> = batch.collect();
        self.play_batch(phase, &batch, &mut take)
    }

    /// Does the work of [`Self::play`]. It is not generic, so it is compiled only once.
    fn play_batch(
        &mut self,
        phase: Phase,
        batch: &[Proposal],
        take: &mut dyn FnMut(&Proposal, Trial),
    ) -> Result<(), Error> {
        self.steps += 1;
        let label = BatchLabel::new(phase, self.steps);
        let mut builder = JobBuilder {
            template: &self.template,
            phase,
            step: self.steps,
            first_seed: phase.first_seed(self.seed),
            has_short_seeds: self.runner.description().short_seeds,
            last_values: Arc::default(),
            last_candidates: Arc::default(),
        };
        let jobs = batch.iter().map(|proposal| builder.build(proposal));

        let mut proposals = batch.iter();
        self.runner.play(jobs, |job, trial| {
            let lineup = job
                .candidates
                .iter()
                .map(|candidate| candidate.values.iter().map(|(_, value)| value));
            self.log.add(&label, job, lineup, &trial)?;
            if let Some(proposal) = proposals.next() {
                take(proposal, trial);
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Changes the plan in the run's checkpoint. The next save stores the change.
    pub fn amend_plan(&mut self, change: impl FnOnce(&mut SearchPlan)) {
        self.runner.amend(|run| {
            let mut plan: SearchPlan = run.plan().unwrap_or_default();
            change(&mut plan);
            run.set_plan(&plan);
        });
    }

    /// Flushes the journal and `trials.csv` to disk.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.runner.save()?;
        self.log.finish()
    }
}

/// Turns the proposals of one batch into jobs.
///
/// Consecutive proposals often share their candidates. Their jobs then share the candidates too, so
/// a cluster receives them once and the journal stores them once.
struct JobBuilder<'a> {
    template: &'a Candidate,
    phase: Phase,
    step: u64,
    /// The seed that seed index 0 stands for.
    first_seed: u64,
    /// Whether the objective needs seeds that fit in 31 bits.
    has_short_seeds: bool,
    /// The values in the previous proposal, and the candidates that were made from them.
    last_values: Arc<[Values]>,
    last_candidates: Arc<[Candidate]>,
}

impl JobBuilder<'_> {
    /// Returns the job for the next proposal. The job's note holds its [`Heading`], as JSON.
    fn build(&mut self, proposal: &Proposal) -> Job {
        let mut lineup = Vec::new();
        if !Arc::ptr_eq(&self.last_values, &proposal.candidates) {
            self.last_values = proposal.candidates.clone();
            self.last_candidates = proposal
                .candidates
                .iter()
                .map(|values| self.candidate(values))
                .collect();
            lineup = proposal.candidates.iter().map(StoredValues::new).collect();
        }

        let mut seed = self.first_seed + proposal.seed_index;
        if self.has_short_seeds {
            seed = shortened(seed);
        }
        let heading = Heading {
            phase: self.phase,
            step: self.step,
            scenario: proposal.scenario,
            seed,
            lineup,
        };
        let mut job = Job::new(self.last_candidates.clone(), proposal.scenario, seed);
        job.note = serde_json::to_string(&heading).unwrap_or_default();
        job
    }

    fn candidate(&self, values: &Values) -> Candidate {
        let mut candidate = self.template.clone();
        candidate.values = values.clone();
        candidate
    }
}
