//! Recognises an objective without noise. Its best point is known exactly, so the search need not
//! rely on the model for it.

use isnork_tournament::Luck;

use crate::Context;
use crate::cube::Point;
use crate::model::ELITE;

/// Returns the best points played, best first, if the objective has no noise. Otherwise it returns
/// an empty list.
///
/// An objective counts as noiseless if it has one scenario, and the run's first candidate has been
/// played again and always had the same result. The other dives must show no luck either, since two
/// wins in a game of chance would otherwise pass for proof.
pub(super) fn noiseless_best(context: &Context) -> Vec<Point> {
    if context.description.scenarios.len() != 1 || context.history.luck() != Luck::Absent {
        return Vec::new();
    }
    let own_trials = || context.history.trials().skip(context.history.borrowed);
    let dives = || own_trials().flat_map(|trial| trial.dives());
    let Some(first) = dives().next() else {
        return Vec::new();
    };
    let mut repeats = dives()
        .skip(1)
        .filter(|dive| dive.searched().eq(first.searched()))
        .peekable();
    let is_noiseless = repeats.peek().is_some()
        && repeats.all(|dive| dive.result.is_some() && dive.result == first.result);
    if !is_noiseless {
        return Vec::new();
    }

    let sign = context.description.goal.sign();
    let mut ranked: Vec<_> = dives()
        .filter_map(|dive| Some((sign * dive.result?, dive)))
        .collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.dedup_by(|(_, a), (_, b)| a.searched().eq(b.searched()));

    let cube = &context.history.cube;
    ranked
        .iter()
        .take(ELITE)
        .map(|(_, dive)| cube.point(cube.pick(&dive.values())))
        .collect()
}
