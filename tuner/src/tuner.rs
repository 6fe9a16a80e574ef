use std::time::Duration;

use isnork_runs::{Kind, Run, Runner, Search};
use isnork_tournament::{Candidate, Objective, RunOptions};

use crate::budget::{self, Budget, Clock, Split};
use crate::cube::Cube;
use crate::landscape::Landscape;
use crate::search::Watchers;
use crate::session::Session;
use crate::solvers::model::ModelSearch;
use crate::{AskAndTell, Error, Region, Solver, Tuning, Validation, files, phases};

/// The most parameters that a run searches.
const MOST_SEARCHED: usize = 1_000;

/// Searches for better values than a candidate's, and tests what it finds.
///
/// Given a folder, it writes `trials.csv` as it goes, `provisional.toml` at each validation, and
/// `best.toml`, `curves.csv` and `summary.json` at the end.
#[must_use]
pub struct Tuner<'a> {
    objective: &'a dyn Objective,
    start: Candidate,
    region: Region,
    budget: u64,
    time: Option<Duration>,
    adapts: bool,
    seed: u64,
    solver: Solver,
    custom_solver: Option<Box<dyn AskAndTell + 'a>>,
    options: RunOptions<'a>,
    watchers: Watchers<'a>,
    report: Option<fn(&Tuning) -> String>,
}

impl<'a> Tuner<'a> {
    /// A run of 10,000 dives over all of the candidate's parameters, with the default solver.
    pub fn new(objective: &'a dyn Objective, start: Candidate) -> Self {
        Self {
            objective,
            start,
            region: Region::all(),
            budget: 10_000,
            time: None,
            adapts: false,
            seed: 1,
            solver: Solver::default(),
            custom_solver: None,
            options: RunOptions::new(),
            watchers: Watchers {
                on_validation: Box::new(|_| {}),
                on_budget: Box::new(|_| {}),
                clock: None,
            },
            report: None,
        }
    }

    /// Sets the most dives to play, over all phases.
    pub fn budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Runs for about this long, in place of a budget. Part-way through, the pace so far fixes
    /// [`Tuning::budget`], which repeats the run exactly.
    pub fn time(self, time: Duration) -> Self {
        let time = Some(time);
        Self { time, ..self }
    }

    /// Sets whether the answer may have cases, for scenarios whose features call for other values.
    pub fn adapt(self, adapts: bool) -> Self {
        Self { adapts, ..self }
    }

    /// Sets the seed from which all the run's randomness follows.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the solver.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Sets a solver of your own.
    pub fn custom_solver(self, solver: impl AskAndTell + 'a) -> Self {
        Self {
            solver: Solver::Custom,
            custom_solver: Some(Box::new(solver)),
            ..self
        }
    }

    /// Sets which parameters are searched, and between what bounds.
    pub fn region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// Sets where the run is played and saved.
    pub fn options(self, options: RunOptions<'a>) -> Self {
        Self { options, ..self }
    }

    /// Calls `report` with each validation as it is made.
    pub fn on_validation(mut self, report: impl FnMut(&Validation) + Send + 'a) -> Self {
        self.watchers.on_validation = Box::new(report);
        self
    }

    /// Calls `report` with the budget when the [time](Self::time) fixes it.
    pub fn on_budget(mut self, report: impl FnMut(u64) + Send + 'a) -> Self {
        self.watchers.on_budget = Box::new(report);
        self
    }

    /// Also writes `report.html`, with this function, when the run stops.
    pub fn report(self, page: fn(&Tuning) -> String) -> Self {
        Self {
            report: Some(page),
            ..self
        }
    }

    /// Tunes until the budget is spent or the stop flag is raised.
    pub fn run(self) -> Result<Tuning, Error> {
        let cube = Cube::new(&self.start.values, &self.region)?;
        if cube.origin().is_empty() {
            let why = if cube.searched().is_empty() {
                "has no parameters"
            } else {
                "has every parameter fixed"
            };
            return Err(Error::Settings(format!(
                "`{}` {why}, so there is nothing to tune",
                self.start.strategy
            )));
        }
        let searched = cube.searched().iter().flatten().count();
        if searched > MOST_SEARCHED {
            return Err(Error::Settings(format!(
                "{searched} parameters would be searched, and the limit is {MOST_SEARCHED}; fix the others"
            )));
        }
        self.run_in(&cube)
    }

