//! How large each term's weight is expected to be, which is learned from the dives.
//!
//! A weight's prior variance is a product of *scales*: one for each of its parameters, one for its
//! degree, one for being an interaction, and so on. So a parameter that matters gets finer terms and
//! more interactions, and one that does not is smoothed flat. The scales maximise the evidence.

use std::collections::BTreeMap;

use super::basis::{Axis, Factor, Term};

/// The most parameters in one term.
const MOST_ORDER: usize = 5;
/// The most that the logarithm of a scale changes in one fit.
const LARGEST_STEP: f64 = 1.2;
/// A fit takes at most this part of its step, and at most this much in a typical logarithm.
const DAMPING: (f64, f64) = (0.5, 0.6);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scale {
    Overall,
    /// For each parameter in a term beyond the first.
    Interaction,
    ThreeWay,
    Square,
    BeyondSquare,
    /// To the power of the degree's logarithm.
    Roughness,
    Parameter(usize),
    RoughnessOf(usize),
    InteractionOf(usize),
    /// For every weight that is not the same in all scenarios.
    Difference,
    DifferenceOf(usize),
    Features,
    Feature(usize),
    /// To the power of the logarithm of the stratum's spread.
    Spread,
    Stratum(usize),
}

/// Scales, each with its power.
pub(super) type Powers = Vec<(Scale, f64)>;

/// What a fit showed about one weight.
pub(super) struct Lesson {
    pub powers: Powers,
    /// The part of its prior variance that the dives removed.
    pub determined: f64,
    /// Its square over its prior variance.
    pub size: f64,
}

#[derive(Clone)]
pub(super) struct Prior {
    axes: Vec<Axis>,
    features: usize,
    /// How far the logarithm of each scale has moved from where it began.
    shifts: BTreeMap<Scale, f64>,
}

impl Prior {
    pub fn new(axes: &[Axis], features: usize) -> Self {
        Self {
            axes: axes.to_vec(),
            features,
            shifts: BTreeMap::new(),
        }
    }

    /// The logarithm of a scale before any dive, and its standard deviation.
    fn belief(&self, scale: Scale) -> (f64, f64) {
        let per_axis = -libm::log(self.axes.len() as f64);
        match scale {
            Scale::Overall => (per_axis - 1.5, 2.0),
            Scale::Interaction => (per_axis + 0.7, 1.0),
            Scale::ThreeWay => (0.0, 1.0),
            Scale::Square => (1.0, 1.0),
            Scale::BeyondSquare => (0.0, 1.5),
            Scale::Roughness => (-2.5, 0.7),
            Scale::Parameter(_) => (0.0, 1.2),
            Scale::RoughnessOf(_) => (0.0, 0.6),
            Scale::InteractionOf(_) => (0.0, 0.7),
            Scale::Difference => (-0.7, 1.5),
            Scale::DifferenceOf(_) => (0.0, 0.8),
            Scale::Features => (-libm::log(self.features.max(1) as f64), 1.0),
            Scale::Feature(_) => (0.0, 1.0),
            Scale::Spread => (1.5, 0.5),
            Scale::Stratum(_) => (0.0, 0.7),
        }
    }

    fn logarithm(&self, powers: &[(Scale, f64)]) -> f64 {
        let of = |scale| self.belief(scale).0 + self.shifts.get(&scale).unwrap_or(&0.0);
        powers.iter().map(|&(scale, power)| power * of(scale)).sum()
    }

    pub fn variance(&self, powers: &[(Scale, f64)]) -> f64 {
        libm::exp(self.logarithm(powers))
    }

    /// The scales of a term's weight, where it is the same in all scenarios.
    pub fn shared(&self, term: &[Factor]) -> Powers {
        let mut powers = vec![(Scale::Overall, 1.0)];
        if term.len() > 1 {
            powers.push((Scale::Interaction, term.len() as f64 - 1.0));
            powers.extend(term.iter().map(|f| (Scale::InteractionOf(f.axis), 1.0)));
        }
        if term.len() > 2 {
            powers.push((Scale::ThreeWay, term.len() as f64 - 2.0));
        }
        for &Factor { axis, index } in term {
            powers.push((Scale::Parameter(axis), 1.0));
            if index > 0 && !matches!(self.axes[axis], Axis::Labels(_)) {
                let degree = libm::log(index as f64 + 1.0);
                let shape = [Scale::BeyondSquare, Scale::Square][usize::from(index == 1)];
                powers.extend([(shape, 1.0), (Scale::Roughness, degree)]);
                powers.push((Scale::RoughnessOf(axis), degree));
            }
        }
        powers
    }

