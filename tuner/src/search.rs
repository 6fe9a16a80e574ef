//! The search: asks a solver for batches until it is done, and follows its answer.

use isnork_parameters::Values;
use isnork_tournament::{Background, Horizon, Pair, PairedTest, Side};

use crate::budget::{Budget, Clock};
use crate::phase::{Phase, SEEDS_PER_PHASE};
use crate::session::Session;
use crate::{
    AskAndTell, Comparison, Context, Error, Proposal, Refusal, Tuning, Validation, Waypoint, files,
};

/// The path is thinned to between half this many waypoints and this many.
const MOST_WAYPOINTS: usize = 400;

/// The part of the dives so far that validation may have spent.
const VALIDATION_SHARE: f64 = 0.04;
/// One validation is at least this part of the dives so far, and at least this many trials.
const VALIDATION_SIZE: (f64, u64) = (0.005, 12);
/// The search gives up once this many dives have failed, if none has a result.
const HOPELESS_FAILURES: u64 = 64;

/// What follows the search as it goes.
pub(crate) struct Watchers<'a> {
    pub on_validation: Box<dyn FnMut(&Validation) + Send + 'a>,
    pub on_budget: Box<dyn FnMut(u64) + Send + 'a>,
    /// For as long as the budget is open.
    pub clock: Option<Clock>,
}

/// Lets `solver` spend the search's part of the budget. Returns its finalists, and the budget,
/// which the clock may have fixed.
pub(crate) fn run(
    solver: &mut dyn AskAndTell,
    context: &mut Context,
    session: &mut Session,
    tuning: &mut Tuning,
    watchers: Watchers,
    budget: Budget,
) -> Result<(Vec<Values>, Budget), Error> {
    let values = tuning.start.clone();
    tuning.path.push(Waypoint { dives: 0, values });
    let mut search = SearchLoop {
        solver,
        context,
        session,
        tuning,
        watchers,
        budget,
        validated: 0,
        waypoint_gap: 1,
    };
    while search.step()? {}
    let finalists = search
        .session
        .pool
        .install(|| search.solver.finalists(search.context));
    let checked = finalists
        .iter()
        .try_for_each(|values| search.context.history.cube.check(values));
    checked.map_err(|why| search.refuse(why))?;
    Ok((finalists, search.budget))
}

struct SearchLoop<'s, 'a, 'w> {
    solver: &'s mut dyn AskAndTell,
    context: &'s mut Context,
    session: &'s mut Session<'a>,
    tuning: &'s mut Tuning,
    watchers: Watchers<'w>,
    budget: Budget,
    /// The dives that validation has spent.
    validated: u64,
    waypoint_gap: u64,
}