    pub(crate) fn run_in(mut self, cube: &Cube) -> Result<Tuning, Error> {
        let (run, search) = self.describe(cube)?;
        let mut tuning = Tuning::new(&run, &search, cube);
        let mut searcher = self.solver.build(self.custom_solver, || {
            let landscape = Landscape::new(cube, &run.description, &tuning.held_out, self.seed);
            ModelSearch::new(landscape, self.adapts)
        })?;
        let race_percent = searcher.solver().race_percent();
        let split = match self.solver {
            Solver::Model => Split::AsNeeded,
            _ => Split::Fixed { race_percent },
        };
        let budget = Budget::new(run.size, tuning.by_scenario.len(), split)?;
        let time = search
            .seconds
            .and_then(|it| Duration::try_from_secs_f64(it).ok());
        self.watchers.clock = time.filter(|_| run.size == budget::OPEN).map(Clock::start);
        tuning.solver = self.solver;

        let runner = Runner::start(self.objective, self.options, run)?;
        let mut session = Session::new(runner, &self.start, &search)?;
        let losses = match phases::run(
            searcher,
            &mut session,
            cube,
            &mut tuning,
            self.watchers,
            budget,
        ) {
            Err(error) if error.is_interrupt() => Vec::new(),
            Err(error @ (Error::NoWeight { .. } | Error::StartFails(_)))
                if tuning.path.is_empty() =>
            {
                session.runner.discard();
                return Err(error);
            }
            losses => losses?,
        };
        session.finish()?;
        tuning.take_stock(&session, cube, &losses);
        tuning.take_command(self.objective);
        files::write(&session.runner, &tuning)?;
        if let Some(page) = self.report.filter(|_| !tuning.is_outranked) {
            session.runner.write_report(|| page(&tuning))?;
        }
        Ok(tuning)
    }

    /// The run's description, which also follows from the run that it continues.
    fn describe(&self, cube: &Cube) -> Result<(Run, Search), Error> {
        let refuse = |problem: String| Err(Error::Settings(problem));
        if self.adapts && self.solver != Solver::Model {
            return refuse(format!("only the solver `{}` can adapt", Solver::Model));
        }
        let saved = self.options.saved()?;
        let saved = saved
            .as_ref()
            .and_then(|run| Some((run.size, run.search()?)));
        let (seconds, stored) = (
            self.time.map(|it| it.as_secs_f64()),
            saved.and_then(|it| it.1.seconds),
        );
        let size = match (saved.map(|it| it.0), seconds) {
            (None | Some(budget::OPEN), Some(_)) => budget::OPEN,
            (Some(size), Some(_)) if seconds == stored => size,
            (Some(size), Some(_)) => {
                return refuse(format!(
                    "the run has a budget of {size}; to go further, give a larger budget, not a time"
                ));
            }
            (Some(budget::OPEN), None) if stored.is_some() && self.budget != budget::OPEN => {
                return refuse(
                    "the run was given a time, which has yet to fix its budget; finish it first"
                        .to_owned(),
                );
            }
            (_, None) => self.budget,
        };

        let mut search = Search::default();
        (search.seed, search.adapts, search.seconds) = (self.seed, self.adapts, seconds.or(stored));
        let custom = self
            .custom_solver
            .as_ref()
            .filter(|_| self.solver == Solver::Custom);
        search.solver = custom.map_or(self.solver.name(), |it| it.name()).to_owned();
        search.ranges = (cube.searched().iter())
            .map(|it| Some(it.as_ref()?.kind.clone()))
            .collect();
        // A first run of the other solvers keeps the seeds that stored runs have.
        search.test_seeds_follow_budget = matches!(self.solver, Solver::Model | Solver::Custom)
            || saved.is_some_and(|(was, search)| size > was || search.test_seeds_follow_budget);
        let mut start = self.start.clone();
        start.values = cube.start().clone();
        let kind = Kind::Tuning(search.clone());
        Ok((
            Run::new(kind, size, [start], self.objective.describe()),
            search,
        ))
    }
}
