use isnork_runs::{Kind, Run, Runner};
use isnork_tournament::{Candidate, Description, Estimate, Objective, RunOptions};

use crate::budget::Budget;
use crate::cube::Cube;
use crate::search::{self, OnValidation};
use crate::session::Session;
use crate::{AskAndTell, Error, Region, Rejected, Solver, Tuning, Validation, Verdict};
use crate::{choose, compare, importance, summary};

/// Searches for better values than a candidate's, and tests what it finds.
///
/// Given a folder, it writes `trials.csv` as it goes, and `best.toml` and `summary.json` at each
/// validation and when it stops.
#[must_use]
pub struct Tuner<'a> {
    objective: &'a dyn Objective,
    start: Candidate,
    region: Region,
    budget: u64,
    seed: u64,
    solver: Solver,
    custom_solver: Option<Box<dyn AskAndTell + 'a>>,
    options: RunOptions<'a>,
    on_validation: OnValidation<'a>,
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
            seed: 1,
            solver: Solver::default(),
            custom_solver: None,
            options: RunOptions::new(),
            on_validation: Box::new(|_| {}),
            report: None,
        }
    }

    /// Sets the most dives to play, over all phases.
    pub fn budget(self, budget: u64) -> Self {
        Self { budget, ..self }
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
    pub fn on_validation(self, report: impl FnMut(&Validation) + Send + 'a) -> Self {
        Self {
            on_validation: Box::new(report),
            ..self
        }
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
        let description = self.objective.describe();
        let scenarios = description.scenarios.len();
        let mut solver = self.solver.build(self.custom_solver.take())?;
        let budget = Budget::new(self.budget, scenarios, solver.race_percent())?;
        let run = self.describe(&cube, solver.name(), description.clone());
        let runner = Runner::start(self.objective, self.options, run)?;
        let mut session = Session::new(runner, &self.start, self.seed)?;
        let mut tuning = Tuning {
            description,
            strategy: self.start.strategy,
            solver: self.solver,
            solver_name: solver.name().to_owned(),
            seed: self.seed,
            budget: self.budget,
            dives_used: 0,
            verdict: Verdict::Unfinished,
            start: cube.start().clone(),
            best: cube.start().clone(),
            test: None,
            by_scenario: vec![None; scenarios],
            rejected: None,
            validations: Vec::new(),
            path: Vec::new(),
            parameters: Vec::new(),
            losses_one_at_a_time: true,
            failure_count: 0,
            failures: Vec::new(),
        };
        let losses = match phases(
            &mut *solver,
            &mut session,
            &cube,
            &mut tuning,
            self.on_validation,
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
        summary::take_stock(&mut tuning, &session, &cube, &losses);
        summary::write(&session.runner, &tuning)?;
        if let Some(page) = self.report {
            session.runner.write_report(|| page(&tuning))?;
        }
        Ok(tuning)
    }

    fn describe(&self, cube: &Cube, solver: &str, description: Description) -> Run {
        let mut search = isnork_runs::Search::default();
        search.seed = self.seed;
        search.solver = solver.to_owned();
        search.ranges = (cube.searched().iter())
            .map(|it| Some(it.as_ref()?.kind.clone()))
            .collect();
        let mut start = self.start.clone();
        start.values = cube.start().clone();
        Run::new(Kind::Tuning(search), self.budget, [start], description)
    }
}

/// Searches, chooses, tests and explains. Returns the loss from putting each parameter back.
fn phases<'a>(
    solver: &mut dyn AskAndTell,
    session: &mut Session<'a>,
    cube: &Cube,
    tuning: &mut Tuning,
    on_validation: OnValidation<'a>,
    budget: Budget,
) -> Result<Vec<Option<Estimate>>, Error> {
    let (start, scenarios) = (cube.start(), session.scenarios());
    let finalists = search::run(solver, session, cube, tuning, on_validation, budget.search)?;
    let answer = choose::race(session, finalists, budget.choose)?.unwrap_or_else(|| start.clone());
    let noise = (solver.noise()).unwrap_or_else(|| vec![1.0 / scenarios as f64; scenarios]);
    let [kept, duel] = compare::final_test(session, [start, &answer], &noise, budget.test)?;

    let test = duel.comparison(None);
    let has_gained = !duel.challenger_failed && test.is_some_and(|test| test.gain.low > 0.0);
    let mut losses = Vec::new();
    if has_gained {
        tuning.best = answer;
        let importance = importance::measure(session, start, &tuning.best, budget.total)?;
        (losses, tuning.losses_one_at_a_time) = (importance.losses, importance.one_at_a_time);
    } else {
        tuning.best = start.clone();
        let failed = duel.challenger_failed;
        tuning.rejected = test.filter(|_| answer != *start).map(|test| Rejected {
            values: answer,
            test,
            failed,
        });
    }
    let result = |scenario| match has_gained {
        true => duel.comparison(scenario),
        false => kept.comparison(scenario).map(|same| crate::Comparison {
            gain: Estimate::default(),
            ..same
        }),
    };
    tuning.test = Some(result(None).ok_or_else(|| compare::no_weight(session))?);
    tuning.by_scenario = (0..session.scenarios()).map(Some).map(result).collect();
    tuning.verdict = if has_gained {
        Verdict::Improved
    } else {
        Verdict::NoGain
    };
    Ok(losses)
}
