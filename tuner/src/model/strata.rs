//! The suite as a few strata of like scenarios, which the surrogate tells apart.

use isnork_parameters::Features;
use isnork_tournament::Description;

/// A suite with more scenarios than this is parted as by a k-d tree.
const MOST_STRATA: usize = 32;

/// The least and the most that a feature is in a stratum.
pub(crate) type Span = (f64, f64);

#[derive(Clone, Debug)]
pub(crate) struct Stratum {
    pub scenarios: Vec<usize>,
    /// The features of the first of them.
    pub features: Features,
    /// For each feature, how far it varies.
    pub spans: Vec<Span>,
    /// For each feature, its mean rank in the suite, from 0 to 1.
    ranks: Vec<f64>,
}

impl Stratum {
    /// A squared exponential kernel on the features' ranks.
    pub fn similarity(&self, other: &Self) -> f64 {
        let squares = self
            .ranks
            .iter()
            .zip(&other.ranks)
            .map(|(a, b)| (a - b) * (a - b));
        libm::exp(-8.0 * squares.sum::<f64>() / self.ranks.len().max(1) as f64)
    }
}

/// The strata of all scenarios but those `held_out`.
pub(crate) fn of(about: &Description, held_out: &[usize]) -> Vec<Stratum> {
    let names = Vec::from_iter(about.scenarios[0].features.iter().map(|(name, _)| name));
    let rank = |name: &&str| {
        let values = Vec::from_iter(
            about
                .scenarios
                .iter()
                .map(|it| it.features.get(name).unwrap_or(0.0)),
        );
        let mut sorted = values.clone();
        sorted.sort_by(f64::total_cmp);
        let places = |value: &f64| {
            sorted.partition_point(|it| it < value) + sorted.partition_point(|it| it <= value)
        };
        Vec::from_iter(
            values
                .iter()
                .map(|it| places(it) as f64 / (2 * sorted.len()) as f64),
        )
    };
    let mut ranks = Vec::from_iter(names.iter().map(rank));
    ranks.retain(|ranks| ranks.iter().any(|&it| it != ranks[0]));

    let mut groups = vec![Vec::from_iter(
        (0..about.scenarios.len()).filter(|it| held_out.binary_search(it).is_err()),
    )];
    while groups.len() < MOST_STRATA && groups[0].len() > 1 {
        let largest = groups.remove(0);
        groups.extend(halves(largest, &ranks));
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    }
    groups.sort();
    let stratum = |scenarios: Vec<usize>| {
        let span = |name: &&str| {
            let all = scenarios.iter().map(|&it| &about.scenarios[it]);
            let values = all.flat_map(|it| it.extremes.iter().chain([&it.features]));
            (values.map(|it| it.get(name).unwrap_or(0.0))).fold((f64::MAX, f64::MIN), |span, it| {
                (it.min(span.0), it.max(span.1))
            })
        };
        Stratum {
            features: about.scenarios[scenarios[0]].features.clone(),
            spans: names.iter().map(span).collect(),
            ranks: ranks.iter().map(|ranks| mean(ranks, &scenarios)).collect(),
            scenarios,
        }
    };
    groups.into_iter().map(stratum).collect()
}

fn mean(ranks: &[f64], scenarios: &[usize]) -> f64 {
    scenarios.iter().map(|&it| ranks[it]).sum::<f64>() / scenarios.len() as f64
}

/// Parts them at the mean of the feature that varies most, or else in the middle.
fn halves(mut scenarios: Vec<usize>, ranks: &[Vec<f64>]) -> [Vec<usize>; 2] {
    let variance = |ranks: &Vec<f64>| {
        let mean = mean(ranks, &scenarios);
        scenarios
            .iter()
            .map(|&it| (ranks[it] - mean) * (ranks[it] - mean))
            .sum::<f64>()
    };
    let variances = ranks
        .iter()
        .map(|it| (variance(it), it))
        .filter(|it| it.0 > 1e-20);
    if let Some((_, widest)) = variances.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let mean = mean(widest, &scenarios);
        return scenarios.iter().partition(|&&it| widest[it] < mean).into();
    }
    let second = scenarios.split_off(scenarios.len() / 2);
    [scenarios, second]
}
