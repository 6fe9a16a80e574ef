//! The dives that the model learns from, and the strata that it tells apart.

use std::ops::Range;

/// Larger suites are modelled as this many groups of similar scenarios.
const MOST_STRATA: usize = 64;

/// Scenarios that the model takes as one. Most suites have one for each scenario.
pub(crate) struct Stratum {
    pub scenarios: Vec<usize>,
    /// Each feature that varies in the suite, by rank, with mean 0 and variance 1.
    pub(super) features: Vec<f64>,
    pub(super) trials: Vec<Trial>,
}

pub(super) struct Trial {
    scenario: usize,
    pub dives: Range<usize>,
}

pub(crate) struct Dives {
    pub strata: Vec<Stratum>,
    stratum_of: Vec<Option<usize>>,
    axes: usize,
    /// Single precision halves the memory of a long run.
    places: Vec<f32>,
    /// Higher is better. A failed dive has NaN.
    values: Vec<f64>,
    /// For each scenario, its trials and the sum of their weights.
    weights: Vec<(f64, f64)>,
}

impl Dives {
    /// `features` has a row for every scenario, of which only those `searched` are modelled.
    pub fn new(axes: usize, features: &[Vec<f64>], mut searched: Vec<usize>) -> Self {
        if searched.len() > MOST_STRATA {
            searched.sort_by(|&a, &b| {
                let order = features[a]
                    .iter()
                    .zip(&features[b])
                    .map(|(a, b)| a.total_cmp(b));
                order.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
            });
        }
        let groups: Vec<_> = (searched.chunks(searched.len().div_ceil(MOST_STRATA))).collect();
        let column = |feature: usize| {
            let sum = |group: &[usize]| group.iter().map(|&s| features[s][feature]).sum::<f64>();
            standard_ranks(&Vec::from_iter(
                groups.iter().map(|g| sum(g) / g.len() as f64),
            ))
        };
        let mut columns: Vec<Vec<f64>> = Vec::new();
        for column in (0..features[0].len()).filter_map(column) {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        let mut stratum_of = vec![None; features.len()];
        let strata = groups.iter().enumerate().map(|(index, group)| {
            group.iter().for_each(|&s| stratum_of[s] = Some(index));
            Stratum {
                scenarios: group.to_vec(),
                features: columns.iter().map(|column| column[index]).collect(),
                trials: Vec::new(),
            }
        });
        Self {
            strata: strata.collect(),
            stratum_of,
            axes,
            places: Vec::new(),
            values: Vec::new(),
            weights: vec![(0.0, 0.0); features.len()],
        }
    }

    /// Adds a trial: each candidate's point, and its value unless it failed.
    pub fn add(
        &mut self,
        scenario: usize,
        weight: f64,
        dives: impl IntoIterator<Item = (Vec<f64>, Option<f64>)>,
    ) {
        let Some(stratum) = self.stratum_of[scenario] else {
            return;
        };
        let first = self.len();
        for (point, value) in dives {
            self.places.extend(point.iter().map(|&place| place as f32));
            self.values.push(value.unwrap_or(f64::NAN));
        }
        let dives = first..self.len();
        if self.values[first..].iter().any(|value| !value.is_nan()) {
            self.weights[scenario].0 += 1.0;
            self.weights[scenario].1 += weight;
            if dives.len() > 1 {
                self.strata[stratum].trials.push(Trial { scenario, dives });
            }
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn point(&self, dive: usize) -> Vec<f64> {
        let places = &self.places[dive * self.axes..][..self.axes];
        places.iter().map(|&place| place.into()).collect()
    }

    /// The number of scenarios, with those that are held out.
    pub fn scenarios(&self) -> usize {
        self.weights.len()
    }

    /// The stratum of a scenario, unless it is held out.
    pub fn stratum_of(&self, scenario: usize) -> Option<usize> {
        self.stratum_of[scenario]
    }

    /// What turns a value in this scenario into a share.
    pub fn to_share(&self, scenario: usize) -> f64 {
        let (trials, weight) = self.weights[scenario];
        if weight > 0.0 { trials / weight } else { 0.0 }
    }

    /// A trial's values as shares of its scenario's mean weight.
    pub(super) fn shares(&self, trial: &Trial) -> impl Iterator<Item = f64> + Clone {
        let factor = self.to_share(trial.scenario);
        (self.values[trial.dives.clone()].iter()).map(move |value| value * factor)
    }

    /// Each stratum's part in the suite's share. Scenarios that turned out to have no weight have none.
    pub fn parts(&self) -> Vec<f64> {
        let counts = |&&s: &&usize| self.weights[s].0 == 0.0 || self.weights[s].1 > 0.0;
        let count = |stratum: &Stratum| stratum.scenarios.iter().filter(counts).count() as f64;
        let total = self.strata.iter().map(count).sum::<f64>().max(1.0);
        self.strata.iter().map(|s| count(s) / total).collect()
    }
}

/// The figures' ranks with mean 0 and variance 1, unless all are equal.
fn standard_ranks(figures: &[f64]) -> Option<Vec<f64>> {
    let rank = |a: &f64| {
        figures
            .iter()
            .map(|b| f64::from(a.total_cmp(b) as i8))
            .sum()
    };
    let ranks: Vec<f64> = figures.iter().map(rank).collect();
    let deviation = (ranks.iter().map(|rank| rank * rank).sum::<f64>() / ranks.len() as f64).sqrt();
    (deviation > 0.0).then(|| ranks.iter().map(|rank| rank / deviation).collect())
}
