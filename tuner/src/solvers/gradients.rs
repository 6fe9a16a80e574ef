//! What a generation of mirrored pairs shows about the slope and the curvature.

use super::distribution::dot;

/// Results are pulled in to this many standard deviations, times the fourth root of the number of
/// pairs. So one disaster cannot swamp a small generation, and counts in full in a large one.
const OUTLIER: f64 = 1.0;
/// A failed dive counts as this many standard deviations below the worst of its trial.
const FAILURE_PENALTY: f64 = 2.0;

/// The remembered deviation changes by at most these factors in a generation.
const DEVIATION_CHANGE: (f64, f64) = (0.7, 4.0);

/// What one mirrored pair showed.
struct Pair {
    z: Vec<f64>,
    /// Half of how much better `z` was than `-z`.
    odd: f64,
    /// How much better the pair was than the others of its trial.
    even: f64,
}

/// Turns results into evidence. It remembers how widely they have varied, so that a generation
/// which happens to meet no disaster does not pass for a clear signal.
#[derive(Default)]
pub(super) struct Normalizer {
    deviation: Option<f64>,
}

impl Normalizer {
    /// `results` has each trial's values, higher for better, with the two of each draw side by
    /// side. There is no evidence if they are all the same.
    pub fn weigh(
        &mut self,
        draws: impl Iterator<Item = Vec<f64>>,
        results: &[Vec<Option<f64>>],
    ) -> Option<Evidence> {
        let centred: Vec<Vec<Option<f64>>> =
            results.iter().map(|trial| less_the_median(trial)).collect();
        let all = || centred.iter().flatten().flatten();
        let count = all().count() as f64;
        let seen = (all().map(|merit| merit * merit).sum::<f64>() / count).sqrt();
        let (deviation, loudness) = if seen.is_normal() {
            let before = self.deviation.unwrap_or(seen);
            let deviation = seen.max(DEVIATION_CHANGE.0 * before);
            self.deviation = Some(deviation.min(DEVIATION_CHANGE.1 * before));
            (deviation, seen / deviation)
        } else {
            (1.0, 1.0)
        };

        let limit = OUTLIER * (count / 2.0).max(1.0).sqrt().sqrt();
        let tame = |merit: f64| (merit / deviation).clamp(-limit, limit);
        let parts = centred.iter().flat_map(|trial| {
            let worst = trial
                .iter()
                .flatten()
                .fold(0.0, |worst, &merit| tame(merit).min(worst));
            let merits: Vec<f64> = trial
                .iter()
                .map(|merit| merit.map_or(worst - FAILURE_PENALTY, tame))
                .collect();
            let level = merits.iter().sum::<f64>() / merits.len() as f64;
            (0..merits.len() / 2).map(move |pair| {
                let (plus, minus) = (merits[2 * pair], merits[2 * pair + 1]);
                ((plus - minus) / 2.0, (plus + minus) / 2.0 - level)
            })
        });
        let pairs: Vec<Pair> = draws
            .zip(parts)
            .map(|(z, (odd, even))| Pair { z, odd, even })
            .collect();
        Evidence::of(&pairs, loudness)
    }
}

fn less_the_median(trial: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut sorted: Vec<f64> = trial.iter().flatten().copied().collect();
    sorted.sort_by(f64::total_cmp);
    let median = || (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0;
    trial
        .iter()
        .map(|value| value.map(|value| value - median()))
        .collect()
}

/// Sums over a generation, scaled so that noise alone gives each a size of about 1.
pub(super) struct Evidence {
    pub slope: Vec<f64>,
    /// The squared length that noise alone would give the slope.
    pub slope_noise: f64,
    pub curvature: Vec<Vec<f64>>,
    /// The root of the sum of squares off the curvature's diagonal.
    pub cross_size: f64,
    /// The part of that which is clearly more than noise.
    pub cross_trust: f64,
}

impl Evidence {
    /// `loudness` is below 1 for a generation that varied less than those before it.
    fn of(pairs: &[Pair], loudness: f64) -> Option<Self> {
        let scale = pairs
            .iter()
            .map(|pair| pair.odd * pair.odd + pair.even * pair.even)
            .sum::<f64>()
            .sqrt()
            / loudness;
        let axes = pairs.first().filter(|_| scale.is_normal())?.z.len();
        let (mut slope, mut curvature) = (vec![0.0; axes], vec![vec![0.0; axes]; axes]);
        let (mut slope_noise, mut cross_noise) = (0.0, 0.0);
        for pair in pairs {
            let (z, odd, even) = (&pair.z, pair.odd / scale, pair.even / scale);
            for ((slope, row), zi) in slope.iter_mut().zip(&mut curvature).zip(z) {
                *slope += odd * zi;
                row.iter_mut()
                    .zip(z)
                    .for_each(|(cell, zj)| *cell += even * zi * zj);
            }
            let (squares, fourths) = (dot(z, z), z.iter().map(|z| z * z * z * z).sum::<f64>());
            slope_noise += odd * odd * squares;
            cross_noise += even * even * (squares * squares - fourths);
        }
        let cross_squares = curvature
            .iter()
            .enumerate()
            .map(|(i, row)| dot(row, row) - row[i] * row[i]);
        let cross_power = cross_squares.sum::<f64>().max(f64::MIN_POSITIVE);
        let stands_out = cross_power > cross_noise * (1.0 + 4.0 / axes as f64);
        let cross_trust = if stands_out {
            1.0 - cross_noise / cross_power
        } else {
            0.0
        };
        Some(Self {
            slope,
            slope_noise: slope_noise / (loudness * loudness),
            curvature,
            cross_size: cross_power.sqrt(),
            cross_trust,
        })
    }
}
