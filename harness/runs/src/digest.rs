//! A small, stable hash for detecting damaged or changed data.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

/// The state of a 64-bit FNV-1a hash. Run folders store these digests, so the algorithm cannot
/// change without a new folder format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Digest(pub u64);

impl Digest {
    /// The digest of no data, which is FNV's offset basis.
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);
    /// The 64-bit FNV prime.
    const PRIME: u64 = 0x100_0000_01b3;

    /// Returns the digest after mixing in all 64 bits of `word` in one step, instead of byte by
    /// byte.
    pub fn word(self, word: u64) -> Self {
        Self((self.0 ^ word).wrapping_mul(Self::PRIME))
    }

    /// Returns the digest after mixing in these bytes, one at a time.
    pub fn bytes(self, bytes: &[u8]) -> Self {
        bytes
            .iter()
            .fold(self, |digest, &byte| digest.word(byte.into()))
    }
}

/// The prefix with which a digest is printed, before its hexadecimal digits. The prefix tells
/// digests apart from values that people can read.
pub(crate) const DIGEST_PREFIX: &str = "digest:";

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{DIGEST_PREFIX}{:016x}", self.0)
    }
}

impl io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        *self = self.bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Hashes `text`, and returns the hash as `digest:` followed by 16 hexadecimal digits.
pub(crate) fn digest_of(text: impl AsRef<str>) -> String {
    Digest::EMPTY.bytes(text.as_ref().as_bytes()).to_string()
}

/// Hashes a file's contents, and returns the hash as `digest:` followed by 16 hexadecimal digits.
/// Returns `None` unless `path` is an ordinary file that can be read.
pub(crate) fn digest_of_file(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    let mut digest = Digest::EMPTY;
    io::copy(&mut file, &mut digest).ok()?;
    Some(digest.to_string())
}
