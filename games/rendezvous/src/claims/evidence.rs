//! Helpers that the experiments share: setting games up, collecting one figure per seed, comparing
//! paired samples, and turning a comparison into a verdict.

use std::fmt;

use isnork_tournament::{Estimate, Tally};
use rayon::prelude::*;

use super::{Finding, Verdict};
use crate::{Cell, Game, Setting, Strategy};

/// A claimed effect counts as absent if its whole confidence interval lies below this size: a 5%
/// rise for a ratio, or 5 percentage points for a difference between two frequencies.
const NEGLIGIBLE: f64 = 0.05;

/// The lower and upper bound of a fraction, in the form that [`estimate`] takes.
pub const FRACTION_BOUNDS: [Option<f64>; 2] = [Some(0.0), Some(1.0)];

/// Returns the built-in strategy that text such as `pinkeye:shuffle_rounds=0` describes.
pub fn named(strategy: &str) -> Strategy {
    strategy.parse().expect("a built-in strategy")
}

/// Returns a setting with a square board and the standard rules.
pub fn square(side: u32, friends: usize) -> Setting {
    Setting::new(side, side, friends).expect("a valid setting")
}

/// Returns a square setting whose games are cut off after 5·W·H rounds instead of 100·W·H. This
/// saves time with movement patterns whose Friends walk in lockstep and never meet.
pub fn square_with_short_cutoff(side: u32, friends: usize) -> Setting {
    square(side, friends).with_cutoff(5 * side * side)
}

/// The starting cell and the strategy of one Friend in a [`scripted`] game.
pub struct Seat<'a> {
    pub start: Cell,
    pub strategy: &'a Strategy,
}

/// Starts a game in which Friend `i` has the starting cell and the strategy in `seats[i]`.
pub fn scripted(setting: Setting, seats: &[Seat], seed: u64) -> Game {
    let starts: Vec<_> = seats.iter().map(|seat| seat.start).collect();
    Game::with_starts(setting, &starts, seed, |friend| {
        seats[friend].strategy.player(&setting)
    })
    .expect("distinct starts")
}

/// Computes `figure` in parallel for each seed from 1 to `seeds`, and returns the results in the
/// order of the seeds.
pub fn sample(seeds: u64, figure: impl Fn(u64) -> f64 + Send + Sync) -> Vec<f64> {
    (1..seeds + 1).into_par_iter().map(figure).collect()
}

/// Plays one game per seed with `strategy` in every seat, and returns each game's number of rounds.
pub fn game_lengths(strategy: &Strategy, setting: Setting, seeds: u64) -> Vec<f64> {
    sample(seeds, |seed| {
        strategy.game(setting, seed).finish().rounds.into()
    })
}

/// Plays one game per seed, and returns 1 for each game that is cut off and 0 for each that
/// finishes.
pub fn cut_offs(seeds: u64, game: impl Fn(u64) -> Game + Sync) -> Vec<f64> {
    sample(seeds, |seed| f64::from(!game(seed).finish().finished))
}

pub fn mean(figures: &[f64]) -> f64 {
    figures.iter().sum::<f64>() / figures.len() as f64
}

/// Returns the unbiased sample variance of `figures`.
pub fn variance(figures: &[f64]) -> f64 {
    let centre = mean(figures);
    let squares: f64 = figures.iter().map(|x| (x - centre) * (x - centre)).sum();
    squares / (figures.len() - 1) as f64
}

/// Returns the mean of `figures` with its 95% confidence interval. `bounds` holds the lowest and
/// the highest value that a figure can have, where those are known.
pub fn estimate(figures: &[f64], bounds: [Option<f64>; 2]) -> Estimate {
    let mean = tally(&[figures], bounds).share(0, None);
    mean.expect("a study has seeds")
}

/// Returns the mean of `first` minus the mean of `second`, with a 95% confidence interval that
/// pairs the figures by seed.
fn paired_difference(first: &[f64], second: &[f64], bounds: [Option<f64>; 2]) -> Estimate {
    let difference = tally(&[first, second], bounds).lead(0, 1, 1.0, None);
    difference.expect("a study has seeds")
}

