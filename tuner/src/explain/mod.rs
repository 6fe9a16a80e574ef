//! What each parameter does: curves read from the model, after some dives that check them directly.

mod curves;
mod interactions;
mod trends;

use std::sync::Arc;

use isnork_parameters::{Value, Values};
use rand::Rng;
use rand::seq::IndexedRandom;

use self::curves::{GRID, Reader};
use crate::history::History;
use crate::model::{Model, Tails};
use crate::phase::Phase;
use crate::session::Session;
use crate::{Error, Explanation, Proposal, Tuning};

/// The values to use play each seed beside this many variations of them.
const VARIATIONS: usize = 5;
/// The part of them that put a changed parameter back to its start.
const PUT_BACK: f64 = 0.4;
/// More dives than this many blocks hold repeat those blocks on further seeds.
const MOST_BLOCKS: u64 = 50;
/// Spends the rest of the budget, and explains `tuning.best`. A change up to `small` counts as none.
pub(crate) fn run(
    session: &mut Session,
    history: &mut History,
    mut model: Model,
    tuning: &mut Tuning,
    small: f64,
) -> Result<(), Error> {
    let batch = checks(&mut model, tuning, session.room(tuning.budget));
    session.play(Phase::Importance, batch.into_iter(), |asked, trial| {
        history.push(asked.scenario, asked.seed_index, &asked.candidates, &trial);
    })?;
    // Another run's dives may have another scale, and the curves are in this run's units.
    history.rows.drain(..std::mem::take(&mut history.borrowed));
    tuning.explanation = session.pool.install(|| {
        let mut model = Model::new(&history.cube, &tuning.description, &tuning.held_out);
        model.fit(history, Tails::Raw);
        let reader = Reader::new(&model, tuning, small);
        let curves = reader.curves();
        let mut explanation = Explanation {
            interactions: reader.interactions(&curves),
            ..Explanation::default()
        };
        if model.strata.len() > 1 && !tuning.adapts && tuning.best.cases().is_empty() {
            (explanation.trends, explanation.adapting_gain) =
                (reader.trends(&curves), reader.adapting_gain());
        }
        explanation.curves = curves.into_iter().map(|it| it.1).collect();
        explanation
    });
    Ok(())
}

/// Trials of the values to use, beside the same with one parameter put back or set anew. The last
/// variation joins the first two, which makes a 2 × 2 factorial that shows their interaction.
fn checks(model: &mut Model, tuning: &Tuning, dives: u64) -> Vec<Proposal> {
    let (cube, mut generator) = (model.cube.clone(), Phase::Importance.generator(tuning.seed));
    let axes = Vec::from_iter(
        cube.axes
            .iter()
            .zip(cube.pick(&tuning.start))
            .map(|(axis, start)| (axis, start, axis.grid(GRID))),
    );
    let trials = dives / (VARIATIONS as u64 + 1);
    let seeds = trials.div_ceil(MOST_BLOCKS).max(1);
    let mut batch: Vec<Proposal> = Vec::new();
    for _ in 0..trials / seeds {
        let change = |_| {
            let (axis, start, grid) = axes.choose(&mut generator)?;
            let is_back = tuning.best.get(&axis.parameter.name) != Some(start)
                && generator.random_bool(PUT_BACK);
            Some((
                &axis.parameter.name,
                if is_back {
                    start
                } else {
                    grid.choose(&mut generator)?
                },
            ))
        };
        let changes: Vec<(&String, &Value)> = (1..VARIATIONS).filter_map(change).collect();
        let stratum = model.next_stratum();
        for _ in 0..seeds {
            let mut candidates = vec![tuning.best.resolve(&model.strata[stratum].features)];
            for together in changes.chunks(1).chain(changes.get(..2)) {
                let mut varied = candidates[0].clone();
                let is_valid = (together.iter())
                    .all(|(name, value)| varied.set_value(name, (*value).clone()).is_ok());
                if is_valid && !candidates.contains(&varied) {
                    candidates.push(varied);
                }
            }
            let same = batch
                .last()
                .map(|it| it.candidates.clone())
                .filter(|it| **it == candidates);
            let candidates: Arc<[Values]> = same.unwrap_or_else(|| candidates.into());
            batch.push(Proposal::new(
                model.next_scenario(stratum),
                batch.len() as u64,
                candidates,
            ));
        }
    }
    batch
}
