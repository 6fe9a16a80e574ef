//! Reads a file of limited size, and decodes its bytes as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chardetng::EncodingDetector;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// The size limit for an input file, in bytes (16 MiB).
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// The error of [`read`]. It names the file, and says why the file could not be read as text.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", .path.display())]
#[non_exhaustive]
pub struct ReadError {
    /// The path of the file that could not be read.
    pub path: PathBuf,
    /// The reason why the file could not be read.
    pub problem: TextError,
}

/// The reason why a file or a sequence of bytes cannot be used as text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The operating system could not open or read the file.
    #[error("cannot be read: {0}")]
    Io(io::Error),
    /// The input is longer than [`MAX_FILE_BYTES`].
    #[error("is larger than the limit of 16 MiB")]
    TooLarge,
    /// The input is binary data, or it ends in the middle of a character.
    #[error("is not text, or is damaged or cut off; save it again as plain UTF-8 text")]
    NotText,
}

/// Reads a text file of at most [`MAX_FILE_BYTES`], in any encoding that [`decode`] accepts.
pub fn read(path: &Path) -> Result<String, ReadError> {
    let text = read_bytes(path).and_then(|bytes| decode(&bytes));
    text.map_err(|problem| ReadError {
        path: path.to_owned(),
        problem,
    })
}

/// Reads a file's bytes. It stops one byte past the size limit, so that [`decode`] can tell that
/// the file is too large.
fn read_bytes(path: &Path) -> Result<Vec<u8>, TextError> {
    let file = File::open(path).map_err(TextError::Io)?;
    if let Ok(metadata) = file.metadata()
        && metadata.len() > MAX_FILE_BYTES
    {
        return Err(TextError::TooLarge);
    }

    // A pipe reports no length, so the read itself needs a limit too.
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(TextError::Io)?;
    Ok(bytes)
}

/// Decodes bytes that are in UTF-8, UTF-16 or a legacy encoding such as Windows-1252.
///
/// The returned text has no byte-order mark, and each of its line ends is `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, TextError> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(TextError::TooLarge);
    }

    // If the bytes start with a byte-order mark, the decoder obeys the mark and ignores the guess.
    let (text, _, had_errors) = guess_encoding(bytes).decode(bytes);
    if had_errors || text.contains('\0') {
        return Err(TextError::NotText);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Guesses the encoding of text that has no byte-order mark.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // Our files start with an ASCII character. In UTF-16, one of its two bytes is zero.
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => {
            let is_all_input = true;
            let mut detector = EncodingDetector::new();
            detector.feed(bytes, is_all_input);

            // The detector was made for browsers, and breaks ties by a site's top-level domain.
            // Giving it `uk` makes it prefer Windows-1252.
            let allow_utf8 = true;
            detector.guess(Some(b"uk"), allow_utf8)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn short_western_text_reads_as_windows_1252() {
        let names = "Mérou|Raie à éperon|Tiburón|Piña|Rødspætte|Blåhval|Süßwasserhai|Cação|Þorskur|Œil|\
            Crème|Pesce più|È|ì|ð|ÿ|Ñu|2 × r|“Clam”|Clam’s|5 €|90°|½|µ|Clam – giant|Ägir Öl|Île|São Tomé|º";
        for name in names.split('|') {
            let toml = format!("name = \"{name}\"\n");
            let csv = format!("name,happiness\n{name},5\n");
            for text in [toml, csv] {
                let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(&text);
                assert_eq!(super::decode(&bytes).unwrap(), text);
            }
        }
    }
}
