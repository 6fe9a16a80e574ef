//! Predicts the effect of changing the final values, with confidence intervals in units of the
//! share.

use isnork_parameters::Value;
use isnork_tournament::Estimate;

use crate::Tuning;
use crate::model::{Leaf, Model, Normal, Posterior};

/// The half-width of a 95% normal interval, in standard deviations.
const Z_95: f64 = 1.96;
/// The factor by which a confidence interval widens the posterior's standard deviation.
const WIDENING: f64 = 1.3;
/// A further standard deviation for the model's misfit, as a fraction of the predicted gain.
const MISFIT: f64 = 0.1;

/// Reads predictions from a fitted model, near the final values of a run.
pub(super) struct Reader<'a> {
    pub model: &'a Model,
    pub tuning: &'a Tuning,
    /// The final values as a policy, in the strata that are being read.
    pub policy: Vec<Leaf>,
    /// The largest change in the share that counts as none.
    pub small: f64,
    /// The factor that converts a prediction to the mean share of the strata in `policy`.
    unit: f64,
}

/// A change to the final values, as pairs of an axis's index and its new value.
pub(super) type Change<'a> = Vec<(usize, &'a Value)>;

impl<'a> Reader<'a> {
    /// Creates a reader for the whole suite.
    pub fn new(model: &'a Model, tuning: &'a Tuning, small: f64) -> Self {
        let (policy, unit) = (model.policy(&tuning.best), model.observations.unit);
        Self {
            model,
            tuning,
            policy,
            small,
            unit,
        }
    }

    /// Returns a reader for the mean share of `strata` alone. The final values must have no cases.
    pub fn within(&self, strata: Vec<usize>) -> Self {
        let size = |strata: &[usize]| {
            strata
                .iter()
                .map(|&stratum| self.model.strata[stratum].scenarios.len())
                .sum::<usize>() as f64
        };
        let unit = self.unit * size(&self.policy[0].strata) / size(&strata);
        let policy = vec![Leaf {
            strata,
            ..self.policy[0].clone()
        }];
        Self {
            policy,
            unit,
            ..*self
        }
    }

    /// Returns the joint posterior of the policy after each of `changes`. One more entry, at the
    /// end, is for the unchanged policy.
    pub fn predict(&self, changes: &[Change]) -> Posterior {
        let cube = &self.model.cube;
        let changed = |change: &Change| {
            let mut policy = self.policy.clone();
            for leaf in &mut policy {
                for &(axis, value) in change {
                    leaf.point[axis] = cube.axes[axis].place(value);
                }
                leaf.point = cube.snapped(std::mem::take(&mut leaf.point));
            }
            policy
        };
        let policies: Vec<_> = changes.iter().chain([&Vec::new()]).map(changed).collect();
        let policies: Vec<&[Leaf]> = policies.iter().map(Vec::as_slice).collect();
        self.model.predict(&policies)
    }

    /// Converts `gain` to shares, with a 95% confidence interval. The interval is wider than the
    /// posterior's, since real objectives have cliffs and are noisier where they are bad.
    pub fn band(&self, gain: Normal) -> Estimate {
        let margin = Z_95 * libm::hypot(WIDENING * gain.deviation, MISFIT * gain.mean);
        let to_share = |gain: f64| (gain * self.unit).clamp(f64::MIN, f64::MAX);

        let mut band = Estimate::default();
        band.mean = to_share(gain.mean);
        band.low = to_share(gain.mean - margin);
        band.high = to_share(gain.mean + margin);
        band
    }

    /// Converts `gain` as [`Self::band`] does, but with the objective's own sign. An improvement is
    /// negative if the goal is to lower the objective.
    pub fn change(&self, gain: Normal) -> Estimate {
        // Adding 0 turns a negative zero into a positive one.
        self.band(Normal {
            mean: self.tuning.description.goal.sign() * gain.mean + 0.0,
            ..gain
        })
    }
}