impl SearchLoop<'_, '_, '_> {
    /// Plays one batch, unless the solver has no more.
    fn step(&mut self) -> Result<bool, Error> {
        self.watch_the_clock();
        self.count_dives();
        let batch = self
            .session
            .pool
            .install(|| self.solver.ask(self.context))?;
        self.check(&batch).map_err(|why| self.refuse(why))?;
        if batch.is_empty() {
            return self.check_for_hope(true).map(|()| false);
        }
        let mut trials = Vec::new();
        self.session
            .play(Phase::Search, batch.into_iter(), |asked, trial| {
                (self.context.history).push(
                    asked.scenario,
                    asked.seed_index,
                    &asked.candidates,
                    &trial,
                );
                trials.push(trial);
            })?;
        self.check_for_hope(false)?;
        self.count_dives();
        let answer = self.session.pool.install(|| {
            self.solver.tell(self.context, trials);
            self.solver.answer(self.context)
        });
        if let Some(answer) = answer {
            (self.context.history.cube.check(&answer)).map_err(|why| self.refuse(why))?;
            self.follow(answer)?;
        }
        Ok(true)
    }

    fn check_for_hope(&self, is_over: bool) -> Result<(), Error> {
        let rows = &self.context.history.rows;
        let is_enough = is_over
            || self.session.failure_count >= HOPELESS_FAILURES
            || rows.len() >= self.session.scenarios().max(32);
        match self.context.history.has_result() || rows.is_empty() || !is_enough {
            true => Ok(()),
            false => Err(self.session.why_no_result()),
        }
    }

    fn watch_the_clock(&mut self) {
        let (dives, is_replaying) = (self.session.dives(), self.session.runner.is_replaying());
        let settle = |it: &mut Clock| it.settle(&self.budget, dives, is_replaying);
        if let Some(budget) = self.watchers.clock.as_mut().and_then(settle) {
            (self.budget, self.tuning.budget) = (budget, budget.total);
            self.watchers.clock = None;
            self.session.runner.amend(|run| run.size = budget.total);
            (self.watchers.on_budget)(budget.total);
        }
    }

    fn count_dives(&mut self) {
        self.context.dives = self.session.dives();
        self.context.dives_left = self.session.room(self.budget.search);
    }

    fn refuse(&self, refusal: Refusal) -> Error {
        let solver = self.solver.name().to_owned();
        Error::Solver { solver, refusal }
    }

    fn check(&self, batch: &[Proposal]) -> Result<(), Refusal> {
        let asked = batch.iter().map(|p| p.candidates.len() as u64).sum();
        let left = self.context.dives_left;
        if asked > left {
            return Err(Refusal::Overspent { asked, left });
        }
        batch.iter().try_for_each(|proposal| {
            let (index, last) = (proposal.scenario, self.session.scenarios() - 1);
            if index > last {
                return Err(Refusal::NoScenario { index, last });
            }
            let (index, last) = (proposal.seed_index, SEEDS_PER_PHASE - 1);
            if index > last {
                return Err(Refusal::NoSeed { index, last });
            }
            if proposal.candidates.is_empty() {
                return Err(Refusal::NoCandidates);
            }
            (proposal.candidates.iter())
                .try_for_each(|values| self.context.history.cube.check(values))
        })
    }

    /// Takes note of the solver's present answer, and validates it if that is due.
    fn follow(&mut self, values: Values) -> Result<(), Error> {
        let dives = self.session.dives();
        let path = &mut self.tuning.path;
        if path.len() >= MOST_WAYPOINTS {
            *path = path.drain(..).step_by(2).collect();
            self.waypoint_gap = dives / path.len() as u64;
        }
        if path
            .last()
            .is_none_or(|last| dives >= last.dives + self.waypoint_gap)
        {
            path.push(Waypoint {
                dives,
                values: values.clone(),
            });
        }

        // Its size depends on the dives so far and not on the budget, so that a longer run begins
        // exactly like a shorter one.
        let wanted = ((VALIDATION_SIZE.0 * dives as f64) as u64).max(VALIDATION_SIZE.1);
        let trials = wanted.next_multiple_of(self.session.scenarios() as u64);
        let is_affordable = (self.validated + 2 * trials) as f64 <= VALIDATION_SHARE * dives as f64;
        if is_affordable && 2 * trials <= self.session.room(self.budget.search) {
            self.validate(values, trials)?;
        }
        Ok(())
    }

    /// Compares the answer with the start. It steers nothing.
    fn validate(&mut self, values: Values, trials: u64) -> Result<(), Error> {
        let background = Background {
            luck: self.context.history.luck(),
            ..Background::default()
        };
        let mut test =
            PairedTest::new(&self.tuning.description, Horizon::Fixed(trials)).knowing(background);
        let first = self.validated / 2;
        let batch = self.session.round_robin(
            vec![self.tuning.start.clone(), values.clone()],
            first..first + trials,
        );
        self.session.play(Phase::Validate, batch, |asked, trial| {
            test.add(Pair::new(asked.scenario, asked.seed_index, &trial));
        })?;
        self.validated += 2 * trials;
        let Some(comparison) = Comparison::from_test(&test, None) else {
            return Ok(());
        };
        let dives = self.session.dives();
        let validation = Validation { dives, comparison };
        self.tuning.validations.push(validation);
        let leads = match test.look().fails_more {
            Some(side) => side == Side::Old,
            None => comparison.gain.mean > 0.0,
        };
        if leads {
            self.tuning.best = values;
        }
        if !self.session.runner.is_replaying() {
            (self.watchers.on_validation)(&validation);
            self.tuning
                .take_stock(self.session, &self.context.history.cube);
            files::write(self.session, self.tuning)?;
        }
        Ok(())
    }
}
