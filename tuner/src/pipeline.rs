//! Takes a run through its phases, which are the same for every solver: search, choose, test and
//! explain.

use crate::budget::Budget;
use crate::model::Model;
use crate::search::{self, Watchers};
use crate::session::Session;
use crate::{AskAndTell, Context, Error, Tuning, explain, race, test};

/// Plays all phases of a run, and stores the results in `tuning`. If a phase fails or is
/// interrupted, `tuning` keeps the verdict [`Unfinished`](crate::Verdict::Unfinished).
pub(crate) fn run(
    solver: &mut dyn AskAndTell,
    context: &mut Context,
    session: &mut Session,
    tuning: &mut Tuning,
    watchers: Watchers,
    budget: Budget,
) -> Result<(), Error> {
    let (finalists, budget) = search::run(solver, context, session, tuning, watchers, budget)?;
    let answer =
        race::run(session, finalists, budget.race)?.unwrap_or_else(|| tuning.start.clone());

    let history = &mut context.history;
    let mut model = session
        .pool
        .install(|| Model::new(&history.cube, &tuning.description, &tuning.held_out));
    model.weigh(history);
    let test = test::run(session, history, &model, tuning, answer, budget.test)?;
    let small = test.small_difference();
    // An interrupt during the explanation must leave `tuning` unfinished, so a copy gets the
    // verdict.
    let mut judged = tuning.clone();
    test.judge(&mut judged);
    if judged.test.is_none() {
        return Err(session.why_no_result());
    }

    explain::run(session, history, model, &mut judged, small, budget.total)?;
    *tuning = judged;
    Ok(())
}
