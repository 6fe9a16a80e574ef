use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SPAN: u64 = 100_000_000_000_000;
/// A phase may count this far without meeting the seeds of the next.
pub(crate) const SEEDS_PER_PHASE: u64 = SPAN / 10;

/// What a dive is spent on. No two phases share a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    Search = 1,
    Validate,
    Choose,
    Test,
    Importance,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Validate => "validate",
            Self::Choose => "choose",
            Self::Test => "test",
            Self::Importance => "importance",
        }
    }

    /// The generator of the phase's own random decisions.
    pub fn generator(self, run_seed: u64) -> ChaCha8Rng {
        let mut generator = ChaCha8Rng::seed_from_u64(run_seed);
        generator.set_stream(self as u64);
        generator
    }

    /// A phase's seeds count up from here. They have 15 digits, so they survive a spreadsheet and
    /// lie far from those that people type, and the first digit tells the phase.
    pub fn first_seed(self, run_seed: u64) -> u64 {
        self as u64 * SPAN
            + ChaCha8Rng::seed_from_u64(run_seed).next_u64() % (SPAN - SEEDS_PER_PHASE)
    }
}

/// A seed's first digit and its last eight, which keeps the phases apart in 31 bits.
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
