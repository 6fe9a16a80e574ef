//! The builder that sets up a tournament, checks its settings, runs it and writes its result files.

use std::collections::BTreeSet;
use std::sync::Arc;

use isnork_runs::{Run, RunOptions, Runner, SavedRun};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::comparison::{self, Comparison, Stopping};
use crate::grading::GradingChoices;
use crate::record::Detail;
use crate::scoreboard::{Scoreboard, link_replays, write_losses};
use crate::seeds::{Schedule, Secret, Seeds};
use crate::{
    Candidate, Error, FailedAs, Objective, RankBy, Standing, Standings, audit, grades, migration,
    rankings, summary,
};

/// A tournament, which plays every entry on every scenario and seed.
///
/// If its [options](Self::options) name a folder, the tournament writes `dives.csv` there as it
/// plays. It writes `summary.csv`, `rankings.csv`, `pairs.csv` and `losses.csv` when it stops,
/// and also `grades.csv` if an entry is [submitted](Candidate::is_submitted).
#[must_use]
pub struct Tournament<'a> {
    objective: &'a dyn Objective,
    entries: Arc<[Candidate]>,
    /// The number of seeds for each scenario.
    seed_count: u64,
    seeds: Seeds,
    /// The number of scenarios above which only a [sample](Self::sample) is played.
    most_scenarios: usize,
    options: RunOptions<'a>,
    /// The function that renders `report.html`.
    report: Option<fn(&Standings) -> String>,
    grading: GradingChoices,
    keeps_replays: bool,
    detail: Detail,
}

impl<'a> Tournament<'a> {
    /// The largest number of entries that a tournament ranks. There is a limit because every entry
    /// is compared with every other.
    pub const MOST_ENTRIES: usize = 1_000;
    /// The limit on the number of entries times the number of scenarios. Each point of a scan counts
    /// as an entry.
    pub const MOST_CELLS: usize = 500_000;

    /// Returns an error if this number of entries exceeds [`Self::MOST_ENTRIES`].
    pub fn check_entries(entries: usize) -> Result<(), Error> {
        if entries > Self::MOST_ENTRIES {
            return Err(Error::Settings(format!(
                "there are {entries} entries, and the limit is {}; split them into several tournaments",
                Self::MOST_ENTRIES
            )));
        }
        Ok(())
    }

    /// Returns a tournament of these entries, on the seeds 1 to 100 and without a folder.
    pub fn new(objective: &'a dyn Objective, entries: impl IntoIterator<Item = Candidate>) -> Self {
        Self {
            objective,
            entries: entries.into_iter().collect(),
            seed_count: 100,
            seeds: Seeds {
                first_seed: 1,
                secret: None,
                schedule: Schedule::Rounds,
            },
            most_scenarios: usize::MAX,
            options: RunOptions::new(),
            report: None,
            grading: GradingChoices::default(),
            keeps_replays: false,
            detail: Detail::Full,
        }
    }

    /// Returns the tournament that a folder holds. Running it plays no dives: it reads the stored
    /// results, and writes the result files again.
    pub fn saved(saved: &'a SavedRun) -> Result<Self, Error> {
        let Some(seeds) = saved.run.plan::<Seeds>() else {
            return Err(Error::Settings("the run is no tournament".to_owned()));
        };
        Ok(Self::new(saved, saved.run.candidates.clone())
            .seeds(saved.run.size)
            .first_seed(seeds.first_seed)
            .secret(seeds.secret)
            .options(saved.options()?))
    }

    /// Sets the number of seeds for each scenario.
    pub fn seeds(mut self, seeds: u64) -> Self {
        self.seed_count = seeds;
        self
    }

    /// Sets the first seed. The other seeds are the numbers that follow it.
    pub fn first_seed(mut self, first_seed: u64) -> Self {
        self.seeds.first_seed = first_seed;
        self
    }

