//! Text as people save and type it. [`document`] reads TOML in the same spirit.
//!
//! ```
//! assert_eq!(isnork_text::decode(b"M\xe9rou\r\n")?, "Mérou\n");
//! assert_eq!(isnork_text::parse_boolean("Yes"), Some(true));
//! # Ok::<(), isnork_text::TextError>(())
//! ```

pub mod document;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chardetng::EncodingDetector;
use encoding_rs::{UTF_16BE, UTF_16LE};
use toml_writer::{ToTomlValue, TomlStringBuilder};

/// The size of the largest input file.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Why a file could not be read as text.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", .path.display())]
#[non_exhaustive]
pub struct ReadError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: TextError,
}

/// Why some bytes are not usable text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The operating system refused.
    #[error("cannot be read: {0}")]
    Io(io::Error),
    /// There are more than [`MAX_FILE_BYTES`].
    #[error("is larger than the limit of 16 MiB")]
    TooLarge,
    /// The bytes are no text, or end in the middle of a character.
    #[error("is not text, or is damaged or cut off; save it again as plain UTF-8 text")]
    NotText,
}

/// Reads a file of at most [`MAX_FILE_BYTES`] and [`decode`]s it.
pub fn read(path: &Path) -> Result<String, ReadError> {
    let read = || {
        let file = File::open(path).map_err(TextError::Io)?;
        if file
            .metadata()
            .is_ok_and(|about| about.len() > MAX_FILE_BYTES)
        {
            return Err(TextError::TooLarge);
        }
        // A pipe has no length, so the read is bounded too.
        let mut bytes = Vec::new();
        let mut bounded = file.take(MAX_FILE_BYTES + 1);
        bounded.read_to_end(&mut bytes).map_err(TextError::Io)?;
        decode(&bytes)
    };
    read().map_err(|problem| ReadError {
        path: path.to_owned(),
        problem,
    })
}

/// Decodes UTF-8, UTF-16 or a legacy encoding, drops a byte-order mark, and ends lines with `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, TextError> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(TextError::TooLarge);
    }
    let mut detector = EncodingDetector::new();
    detector.feed(bytes, true);
    let encoding = match bytes {
        // Our files start with an ASCII character, whose other byte in UTF-16 is zero.
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        // The domain settles doubts in favour of Windows-1252.
        _ => detector.guess(Some(b"uk"), true),
    };
    match encoding.decode(bytes) {
        (text, _, false) if !text.contains('\0') => {
            Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
        }
        _ => Err(TextError::NotText),
    }
}

/// What people type, a cross in a cell, and what spreadsheets write in other languages.
const TRUE: &str = "TRUE YES Y ON 1 1.0 X WAHR JA VRAI OUI VERDADERO SÍ SÌ SI VERO VERDADEIRO SIM \
                    WAAR SANT SANN SAND TOSI PRAWDA PRAVDA IGAZ DOĞRU ИСТИНА";
const FALSE: &str = "FALSE NO N OFF 0 0.0 FALSCH NEIN FAUX NON FALSO NÃO ONWAAR NEE FALSKT USANN \
                     FALSK NEJ EPÄTOSI FAŁSZ NEPRAVDA HAMIS YANLIŞ ЛОЖЬ";

/// Reads `true`, `yes`, `on`, `1`, `x`, `wahr` and the like, and their opposites, in any case.
pub fn parse_boolean(text: &str) -> Option<bool> {
    let given = text.trim().to_uppercase();
    let is_among = |words: &str| words.split(' ').any(|word| word == given);
    (is_among(TRUE) || is_among(FALSE)).then(|| is_among(TRUE))
}

/// Reads a whole number, also when it is written as `40.0` or `4e1`.
pub fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim();
    text.parse().ok().or_else(|| whole(text.parse().ok()?))
}

/// The integer that `real` stands for exactly, if any.
pub fn whole(real: f64) -> Option<i64> {
    const EXACT_BELOW: f64 = (1u64 << 53) as f64;
    (real.fract() == 0.0 && real.abs() < EXACT_BELOW).then_some(real as i64)
}

/// Whether `text` can name a parameter or a feature.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// The end of a message about an unknown name: the nearest of the `known` ones, or else a list.
///
/// ```
/// use isnork_text::hint;
///
/// assert_eq!(hint("whael", "boards", ["reef", "whale"]), "did you mean `whale`?");
/// assert_eq!(hint("x", "boards", ["reef", "whale"]), "the boards are reef, whale");
/// ```
pub fn hint<'a>(given: &str, plural: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match did_you_mean(given, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("the {plural} are {}", known.join(", ")),
    }
}

/// Says that `given` is no known `what`, with a [`hint`].
pub fn unknown(what: &str, given: &str, known: &[&str]) -> String {
    let hint = hint(given, &format!("{what}s"), known.iter().copied());
    format!("there is no {what} `{}`; {hint}", excerpt(given))
}

/// The known name that `given` is most likely a misspelling of.
pub fn did_you_mean<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = excerpt(given).to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&given, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The start of `text`, short and plain enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    let mut letters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = letters.by_ref().take(60).collect();
    if letters.next().is_some() {
        start.push('…');
    }
    start
}

/// A TOML string that stays on one line.
pub fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
///
/// ```
/// use isnork_text::{protect_cell, unprotect_cell};
///
/// assert_eq!(protect_cell("=1+1"), "'=1+1");
/// for text in ["Clam", "'tis", "=1+1", "'=1+1", " @x", "\tx"] {
///     assert_eq!(unprotect_cell(&protect_cell(text)), text);
/// }
/// ```
pub fn protect_cell(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Undoes [`protect_cell`].
pub fn unprotect_cell(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| looks_like_formula(rest))
        .unwrap_or(cell)
}

fn looks_like_formula(text: &str) -> bool {
    // Text that already has apostrophes gains one more, so that the round trip is exact.
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

#[cfg(test)]
mod tests {
    #[test]
    fn short_western_text_reads_as_windows_1252() {
        let names = "Mérou|Raie à éperon|Tiburón|Piña|Rødspætte|Blåhval|Süßwasserhai|Cação|Þorskur|Œil|\
            Crème|Pesce più|È|ì|ð|ÿ|Ñu|2 × r|“Clam”|Clam’s|5 €|90°|½|µ|Clam – giant|Ägir Öl|Île|São Tomé|º";
        for name in names.split('|') {
            for text in [
                format!("name = \"{name}\"\n"),
                format!("name,happiness\n{name},5\n"),
            ] {
                let bytes = encoding_rs::WINDOWS_1252.encode(&text).0;
                assert_eq!(super::decode(&bytes).unwrap(), text);
            }
        }
    }
}
