//! A history as a surrogate takes it: standardised, robust to outliers, and of a bounded size.

use std::sync::Arc;

use super::strata::Stratum;
use crate::cube::Point;
use crate::history::{History, Row};

/// The surrogate sees only this many of the run's newest observations, since its cost grows with the
/// cube of their number. The default solver repeats its candidates, and so stays below the limit.
const MOST_OBSERVATIONS: usize = 2000;
/// The surrogate also sees this many of the newest observations that come from another run.
const MOST_BORROWED: usize = 800;
/// A stratum's noise is that of the later half of its trials, but of at least and at most this many.
const RECENT: (usize, usize) = (8, 400);
/// A difference counts as at most this many median ones.
const WINSOR: f64 = 5.0;
/// Where compression begins: for losses in standard deviations of the noise, and for gains
/// in the stratum's scale.
const LOSS_KNEE: f64 = 2.0;
const GAIN_KNEE: f64 = 3.0;
/// No result counts for more than this many times its knee.
const LIMIT: f64 = 3.0;
/// The weight, in trials, of the suite's noise in that of a stratum.
const POOLING: f64 = 1.5;
/// A quiet stratum may still hide large effects, so none has a smaller scale than this quantile of
/// the strata's noise. That holds in full from this many trials on: fewer cannot afford to look.
const LEAST_SCALE: (f64, f64) = (0.75, 150.0);
/// The least variance of a dive, in its stratum's scale. A stratum where nothing changes would
/// otherwise prove that nothing changes anywhere.
pub(super) const LEAST_NOISE: f64 = 0.1;

/// How results far below the usual ones count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tails {
    /// For little more than bad ones, so that no penalty or disaster hides the top. The mean of
    /// many seeds is seldom so far below, so rare disasters count in full in a long run.
    Compressed,
    /// In full.
    Raw,
}

/// Candidates that played the same seeds in one stratum, and so share their luck.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Block {
    /// Each candidate's place in the unit cube.
    pub points: Vec<Point>,
    /// Each candidate's mean result, in the stratum's scale. Higher is better.
    pub values: Vec<f64>,
    /// The number of seeds behind each mean.
    pub seeds: f64,
    /// The index of the stratum.
    pub stratum: usize,
    /// Whether the block comes from another run, whose results may have another offset.
    pub is_borrowed: bool,
}

/// The dives so far, standardised for a [`Surrogate`](super::Surrogate).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Observations {
    /// The results, oldest first.
    pub blocks: Vec<Block>,
    /// What one step of each stratum's scale adds to the suite's share. They sum to 1.
    pub weights: Vec<f64>,
    /// The variance of a dive in each stratum, in its scale.
    pub noises: Vec<f64>,
    /// The share for which that 1 stands.
    pub unit: f64,
    /// Whether the later half of the trials has losses that are larger than compression lets count.
    pub(crate) has_disasters: bool,
}

/// A trial's results in shares of its scenario, with higher better.
struct Shares<'a> {
    row: &'a Row,
    stratum: usize,
    results: Vec<Option<f64>>,
    median: Option<f64>,
}

/// The usual result of a stratum, and how far dives and whole trials stray from it.
#[derive(Clone, Copy)]
struct Scale {
    centre: f64,
    noise: f64,
    luck: f64,
    /// The size that its effects may have.
    size: f64,
}

impl Scale {
    /// Returns the variance of one dive, in units of the scale's size.
    fn relative_variance(&self) -> f64 {
        libm::pow(self.noise / self.size, 2.0)
    }
}

/// Shares are divided by this, so that their differences cannot overflow.
const HEADROOM: f64 = 16.0;

impl Observations {
    /// Standardises the dives of `history`. `sign` makes higher results better.
    ///
    /// Dives from another run are standardised apart from the run's own, so it does not matter if
    /// the objective has been shifted or rescaled in between.
    pub(crate) fn new(history: &History, strata: &[Stratum], sign: f64, tails: Tails) -> Self {
        let (borrowed_rows, own_rows) = history.rows.split_at(history.borrowed);
        let borrowed = shares(borrowed_rows, strata, sign);
        let borrowed_scales = scales(&borrowed, strata.len(), tails);
        let mut all_blocks = blocks(history, &borrowed, &borrowed_scales, tails, MOST_BORROWED);
        for block in &mut all_blocks {
            block.is_borrowed = true;
        }

        let trials = shares(own_rows, strata, sign);
        let scales = if trials.is_empty() {
            borrowed_scales
        } else {
            scales(&trials, strata.len(), tails)
        };
        all_blocks.extend(blocks(history, &trials, &scales, tails, MOST_OBSERVATIONS));

        let scenarios = strata.iter().map(|it| it.scenarios.len()).sum::<usize>() as f64;
        let weight = |(stratum, scale): (&Stratum, &Scale)| {
            stratum.scenarios.len() as f64 / scenarios * scale.size
        };
        let weights = Vec::from_iter(strata.iter().zip(&scales).map(weight));
        let unit = weights.iter().sum::<f64>();
        let noises = scales.iter().map(Scale::relative_variance).collect();

        Self {
            has_disasters: has_disasters(&trials[trials.len() / 2..], &scales),
            blocks: all_blocks,
            weights: weights.iter().map(|it| it / unit).collect(),
            noises,
            unit: (unit * HEADROOM).min(f64::MAX),
        }
    }

