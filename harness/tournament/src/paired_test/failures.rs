//! Whether one player of a paired test fails more often than the other.
//!
//! A seed on which both players fail, or neither does, says nothing about that. If the players are
//! equally reliable, each of the other seeds goes against either player like the toss of a coin.
//! The tests in this file are sign tests of that hypothesis.

use std::collections::BTreeMap;
use std::f64::consts::{LN_2, PI};

use super::Side;

/// The chance that a test with a fixed number of trials, at any check before its last, wrongly
/// finds that a given player fails more often. The last check uses the rest of a total risk of 5%.
const EARLY_RISK: f64 = 0.005;
const LAST_RISK: f64 = 0.05 - EARLY_RISK;
/// The new player's excess of failures over the old player's is no reason to prolong the test
/// unless it affects more than this fraction of the seeds.
const NEGLIGIBLE_EXCESS: f64 = 0.01;

/// The seeds on which one player failed more often than the other.
#[derive(Clone, Debug, Default)]
pub(super) struct Failures {
    /// For each seed, the new player's failures less the old player's.
    excess_by_seed: BTreeMap<u64, i64>,
}

impl Failures {
    /// Records which of the two players failed in a trial.
    pub fn add(&mut self, seed: u64, [old_failed, new_failed]: [bool; 2]) {
        if old_failed != new_failed {
            *self.excess_by_seed.entry(seed).or_default() += if new_failed { 1 } else { -1 };
        }
    }

    /// Returns the number of seeds on which this player failed more often than the other.
    pub fn count(&self, side: Side) -> u64 {
        let sign = match side {
            Side::Old => -1,
            Side::New => 1,
        };
        let excesses = self.excess_by_seed.values();
        excesses.filter(|excess| excess.signum() == sign).count() as u64
    }

    /// Returns whether there is a hint, which need not be proof, that the new player fails more
    /// often. The seeds on which it failed more must outnumber those on which the old player did,
    /// by at least one standard deviation and by more than 1% of all the `seeds`.
    pub fn new_may_fail_more(&self, seeds: f64) -> bool {
        let old = self.count(Side::Old) as f64;
        let new = self.count(Side::New) as f64;
        let excess = new - old;
        excess >= (old + new).sqrt() && excess > NEGLIGIBLE_EXCESS * seeds
    }

    /// Returns the player that clearly fails more often, by a test that may be repeated without
    /// limit. `risk` is the chance that it ever blames either of two equally reliable players.
    ///
    /// The test is a sequential probability ratio test of a fair coin against a coin with Jeffreys's
    /// prior. By Ville's inequality, that ratio ever reaches 1 / `risk` with at most that chance.
    pub fn clear_at_any_look(&self, risk: f64) -> Option<Side> {
        let old = self.count(Side::Old) as f64;
        let new = self.count(Side::New) as f64;
        let log_beta =
            libm::lgamma(old + 0.5) + libm::lgamma(new + 0.5) - libm::lgamma(old + new + 1.0);
        let log_ratio = log_beta - libm::log(PI) + (old + new) * LN_2;
        if log_ratio < -libm::log(risk) {
            return None;
        }
        self.leader()
    }

    /// Returns the player that clearly fails more often, if either does. Use this while a test with
    /// a fixed number of trials still has trials to play.
    pub fn clear_before_last_look(&self) -> Option<Side> {
        // The sequential test is two-sided, and each side has half of its risk.
        self.clear_at_any_look(2.0 * EARLY_RISK)
    }

    /// Returns the player that clearly fails more often, by McNemar's exact test. Use this only
    /// once, when a test with a fixed number of trials has played them all.
    pub fn clear_at_last_look(&self) -> Option<Side> {
        let leader = self.leader()?;
        let tosses = self.count(Side::Old) + self.count(Side::New);
        let p_value: f64 = (self.count(leader)..=tosses)
            .map(|heads| fair_binomial(heads, tosses))
            .sum();
        if p_value < LAST_RISK {
            Some(leader)
        } else {
            None
        }
    }

    /// Returns the player that has failed more often, however slightly.
    fn leader(&self) -> Option<Side> {
        match self.count(Side::New).cmp(&self.count(Side::Old)) {
            std::cmp::Ordering::Less => Some(Side::Old),
            std::cmp::Ordering::Equal => None,
            std::cmp::Ordering::Greater => Some(Side::New),
        }
    }
}

/// Returns the chance that a fair coin shows exactly this many heads.
fn fair_binomial(heads: u64, tosses: u64) -> f64 {
    let log_factorial = |count: u64| libm::lgamma(count as f64 + 1.0);
    let log_ways = log_factorial(tosses) - log_factorial(heads) - log_factorial(tosses - heads);
    libm::exp(log_ways - tosses as f64 * LN_2)
}
