//! How far each dive is to be trusted.
//!
//! A dive's variance is its stratum's noise, plus a part of the square of how far it is predicted
//! to fall short of the good dives. Bad values are erratic, and need no exact fit; so the model
//! spends its terms near the top, and looks ever closer as the search narrows. Since the weights
//! follow predictions and not results, they do not bias the mean.

use super::dives::{Dives, Trial};

/// A failed dive counts as this many of its stratum's deviations below the worst of its trial.
const FAILURE_PENALTY: f64 = 2.0;
/// A stratum's noise starts from the suite's, with the weight of this many dives.
const PRIOR_DIVES: f64 = 4.0;
/// A good dive is one whose prediction beats this part of the others'.
const GOOD: f64 = 0.75;
/// The least and the most that the square of a dive's shortfall adds to its variance.
const MISFIT: (f64, f64) = (0.03, 1.0);
/// Results are pulled in to this many standard deviations, times the fourth root of the trials.
const OUTLIER: f64 = 2.0;
/// No noise is taken to be less than this, in the model's unit squared. With much less, a long run on
/// an objective without noise loses its fit to rounding.
const LEAST_VARIANCE: f64 = 1e-9;

/// One dive, ready to be fitted.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub value: f64,
    pub variance: f64,
    predicted: f64,
    /// The square of how far `predicted` is below the good dives' predictions.
    shortfall: f64,
}

#[derive(Clone)]
pub(super) struct Noise {
    /// For each stratum, the variance of a good dive once its seed's luck is taken out.
    pub variances: Vec<f64>,
    /// For each stratum, what a dive's shortfall adds to its variance.
    pub misfits: Vec<f64>,
}

/// For each stratum, how widely the dives of one trial vary, for whatever reason.
pub(super) fn spreads(dives: &Dives) -> Vec<f64> {
    let sums = dives.strata.iter().map(|stratum| {
        let (mut squares, mut freedom) = (0.0, 0.0);
        for trial in &stratum.trials {
            let shares = dives.shares(trial).filter(|share| !share.is_nan());
            let count = shares.clone().count() as f64;
            let mean = shares.clone().sum::<f64>() / count;
            squares += shares.map(|x| (x - mean) * (x - mean)).sum::<f64>();
            freedom += count - 1.0;
        }
        (squares, freedom)
    });
    let variances = pool(&sums.collect::<Vec<_>>(), 1.0);
    variances.into_iter().map(f64::sqrt).collect()
}

/// Turns sums of squares and their degrees of freedom into variances that lean on the typical one.
fn pool(sums: &[(f64, f64)], otherwise: f64) -> Vec<f64> {
    let own = sums.iter().map(|(squares, freedom)| squares / freedom);
    let mut own: Vec<f64> = own.filter(|variance| variance.is_normal()).collect();
    let typical = quantile(&mut own, 0.5).unwrap_or(otherwise);
    let lean = |(squares, freedom): &(f64, f64)| {
        (squares + PRIOR_DIVES * typical) / (freedom + PRIOR_DIVES)
    };
    sums.iter().map(lean).collect()
}

fn quantile(figures: &mut [f64], part: f64) -> Option<f64> {
    let place = part * figures.len().checked_sub(1)? as f64;
    figures.sort_by(f64::total_cmp);
    Some((figures[place as usize] + figures[place.ceil() as usize]) / 2.0)
}

impl Noise {
    pub fn new(spreads: &[f64]) -> Self {
        Self {
            variances: spreads.iter().map(|spread| spread * spread).collect(),
            misfits: vec![MISFIT.0; spreads.len()],
        }
    }

