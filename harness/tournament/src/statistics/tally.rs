use std::hash::{DefaultHasher, Hash, Hasher};

use super::widening::{self, Bounds, Stratum};
use super::{Estimate, UNIT};
use crate::Terms;

/// Rounds are pooled into this many groups, which bounds the memory and widens intervals by 1%.
const GROUPS: u64 = 100;

#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    value: f64,
    weight: f64,
    trials: f64,
    /// How far single dives fell below the floor.
    excess: f64,
}

/// How a floor bears on a share.
#[derive(Clone, Copy, PartialEq)]
enum Floor {
    Ignored,
    /// No scenario counts below it.
    OnScenarios,
    /// No dive counts below it. That gives at least as much as either of the others.
    OnDives,
}

/// Running sums from which shares and their differences follow.
///
/// A *round* holds at most one trial of each scenario. Intervals come from each round's
/// first-order effect on the figure, so they pair candidates wherever they met the same trial.
/// They are Student's, widened to allow for rare outcomes.
#[derive(Clone, Debug)]
pub struct Tally {
    candidates: usize,
    scenarios: usize,
    rounds_share_a_seed: bool,
    bounds: Bounds,
    floor: f64,
    /// Whether leads use the floor to narrow their intervals.
    winsorises: bool,
    /// By group, then by scenario and candidate.
    groups: Vec<Vec<Sums>>,
    /// By scenario and candidate, a digest of the rounds and their results.
    digests: Vec<u64>,
}

impl Tally {
    /// For rounds that play every scenario on one seed, so that their luck may be linked.
    pub fn with_shared_seeds(candidates: usize, scenarios: usize) -> Self {
        Self {
            candidates,
            scenarios,
            rounds_share_a_seed: true,
            bounds: Bounds::default(),
            floor: f64::NEG_INFINITY,
            winsorises: false,
            groups: Vec::new(),
            digests: vec![0; candidates * scenarios],
        }
    }

    /// For trials that each have a seed of their own.
    pub fn with_distinct_seeds(candidates: usize, scenarios: usize) -> Self {
        Self {
            rounds_share_a_seed: false,
            ..Self::with_shared_seeds(candidates, scenarios)
        }
    }

    /// Gives the least and the most that a share can be, where the game knows them. They set the
    /// size of the disaster or windfall that an interval allows for.
    #[must_use]
    pub fn within(self, [least, most]: [Option<f64>; 2]) -> Self {
        let [least, most] = [least, most].map(|it| Some(it? / UNIT));
        let bounds = Bounds { least, most };
        Self { bounds, ..self }
    }

    /// Gives the floor of a share for which higher is better.
    pub(crate) fn above(self, floor: Option<f64>, winsorises: bool) -> Self {
        let winsorises = winsorises && floor.is_some();
        let floor = floor.map_or(self.floor, |it| it / UNIT);
        Self {
            floor,
            winsorises,
            ..self
        }
    }

    /// Adds one dive.
    pub fn add(&mut self, round: u64, scenario: usize, candidate: usize, value: f64, weight: f64) {
        let group = (round % GROUPS) as usize;
        while self.groups.len() <= group {
            self.groups
                .push(vec![Sums::default(); self.candidates * self.scenarios]);
        }
        let cell = scenario * self.candidates + candidate;
        let mut digest = DefaultHasher::new();
        (self.digests[cell], round, (value + 0.0).to_bits()).hash(&mut digest);
        self.digests[cell] = digest.finish();
        let sums = &mut self.groups[group][cell];
        sums.value += value / UNIT;
        sums.weight += weight;
        sums.excess += (self.floor * weight - value / UNIT).max(0.0);
        sums.trials += f64::from(weight > 0.0);
    }

    /// A candidate's share of one scenario, or else of the suite. Scenarios in which it has no
    /// weight are left out.
    pub fn share(&self, candidate: usize, scenario: Option<usize>) -> Option<Estimate> {
        self.share_of(candidate, self.one_or_all(scenario))
    }

    pub(crate) fn share_of(
        &self,
        candidate: usize,
        scenarios: impl Iterator<Item = usize>,
    ) -> Option<Estimate> {
        let strata = scenarios.filter_map(|it| self.stratum(candidate, it, Floor::Ignored));
        self.estimate(&Vec::from_iter(strata), self.bounds)
    }

    pub(crate) fn floored_share(&self, candidate: usize) -> Option<Estimate> {
        let strata =
            (0..self.scenarios).filter_map(|it| self.stratum(candidate, it, Floor::OnScenarios));
        let least = Some(self.floor).filter(|it| it.is_finite());
        let floor = Bounds {
            least: least.map(|it| it * UNIT),
            most: None,
        };
        Some(floor.clip(self.estimate(&Vec::from_iter(strata), self.bounds)?))
    }

