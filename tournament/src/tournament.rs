use std::collections::BTreeSet;
use std::sync::Arc;

use isnork_runs::{Job, Kind, Rows, Run, RunOptions, Runner, SavedRun};

use crate::statistics::Tally;
use crate::{
    Candidate, Description, Dive, Error, Failure, Objective, Outcome, Standing, Standings,
};

/// Plays every entry on every scenario and seed.
///
/// Given a folder, it writes `dives.csv` as it goes and `summary.csv` when it stops.
#[must_use]
pub struct Tournament<'a> {
    objective: &'a dyn Objective,
    entries: Arc<[Candidate]>,
    seeds: u64,
    first_seed: u64,
    options: RunOptions<'a>,
    report: Option<fn(&Standings) -> String>,
}

impl<'a> Tournament<'a> {
    /// A tournament on the seeds 1 to 100.
    pub fn new(objective: &'a dyn Objective, entries: impl IntoIterator<Item = Candidate>) -> Self {
        let entries = entries.into_iter().collect();
        Self {
            objective,
            entries,
            seeds: 100,
            first_seed: 1,
            options: RunOptions::new(),
            report: None,
        }
    }

    /// The tournament in a folder. Running it plays nothing, and writes its result files again.
    pub fn saved(saved: &'a SavedRun) -> Result<Self, Error> {
        let Kind::Tournament { first_seed, .. } = saved.run.kind else {
            return Err(Error::Settings("the run is no tournament".to_owned()));
        };
        Ok(Self::new(saved, saved.run.candidates.clone())
            .seeds(saved.run.size)
            .first_seed(first_seed)
            .options(saved.options()?))
    }

    /// Sets the number of seeds for each scenario.
    pub fn seeds(self, seeds: u64) -> Self {
        Self { seeds, ..self }
    }

    /// Sets the first seed; the rest follow it.
    pub fn first_seed(self, first_seed: u64) -> Self {
        Self { first_seed, ..self }
    }

    /// Sets where the run is played and saved.
    pub fn options(self, options: RunOptions<'a>) -> Self {
        Self { options, ..self }
    }

    /// Also writes `report.html`, with this function, when the run stops.
    pub fn report(self, page: fn(&Standings) -> String) -> Self {
        Self {
            report: Some(page),
            ..self
        }
    }

    /// Plays the tournament, or as much of it as comes before the stop flag is raised.
    pub fn run(self) -> Result<Standings, Error> {
        self.check()?;
        let Self {
            objective,
            entries,
            seeds,
            first_seed,
            options,
            report,
        } = self;
        let run = Run::new(
            Kind::tournament(first_seed),
            seeds,
            entries.to_vec(),
            objective.describe(),
        );
        let mut runner = Runner::start(objective, options, run)?;
        let description = runner.description().clone();
        let (scenarios, sign) = (description.scenarios.len(), description.goal.sign());
        let mut rows = Rows::open(&runner, "dives.csv", &["strategy"], &[])?;
        let mut tally =
            Tally::with_shared_seeds(entries.len(), scenarios).within(description.bounds);
        let mut records = vec![Record::new(description.columns.len()); entries.len()];
        let (mut trials, mut has_weight) = (0, vec![false; scenarios]);

        // Seed by seed, so that an unfinished run is balanced and more seeds only add rows.
        let jobs = (first_seed..=first_seed + (seeds - 1))
            .flat_map(|seed| (0..scenarios).map(move |scenario| (scenario, seed)))
            .map(|(scenario, seed)| Job::new(entries.clone(), scenario, seed));
        let played = runner.play(jobs, |job, trial| {
            trials += 1;
            has_weight[job.scenario] |= trial.weight > 0.0;
            for (index, outcome) in trial.outcomes.iter().enumerate() {
                if outcome.is_absent() {
                    continue;
                }
                let failure = job.failure(outcome);
                let label = [entries[index].label.as_str()];
                rows.write(&label, job, trial.weight, outcome, [])?;
                records[index].add(job, trial.weight, outcome, failure, sign);
                if let Some(value) = outcome.value {
                    tally.add(
                        job.seed - first_seed,
                        job.scenario,
                        index,
                        value,
                        trial.weight,
                    );
                }
            }
            Ok(())
        });
        let finished = match played {
            Ok(()) => true,
            Err(Error::Interrupted) => false,
            Err(error) => return Err(error),
        };
        runner.save()?;
        rows.finish()?;

        let mut ranking: Vec<Standing> = (records.into_iter().enumerate())
            .map(|(index, record)| {
                record.standing(objective, &description, &entries, index, &tally)
            })
            .collect();
        ranking.sort_by(|a, b| {
            let failing = |e: &Standing| e.failure_count as f64 / e.dives.max(1) as f64;
            let merit = |e: &Standing| e.share.map_or(f64::NEG_INFINITY, |share| sign * share.mean);
            failing(a)
                .total_cmp(&failing(b))
                .then(merit(b).total_cmp(&merit(a)))
        });
        let standings = Standings {
            description,
            seeds: trials / scenarios as u64,
            first_seed,
            finished,
            entries: ranking,
            left_out: (0..scenarios)
                .filter(|&s| (s as u64) < trials && !has_weight[s])
                .collect(),
            tally,
        };
        let summary = standings
            .to_csv()
            .map_err(|error| Error::Settings(error.to_string()))?;
        runner.write_file("summary.csv", &summary)?;
        if let Some(page) = report {
            runner.write_report(|| page(&standings))?;
        }
        Ok(standings)
    }

