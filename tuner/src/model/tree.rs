//! Grows a policy tree, which divides the strata by their features into leaves that are best played
//! with different points.

use rayon::prelude::*;

use super::optimum::argmax;
use super::strata::{Span, Stratum};
use super::{Leaf, Model};
use crate::cube::Point;

/// The largest number of leaves, which keeps the answer readable.
const MOST_LEAVES: usize = 8;
/// A leaf is split only if the gain is more than this many standard deviations above 0.
const SPLIT_EVIDENCE: f64 = 0.3;
/// At most one stratum in this many may have dives on both sides of a split.
const STRADDLING: usize = 10;

/// A condition that puts a feature on one side of a gap between strata.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// The index of the feature.
    pub feature: usize,
    /// The interval between the two sides, in which the threshold will lie.
    pub gap: Span,
    /// Whether the condition selects the side below the gap.
    pub is_below: bool,
}

/// A way to divide some strata in two by one feature.
struct Partition {
    feature: usize,
    gap: Span,
    /// The width of the gap relative to the feature's size. It is negative if the sides overlap.
    width: f64,
    /// The strata below the gap, sorted.
    below: Vec<usize>,
    /// The strata above the gap, sorted.
    above: Vec<usize>,
}

/// Two leaves that could replace one.
struct Split {
    /// The posterior mean of what the replacement gains.
    gain: f64,
    halves: [Leaf; 2],
}

/// A leaf of the growing tree, with its best split if any is worth making.
struct Node {
    leaf: Leaf,
    split: Option<Split>,
}

impl Model {
    /// Returns the optimum of each stratum on its own. Each local search starts from the best of
    /// the points of `policy` and the stratum's entry in `earlier`, which may be empty.
    pub fn stratum_optima(&self, policy: &[Leaf], earlier: &[Point]) -> Vec<Point> {
        let optimum = |stratum: usize| {
            let mut mean = self.surrogate.mean(&[stratum]);
            let origins: Vec<&Point> = policy
                .iter()
                .map(|leaf| &leaf.point)
                .chain(earlier.get(stratum))
                .collect();
            let means: Vec<f64> = origins.iter().map(|origin| mean(origin)).collect();
            self.climb(&[stratum], origins[argmax(&means)].clone())
        };
        (0..self.strata.len())
            .into_par_iter()
            .map(optimum)
            .collect()
    }

    /// Grows a tree from the leaf `whole`, and returns its leaves. Each step makes the split that
    /// gains most. The search for a new leaf's point starts from the best of the `known` points.
    pub fn split(&self, whole: Leaf, known: &[Point]) -> Vec<Leaf> {
        let means_in = |stratum: usize| -> Vec<f64> {
            let mut mean = self.surrogate.mean(&[stratum]);
            known.iter().map(|point| mean(point)).collect()
        };
        let means: Vec<_> = (0..self.strata.len())
            .into_par_iter()
            .map(means_in)
            .collect();
        let node = |leaf: Leaf| Node {
            split: self.best_split(&leaf, known, &means),
            leaf,
        };

        let mut nodes = vec![node(whole)];
        while nodes.len() < MOST_LEAVES {
            let gains = nodes
                .iter()
                .enumerate()
                .filter_map(|(index, node)| Some((index, node.split.as_ref()?.gain)));
            let Some((best, _)) = gains.max_by(|(_, a), (_, b)| a.total_cmp(b)) else {
                break;
            };
            if let Some(split) = nodes.remove(best).split {
                nodes.par_extend(split.halves.into_par_iter().map(node));
            }
        }
        nodes.into_iter().map(|node| node.leaf).collect()
    }

