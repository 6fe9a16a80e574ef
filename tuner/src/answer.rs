//! Turns the model's best points into values that a person can read: as few changes, digits and
//! conditions as the dives allow.

use isnork_parameters::{Case, Comparison, Condition, Value, Values};

use crate::axes;
use crate::landscape::Landscape;
use crate::model::{Cut, Group, Model, Point, Span, Surface};

/// A simpler value must lose less than this many standard deviations.
const UNCLEAR: f64 = 1.2;
/// All simplifying together may lose this part of the gain.
const ALLOWANCE: f64 = 0.025;

/// The largest group has the file's own values, and each other group a case.
pub(crate) fn values(landscape: &Landscape, model: &Model, groups: &[Group]) -> Values {
    let start = landscape.cube.start();
    let gain = model.gain(groups, &landscape.groups(start)).mean;
    let mut groups = groups.to_vec();
    groups.sort_by_key(|group| std::cmp::Reverse(group.strata.len()));
    let simple = |group: &Group, reference: &[Value]| {
        let surface = model.surface(&group.strata);
        let allowance = ALLOWANCE * gain.max(0.0) * model.part(&group.strata);
        simplify(
            landscape,
            &surface,
            group.point.clone(),
            reference,
            allowance,
        )
    };

    let searched = landscape
        .parameters
        .iter()
        .filter_map(|it| start.get(&it.name));
    let base = simple(&groups[0], &Vec::from_iter(searched.cloned()));
    let mut values = landscape.cube.with(base.iter().cloned());
    for group in &groups[1..] {
        let own = landscape.parameters.iter().zip(simple(group, &base));
        let changes = own.zip(&base).filter(|((_, own), base)| own != *base);
        let case = changes.fold(
            Case::new(conditions(landscape, group)),
            |case, ((it, own), _)| case.with_value(&it.name, own),
        );
        if case.values().len() > 0 {
            values = values.with_case(case).expect("a case has searched values");
        }
    }
    values
}

/// Puts each parameter back to its `reference` value, or else rounds it, where that costs nothing
/// that the dives can show.
fn simplify(
    landscape: &Landscape,
    surface: &Surface,
    mut point: Point,
    reference: &[Value],
    mut allowance: f64,
) -> Vec<Value> {
    let parameters = &landscape.parameters;
    let moved = |point: &Point, axis: usize, value: &Value| {
        let mut moved = point.clone();
        moved[axis] = axes::place(&parameters[axis], value);
        (surface.change(&moved, point), moved)
    };
    let back = |axis: usize| (moved(&point, axis, &reference[axis]).0.mean, axis);
    let mut order = Vec::from_iter((0..point.len()).map(back));
    order.sort_by(|a, b| a.0.total_cmp(&b.0));

    let for_rounding = 0.2 * allowance / point.len() as f64;
    allowance *= 0.8;
    let mut values = reference.to_vec();
    for (_, axis) in order {
        let (loss, back) = moved(&point, axis, &reference[axis]);
        if loss.at_least(UNCLEAR) <= 0.0 && loss.mean <= allowance {
            (point, allowance) = (back, allowance - loss.mean.max(0.0));
            continue;
        }
        let exact = axes::value(&parameters[axis].kind, point[axis]);
        let is_free = |value: &Value| {
            let (loss, _) = moved(&point, axis, value);
            loss.at_least(UNCLEAR) <= 0.0 && loss.mean <= for_rounding
        };
        let round = axes::rounder(&parameters[axis], &exact)
            .into_iter()
            .find(is_free);
        values[axis] = round.unwrap_or(exact);
        point[axis] = axes::place(&parameters[axis], &values[axis]);
    }
    values
}

/// The group's cuts, but for those that the others make needless.
fn conditions(landscape: &Landscape, group: &Group) -> Vec<Condition> {
    let may_pass = |spans: &[Span], cut: &Cut| match cut.is_below {
        true => spans[cut.feature].0 < threshold(cut.gap),
        false => spans[cut.feature].1 >= threshold(cut.gap),
    };
    let passing = |cuts: &[Cut]| {
        let passes = |spans: &&Vec<Span>| cuts.iter().all(|cut| may_pass(spans, cut));
        landscape.spans.iter().filter(passes).count()
    };
    let mut cuts = group.cuts.clone();
    for index in (0..cuts.len()).rev() {
        let others = [&cuts[..index], &cuts[index + 1..]].concat();
        if !others.is_empty() && passing(&others) == passing(&cuts) {
            cuts = others;
        }
    }
    let names = Vec::from_iter(landscape.features[0].iter().map(|(name, _)| name));
    let condition = |cut: &Cut| {
        let comparison = if cut.is_below {
            Comparison::Less
        } else {
            Comparison::AtLeast
        };
        Condition::new(names[cut.feature], comparison, threshold(cut.gap))
    };
    cuts.iter().map(condition).collect()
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
    axes::roundings(middle, 10.0 * leeway)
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
