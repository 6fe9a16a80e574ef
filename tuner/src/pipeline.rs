//! A run from its first dive to its last, whatever its solver: search, choose, test and explain.

use isnork_parameters::Values;

use crate::budget::Budget;
use crate::history::History;
use crate::model::{Model, Normal, Tails};
use crate::search::{self, Watchers};
use crate::session::Session;
use crate::{AskAndTell, Context, Error, Tuning, explain, race, test};

/// Fills in `tuning`.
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
    let mut model = Model::new(&history.cube, &tuning.description, &tuning.held_out);
    model.weigh(history);
    let test = test::run(session, history, &model, tuning, &answer, budget.test)?;
    let expected = session
        .pool
        .install(|| expected_gain(&mut model, history, &answer));
    let mut judged = tuning.clone();
    let skill = || session.pool.install(|| Model::skill(history, tuning));
    test.judge(&mut judged, answer, expected, skill);
    judged.test.ok_or_else(|| session.why_no_result())?;

    let small = test.duel.small_difference(&tuning.description);
    explain::run(session, history, model, &mut judged, small)?;
    *tuning = judged;
    Ok(())
}

/// What `answer` gains over the start, in shares. Disasters count in full if they turn its sign.
fn expected_gain(model: &mut Model, history: &History, answer: &Values) -> Normal {
    let has_disasters = model.observations.has_disasters;
    let mut gain = |tails| {
        model.fit(history, tails, false);
        let gain = model.gain(&model.policy(answer), &model.policy(model.cube.start()));
        let [mean, deviation] = [gain.mean, gain.deviation].map(|it| it * model.observations.unit);
        Normal { mean, deviation }
    };
    let raw = has_disasters.then(|| gain(Tails::Raw));
    let compressed = gain(Tails::Compressed);
    (raw.filter(|it| (it.mean < 0.0) != (compressed.mean < 0.0))).unwrap_or(compressed)
}
