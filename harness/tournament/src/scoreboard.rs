//! Plays the trials of a tournament or a comparison, and accumulates their results.

use std::sync::Arc;

use isnork_runs::{Job, Rows, Runner};

use crate::rankings::Duels;
use crate::record::{Detail, Record};
use crate::seeds::Seeds;
use crate::standings::is_same_player;
use crate::statistics::FloorRule;
use crate::{
    Candidate, Description, Dive, Error, FailedAs, Grading, Objective, Outcome, Standings, Tally,
    Trial, losses,
};

/// A tournament or a comparison in progress.
pub(crate) struct Scoreboard<'a> {
    pub runner: Runner<'a>,
    /// The game's description, with `failure` added to its causes of loss.
    pub about: Description,
    /// The indices of the scenarios, in the order in which each round plays them.
    pub scenarios: Vec<usize>,
    /// The number of trials so far.
    pub trials: u64,
    pub seeds: Seeds,
    pub grading: Grading,
    objective: &'a dyn Objective,
    entries: Arc<[Candidate]>,
    /// The writer of `dives.csv`.
    rows: Rows,
    totals: Totals,
    is_interrupted: bool,
}

/// The results of the trials so far.
struct Totals {
    tally: Tally,
    /// Each entry's running counts, sums, failures and notable dives.
    records: Vec<Record>,
    duels: Duels,
    /// For each scenario, whether any of its trials had a weight (in iSnork, a ceiling) above 0. It
    /// is `None` before the scenario's first trial.
    has_weight: Vec<Option<bool>>,
}

impl<'a> Scoreboard<'a> {
    /// Returns a scoreboard with no trials yet, and opens `dives.csv` if the run has a folder.
    pub fn new(
        runner: Runner<'a>,
        objective: &'a dyn Objective,
        entries: Arc<[Candidate]>,
        seeds: Seeds,
        grading: Grading,
        detail: Detail,
    ) -> Result<Self, Error> {
        let mut about = runner.description().clone();
        about.add_failure_cause();

        let scenarios = about.scenarios.len();
        let totals = Totals {
            tally: seeds.tally(entries.len(), scenarios).within(about.bounds),
            records: entries
                .iter()
                .map(|entry| Record::new(&about, entry, grading.failed_as, detail))
                .collect(),
            duels: match detail {
                Detail::Full => Duels::new(entries.len()),
                Detail::SharesOnly => Duels::new(0),
            },
            has_weight: vec![None; scenarios],
        };
        Ok(Self {
            rows: Rows::open(&runner, "dives.csv", &["strategy"], &[])?,
            scenarios: seeds.order(scenarios),
            trials: 0,
            is_interrupted: false,
            totals,
            runner,
            about,
            objective,
            entries,
            seeds,
            grading,
        })
    }

    pub fn tally_mut(&mut self) -> &mut Tally {
        &mut self.totals.tally
    }

    /// Plays until the run has `end` trials, and returns false if it is interrupted first.
    ///
    /// The trials are played round by round. An unfinished run therefore covers the scenarios evenly,
    /// and adding seeds only appends rows. `on_trial` is called with each trial, and with the outcome
    /// that each of its dives counts as under the grading.
    pub fn play_until(
        &mut self,
        end: u64,
        mut on_trial: impl FnMut(&Job, &Trial, &[Option<&Outcome>]),
    ) -> Result<bool, Error> {
        let about = &self.about;
        let failed_as = self.grading.failed_as;
        let jobs = (self.trials..end).map(|trial| {
            let (scenario, seed) = self.seeds.assign(trial, &self.scenarios, about);
            Job::new(self.entries.clone(), scenario, seed)
        });

        let result = self.runner.play(jobs, |job, trial| {
            let round = self.trials / self.scenarios.len() as u64;
            self.trials += 1;

            let substitute = failed_as.substitute_value(&trial, about.goal.sign());
            let graded: Vec<_> = trial
                .outcomes
                .iter()
                .map(|outcome| failed_as.counted(about, outcome, trial.weight, substitute))
                .collect();
            let counted: Vec<_> = graded.iter().map(Option::as_deref).collect();

            write_rows(&mut self.rows, &self.entries, failed_as, job, &trial)?;
            self.totals
                .add(about, failed_as, round, job, &trial, &counted);
            on_trial(job, &trial, &counted);
            Ok(())
        });
        self.is_interrupted = !was_completed(result)?;
        Ok(!self.is_interrupted)
    }

    /// Returns whether all the entries are the same deterministic player under different labels.
    /// Their results are then identical on every seed.
    pub fn has_only_one_player(&self) -> bool {
        let first = &self.entries[0];
        self.objective.is_repeatable(first)
            && self
                .entries
                .iter()
                .all(|entry| is_same_player(entry, first))
    }

    /// Fills in the commands that repeat a dive of the first entry and a dive of the second.
    pub fn with_commands(&self, [first, second]: [Dive; 2]) -> [Dive; 2] {
        [
            first.with_command(self.objective, &self.about, &self.entries[0]),
            second.with_command(self.objective, &self.about, &self.entries[1]),
        ]
    }