    /// `sign`, which is 1 or -1, times the share of `a` less that of `b`, over the scenarios that
    /// both have.
    pub fn lead(&self, a: usize, b: usize, sign: f64, scenario: Option<usize>) -> Option<Estimate> {
        self.lead_in([a, b], sign, self.one_or_all(scenario), false)
    }

    pub(crate) fn lead_in(
        &self,
        [a, b]: [usize; 2],
        sign: f64,
        scenarios: impl Iterator<Item = usize>,
        is_floored: bool,
    ) -> Option<Estimate> {
        let scenarios = Vec::from_iter(scenarios);
        let floor = if is_floored {
            Floor::OnScenarios
        } else {
            Floor::Ignored
        };
        let differences =
            |of_a, of_b| self.differences([(a, of_a), (b, of_b)], sign, scenarios.iter().copied());
        let estimate = |strata: &[Stratum]| self.estimate(strata, self.bounds.of_differences());
        let strata = differences(floor, floor);
        let mut lead = estimate(&strata)?;
        // A rival's disasters widen the interval, but can only add to the lead. So a lower bound of
        // the lead over its winsorised results is one of the true lead too.
        let has_excess = |of: usize| {
            let cells = || scenarios.iter().map(|it| it * self.candidates + of);
            self.winsorises
                && self
                    .groups
                    .iter()
                    .any(|group| cells().any(|it| group[it].excess > 0.0))
        };
        if has_excess(b) {
            lead.low = lead
                .low
                .max(estimate(&differences(floor, Floor::OnDives))?.low);
        }
        if has_excess(a) {
            lead.high = lead
                .high
                .min(estimate(&differences(Floor::OnDives, floor))?.high);
        }
        let digest = |scenario: usize, of: usize| self.digests[scenario * self.candidates + of];
        if scenarios.iter().all(|&it| digest(it, a) == digest(it, b)) {
            lead.identical_on = Some(strata.iter().map(|it| it.trials as u64).sum());
        }
        if a == b {
            return Some(Estimate::default());
        }
        if lead.few_differ.is_some() {
            (lead.low, lead.high) = (lead.low.min(0.0), lead.high.max(0.0));
        }
        Some(lead)
    }

    /// The lead over the suite with Student's interval alone, to steer a search by. It is too
    /// narrow to report where disasters are rare.
    pub fn student_lead(&self, a: usize, b: usize, sign: f64) -> Option<Estimate> {
        self.student_lead_in(a, b, sign, None)
    }

    pub(crate) fn student_lead_in(
        &self,
        a: usize,
        b: usize,
        sign: f64,
        scenario: Option<usize>,
    ) -> Option<Estimate> {
        let both = [a, b].map(|it| (it, Floor::Ignored));
        let lead = self.student(&self.differences(both, sign, self.one_or_all(scenario)))?;
        Some(lead.times(UNIT))
    }

    /// The largest difference from this candidate that counts as small: two points of a measure
    /// that is a percentage, and otherwise a fifth of one dive's standard deviation (Cohen's d).
    pub fn small_difference(
        &self,
        candidate: usize,
        scenario: Option<usize>,
        terms: &Terms,
    ) -> f64 {
        if terms.percent {
            return 0.02;
        }
        let strata = self
            .one_or_all(scenario)
            .filter_map(|it| self.stratum(candidate, it, Floor::Ignored));
        let deviations = Vec::from_iter(strata.map(|it| {
            let pulls = it.pulls.iter().flatten();
            pulls.fold(0.0, |sum, &pull| libm::hypot(sum, pull)) * it.trials.sqrt()
        }));
        0.2 * UNIT * deviations.iter().sum::<f64>() / deviations.len().max(1) as f64
    }

    fn one_or_all(&self, scenario: Option<usize>) -> std::ops::Range<usize> {
        scenario.map_or(0..self.scenarios, |scenario| scenario..scenario + 1)
    }

    fn differences(
        &self,
        [a, b]: [(usize, Floor); 2],
        sign: f64,
        scenarios: impl Iterator<Item = usize>,
    ) -> Vec<Stratum> {
        let (a, b) = if sign < 0.0 { (b, a) } else { (a, b) };
        let difference = |scenario| {
            let (a, b) = (
                self.stratum(a.0, scenario, a.1)?,
                self.stratum(b.0, scenario, b.1)?,
            );
            Some(a.less(&b, self.bounds))
        };
        scenarios.filter_map(difference).collect()
    }