    /// Returns the most promising split of `leaf`, if there is enough evidence that it gains.
    /// `means[stratum][index]` is the posterior mean of `known[index]` in that stratum.
    fn best_split(&self, leaf: &Leaf, known: &[Point], means: &[Vec<f64>]) -> Option<Split> {
        let totals = |strata: &[usize]| -> Vec<f64> {
            (0..known.len())
                .map(|index| strata.iter().map(|&stratum| means[stratum][index]).sum())
                .collect()
        };
        let best_total = |strata: &[usize]| {
            let totals = totals(strata);
            totals[argmax(&totals)]
        };

        // Partitions are ranked cheaply, as if each side played its best known point.
        let partitions = partitions(&leaf.strata, &self.strata);
        let scores: Vec<f64> = partitions
            .iter()
            .map(|partition| best_total(&partition.below) + best_total(&partition.above))
            .collect();
        let best = partitions.get(argmax(&scores))?;

        let half = |strata: &[usize], cut: Cut| {
            let origin = known[argmax(&totals(strata))].clone();
            Leaf {
                cuts: [&leaf.cuts[..], &[cut]].concat(),
                point: self.cautious_optimum(strata, &[origin], &[]),
                strata: strata.to_vec(),
            }
        };
        let below = Cut {
            feature: best.feature,
            gap: best.gap,
            is_below: true,
        };
        let above = Cut {
            is_below: false,
            ..below
        };
        let halves = [half(&best.below, below), half(&best.above, above)];

        let gain = self.gain(&halves, std::slice::from_ref(leaf));
        if gain.at_least(SPLIT_EVIDENCE) > 0.0 {
            Some(Split {
                gain: gain.mean,
                halves,
            })
        } else {
            None
        }
    }
}

/// Returns every way in which one feature divides `strata`, which are indices into `all`. Where
/// several features give the same two sides, only the feature with the widest gap is kept, since
/// it is the most likely to hold in other scenarios.
fn partitions(strata: &[usize], all: &[Stratum]) -> Vec<Partition> {
    let mut found = Vec::new();
    for (feature, _) in all[0].spans.iter().enumerate() {
        found.extend(partitions_by(feature, strata, all));
    }
    found.sort_by(|a, b| b.width.total_cmp(&a.width));

    let mut distinct: Vec<Partition> = Vec::new();
    for partition in found {
        let is_repeat = distinct
            .iter()
            .any(|kept| kept.below == partition.below || kept.above == partition.below);
        if !is_repeat {
            distinct.push(partition);
        }
    }
    distinct
}

/// Returns every way in which `feature` divides `strata`, which are indices into `all`.
fn partitions_by(feature: usize, strata: &[usize], all: &[Stratum]) -> Vec<Partition> {
    let span = |&stratum: &usize| all[stratum].spans[feature];
    let middle = |stratum: &usize| span(stratum).middle();
    let mut order = strata.to_vec();
    order.sort_by(|a, b| middle(a).total_cmp(&middle(b)));

    let mut found = Vec::new();
    let counts =
        (1..order.len()).filter(|&count| middle(&order[count - 1]) < middle(&order[count]));
    for count in counts {
        let (below, above) = order.split_at(count);
        let mut gap = Span {
            low: below
                .iter()
                .map(|stratum| span(stratum).high)
                .fold(f64::MIN, f64::max),
            high: above
                .iter()
                .map(|stratum| span(stratum).low)
                .fold(f64::MAX, f64::min),
        };
        let width = (gap.high - gap.low) / (gap.high.abs() + gap.low.abs()).max(f64::MIN_POSITIVE);
        if gap.low >= gap.high {
            // The sides overlap, so cut between the middles of the two nearest strata.
            gap = Span {
                low: middle(&below[count - 1]),
                high: middle(&above[0]),
            };
            let straddling = strata
                .iter()
                .map(span)
                .filter(|span| span.low < gap.high && span.high > gap.low);
            if straddling.count() * STRADDLING > strata.len() {
                continue;
            }
        }

        let (mut below, mut above) = (below.to_vec(), above.to_vec());
        below.sort_unstable();
        above.sort_unstable();
        found.push(Partition {
            feature,
            gap,
            width,
            below,
            above,
        });
    }
    found
}
