//! What is lost by putting each tuned parameter back to its start value.
//!
//! Each trial plays the tuned values beside some variants of them, and a regression shares the
//! differences out. With dives to spare, each variant puts one parameter back. Otherwise each puts
//! back a random quarter of them, so that every dive tells about every parameter.

use isnork_parameters::Values;
use isnork_tournament::Estimate;
use rand::seq::SliceRandom;

use crate::Error;
use crate::ask_and_tell::Proposal;
use crate::phase::Phase;
use crate::session::Session;

/// Parameters go back one at a time if each can have this many trials.
const TRIALS_TO_GO_ALONE: u64 = 400;
const GROUPS: usize = 4;
/// Trials are planned this many at a time, which bounds the memory.
const BATCH: u64 = 1024;
/// More trials would sharpen nothing that a reader can see.
const MOST_TRIALS: u64 = 20_000;

pub(crate) struct Importance {
    /// For each parameter of the space; nothing if it is unchanged or could not be measured.
    pub losses: Vec<Option<Estimate>>,
    pub one_at_a_time: bool,
}

/// One trial: the variant that put each changed parameter back, and what each variant lost.
struct Observation {
    scenario: usize,
    variant_of: Vec<u16>,
    losses: Vec<f64>,
}

pub(crate) fn measure(
    session: &mut Session,
    start: &Values,
    tuned: &Values,
    limit: u64,
) -> Result<Importance, Error> {
    let pairs = || {
        start
            .iter()
            .zip(tuned.iter())
            .map(|((_, start), (_, tuned))| (start, tuned))
    };
    let changed: Vec<usize> = pairs()
        .zip(0..)
        .filter(|((a, b), _)| a != b)
        .map(|(_, i)| i)
        .collect();
    let (room, scenarios, sign) = (session.room(limit), session.scenarios(), session.sign());
    let can_go_alone =
        room / (changed.len() as u64 + 1) >= TRIALS_TO_GO_ALONE.max(scenarios as u64);
    let variants = if can_go_alone {
        changed.len()
    } else {
        changed.len().min(GROUPS)
    };
    let mut trials = (room / (variants as u64 + 1)).min(MOST_TRIALS);
    if trials > scenarios as u64 {
        trials -= trials % scenarios as u64;
    }

    let mut generator = Phase::Importance.generator(session.seed);
    let mut order: Vec<usize> = (0..scenarios).collect();
    order.shuffle(&mut generator);
    let mut observations = Vec::new();
    let mut weights = vec![(0.0, 0.0); scenarios];
    for first in (0..trials).step_by(BATCH as usize) {
        let (mut designs, mut batch) = (Vec::new(), Vec::new());
        for seed_index in first..trials.min(first + BATCH) {
            let mut variant_of: Vec<u16> =
                (0..changed.len()).map(|i| (i % variants) as u16).collect();
            variant_of.shuffle(&mut generator);
            let mut line_up =
                vec![pairs().map(|(_, tuned)| tuned.clone()).collect::<Vec<_>>(); variants + 1];
            let starts: Vec<_> = pairs().map(|(start, _)| start).collect();
            for (&index, &variant) in changed.iter().zip(&variant_of) {
                line_up[usize::from(variant) + 1][index] = starts[index].clone();
            }
            let line_up: Result<Vec<_>, _> = line_up
                .into_iter()
                .map(|v| tuned.space().values(v))
                .collect();
            let scenario = order[seed_index as usize % scenarios];
            batch.push(Proposal::new(scenario, seed_index, line_up?));
            designs.push(variant_of);
        }
        session.play(
            Phase::Importance,
            batch.into_iter(),
            |number, scenario, trial| {
                let values: Option<Vec<f64>> = trial.outcomes.iter().map(|o| o.value).collect();
                let Some(values) = values else { return };
                let losses = values[1..]
                    .iter()
                    .map(|value| sign * (values[0] - value))
                    .collect();
                observations.push(Observation {
                    scenario,
                    variant_of: std::mem::take(&mut designs[number]),
                    losses,
                });
                weights[scenario] = (
                    weights[scenario].0 + trial.weight,
                    weights[scenario].1 + 1.0,
                );
            },
        )?;
    }

    observations.retain(|observation| weights[observation.scenario].0 > 0.0);
    for Observation {
        scenario, losses, ..
    } in &mut observations
    {
        let (total, count) = weights[*scenario];
        losses.iter_mut().for_each(|loss| *loss /= total / count);
    }
    let one_at_a_time = variants == changed.len();
    let mut losses = vec![None; start.space().len()];
    for (&index, loss) in changed
        .iter()
        .zip(regress(&observations, changed.len(), one_at_a_time))
    {
        losses[index] = Some(loss);
    }
    Ok(Importance {
        losses,
        one_at_a_time,
    })
}