    fn check(&self) -> Result<(), Error> {
        let refuse = |problem: &str| Err(Error::Settings(problem.to_owned()));
        if self.entries.is_empty() {
            return refuse("a tournament needs at least one entry");
        }
        if self.seeds == 0 {
            return refuse("a tournament needs at least one seed");
        }
        if self.first_seed.checked_add(self.seeds - 1).is_none() {
            return refuse("the last seed would not fit in 64 bits; choose a lower first seed");
        }
        let mut labels = BTreeSet::new();
        if let Some(twin) = self
            .entries
            .iter()
            .find(|entry| !labels.insert(&entry.label))
        {
            return refuse(&format!(
                "two entries are called `{}`; label them apart",
                twin.label
            ));
        }
        Ok(())
    }
}

/// What is kept about one entry, apart from its shares.
#[derive(Clone, Default)]
struct Record {
    dives: u64,
    value: f64,
    columns: Vec<f64>,
    seconds: f64,
    failure_count: u64,
    failures: Vec<Failure>,
    best: Option<Dive>,
    worst: Option<Dive>,
}

impl Record {
    fn new(columns: usize) -> Self {
        Self {
            columns: vec![0.0; columns],
            ..Self::default()
        }
    }

    fn add(
        &mut self,
        job: &Job,
        weight: f64,
        outcome: &Outcome,
        failure: Option<Failure>,
        sign: f64,
    ) {
        self.dives += 1;
        self.seconds += outcome.seconds.unwrap_or(0.0);
        let Some(value) = outcome.value else {
            self.failure_count += 1;
            self.failures
                .extend(failure.filter(|_| self.failures.len() < Failure::KEPT));
            return;
        };
        self.value += value;
        for (sum, figure) in self.columns.iter_mut().zip(&outcome.columns) {
            *sum += figure;
        }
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
                });
            }
        }
    }

    fn standing(
        self,
        objective: &dyn Objective,
        about: &Description,
        entries: &[Candidate],
        index: usize,
        tally: &Tally,
    ) -> Standing {
        let candidate = entries[index].clone();
        let with_command = |dive: Dive| {
            let flat = about.resolve(&entries[index..=index], dive.scenario);
            Dive {
                command: objective.command(&flat[0], dive.scenario, dive.seed),
                ..dive
            }
        };
        let scored = (self.dives - self.failure_count).max(1) as f64;
        Standing {
            share: tally.share(index, None),
            by_scenario: (0..about.scenarios.len())
                .map(|scenario| tally.share(index, Some(scenario)))
                .collect(),
            dives: self.dives,
            mean_value: self.value / scored,
            column_means: self.columns.iter().map(|sum| sum / scored).collect(),
            failure_count: self.failure_count,
            failures: self.failures,
            seconds_per_dive: self.seconds / self.dives.max(1) as f64,
            best: self.best.map(with_command),
            worst: self.worst.map(with_command),
            candidate,
            index,
        }
    }
}
