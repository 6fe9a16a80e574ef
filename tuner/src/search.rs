//! The search phase. It plays the batches that a solver asks for, tracks the solver's answer, and
//! validates that answer from time to time.

use std::ops::ControlFlow;

use isnork_parameters::Values;
use isnork_tournament::{Background, Horizon, Pair, PairedTest, Side, Trial};

use crate::budget::{Budget, Clock};
use crate::phase::{Phase, SEEDS_PER_PHASE};
use crate::plan::StoredWaypoint;
use crate::record::StoredValues;
use crate::session::Session;
use crate::{
    AskAndTell, Comparison, Context, Error, Proposal, Refusal, Tuning, Validation, Waypoint, files,
};

/// When [`Tuning::path`], the list of the solver's answers over time, reaches this length, every
/// second entry is dropped.
const MOST_WAYPOINTS: usize = 400;

/// The progress checks during the search (validations) may together spend at most this fraction of
/// the dives played so far.
const VALIDATION_ALLOWANCE: f64 = 0.04;
/// The number of trials in a progress check during the search (a validation) is this number times
/// the dives played so far.
const VALIDATION_TRIALS_PER_DIVE: f64 = 0.005;
/// A progress check during the search (a validation) has at least this many trials.
const FEWEST_VALIDATION_TRIALS: u64 = 12;
/// Each trial of a progress check during the search (a validation) has two dives: one of the start
/// and one of the solver's current answer.
const DIVES_PER_VALIDATION_TRIAL: u64 = 2;

/// A search in which no dive has a result gives up after this many failed dives.
const HOPELESS_FAILURES: u64 = 64;
/// A search in which no dive has a usable result gives up after this many trials, or after one
/// trial for each scenario if that is more.
const HOPELESS_TRIALS: usize = 32;

/// A function that is told the solver's latest answer, and decides whether the search goes on.
type BatchWatcher<'a> = dyn FnMut(&Waypoint) -> ControlFlow<()> + Send + 'a;

/// The callbacks and the clock that observe a search while it runs.
pub(crate) struct Watchers<'a> {
    /// Is called with the result of each validation, which is a progress check during the search.
    pub on_validation: Box<dyn FnMut(&Validation) + Send + 'a>,
    /// Is called with the solver's latest answer after each batch, and may end the search.
    pub on_batch: Box<BatchWatcher<'a>>,
    /// Is called with the number of dives that the run will play, when the search has changed it.
    pub on_budget: Box<dyn FnMut(u64) + Send + 'a>,
    /// The clock of a timed run. It is removed once it has fixed the budget.
    pub clock: Option<Clock>,
}

/// Lets `solver` spend the search's part of the budget.
///
/// Returns the solver's finalists and the run's budget. In a timed run, that is the budget which
/// the clock has fixed during the search. If a watcher ends the search early, it is a smaller one.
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
        validation_trials: 0,
        waypoint_gap: 1,
    };
    while !search.has_been_ended() {
        let Some(batch) = search.next_batch()? else {
            return Ok((search.finalists()?, search.budget));
        };
        let trials = search.play(batch)?;
        let answer = search.tell_solver(trials)?;
        if let Some(answer) = &answer {
            search.add_waypoint(answer);
            search.keep_latest(answer);
        }
        search.report_batch()?;
        if let Some(answer) = answer
            && !search.has_been_ended()
        {
            search.validate_if_due(answer)?;
        }
    }
    Ok((search.end_early()?, search.budget))
}

/// The state of a search that is under way.
struct SearchLoop<'s, 'a, 'w> {
    solver: &'s mut dyn AskAndTell,
    context: &'s mut Context,
    session: &'s mut Session<'a>,
    tuning: &'s mut Tuning,
    watchers: Watchers<'w>,
    budget: Budget,
    /// The number of trials that the progress checks (validations) of this search have played so
    /// far.
    validation_trials: u64,
    /// The fewest dives between two of the solver's answers that are recorded in `Tuning::path`.
    waypoint_gap: u64,
}

