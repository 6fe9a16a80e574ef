//! Running sums of the dives' results, from which shares and leads are estimated.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::bounds::Bounds;
use super::stratum::{Stratum, Sums};
use super::{Estimate, SUM_SCALE, Sampling, student, widening};
use crate::Terms;

/// Rounds are pooled into at most this many groups, so that memory does not grow with the number of
/// seeds. The cost is a limit of 99 degrees of freedom, which widens a long run's intervals by 1%.
const GROUPS: u64 = 100;
/// The largest difference that counts as small if the game's measure is a percentage. It is two
/// percentage points.
const SMALL_PERCENTAGE: f64 = 0.02;
/// The largest difference that counts as small if the game's measure is not a percentage, in
/// standard deviations of one dive. This is Cohen's conventional value for a small effect.
const SMALL_EFFECT_SIZE: f64 = 0.2;

/// How the game's [floor](crate::Description::floor) is applied to a share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloorRule {
    /// The floor is not applied.
    Ignored,
    /// A scenario whose share is below the floor counts as the floor.
    OnScenarios,
    /// Every dive below the floor counts as the floor. In other words, the dives are winsorised from
    /// below. The share is then at least as high as under either of the other rules.
    OnDives,
}

/// One of the two shares between which a lead is measured.
#[derive(Clone, Copy)]
struct Operand {
    candidate: usize,
    floor_rule: FloorRule,
}

impl Operand {
    fn new(candidate: usize, floor_rule: FloorRule) -> Self {
        Self {
            candidate,
            floor_rule,
        }
    }
}

/// Accumulates the results of dives, and estimates candidates' shares and leads from them.
///
/// Dives are added by *round*, and a round holds at most one trial of each scenario. Two candidates'
/// dives in the same round and scenario are treated as a pair, so the luck that they share cancels
/// out of a lead. The confidence intervals are Student's, widened to allow for rare outcomes.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The number of candidates.
    candidates: usize,
    /// The number of scenarios.
    scenarios: usize,
    sampling: Sampling,
    /// The bounds of a share, divided by [`SUM_SCALE`].
    bounds: Bounds,
    /// The floor of a share, divided by [`SUM_SCALE`]. It is minus infinity if there is no floor.
    floor: f64,
    /// Whether leads [use winsorised dives](Self::narrow_by_winsorising) to narrow their intervals.
    winsorises: bool,
    /// The sums, indexed by group and then by [cell](Self::cell).
    groups: Vec<Vec<Sums>>,
    /// For each [cell](Self::cell), a hash of all its rounds and values. Equal hashes show that two
    /// candidates had identical results, which the sums alone cannot show.
    hashes: Vec<u64>,
}

impl Tally {
    /// Returns an empty tally for rounds that play every scenario on the same seed. The results of
    /// one round may be correlated, so the round counts as a single observation.
    pub fn with_shared_seeds(candidates: usize, scenarios: usize) -> Self {
        Self::new(candidates, scenarios, Sampling::SharedSeeds)
    }

    /// Returns an empty tally for trials that each have a seed of their own, and so are independent.
    pub fn with_distinct_seeds(candidates: usize, scenarios: usize) -> Self {
        Self::new(candidates, scenarios, Sampling::DistinctSeeds)
    }

    fn new(candidates: usize, scenarios: usize, sampling: Sampling) -> Self {
        Self {
            candidates,
            scenarios,
            sampling,
            bounds: Bounds::default(),
            floor: f64::NEG_INFINITY,
            winsorises: false,
            groups: Vec::new(),
            hashes: vec![0; candidates * scenarios],
        }
    }

    /// Sets the lower and upper bounds of a share, where the game has them. Intervals stay within
    /// the bounds, and allow for an unseen disaster or windfall that reaches them.
    #[must_use]
    pub fn within(self, [lower, upper]: [Option<f64>; 2]) -> Self {
        let bounds = Bounds {
            lower: lower.map(|bound| bound / SUM_SCALE),
            upper: upper.map(|bound| bound / SUM_SCALE),
        };
        Self { bounds, ..self }
    }

