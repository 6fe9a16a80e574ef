//! Measures the typical result and the noise of each stratum, in ways that outliers hardly affect.

use super::observations::Tails;
use super::shares::{HEADROOM, Shares};

/// A stratum is measured on the later half of its trials, but on at least this many.
const FEWEST_RECENT: usize = 8;
/// A stratum is measured on at most this many trials.
const MOST_RECENT: usize = 400;
/// A difference between two dives is capped at this many times the median difference.
const WINSOR_LIMIT: f64 = 5.0;
/// The standard deviation of a normal distribution, divided by its median absolute deviation.
const DEVIATION_PER_MAD: f64 = 1.48;
/// A stratum's noise is shrunk towards the suite's, which counts as this many trials.
const POOLING: f64 = 1.5;
/// A quiet stratum may still hide large effects, so no stratum's size is below this quantile of
/// the noise of all strata.
const SIZE_FLOOR_QUANTILE: f64 = 0.75;
/// The floor on sizes applies in full from this many trials on. A shorter run cannot afford to look
/// for effects in quiet strata.
const SIZE_FLOOR_TRIALS: f64 = 150.0;

/// The location and the spread of one stratum's [`Shares`].
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The median of the trials' medians.
    pub centre: f64,
    /// The standard deviation of dives on the same seed.
    pub noise: f64,
    /// The standard deviation of the trials' medians, which is mostly due to their seeds.
    pub luck: f64,
    /// The expected size of the parameters' effects. Standardising divides by it.
    pub size: f64,
}

impl Scale {
    /// Returns the variance of one dive, in units of the scale's size.
    pub fn relative_variance(&self) -> f64 {
        libm::pow(self.noise / self.size, 2.0)
    }
}

/// The parts of a [`Scale`] as measured in one stratum, before the strata are pooled.
struct Measurement {
    /// The number of trials that were measured.
    trials: f64,
    centre: f64,
    luck: f64,
    /// The noise, or `None` if no two results differ.
    noise: Option<f64>,
}

/// Returns the scale of each stratum. `strata` is the number of strata.
pub(super) fn scales(trials: &[Shares], strata: usize, tails: Tails) -> Vec<Scale> {
    let measured: Vec<_> = (0..strata)
        .map(|stratum| measure(trials, stratum, tails))
        .collect();
    let noises = || measured.iter().filter_map(|stratum| stratum.noise);
    let pooled = median(noises()).unwrap_or(1.0 / HEADROOM);
    let floor_strength = (trials.len() as f64 / SIZE_FLOOR_TRIALS).min(1.0);
    let size_floor = quantile(noises(), SIZE_FLOOR_QUANTILE).unwrap_or(0.0) * floor_strength;

    let scale = |stratum: &Measurement| {
        let shrinkage = POOLING / (POOLING + stratum.trials);
        let noise = match stratum.noise {
            // This is a weighted geometric mean.
            Some(own) => libm::pow(own, 1.0 - shrinkage) * libm::pow(pooled, shrinkage),
            None => pooled * shrinkage.sqrt(),
        };
        Scale {
            centre: stratum.centre,
            noise,
            luck: stratum.luck,
            size: noise.max(size_floor),
        }
    };
    measured.iter().map(scale).collect()
}

/// Measures one stratum. With compressed tails only the recent trials count, since those are the
/// nearest to the optimum.
fn measure(trials: &[Shares], stratum: usize, tails: Tails) -> Measurement {
    let own: Vec<&Shares> = trials
        .iter()
        .filter(|trial| trial.stratum == stratum && trial.median.is_some())
        .collect();
    let count = match tails {
        Tails::Compressed => (own.len() / 2).clamp(FEWEST_RECENT, MOST_RECENT),
        Tails::Raw => own.len(),
    };
    let recent = &own[own.len().saturating_sub(count)..];

    let medians = || recent.iter().filter_map(|trial| trial.median);
    let centre = median(medians()).unwrap_or(0.0);
    let deviations = medians().map(|median| (median - centre).abs());
    Measurement {
        trials: recent.len() as f64,
        centre,
        luck: DEVIATION_PER_MAD * median(deviations).unwrap_or(0.0),
        noise: noise(recent, tails),
    }
}

/// Estimates the standard deviation of dives on one seed, from the differences between successive
/// candidates. If every trial has a single candidate, it compares successive trials. Returns `None`
/// if no two results differ.
fn noise(trials: &[&Shares], tails: Tails) -> Option<f64> {
    let mut gaps = Vec::new();
    let mut add_gaps =
        |results: Vec<f64>| gaps.extend(results.windows(2).map(|pair| (pair[0] - pair[1]).abs()));
    if trials.iter().any(|trial| trial.results.len() > 1) {
        for trial in trials {
            add_gaps(trial.results.iter().flatten().copied().collect());
        }
    } else {
        add_gaps(trials.iter().filter_map(|trial| trial.median).collect());
    }

    let median_gap = median(gaps.iter().copied().filter(|&gap| gap > 0.0))?;
    let cap = match tails {
        Tails::Compressed => WINSOR_LIMIT * median_gap,
        Tails::Raw => f64::MAX,
    };
    // A difference has twice the variance of a dive. `hypot` sums the squares without overflow.
    let divisor = (2.0 * gaps.len() as f64).sqrt();
    let deviation = gaps
        .iter()
        .fold(0.0, |sum, gap| libm::hypot(sum, gap.min(cap) / divisor));
    Some(deviation.max(f64::MIN_POSITIVE))
}

/// Returns the value that has `fraction` of the values below it, or `None` if there are no values.
fn quantile(values: impl Iterator<Item = f64>, fraction: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    if values.is_empty() {
        return None;
    }
    let index = (fraction * values.len() as f64) as usize;
    let (_, value, _) = values.select_nth_unstable_by(index, f64::total_cmp);
    Some(*value)
}

/// Returns the median. Of an even number of values, it returns the upper of the middle two.
pub(super) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}
