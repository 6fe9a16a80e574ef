//! A run from its first dive to its last: search, choose, test and explain.

use isnork_parameters::{Parameter, Value, Values};
use isnork_tournament::Estimate;

use crate::budget::Budget;
use crate::compare::{self, Test};
use crate::cube::Cube;
use crate::explain::{self, Request};
use crate::landscape::Landscape;
use crate::search::{self, Watchers};
use crate::session::Session;
use crate::solvers::Searcher;
use crate::{Comparison, Error, Rejected, Tuning, Verdict, choose, importance};

/// A model that has not followed the search learns its prior in this many fits.
const FITS_FROM_SCRATCH: usize = 8;

/// Fills in `tuning`, and returns the loss from putting each parameter back.
pub(crate) fn run(
    mut searcher: Searcher,
    session: &mut Session,
    cube: &Cube,
    tuning: &mut Tuning,
    watchers: Watchers,
    budget: Budget,
) -> Result<Vec<Option<Estimate>>, Error> {
    let (start, scenarios, solver) = (cube.start(), session.scenarios(), searcher.solver());
    let (finalists, context) = search::run(solver, session, cube, tuning, watchers, budget)?;
    let budget = context.budget;
    let answer = choose::race(session, finalists, budget.choose)?.unwrap_or_else(|| start.clone());
    let noise = (solver.noise()).unwrap_or_else(|| vec![1.0 / scenarios as f64; scenarios]);
    let test = compare::final_test(session, [start, &answer], &noise, &tuning.held_out, budget)?;
    let has_gained = !test.duel.challenger_failed()
        && test
            .duel
            .comparison(None)
            .is_some_and(|test| test.gain.low > 0.0);
    let best = if has_gained { &answer } else { start };

    let mut request = Request {
        best,
        fits: 1,
        limit: budget.total,
        advises_adapting: !tuning.adapts,
    };
    let mut losses = Vec::new();
    match searcher {
        Searcher::Model(search) => {
            tuning.explanation = explain::explain(session, search.landscape, &request)?;
            losses = losses_on_curves(tuning, best);
        }
        Searcher::Other(_) => {
            if has_gained {
                let importance = importance::measure(session, start, best, budget.total)?;
                (losses, tuning.losses_one_at_a_time) =
                    (importance.losses, importance.one_at_a_time);
            }
            let mut landscape = Landscape::new(cube, &tuning.description, &[], session.seed);
            landscape.recall(&context.history);
            (request.fits, request.limit) = (FITS_FROM_SCRATCH, 0);
            tuning.explanation = explain::explain(session, landscape, &request)?;
        }
    }
    judge(tuning, &test, answer, has_gained);
    tuning.test.ok_or_else(|| compare::no_weight(session))?;
    Ok(losses)
}

fn judge(tuning: &mut Tuning, test: &Test, answer: Values, has_gained: bool) {
    let result = |scenario| match has_gained {
        true => test.duel.comparison(scenario),
        false => test.kept.comparison(scenario).map(|same| Comparison {
            gain: Estimate::default(),
            ..same
        }),
    };
    tuning.test = result(None);
    tuning.by_scenario = (0..tuning.by_scenario.len())
        .map(|it| result(Some(it)))
        .collect();
    if has_gained {
        tuning.held_out_test = test.held_out.comparison(None);
        (tuning.verdict, tuning.best) = (Verdict::Improved, answer);
        return;
    }
    (tuning.verdict, tuning.best) = (Verdict::NoGain, tuning.start.clone());
    let rejection = test
        .duel
        .comparison(None)
        .filter(|_| answer != tuning.start);
    tuning.rejected = rejection.map(|comparison| Rejected {
        values: answer,
        test: comparison,
        failed: test.duel.challenger_failed(),
    });
}

/// For each parameter that has changed, the depth of its curve at its start value.
fn losses_on_curves(tuning: &Tuning, best: &Values) -> Vec<Option<Estimate>> {
    let sign = tuning.description.goal.sign();
    let loss = |(parameter, start): (&Parameter, &Value)| {
        let curve = tuning
            .explanation
            .curves
            .iter()
            .find(|it| it.parameter == parameter.name)?;
        let mut loss = curve
            .points
            .iter()
            .find(|point| point.value == *start)?
            .change;
        let ends = [-sign * loss.low, -sign * loss.high];
        (loss.mean, loss.low, loss.high) = (
            -sign * loss.mean,
            ends[0].min(ends[1]),
            ends[0].max(ends[1]),
        );
        (*best != tuning.start && loss.low < loss.high).then_some(loss)
    };
    tuning.start.iter().map(loss).collect()
}