    /// Sets the floor, which is the least that a scenario counts as in a floored share. Higher
    /// shares must be better. Call this before adding any dive.
    pub(crate) fn set_floor(&mut self, floor: f64) {
        self.floor = floor / SUM_SCALE;
    }

    /// Makes leads [use winsorised dives](Self::narrow_by_winsorising) to narrow their intervals.
    pub(crate) fn enable_winsorising(&mut self) {
        self.winsorises = true;
    }

    /// Adds one dive, in which `candidate` got `value` in a trial of this `weight`.
    pub fn add(&mut self, round: u64, scenario: usize, candidate: usize, value: f64, weight: f64) {
        let group = (round % GROUPS) as usize;
        while self.groups.len() <= group {
            let cells = self.candidates * self.scenarios;
            self.groups.push(vec![Sums::default(); cells]);
        }
        let cell = self.cell(scenario, candidate);

        // Adding 0 turns -0 into 0, so that equal values have equal bits.
        let value_bits = (value + 0.0).to_bits();
        let mut hasher = DefaultHasher::new();
        (self.hashes[cell], round, value_bits).hash(&mut hasher);
        self.hashes[cell] = hasher.finish();

        let scaled_value = value / SUM_SCALE;
        let sums = &mut self.groups[group][cell];
        sums.value += scaled_value;
        sums.weight += weight;
        sums.below_floor += (self.floor * weight - scaled_value).max(0.0);
        if weight > 0.0 {
            sums.trials += 1.0;
        }
    }

    /// Returns a candidate's share of one scenario, or of the whole suite if `scenario` is `None`.
    ///
    /// Scenarios in which the candidate's dives have no weight are left out. The result is `None`
    /// if that leaves no scenario.
    pub fn share(&self, candidate: usize, scenario: Option<usize>) -> Option<Estimate> {
        self.share_of(candidate, self.one_or_all(scenario))
    }

    /// Returns the mean of a candidate's shares of the given scenarios.
    pub(crate) fn share_of(
        &self,
        candidate: usize,
        scenarios: impl Iterator<Item = usize>,
    ) -> Option<Estimate> {
        let strata = self.strata(candidate, scenarios, FloorRule::Ignored);
        self.estimate(&strata, self.bounds)
    }

    /// Returns a candidate's share of the suite, with no scenario counted below the floor.
    pub(crate) fn floored_share(&self, candidate: usize) -> Option<Estimate> {
        let strata = self.strata(candidate, 0..self.scenarios, FloorRule::OnScenarios);
        let share = self.estimate(&strata, self.bounds)?;

        let mut bounds = Bounds::default();
        if self.floor.is_finite() {
            bounds.lower = Some(self.floor * SUM_SCALE);
        }
        Some(bounds.clip(share))
    }

    /// Returns the lead of candidate `a` over candidate `b` in one scenario, or in the whole suite if
    /// `scenario` is `None`. Only scenarios in which both candidates have a share count.
    ///
    /// The lead is `sign` times the share of `a` minus that of `b`. Pass 1 as the `sign` if higher
    /// is better and -1 if lower is better, so that a positive lead always favours `a`.
    pub fn lead(&self, a: usize, b: usize, sign: f64, scenario: Option<usize>) -> Option<Estimate> {
        self.lead_in([a, b], sign, self.one_or_all(scenario), FloorRule::Ignored)
    }

    /// Returns the [lead](Self::lead) of `a` over `b` in the given scenarios, where `floor_rule`
    /// applies to both candidates' shares.
    pub(crate) fn lead_in(
        &self,
        [a, b]: [usize; 2],
        sign: f64,
        scenarios: impl Iterator<Item = usize>,
        floor_rule: FloorRule,
    ) -> Option<Estimate> {
        let scenarios: Vec<usize> = scenarios.collect();
        let operands = [Operand::new(a, floor_rule), Operand::new(b, floor_rule)];
        let strata = self.differences(operands, sign, scenarios.iter().copied());
        let mut lead = self.estimate(&strata, self.bounds.of_difference())?;
        if a == b {
            return Some(Estimate::default());
        }

        if self.winsorises {
            lead = self.narrow_by_winsorising(lead, operands, sign, &scenarios)?;
        }
        if self.are_identical(a, b, &scenarios) {
            lead.identical_on = Some(strata.iter().map(|stratum| stratum.trials as u64).sum());
        }
        // A lead that rests on too few seeds must never look clear.
        if lead.few_differ.is_some() {
            lead.low = lead.low.min(0.0);
            lead.high = lead.high.max(0.0);
        }
        Some(lead)
    }

