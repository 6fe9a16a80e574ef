//! [`Tuner`], which collects the settings of a run and then carries the run out.

use std::path::{Path, PathBuf};
use std::time::Duration;

use isnork_runs::{Run, Runner};
use isnork_tournament::{Candidate, Objective, RunOptions};

use crate::beginning::Beginning;
use crate::budget::{self, Budget, Clock};
use crate::cube::Cube;
use crate::history::History;
use crate::inherited::Inherited;
use crate::plan::{RunSpec, SearchPlan};
use crate::search::Watchers;
use crate::session::Session;
use crate::{
    AskAndTell, Context, Error, Region, Solver, Tuning, Validation, files, migration, pipeline,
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
        Some(run.plan::<SearchPlan>()?.solver)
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
        self.check_settings(&cube)?;
        let saved = self.options.saved()?;
        let mut spec = self.specify(cube, saved.as_ref())?;
        let budget = Budget::new(spec.run.size, spec.run.description.scenarios.len())?;

        let from = self.from.as_deref();
        let options = std::mem::take(&mut self.options).inputs(from);
        let (mut runner, beginning) = match saved {
            None => Beginning::of_new_run(self.objective, options, &spec, from)?,
            Some(_) => Beginning::of_saved_run(self.objective, options, &spec, from)?,
        };

        let (inherited, earlier) = match beginning {
            Beginning::New => (Inherited::default(), None),
            Beginning::Inheriting { inherited } => {
                inherited.write(&runner)?;
                (inherited, None)
            }
            Beginning::Resumed { inherited, earlier } => {
                if from.is_some() {
                    inherited.write(&runner)?;
                }
                (inherited, earlier)
            }
            Beginning::Migrated {
                folder,
                mut inherited,
                earlier,
            } => {
                migration::migrate(
                    &folder,
                    &mut runner,
                    &mut spec,
                    &mut inherited,
                    earlier.as_ref(),
                )?;
                (inherited, earlier)
            }
            Beginning::Finished { folder } => return self.reopen(&folder, runner, &spec),
        };

        let mut history = History::new(&spec.cube);
        inherited.add_to(&mut history);
        let mut session = Session::new(runner, &spec, earlier.as_ref())?;
        session.inherit(&inherited.own, history.rows.len())?;
        self.play(session, history, &spec, budget)
    }

    /// Returns the result of a run that has already finished, and writes its report again.
    fn reopen(self, folder: &Path, runner: Runner, spec: &RunSpec) -> Result<Tuning, Error> {
        let mut tuning = Tuning::reopen(folder, spec, || Ok(runner))?;
        tuning.set_command(self.objective);
        if let Some(page) = self.report {
            isnork_runs::write_atomically(&folder.join(files::REPORT), page(&tuning).as_bytes())?;
        }
        Ok(tuning)
    }

    /// Plays the run until it ends or is interrupted, and then writes its result files.
    fn play(
        mut self,
        mut session: Session,
        history: History,
        spec: &RunSpec,
        budget: Budget,
    ) -> Result<Tuning, Error> {
        self.watchers.clock = spec.time_to_measure().map(Clock::start);
        let mut tuning = Tuning::new(spec);
        let mut context = Context {
            description: tuning.description.clone(),
            history,
            seed: self.seed,
            dives: 0,
            dives_left: 0,
        };

        // The stored plan has only the solver's name, and a custom solver may have the name of a
        // built-in one.
        let kind = if self.solver == Solver::Custom {
            Solver::Custom
        } else {
            tuning.solver
        };
        // Outside the run's own thread pool, the model would start rayon's global pool, which can
        // panic.
        let mut solver = session
            .pool
            .install(|| kind.build(self.custom_solver, &context, &tuning))?;

        let ending = pipeline::run(
            &mut *solver,
            &mut context,
            &mut session,
            &mut tuning,
            self.watchers,
            budget,
        );
        match ending {
            Ok(()) => {}
            // An interrupted run is saved like any other, with the verdict `Unfinished`.
            Err(error) if error.is_interrupt() => {}
            // A run without a single result is not worth resuming, so its folder is cleared.
            Err(error @ (Error::NoWeight { .. } | Error::AllFail(_)))
                if !context.history.has_result() =>
            {
                session.runner.discard();
                return Err(error);
            }
            Err(error) => return Err(error),
        }

        session.finish()?;
        tuning.update_progress(&session, &spec.cube);
        tuning.set_command(self.objective);
        files::write(&mut session.runner, &session.earlier_files, &tuning)?;
        if let Some(page) = self.report
            && !tuning.is_outranked
        {
            session.runner.write_report(|| page(&tuning))?;
        }
        Ok(tuning)
    }

    /// Checks that there is something to search, and that the solver can do what is asked of it.
    fn check_settings(&self, cube: &Cube) -> Result<(), Error> {
        let strategy = &self.start.strategy;
        let searched = cube.axes.len();
        let model = Solver::Model;
        let crowded_axis = cube
            .axes
            .iter()
            .find(|axis| axis.categories() > Some(MOST_SEARCHED));

        let problem = if cube.searched().is_empty() {
            format!("`{strategy}` has no parameters, so there is nothing to tune")
        } else if searched == 0 {
            format!("`{strategy}` has every parameter fixed, so there is nothing to tune")
        } else if searched > MOST_SEARCHED {
            format!(
                "{searched} parameters would be searched, and the limit is {MOST_SEARCHED}; fix the others"
            )
        } else if let Some(axis) = crowded_axis {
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

    /// Turns the settings into the specification of the run. If the run continues a `saved` run, it
    /// keeps whatever the settings do not cover, such as the saved result.
    fn specify(&self, cube: Cube, saved: Option<&Run>) -> Result<RunSpec, Error> {
        let saved_plan = saved.and_then(Run::plan::<SearchPlan>);
        let size = match (saved, &saved_plan) {
            (Some(run), Some(plan)) => self.resumed_size(run.size, plan.seconds)?,
            _ if self.time.is_some() => budget::OPEN,
            _ => self.budget,
        };

        let mut plan = saved_plan.unwrap_or_else(SearchPlan::current);
        plan.seed = self.seed;
        plan.adapts = self.adapts;
        plan.from = self.from.as_ref().map(|path| path.display().to_string());
        if let Some(time) = self.time {
            plan.seconds = Some(time.as_secs_f64());
        }
        plan.solver = match &self.custom_solver {
            Some(custom) if self.solver == Solver::Custom => custom.name().to_owned(),
            _ => self.solver.name().to_owned(),
        };
        plan.ranges = cube
            .searched()
            .iter()
            .map(|searched| searched.as_ref().map(|parameter| parameter.kind.clone()))
            .collect();

        let mut start = self.start.clone();
        start.values = cube.start().clone();
        let run = Run::new(&plan, size, [start], self.objective.describe());
        Ok(RunSpec { run, plan, cube })
    }

    /// Returns the budget with which a saved run continues. `saved_seconds` is the time that the
    /// saved run was given, if it was a timed run.
    fn resumed_size(&self, saved_size: u64, saved_seconds: Option<f64>) -> Result<u64, Error> {
        let is_open = saved_size == budget::OPEN;
        match self.time {
            Some(time) if is_open || saved_seconds == Some(time.as_secs_f64()) => Ok(saved_size),
            Some(_) => Err(Error::Settings(format!(
                "the run has a budget of {saved_size}; to go further, give a larger budget, not a time"
            ))),
            None if is_open && saved_seconds.is_some() && self.budget != budget::OPEN => {
                Err(Error::Settings(
                    "the run was given a time, which has yet to fix its budget; finish it first"
                        .to_owned(),
                ))
            }
            None => Ok(self.budget),
        }
    }
}
