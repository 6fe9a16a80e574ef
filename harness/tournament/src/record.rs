//! Accumulates one entry's counts, means, failures and notable dives as its results come in.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use isnork_runs::Job;

use crate::extremes::Extremes;
use crate::failures::{self, FailureGroup};
use crate::losses::LossSums;
use crate::standings::DiveCounts;
use crate::statistics::{SUM_SCALE, Tally};
use crate::{
    Candidate, Description, Dive, FailedAs, Failure, HomeFile, Objective, Outcome, Place, Standing,
};

/// How much a tournament records about its entries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// The tournament records everything that its rankings and reports need.
    Full,
    /// The tournament leaves out the causes of lost points, the win counts between pairs of
    /// entries, and the ranks. A scan needs none of them.
    SharesOnly,
}

/// The running results of one entry, apart from its shares, which the [`Tally`] keeps.
pub(crate) struct Record {
    /// The numbers of dives and failures in each scenario.
    pub counts: Vec<DiveCounts>,
    /// The losses in each scenario. The vector is empty if losses are not recorded.
    pub losses: Vec<LossSums>,
    pub extremes: Extremes,
    /// Whether the entry had no [problem](Candidate::problem) when this run began.
    was_launched: bool,
    /// Whether any of the entry's dives got past its first minute.
    has_played: bool,
    /// The last dive that the entry finished in each scenario, by the scenario's index.
    latest: BTreeMap<usize, Dive>,
    /// Whether to keep the entry's last finished dive of each scenario in `latest`. Those dives are
    /// needed only for the check for cheating, which only submitted entries get.
    keeps_latest: bool,
    /// The number of dives that count towards the means.
    counted: u64,
    /// The sum of the counted dives' values, divided by [`SUM_SCALE`].
    value_sum: f64,
    /// The sum of each of the game's extra columns, divided by [`SUM_SCALE`].
    column_sums: Vec<f64>,
    /// The time of all the entry's dives together.
    seconds: f64,
    longest_seconds: f64,
    failures: Vec<Failure>,
    failure_groups: Vec<FailureGroup>,
}

impl Record {
    pub fn new(
        about: &Description,
        entry: &Candidate,
        failed_as: FailedAs,
        detail: Detail,
    ) -> Self {
        let scenarios = about.scenarios.len();
        let losses = if detail == Detail::Full && !about.causes.is_empty() {
            vec![LossSums::default(); scenarios]
        } else {
            Vec::new()
        };
        Self {
            counts: vec![DiveCounts::default(); scenarios],
            losses,
            extremes: Extremes::new(about.goal.sign(), failed_as),
            was_launched: entry.problem.is_none(),
            has_played: false,
            latest: BTreeMap::new(),
            keeps_latest: entry.is_submitted,
            counted: 0,
            value_sum: 0.0,
            column_sums: vec![0.0; about.columns.len()],
            seconds: 0.0,
            longest_seconds: 0.0,
            failures: Vec::new(),
            failure_groups: Vec::new(),
        }
    }

    /// Records what happened in one dive, whether or not the dive counts towards the means.
    pub fn add(&mut self, job: &Job, weight: f64, outcome: &Outcome) {
        let counts = &mut self.counts[job.scenario];
        counts.dives += 1;
        let seconds = outcome.seconds.unwrap_or(0.0);
        self.seconds += seconds;
        self.longest_seconds = self.longest_seconds.max(seconds);
        if let Some(failure) = job.failure(outcome) {
            counts.failures += 1;
            failures::add(&mut self.failure_groups, &failure);
            if self.failures.len() < Failure::KEPT {
                self.failures.push(failure);
            }
        }

        self.has_played |= match outcome.failure_minute() {
            Some(minute) => minute > 0,
            // A failure that names no minute may have come at any time, if the entry was launched.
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

    /// Adds a dive's figures to the means. For a failed dive, pass the figures that it counts as.
    pub fn add_to_means(&mut self, value: f64, columns: &[f64]) {
        self.counted += 1;
        self.value_sum += value / SUM_SCALE;
        for (sum, figure) in self.column_sums.iter_mut().zip(columns) {
            *sum += figure / SUM_SCALE;
        }
    }

    /// Returns the results of `entry`, which has this `index` in the tally. The ranks and the
    /// audit's finding are left empty, to be filled in later.
    pub fn into_standing(
        mut self,
        objective: &dyn Objective,
        about: &Description,
        entry: &Candidate,
        index: usize,
        tally: &Tally,
    ) -> Standing {
        let with_command = |dive: Dive| dive.with_command(objective, about, entry);

        let home_files = self.add_home_commands(objective, about, entry);
        self.failure_groups
            .sort_by_key(|group| Reverse(group.count));

        let mut losses = LossSums::total(&self.losses, about);
        for loss in &mut losses.by_item {
            loss.dive = loss.dive.take().map(with_command);
        }

        let extremes = self.extremes.finish();
        let totals = DiveCounts::total(self.counts.iter().copied());
        let mean = |sum: f64| sum / self.counted.max(1) as f64 * SUM_SCALE;
        // The game's `cut_off` column is 1 for a dive that was cut off, so its sum counts them.
        let cut_off = match about.columns.iter().position(|name| name == "cut_off") {
            Some(column) => (self.column_sums[column] * SUM_SCALE) as u64,
            None => 0,
        };

        Standing {
            candidate: entry.clone(),
            share: tally.share(index, None),
            by_scenario: (0..about.scenarios.len())
                .map(|scenario| tally.share(index, Some(scenario)))
                .collect(),
            floored_share: tally.floored_share(index),
            losses,
            audit: None,
            has_started: self.has_played || (totals.dives == 0 && self.was_launched),
            home_files,
            latest: self.latest.into_values().collect(),
            demoting_failures: totals.demoting_failures,
            mean_rank: None,
            interquartile_mean: None,
            place: Place::default(),
            places: Vec::new(),
            dives: totals.dives,
            counted: self.counted,
            cut_off,
            mean_value: mean(self.value_sum),
            column_means: self.column_sums.iter().copied().map(mean).collect(),
            failure_count: totals.failures,
            failures: self.failures,
            failure_groups: self.failure_groups,
            seconds_per_dive: self.seconds / totals.dives.max(1) as f64,
            longest_seconds: self.longest_seconds,
            best: extremes.best.map(with_command),
            worst: extremes.worst.map(with_command),
            spare_dives: extremes.spares,
            counts: self.counts,
            index,
        }
    }

    /// Gives each group of failures the command with which the entry's authors can repeat it. Returns
    /// the files that those commands need, without duplicates.
    fn add_home_commands(
        &mut self,
        objective: &dyn Objective,
        about: &Description,
        entry: &Candidate,
    ) -> Vec<HomeFile> {
        let mut files: Vec<HomeFile> = Vec::new();
        for group in &mut self.failure_groups {
            let Failure { scenario, seed, .. } = group.first;
            let resolved = about.resolve(std::slice::from_ref(entry), scenario);
            group.home_command = objective.home_command(&resolved[0], scenario, seed);
            for file in objective.home_files(&resolved[0], scenario) {
                if files.iter().all(|known| known.name != file.name) {
                    files.push(file);
                }
            }
        }
        files
    }
}