    /// Narrows the interval of the `lead` of `a` over `b`, if either has dives below the floor.
    ///
    /// The disasters of `b` widen the interval on both sides, although they can only add to the
    /// lead. Winsorising the dives of `b` at the floor removes that variance, and can only reduce
    /// the lead. So a lower confidence limit for the lead over the winsorised dives also holds for
    /// the true lead. In the same way, winsorising the dives of `a` gives an upper limit.
    fn narrow_by_winsorising(
        &self,
        mut lead: Estimate,
        [a, b]: [Operand; 2],
        sign: f64,
        scenarios: &[usize],
    ) -> Option<Estimate> {
        let winsorised = |operand: Operand| Operand::new(operand.candidate, FloorRule::OnDives);
        let lead_between = |operands: [Operand; 2]| {
            let strata = self.differences(operands, sign, scenarios.iter().copied());
            self.estimate(&strata, self.bounds.of_difference())
        };

        if self.has_dive_below_floor(b.candidate, scenarios) {
            lead.low = lead.low.max(lead_between([a, winsorised(b)])?.low);
        }
        if self.has_dive_below_floor(a.candidate, scenarios) {
            lead.high = lead.high.min(lead_between([winsorised(a), b])?.high);
        }
        Some(lead)
    }

    fn has_dive_below_floor(&self, candidate: usize, scenarios: &[usize]) -> bool {
        scenarios.iter().any(|&scenario| {
            self.sums_by_group(scenario, candidate)
                .any(|sums| sums.below_floor > 0.0)
        })
    }

    /// Returns whether two candidates got the same value in every round of these scenarios.
    fn are_identical(&self, a: usize, b: usize, scenarios: &[usize]) -> bool {
        scenarios.iter().all(|&scenario| {
            self.hashes[self.cell(scenario, a)] == self.hashes[self.cell(scenario, b)]
        })
    }

    /// Returns the [lead](Self::lead) of `a` over `b` in the whole suite, with Student's interval
    /// and no widening.
    ///
    /// Use it to steer a search. Do not report it, because it is too narrow where disasters are rare.
    pub fn student_lead(&self, a: usize, b: usize, sign: f64) -> Option<Estimate> {
        self.student_lead_in(a, b, sign, None)
    }

    /// Returns the [`Self::student_lead`] in one scenario, or in the suite if `scenario` is `None`.
    pub(crate) fn student_lead_in(
        &self,
        a: usize,
        b: usize,
        sign: f64,
        scenario: Option<usize>,
    ) -> Option<Estimate> {
        let operands = [a, b].map(|candidate| Operand::new(candidate, FloorRule::Ignored));
        let strata = self.differences(operands, sign, self.one_or_all(scenario));
        Some(student::interval(&strata, self.sampling)?.unscaled())
    }

    /// Returns the largest difference from this candidate's share that counts as small.
    ///
    /// If the game's measure is a percentage, that is two percentage points. Otherwise it is a fifth
    /// of the standard deviation of one of the candidate's dives (a Cohen's d of 0.2). The standard
    /// deviation is that of `scenario`, or the mean over all scenarios if `scenario` is `None`.
    pub fn small_difference(
        &self,
        candidate: usize,
        scenario: Option<usize>,
        terms: &Terms,
    ) -> f64 {
        if terms.percent {
            return SMALL_PERCENTAGE;
        }
        let strata = self.strata(candidate, self.one_or_all(scenario), FloorRule::Ignored);
        let sum_of_deviations: f64 = strata.iter().map(Stratum::standard_deviation).sum();
        SMALL_EFFECT_SIZE * SUM_SCALE * sum_of_deviations / strata.len().max(1) as f64
    }

