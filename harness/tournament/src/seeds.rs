//! The seeds of a tournament's trials.

use std::fmt;
use std::str::FromStr;

use isnork_runs::{Facts, Plan, entry_facts};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::Candidate;

/// A key from which each trial gets a seed of its own. No seed shows the key, or another seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Secret(pub u128);

impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key = u128::from_str_radix(text.trim(), 16).ok();
        (key.filter(|_| text.trim().len() == 32).map(Self))
            .ok_or("give the 32 hexadecimal digits that the first run printed")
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

/// What a tournament's folder stores of it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seeds {
    pub first_seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<Secret>,
}

impl Seeds {
    /// Under a secret, scenarios share no seed, or a player could remember one's ocean in the next.
    pub fn of(self, round: u64, scenario: usize, is_short: bool) -> u64 {
        let Some(Secret(secret)) = self.secret else {
            return self.first_seed + round;
        };
        let mut key = [0; 32];
        key[..16].copy_from_slice(&secret.to_le_bytes());
        let mut cipher = ChaCha8Rng::from_seed(key);
        cipher.set_stream(scenario as u64);
        cipher.set_word_pos(2 * u128::from(round));
        cipher.next_u64() >> if is_short { 33 } else { 1 }
    }
}

impl Plan for Seeds {
    const NAME: &str = "tournament";
    const SIZE: &str = "the number of seeds";
    const PLAYS_ALL: bool = true;

    fn facts(&self, entries: &[Candidate]) -> Facts {
        let first =
            (self.secret).map_or(self.first_seed.to_string(), |it| format!("drawn from {it}"));
        let mut facts = entry_facts(entries);
        facts.insert(1, ("the first seed".to_owned(), first));
        facts
    }
}
