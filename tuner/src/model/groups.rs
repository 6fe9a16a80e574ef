//! Parts the strata by their features into groups that want different points: a decision tree.

use super::{Belief, Model, Point};

/// The most groups, so that a person can still read the answer.
const MOST_GROUPS: usize = 8;
/// A split must gain this many standard deviations. The caller judges the tree as a whole.
const LEAST_SPLIT: f64 = 0.6;
/// At most one stratum in this many may have dives on both sides of a split.
const STRADDLING: usize = 10;
/// A feature is tried at about this many thresholds at most.
const MOST_THRESHOLDS: usize = 12;

/// The least and the most that a feature is in a stratum.
pub(crate) type Span = (f64, f64);

/// That a feature lies below a gap between the strata, or else above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub feature: usize,
    pub gap: Span,
    pub is_below: bool,
}

/// Strata that play one point.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// What sets them apart from the others.
    pub cuts: Vec<Cut>,
    pub strata: Vec<usize>,
    pub point: Point,
}

/// The strata below a cut, and those above it.
type Halves = [Vec<usize>; 2];

impl Model {
    /// All strata, with the best point that is reached from `origins`.
    pub fn one_group(&self, origins: &[Point]) -> Group {
        let strata = Vec::from_iter(0..self.parts.len());
        Group {
            cuts: Vec::new(),
            point: self.mean_surface(&strata).top(origins),
            strata,
        }
    }

    /// Splits `whole` for as long as that pays. `spans` has each stratum's features.
    pub fn split(&self, whole: Group, spans: &[Vec<Span>], origins: &[Point]) -> Vec<Group> {
        let own_top = |stratum| self.mean_surface(&[stratum]).rough_top(origins);
        let tops: Vec<Point> = (0..self.parts.len()).map(own_top).collect();
        let with_split = |group: Group| (self.best_split(&group, spans, &tops), group);
        let mut groups = vec![with_split(whole)];
        while groups.len() < MOST_GROUPS {
            let gains = (0..groups.len()).filter_map(|i| Some((i, groups[i].0.as_ref()?.0)));
            let Some((best, _)) = gains.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            let halves = groups.remove(best).0.into_iter().flat_map(|split| split.1);
            groups.extend(halves.map(with_split));
        }
        groups.into_iter().map(|(_, group)| group).collect()
    }

    /// The split that gains most, with its gain. `tops` has each stratum's own best point.
    fn best_split(
        &self,
        group: &Group,
        spans: &[Vec<Span>],
        tops: &[Point],
    ) -> Option<(f64, [Group; 2])> {
        let origins = |strata: &[usize], count: usize| -> Vec<Point> {
            let some = strata.iter().step_by(strata.len().div_ceil(count));
            some.map(|&stratum| &tops[stratum])
                .chain([&group.point])
                .cloned()
                .collect()
        };
        let gain = |half: &Vec<usize>| {
            let surface = self.mean_surface(half);
            surface
                .change(&group.point, &surface.rough_top(&origins(half, 1)))
                .mean
        };
        let ranked = (splits(&group.strata, spans).into_iter())
            .map(|split| (split.1.iter().map(gain).sum::<f64>(), split));
        let (_, (cut, [below, above])) = ranked.max_by(|a, b| a.0.total_cmp(&b.0))?;

        let halves = [(true, below), (false, above)].map(|(is_below, strata)| Group {
            cuts: [&group.cuts[..], &[Cut { is_below, ..cut }]].concat(),
            point: self.mean_surface(&strata).top(&origins(&strata, 8)),
            strata,
        });
        let gain = self.gain(&halves, std::slice::from_ref(group));
        (gain.at_least(LEAST_SPLIT) > 0.0).then_some((gain.mean, halves))
    }

    /// What the suite's share gains when the same strata play as in `groups`, and not as in `others`.
    pub fn gain(&self, groups: &[Group], others: &[Group]) -> Belief {
        let height = |groups: &[Group]| -> Belief {
            let of = |group: &Group| {
                // From one point for all, since each surface has a usual point of its own.
                self.surface(&group.strata)
                    .change(&others[0].point, &group.point)
            };
            groups.iter().map(of).sum()
        };
        height(groups).plus(-1.0, &height(others))
    }
}

/// The ways in which one feature parts the strata. Of the features that part them alike, the one
/// with the widest gap is likeliest to hold on other scenarios.
fn splits(strata: &[usize], spans: &[Vec<Span>]) -> Vec<(Cut, Halves)> {
    let mut found: Vec<(f64, Cut, Halves)> = Vec::new();
    for (feature, _) in spans[0].iter().enumerate() {
        let span = |&stratum: &usize| spans[stratum][feature];
        let middle = |stratum: &usize| f64::midpoint(span(stratum).0, span(stratum).1);
        let mut order = strata.to_vec();
        order.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        let counts = (1..order.len()).filter(|&i| middle(&order[i - 1]) < middle(&order[i]));
        let step = counts.clone().count().div_ceil(MOST_THRESHOLDS).max(1);
        for count in counts.step_by(step) {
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
