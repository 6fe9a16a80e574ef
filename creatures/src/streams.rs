//! Derives independent random number generators from one seed.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// Returns a random number generator whose key is `purpose` followed by `seed`.
///
/// Different purposes give unrelated streams, so one seed can serve both a board and an ocean.
pub(crate) fn stream(purpose: &[u8; 24], seed: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..24].copy_from_slice(purpose);
    key[24..].copy_from_slice(&seed.to_le_bytes());
    ChaCha8Rng::from_seed(key)
}
