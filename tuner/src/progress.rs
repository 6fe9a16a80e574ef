//! Creates a [`Tuning`], and keeps it up to date while its run plays.

use isnork_parameters::Value;
use isnork_tournament::{Candidate, Estimate, Objective};
use rand::seq::SliceRandom;

use crate::cube::Cube;
use crate::phase::Phase;
use crate::plan::{RunSpec, SearchPlan};
use crate::session::Session;
use crate::trial_log::TrialLog;
use crate::{Explanation, Finding, Solver, Tuning, Verdict, migration};

/// A run that looks for values that depend on the scenario keeps one scenario in this many out of
/// its search. The final test then shows whether those values carry over to scenarios that they
/// were not fitted to.
const SCENARIOS_PER_HELD_OUT: usize = 5;
/// In a suite with fewer scenarios than this, no scenario is kept out of the search for the final
/// test alone.
const FEWEST_SCENARIOS_TO_HOLD_OUT: usize = 12;

impl Tuning {
    /// Returns the state of a run that has not played any dives.
    pub(crate) fn new(spec: &RunSpec) -> Self {
        let RunSpec { run, plan, cube } = spec;
        let scenarios = run.description.scenarios.len();
        let (solver, solver_name) = match plan.solver.parse() {
            Ok(built_in) => {
                let solver = migration::continuing_solver(plan, built_in);
                (solver, solver.name().to_owned())
            }
            Err(_) => (Solver::Custom, plan.solver.clone()),
        };

        let mut tuning = Self {
            description: run.description.clone(),
            strategy: spec.start().strategy.clone(),
            solver,
            solver_name,
            adapts: plan.adapts,
            seed: plan.seed,
            budget: run.size,
            dives_used: 0,
            search_ended_at: plan.search_ended_at,
            verdict: Verdict::Unfinished,
            start: cube.start().clone(),
            best: cube.start().clone(),
            command: String::new(),
            test: None,
            test_failures: [0; 2],
            dives_to_settle: None,
            by_scenario: vec![None; scenarios],
            held_out: held_out_scenarios(plan, scenarios),
            held_out_test: None,
            losses: Vec::new(),
            explanation: Explanation::default(),
            is_outranked: false,
            rejected: None,
            validations: Vec::new(),
            path: Vec::new(),
            latest: None,
            parameters: Vec::new(),
            failure_count: 0,
            failures: Vec::new(),
        };
        tuning.parameters = tuning.findings(cube);
        tuning
    }

    /// Returns whether the run got as far as a verdict from its final test.
    pub(crate) fn is_finished(&self) -> bool {
        self.verdict != Verdict::Unfinished
    }

    /// Copies the counts of dives and failures from `session`, and updates the other fields that
    /// change as the run plays. Call it before the result files are written.
    pub(crate) fn update_progress(&mut self, session: &Session, cube: &Cube) {
        self.is_outranked = session.earlier_files.outranks(self.verdict);
        self.update_counts(session.dives(), &session.log, cube);
    }

    /// Sets the counts of dives and failures, and derives [`Self::parameters`] from [`Self::best`].
    pub(crate) fn update_counts(&mut self, dives: u64, log: &TrialLog, cube: &Cube) {
        self.dives_used = dives;
        self.failure_count = log.failure_count;
        self.failures.clone_from(&log.failures);
        self.parameters = self.findings(cube);
    }

    /// Sets [`Self::command`] to the command that plays the best values in the first scenario, on
    /// seed 1.
    pub(crate) fn set_command(&mut self, objective: &dyn Objective) {
        let (scenario, seed) = (0, 1);
        let best = [Candidate::new(&self.strategy, self.best.clone())];
        let resolved = self.description.resolve(&best, scenario);
        self.command = objective.command(&resolved[0], scenario, seed);
    }

    /// Returns the run's result for each parameter, such as its start and tuned values, in the
    /// declared order.
    fn findings(&self, cube: &Cube) -> Vec<Finding> {
        let values = self.start.iter().zip(self.best.iter());
        let mut findings = Vec::new();
        for (((declared, start), (_, tuned)), searched) in values.zip(cube.searched()) {
            findings.push(Finding {
                parameter: searched.as_ref().unwrap_or(declared).clone(),
                start: start.clone(),
                tuned: tuned.clone(),
                searched: searched.is_some(),
                loss: self.loss_if_put_back(&declared.name, start),
                at_bound: cube.bound_at(findings.len(), tuned),
            });
        }
        findings
    }

    /// Returns the share that would be lost by putting the parameter `name` back to its `start`
    /// value, as its curve shows. Returns `None` if it has no curve, or if its value has not
    /// changed.
    fn loss_if_put_back(&self, name: &str, start: &Value) -> Option<Estimate> {
        if self.best == self.start {
            return None;
        }
        let curves = &self.explanation.curves;
        let curve = curves.iter().find(|curve| curve.parameter == name)?;
        let point = curve.points.iter().find(|point| point.value == *start)?;

        // A loss is a change for the worse. Negating an interval swaps its ends.
        let to_loss = -self.description.goal.sign();
        let ends = [to_loss * point.change.low, to_loss * point.change.high];
        let mut loss = point.change;
        loss.mean = to_loss * point.change.mean;
        loss.low = ends[0].min(ends[1]);
        loss.high = ends[0].max(ends[1]);

        // The band has no width at the tuned value itself, where the change is exactly 0.
        if loss.low < loss.high {
            Some(loss)
        } else {
            None
        }
    }
}

/// Chooses at random the scenarios that the search must not play. Returns their indices, sorted.
fn held_out_scenarios(plan: &SearchPlan, scenarios: usize) -> Vec<usize> {
    if !plan.adapts || scenarios < FEWEST_SCENARIOS_TO_HOLD_OUT {
        return Vec::new();
    }
    let mut held_out: Vec<usize> = (0..scenarios).collect();
    held_out.shuffle(&mut Phase::Choose.generator(plan.seed));
    held_out.truncate(scenarios / SCENARIOS_PER_HELD_OUT);
    held_out.sort_unstable();
    held_out
}
