//! Student's confidence interval for the mean of several strata.

use super::stratum::Stratum;
use super::{Estimate, Sampling};

/// The estimated variance of a figure, with the degrees of freedom of that estimate.
struct Variance {
    value: f64,
    degrees_of_freedom: f64,
}

/// Returns the unweighted mean of the strata with Student's 95% interval, or `None` if there are no
/// strata.
pub(super) fn interval(strata: &[Stratum], sampling: Sampling) -> Option<Estimate> {
    if strata.is_empty() {
        return None;
    }
    let count = strata.len() as f64;
    let mean = strata.iter().map(|stratum| stratum.mean).sum::<f64>() / count;

    let unit = unit_for_squares(strata, mean);
    let of_sum = if sampling == Sampling::DistinctSeeds && strata.len() > 1 {
        variance_of_independent_sum(strata, mean, unit)
    } else {
        let influences = influences_on_sum(strata, sampling);
        variance_from(influences.into_iter().map(|influence| influence / unit))
    };
    let variance_of_mean = of_sum.value / (count * count);
    let half_width = half_width(variance_of_mean, of_sum.degrees_of_freedom) * unit;
    Some(Estimate::symmetric(mean, half_width))
}

/// Returns how much each independent observation contributes to the error in the sum of the
/// scenarios' estimates. An observation covers all the scenarios if they share their seeds.
pub(super) fn influences_on_sum(strata: &[Stratum], sampling: Sampling) -> Vec<f64> {
    match sampling {
        // A group is one observation across all the scenarios, as in a cluster sample.
        Sampling::SharedSeeds => {
            let groups = strata.first().map_or(0, |first| first.influences.len());
            let influence_of_group = |group: usize| {
                strata
                    .iter()
                    .filter_map(|stratum| stratum.influences[group])
                    .reduce(|sum, influence| sum + influence)
            };
            (0..groups).filter_map(influence_of_group).collect()
        }
        Sampling::DistinctSeeds => strata.iter().flat_map(Stratum::played_influences).collect(),
    }
}

/// Returns a power of two that is near the largest of the numbers that will be squared. Dividing
/// them by it keeps their squares from overflowing or underflowing, and adds no rounding error.
fn unit_for_squares(strata: &[Stratum], mean: f64) -> f64 {
    let mut largest = 0.0;
    for stratum in strata {
        for influence in stratum.played_influences() {
            largest = influence.abs().max(largest);
        }
        // `variance_of_independent_sum` squares this distance for a stratum with only one trial.
        if stratum.trials < 2.0 {
            largest = (stratum.mean - mean).abs().max(largest);
        }
    }
    let (_, exponent) = libm::frexp(largest);
    libm::ldexp(1.0, exponent)
}

/// Estimates a figure's variance from the influence values of n independent observations. The
/// variance is the sum of their squares, times Bessel's correction of n / (n − 1).
fn variance_from(influences: impl Iterator<Item = f64>) -> Variance {
    let mut count = 0.0;
    let mut sum_of_squares = 0.0;
    for influence in influences {
        count += 1.0;
        sum_of_squares += influence * influence;
    }
    Variance {
        value: sum_of_squares * count / (count - 1.0),
        degrees_of_freedom: count - 1.0,
    }
}

/// Estimates the variance of the sum of independent strata, in multiples of `unit` squared.
///
/// The strata's variances add up. The degrees of freedom come from the Welch–Satterthwaite equation,
/// (Σ v)² / Σ (v² / d), where a stratum has the variance v with d degrees of freedom.
fn variance_of_independent_sum(strata: &[Stratum], mean: f64, unit: f64) -> Variance {
    let mut total = 0.0;
    let mut denominator = 0.0;
    for stratum in strata {
        let influences = stratum.played_influences();
        let mut variance = variance_from(influences.map(|influence| influence / unit));
        if variance.degrees_of_freedom < 1.0 {
            // A single trial has no variance to measure. Its squared distance from the mean of all
            // the strata stands in, which errs towards a wide interval.
            let distance = (stratum.mean - mean) / unit;
            variance = Variance {
                value: distance * distance,
                degrees_of_freedom: 1.0,
            };
        }
        total += variance.value;
        denominator += variance.value * variance.value / variance.degrees_of_freedom;
    }

    let degrees_of_freedom = if denominator > 0.0 {
        (total * total / denominator).max(1.0)
    } else {
        1.0
    };
    Variance {
        value: total,
        degrees_of_freedom,
    }
}

/// Returns the half-width of Student's 95% interval for a mean that has this variance. The
/// half-width is infinite if there is less than one degree of freedom.
pub(super) fn half_width(variance: f64, degrees_of_freedom: f64) -> f64 {
    if degrees_of_freedom >= 1.0 {
        quantile(degrees_of_freedom) * variance.sqrt()
    } else {
        f64::INFINITY
    }
}

/// Returns the 97.5% quantile of Student's t distribution, for at least one degree of freedom. It
/// uses only basic arithmetic, so every processor gives the same bits.
fn quantile(degrees_of_freedom: f64) -> f64 {
    /// The 97.5% quantiles of Student's t for 1 to 4 degrees of freedom, where the expansion in
    /// `SERIES` is not accurate enough.
    const TABLE: [f64; 4] = [12.706_205, 4.302_653, 3.182_446, 2.776_445];
    /// The coefficients of the quantile's Cornish–Fisher expansion, in rising powers of
    /// 1 / degrees of freedom. The first is the quantile of the normal distribution.
    const SERIES: [f64; 5] = [1.959_964, 2.372_272, 2.822_499, 2.555_850, 1.589_534];

    if let Some(&quantile) = TABLE.get(degrees_of_freedom as usize - 1) {
        return quantile;
    }
    // Horner's rule evaluates the series.
    let mut sum = 0.0;
    for coefficient in SERIES.iter().rev() {
        sum = sum / degrees_of_freedom + coefficient;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::quantile;

    #[test]
    fn quantiles_match_the_tables() {
        let published = [(1.0, 12.706), (5.0, 2.571), (10.0, 2.228), (99.0, 1.984)];
        for (degrees_of_freedom, expected) in published {
            let error = (quantile(degrees_of_freedom) - expected).abs();
            assert!(error < 1e-3, "{degrees_of_freedom}");
        }
    }
}
