//! The phases of a run, and the seeds that belong to each.
//!
//! A seed has 15 digits, and its first digit is the number of its phase. A spreadsheet keeps 15
//! digits exactly, and such seeds lie far from those that people type.

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The place value of a seed's first digit. Each phase has a block of this many seeds.
const SPAN: u64 = 100_000_000_000_000;
/// The number of seed indices that a phase may use. They all stay within the phase's block of
/// seeds.
pub(crate) const SEEDS_PER_PHASE: u64 = SPAN / 10;

/// The purpose for which a dive is played. Each phase has seeds of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    /// The dives that the solver asks for.
    Search = 1,
    /// The progress checks during the search, which play the solver's current answer against the
    /// start. They are separate from the final test.
    Validate,
    /// The race after the search, which picks the answer among the solver's best few candidates.
    Choose,
    /// The final test of the answer against the start.
    Test,
    /// The dives after the final test that vary the best values, to measure how each parameter
    /// affects the result.
    Importance,
}

impl Phase {
    /// Returns the name that `trials.csv` has for the phase.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Validate => "validate",
            Self::Choose => "choose",
            Self::Test => "test",
            Self::Importance => "importance",
        }
    }

    /// Returns whether the phase's dives are paid for by the search's part of the budget.
    pub fn is_part_of_search(self) -> bool {
        matches!(self, Self::Search | Self::Validate)
    }

    /// Returns the random number generator for the phase's own decisions, such as which values to
    /// try.
    pub fn generator(self, run_seed: u64) -> ChaCha8Rng {
        let mut generator = ChaCha8Rng::seed_from_u64(run_seed);
        generator.set_stream(self as u64);
        generator
    }

    /// Returns the seed for the phase's seed index 0. Its other seeds count up from there.
    pub fn first_seed(self, run_seed: u64) -> u64 {
        let offset = ChaCha8Rng::seed_from_u64(run_seed).next_u64() % (SPAN - SEEDS_PER_PHASE);
        self as u64 * SPAN + offset
    }
}

/// Shortens a seed to nine digits, for an objective whose seeds must fit in 31 bits. The result
/// keeps the first digit, which tells the phase, and the last eight.
pub(crate) fn shortened(seed: u64) -> u64 {
    const SHORT_SPAN: u64 = 100_000_000;
    seed / SPAN * SHORT_SPAN + seed % SHORT_SPAN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_seed_keeps_its_meaning() {
        assert_eq!(Phase::Search.first_seed(1), 100_030_962_593_201);
        assert_eq!(Phase::Test.first_seed(1), 400_030_962_593_201);
        assert_eq!(Phase::Search.generator(1).next_u64(), 15715005604373573095);
    }
}
