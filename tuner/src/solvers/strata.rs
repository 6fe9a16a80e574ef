//! Stratified sampling of the scenarios, for the evolution strategy.

use isnork_tournament::Trial;

use crate::round_robin::WeightedRoundRobin;

/// The estimate of a scenario's noise is shrunk towards the mean noise of the suite, which counts
/// for as much as this many trials of the scenario.
const PRIOR_TRIALS: f64 = 1.5;
/// This fraction of the trials is shared out evenly, in case a scenario only seems to be quiet.
const EVEN_FRACTION: f64 = 0.25;
/// The weight of past measurements of noise is multiplied by this factor after each generation.
const DECAY: f64 = 0.85;

/// Chooses the scenario of each trial, and weights the results.
///
/// Scenarios get trials in proportion to their noise, which minimises the variance of the suite's
/// share (Neyman allocation). The results are then weighted so that every scenario still counts
/// equally.
pub(super) struct Strata {
    scenarios: Vec<ScenarioNoise>,
    /// The fraction of the trials that each scenario gets.
    proportions: Vec<f64>,
    schedule: WeightedRoundRobin,
}

/// The measurements from which one scenario's noise and mean trial weight are estimated.
#[derive(Clone, Copy, Default)]
struct ScenarioNoise {
    /// The number of trials in which at least one dive finished.
    trials: f64,
    /// The sum of the weights of the trials in which at least one dive finished.
    weight: f64,
    /// The number of trials whose variance was measured. It decays with each generation.
    recent_trials: f64,
    /// The sum, over the measured trials, of the variance of the shares within each trial. It
    /// decays with each generation.
    recent_variance: f64,
}

impl Strata {
    /// Creates strata for this many scenarios. At first, all get the same proportion of the trials.
    pub fn new(count: usize) -> Self {
        Self {
            scenarios: vec![ScenarioNoise::default(); count],
            proportions: vec![1.0 / count as f64; count],
            schedule: WeightedRoundRobin::new(count),
        }
    }

    /// Returns the index of the scenario in which to play the next trial.
    pub fn next_scenario(&mut self) -> usize {
        self.schedule.next(&self.proportions)
    }

    /// Measures the noise of a trial, and returns the score of each of its dives.
    ///
    /// A score is the dive's share, multiplied by `sign` so that higher is better, and weighted to
    /// make up for how often the scenario is played. A dive that failed has `None`.
    pub fn score(&mut self, scenario: usize, trial: &Trial, sign: f64) -> Vec<Option<f64>> {
        let stratum = &mut self.scenarios[scenario];
        let results = || trial.outcomes.iter().filter_map(|outcome| outcome.value);
        let count = results().count() as f64;
        if count > 0.0 {
            stratum.trials += 1.0;
            stratum.weight += trial.weight;
        }

        // A result becomes a share when it is divided by the mean weight of the scenario's trials.
        let to_share = if stratum.weight > 0.0 {
            stratum.trials / stratum.weight
        } else {
            0.0
        };
        if count > 1.0 {
            let mean = results().sum::<f64>() / count;
            let squares: f64 = results()
                .map(|result| (result - mean) * (result - mean))
                .sum();
            stratum.recent_trials += 1.0;
            stratum.recent_variance += squares / (count - 1.0) * to_share * to_share;
        }

        let oversampling = self.proportions[scenario] * self.proportions.len() as f64;
        let to_score = sign * to_share / oversampling;
        trial
            .outcomes
            .iter()
            .map(|outcome| outcome.value.map(|result| result * to_score))
            .collect()
    }

    /// Sets the proportions for the next generation, from the noise that has been measured so far.
    pub fn rebalance(&mut self) {
        let measured_deviations = self
            .scenarios
            .iter()
            .filter(|stratum| stratum.recent_trials > 0.0)
            .map(|stratum| (stratum.recent_variance / stratum.recent_trials).sqrt());
        let measured = measured_deviations.clone().count() as f64;
        let typical = measured_deviations.sum::<f64>() / measured;

        let deviations: Vec<f64> = self
            .scenarios
            .iter()
            .map(|stratum| {
                let variance = stratum.recent_variance + PRIOR_TRIALS * typical * typical;
                (variance / (stratum.recent_trials + PRIOR_TRIALS)).sqrt()
            })
            .collect();
        // The total is 0 or NaN if no noise has been measured. The proportions then stay as they
        // are.
        let total: f64 = deviations.iter().sum();
        if total.is_normal() {
            let even = EVEN_FRACTION / deviations.len() as f64;
            self.proportions = deviations
                .iter()
                .map(|deviation| even + (1.0 - EVEN_FRACTION) * deviation / total)
                .collect();
        }

        for stratum in &mut self.scenarios {
            stratum.recent_trials *= DECAY;
            stratum.recent_variance *= DECAY;
        }
    }
}
