use std::fs::File;
use std::path::Path;
use std::{fmt, io};

/// FNV-1a. It detects damage and change, and must stay as it is while the folder format does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Digest(pub u64);

impl Digest {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);
    /// The 64-bit FNV prime.
    const PRIME: u64 = 0x100_0000_01b3;

    pub fn word(self, word: u64) -> Self {
        Self((self.0 ^ word).wrapping_mul(Self::PRIME))
    }

    pub fn bytes(self, bytes: &[u8]) -> Self {
        bytes
            .iter()
            .fold(self, |digest, &byte| digest.word(byte.into()))
    }
}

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

pub(crate) fn digest_of(text: impl AsRef<str>) -> String {
    Digest::EMPTY.bytes(text.as_ref().as_bytes()).to_string()
}

/// There is none for anything but an ordinary file that can be read.
pub(crate) fn digest_of_file(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    let mut digest = Digest::EMPTY;
    io::copy(&mut file, &mut digest).ok()?;
    Some(digest.to_string())
}