    /// Returns each stratum's part of the seeds under Neyman's allocation, which measures the suite's
    /// share most precisely.
    pub(crate) fn allocation(&self) -> Vec<f64> {
        let part = |(weight, noise): (&f64, &f64)| weight * noise.max(LEAST_NOISE).sqrt();
        let parts = Vec::from_iter(self.weights.iter().zip(&self.noises).map(part));
        let total: f64 = parts.iter().sum();
        parts.iter().map(|it| it / total).collect()
    }
}

fn shares<'a>(rows: &'a [Row], strata: &[Stratum], sign: f64) -> Vec<Shares<'a>> {
    let scenarios = strata
        .iter()
        .flat_map(|it| &it.scenarios)
        .max()
        .map_or(0, |it| it + 1);
    let (mut stratum_of, mut weights) = (vec![None; scenarios], vec![(0.0, 0.0); scenarios]);
    for (index, stratum) in strata.iter().enumerate() {
        stratum
            .scenarios
            .iter()
            .for_each(|&it| stratum_of[it] = Some(index));
    }
    let rows = || rows.iter().filter(|row| row.scenario < scenarios);
    for row in rows() {
        let (sum, count) = &mut weights[row.scenario];
        (*sum, *count) = (*sum + row.weight, *count + 1.0);
    }
    let trial = |row: &'a Row| {
        let (sum, count) = Some(weights[row.scenario]).filter(|it| it.0 > 0.0)?;
        let share =
            |value: f64| (sign * value / (sum / count)).clamp(f64::MIN, f64::MAX) / HEADROOM;
        let results = Vec::from_iter(row.results.iter().map(|it| it.map(share)));
        let (stratum, median) = (
            stratum_of[row.scenario]?,
            median(results.iter().flatten().copied()),
        );
        Some(Shares {
            row,
            stratum,
            results,
            median,
        })
    };
    rows().filter_map(trial).collect()
}

/// Returns whether results far below the usual ones are over twice as common as results far above
/// them. Noise that is merely large gives both, and compressing it hides nothing.
fn has_disasters(trials: &[Shares], scales: &[Scale]) -> bool {
    let (mut far_below, mut far_above) = (0, 0);
    for trial in trials {
        let scale = scales[trial.stratum];
        let far = LIMIT * LOSS_KNEE * libm::hypot(scale.noise, scale.luck);
        for result in trial.results.iter().flatten() {
            far_below += usize::from(*result < scale.centre - far);
            far_above += usize::from(*result > scale.centre + far);
        }
    }
    far_below > 2 * far_above
}

fn quantile(values: impl Iterator<Item = f64>, part: f64) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let index = (part * values.len() as f64) as usize;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(index, f64::total_cmp).1)
}

/// The upper one, of an even number.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

fn scales(trials: &[Shares], strata: usize, tails: Tails) -> Vec<Scale> {
    let measure = |stratum: usize| {
        let own = Vec::from_iter(
            trials
                .iter()
                .filter(|it| it.stratum == stratum && it.median.is_some()),
        );
        let recent = match tails {
            Tails::Compressed => {
                &own[own
                    .len()
                    .saturating_sub((own.len() / 2).clamp(RECENT.0, RECENT.1))..]
            }
            Tails::Raw => &own,
        };
        let medians = || recent.iter().filter_map(|it| it.median);
        let centre = median(medians()).unwrap_or(0.0);
        let luck = 1.48 * median(medians().map(|it| (it - centre).abs())).unwrap_or(0.0);
        (recent.len() as f64, centre, luck, noise(recent, tails))
    };
    let measured = Vec::from_iter((0..strata).map(measure));
    let noises = || measured.iter().filter_map(|it| it.3);
    let pooled = median(noises()).unwrap_or(1.0 / HEADROOM);
    let least = quantile(noises(), LEAST_SCALE.0).unwrap_or(0.0)
        * (trials.len() as f64 / LEAST_SCALE.1).min(1.0);
    let scale = |(count, centre, luck, noise): (f64, f64, f64, Option<f64>)| {
        let doubt = POOLING / (POOLING + count);
        let noise = noise.map_or(pooled * doubt.sqrt(), |own| {
            libm::pow(own, 1.0 - doubt) * libm::pow(pooled, doubt)
        });
        Scale {
            centre,
            noise,
            luck,
            size: noise.max(least),
        }
    };
    measured.into_iter().map(scale).collect()
}

