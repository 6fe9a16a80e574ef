//! What is kept about one entry as its dives come in, apart from its shares.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use isnork_runs::Job;

use crate::failures::{self, FailureGroup};
use crate::losses::LossSums;
use crate::statistics::{Tally, UNIT};
use crate::{Candidate, Description, Dive, Failure, Objective, Outcome, Place, Standing};

#[derive(Clone, Default)]
pub(crate) struct Record {
    /// See [`Standing::counts`].
    pub counts: Vec<[u64; 3]>,
    /// By scenario, unless they are not wanted.
    pub losses: Vec<LossSums>,
    latest: BTreeMap<usize, Dive>,
    keeps_latest: bool,
    counted: u64,
    /// Sums, in [`UNIT`].
    value: f64,
    columns: Vec<f64>,
    seconds: f64,
    failures: Vec<Failure>,
    failure_groups: Vec<FailureGroup>,
    best: Option<Dive>,
    worst: Option<Dive>,
}

impl Record {
    pub fn new(about: &Description, entry: &Candidate, has_losses: bool) -> Self {
        Self {
            counts: vec![[0; 3]; about.scenarios.len()],
            losses: vec![LossSums::default(); about.scenarios.len() * usize::from(has_losses)],
            keeps_latest: entry.is_submitted,
            columns: vec![0.0; about.columns.len()],
            ..Self::default()
        }
    }

    pub fn add(&mut self, job: &Job, weight: f64, outcome: &Outcome, sign: f64) {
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
        let Some(value) = outcome.value.filter(|_| weight > 0.0) else {
            return;
        };
        let dive = || Dive::new(job.scenario, job.seed, value, weight);
        for (extreme, sign) in [(&mut self.best, sign), (&mut self.worst, -sign)] {
            let is_beyond = |old: &Dive| sign * value / weight > sign * old.value / old.weight;
            if extreme.as_ref().is_none_or(is_beyond) {
                *extreme = Some(dive());
            }
        }
        self.latest
            .extend(self.keeps_latest.then(|| (job.scenario, dive())));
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
        for FailureGroup {
            first,
            home_command,
            ..
        } in &mut self.failure_groups
        {
            let flat = about.resolve(&entries[index..=index], first.scenario);
            *home_command = objective.home_command(&flat[0], first.scenario, first.seed);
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
            best: self.best.map(with_command),
            worst: self.worst.map(with_command),
            counts: self.counts,
            index,
        }
    }
}