    /// Returns the index of the *cell* that holds one candidate's results in one scenario.
    fn cell(&self, scenario: usize, candidate: usize) -> usize {
        scenario * self.candidates + candidate
    }

    /// Returns one candidate's sums in one scenario, for each of the groups into which rounds are
    /// pooled.
    fn sums_by_group(
        &self,
        scenario: usize,
        candidate: usize,
    ) -> impl Iterator<Item = Sums> + Clone {
        let cell = self.cell(scenario, candidate);
        self.groups.iter().map(move |group| group[cell])
    }

    /// Returns the index of the given scenario, or the indices of all scenarios if it is `None`.
    fn one_or_all(&self, scenario: Option<usize>) -> Range<usize> {
        match scenario {
            Some(scenario) => scenario..scenario + 1,
            None => 0..self.scenarios,
        }
    }

    /// Returns the lead of `a` over `b` in each of these scenarios in which both have a share.
    fn differences(
        &self,
        [a, b]: [Operand; 2],
        sign: f64,
        scenarios: impl Iterator<Item = usize>,
    ) -> Vec<Stratum> {
        let (first, second) = if sign < 0.0 { (b, a) } else { (a, b) };
        let difference = |scenario| {
            let first = self.stratum(first.candidate, scenario, first.floor_rule)?;
            let second = self.stratum(second.candidate, scenario, second.floor_rule)?;
            Some(first.minus(&second, self.bounds))
        };
        scenarios.filter_map(difference).collect()
    }

    /// Returns a candidate's share of each of these scenarios in which it has any weight.
    fn strata(
        &self,
        candidate: usize,
        scenarios: impl Iterator<Item = usize>,
        floor_rule: FloorRule,
    ) -> Vec<Stratum> {
        scenarios
            .filter_map(|scenario| self.stratum(candidate, scenario, floor_rule))
            .collect()
    }

    /// Returns a candidate's share of one scenario, or `None` if its dives there have no weight.
    fn stratum(&self, candidate: usize, scenario: usize, floor_rule: FloorRule) -> Option<Stratum> {
        let groups = self.sums_by_group(scenario, candidate);
        match floor_rule {
            FloorRule::Ignored => Stratum::share(groups, self.bounds),
            FloorRule::OnScenarios => self.floored_stratum(groups),
            FloorRule::OnDives => {
                let winsorised = groups.map(|sums| Sums {
                    value: sums.value + sums.below_floor,
                    ..sums
                });
                Stratum::share(winsorised, self.bounds)
            }
        }
    }

    /// Returns the share of one scenario, raised to the floor if it lies below the floor.
    ///
    /// A share that is far below the floor certainly counts as the floor, and so has no variance
    /// left. A share just below the floor may truly lie above it. So the residuals are multiplied by
    /// the fraction of the upper half of Student's interval that lies above the floor.
    fn floored_stratum(&self, groups: impl Iterator<Item = Sums> + Clone) -> Option<Stratum> {
        let plain = Stratum::share(groups.clone(), self.bounds)?;
        if plain.mean >= self.floor {
            return Some(plain);
        }

        let high = student::interval(std::slice::from_ref(&plain), self.sampling)?.high;
        let above_floor = high.min(self.bounds.upper.unwrap_or(high)) - self.floor;
        let fraction_kept = (above_floor / (high - plain.mean)).max(0.0);
        let raised = groups.map(|sums| {
            let residual = sums.value - plain.mean * sums.weight;
            Sums {
                value: self.floor * sums.weight + fraction_kept * residual,
                ..sums
            }
        });
        Stratum::share(raised, self.bounds)
    }

    /// Returns the mean of the strata in the game's own units, with its widened interval clipped to
    /// `bounds`.
    fn estimate(&self, strata: &[Stratum], bounds: Bounds) -> Option<Estimate> {
        let student = student::interval(strata, self.sampling)?;
        // A single seed gives an infinite interval, which is reported as no interval at all.
        if student.high.is_infinite() {
            return Some(student.unscaled());
        }
        let widened = widening::widen(student, strata, self.sampling);
        Some(bounds.clip(widened).unscaled())
    }
}
