use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The generator for one use of a seed. Different `purpose`s give unrelated streams.
pub(crate) fn stream(purpose: &[u8; 24], seed: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..24].copy_from_slice(purpose);
    key[24..].copy_from_slice(&seed.to_le_bytes());
    ChaCha8Rng::from_seed(key)
}
