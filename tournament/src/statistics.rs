use serde::Serialize;

/// A figure with its 95% confidence interval, which is infinite if it rests on one seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub mean: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// Student's interval, from the variance of the mean and its degrees of freedom.
    pub fn new(mean: f64, variance: f64, freedom: f64) -> Self {
        let margin = if freedom >= 1.0 {
            student_quantile(freedom) * variance.sqrt()
        } else {
            f64::INFINITY
        };
        // Adding 0 turns -0 into 0.
        Self {
            mean: mean + 0.0,
            low: mean - margin + 0.0,
            high: mean + margin + 0.0,
        }
    }

    /// Whether the figure differs from 0 by more than noise.
    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// The 97.5% point of Student's t. It uses arithmetic alone, so every processor agrees.
fn student_quantile(freedom: f64) -> f64 {
    const FEW: [f64; 4] = [12.706_205, 4.302_653, 3.182_446, 2.776_445];
    // The expansion round the normal quantile, in powers of 1 / freedom.
    const SERIES: [f64; 5] = [1.959_964, 2.372_272, 2.822_499, 2.555_850, 1.589_534];
    match FEW.get(freedom as usize - 1) {
        Some(&quantile) => quantile,
        None => SERIES
            .iter()
            .rev()
            .fold(0.0, |sum, term| sum / freedom + term),
    }
}

/// Rounds are pooled into this many groups, which bounds the memory and widens intervals by 1%.
const GROUPS: u64 = 100;

#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    value: f64,
    weight: f64,
}

/// Running sums from which shares and their differences follow.
///
/// A *round* holds at most one trial of each scenario. Intervals come from each round's
/// first-order effect on the figure, so they pair candidates wherever they met the same trial.
#[derive(Clone, Debug)]
pub struct Tally {
    candidates: usize,
    scenarios: usize,
    rounds_share_a_seed: bool,
    /// By group, then by scenario and candidate.
    groups: Vec<Vec<Sums>>,
}

/// A figure for one scenario, and how far each group of rounds pulls on it.
struct Stratum {
    figure: f64,
    pulls: Vec<Option<f64>>,
}

impl Tally {
    /// For rounds that play every scenario on one seed, so that their luck may be linked.
    pub fn with_shared_seeds(candidates: usize, scenarios: usize) -> Self {
        Self {
            candidates,
            scenarios,
            rounds_share_a_seed: true,
            groups: Vec::new(),
        }
    }

    /// For trials that each have a seed of their own.
    pub fn with_distinct_seeds(candidates: usize, scenarios: usize) -> Self {
        Self {
            rounds_share_a_seed: false,
            ..Self::with_shared_seeds(candidates, scenarios)
        }
    }

    /// Adds one dive.
    pub fn add(&mut self, round: u64, scenario: usize, candidate: usize, value: f64, weight: f64) {
        let group = (round % GROUPS) as usize;
        while self.groups.len() <= group {
            self.groups
                .push(vec![Sums::default(); self.candidates * self.scenarios]);
        }
        let sums = &mut self.groups[group][scenario * self.candidates + candidate];
        sums.value += value;
        sums.weight += weight;
    }

    /// A candidate's share of one scenario, or else of the suite. Scenarios in which it has no
    /// weight are left out.
    pub fn share(&self, candidate: usize, scenario: Option<usize>) -> Option<Estimate> {
        self.combine(scenario, |scenario| self.stratum(candidate, scenario))
    }

    /// `sign` times the share of `a` less that of `b`, over the scenarios that both have.
    pub fn lead(&self, a: usize, b: usize, sign: f64, scenario: Option<usize>) -> Option<Estimate> {
        self.combine(scenario, |scenario| {
            let (a, b) = (self.stratum(a, scenario)?, self.stratum(b, scenario)?);
            let pulls = (a.pulls.iter().zip(&b.pulls))
                .map(|(a, b)| a.or(*b).map(|_| a.unwrap_or(0.0) - b.unwrap_or(0.0)))
                .collect();
            Some(Stratum {
                figure: sign * (a.figure - b.figure),
                pulls,
            })
        })
    }

    fn stratum(&self, candidate: usize, scenario: usize) -> Option<Stratum> {
        let cell = scenario * self.candidates + candidate;
        let sums = || self.groups.iter().map(|group| group[cell]);
        let weight: f64 = sums().map(|sums| sums.weight).sum();
        let figure = sums().map(|sums| sums.value).sum::<f64>() / weight;
        let pull = |sums: Sums| {
            (sums.weight > 0.0 || sums.value != 0.0)
                .then(|| (sums.value - figure * sums.weight) / weight)
        };
        (weight > 0.0).then(|| Stratum {
            figure,
            pulls: sums().map(pull).collect(),
        })
    }

    fn combine(
        &self,
        only: Option<usize>,
        stratum: impl Fn(usize) -> Option<Stratum>,
    ) -> Option<Estimate> {
        let scenarios = only.map_or(0..self.scenarios, |scenario| scenario..scenario + 1);
        let strata: Vec<Stratum> = scenarios.filter_map(stratum).collect();
        if strata.is_empty() {
            return None;
        }
        let count = strata.len() as f64;
        let mean = strata.iter().map(|stratum| stratum.figure).sum::<f64>() / count;
        let (variance, freedom) = if self.rounds_share_a_seed || strata.len() == 1 {
            spread((0..self.groups.len()).filter_map(|group| {
                strata
                    .iter()
                    .filter_map(|stratum| stratum.pulls[group])
                    .reduce(|a, b| a + b)
            }))
        } else {
            independent_spread(&strata, mean)
        };
        Some(Estimate::new(mean, variance / (count * count), freedom))
    }
}

/// The variance of a figure, and its degrees of freedom, from the pulls on it.
fn spread(pulls: impl Iterator<Item = f64>) -> (f64, f64) {
    let (count, squares) = pulls.fold((0.0, 0.0), |(n, sum), pull| (n + 1.0, sum + pull * pull));
    (squares * count / (count - 1.0), count - 1.0)
}

/// The [`spread`] of a sum of independent figures, by Welch and Satterthwaite.
fn independent_spread(strata: &[Stratum], mean: f64) -> (f64, f64) {
    let (mut total, mut doubt) = (0.0, 0.0);
    for stratum in strata {
        let (variance, freedom) = match spread(stratum.pulls.iter().flatten().copied()) {
            measured @ (_, 1.0..) => measured,
            // One trial shows no spread of its own. Its distance from the rest errs on the wide side.
            _ => ((stratum.figure - mean) * (stratum.figure - mean), 1.0),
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

#[cfg(test)]
mod tests {
    #[test]
    fn quantiles_match_the_tables() {
        for (freedom, quantile) in [(1.0, 12.706), (5.0, 2.571), (10.0, 2.228), (99.0, 1.984)] {
            assert!(
                (super::student_quantile(freedom) - quantile).abs() < 1e-3,
                "{freedom}"
            );
        }
    }
}