    /// Sets a secret from which the seeds are drawn. With `None`, they count up from the first seed.
    pub fn secret(mut self, secret: Option<Secret>) -> Self {
        self.seeds.secret = secret;
        self
    }

    /// Limits the tournament to a random sample of this many scenarios, which is the same sample
    /// every time. Use this only in a run that has no folder.
    pub fn sample(mut self, most_scenarios: usize) -> Self {
        self.most_scenarios = most_scenarios;
        self
    }

    /// Sets where the run is played and saved.
    pub fn options(mut self, options: RunOptions<'a>) -> Self {
        self.options = options;
        self
    }

    /// Makes the run write `report.html` when it stops. `page` renders the standings as HTML.
    pub fn report(mut self, page: fn(&Standings) -> String) -> Self {
        self.report = Some(page);
        self
    }

    /// Sets what a failed dive counts as. The run's folder stores the choice.
    pub fn failed_as(mut self, failed_as: FailedAs) -> Self {
        self.grading.failed_as = Some(failed_as);
        self
    }

    /// Sets the figure by which the entries are ranked. The run's folder stores the choice.
    pub fn rank_by(mut self, rank_by: RankBy) -> Self {
        self.grading.rank_by = Some(rank_by);
        self
    }

    /// Asks for a [handout](crate::Grading::handouts) for each entry. The run's folder stores the
    /// request, and passing `false` later does not withdraw it.
    pub fn handouts(mut self, handouts: bool) -> Self {
        self.grading.handouts = handouts;
        self
    }

    /// Sets whether a finished run keeps replays in its folder. To make them, the run plays each
    /// entry's [notable dives](Standing::notable_dives) again with [`Objective::record`].
    pub fn keep_replays(mut self, keeps_replays: bool) -> Self {
        self.keeps_replays = keeps_replays;
        self
    }

    /// Makes the run sort the entries, but skip their ranks, the win counts between pairs of
    /// entries, and the causes of lost points.
    ///
    /// Ranking takes time for every pair of entries, which is wasted on the many points of a
    /// [scan](crate::scan).
    pub fn without_rankings(mut self) -> Self {
        self.detail = Detail::SharesOnly;
        self
    }

    /// Plays the tournament, and returns its results. If the options' stop flag is raised, the run
    /// ends early and returns the results so far.
    pub fn run(mut self) -> Result<Standings, Error> {
        let mut board = self.start()?;
        self.apply_floor(&mut board);
        if self.most_scenarios < board.scenarios.len() {
            board.scenarios.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
            board.scenarios.truncate(self.most_scenarios);
        }

        let trials = self.seed_count.saturating_mul(board.scenarios.len() as u64);
        board.play_until(trials, |_, _, _| ())?;
        let (runner, mut standings) = board.finish()?;
        if standings.finished {
            let entries = standings.entries.iter_mut();
            let dives = entries.flat_map(Standing::dives_to_replay).collect();
            standings.finished = link_replays(&runner, dives, self.keeps_replays)?;
        }

        match self.detail {
            Detail::Full => self.rank_and_write_tables(&runner, &mut standings)?,
            Detail::SharesOnly => standings.sort(),
        }
        runner.write_file("summary.csv", &summary::table(&standings)?)?;
        if let Some(page) = self.report {
            runner.write_report(|| page(&standings))?;
        }
        Ok(standings)
    }

    /// Plays two entries, the old and then the new, until it is clear how they compare.
    ///
    /// Each trial has a seed of its own, and [`Self::seeds`] sets the most trials for each scenario.
    /// If the run has a folder, it writes `dives.csv`, `losses.csv` and `summary.json` there.
    pub fn compare(mut self, stopping: Stopping) -> Result<Comparison, Error> {
        if self.entries.len() != 2 {
            return Err(Error::Settings("a comparison takes two entries".to_owned()));
        }
        let is_valid = |margin: f64| margin.is_finite() && margin >= 0.0;
        if !stopping.margin.is_none_or(is_valid) {
            return Err(Error::Settings("the margin must be 0 or more".to_owned()));
        }

        let stored = self.options.saved()?;
        self.seeds.schedule =
            migration::stored_schedule(stored.as_ref()).unwrap_or(Schedule::Shuffled);
        comparison::run(self.start()?, self.seed_count, stopping, self.keeps_replays)
    }

