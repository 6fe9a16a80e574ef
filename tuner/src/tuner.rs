use std::path::PathBuf;
use std::time::Duration;

use isnork_runs::{Run, Runner};
use isnork_tournament::{Candidate, Objective, RunOptions};

use crate::budget::{self, Budget, Clock};
use crate::cube::Cube;
use crate::history::History;
use crate::inherited::Inherited;
use crate::plan::Search;
use crate::search::Watchers;
use crate::session::Session;
use crate::solvers::REVISION;
use crate::{
    AskAndTell, Context, Error, Region, Solver, Tuning, Validation, Verdict, files, migration,
    pipeline,
};

/// The most parameters that a run searches, and the most labels of one.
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
    from: Option<PathBuf>,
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
            from: None,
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

    /// The solver's name, if this is a tuning run.
    pub fn solver_of(run: &Run) -> Option<String> {
        Some(run.plan::<Search>()?.solver)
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

    /// Begins with the search dives of the run in this folder, which must have the same objective and
    /// scenarios. Its bounds may differ. They do not count against the budget.
    pub fn from(self, folder: impl Into<PathBuf>) -> Self {
        let from = Some(folder.into());
        Self { from, ..self }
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
    pub fn run(mut self) -> Result<Tuning, Error> {
        let cube = Cube::new(&self.start.values, &self.region)?;
        self.check(&cube)?;
        let saved = self.options.saved()?;
        let (run, mut search) = self.describe(&cube, saved.as_ref())?;
        let budget = Budget::new(run.size, run.description.scenarios.len())?;
        let borrow = |from: &PathBuf| Inherited::borrow(from, &run);
        let borrowed = self
            .from
            .as_ref()
            .filter(|_| saved.is_none())
            .map(borrow)
            .transpose()?;
        let mut runner = Runner::start(
            self.objective,
            std::mem::take(&mut self.options).inputs(&self.from),
            run.clone(),
        )?;

        let folder = runner
            .folder()
            .map(PathBuf::from)
            .filter(|_| saved.is_some());
        let earlier = folder
            .as_ref()
            .and_then(|it| Tuning::stored(it, &run, &search, &cube).ok().flatten());
        let is_finished = earlier
            .as_ref()
            .is_some_and(|it| it.verdict != Verdict::Unfinished);
        let mut inherited = borrowed.unwrap_or_default();
        if let Some(folder) = &folder {
            if is_finished && earlier.as_ref().is_some_and(|it| it.budget == run.size) {
                let runner = (search.revision > 0).then_some(runner);
                let mut tuning = Tuning::reopen(folder, runner, &run, &search, &cube)?;
                tuning.take_command(self.objective);
                let page = self.report.map(|page| page(&tuning));
                page.map(|it| {
                    isnork_runs::write_atomically(&folder.join("report.html"), it.as_bytes())
                })
                .transpose()?;
                return Ok(tuning);
            }
            inherited = match (Inherited::read(folder)?, &self.from) {
                (None, Some(from)) => borrow(from)?,
                (stored, _) => stored.unwrap_or_default(),
            };
            if search.revision != REVISION {
                inherited.own = migration::take_over(folder, &run, &mut search, is_finished)?;
                inherited.write(&runner)?;
                runner.amend(|run| run.set_plan(&search));
                runner.restart()?;
            }
        }
        if self.from.is_some() {
            inherited.write(&runner)?;
        }

        let mut session = Session::new(runner, &run.candidates[0], search.seed)?;
        session.earlier = earlier.as_ref().map(|it| it.verdict);
        let own = earlier
            .iter()
            .flat_map(|it| [Some(&it.best), it.rejected.as_ref().map(|it| &it.values)]);
        session.own_files = own
            .flatten()
            .chain([cube.start()])
            .map(|it| it.to_toml())
            .collect();
        inherited.own.iter().try_for_each(|it| session.adopt(it))?;
        let mut history = History::new(&cube);
        inherited.recall(&mut history);
        session.inherited_trials = history.rows.len() as u64;
        let time = search
            .seconds
            .and_then(|it| Duration::try_from_secs_f64(it).ok());
        self.watchers.clock = time.filter(|_| run.size == budget::OPEN).map(Clock::start);
        self.play(session, history, Tuning::new(&run, &search, &cube), budget)
    }

    fn play(
        self,
        mut session: Session,
        history: History,
        mut tuning: Tuning,
        budget: Budget,
    ) -> Result<Tuning, Error> {
        let description = tuning.description.clone();
        let mut context = Context {
            description,
            history,
            seed: self.seed,
            dives: 0,
            dives_left: 0,
        };
        let solver = if self.solver == Solver::Custom {
            self.solver
        } else {
            tuning.solver
        };
        // Outside the run's own pool, the model would start rayon's global one, which can panic.
        let mut solver = session.pool.install(|| {
            solver.build(
                self.custom_solver,
                &context,
                &tuning.held_out,
                tuning.adapts,
            )
        })?;
        match pipeline::run(
            &mut *solver,
            &mut context,
            &mut session,
            &mut tuning,
            self.watchers,
            budget,
        ) {
            Err(error) if error.is_interrupt() => {}
            Err(error @ (Error::NoWeight { .. } | Error::AllFail(_)))
                if !context.history.has_result() =>
            {
                session.runner.discard();
                return Err(error);
            }
            ended => ended?,
        }
        session.finish()?;
        tuning.take_stock(&session, &context.history.cube);
        tuning.take_command(self.objective);
        files::write(&mut session, &tuning)?;
        if let Some(page) = self.report.filter(|_| !tuning.is_outranked) {
            session.runner.write_report(|| page(&tuning))?;
        }
        Ok(tuning)
    }

    fn check(&self, cube: &Cube) -> Result<(), Error> {
        let (strategy, searched, model) = (&self.start.strategy, cube.axes.len(), Solver::Model);
        let crowded = cube
            .axes
            .iter()
            .find(|it| it.categories() > Some(MOST_SEARCHED));
        let problem = if cube.searched().is_empty() {
            format!("`{strategy}` has no parameters, so there is nothing to tune")
        } else if searched == 0 {
            format!("`{strategy}` has every parameter fixed, so there is nothing to tune")
        } else if searched > MOST_SEARCHED {
            format!(
                "{searched} parameters would be searched, and the limit is {MOST_SEARCHED}; fix the others"
            )
        } else if let Some(axis) = crowded {
            format!(
                "`{}` has too many labels to search, and the limit is {MOST_SEARCHED}",
                axis.parameter.name
            )
        } else if self.adapts && self.solver != model {
            format!("only the solver `{model}` can adapt")
        } else if self.from.is_some() && ![model, Solver::Custom].contains(&self.solver) {
            format!("only the solver `{model}` can begin with another run's dives")
        } else {
            return Ok(());
        };
        Err(Error::Settings(problem))
    }

    /// The run's description, which also follows from the run that it continues.
    fn describe(&self, cube: &Cube, saved: Option<&Run>) -> Result<(Run, Search), Error> {
        let refuse = |problem: String| Err(Error::Settings(problem));
        let saved = saved.and_then(|run| Some((run.size, run.plan::<Search>()?)));
        let saved = saved.as_ref();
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

        let mut search = saved.map(|it| it.1.clone()).unwrap_or_default();
        search.revision = saved.map_or(REVISION, |it| it.1.revision);
        search.from = self.from.as_ref().map(|it| it.display().to_string());
        (search.seed, search.adapts, search.seconds) = (self.seed, self.adapts, seconds.or(stored));
        let custom = self
            .custom_solver
            .as_ref()
            .filter(|_| self.solver == Solver::Custom);
        search.solver = custom.map_or(self.solver.name(), |it| it.name()).to_owned();
        search.ranges = (cube.searched().iter())
            .map(|it| Some(it.as_ref()?.kind.clone()))
            .collect();
        let mut start = self.start.clone();
        start.values = cube.start().clone();
        Ok((
            Run::new(&search, size, [start], self.objective.describe()),
            search,
        ))
    }
}
