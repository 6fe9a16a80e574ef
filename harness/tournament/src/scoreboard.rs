//! A tournament under way: it plays rounds, and adds their dives up.

use std::sync::Arc;

use isnork_runs::{Job, Rows, Runner};

use crate::rankings::Duels;
use crate::record::Record;
use crate::seeds::Seeds;
use crate::{
    Candidate, Description, Dive, Error, Grading, Objective, Outcome, Standings, Tally, Trial,
    losses,
};

pub(crate) struct Scoreboard<'a> {
    pub runner: Runner<'a>,
    pub about: Description,
    pub tally: Tally,
    /// The scenarios of a round.
    pub scenarios: Vec<usize>,
    pub trials: u64,
    objective: &'a dyn Objective,
    entries: Arc<[Candidate]>,
    pub seeds: Seeds,
    pub grading: Grading,
    rows: Rows,
    records: Vec<Record>,
    duels: Duels,
    has_weight: Vec<Option<bool>>,
    is_interrupted: bool,
}

impl<'a> Scoreboard<'a> {
    /// Without `has_details`, it keeps only shares and means.
    pub fn new(
        runner: Runner<'a>,
        objective: &'a dyn Objective,
        entries: Arc<[Candidate]>,
        (seeds, grading): (Seeds, Grading),
        has_details: bool,
    ) -> Result<Self, Error> {
        let mut about = runner.description().clone();
        about.add_failure_cause();
        let (count, scenarios) = (entries.len(), about.scenarios.len());
        let tally = seeds.tally(count, scenarios);
        let has_losses = has_details && !about.causes.is_empty();
        Ok(Self {
            rows: Rows::open(&runner, "dives.csv", &["strategy"], &[])?,
            tally: tally.within(about.bounds),
            records: entries
                .iter()
                .map(|it| Record::new(&about, it, grading.failed_as, has_losses))
                .collect(),
            duels: Duels::new(if has_details { count } else { 0 }),
            scenarios: seeds.order(scenarios),
            has_weight: vec![None; scenarios],
            trials: 0,
            is_interrupted: false,
            runner,
            about,
            objective,
            entries,
            seeds,
            grading,
        })
    }

    /// Plays until the run has `end` trials, and returns false if it is interrupted first. It plays
    /// round by round, so that an unfinished run is balanced and more seeds only add rows. `watch`
    /// sees each trial, and what each of its dives counts as.
    pub fn play_until(
        &mut self,
        end: u64,
        mut watch: impl FnMut(&Job, &Trial, &[Option<&Outcome>]),
    ) -> Result<bool, Error> {
        let (about, failed_as, sign) =
            (&self.about, self.grading.failed_as, self.about.goal.sign());
        let (entries, seeds, scenarios) = (&self.entries, self.seeds, &self.scenarios);
        let jobs = (self.trials..end).map(|trial| {
            let (scenario, seed) = seeds.deal(trial, scenarios, about);
            Job::new(entries.clone(), scenario, seed)
        });
        let played = self.runner.play(jobs, |job, trial| {
            let (round, weight) = (self.trials / scenarios.len() as u64, trial.weight);
            self.trials += 1;
            *self.has_weight[job.scenario].get_or_insert(false) |= weight > 0.0;
            let stand_in = failed_as.stand_in(&trial, sign);
            let counted_outcomes: Vec<_> = trial
                .outcomes
                .iter()
                .map(|outcome| failed_as.counted(about, outcome, weight, stand_in))
                .collect();
            let all_counted: Vec<_> = counted_outcomes.iter().map(Option::as_deref).collect();
            let mut merits = vec![None; entries.len()];
            for (index, outcome) in trial
                .outcomes
                .iter()
                .enumerate()
                .filter(|it| !it.1.is_absent())
            {
                let (record, own) = (&mut self.records[index], failed_as.own(outcome));
                let marked = own.filter(|_| outcome.failure.is_some()).map(|own| {
                    let mut marked = own.clone();
                    (marked.failure, marked.command) =
                        (outcome.failure.clone(), outcome.command.clone());
                    marked
                });
                let (label, row) = (
                    [entries[index].label.as_str()],
                    marked.as_ref().unwrap_or(outcome),
                );
                self.rows
                    .write(&label, (job.scenario, job.seed), weight, row, [])?;
                record.add(job, weight, outcome);
                let counted_value = all_counted[index].and_then(|counted| counted.value);
                record.extremes.add(job, weight, outcome, counted_value);
                if let Some((counted, value)) =
                    all_counted[index].and_then(|it| Some((it, it.value?)))
                {
                    record.count(value, &counted.columns);
                    if let Some(losses) = record.losses.get_mut(job.scenario) {
                        losses.add(about, job, weight, counted, outcome);
                    }
                    self.tally.add(round, job.scenario, index, value, weight);
                    merits[index] = Some(sign * value);
                } else if failed_as.demotes() {
                    record.counts[job.scenario][2] += 1;
                    merits[index] = Some(f64::NEG_INFINITY);
                }
            }
            self.duels.add(&merits);
            watch(job, &trial, &all_counted);
            Ok(())
        });
        self.is_interrupted = !has_ended(played)?;
        Ok(!self.is_interrupted)
    }