    /// The scales of what sets a term's weight apart in some scenarios.
    pub fn differing(&self, term: &[Factor]) -> Powers {
        let mut powers = self.shared(term);
        powers.push((Scale::Difference, 1.0));
        powers.extend(term.iter().map(|f| (Scale::DifferenceOf(f.axis), 1.0)));
        powers
    }

    /// The mean square of a term over the whole space, roughly.
    pub fn reach(&self, term: &[Factor]) -> f64 {
        let of = |factor: &Factor| match self.axes[factor.axis] {
            Axis::Labels(labels) => 1.0 / labels as f64,
            Axis::Steps(1) => 1.0,
            _ => 0.5,
        };
        term.iter().map(of).product()
    }

    /// Every label, slope and square, and the `more` other terms of which most is expected.
    pub fn choose_terms(&self, more: usize) -> Vec<Term> {
        let promise = |term: &[Factor]| {
            let own = self.variance(&self.differing(term));
            (self.variance(&self.shared(term)) + own) * self.reach(term)
        };
        let best = |mut ranked: Vec<(f64, Term)>, count: usize| {
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranked.truncate(count);
            ranked
        };
        let factors = (self.axes.iter().enumerate())
            .flat_map(|(axis, kind)| (0..kind.factors()).map(move |index| Factor { axis, index }));
        let singles: Vec<_> = factors.map(|f| (promise(&[f]), vec![f])).collect();
        let is_basic = |f: Factor| f.index < 2 || matches!(self.axes[f.axis], Axis::Labels(_));
        let (basic, mut chosen): (Vec<_>, Vec<_>) =
            (singles.iter().cloned()).partition(|(_, term)| is_basic(term[0]));

        // A good term is a good shorter one times a good factor, so few pairs of them need a look.
        let singles = best(singles, more);
        let mut shorter = singles.clone();
        for _ in 1..MOST_ORDER {
            let mut longer = Vec::new();
            for (rank, (_, term)) in shorter.iter().enumerate() {
                let others = singles.iter().map(|(_, single)| single[0]);
                let others = others.filter(|f| term.iter().all(|own| own.axis != f.axis));
                for factor in others.take(more / (rank + 1)) {
                    let mut term = [term.as_slice(), &[factor]].concat();
                    term.sort();
                    longer.push(term);
                }
            }
            longer.sort();
            longer.dedup();
            let ranked = longer.into_iter().map(|term| (promise(&term), term));
            shorter = best(ranked.collect(), more);
            chosen.extend(shorter.iter().cloned());
        }
        let all = basic.into_iter().chain(best(chosen, more));
        all.map(|(_, term)| term).collect()
    }

    /// Moves the scales up the evidence by Newton's method, taking the weights as independent.
    pub fn learn(&mut self, lessons: &[Lesson]) {
        let mut uses = BTreeMap::<Scale, Vec<(usize, f64)>>::new();
        for (number, lesson) in lessons.iter().enumerate() {
            for &(scale, power) in &lesson.powers {
                uses.entry(scale).or_default().push((number, power));
            }
        }
        let (before, mut ratios) = (self.shifts.clone(), vec![1.0; lessons.len()]);
        for _ in 0..2 {
            for (&scale, uses) in &uses {
                let (deviation, was) = (self.belief(scale).1, before.get(&scale).unwrap_or(&0.0));
                let shift = self.shifts.entry(scale).or_default();
                let mut bend = 1.0 / (deviation * deviation);
                let mut slope = -*shift * bend;
                for &(number, power) in uses {
                    let (lesson, ratio) = (&lessons[number], ratios[number]);
                    let growth = 1.0 + (ratio - 1.0) * lesson.determined;
                    let determined = ratio * lesson.determined / growth;
                    let size = ratio * lesson.size / (growth * growth);
                    slope += power * (size - determined) / 2.0;
                    bend += power * power * size.max(determined) / 2.0;
                }
                let next = (*shift + slope / bend).clamp(was - LARGEST_STEP, was + LARGEST_STEP);
                for &(number, power) in uses {
                    ratios[number] *= libm::exp(power * (next - *shift));
                }
                *shift = next;
            }
        }
        // The weights are not independent, so a whole step would overshoot.
        let sum = |of: &dyn Fn(f64) -> f64| -> f64 {
            let weighted = lessons.iter().zip(&ratios);
            weighted.map(|(it, &ratio)| it.determined * of(ratio)).sum()
        };
        let length = (sum(&|ratio| libm::log(ratio).powi(2)) / sum(&|_| 1.0)).sqrt();
        let part = DAMPING.0.min(DAMPING.1 / length);
        for (scale, shift) in &mut self.shifts {
            let was = before.get(scale).unwrap_or(&0.0);
            *shift = was + part * (*shift - was);
        }
    }
}
