//! Groups the scenarios of a suite into strata, which are groups of similar scenarios that the
//! model treats as one.

use isnork_parameters::Features;
use isnork_tournament::Description;

/// The largest number of strata. A suite with more scenarios is divided by their features, as in a
/// k-d tree.
const MOST_STRATA: usize = 32;
/// How fast similarity decays with the mean squared difference of ranks. This is `1 / (2 l²)` for a
/// length scale `l` of a quarter.
const SIMILARITY_DECAY: f64 = 8.0;
/// A sum of squared deviations below this is only rounding error.
const NEGLIGIBLE: f64 = 1e-20;

/// An interval of a feature's values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// Returns the midpoint of the interval.
    pub fn middle(self) -> f64 {
        f64::midpoint(self.low, self.high)
    }
}

/// A group of similar scenarios that the model treats as one.
#[derive(Clone, Debug)]
pub(crate) struct Stratum {
    /// The indices of the scenarios in the suite.
    pub scenarios: Vec<usize>,
    /// The features of the stratum's first scenario.
    pub features: Features,
    /// For each feature, the range of its values in the stratum.
    pub spans: Vec<Span>,
    /// For each feature that varies in the suite, the mean rank of the stratum's scenarios, from 0
    /// to 1.
    ranks: Vec<f64>,
}

impl Stratum {
    /// Returns how similar two strata are, from 0 to 1. This is a squared exponential kernel on the
    /// ranks of their features.
    pub fn similarity(&self, other: &Self) -> f64 {
        let squares = self
            .ranks
            .iter()
            .zip(&other.ranks)
            .map(|(a, b)| (a - b) * (a - b));
        libm::exp(-SIMILARITY_DECAY * squares.sum::<f64>() / self.ranks.len().max(1) as f64)
    }
}

/// Groups the scenarios into strata, by halving the largest group again and again. Leaves out the
/// scenarios whose indices are in the sorted list `held_out`.
pub(crate) fn of(description: &Description, held_out: &[usize]) -> Vec<Stratum> {
    let features = description.scenarios[0].features.iter();
    let names: Vec<&str> = features.map(|(name, _)| name).collect();
    let mut ranks: Vec<_> = names
        .iter()
        .map(|name| feature_ranks(description, name))
        .collect();
    // A feature that is the same in every scenario says nothing about similarity.
    ranks.retain(|ranks| ranks.iter().any(|&rank| rank != ranks[0]));

    let searched = (0..description.scenarios.len())
        .filter(|scenario| held_out.binary_search(scenario).is_err());
    let mut groups: Vec<Vec<usize>> = vec![searched.collect()];
    while groups.len() < MOST_STRATA && groups[0].len() > 1 {
        let largest = groups.remove(0);
        groups.extend(halves(largest, &ranks));
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    }
    groups.sort();

    let stratum = |scenarios: Vec<usize>| Stratum {
        features: description.scenarios[scenarios[0]].features.clone(),
        spans: names
            .iter()
            .map(|name| feature_span(description, &scenarios, name))
            .collect(),
        ranks: ranks.iter().map(|ranks| mean(ranks, &scenarios)).collect(),
        scenarios,
    };
    groups.into_iter().map(stratum).collect()
}

/// Returns the rank of each scenario by the feature `name`, from 0 to 1. Ties share their mean
/// rank.
fn feature_ranks(description: &Description, name: &str) -> Vec<f64> {
    let values: Vec<f64> = description
        .scenarios
        .iter()
        .map(|scenario| scenario.features.get(name).unwrap_or(0.0))
        .collect();
    let mut sorted = values.clone();
    sorted.sort_by(f64::total_cmp);

    let rank = |value: &f64| {
        let below = sorted.partition_point(|other| other < value);
        let up_to = sorted.partition_point(|other| other <= value);
        (below + up_to) as f64 / (2 * sorted.len()) as f64
    };
    values.iter().map(rank).collect()
}

/// Returns the range that the feature `name` can take in any dive of `scenarios`.
fn feature_span(description: &Description, scenarios: &[usize], name: &str) -> Span {
    let mut span = Span {
        low: f64::MAX,
        high: f64::MIN,
    };
    for &index in scenarios {
        let scenario = &description.scenarios[index];
        for features in scenario.extremes.iter().chain([&scenario.features]) {
            let value = features.get(name).unwrap_or(0.0);
            span.low = value.min(span.low);
            span.high = value.max(span.high);
        }
    }
    span
}

/// Returns the mean rank of `scenarios`.
fn mean(ranks: &[f64], scenarios: &[usize]) -> f64 {
    scenarios
        .iter()
        .map(|&scenario| ranks[scenario])
        .sum::<f64>()
        / scenarios.len() as f64
}

/// Splits `scenarios` at the mean rank of the feature that varies most among them. If no feature
/// varies, it splits the list in the middle.
fn halves(mut scenarios: Vec<usize>, ranks: &[Vec<f64>]) -> [Vec<usize>; 2] {
    let spread = |ranks: &[f64]| -> f64 {
        let mean = mean(ranks, &scenarios);
        scenarios
            .iter()
            .map(|&scenario| (ranks[scenario] - mean) * (ranks[scenario] - mean))
            .sum()
    };
    let widest = ranks
        .iter()
        .filter(|ranks| spread(ranks) > NEGLIGIBLE)
        .max_by(|a, b| spread(a).total_cmp(&spread(b)));
    if let Some(widest) = widest {
        let mean = mean(widest, &scenarios);
        let (below, above) = scenarios
            .iter()
            .partition(|&&scenario| widest[scenario] < mean);
        return [below, above];
    }
    let second = scenarios.split_off(scenarios.len() / 2);
    [scenarios, second]
}
