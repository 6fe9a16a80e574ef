//! Converts the engine's losses to the form that runs store.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use creatures::Board;
use isnork_dive::Outcome;
use isnork_tournament::{Cause, Loss};
use scoring::Stock;

/// The largest number of species on one board whose lost points are reported separately. The points
/// lost on the board's other species are reported as one total for each cause.
const MAX_NAMED_SPECIES: usize = 24;

/// The identifier of each of the engine's [causes of loss](isnork_dive::Cause), with the phrase
/// that describes the cause in reports, in the order of that enum. A species' name replaces the
/// `{}` in a phrase.
pub const CAUSES: [(&str, &str); 4] = [
    ("never_found", "never finding {}"),
    ("not_reached", "finding {}, but not with everyone"),
    ("danger", "coming too close to {}"),
    ("rescue", "stranding snorkelers away from the boat"),
];

/// Returns [`CAUSES`] in the form that a run's description holds.
pub(crate) fn causes() -> Vec<Cause> {
    let cause = |(name, phrase): (&str, &str)| Cause {
        name: name.into(),
        phrase: phrase.into(),
    };
    CAUSES.map(cause).to_vec()
}

/// Returns the names of the species whose lost points are reported separately, keyed by their index
/// on the board. They are the `MAX_NAMED_SPECIES` species that can earn or cost the most.
pub(crate) fn named_species(board: &Board) -> BTreeMap<u16, String> {
    let mut ranked: Vec<_> = (0..).zip(board.species()).collect();
    ranked.sort_by_cached_key(|(_, species)| {
        let stock = Stock::new(species.happiness, species.dangerous, species.max_count);
        let points_at_stake = stock.ceiling() + stock.penalty() * species.max_count as usize;
        Reverse(points_at_stake)
    });

    ranked
        .into_iter()
        .take(MAX_NAMED_SPECIES)
        .map(|(index, species)| (index, species.name.to_string()))
        .collect()
}

/// Returns a dive's losses in the form that runs store. The losses that concern none of the `named`
/// species are added up into one loss for each cause.
pub(crate) fn pooled(outcome: &Outcome, named: &BTreeMap<u16, String>) -> Vec<Loss> {
    let mut losses: Vec<Loss> = Vec::new();
    // For each cause, the index in `losses` of the loss that collects the unnamed species.
    let mut pools = [None::<usize>; CAUSES.len()];

    for loss in &outcome.losses {
        let cause = loss.cause as u8;
        let amount = loss.points.to_f64();
        let item = loss
            .species
            .map(|index| index as u16)
            .filter(|index| named.contains_key(index));

        if item.is_none() {
            let pool = &mut pools[usize::from(cause)];
            if let Some(index) = *pool {
                losses[index].amount += amount;
                // A pool of penalties counts as unavoidable only if all of them came in minute 0.
                if loss.cause == isnork_dive::Cause::Danger && losses[index].moment == 0 {
                    losses[index].moment = loss.minute as u16;
                }
                continue;
            }
            *pool = Some(losses.len());
        }
        losses.push(Loss {
            cause,
            item,
            moment: loss.minute as u16,
            amount,
        });
    }
    losses
}