    /// Saves the run, and returns its runner and its results. The entries are not ranked yet, and
    /// are in the order in which they were given.
    pub fn finish(mut self) -> Result<(Runner<'a>, Standings), Error> {
        self.runner.save()?;
        self.rows.finish()?;

        let Totals {
            tally,
            records,
            duels,
            has_weight,
        } = self.totals;
        let entries = records
            .into_iter()
            .enumerate()
            .map(|(index, record)| {
                let entry = &self.entries[index];
                record.into_standing(self.objective, &self.about, entry, index, &tally)
            })
            .collect();
        let left_out = (0..has_weight.len())
            .filter(|&scenario| has_weight[scenario] == Some(false))
            .collect();

        let standings = Standings {
            entries,
            seeds: self.trials / self.scenarios.len() as u64,
            first_seed: self.seeds.first_seed,
            secret: self.seeds.secret,
            finished: !self.is_interrupted,
            grading: self.grading,
            left_out,
            parts: Vec::new(),
            decider: None,
            floor_rule: FloorRule::Ignored,
            description: self.about,
            tally,
            duels,
        };
        Ok((self.runner, standings))
    }
}

impl Totals {
    /// Adds one trial. `counted` has the outcome that each dive counts as, or `None` for a dive that
    /// is left out of the means.
    fn add(
        &mut self,
        about: &Description,
        failed_as: FailedAs,
        round: u64,
        job: &Job,
        trial: &Trial,
        counted: &[Option<&Outcome>],
    ) {
        let weight = trial.weight;
        *self.has_weight[job.scenario].get_or_insert(false) |= weight > 0.0;

        let mut merits = vec![None; self.records.len()];
        for (index, outcome) in trial.outcomes.iter().enumerate() {
            if outcome.is_absent() {
                continue;
            }
            let record = &mut self.records[index];
            let counted_value = counted[index].and_then(|counted| counted.value);
            record.add(job, weight, outcome);
            record
                .extremes
                .add(about, job, weight, outcome, counted_value);

            if let (Some(counted), Some(value)) = (counted[index], counted_value) {
                record.add_to_means(value, &counted.columns);
                if let Some(losses) = record.losses.get_mut(job.scenario) {
                    losses.add(about, job, weight, counted, outcome);
                }
                self.tally.add(round, job.scenario, index, value, weight);
                merits[index] = Some(about.goal.sign() * value);
            } else if failed_as.demotes() {
                record.counts[job.scenario].demoting_failures += 1;
                merits[index] = Some(f64::NEG_INFINITY);
            }
        }
        self.duels.add(&merits);
    }
}

/// Writes a row of `dives.csv` for each entry that took part in a trial.
fn write_rows(
    rows: &mut Rows,
    entries: &[Candidate],
    failed_as: FailedAs,
    job: &Job,
    trial: &Trial,
) -> Result<(), Error> {
    for (entry, outcome) in entries.iter().zip(&trial.outcomes) {
        if outcome.is_absent() {
            continue;
        }
        // If a failed dive counts as a result of its own, its row shows that result and the failure.
        let mut with_failure = None;
        if outcome.failure.is_some()
            && let Some(result) = failed_as.own_result(outcome)
        {
            let mut result = result.clone();
            result.failure = outcome.failure.clone();
            result.command = outcome.command.clone();
            with_failure = Some(result);
        }
        let shown = with_failure.as_ref().unwrap_or(outcome);
        let label = [entry.label.as_str()];
        rows.write(&label, (job.scenario, job.seed), trial.weight, shown, [])?;
    }
    Ok(())
}

/// Writes `losses.csv`, unless the game names no causes of loss.
pub(crate) fn write_losses(runner: &Runner, standings: &Standings) -> Result<(), Error> {
    if standings.description.causes.is_empty() {
        return Ok(());
    }
    runner.write_file("losses.csv", &losses::table(standings)?)
}

/// Links each dive to its replay page, if the run's folder has that page. With `keeps_replays`, the
/// missing pages are recorded first. Returns false if the recording was interrupted.
pub(crate) fn link_replays(
    runner: &Runner,
    dives: Vec<(&Candidate, &mut Dive)>,
    keeps_replays: bool,
) -> Result<bool, Error> {
    let mut is_complete = true;
    if keeps_replays {
        // One dive may be notable for several reasons, but it is recorded only once.
        let mut played: Vec<_> = dives
            .iter()
            .map(|(entry, dive)| dive.played(entry))
            .collect();
        played.sort_by_key(|dive| (&dive.candidate.label, dive.scenario, dive.seed));
        played.dedup_by_key(|dive| (&dive.candidate.label, dive.scenario, dive.seed));
        is_complete = was_completed(runner.keep_replays(&played))?;
    }

    for (entry, dive) in dives {
        dive.replay = runner.replay(dive.played(entry));
    }
    Ok(is_complete)
}

/// Returns whether a step ran to its end. An interrupt gives `Ok(false)` and not an error, because an
/// interrupted run still reports the results that it has.
fn was_completed(step: Result<(), Error>) -> Result<bool, Error> {
    match step {
        Ok(()) => Ok(true),
        Err(Error::Interrupted) => Ok(false),
        Err(error) => Err(error),
    }
}