impl SearchLoop<'_, '_, '_> {
    /// Asks the solver for its next batch, and checks the batch. Returns `None` if the solver is
    /// done.
    fn next_batch(&mut self) -> Result<Option<Vec<Proposal>>, Error> {
        self.fix_budget_if_due();
        self.update_context();
        let pool = &self.session.pool;
        let batch = pool.install(|| self.solver.ask(self.context))?;
        self.check_batch(&batch)
            .map_err(|refusal| self.solver_error(refusal))?;

        if !batch.is_empty() {
            Ok(Some(batch))
        } else if self.has_played_without_result() {
            Err(self.session.why_no_result())
        } else {
            Ok(None)
        }
    }

    /// Plays a batch, adds it to the history, and returns its results. Fails if the search has
    /// played for long enough without any result.
    fn play(&mut self, batch: Vec<Proposal>) -> Result<Vec<Trial>, Error> {
        let history = &mut self.context.history;
        let mut trials = Vec::new();
        self.session
            .play(Phase::Search, batch.into_iter(), |asked, trial| {
                history.push(asked.scenario, asked.seed_index, &asked.candidates, &trial);
                trials.push(trial);
            })?;

        let has_tried_enough = self.session.log.failure_count >= HOPELESS_FAILURES
            || history.rows.len() >= self.session.scenarios().max(HOPELESS_TRIALS);
        if has_tried_enough && self.has_played_without_result() {
            return Err(self.session.why_no_result());
        }
        Ok(trials)
    }

    /// Gives the solver the results of its batch. Returns its current answer, if it has one.
    fn tell_solver(&mut self, trials: Vec<Trial>) -> Result<Option<Values>, Error> {
        self.update_context();
        let answer = self.session.pool.install(|| {
            self.solver.tell(self.context, trials);
            self.solver.answer(self.context)
        });
        if let Some(answer) = &answer {
            self.check_answer(answer)?;
        }
        Ok(answer)
    }

    /// Asks the solver for its finalists, and checks them.
    fn finalists(&mut self) -> Result<Vec<Values>, Error> {
        let pool = &self.session.pool;
        let finalists = pool.install(|| self.solver.finalists(self.context));
        for finalist in &finalists {
            self.check_answer(finalist)?;
        }
        Ok(finalists)
    }

    /// Remembers the solver's current `answer`, and stores it with the run's next save.
    fn keep_latest(&mut self, answer: &Values) {
        let dives = self.session.dives();
        let values = answer.clone();
        self.tuning.latest = Some(Waypoint { dives, values });
        if !self.session.runner.is_replaying() {
            self.session.amend_plan(|plan| {
                let values = StoredValues::new(answer);
                plan.latest = Some(StoredWaypoint { dives, values });
            });
        }
    }

    /// Tells the watcher about the batch that has just been played, and records its decision to
    /// end the search.
    fn report_batch(&mut self) -> Result<(), Error> {
        // The watcher has seen a replayed batch before, and any decision of its is in the plan.
        if self.session.runner.is_replaying() || self.has_been_ended() {
            return Ok(());
        }
        let dives = self.session.dives();
        let values = match &self.tuning.latest {
            Some(latest) => latest.values.clone(),
            None => self.tuning.start.clone(),
        };

        if (self.watchers.on_batch)(&Waypoint { dives, values }).is_break() {
            self.tuning.search_ended_at = Some(dives);
            self.session
                .amend_plan(|plan| plan.search_ended_at = Some(dives));
            self.session.runner.save()?;
        }
        // If the watcher has stopped the run, the journal must end with this batch. A resumed run
        // then shows the batch to the watcher again.
        if !self.session.runner.can_play() {
            return Err(isnork_runs::Error::Interrupted.into());
        }
        Ok(())
    }

    /// Returns whether the search has reached the point at which a watcher has ended it.
    fn has_been_ended(&self) -> bool {
        let ended_at = self.tuning.search_ended_at;
        ended_at.is_some_and(|dives| self.session.dives() >= dives)
    }

    /// Winds up a search that a watcher has ended, and cuts the budget to match. Returns the
    /// finalists.
    fn end_early(&mut self) -> Result<Vec<Values>, Error> {
        if self.has_played_without_result() {
            return Err(self.session.why_no_result());
        }
        let budget = self.budget.cut_short(self.session.dives());
        if self.watchers.clock.is_some() {
            self.replace_clock_with(budget);
        } else {
            self.budget = budget;
            (self.watchers.on_budget)(budget.total);
        }

        // A solver settles on its finalists when it finds that no dives are left. A solver that
        // had already planned its next batch may have none, and its latest answer stands in.
        self.context.dives = self.session.dives();
        self.context.dives_left = 0;
        let pool = &self.session.pool;
        pool.install(|| self.solver.ask(self.context))?;
        let mut finalists = self.finalists()?;
        if finalists.is_empty()
            && let Some(latest) = &self.tuning.latest
        {
            finalists.push(latest.values.clone());
        }
        Ok(finalists)
    }

    /// Returns whether trials have been played, and none of their dives had a usable result.
    fn has_played_without_result(&self) -> bool {
        let history = &self.context.history;
        !history.rows.is_empty() && !history.has_result()
    }

    /// In a timed run, turns the time into a budget once the clock has measured the run's speed.
    fn fix_budget_if_due(&mut self) {
        let Some(clock) = &mut self.watchers.clock else {
            return;
        };
        if self.session.runner.is_replaying() {
            clock.forget_readings();
        }
        // A resumed run whose search has been ended is only replaying its way to that end.
        if self.tuning.search_ended_at.is_none()
            && let Some(budget) = clock.budget_if_due(&self.budget, self.session.dives())
        {
            self.replace_clock_with(budget);
        }
    }

    /// Gives a timed run its budget of dives.
    fn replace_clock_with(&mut self, budget: Budget) {
        self.budget = budget;
        self.tuning.budget = budget.total;
        self.watchers.clock = None;
        self.session.runner.amend(|run| run.size = budget.total);
        (self.watchers.on_budget)(budget.total);
    }

    /// Updates the counts of dives that the solver sees.
    fn update_context(&mut self) {
        self.context.dives = self.session.dives();
        self.context.dives_left = self.session.room(self.budget.search);
    }

    /// Returns the error that blames the solver for `refusal`.
    fn solver_error(&self, refusal: Refusal) -> Error {
        let solver = self.solver.name().to_owned();
        Error::Solver { solver, refusal }
    }

    /// Checks that an answer of the solver lies in the region of the search.
    fn check_answer(&self, answer: &Values) -> Result<(), Error> {
        let cube = &self.context.history.cube;
        cube.check(answer)
            .map_err(|refusal| self.solver_error(refusal))
    }

    /// Checks that a batch fits in the budget, and that each of its trials can be played.
    fn check_batch(&self, batch: &[Proposal]) -> Result<(), Refusal> {
        let asked = batch
            .iter()
            .map(|proposal| proposal.candidates.len() as u64)
            .sum();
        let left = self.context.dives_left;
        if asked > left {
            return Err(Refusal::Overspent { asked, left });
        }

        for proposal in batch {
            if proposal.scenario >= self.session.scenarios() {
                return Err(Refusal::NoScenario {
                    index: proposal.scenario,
                    last: self.session.scenarios() - 1,
                });
            }
            if proposal.seed_index >= SEEDS_PER_PHASE {
                return Err(Refusal::NoSeed {
                    index: proposal.seed_index,
                    last: SEEDS_PER_PHASE - 1,
                });
            }
            if proposal.candidates.is_empty() {
                return Err(Refusal::NoCandidates);
            }
            for values in proposal.candidates.iter() {
                self.context.history.cube.check(values)?;
            }
        }
        Ok(())
    }

    /// Adds the solver's current answer to [`Tuning::path`], unless too few dives have been played
    /// since the last entry.
    fn add_waypoint(&mut self, answer: &Values) {
        let dives = self.session.dives();
        let path = &mut self.tuning.path;
        if path.len() >= MOST_WAYPOINTS {
            *path = path.drain(..).step_by(2).collect();
            self.waypoint_gap = dives / path.len() as u64;
        }

        let is_due = path
            .last()
            .is_none_or(|last| dives >= last.dives + self.waypoint_gap);
        if is_due {
            let values = answer.clone();
            path.push(Waypoint { dives, values });
        }
    }

    /// Runs a validation, which is a progress check of the solver's current `answer` against the
    /// start. Does nothing if validations would then exceed their fraction of the dives so far, or
    /// the search's budget.
    fn validate_if_due(&mut self, answer: Values) -> Result<(), Error> {
        // The size depends on the dives so far and not on the budget, so that a longer run begins
        // exactly like a shorter one.
        let dives = self.session.dives() as f64;
        let trials = ((VALIDATION_TRIALS_PER_DIVE * dives) as u64)
            .max(FEWEST_VALIDATION_TRIALS)
            .next_multiple_of(self.session.scenarios() as u64);

        let cost = DIVES_PER_VALIDATION_TRIAL * trials;
        let spent = DIVES_PER_VALIDATION_TRIAL * self.validation_trials;
        let is_affordable = (spent + cost) as f64 <= VALIDATION_ALLOWANCE * dives;
        if is_affordable && cost <= self.session.room(self.budget.search) {
            self.validate(answer, trials)?;
        }
        Ok(())
    }

    /// Runs a validation: plays the solver's current `answer` against the start for this many
    /// trials, and reports and saves the result. This is a progress check during the search, not
    /// the final test. The solver never sees its dives.
    fn validate(&mut self, answer: Values, trials: u64) -> Result<(), Error> {
        let background = Background {
            luck: self.context.history.luck(),
            ..Background::default()
        };
        let mut test =
            PairedTest::new(&self.tuning.description, Horizon::Fixed(trials)).knowing(background);
        let candidates = vec![self.tuning.start.clone(), answer.clone()];
        let seed_indices = self.validation_trials..self.validation_trials + trials;
        let batch = self.session.round_robin(candidates, seed_indices);
        self.session.play(Phase::Validate, batch, |asked, trial| {
            test.add(Pair::new(asked.scenario, asked.seed_index, &trial));
        })?;
        self.validation_trials += trials;

        let Some(comparison) = Comparison::from_test(&test, None) else {
            return Ok(());
        };
        let dives = self.session.dives();
        let validation = Validation { dives, comparison };
        self.tuning.validations.push(validation);

        // A clear difference in failures counts for more than the scores.
        let answer_leads = match test.look().fails_more {
            Some(side) => side == Side::Old,
            None => comparison.gain.mean > 0.0,
        };
        if answer_leads {
            self.tuning.best = answer;
        }

        // A validation that is replayed from the journal was reported when it was first played.
        if !self.session.runner.is_replaying() {
            (self.watchers.on_validation)(&validation);
            let session = &mut *self.session;
            self.tuning
                .update_progress(session, &self.context.history.cube);
            files::write(&mut session.runner, &session.earlier_files, self.tuning)?;
        }
        Ok(())
    }
}
