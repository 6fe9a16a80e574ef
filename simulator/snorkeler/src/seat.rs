//! Each snorkeler's index in her team, and her private source of randomness.

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A snorkeler's place in her team: her index, and the key of her own random number generator.
///
/// All snorkelers run the same code with the same briefing, so the seat is the only thing that
/// differs between them at the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    index: usize,
    key: [u8; 32],
    is_watched: bool,
}

impl Seat {
    /// Returns the seat with the given index, whose random number generator is seeded with `key`.
    pub fn new(index: usize, key: [u8; 32]) -> Self {
        Self {
            index,
            key,
            is_watched: false,
        }
    }

    /// Sets the answer of [`Self::is_watched`], which is false by default.
    #[must_use]
    pub fn watched(self, is_watched: bool) -> Self {
        Self { is_watched, ..self }
    }

    /// Returns an endless iterator over the seats of the dive with this seed, starting from index
    /// 0. A team of n snorkelers takes the first n.
    ///
    /// Each key is output of the ChaCha cipher. A snorkeler therefore cannot recover the seed from
    /// her key, and so cannot compute where the creatures are.
    pub fn all(seed: u64) -> impl Iterator<Item = Self> {
        // The seed's 8 bytes replace the dots.
        let mut master_key = *b"isnork snorkelers' keys ........";
        master_key[24..].copy_from_slice(&seed.to_le_bytes());
        let mut keys = ChaCha8Rng::from_seed(master_key);

        (0..).map(move |index| {
            let mut key = [0; 32];
            keys.fill_bytes(&mut key);
            Self::new(index, key)
        })
    }

    /// Returns the snorkeler's index in her team, from 0 to n - 1.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns whether anyone will see the snorkeler's notes and printed output, as in a dive that
    /// is recorded for a replay. If nobody will, she can save the time of preparing them. Her
    /// actions must not depend on the answer.
    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// Returns the 32 random bytes with which [`Self::rng`] is seeded.
    pub fn key(&self) -> [u8; 32] {
        self.key
    }

    /// Returns a new random number generator for this snorkeler.
    ///
    /// Every call starts the same sequence again, so call this method once and keep the generator.
    pub fn rng(&self) -> ChaCha8Rng {
        ChaCha8Rng::from_seed(self.key)
    }
}
