//! [`Tuner`], which collects the settings of a run and then carries the run out.

use std::ops::ControlFlow;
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
    AskAndTell, Context, Error, Region, Solver, Tuning, Validation, Waypoint, files, migration,
    pipeline,
};

/// The most parameters that a run can search. It is also the most labels that a searched choice
/// can have.
const MOST_SEARCHED: usize = 1_000;

/// Searches for parameter values that beat a starting candidate, and tests the values that it
/// finds.
///
/// Create a tuner with [`Tuner::new`], change its settings with the other methods, and then call
/// [`Tuner::run`].
///
/// If the [options](Self::options) name a folder, the tuner saves the run there. It writes
/// `trials.csv` as it goes, `provisional.toml` after each validation, and `best.toml`, `curves.csv`
/// and `summary.json` at the end.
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
    /// Creates a tuner that tries to beat `start` on `objective`.
    ///
    /// By default it searches [`Region::all`] with [`Solver::Model`], has a budget of 10,000 dives
    /// and the seed 1, plays on every core, and saves nothing.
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
                on_batch: Box::new(|_| ControlFlow::Continue(())),
                clock: None,
            },
            report: None,
        }
    }

    /// Returns the name of the solver that a stored run uses, or `None` if `run` is not a tuning
    /// run.
    pub fn solver_of(run: &Run) -> Option<String> {
        Some(run.plan::<SearchPlan>()?.solver)
    }

    /// Sets the most dives that the run may play, counted over all of its phases.
    pub fn budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Makes the run last about this long, and ignores the [budget](Self::budget).
    ///
    /// Part-way through, the run measures its speed and turns the time into a budget of dives.
    /// [`Tuning::budget`] reports that number. A run with that budget repeats this run exactly.
    pub fn time(self, time: Duration) -> Self {
        let time = Some(time);
        Self { time, ..self }
    }

    /// Sets whether the answer may give different values to different scenarios.
    ///
    /// Such an answer has [cases](crate::Values::cases), whose conditions test the features of the
    /// scenario. Only [`Solver::Model`] can adapt.
    pub fn adapt(self, adapts: bool) -> Self {
        Self { adapts, ..self }
    }

    /// Gives the solver a warm start, from the search dives of the earlier run in `folder`.
    ///
    /// The earlier run must have the same objective and scenarios, but its bounds may differ. Its
    /// dives do not count against the budget.
    pub fn from(self, folder: impl Into<PathBuf>) -> Self {
        let from = Some(folder.into());
        Self { from, ..self }
    }

    /// Sets the seed from which all of the run's randomness is derived.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses one of the built-in solvers.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Searches with a solver of your own, in place of a built-in solver.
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

    /// Sets where the run is played and saved: its threads or cluster, and its folder.
    pub fn options(self, options: RunOptions<'a>) -> Self {
        Self { options, ..self }
    }

    /// Calls `report` with the result of each [`Validation`], as soon as it has been played. A
    /// validation is a progress check during the search, not the final test.
    ///
    /// The first validation comes after at least 600 dives of search, so a short run never calls
    /// `report`. A resumed run does not report its earlier validations again.
    pub fn on_validation(mut self, report: impl FnMut(&Validation) + Send + 'a) -> Self {
        self.watchers.on_validation = Box::new(report);
        self
    }

    /// Calls `watch` after each batch of the search, with the dives so far and the values that the
    /// solver thinks best. A resumed run does not report its earlier batches again.
    ///
    /// If `watch` returns [`ControlFlow::Break`], the search ends. The final test and the other
    /// phases then get the dives that they would get in a run that was planned to search for that
    /// long. The run is finished after them, and searches on only if it is given a larger budget.
    pub fn on_batch(mut self, watch: impl FnMut(&Waypoint) -> ControlFlow<()> + Send + 'a) -> Self {
        self.watchers.on_batch = Box::new(watch);
        self
    }

    /// Calls `report` with the number of dives that the run will play, when that becomes known
    /// part-way. A [timed](Self::time) run works it out from its speed, and a search that is
    /// [ended early](Self::on_batch) lowers it.
    pub fn on_budget(mut self, report: impl FnMut(u64) + Send + 'a) -> Self {
        self.watchers.on_budget = Box::new(report);
        self
    }

    /// Also writes `report.html` in the run's folder when the run stops. `page` returns the HTML.
    pub fn report(self, page: fn(&Tuning) -> String) -> Self {
        Self {
            report: Some(page),
            ..self
        }
    }

    /// Tunes until the budget is spent or the [stop flag](RunOptions::stop_flag) is set.
    ///
    /// A run that is stopped early is not an error. Its result has the verdict
    /// [`Unfinished`](crate::Verdict::Unfinished).
    ///
    /// # Errors
    ///
    /// Fails if the settings are invalid, if the folder cannot be used or holds a different run, if
    /// no dive has a result, or if a custom solver breaks the rules. [`Error`] has the details.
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

        if tuning.is_finished() {
            tuning.latest = None;
            session.amend_plan(|plan| plan.latest = None);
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
        if saved.is_some_and(|run| size > run.size) {
            plan.search_ended_at = None;
        }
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
