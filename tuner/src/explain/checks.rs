//! Plans the dives that check the final values directly, by changing one or two parameters at a
//! time.

use std::sync::Arc;

use isnork_parameters::{Value, Values};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::curves::GRID;
use crate::model::Model;
use crate::phase::Phase;
use crate::{Proposal, Tuning};

/// The number of variations that play each seed beside the final values.
const VARIATIONS: usize = 5;
/// The probability that a variation of a tuned parameter puts it back to its start value.
const PUT_BACK: f64 = 0.4;
/// The number of blocks that the checks are planned for. Any further dives repeat those blocks on more
/// seeds.
const MOST_BLOCKS: u64 = 50;

/// A searched parameter, and the values that a variation may give it.
struct Alternatives<'a> {
    name: &'a str,
    start: &'a Value,
    grid: Vec<Value>,
}

/// A new value for one parameter.
struct Assignment<'a> {
    name: &'a str,
    value: &'a Value,
}

/// Returns trials of at most `dives` dives in all. Each plays `tuning.best` beside variations of
/// it.
pub(super) fn checks(model: &mut Model, tuning: &Tuning, dives: u64) -> Vec<Proposal> {
    let cube = model.cube.clone();
    let mut generator = Phase::Importance.generator(tuning.seed);
    let parameters: Vec<_> = cube
        .axes
        .iter()
        .zip(cube.pick(&tuning.start))
        .map(|(axis, start)| Alternatives {
            name: &axis.parameter.name,
            start,
            grid: axis.grid(GRID),
        })
        .collect();
    let trials = dives / (VARIATIONS as u64 + 1);
    let seeds_per_block = trials.div_ceil(MOST_BLOCKS).max(1);

    let mut batch: Vec<Proposal> = Vec::new();
    // A block has fewer dives if some of its variations are left out, which leaves room for more.
    let mut dives_left = dives;
    while dives_left >= seeds_per_block * (VARIATIONS as u64 + 1) {
        let assignments: Vec<_> = (1..VARIATIONS)
            .filter_map(|_| random_assignment(&parameters, &tuning.best, &mut generator))
            .collect();
        let stratum = model.next_stratum();
        let best = tuning.best.resolve(&model.strata[stratum].features);
        let candidates = with_variations(best, &assignments);

        dives_left -= seeds_per_block * candidates.len() as u64;

        // The model averages successive trials into one block if they share the same `Arc`.
        let candidates: Arc<[Values]> = match batch.last() {
            Some(last) if *last.candidates == candidates => last.candidates.clone(),
            _ => candidates.into(),
        };
        for _ in 0..seeds_per_block {
            let scenario = model.next_scenario(stratum);
            batch.push(Proposal::new(
                scenario,
                batch.len() as u64,
                candidates.clone(),
            ));
        }
    }
    batch
}

/// Picks a random parameter, and either its start value or a random value from its grid.
fn random_assignment<'a>(
    parameters: &'a [Alternatives],
    best: &Values,
    generator: &mut ChaCha8Rng,
) -> Option<Assignment<'a>> {
    let parameter = parameters.choose(generator)?;
    let is_tuned = best.get(parameter.name) != Some(parameter.start);
    let value = if is_tuned && generator.random_bool(PUT_BACK) {
        parameter.start
    } else {
        parameter.grid.choose(generator)?
    };
    Some(Assignment {
        name: parameter.name,
        value,
    })
}

/// Returns `best`, followed by a variation for each assignment. A last variation makes the first
/// two assignments together, which completes a 2 × 2 factorial design that shows their interaction.
/// Invalid and repeated variations are left out.
fn with_variations(best: Values, assignments: &[Assignment]) -> Vec<Values> {
    let mut candidates = vec![best];
    for together in assignments.chunks(1).chain(assignments.get(..2)) {
        let mut varied = candidates[0].clone();
        let is_valid = together.iter().all(|assignment| {
            varied
                .set_value(assignment.name, assignment.value.clone())
                .is_ok()
        });
        if is_valid && !candidates.contains(&varied) {
            candidates.push(varied);
        }
    }
    candidates
}
