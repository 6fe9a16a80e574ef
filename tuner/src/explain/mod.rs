//! Explains what each parameter does, which is the last phase of a run.
//!
//! The rest of the budget is spent on [`mod@checks`], which vary the final values directly. A fresh
//! model is then fitted to the uncompressed results. The [`reader`] turns its predictions into
//! [`curves`] for single parameters, [`interactions`] of pairs, and [`trends`] across the
//! scenarios.

mod checks;
mod curves;
mod interactions;
mod reader;
mod trends;

use self::checks::checks;
use self::reader::Reader;
use crate::history::History;
use crate::model::{Model, Tails};
use crate::phase::Phase;
use crate::session::Session;
use crate::{Error, Explanation, Tuning};

/// Plays until the run has played `limit` dives in all, and stores an explanation of `tuning.best`
/// in `tuning`. A change in the share of up to `small` counts as no change.
pub(crate) fn run(
    session: &mut Session,
    history: &mut History,
    mut model: Model,
    tuning: &mut Tuning,
    small: f64,
    limit: u64,
) -> Result<(), Error> {
    let batch = checks(&mut model, tuning, session.room(limit));
    session.play(Phase::Importance, batch.into_iter(), |asked, trial| {
        history.push(asked.scenario, asked.seed_index, &asked.candidates, &trial);
    })?;

    // Another run's dives may have another scale, and the curves are in this run's units.
    history.rows.drain(..history.borrowed);
    history.borrowed = 0;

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
            explanation.trends = reader.trends(&curves);
            explanation.adapting_gain = reader.adapting_gain();
        }
        explanation.curves = curves.into_iter().map(|found| found.curve).collect();
        explanation
    });
    Ok(())
}