    fn stratum(&self, candidate: usize, scenario: usize, floor: Floor) -> Option<Stratum> {
        let cell = scenario * self.candidates + candidate;
        let plain = self.stratum_of(cell, |it| match floor {
            Floor::OnDives => it.value + it.excess,
            _ => it.value,
        })?;
        if floor != Floor::OnScenarios || plain.figure >= self.floor {
            return Some(plain);
        }
        // It moves up to the floor, and keeps the part of its spread that reaches above that.
        let high = self.student(std::slice::from_ref(&plain))?.high;
        let above = high.min(self.bounds.most.unwrap_or(high)) - self.floor;
        let kept = (above / (high - plain.figure)).max(0.0);
        self.stratum_of(cell, |it| {
            self.floor * it.weight + kept * (it.value - plain.figure * it.weight)
        })
    }

    fn stratum_of(&self, cell: usize, value: impl Fn(Sums) -> f64) -> Option<Stratum> {
        let sums = || {
            (self.groups.iter()).map(|group| Sums {
                value: value(group[cell]),
                ..group[cell]
            })
        };
        let weight: f64 = sums().map(|sums| sums.weight).sum();
        let figure = sums().map(|sums| sums.value).sum::<f64>() / weight;
        let pull = |sums: Sums| {
            (sums.weight > 0.0 || sums.value != 0.0)
                .then(|| (sums.value - figure * sums.weight) / weight)
        };
        let result = |sums: Sums| (sums.weight > 0.0).then(|| sums.value / sums.weight);
        (weight > 0.0).then(|| {
            let (pulls, results) = (sums().map(pull).collect(), sums().map(result).collect());
            let trials = sums().map(|sums| sums.trials).sum();
            Stratum::new(figure, trials, pulls, results, self.bounds)
        })
    }

    /// The pulls on the sum of the figures, one for each seed or group of seeds.
    fn pulls(&self, strata: &[Stratum]) -> Vec<f64> {
        if self.rounds_share_a_seed {
            let pulls = |group: usize| strata.iter().filter_map(move |s| s.pulls[group]);
            let sum = |group| pulls(group).reduce(|a, b| a + b);
            (0..self.groups.len()).filter_map(sum).collect()
        } else {
            let pulls = strata.iter().flat_map(|stratum| &stratum.pulls);
            pulls.flatten().copied().collect()
        }
    }

    fn student(&self, strata: &[Stratum]) -> Option<Estimate> {
        let count = strata.len() as f64;
        let mean = strata.iter().map(|stratum| stratum.figure).sum::<f64>() / count;
        // Squares would overflow or vanish, so they are taken in a power of two near the pulls.
        let pulls = strata
            .iter()
            .flat_map(|it| it.pulls.iter().flatten().copied());
        let apart = strata
            .iter()
            .filter(|it| it.trials < 2.0)
            .map(|it| it.figure - mean);
        let largest = (pulls.chain(apart)).fold(0.0, |most, it| it.abs().max(most));
        let unit = libm::ldexp(1.0, libm::frexp(largest).1);
        let (variance, freedom) = match strata {
            [] => return None,
            [_, _, ..] if !self.rounds_share_a_seed => independent_spread(strata, mean, unit),
            _ => spread(self.pulls(strata).into_iter().map(|pull| pull / unit)),
        };
        let margin = Estimate::new(0.0, variance / (count * count), freedom).high * unit;
        Some(Estimate {
            mean: mean + 0.0,
            low: mean - margin + 0.0,
            high: mean + margin + 0.0,
            ..Estimate::default()
        })
    }

    fn estimate(&self, strata: &[Stratum], bounds: Bounds) -> Option<Estimate> {
        let student = self.student(strata)?;
        if student.high.is_infinite() {
            return Some(student.times(UNIT));
        }
        let pulls = self.pulls(strata);
        let widened = widening::widen(student, strata, &pulls, self.rounds_share_a_seed);
        Some(bounds.clip(widened).times(UNIT))
    }
}

/// The variance of a figure, and its degrees of freedom, from the pulls on it.
fn spread(pulls: impl Iterator<Item = f64>) -> (f64, f64) {
    let (count, squares) = pulls.fold((0.0, 0.0), |(n, sum), pull| (n + 1.0, sum + pull * pull));
    (squares * count / (count - 1.0), count - 1.0)
}

/// The [`spread`] of a sum of independent figures, by Welch and Satterthwaite.
fn independent_spread(strata: &[Stratum], mean: f64, unit: f64) -> (f64, f64) {
    let (mut total, mut doubt) = (0.0, 0.0);
    for stratum in strata {
        let apart = (stratum.figure - mean) / unit;
        let (variance, freedom) =
            match spread(stratum.pulls.iter().flatten().map(|pull| pull / unit)) {
                measured @ (_, 1.0..) => measured,
                // One trial shows no spread of its own. Its distance from the rest errs on the wide side.
                _ => (apart * apart, 1.0),
            };
        total += variance;
        doubt += variance * variance / freedom;
    }
    (
        total,
        if doubt > 0.0 {
            (total * total / doubt).max(1.0)
        } else {
            1.0
        },
    )
}
