//! Runs any [`AskAndTell`] under argmin: one iteration is one batch.

use argmin::core::{Executor, IterState, KV, Problem, State as _, TerminationReason};
use isnork_parameters::Values;
use isnork_tournament::Trial;

use crate::ask_and_tell::{AskAndTell, Context, Proposal};
use crate::budget::{Budget, Clock};
use crate::compare::Validator;
use crate::cube::Cube;
use crate::history::History;
use crate::phase::{Phase, SEEDS_PER_PHASE};
use crate::session::Session;
use crate::{Error, Refusal, Tuning, Validation, Waypoint, files};

/// The path is thinned to between half this many waypoints and this many.
const MOST_WAYPOINTS: usize = 400;

/// The dives that the history keeps for a solver that does not read it.
const DIVES_FOR_CURVES: u64 = 50_000;

/// What follows the search as it goes.
pub(crate) struct Watchers<'a> {
    pub on_validation: Box<dyn FnMut(&Validation) + Send + 'a>,
    pub on_budget: Box<dyn FnMut(u64) + Send + 'a>,
    /// For as long as the budget is open.
    pub clock: Option<Clock>,
}

/// Lets `solver` spend the search's part of the budget. Returns its finalists and what it saw.
pub(crate) fn run(
    solver: &mut dyn AskAndTell,
    session: &mut Session,
    cube: &Cube,
    tuning: &mut Tuning,
    watchers: Watchers,
    budget: Budget,
) -> Result<(Vec<Values>, Context), Error> {
    let mut validator = Validator::default();
    validator.probe(session, cube.start(), budget.search)?;
    tuning.path.push(Waypoint {
        dives: 0,
        values: cube.start().clone(),
    });
    let mut search = Search {
        context: Context {
            cube: cube.clone(),
            description: tuning.description.clone(),
            history: History::new(cube),
            seed: session.seed,
            budget,
            dives: 0,
            dives_left: 0,
        },
        solver,
        session,
        tuning,
        watchers,
        validator,
        waypoint_gap: 1,
    };
    if let Err(error) = Executor::new((), &mut search).ctrlc(false).run() {
        return Err((error.downcast())
            .unwrap_or_else(|error| Error::Settings(format!("the solver failed: {error}"))));
    }
    let finalists = search.solver.finalists(&search.context);
    (finalists.iter().try_for_each(|values| cube.check(values)))
        .map_err(|why| search.refuse(why))?;
    Ok((finalists, search.context))
}

struct Search<'s, 'a, 'w> {
    solver: &'s mut dyn AskAndTell,
    context: Context,
    session: &'s mut Session<'a>,
    tuning: &'s mut Tuning,
    watchers: Watchers<'w>,
    validator: Validator,
    waypoint_gap: u64,
}

type State = IterState<(), (), (), (), (), f64>;

impl argmin::core::Solver<(), State> for &mut Search<'_, '_, '_> {
    fn name(&self) -> &str {
        self.solver.name()
    }

    fn next_iter(
        &mut self,
        _: &mut Problem<()>,
        state: State,
    ) -> Result<(State, Option<KV>), argmin::core::Error> {
        self.watch_the_clock();
        self.count_dives();
        let batch = self.solver.ask(&self.context)?;
        if !batch.is_empty() {
            self.check(&batch).map_err(|why| self.refuse(why))?;
            let trials = self.play(&batch)?;
            self.solver.tell(&self.context, trials);
        } else if !self.solver.has_more() {
            return Ok((
                state.terminate_with(TerminationReason::MaxItersReached),
                None,
            ));
        }
        if let Some(answer) = self.solver.answer(&self.context) {
            (self.context.cube.check(&answer)).map_err(|why| self.refuse(why))?;
            self.follow(answer)?;
        }
        Ok((state, None))
    }
}

impl Search<'_, '_, '_> {
    fn watch_the_clock(&mut self) {
        let runner = &mut self.session.runner;
        let settle =
            |it: &mut Clock| it.settle(&self.context.budget, runner.dives(), runner.is_replaying());
        if let Some(budget) = self.watchers.clock.as_mut().and_then(settle) {
            (self.context.budget, self.tuning.budget) = (budget, budget.total);
            self.watchers.clock = None;
            runner.resize(budget.total);
            (self.watchers.on_budget)(budget.total);
        }
    }

    fn count_dives(&mut self) {
        self.context.dives = self.session.runner.dives();
        self.context.dives_left = self.session.room(self.context.budget.search);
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
            (proposal.candidates.iter()).try_for_each(|values| self.context.cube.check(values))
        })
    }

    fn play(&mut self, batch: &[Proposal]) -> Result<Vec<Trial>, Error> {
        let mut trials = Vec::new();
        let take = |_, _, trial| trials.push(trial);
        self.session
            .play(Phase::Search, batch.iter().cloned(), take)?;
        self.count_dives();
        if self.solver.reads_history() || self.context.dives <= DIVES_FOR_CURVES {
            for (asked, trial) in batch.iter().zip(&trials) {
                let history = &mut self.context.history;
                history.push(asked.scenario, asked.seed_index, &asked.candidates, trial);
            }
        }
        Ok(trials)
    }

    /// Takes note of the solver's present answer, and validates it if that is due.
    fn follow(&mut self, values: Values) -> Result<(), Error> {
        let (cube, dives) = (&self.context.cube, self.session.runner.dives());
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

        let Some(trials) = self.validator.due(self.session, self.context.budget.search) else {
            return Ok(());
        };
        let duel = self
            .validator
            .validate(self.session, cube.start(), &values, trials)?;
        let Some(comparison) = duel.comparison(None) else {
            return Ok(());
        };
        let validation = Validation {
            dives: self.session.runner.dives(),
            comparison,
        };
        self.tuning.validations.push(validation);
        if comparison.gain.mean > 0.0 && !duel.challenger_failed() {
            self.tuning.best = values;
        }
        if !self.session.runner.is_replaying() {
            (self.watchers.on_validation)(&validation);
            self.tuning.take_stock(self.session, cube, &[]);
            files::write(&self.session.runner, self.tuning)?;
        }
        Ok(())
    }
}
