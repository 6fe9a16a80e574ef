//! A dive's losses, as runs keep them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use creatures::Board;
use isnork_dive::Outcome;
use isnork_tournament::{Cause, Loss};
use scoring::Stock;

/// A board's other species are pooled.
const MOST_NAMED: usize = 24;

/// The names and phrases of the engine's [causes](isnork_dive::Cause), in their order.
pub const CAUSES: [(&str, &str); 4] = [
    ("never_found", "never finding {}"),
    ("not_reached", "finding {}, but not with everyone"),
    ("danger", "coming too close to {}"),
    ("rescue", "stranding snorkelers away from the boat"),
];

pub(crate) fn causes() -> Vec<Cause> {
    let cause = |(name, phrase): (&str, &str)| Cause {
        name: name.into(),
        phrase: phrase.into(),
    };
    CAUSES.map(cause).to_vec()
}

/// The species that can pay or cost most, by their place on the board.
pub(crate) fn named_species(board: &Board) -> BTreeMap<u16, String> {
    let mut species = Vec::from_iter((0..).zip(board.species()));
    species.sort_by_cached_key(|(_, it)| {
        let stock = Stock::new(it.happiness, it.dangerous, it.max_count);
        Reverse(stock.ceiling() + stock.penalty() * it.max_count as usize)
    });
    let named = species.into_iter().take(MOST_NAMED);
    named
        .map(|(place, it)| (place, it.name.to_string()))
        .collect()
}

pub(crate) fn pooled(outcome: &Outcome, named: &BTreeMap<u16, String>) -> Vec<Loss> {
    let (mut losses, mut pools) = (Vec::<Loss>::new(), [None::<usize>; CAUSES.len()]);
    for loss in &outcome.losses {
        let item = loss
            .species
            .map(|it| it as u16)
            .filter(|it| named.contains_key(it));
        let (cause, amount) = (loss.cause as u8, loss.points.to_f64());
        match &mut pools[usize::from(cause)] {
            Some(pool) if item.is_none() => losses[*pool].amount += amount,
            pool => {
                *pool = pool.or(item.is_none().then_some(losses.len()));
                losses.push(Loss {
                    cause,
                    item,
                    moment: loss.minute as u16,
                    amount,
                });
            }
        }
    }
    losses
}
