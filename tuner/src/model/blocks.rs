//! Builds blocks from trials: standardises the shares, averages them over seeds and compresses
//! outliers.

use std::sync::Arc;

use super::observations::{Block, LEAST_NOISE, Tails};
use super::scales::Scale;
use super::shares::Shares;
use crate::cube::Point;
use crate::history::History;

/// Results are compressed beyond this many standard deviations. Gains and losses have the same knee,
/// or else a very noisy region would seem to be a good one.
const KNEE: f64 = 2.0;
/// A compressed result is at most this many times the knee.
const LIMIT: f64 = 3.0;
/// A disaster lies this many standard deviations below its stratum's centre. Compression greatly
/// understates a loss of that size or more.
const DISASTER: f64 = LIMIT * KNEE;
/// The largest size of a standardised result, which holds even with raw tails.
const LARGEST_SCORE: f64 = 1e3;
/// The largest size of a seed's standardised luck.
const LARGEST_LUCK: f64 = 10.0;

/// Groups the newest trials into blocks, until those hold `most` observations. Returns the blocks
/// oldest first.
pub(super) fn blocks(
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

/// Averages `trials`, which have the same candidates and the same stratum, into one block.
fn block(history: &History, trials: &[&Shares], scale: Scale, tails: Tails) -> Block {
    let (lineup, seeds) = (&trials[0].row.lineup, trials.len() as f64);
    let (mut means, mut mean_luck) = (vec![0.0; lineup.len()], 0.0);
    for trial in trials {
        let Scale {
            centre,
            noise,
            luck,
            size,
        } = scale;
        // The seed's luck is taken out before outliers are judged, and added back afterwards. Its
        // estimate is the trial's deviation, times the fraction of the variance that luck explains.
        let correlation = luck / libm::hypot(luck, noise);
        let deviation = trial.median.unwrap_or(centre) - centre;
        let seed_luck = correlation * correlation * deviation;
        let score = |result: f64| {
            ((result - centre - seed_luck) / size).clamp(-LARGEST_SCORE, LARGEST_SCORE)
        };

        // A dive without a result scores 1 below the worst of its trial, and at most -2.
        let worst = trial
            .results
            .iter()
            .flatten()
            .copied()
            .map(score)
            .fold(-1.0, f64::min);
        for (mean, result) in means.iter_mut().zip(&trial.results) {
            *mean += result.map_or(worst - 1.0, score) / seeds;
        }
        mean_luck += (seed_luck / size).clamp(-LARGEST_LUCK, LARGEST_LUCK) / seeds;
    }

    let noise = scale.relative_variance().max(LEAST_NOISE).sqrt();
    let value = |mean: f64| match tails {
        Tails::Raw => mean_luck + mean,
        Tails::Compressed if mean < 0.0 => mean_luck - noise * compressed(-mean / noise),
        Tails::Compressed => mean_luck + compressed(mean),
    };
    Block {
        points: lineup
            .iter()
            .map(|candidate| history.cube.point(candidate.iter()))
            .collect(),
        values: means.into_iter().map(value).collect(),
        seeds,
        stratum: trials[0].stratum,
        is_borrowed: false,
    }
}

/// Returns `size` unchanged up to the [`KNEE`]. Beyond the knee the result grows logarithmically, up to
/// [`LIMIT`] times the knee.
fn compressed(size: f64) -> f64 {
    let beyond = (size - KNEE).max(0.0);
    (size - beyond + libm::log1p(beyond)).min(LIMIT * KNEE)
}

/// Returns the candidates that had a disaster on some of their seeds, but on no more than half.
/// Those losses were bad luck, which can strike the nearby values too.
pub(super) fn unlucky_points(history: &History, trials: &[Shares], scales: &[Scale]) -> Vec<Point> {
    let mut points = Vec::new();
    for same_lineup in trials.chunk_by(|a, b| Arc::ptr_eq(&a.row.lineup, &b.row.lineup)) {
        for (index, candidate) in same_lineup[0].row.lineup.iter().enumerate() {
            let is_disaster = |trial: &&Shares| {
                let scale = scales[trial.stratum];
                let fence = scale.centre - DISASTER * libm::hypot(scale.noise, scale.luck);
                trial.results[index].is_some_and(|result| result < fence)
            };
            let disasters = same_lineup.iter().filter(is_disaster).count();
            if (1..=same_lineup.len() / 2).contains(&disasters) {
                points.push(history.cube.point(candidate.iter()));
            }
        }
    }
    points
}
