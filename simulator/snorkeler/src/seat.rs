use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// What tells one snorkeler from her teammates: her index and her own randomness.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    index: usize,
    key: [u8; 32],
}

impl Seat {
    /// The seat with this index, whose generator has this key.
    pub fn new(index: usize, key: [u8; 32]) -> Self {
        Self { index, key }
    }

    /// The seats of the dive with this seed, from index 0 on and without end.
    ///
    /// Each key is the output of a cipher, so it does not show the seed, nor with it the ocean.
    pub fn all(seed: u64) -> impl Iterator<Item = Self> {
        // The seed's 8 bytes replace the dots.
        let mut master_key = *b"isnork snorkelers' keys ........";
        master_key[24..].copy_from_slice(&seed.to_le_bytes());
        let mut keys = ChaCha8Rng::from_seed(master_key);

        (0..).map(move |index| {
            let mut key = [0; 32];
            keys.fill_bytes(&mut key);
            Self { index, key }
        })
    }

    /// Her place in the team, from 0 to n - 1.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The key of her generator.
    pub fn key(&self) -> [u8; 32] {
        self.key
    }

    /// Her random generator, at its start.
    pub fn rng(&self) -> ChaCha8Rng {
        ChaCha8Rng::from_seed(self.key)
    }
}
