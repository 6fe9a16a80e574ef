use std::collections::BTreeSet;
use std::sync::Arc;

use isnork_runs::{Facts, Job, Plan, Played, Rows, Run, RunOptions, Runner, SavedRun, entry_facts};
use serde::{Deserialize, Serialize};

use crate::rankings::{self, Duels};
use crate::record::Record;
use crate::statistics::Tally;
use crate::{Candidate, Dive, Error, FailedAs, Grading, Objective, RankBy, Standing, Standings};

/// What a tournament's folder stores of it.
#[derive(Serialize, Deserialize)]
struct Seeds {
    first_seed: u64,
}

impl Plan for Seeds {
    const NAME: &str = "tournament";
    const SIZE: &str = "the number of seeds";
    const PLAYS_ALL: bool = true;

    fn facts(&self, entries: &[Candidate]) -> Facts {
        let mut facts = entry_facts(entries);
        facts.insert(
            1,
            ("the first seed".to_owned(), self.first_seed.to_string()),
        );
        facts
    }
}

/// Plays every entry on every scenario and seed.
///
/// Given a folder, it writes `dives.csv` as it goes, and `summary.csv`, `rankings.csv` and
/// `pairs.csv` when it stops.
#[must_use]
pub struct Tournament<'a> {
    objective: &'a dyn Objective,
    entries: Arc<[Candidate]>,
    seeds: u64,
    first_seed: u64,
    options: RunOptions<'a>,
    report: Option<fn(&Standings) -> String>,
    failed_as: Option<FailedAs>,
    rank_by: Option<RankBy>,
    handouts: bool,
    keeps_replays: bool,
    has_rankings: bool,
}

impl<'a> Tournament<'a> {
    /// The most entries, each of which is ranked against every other.
    pub const MOST_ENTRIES: usize = 1_000;
    /// The most entries, or points of a scan, times scenarios.
    pub const MOST_CELLS: usize = 500_000;