/// Loads each sample into a [`Tally`] as if it were one candidate's scores in a one-scenario
/// tournament. Experiments then get the same confidence intervals as tournaments do.
fn tally(samples: &[&[f64]], bounds: [Option<f64>; 2]) -> Tally {
    let mut tally = Tally::with_shared_seeds(samples.len(), 1).within(bounds);
    for (sample, figures) in samples.iter().enumerate() {
        for (seed, &figure) in (0..).zip(*figures) {
            tally.add(seed, 0, sample, figure, 1.0);
        }
    }
    tally
}

/// Formats a fraction as a whole percentage.
pub fn percent(fraction: f64) -> String {
    format!("{:.0}%", 100.0 * fraction)
}

/// Maps each game length, in rounds, to 1 if it reaches the setting's round limit, and otherwise to
/// 0.
pub fn reached_cutoff(lengths: &[f64], setting: Setting) -> Vec<f64> {
    let cutoff = f64::from(setting.cutoff());
    lengths
        .iter()
        .map(|&rounds| f64::from(rounds >= cutoff))
        .collect()
}

/// The geometric mean of the seed-by-seed ratios of two samples, with its 95% confidence interval
/// from `low` to `high`. One cut-off game can dominate an arithmetic mean, but not this mean.
#[derive(Clone, Copy)]
pub struct Ratio {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// Estimates the ratio of two samples that were played on the same seeds.
    pub fn of(numerators: &[f64], denominators: &[f64]) -> Self {
        let logs: Vec<_> = numerators
            .iter()
            .zip(denominators)
            .map(|(numerator, denominator)| libm::log(numerator / denominator))
            .collect();
        let log = paired_difference(&logs, &vec![0.0; logs.len()], [None; 2]);
        Self {
            mean: libm::exp(log.mean),
            low: libm::exp(log.low),
            high: libm::exp(log.high),
        }
    }

    /// Judges the claim that the ratio is above 1. The claim holds if the whole confidence interval
    /// is above 1. Otherwise it fails if the whole interval is below `1 + NEGLIGIBLE`, or else is
    /// unclear.
    pub fn exceeds_one(self) -> Verdict {
        Verdict::from_evidence(self.low > 1.0, self.high < 1.0 + NEGLIGIBLE)
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.2} [{:.2}, {:.2}]", self.mean, self.low, self.high)
    }
}

/// Judges the claim that the event in `first` is more frequent than the event in `second`. Each
/// sample has a 1 for every seed on which its event happened, and a 0 for every other seed.
pub fn more_frequent(first: &[f64], second: &[f64]) -> Verdict {
    let difference = paired_difference(first, second, FRACTION_BOUNDS);
    Verdict::from_evidence(difference.low > 0.0, difference.high < NEGLIGIBLE)
}

impl Verdict {
    /// Returns `Holds` if the evidence supports the claim, otherwise `Fails` if it refutes the
    /// claim, and otherwise `Unclear`.
    pub(super) fn from_evidence(supports: bool, refutes: bool) -> Self {
        if supports {
            Self::Holds
        } else if refutes {
            Self::Fails
        } else {
            Self::Unclear
        }
    }

    /// Returns `Holds` or `Fails`, for a claim that is judged without a confidence interval.
    pub(super) fn holds_if(condition: bool) -> Self {
        if condition { Self::Holds } else { Self::Fails }
    }

    /// Returns the verdict on two claims together, which holds if both hold and fails if either
    /// fails.
    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Holds, Self::Holds) => Self::Holds,
            (Self::Fails, _) | (_, Self::Fails) => Self::Fails,
            _ => Self::Unclear,
        }
    }

    /// Makes a finding from this verdict and the text that justifies it.
    pub(super) fn because(self, evidence: String) -> Finding {
        Finding {
            verdict: self,
            evidence,
        }
    }
}
