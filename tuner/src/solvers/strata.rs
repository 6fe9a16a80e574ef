use isnork_tournament::Trial;

use crate::round_robin::WeightedRoundRobin;

/// Each scenario's noise starts from the suite's, with the weight of this many trials.
const PRIOR_TRIALS: f64 = 1.5;
/// The part of the trials that is dealt evenly, in case a quiet scenario only seems so.
const EVEN_PART: f64 = 0.25;
/// Old measurements fade by this factor in each generation.
const MEMORY: f64 = 0.85;

/// Shares a search's trials among the scenarios in proportion to their noise, and weighs their
/// results so that each still counts equally. That gives the suite's share the least variance.
pub(super) struct Strata {
    scenarios: Vec<ScenarioNoise>,
    proportions: Vec<f64>,
    schedule: WeightedRoundRobin,
}

#[derive(Clone, Copy, Default)]
struct ScenarioNoise {
    trials: f64,
    weight: f64,
    /// A fading count of trials, and the sum of their variances in shares.
    recent: (f64, f64),
}

impl Strata {
    pub fn new(count: usize) -> Self {
        let proportions = vec![1.0 / count as f64; count];
        Self {
            scenarios: vec![ScenarioNoise::default(); count],
            proportions,
            schedule: WeightedRoundRobin::new(count),
        }
    }

    pub fn next_scenario(&mut self) -> usize {
        self.schedule.next(&self.proportions)
    }

    pub fn absorb(&mut self, scenario: usize, trial: &Trial, sign: f64) -> Vec<Option<f64>> {
        let stratum = &mut self.scenarios[scenario];
        let values = || trial.outcomes.iter().filter_map(|outcome| outcome.value);
        let count = values().count() as f64;
        if count > 0.0 {
            stratum.trials += 1.0;
            stratum.weight += trial.weight;
        }
        let to_share = if stratum.weight > 0.0 {
            stratum.trials / stratum.weight
        } else {
            0.0
        };
        if count > 1.0 {
            let mean = values().sum::<f64>() / count;
            let squares: f64 = values().map(|value| (value - mean) * (value - mean)).sum();
            stratum.recent.0 += 1.0;
            stratum.recent.1 += squares / (count - 1.0) * to_share * to_share;
        }
        let factor = sign * to_share / (self.proportions[scenario] * self.proportions.len() as f64);
        trial
            .outcomes
            .iter()
            .map(|outcome| outcome.value.map(|value| value * factor))
            .collect()
    }

    /// Sets the proportions for the next generation.
    pub fn rebalance(&mut self) {
        let measured = || {
            self.scenarios
                .iter()
                .map(|s| s.recent)
                .filter(|recent| recent.0 > 0.0)
        };
        let typical = measured()
            .map(|(trials, sum)| (sum / trials).sqrt())
            .sum::<f64>()
            / measured().count() as f64;
        let noise: Vec<f64> = (self.scenarios.iter().map(|stratum| stratum.recent))
            .map(|(trials, sum)| {
                ((sum + PRIOR_TRIALS * typical * typical) / (trials + PRIOR_TRIALS)).sqrt()
            })
            .collect();
        let total: f64 = noise.iter().sum();
        if total.is_normal() {
            let even = EVEN_PART / noise.len() as f64;
            self.proportions = noise
                .iter()
                .map(|noise| even + (1.0 - EVEN_PART) * noise / total)
                .collect();
        }
        for ScenarioNoise { recent, .. } in &mut self.scenarios {
            *recent = (recent.0 * MEMORY, recent.1 * MEMORY);
        }
    }
}
