//! What is kept about one entry as its dives come in, apart from its shares.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use isnork_runs::Job;

use crate::extremes::Extremes;
use crate::failures::{self, FailureGroup};
use crate::losses::LossSums;
use crate::statistics::{Tally, UNIT};
use crate::{
    Candidate, Description, Dive, FailedAs, Failure, HomeFile, Objective, Outcome, Place, Standing,
};

pub(crate) struct Record {
    /// See [`Standing::counts`].
    pub counts: Vec<[u64; 3]>,
    /// By scenario, unless they are not wanted.
    pub losses: Vec<LossSums>,
    pub extremes: Extremes,
    /// Whether the entry had no [problem](Candidate::problem) when this run began.
    was_launched: bool,
    /// Whether any of the entry's dives got past its first minute.
    has_played: bool,
    latest: BTreeMap<usize, Dive>,
    keeps_latest: bool,
    counted: u64,
    /// Sums, in [`UNIT`].
    value: f64,
    columns: Vec<f64>,
    seconds: f64,
    failures: Vec<Failure>,
    failure_groups: Vec<FailureGroup>,
}

impl Record {
    pub fn new(
        about: &Description,
        entry: &Candidate,
        failed_as: FailedAs,
        has_losses: bool,
    ) -> Self {
        Self {
            counts: vec![[0; 3]; about.scenarios.len()],
            losses: vec![LossSums::default(); about.scenarios.len() * usize::from(has_losses)],
            keeps_latest: entry.is_submitted,
            columns: vec![0.0; about.columns.len()],
            extremes: Extremes::new(about.goal.sign(), failed_as),
            was_launched: entry.problem.is_none(),
            has_played: false,
            latest: BTreeMap::new(),
            counted: 0,
            value: 0.0,
            seconds: 0.0,
            failures: Vec::new(),
            failure_groups: Vec::new(),
        }
    }

    pub fn add(&mut self, job: &Job, weight: f64, outcome: &Outcome) {
        let [dives, failed, _] = &mut self.counts[job.scenario];
        *dives += 1;
        self.seconds += outcome.seconds.unwrap_or(0.0);
        if let Some(failure) = job.failure(outcome) {
            *failed += 1;
            failures::add(&mut self.failure_groups, &failure);
            if self.failures.len() < Failure::KEPT {
                self.failures.push(failure);
            }
        }

        self.has_played |= match outcome.failure_minute() {
            Some(minute) => minute > 0,
            // A failure that does not say when it came may have come at any time.
            None => outcome.failure.is_none() || self.was_launched,
        };

        if self.keeps_latest
            && weight > 0.0
            && let Some(value) = outcome.value
        {
            let dive = Dive::new(job.scenario, job.seed, value, weight);
            self.latest.insert(job.scenario, dive);
        }
    }

    /// Adds a dive, or what a failed one counts as, to the means.
    pub fn count(&mut self, value: f64, columns: &[f64]) {
        self.counted += 1;
        self.value += value / UNIT;
        for (sum, figure) in self.columns.iter_mut().zip(columns) {
            *sum += figure / UNIT;
        }
    }

    /// The entry's results, as yet without its places.
    pub fn standing(
        mut self,
        objective: &dyn Objective,
        about: &Description,
        entries: &[Candidate],
        index: usize,
        tally: &Tally,
    ) -> Standing {
        let with_command = |dive: Dive| dive.with_command(objective, about, &entries[index]);
        let extremes = self.extremes.finish();
        let mut home_files: Vec<HomeFile> = Vec::new();
        for FailureGroup {
            first,
            home_command,
            ..
        } in &mut self.failure_groups
        {
            let flat = about.resolve(&entries[index..=index], first.scenario);
            *home_command = objective.home_command(&flat[0], first.scenario, first.seed);
            for file in objective.home_files(&flat[0], first.scenario) {
                if home_files.iter().all(|known| known.name != file.name) {
                    home_files.push(file);
                }
            }
        }
        let mut losses = LossSums::total(&self.losses, about);
        (losses.by_item.iter_mut()).for_each(|it| it.dive = it.dive.take().map(with_command));
        let [dives, failure_count, demoting_failures] =
            [0, 1, 2].map(|kind| self.counts.iter().map(|it| it[kind]).sum::<u64>());
        let mean = |sum: &f64| sum / self.counted.max(1) as f64 * UNIT;
        let cut_off = about.columns.iter().position(|name| name == "cut_off");
        self.failure_groups
            .sort_by_key(|group| Reverse(group.count));
        Standing {
            candidate: entries[index].clone(),
            share: tally.share(index, None),
            by_scenario: (0..about.scenarios.len())
                .map(|scenario| tally.share(index, Some(scenario)))
                .collect(),
            floored_share: tally.floored_share(index),
            losses,
            audit: None,
            has_started: self.has_played || (dives == 0 && self.was_launched),
            home_files,
            latest: self.latest.into_values().collect(),
            demoting_failures,
            mean_rank: None,
            interquartile_mean: None,
            place: Place::default(),
            places: Vec::new(),
            dives,
            counted: self.counted,
            cut_off: cut_off.map_or(0, |column| (self.columns[column] * UNIT) as u64),
            mean_value: mean(&self.value),
            column_means: self.columns.iter().map(mean).collect(),
            failure_count,
            failures: self.failures,
            failure_groups: self.failure_groups,
            seconds_per_dive: self.seconds / dives.max(1) as f64,
            best: extremes.best.map(with_command),
            worst: extremes.worst.map(with_command),
            spare_dives: extremes.spares,
            counts: self.counts,
            index,
        }
    }
}