    /// Checks the settings, opens or creates the run, and returns its empty scoreboard.
    fn start(&mut self) -> Result<Scoreboard<'a>, Error> {
        self.check_settings()?;
        let options = std::mem::take(&mut self.options);
        let run = Run::new(
            &self.seeds,
            self.seed_count,
            self.entries.to_vec(),
            self.objective.describe(),
        );

        // The limits apply only to a new run, so that a stored run of any size can be opened.
        let stored = options.saved()?;
        if stored.is_none() {
            self.check_size(run.description.scenarios.len())?;
        }
        let default_grading = migration::default_grading(stored.as_ref(), &run.description);

        let runner = Runner::start(self.objective, options, run)?;
        let grading = self.grading.resolve_and_store(&runner, default_grading)?;
        Scoreboard::new(
            runner,
            self.objective,
            self.entries.clone(),
            self.seeds,
            grading,
            self.detail,
        )
    }

    /// Gives the game's floor to the tally, if the game has a floor.
    fn apply_floor(&self, board: &mut Scoreboard) {
        let Some(floor) = board.about.floor else {
            return;
        };
        // `summary.csv` has the floored share even if the entries are not ranked by it.
        board.tally_mut().set_floor(floor);
        if self.detail == Detail::Full && board.grading.rank_by != RankBy::Mean {
            board.tally_mut().enable_winsorising();
        }
    }

    /// Audits and ranks the entries, and writes `rankings.csv`, `pairs.csv`, `grades.csv` and
    /// `losses.csv`.
    fn rank_and_write_tables(
        &self,
        runner: &Runner,
        standings: &mut Standings,
    ) -> Result<(), Error> {
        if standings.finished {
            audit::audit_entries(runner, self.objective, &mut standings.entries)?;
        }
        standings.rank();
        for (name, bytes) in rankings::tables(standings)? {
            runner.write_file(name, &bytes)?;
        }
        grades::write(runner, standings)?;
        write_losses(runner, standings)
    }

    /// Returns an error if the entries, the seeds or the grading make no sense.
    fn check_settings(&self) -> Result<(), Error> {
        let refuse = |problem: &str| Err(Error::Settings(problem.to_owned()));
        if self.entries.is_empty() {
            return refuse("a tournament needs at least one entry");
        }
        if self.seed_count == 0 {
            return refuse("a tournament needs at least one seed");
        }
        let last_seed = self.seeds.first_seed.checked_add(self.seed_count - 1);
        if last_seed.is_none() {
            return refuse("the last seed would not fit in 64 bits; choose a lower first seed");
        }
        if matches!(self.grading.failed_as, Some(FailedAs::Value(value)) if !value.is_finite()) {
            return refuse("a failed dive must count as a finite value");
        }

        let mut labels = BTreeSet::new();
        for Candidate { label, .. } in self.entries.iter() {
            if !labels.insert(label) {
                return refuse(&format!(
                    "two entries are called `{label}`; label them apart"
                ));
            }
        }
        Ok(())
    }

    /// Returns an error if the run would exceed [`Self::MOST_ENTRIES`] or [`Self::MOST_CELLS`].
    fn check_size(&self, scenarios: usize) -> Result<(), Error> {
        let entries = self.entries.len();
        if self.detail == Detail::Full {
            Self::check_entries(entries)?;
        }
        if entries * scenarios > Self::MOST_CELLS {
            return Err(Error::Settings(format!(
                "{entries} entries or points in each of {scenarios} scenarios are over the limit of {} in all; use fewer of either",
                Self::MOST_CELLS
            )));
        }
        Ok(())
    }
}
