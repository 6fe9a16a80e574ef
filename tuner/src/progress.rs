//! Keeps a [`Tuning`] up to date as its run goes.

use isnork_parameters::Value;
use isnork_runs::Run;
use isnork_tournament::{Candidate, Estimate, Objective};
use rand::seq::SliceRandom;

use crate::cube::Cube;
use crate::phase::Phase;
use crate::plan::Search;
use crate::session::Session;
use crate::{Explanation, Finding, Solver, Tuning, Verdict, files};

/// A run that adapts holds out one scenario in this many, if it has at least this many.
const HOLDING_OUT: (usize, usize) = (5, 12);

impl Tuning {
    /// A run that has played nothing.
    pub(crate) fn new(run: &Run, search: &Search, cube: &Cube) -> Self {
        let scenarios = run.description.scenarios.len();
        let mut held_out = Vec::new();
        if search.adapts && scenarios >= HOLDING_OUT.1 {
            held_out.extend(0..scenarios);
            held_out.shuffle(&mut Phase::Choose.generator(search.seed));
            held_out.truncate(scenarios / HOLDING_OUT.0);
            held_out.sort_unstable();
        }
        // Of the built-in solvers, only the default one can go on from dives that it did not choose.
        let solver = match search.solver.parse() {
            Ok(_) if search.is_migrated => Solver::Model,
            named => named.unwrap_or(Solver::Custom),
        };
        let mut tuning = Self {
            description: run.description.clone(),
            strategy: run.candidates[0].strategy.clone(),
            solver,
            solver_name: if solver == Solver::Custom {
                &search.solver
            } else {
                solver.name()
            }
            .to_owned(),
            adapts: search.adapts,
            seed: search.seed,
            budget: run.size,
            dives_used: 0,
            verdict: Verdict::Unfinished,
            start: cube.start().clone(),
            best: cube.start().clone(),
            command: String::new(),
            test: None,
            test_failures: [0; 2],
            dives_to_settle: None,
            by_scenario: vec![None; scenarios],
            held_out,
            held_out_test: None,
            losses: Vec::new(),
            explanation: Explanation::default(),
            is_outranked: false,
            rejected: None,
            validations: Vec::new(),
            path: Vec::new(),
            parameters: Vec::new(),
            failure_count: 0,
            failures: Vec::new(),
        };
        tuning.list_findings(cube);
        tuning
    }

    /// Brings the counts and the findings up to date with the session and `self.best`.
    pub(crate) fn take_stock(&mut self, session: &Session, cube: &Cube) {
        self.dives_used = session.dives();
        self.failure_count = session.failure_count;
        self.failures.clone_from(&session.failures);
        self.is_outranked = session
            .earlier
            .is_some_and(|it| files::stands(it, self.verdict));
        self.list_findings(cube);
    }

    pub(crate) fn take_command(&mut self, objective: &dyn Objective) {
        let best = [Candidate::new(&self.strategy, self.best.clone())];
        self.command = objective.command(&self.description.resolve(&best, 0)[0], 0, 1);
    }

    /// The depth of a parameter's curve at its start value, if it has left that.
    fn loss(&self, name: &str, start: &Value) -> Option<Estimate> {
        let curve = self
            .explanation
            .curves
            .iter()
            .find(|it| it.parameter == name)?;
        let mut loss = curve.points.iter().find(|it| it.value == *start)?.change;
        let [mean, a, b] =
            [loss.mean, loss.low, loss.high].map(|it| -self.description.goal.sign() * it);
        (loss.mean, loss.low, loss.high) = (mean, a.min(b), a.max(b));
        (self.best != self.start && loss.low < loss.high).then_some(loss)
    }

    fn list_findings(&mut self, cube: &Cube) {
        let values = self.start.iter().zip(self.best.iter()).zip(cube.searched());
        let findings =
            values
                .enumerate()
                .map(
                    |(index, (((declared, start), (_, tuned)), searched))| Finding {
                        parameter: searched.as_ref().unwrap_or(declared).clone(),
                        start: start.clone(),
                        tuned: tuned.clone(),
                        searched: searched.is_some(),
                        loss: self.loss(&declared.name, start),
                        at_bound: cube.bound_at(index, tuned),
                    },
                );
        self.parameters = findings.collect();
    }
}