/// The standard deviation of dives on one seed, from their winsorised differences, unless all tie.
fn noise(trials: &[&Shares], tails: Tails) -> Option<f64> {
    let mut gaps = Vec::new();
    let mut add =
        |results: Vec<f64>| gaps.extend(results.windows(2).map(|it| (it[0] - it[1]).abs()));
    match trials.iter().any(|it| it.results.len() > 1) {
        true => trials
            .iter()
            .for_each(|it| add(it.results.iter().flatten().copied().collect())),
        false => add(trials.iter().filter_map(|it| it.median).collect()),
    }
    let usual = median(gaps.iter().copied().filter(|&it| it > 0.0))?;
    let most = if tails == Tails::Raw {
        f64::MAX
    } else {
        WINSOR * usual
    };
    let size = gaps.iter().fold(0.0, |sum, gap| {
        libm::hypot(sum, gap.min(most) / (2.0 * gaps.len() as f64).sqrt())
    });
    Some(size.max(f64::MIN_POSITIVE))
}

/// Groups the newest trials into blocks, until those hold `most` observations. Returns the blocks
/// oldest first.
fn blocks(
    history: &History,
    trials: &[Shares],
    scales: &[Scale],
    tails: Tails,
    most: usize,
) -> Vec<Block> {
    let (mut blocks, mut count) = (Vec::new(), 0);
    let lineups = trials.chunk_by(|a, b| Arc::ptr_eq(&a.row.lineup, &b.row.lineup));
    for same_lineup in lineups.rev() {
        let mut same_lineup: Vec<&Shares> = same_lineup.iter().collect();
        same_lineup.sort_by_key(|trial| trial.stratum);
        for trials in same_lineup.chunk_by(|a, b| a.stratum == b.stratum) {
            blocks.push(block(history, trials, scales[trials[0].stratum], tails));
            count += trials[0].results.len();
        }
        if count >= most {
            break;
        }
    }
    blocks.reverse();
    blocks
}

/// Averages trials that have the same candidates and the same stratum.
fn block(history: &History, trials: &[&Shares], scale: Scale, tails: Tails) -> Block {
    let (lineup, seeds) = (&trials[0].row.lineup, trials.len() as f64);
    let (mut means, mut level) = (vec![0.0; lineup.len()], 0.0);
    for trial in trials {
        let Scale {
            centre,
            noise,
            luck,
            size,
        } = scale;
        // Outliers are judged after the seed's luck, as far as trials do differ by luck.
        let shared = luck / libm::hypot(luck, noise);
        let luck = shared * shared * (trial.median.unwrap_or(centre) - centre).max(-3.0 * luck);
        let score = |result: f64| ((result - centre - luck) / size).clamp(-1e3, 1e3);
        let worst = trial
            .results
            .iter()
            .flatten()
            .map(|&it| score(it))
            .fold(-1.0, f64::min);
        for (mean, result) in means.iter_mut().zip(&trial.results) {
            *mean += result.map_or(worst - 1.0, score) / seeds;
        }
        level += (luck / size).clamp(-10.0, 10.0) / seeds;
    }
    let noise = scale.relative_variance().max(LEAST_NOISE).sqrt();
    let value = |mean: f64| match tails {
        Tails::Raw => level + mean,
        Tails::Compressed if mean < 0.0 => level - noise * compressed(-mean / noise, LOSS_KNEE),
        Tails::Compressed => level + compressed(mean, GAIN_KNEE),
    };
    Block {
        points: lineup
            .iter()
            .map(|it| history.cube.point(it.iter()))
            .collect(),
        values: means.into_iter().map(value).collect(),
        seeds,
        stratum: trials[0].stratum,
        is_borrowed: false,
    }
}

/// Linear up to a knee, and logarithmic beyond it, up to a limit.
fn compressed(size: f64, knee: f64) -> f64 {
    let beyond = (size - knee).max(0.0);
    (size - beyond + libm::log1p(beyond)).min(LIMIT * knee)
}