    /// Learns the noise from the last fit's predictions, and weighs every dive. `fitted` is the
    /// number of weights that the fit determined in each stratum.
    pub fn weigh(
        &mut self,
        dives: &Dives,
        unit: f64,
        spreads: &[f64],
        fitted: &[f64],
        predict: impl Fn(usize, usize) -> f64,
    ) -> Vec<Reading> {
        let mut readings = vec![Reading::default(); dives.len()];
        for (index, stratum) in dives.strata.iter().enumerate() {
            let mut predictions = Vec::new();
            for dive in stratum.trials.iter().flat_map(|trial| trial.dives.clone()) {
                readings[dive].predicted = predict(index, dive);
                predictions.push(readings[dive].predicted);
            }
            let good = quantile(&mut predictions, GOOD).unwrap_or(0.0);
            for dive in stratum.trials.iter().flat_map(|trial| trial.dives.clone()) {
                readings[dive].shortfall = (good - readings[dive].predicted).max(0.0).powi(2);
            }
        }
        for _ in 0..3 {
            self.read(dives, unit, spreads, &mut readings);
            self.learn(dives, fitted, &readings);
        }
        self.read(dives, unit, spreads, &mut readings);
        readings
    }

    /// Sets each dive's variance and value. Outliers are pulled in, but less as the dives grow, so
    /// that one disaster cannot swamp a short run and all count in full in a long one.
    fn read(&self, dives: &Dives, unit: f64, spreads: &[f64], readings: &mut [Reading]) {
        let mut residuals = Vec::new();
        for (index, stratum) in dives.strata.iter().enumerate() {
            let limit = OUTLIER * (stratum.trials.len() as f64 + 8.0).sqrt().sqrt();
            for trial @ Trial { dives: range, .. } in &stratum.trials {
                let readings = &mut readings[range.clone()];
                let worst = dives.shares(trial).fold(f64::INFINITY, f64::min) / unit;
                residuals.clear();
                for (reading, share) in readings.iter_mut().zip(dives.shares(trial)) {
                    reading.variance =
                        self.variances[index] + self.misfits[index] * reading.shortfall;
                    reading.value = match share.is_nan() {
                        true => worst - FAILURE_PENALTY * spreads[index],
                        false => share / unit,
                    };
                    residuals.push(reading.value - reading.predicted);
                }
                let luck = quantile(&mut residuals, 0.5).unwrap_or(0.0);
                for reading in readings {
                    let (reach, expected) = (limit * reading.variance.sqrt(), reading.predicted);
                    reading.value =
                        expected + (reading.value - luck - expected).max(-reach).min(reach);
                }
            }
        }
    }

    /// One step towards the likeliest variances.
    fn learn(&mut self, dives: &Dives, fitted: &[f64], readings: &[Reading]) {
        let mut sums = Vec::new();
        for (index, stratum) in dives.strata.iter().enumerate() {
            let count: usize = stratum.trials.iter().map(|t| t.dives.len() - 1).sum();
            let unfitted = (1.0 - fitted[index] / count as f64).max(0.2);
            let (mut squares, mut freedom, mut misfit) = (0.0, 0.0, (1.0, 1.0));
            for trial in &stratum.trials {
                let readings = &readings[trial.dives.clone()];
                let precision: f64 = readings.iter().map(|r| 1.0 / r.variance).sum();
                let pull = |r: &Reading| (r.value - r.predicted) / r.variance;
                let luck = readings.iter().map(pull).sum::<f64>() / precision;
                for reading in readings {
                    let surprise =
                        (reading.value - reading.predicted - luck).powi(2) / reading.variance;
                    let expected = unfitted * (1.0 - 1.0 / (precision * reading.variance));
                    let noise_part = self.variances[index] / reading.variance;
                    squares += noise_part * surprise * self.variances[index];
                    freedom += noise_part * expected;
                    misfit.0 += (1.0 - noise_part) * surprise;
                    misfit.1 += (1.0 - noise_part) * expected;
                }
            }
            sums.push((squares, freedom));
            self.misfits[index] =
                (self.misfits[index] * misfit.0 / misfit.1).clamp(MISFIT.0, MISFIT.1);
        }
        let pooled = pool(&sums, self.variances[0]).into_iter();
        self.variances = pooled.map(|v| v.max(LEAST_VARIANCE)).collect();
    }
}
