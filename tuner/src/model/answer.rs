//! Turns a policy into values that a person can read, with as few changes, digits and conditions as
//! the dives justify.

use isnork_parameters::{Case, Comparison, Condition, Value, Values};

use super::strata::Span;
use super::{Cut, Leaf, Model};
use crate::axis::roundings;
use crate::cube::Point;

/// The fraction of the predicted gain that simplifying may give up. The loss is also limited to one
/// standard deviation of that gain.
const ALLOWANCE: f64 = 0.03;
/// The fraction of the allowance that rounding may lose. It is divided evenly among the axes.
const ROUNDING_FRACTION: f64 = 0.2;

impl Model {
    /// Returns simplified values that play `policy`. The leaf with the most strata gives the plain
    /// values, and each other leaf becomes a case.
    pub fn values(&self, policy: &[Leaf]) -> Values {
        let gain = self.gain(policy, &self.policy(self.cube.start()));
        let allowance = (ALLOWANCE * gain.mean).min(gain.deviation).max(0.0);
        let mut leaves = policy.to_vec();
        leaves.sort_by_key(|leaf| std::cmp::Reverse(leaf.strata.len()));
        let simple = |leaf: &Leaf, reference: &[Value]| {
            let part = leaf.strata.len() as f64 / self.strata.len() as f64;
            self.simplify(leaf, reference, allowance * part)
        };
        let start: Vec<Value> = self.cube.pick(self.cube.start()).cloned().collect();
        let base = simple(&leaves[0], &start);

        let mut values = self.cube.with(base.iter().cloned());
        for leaf in &leaves[1..] {
            let mut case = Case::new(self.conditions(leaf));
            for ((axis, own), base) in self.cube.axes.iter().zip(simple(leaf, &base)).zip(&base) {
                if own != *base {
                    case = case.with_value(&axis.parameter.name, own);
                }
            }
            values = values.with_case(case).expect("a case has searched values");
        }
        values
    }

    /// Returns a value for each axis of the leaf's point. Each parameter is put back to its
    /// `reference` value, or else rounded, as long as the posterior mean falls by no more than
    /// about `allowance`.
    fn simplify(&self, leaf: &Leaf, reference: &[Value], allowance: f64) -> Vec<Value> {
        let axes = &self.cube.axes;
        let mut mean = self.surrogate.mean(&leaf.strata);
        let mut current_mean = mean(&leaf.point);
        // Returns the point with one value replaced, and the posterior mean there.
        let mut try_value = |point: &Point, axis: usize, value: &Value| {
            let mut moved = point.clone();
            moved[axis] = axes[axis].place(value);
            let moved_mean = mean(&self.cube.snapped(moved.clone()));
            (moved, moved_mean)
        };

        // The parameters that cost least to put back go first.
        let mut point = leaf.point.clone();
        let mut means_if_reset = Vec::new();
        for (axis, value) in reference.iter().enumerate() {
            let (_, reset_mean) = try_value(&point, axis, value);
            means_if_reset.push(reset_mean);
        }
        let mut order: Vec<usize> = (0..axes.len()).collect();
        order.sort_by(|&a, &b| means_if_reset[b].total_cmp(&means_if_reset[a]));

        let mut values = reference.to_vec();
        let floor = current_mean - allowance;
        let rounding_allowance = ROUNDING_FRACTION * allowance / axes.len() as f64;
        for axis in order {
            // Each option is a value and the lowest mean at which it is accepted, simplest first.
            let exact = axes[axis].value(point[axis]);
            let mut options = vec![(reference[axis].clone(), floor.min(current_mean))];
            for rounded in axes[axis].rounder(&exact) {
                options.push((rounded, current_mean - rounding_allowance));
            }

            for (value, lowest_mean) in options {
                let (simpler, simpler_mean) = try_value(&point, axis, &value);
                if simpler_mean >= lowest_mean || value == exact {
                    current_mean = simpler_mean;
                    point = simpler;
                    values[axis] = value;
                    break;
                }
            }
        }
        values
    }

    /// Returns the conditions that select `leaf`, without those that a later cut implies. The
    /// conditions of two leaves never both hold.
    fn conditions(&self, leaf: &Leaf) -> Vec<Condition> {
        let is_last = |&(index, cut): &(usize, &Cut)| {
            let mut later = leaf.cuts[index + 1..].iter();
            !later.any(|other| (other.feature, other.is_below) == (cut.feature, cut.is_below))
        };
        let names: Vec<_> = self.strata[0]
            .features
            .iter()
            .map(|(name, _)| name)
            .collect();
        let condition = |cut: &Cut| {
            let comparison = if cut.is_below {
                Comparison::Less
            } else {
                Comparison::AtLeast
            };
            Condition::new(names[cut.feature], comparison, threshold(cut.gap))
        };
        let cuts = leaf.cuts.iter().enumerate().filter(is_last);
        cuts.map(|(_, cut)| condition(cut)).collect()
    }
}

/// Returns a number with few digits near the middle of `gap`. The middle of a positive gap is its
/// geometric mean, since most features are sizes, whose ratios matter.
fn threshold(gap: Span) -> f64 {
    let Span {
        low: below,
        high: above,
    } = gap;
    let middle = if below > 0.0 {
        (below * above).sqrt()
    } else {
        f64::midpoint(below, above)
    };
    let leeway = (middle - below).min(above - middle);
    let is_near = |round: &f64| (round - middle).abs() < leeway / 3.0;
    roundings(middle, 10.0 * leeway)
        .find(is_near)
        .unwrap_or(middle)
}

#[cfg(test)]
mod tests {
    #[test]
    fn thresholds_are_short_and_inside_their_gaps() {
        let gaps = [
            (20.0, 30.0),
            (0.0, 1.0),
            (0.0, 0.27),
            (0.9, 40.0),
            (-3.0, -2.0),
        ];
        let thresholds = gaps.map(|(low, high)| super::threshold(super::Span { low, high }));
        assert_eq!(thresholds, [24.0, 0.5, 0.1, 6.0, -2.5]);
    }
}
