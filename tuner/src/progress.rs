//! Keeps a [`Tuning`] up to date as its run goes.

use isnork_runs::{Run, Search};
use isnork_tournament::{Candidate, Estimate, Objective};
use rand::seq::SliceRandom;

use crate::cube::Cube;
use crate::phase::Phase;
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
        let mut tuning = Self {
            description: run.description.clone(),
            strategy: run.candidates[0].strategy.clone(),
            solver: search.solver.parse().unwrap_or(Solver::Custom),
            solver_name: search.solver.clone(),
            adapts: search.adapts,
            seed: search.seed,
            budget: run.size,
            dives_used: 0,
            verdict: Verdict::Unfinished,
            start: cube.start().clone(),
            best: cube.start().clone(),
            command: String::new(),
            test: None,
            by_scenario: vec![None; scenarios],
            held_out,
            held_out_test: None,
            explanation: Explanation::default(),
            is_outranked: false,
            rejected: None,
            validations: Vec::new(),
            path: Vec::new(),
            parameters: Vec::new(),
            losses_one_at_a_time: true,
            failure_count: 0,
            failures: Vec::new(),
        };
        tuning.list_findings(cube, &[]);
        tuning
    }

    /// Brings the counts and the findings up to date with the session and `self.best`.
    pub(crate) fn take_stock(
        &mut self,
        session: &Session,
        cube: &Cube,
        losses: &[Option<Estimate>],
    ) {
        self.dives_used = session.runner.dives();
        self.failure_count = session.failure_count;
        self.failures.clone_from(&session.failures);
        self.is_outranked = session
            .earlier
            .is_some_and(|it| files::stands(it, self.verdict));
        self.list_findings(cube, losses);
    }

    pub(crate) fn take_command(&mut self, objective: &dyn Objective) {
        let best = [Candidate::new(&self.strategy, self.best.clone())];
        self.command = objective.command(&self.description.resolve(&best, 0)[0], 0, 1);
    }

    fn list_findings(&mut self, cube: &Cube, losses: &[Option<Estimate>]) {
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
                        loss: losses.get(index).copied().flatten(),
                        at_bound: cube.bound_at(index, tuned),
                    },
                );
        self.parameters = findings.collect();
    }
}