    /// Refuses more than [`Self::MOST_ENTRIES`].
    pub fn check_entries(entries: usize) -> Result<(), Error> {
        match entries > Self::MOST_ENTRIES {
            true => Err(Error::Settings(format!(
                "there are {entries} entries, and the limit is {}; split them into several tournaments",
                Self::MOST_ENTRIES
            ))),
            false => Ok(()),
        }
    }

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
            failed_as: None,
            rank_by: None,
            handouts: false,
            keeps_replays: false,
            has_rankings: true,
        }
    }

    /// The tournament in a folder. Running it plays nothing, and writes its result files again.
    pub fn saved(saved: &'a SavedRun) -> Result<Self, Error> {
        let Some(Seeds { first_seed }) = saved.run.plan() else {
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

    /// Sets what a failed dive counts as. The run's folder remembers it.
    pub fn failed_as(self, failed_as: FailedAs) -> Self {
        Self {
            failed_as: Some(failed_as),
            ..self
        }
    }

    /// Sets what orders the entries. The run's folder remembers it.
    pub fn rank_by(self, rank_by: RankBy) -> Self {
        Self {
            rank_by: Some(rank_by),
            ..self
        }
    }

    /// Asks for [`Grading::handouts`]. The run's folder remembers it.
    pub fn handouts(self, handouts: bool) -> Self {
        Self { handouts, ..self }
    }

    /// Sets whether a finished run plays each entry's best and worst dive again, to keep the pages
    /// of [`Objective::record`] in its folder.
    pub fn keep_replays(self, keeps_replays: bool) -> Self {
        Self {
            keeps_replays,
            ..self
        }
    }

    /// Only puts the entries in order. Their places, mean ranks and duels cost time for every pair,
    /// which is wasted on the points of a [scan](crate::scan).
    pub fn without_rankings(self) -> Self {
        Self {
            has_rankings: false,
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
            failed_as,
            rank_by,
            handouts,
            keeps_replays,
            has_rankings,
        } = self;
        let run = Run::new(
            &Seeds { first_seed },
            seeds,
            entries.to_vec(),
            objective.describe(),
        );
        // What an earlier version stored still opens.
        if options.saved()?.is_none() {
            Self::check_entries(if has_rankings { entries.len() } else { 0 })?;
            let (count, scenarios) = (entries.len(), run.description.scenarios.len());
            if count * scenarios > Self::MOST_CELLS {
                return Err(Error::Settings(format!(
                    "{count} entries or points in each of {scenarios} scenarios are over the limit of {} in all; use fewer of either",
                    Self::MOST_CELLS
                )));
            }
        }
        let mut runner = Runner::start(objective, options, run)?;
        let grading = Grading::settle(&runner, failed_as, rank_by, handouts)?;
        let description = runner.description().clone();
        let (scenarios, sign) = (description.scenarios.len(), description.goal.sign());
        let mut rows = Rows::open(&runner, "dives.csv", &["strategy"], &[])?;
        let mut tally =
            Tally::with_shared_seeds(entries.len(), scenarios).within(description.bounds);
        let mut records = vec![Record::new(&description); entries.len()];
        let mut duels = Duels::new(if has_rankings { entries.len() } else { 0 });
        let mut merits = vec![None; entries.len()];
        let (mut trials, mut has_weight) = (0, vec![false; scenarios]);

        // Seed by seed, so that an unfinished run is balanced and more seeds only add rows.
        let jobs = (first_seed..=first_seed + (seeds - 1))
            .flat_map(|seed| (0..scenarios).map(move |scenario| (scenario, seed)))
            .map(|(scenario, seed)| Job::new(entries.clone(), scenario, seed));
        let played = runner.play(jobs, |job, trial| {
            trials += 1;
            has_weight[job.scenario] |= trial.weight > 0.0;
            let stand_in = grading.failed_as.stand_in(&trial, sign);
            for (index, outcome) in trial.outcomes.iter().enumerate() {
                merits[index] = None;
                if outcome.is_absent() {
                    continue;
                }
                let label = [entries[index].label.as_str()];
                rows.write(&label, (job.scenario, job.seed), trial.weight, outcome, [])?;
                records[index].add(job, trial.weight, outcome, sign);
                let counted = stand_in
                    .as_ref()
                    .filter(|_| outcome.value.is_none())
                    .unwrap_or(outcome);
                if let Some(value) = counted.value {
                    records[index].count(value, &counted.columns);
                    let round = job.seed - first_seed;
                    tally.add(round, job.scenario, index, value, trial.weight);
                    merits[index] = Some(sign * value);
                } else if grading.failed_as == FailedAs::Last {
                    merits[index] = Some(f64::NEG_INFINITY);
                }
            }
            duels.add(&merits);
            Ok(())
        });
        let finished = has_ended(played)?;
        runner.save()?;
        rows.finish()?;

        let mut ranking = Vec::from_iter(records.into_iter().enumerate().map(|(index, record)| {
            record.standing(objective, &description, &entries, index, &tally)
        }));
        let finished = finished && has_ended(link_replays(&runner, &mut ranking, keeps_replays))?;
        let mut standings = Standings {
            description,
            seeds: trials / scenarios as u64,
            first_seed,
            finished,
            grading,
            entries: ranking,
            left_out: (0..scenarios)
                .filter(|&s| (s as u64) < trials && !has_weight[s])
                .collect(),
            parts: Vec::new(),
            decider: None,
            tally,
            duels,
        };
        if has_rankings {
            standings.rank();
            for (name, bytes) in rankings::tables(&standings)? {
                runner.write_file(name, &bytes)?;
            }
        } else {
            standings.sort();
        }
        runner.write_file("summary.csv", &standings.summary()?)?;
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
        if matches!(self.failed_as, Some(FailedAs::Value(value)) if !value.is_finite()) {
            return refuse("a failed dive must count as a finite value");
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

/// False for an interrupt, which is no error.
fn has_ended(step: Result<(), Error>) -> Result<bool, Error> {
    match step {
        Err(Error::Interrupted) => Ok(false),
        other => other.map(|()| true),
    }
}

/// Gives each entry's best and worst dive the page that the folder has, after making those that it
/// lacks if that is wanted.
fn link_replays(runner: &Runner, entries: &mut [Standing], makes_them: bool) -> Result<(), Error> {
    fn played<'a>(candidate: &'a Candidate, dive: &Dive) -> Played<'a> {
        let Dive {
            scenario,
            seed,
            value,
            ..
        } = *dive;
        Played {
            candidate,
            scenario,
            seed,
            value,
        }
    }
    if makes_them {
        let mut dives = Vec::new();
        for Standing {
            candidate,
            best,
            worst,
            ..
        } in &*entries
        {
            let both = best.iter().chain(worst.iter().filter(|_| worst != best));
            dives.extend(both.map(|dive| played(candidate, dive)));
        }
        runner.keep_replays(&dives)?;
    }
    for Standing {
        candidate,
        best,
        worst,
        ..
    } in entries
    {
        for dive in best.iter_mut().chain(worst) {
            dive.replay = runner.replay(played(candidate, dive));
        }
    }
    Ok(())
}
