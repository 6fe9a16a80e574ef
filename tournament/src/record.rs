//! What is kept about one entry as its dives come in, apart from its shares.

use std::cmp::Reverse;

use isnork_runs::Job;

use crate::failures::{self, FailureGroup};
use crate::statistics::{Tally, UNIT};
use crate::{Candidate, Description, Dive, Failure, Objective, Outcome, Place, Standing};

#[derive(Clone, Default)]
pub(crate) struct Record {
    /// For each scenario, the number of dives and of failures.
    counts: Vec<[u64; 2]>,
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
    pub fn new(about: &Description) -> Self {
        Self {
            counts: vec![[0; 2]; about.scenarios.len()],
            columns: vec![0.0; about.columns.len()],
            ..Self::default()
        }
    }

    pub fn add(&mut self, job: &Job, weight: f64, outcome: &Outcome, sign: f64) {
        let [dives, failed] = &mut self.counts[job.scenario];
        *dives += 1;
        self.seconds += outcome.seconds.unwrap_or(0.0);
        if let Some(failure) = job.failure(outcome) {
            *failed += 1;
            failures::add(&mut self.failure_groups, &failure);
            if self.failures.len() < Failure::KEPT {
                self.failures.push(failure);
            }
        }
        let Some(value) = outcome.value else { return };
        for (extreme, sign) in [(&mut self.best, sign), (&mut self.worst, -sign)] {
            let is_beyond = |old: &Dive| sign * value / weight > sign * old.value / old.weight;
            if weight > 0.0 && extreme.as_ref().is_none_or(is_beyond) {
                let (scenario, seed) = (job.scenario, job.seed);
                *extreme = Some(Dive {
                    scenario,
                    seed,
                    value,
                    weight,
                    command: String::new(),
                    replay: None,
                });
            }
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
        let with_command = |dive: Dive| {
            let flat = about.resolve(&entries[index..=index], dive.scenario);
            Dive {
                command: objective.command(&flat[0], dive.scenario, dive.seed),
                ..dive
            }
        };
        let [dives, failure_count] =
            [0, 1].map(|kind| self.counts.iter().map(|it| it[kind]).sum::<u64>());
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
