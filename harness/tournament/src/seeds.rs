//! Decides the scenario and the seed of each trial in a tournament.

use std::fmt;
use std::str::FromStr;

use isnork_runs::{Facts, Plan, entry_facts};
use rand::seq::SliceRandom;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::{Candidate, Description, Tally, migration};

/// A 128-bit key from which each trial gets a seed of its own, so that players cannot predict their
/// seeds. Knowing one seed reveals neither the key nor any other seed.
///
/// As text, a secret is 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Secret(pub u128);

impl Secret {
    /// Draws the seed of one trial. Scenarios share no secret seed, because a player could otherwise
    /// remember the ocean of one scenario in the next.
    fn seed(self, round: u64, scenario: usize, about: &Description) -> u64 {
        let mut key = [0; 32];
        key[..16].copy_from_slice(&self.0.to_le_bytes());
        let mut cipher = ChaCha8Rng::from_seed(key);
        // Each scenario has its own stream, from which each round takes two 32-bit words.
        cipher.set_stream(scenario as u64);
        cipher.set_word_pos(2 * u128::from(round));

        // The seed must fit in a signed integer of 32 or 64 bits.
        let seed_bits = if about.short_seeds { 31 } else { 63 };
        cipher.next_u64() >> (u64::BITS - seed_bits)
    }
}

impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.trim();
        match u128::from_str_radix(digits, 16) {
            Ok(key) if digits.len() == 32 => Ok(Self(key)),
            _ => Err("give the 32 hexadecimal digits that the first run printed"),
        }
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl TryFrom<String> for Secret {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        secret.to_string()
    }
}

/// How seeds and scenarios are assigned to the trials of a run. A *round* is one trial of every
/// scenario.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Schedule {
    /// Each round plays the scenarios in order, and has one seed unless the seeds are secret.
    Rounds,
    /// Each trial has a seed of its own, and the scenarios come in a shuffled order. The trials so
    /// far are then a fair sample of the suite, so the run may stop in the middle of a round.
    Shuffled,
}

/// The settings from which all of a run's seeds follow. The run's folder stores them as its [`Plan`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seeds {
    pub first_seed: u64,
    /// If there is a secret, the seeds are drawn from it and do not count up from `first_seed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<Secret>,
    #[serde(rename = "dealing", default = "migration::unnamed_schedule")]
    pub schedule: Schedule,
}

impl Seeds {
    /// Returns the scenarios' indices in the order in which each round plays them.
    pub fn order(self, scenarios: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..scenarios).collect();
        if self.schedule == Schedule::Shuffled {
            order.shuffle(&mut ChaCha8Rng::seed_from_u64(self.first_seed));
        }
        order
    }

    /// Returns the scenario and the seed of the trial with this index. `order` lists the scenarios
    /// of a round.
    pub fn assign(self, trial: u64, order: &[usize], about: &Description) -> (usize, u64) {
        let round = trial / order.len() as u64;
        let scenario = order[(trial % order.len() as u64) as usize];
        let seed = match (self.secret, self.schedule) {
            (Some(secret), _) => secret.seed(round, scenario, about),
            (None, Schedule::Rounds) => self.first_seed + round,
            (None, Schedule::Shuffled) => self.first_seed.wrapping_add(trial),
        };
        (scenario, seed)
    }

    /// Returns an empty tally that knows whether these seeds are shared between scenarios.
    pub fn tally(self, candidates: usize, scenarios: usize) -> Tally {
        if self.secret.is_none() && self.schedule == Schedule::Rounds {
            Tally::with_shared_seeds(candidates, scenarios)
        } else {
            Tally::with_distinct_seeds(candidates, scenarios)
        }
    }
}

impl Plan for Seeds {
    const NAME: &str = "tournament";
    const SIZE: &str = "the number of seeds";
    const PLAYS_ALL: bool = true;
    const RESULT_FILES: &[&str] = &[
        "dives.csv",
        "summary.csv",
        "rankings.csv",
        "pairs.csv",
        "losses.csv",
        "grades.csv",
        "audits.json",
        "grading.json",
        // A comparison and a scan are tournaments too.
        "summary.json",
        "scan.csv",
        "overall.csv",
    ];

    fn facts(&self, entries: &[Candidate]) -> Facts {
        let first_seed = match self.secret {
            Some(secret) => format!("drawn from {secret}"),
            None => self.first_seed.to_string(),
        };
        // The first fact is the list of entries, and the seed comes right after it.
        let mut facts = entry_facts(entries);
        facts.insert(1, ("the first seed".to_owned(), first_seed));
        facts
    }
}
