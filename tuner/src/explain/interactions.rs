//! The pairs of parameters whose effects are furthest from adding up.

use rayon::prelude::*;

use super::curves::{Reader, deepest};
use crate::{Curve, Interaction};

/// Pairs are sought among this many parameters, and this many are kept.
const CANDIDATES: usize = 5;
const KEPT: usize = 3;
/// The most values on a side of a map.
const SIDE: usize = 7;
/// An interaction is clear at this many times its 95% margin, since it is the largest of many.
const CLEAR: f64 = 1.15;

impl Reader<'_> {
    pub fn interactions(&self, curves: &[(usize, Curve)]) -> Vec<Interaction> {
        let mut axes = deepest(curves, CANDIDATES);
        axes.sort_unstable();
        let pairs = Vec::from_iter((0..axes.len()).flat_map(|b| (0..b).map(move |a| (a, b))));
        let mut found: Vec<_> = pairs
            .into_par_iter()
            .map(|(a, b)| self.interaction([axes[a], axes[b]]))
            .collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().take(KEPT).map(|it| it.1).collect()
    }

    /// The map, after its largest difference of differences over that one's margin.
    fn interaction(&self, pair: [usize; 2]) -> (f64, Interaction) {
        let axes = pair.map(|it| &self.model.cube.axes[it]);
        let values = axes.map(|it| Vec::from_iter(it.grid(SIDE).into_iter().take(SIDE)));
        let cells = values[0].iter().flat_map(|a| {
            values[1]
                .iter()
                .map(move |b| vec![(pair[0], a), (pair[1], b)])
        });
        let posterior = self.predict(&Vec::from_iter(cells));
        let (width, count) = (values[1].len(), posterior.means.len() - 1);
        let top = (0..count)
            .max_by(|&a, &b| posterior.means[a].total_cmp(&posterior.means[b]))
            .unwrap_or(0);
        let strength = |cell: usize| {
            let corners = [
                cell - cell % width + top % width,
                top - top % width + cell % width,
            ];
            let excess = self.band(posterior.contrast(&[
                (cell, 1.0),
                (top, 1.0),
                (corners[0], -1.0),
                (corners[1], -1.0),
            ]));
            if corners.contains(&cell) {
                0.0
            } else {
                excess.mean.abs() / (excess.high - excess.mean)
            }
        };
        let strength = (0..count).map(strength).fold(0.0, f64::max);
        let changes = Vec::from_iter(
            (0..count).map(|cell| self.change(posterior.contrast(&[(cell, 1.0), (count, -1.0)]))),
        );
        let interaction = Interaction {
            parameters: axes.map(|it| it.parameter.name.clone()),
            changes: changes.chunks(width).map(<[_]>::to_vec).collect(),
            values,
            is_clear: strength > CLEAR,
        };
        (strength, interaction)
    }
}
