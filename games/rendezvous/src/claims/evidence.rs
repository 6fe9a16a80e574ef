//! What the experiments share: seeded samples, paired ratios and the rules for a verdict.

use std::fmt;

use isnork_tournament::{Estimate, Tally};
use rayon::prelude::*;

use super::{Finding, Verdict};
use crate::{Cell, Game, Setting, Strategy};

/// A difference that is surely smaller than this share counts as none.
const NEGLIGIBLE: f64 = 0.05;
/// The bounds of a share.
pub const SHARE: [Option<f64>; 2] = [Some(0.0), Some(1.0)];

pub fn named(strategy: &str) -> Strategy {
    strategy.parse().expect("a built-in strategy")
}

pub fn square(side: u32, friends: usize) -> Setting {
    Setting::new(side, side, friends).expect("a valid setting")
}

/// With a cutoff of 5·W·H, for patterns that walk in lockstep and would play on in vain.
pub fn short_square(side: u32, friends: usize) -> Setting {
    square(side, friends).with_cutoff(5 * side * side)
}

/// A game in which Friend `i` starts on the `i`th cell with the `i`th strategy.
pub fn scripted(setting: Setting, seats: &[((u32, u32), &Strategy)], seed: u64) -> Game {
    let starts: Vec<_> = seats.iter().map(|&((x, y), _)| Cell { x, y }).collect();
    Game::with_starts(setting, &starts, seed, |friend| {
        seats[friend].1.player(&setting)
    })
    .expect("distinct starts")
}

/// One figure for each seed, in the seeds' order.
pub fn sample(seeds: u64, figure: impl Fn(u64) -> f64 + Send + Sync) -> Vec<f64> {
    (1..seeds + 1).into_par_iter().map(figure).collect()
}

pub fn rounds(strategy: &Strategy, setting: Setting, seeds: u64) -> Vec<f64> {
    sample(seeds, |seed| {
        strategy.game(setting, seed).finish().rounds.into()
    })
}

/// 1 for each game that is cut off, else 0.
pub fn cut_offs(seeds: u64, game: impl Fn(u64) -> Game + Sync) -> Vec<f64> {
    sample(seeds, |seed| f64::from(!game(seed).finish().finished))
}

pub fn mean(figures: &[f64]) -> f64 {
    figures.iter().sum::<f64>() / figures.len() as f64
}

pub fn variance(figures: &[f64]) -> f64 {
    let centre = mean(figures);
    let squares: f64 = figures.iter().map(|x| (x - centre) * (x - centre)).sum();
    squares / (figures.len() - 1) as f64
}

/// The mean of `figures`, which lie within `bounds`.
pub fn estimate(figures: &[f64], bounds: [Option<f64>; 2]) -> Estimate {
    let mean = tally(&[figures], bounds).share(0, None);
    mean.expect("a study has seeds")
}

/// The mean of `first` less that of `second`, paired by seed.
fn lead(first: &[f64], second: &[f64], bounds: [Option<f64>; 2]) -> Estimate {
    let lead = tally(&[first, second], bounds).lead(0, 1, 1.0, None);
    lead.expect("a study has seeds")
}

fn tally(samples: &[&[f64]], bounds: [Option<f64>; 2]) -> Tally {
    let mut tally = Tally::with_shared_seeds(samples.len(), 1).within(bounds);
    for (sample, figures) in samples.iter().enumerate() {
        for (seed, &figure) in (0..).zip(*figures) {
            tally.add(seed, 0, sample, figure, 1.0);
        }
    }
    tally
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// 1 for each game of this length that reached the cutoff, else 0.
pub fn reached_cutoff(rounds: &[f64], setting: Setting) -> Vec<f64> {
    let cutoff = f64::from(setting.cutoff());
    rounds.iter().map(|&n| f64::from(n >= cutoff)).collect()
}

/// The geometric mean of paired ratios. Unlike a plain mean, one cut-off game cannot decide it.
#[derive(Clone, Copy)]
pub struct Ratio {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    pub fn of(above: &[f64], below: &[f64]) -> Self {
        let logs: Vec<_> = (above.iter().zip(below))
            .map(|(a, b)| libm::log(a / b))
            .collect();
        let log = lead(&logs, &vec![0.0; logs.len()], [None; 2]);
        Self {
            mean: libm::exp(log.mean),
            low: libm::exp(log.low),
            high: libm::exp(log.high),
        }
    }

    /// The verdict on "the ratio is above 1".
    pub fn exceeds_one(self) -> Verdict {
        Verdict::of(self.low > 1.0, self.high < 1.0 + NEGLIGIBLE)
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.2} [{:.2}, {:.2}]", self.mean, self.low, self.high)
    }
}

/// The verdict on "the first event is more frequent than the second", from paired 0s and 1s.
pub fn more_frequent(first: &[f64], second: &[f64]) -> Verdict {
    let lead = lead(first, second, SHARE);
    Verdict::of(lead.low > 0.0, lead.high < NEGLIGIBLE)
}

impl Verdict {
    pub(super) fn of(shown: bool, refuted: bool) -> Self {
        match (shown, refuted) {
            (true, _) => Self::Holds,
            (false, true) => Self::Fails,
            (false, false) => Self::Unclear,
        }
    }

    pub(super) fn exactly(holds: bool) -> Self {
        Self::of(holds, !holds)
    }

    /// The verdict on both claims together.
    pub(super) fn and(self, other: Self) -> Self {
        let both = [self, other];
        Self::of(both == [Self::Holds; 2], both.contains(&Self::Fails))
    }

    pub(super) fn because(self, evidence: String) -> Finding {
        Finding {
            verdict: self,
            evidence,
        }
    }
}