/// Least squares with a level for each trial, and intervals that treat a trial as one unit.
/// Returns nothing if there are too few trials to tell the parameters apart.
fn regress(observations: &[Observation], count: usize, one_at_a_time: bool) -> Vec<Estimate> {
    let trials = observations.len() as f64;
    let Some(first) = observations.first() else {
        return Vec::new();
    };
    let line_up = first.losses.len() as f64 + 1.0;
    let fitted = if one_at_a_time {
        1.0
    } else {
        count as f64 / (line_up - 1.0)
    };
    if trials < 2.0 * fitted + 1.0 {
        return Vec::new();
    }
    // For each parameter, its variant's figure less the mean of the line-up, the tuned values' 0 included.
    let centred = |observation: &Observation, figures: &[f64]| -> Vec<f64> {
        let level = figures.iter().sum::<f64>() / line_up;
        observation
            .variant_of
            .iter()
            .map(|&variant| figures[usize::from(variant)] - level)
            .collect()
    };
    let (mut gram, mut moments) = (vec![vec![0.0; count]; count], vec![0.0; count]);
    for observation in observations {
        for (row, a) in gram.iter_mut().zip(&observation.variant_of) {
            for (cell, b) in row.iter_mut().zip(&observation.variant_of) {
                *cell += f64::from(a == b) - 1.0 / line_up;
            }
        }
        let figures = centred(observation, &observation.losses);
        moments
            .iter_mut()
            .zip(figures)
            .for_each(|(moment, figure)| *moment += figure);
    }
    let Some(inverse) = invert(gram) else {
        return Vec::new();
    };
    let solve = |vector: &[f64]| -> Vec<f64> {
        inverse
            .iter()
            .map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum())
            .collect()
    };
    let effects = solve(&moments);

    let mut variances = vec![0.0; count];
    for observation in observations {
        let mut residuals = observation.losses.clone();
        for (&variant, effect) in observation.variant_of.iter().zip(&effects) {
            residuals[usize::from(variant)] -= effect;
        }
        let pulls = solve(&centred(observation, &residuals));
        variances
            .iter_mut()
            .zip(pulls)
            .for_each(|(variance, pull)| *variance += pull * pull);
    }
    let freedom = trials - fitted;
    let estimate = |(effect, variance): (f64, f64)| {
        Estimate::new(effect, variance * trials / freedom, freedom)
    };
    effects.into_iter().zip(variances).map(estimate).collect()
}

/// Inverts a positive definite matrix in place by Gauss-Jordan elimination, in a fixed order.
fn invert(mut matrix: Vec<Vec<f64>>) -> Option<Vec<Vec<f64>>> {
    for k in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[k]);
        let pivot = std::mem::replace(&mut pivot_row[k], 1.0);
        if pivot < 1e-6 {
            return None;
        }
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[k]);
            row.iter_mut()
                .zip(&pivot_row)
                .for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[k] = pivot_row;
    }
    Some(matrix)
}
