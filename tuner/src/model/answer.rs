//! Turns a policy into values that a person can read: as few changes, digits and conditions as the
//! dives allow.

use isnork_parameters::{Case, Comparison, Condition, Value, Values};

use super::strata::Span;
use super::{Cut, Leaf, Model};
use crate::axis::roundings;
use crate::cube::Point;

/// All simplifying together may lose this part of the gain, and at most its standard deviation.
const ALLOWANCE: f64 = 0.03;

impl Model {
    /// The largest leaf has the file's own values, and each other leaf a case.
    pub fn values(&self, policy: &[Leaf]) -> Values {
        let gain = self.gain(policy, &self.policy(self.cube.start()));
        let allowance = (ALLOWANCE * gain.mean).min(gain.deviation).max(0.0);
        let mut leaves = policy.to_vec();
        leaves.sort_by_key(|leaf| std::cmp::Reverse(leaf.strata.len()));
        let simple = |leaf: &Leaf, reference: &[Value]| {
            let part = leaf.strata.len() as f64 / self.strata.len() as f64;
            self.simplify(leaf, reference, allowance * part)
        };
        let base = simple(
            &leaves[0],
            &Vec::from_iter(self.cube.pick(self.cube.start()).cloned()),
        );
        let mut values = self.cube.with(base.iter().cloned());
        for leaf in &leaves[1..] {
            let own = self.cube.axes.iter().zip(simple(leaf, &base));
            let changes = own.zip(&base).filter(|((_, own), base)| own != *base);
            let case = Case::new(self.conditions(leaf));
            let case = changes.fold(case, |case, ((axis, own), _)| {
                case.with_value(&axis.parameter.name, own)
            });
            values = values.with_case(case).expect("a case has searched values");
        }
        values
    }

    /// Puts each parameter back to its `reference` value, or else rounds it, within the allowance.
    fn simplify(&self, leaf: &Leaf, reference: &[Value], allowance: f64) -> Vec<Value> {
        let (axes, mut mean) = (&self.cube.axes, self.surrogate.mean(&leaf.strata));
        let mut height = mean(&leaf.point);
        let mut moved = |point: &Point, axis: usize, value: &Value| {
            let mut moved = point.clone();
            moved[axis] = axes[axis].place(value);
            let height = mean(&self.cube.snapped(moved.clone()));
            (height, moved)
        };
        let mut point = leaf.point.clone();
        let mut order = Vec::from_iter(
            (0..axes.len()).map(|axis| (moved(&point, axis, &reference[axis]).0, axis)),
        );
        order.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut values = reference.to_vec();
        let (floor, for_rounding) = (height - allowance, 0.2 * allowance / axes.len() as f64);
        for (_, axis) in order {
            let exact = axes[axis].value(point[axis]);
            let rounded = axes[axis]
                .rounder(&exact)
                .into_iter()
                .map(|it| (it, height - for_rounding));
            for (value, least) in [(reference[axis].clone(), floor.min(height))]
                .into_iter()
                .chain(rounded)
            {
                let (there, simpler) = moved(&point, axis, &value);
                if there >= least || value == exact {
                    (height, point, values[axis]) = (there, simpler, value);
                    break;
                }
            }
        }
        values
    }

    /// The leaf's cuts, but for those that a later one implies. No two leaves' conditions overlap.
    fn conditions(&self, leaf: &Leaf) -> Vec<Condition> {
        let is_last = |&(index, cut): &(usize, &Cut)| {
            let mut later = leaf.cuts[index + 1..].iter();
            !later.any(|it| (it.feature, it.is_below) == (cut.feature, cut.is_below))
        };
        let names = Vec::from_iter(self.strata[0].features.iter().map(|(name, _)| name));
        let condition = |cut: &Cut| {
            let comparison = if cut.is_below {
                Comparison::Less
            } else {
                Comparison::AtLeast
            };
            Condition::new(names[cut.feature], comparison, threshold(cut.gap))
        };
        let cuts = leaf.cuts.iter().enumerate().filter(is_last);
        cuts.map(|it| condition(it.1)).collect()
    }
}

/// A short number near the middle of a gap. Features are mostly sizes, whose ratios matter.
fn threshold((below, above): Span) -> f64 {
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
        assert_eq!(gaps.map(super::threshold), [24.0, 0.5, 0.1, 6.0, -2.5]);
    }
}