    /// Whether all entries are one player under several labels.
    pub fn has_twins(&self) -> bool {
        let first = &self.entries[0];
        self.objective.is_repeatable(first)
            && (self.entries.iter()).all(|it| it.clone().labelled(&first.label) == *first)
    }

    /// The first two entries' dives, with the commands that repeat them.
    pub fn with_commands(&self, [first, second]: [Dive; 2]) -> [Dive; 2] {
        [(first, 0), (second, 1)]
            .map(|(dive, it)| dive.with_command(self.objective, &self.about, &self.entries[it]))
    }

    /// The results, in the entries' own order.
    pub fn finish(mut self) -> Result<(Runner<'a>, Standings), Error> {
        self.runner.save()?;
        self.rows.finish()?;
        let records = self.records.into_iter().enumerate();
        let standings = Standings {
            entries: Vec::from_iter(records.map(|(index, record)| {
                record.standing(
                    self.objective,
                    &self.about,
                    &self.entries,
                    index,
                    &self.tally,
                )
            })),
            seeds: self.trials / self.scenarios.len() as u64,
            first_seed: self.seeds.first_seed,
            secret: self.seeds.secret,
            finished: !self.is_interrupted,
            grading: self.grading,
            left_out: (0..self.has_weight.len())
                .filter(|&it| self.has_weight[it] == Some(false))
                .collect(),
            parts: Vec::new(),
            decider: None,
            is_floored: false,
            description: self.about,
            tally: self.tally,
            duels: self.duels,
        };
        Ok((self.runner, standings))
    }
}

/// Writes `losses.csv`, if the game says why values fall short.
pub(crate) fn write_losses(runner: &Runner, standings: &Standings) -> Result<(), Error> {
    match standings.description.causes.is_empty() {
        true => Ok(()),
        false => runner.write_file("losses.csv", &losses::table(standings)?),
    }
}

/// Gives each dive the page that the folder has, after making those that it lacks if that is
/// wanted. False after an interrupt.
pub(crate) fn link_replays(
    runner: &Runner,
    dives: Vec<(&Candidate, &mut Dive)>,
    makes_them: bool,
) -> Result<bool, Error> {
    let mut played = Vec::from_iter(dives.iter().map(|(entry, dive)| dive.played(entry)));
    played.sort_by_key(|it| (&it.candidate.label, it.scenario, it.seed));
    played.dedup_by_key(|it| (&it.candidate.label, it.scenario, it.seed));
    let has_all = !makes_them || has_ended(runner.keep_replays(&played))?;
    for (entry, dive) in dives {
        dive.replay = runner.replay(dive.played(entry));
    }
    Ok(has_all)
}

/// False for an interrupt, which is no error.
fn has_ended(step: Result<(), Error>) -> Result<bool, Error> {
    match step {
        Err(Error::Interrupted) => Ok(false),
        other => other.map(|()| true),
    }
}
