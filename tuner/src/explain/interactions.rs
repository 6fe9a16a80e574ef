//! Finds the pairs of parameters that interact, which means that their effects do not add up.

use rayon::prelude::*;

use super::curves::{AxisCurve, deepest};
use super::reader::Reader;
use crate::Interaction;
use crate::model::{Posterior, argmax};

/// Pairs are formed from this many parameters, which are those with the largest effects.
const PARAMETERS: usize = 5;
/// The number of pairs that are reported.
const KEPT: usize = 3;
/// The most values along each side of a pair's grid.
const SIDE: usize = 7;
/// An interaction is clear if its strength exceeds this number. The threshold is above 1 because
/// the strength is the largest of many noisy figures.
const CLEAR: f64 = 1.15;

/// An interaction, with the strength of the evidence for it.
struct Rated {
    /// The largest departure from additive effects, divided by its 95% margin of error.
    strength: f64,
    interaction: Interaction,
}

impl Reader<'_> {
    /// Returns the strongest interactions among the parameters with the largest effects, strongest
    /// first.
    pub fn interactions(&self, curves: &[AxisCurve]) -> Vec<Interaction> {
        let mut axes = deepest(curves, PARAMETERS);
        axes.sort_unstable();
        let pairs: Vec<_> = (0..axes.len())
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .collect();
        let mut found: Vec<_> = pairs
            .into_par_iter()
            .map(|(a, b)| self.interaction([axes[a], axes[b]]))
            .collect();
        found.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        found
            .into_iter()
            .take(KEPT)
            .map(|rated| rated.interaction)
            .collect()
    }

    /// Predicts the share on a grid over a pair of axes, and rates how strongly the two interact.
    fn interaction(&self, pair: [usize; 2]) -> Rated {
        let axes = pair.map(|index| &self.model.cube.axes[index]);
        let values = axes.map(|axis| axis.grid(SIDE).into_iter().take(SIDE).collect::<Vec<_>>());
        let cells = values[0].iter().flat_map(|a| {
            values[1]
                .iter()
                .map(move |b| vec![(pair[0], a), (pair[1], b)])
        });
        let posterior = self.predict(&cells.collect::<Vec<_>>());
        let width = values[1].len();
        let strength = self.strength(&posterior, width);

        let unchanged = posterior.means.len() - 1;
        let changes: Vec<_> = (0..unchanged)
            .map(|cell| self.change(posterior.difference(cell, unchanged)))
            .collect();
        let interaction = Interaction {
            parameters: axes.map(|axis| axis.parameter.name.clone()),
            changes: changes.chunks(width).map(<[_]>::to_vec).collect(),
            values,
            is_clear: strength > CLEAR,
        };
        Rated {
            strength,
            interaction,
        }
    }

    /// Returns the [`Rated::strength`] of a grid whose rows have `width` cells.
    ///
    /// Each cell spans a rectangle with the best cell. If the effects add up, the sums over the two
    /// diagonals of that rectangle are equal, so their difference measures the interaction.
    fn strength(&self, posterior: &Posterior, width: usize) -> f64 {
        let cells = posterior.means.len() - 1;
        let best = argmax(&posterior.means[..cells]);

        let mut strength: f64 = 0.0;
        for cell in 0..cells {
            let in_own_row = cell - cell % width + best % width;
            let in_own_column = best - best % width + cell % width;
            if cell == in_own_row || cell == in_own_column {
                continue;
            }
            let terms = [
                (cell, 1.0),
                (best, 1.0),
                (in_own_row, -1.0),
                (in_own_column, -1.0),
            ];
            let excess = self.band(posterior.contrast(&terms));
            strength = strength.max(excess.mean.abs() / (excess.high - excess.mean));
        }
        strength
    }
}
