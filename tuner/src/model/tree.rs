//! Parts the strata by their features into leaves that want different points: a policy tree.

use rayon::prelude::*;

use super::strata::{Span, Stratum};
use super::{Leaf, Model};
use crate::cube::Point;

/// The most leaves, so that a person can still read the answer.
const MOST_LEAVES: usize = 8;
/// The standard deviations by which a split must gain, for the search to explore it.
const SPLIT_EVIDENCE: f64 = 0.3;
/// At most one stratum in this many may have dives on both sides of a split.
const STRADDLING: usize = 10;

/// That a feature lies below a gap between the strata, or else above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub feature: usize,
    pub gap: Span,
    pub is_below: bool,
}

/// The strata below a cut, and those above it.
type Halves = [Vec<usize>; 2];

impl Model {
    /// Each stratum's own top, from the better of its `earlier` one and the `policy`'s point.
    pub fn own_tops(&self, policy: &[Leaf], earlier: &[Point]) -> Vec<Point> {
        let top = |stratum: usize| {
            let mut mean = self.surrogate.mean(&[stratum]);
            let origins = policy
                .iter()
                .map(|it| &it.point)
                .chain(earlier.get(stratum));
            let best = origins
                .map(|it| (mean(it), it))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            self.climb(&[stratum], best.map_or(&policy[0].point, |it| it.1).clone())
        };
        (0..self.strata.len()).into_par_iter().map(top).collect()
    }

    /// Splits `whole` for as long as that pays. A leaf's point is sought from those `known`.
    pub fn split(&self, whole: Leaf, known: &[Point]) -> Vec<Leaf> {
        let heights = |stratum| {
            Vec::from_iter(
                known
                    .iter()
                    .map(|it| &it[..])
                    .map(self.surrogate.mean(&[stratum])),
            )
        };
        let heights: Vec<_> = (0..self.strata.len())
            .into_par_iter()
            .map(heights)
            .collect();
        let with_split = |leaf: Leaf| (self.best_split(&leaf, known, &heights), leaf);
        let mut leaves = vec![with_split(whole)];
        while leaves.len() < MOST_LEAVES {
            let gains = (0..leaves.len()).filter_map(|i| Some((i, leaves[i].0.as_ref()?.0)));
            let Some((best, _)) = gains.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            let halves = leaves.remove(best).0.into_iter().flat_map(|split| split.1);
            leaves.par_extend(Vec::from_iter(halves).into_par_iter().map(with_split));
        }
        leaves.into_iter().map(|(_, leaf)| leaf).collect()
    }

    /// The split that gains most, with its gain. `heights` has each stratum's mean at each known point.
    fn best_split(
        &self,
        leaf: &Leaf,
        known: &[Point],
        heights: &[Vec<f64>],
    ) -> Option<(f64, [Leaf; 2])> {
        let best = |strata: &[usize]| {
            let sums = (0..known.len())
                .map(|at| (strata.iter().map(|&it| heights[it][at]).sum::<f64>(), at));
            sums.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        };
        let ranked = (splits(&leaf.strata, &self.strata).into_iter())
            .map(|split| (split.1.iter().map(|half| best(half).0).sum::<f64>(), split));
        let (_, (cut, [below, above])) = ranked.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let halves = [(true, below), (false, above)].map(|(is_below, strata)| Leaf {
            cuts: [&leaf.cuts[..], &[Cut { is_below, ..cut }]].concat(),
            point: self.cautious_top(&strata, &[known[best(&strata).1].clone()], &[]),
            strata,
        });
        let gain = self.gain(&halves, std::slice::from_ref(leaf));
        (gain.at_least(SPLIT_EVIDENCE) > 0.0).then_some((gain.mean, halves))
    }
}

/// The ways in which one feature parts the strata. Of the features that part them alike, the one
/// with the widest gap is likeliest to hold on other scenarios.
fn splits(strata: &[usize], all: &[Stratum]) -> Vec<(Cut, Halves)> {
    let mut found: Vec<(f64, Cut, Halves)> = Vec::new();
    for (feature, _) in all[0].spans.iter().enumerate() {
        let span = |&stratum: &usize| all[stratum].spans[feature];
        let middle = |stratum: &usize| f64::midpoint(span(stratum).0, span(stratum).1);
        let mut order = strata.to_vec();
        order.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        let counts = (1..order.len()).filter(|&i| middle(&order[i - 1]) < middle(&order[i]));
        for count in counts {
            let (below, above) = order.split_at(count);
            let mut gap = (
                below.iter().map(|s| span(s).1).fold(f64::MIN, f64::max),
                above.iter().map(|s| span(s).0).fold(f64::MAX, f64::min),
            );
            let width = (gap.1 - gap.0) / (gap.1.abs() + gap.0.abs()).max(f64::MIN_POSITIVE);
            if gap.0 >= gap.1 {
                gap = (middle(&below[count - 1]), middle(&above[0]));
                let straddles = |s: &&usize| span(s).0 < gap.1 && span(s).1 > gap.0;
                if strata.iter().filter(straddles).count() * STRADDLING > strata.len() {
                    continue;
                }
            }
            let mut halves = [below.to_vec(), above.to_vec()];
            halves.iter_mut().for_each(|half| half.sort_unstable());
            let is_below = true;
            found.push((
                width,
                Cut {
                    feature,
                    gap,
                    is_below,
                },
                halves,
            ));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut distinct: Vec<(Cut, Halves)> = Vec::new();
    for (_, cut, halves) in found {
        if !distinct.iter().any(|(_, known)| known.contains(&halves[0])) {
            distinct.push((cut, halves));
        }
    }
    distinct
}
