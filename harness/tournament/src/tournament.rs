use std::collections::BTreeSet;
use std::sync::Arc;

use isnork_runs::{Run, RunOptions, Runner, SavedRun};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::comparison::{self, Comparison, Stopping};
use crate::scoreboard::{Scoreboard, link_replays, write_losses};
use crate::seeds::{Dealing, Secret, Seeds};
use crate::{
    Candidate, Error, FailedAs, Grading, Objective, RankBy, Standing, Standings, audit, rankings,
};

/// Plays every entry on every scenario and seed.
///
/// Given a folder, it writes `dives.csv` as it goes, and `summary.csv`, `rankings.csv`,
/// `pairs.csv` and `losses.csv` when it stops.
#[must_use]
pub struct Tournament<'a> {
    objective: &'a dyn Objective,
    entries: Arc<[Candidate]>,
    seeds: u64,
    plan: Seeds,
    most_scenarios: usize,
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
            plan: Seeds {
                first_seed: 1,
                secret: None,
                dealing: Dealing::Rounds,
            },
            most_scenarios: usize::MAX,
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
        let Some(Seeds {
            first_seed, secret, ..
        }) = saved.run.plan()
        else {
            return Err(Error::Settings("the run is no tournament".to_owned()));
        };
        Ok(Self::new(saved, saved.run.candidates.clone())
            .seeds(saved.run.size)
            .first_seed(first_seed)
            .secret(secret)
            .options(saved.options()?))
    }

    /// Sets the number of seeds for each scenario.
    pub fn seeds(self, seeds: u64) -> Self {
        Self { seeds, ..self }
    }

    /// Sets the first seed; the rest follow it.
    pub fn first_seed(mut self, first_seed: u64) -> Self {
        self.plan.first_seed = first_seed;
        self
    }

    /// Draws the seeds from a secret instead, if there is one.
    pub fn secret(mut self, secret: Option<Secret>) -> Self {
        self.plan.secret = secret;
        self
    }

    /// Plays only a sample of this many scenarios, in a run that has no folder.
    pub fn sample(self, most_scenarios: usize) -> Self {
        Self {
            most_scenarios,
            ..self
        }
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

    /// Sets whether a finished run plays each entry's [notable dives](Standing::notable_dives) again, to keep the pages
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
    pub fn run(mut self) -> Result<Standings, Error> {
        let mut board = self.start()?;
        // A scan is not ordered by the floored share, but its `summary.csv` has that column too.
        let narrows_leads = self.has_rankings && board.grading.rank_by != RankBy::Mean;
        board.tally = board.tally.above(board.about.floor, narrows_leads);
        if self.most_scenarios < board.scenarios.len() {
            board.scenarios.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
            board.scenarios.truncate(self.most_scenarios);
        }
        let trials = self.seeds.saturating_mul(board.scenarios.len() as u64);
        board.play_until(trials, |_, _, _| ())?;
        let (runner, mut standings) = board.finish()?;
        if standings.finished {
            let dives = standings
                .entries
                .iter_mut()
                .flat_map(Standing::notable_dives_mut);
            standings.finished = link_replays(&runner, dives.collect(), self.keeps_replays)?;
        }
        if self.has_rankings {
            if standings.finished {
                audit::settle(&runner, self.objective, &mut standings.entries)?;
            }
            standings.rank();
            for (name, bytes) in rankings::tables(&standings)? {
                runner.write_file(name, &bytes)?;
            }
            write_losses(&runner, &standings)?;
        } else {
            standings.sort();
        }
        runner.write_file("summary.csv", &standings.summary()?)?;
        if let Some(page) = self.report {
            runner.write_report(|| page(&standings))?;
        }
        Ok(standings)
    }

    /// Plays two entries, the old and the new, until it is clear how they compare. Each trial has a
    /// seed of its own, and [`Self::seeds`] is the most trials for each scenario. A folder gets
    /// `dives.csv`, `losses.csv` and `summary.json`.
    pub fn compare(mut self, stopping: Stopping) -> Result<Comparison, Error> {
        if self.entries.len() != 2 {
            return Err(Error::Settings("a comparison takes two entries".to_owned()));
        }
        let is_valid = |margin: f64| margin.is_finite() && margin >= 0.0;
        if !stopping.margin.is_none_or(is_valid) {
            return Err(Error::Settings("the margin must be 0 or more".to_owned()));
        }
        // The journal holds no seeds, so a stored run must go on dealing them as it began.
        let stored = self.options.saved()?.and_then(|run| run.plan::<Seeds>());
        self.plan.dealing = stored.map_or(Dealing::Shuffled, |seeds| seeds.dealing);
        comparison::run(self.start()?, self.seeds, stopping, self.keeps_replays)
    }

    fn start(&mut self) -> Result<Scoreboard<'a>, Error> {
        self.check()?;
        let (options, entries) = (std::mem::take(&mut self.options), self.entries.clone());
        let run = Run::new(
            &self.plan,
            self.seeds,
            entries.to_vec(),
            self.objective.describe(),
        );
        // What an earlier version stored still opens.
        let had_floor = options.saved()?.map(|it| it.description.floor.is_some());
        let is_former = had_floor == Some(false) && run.description.floor.is_some();
        if had_floor.is_none() {
            Self::check_entries(if self.has_rankings { entries.len() } else { 0 })?;
            let (count, scenarios) = (entries.len(), run.description.scenarios.len());
            if count * scenarios > Self::MOST_CELLS {
                return Err(Error::Settings(format!(
                    "{count} entries or points in each of {scenarios} scenarios are over the limit of {} in all; use fewer of either",
                    Self::MOST_CELLS
                )));
            }
        }
        let runner = Runner::start(self.objective, options, run)?;
        let usual = if is_former {
            Grading::FORMER
        } else {
            Grading::default()
        };
        let grading = usual.settle(&runner, self.failed_as, self.rank_by, self.handouts)?;
        Scoreboard::new(
            runner,
            self.objective,
            entries,
            (self.plan, grading),
            self.has_rankings,
        )
    }

    fn check(&self) -> Result<(), Error> {
        let refuse = |problem: &str| Err(Error::Settings(problem.to_owned()));
        if self.entries.is_empty() {
            return refuse("a tournament needs at least one entry");
        }
        if self.seeds == 0 {
            return refuse("a tournament needs at least one seed");
        }
        if self.plan.first_seed.checked_add(self.seeds - 1).is_none() {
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
