//! Converts single values, such as booleans, integers and names, from and to text.

use toml_writer::{ToTomlValue, TomlStringBuilder};

/// The words that mean true, in capitals and separated by spaces. They include `X`, for a cross in
/// a spreadsheet's cell, and the words that spreadsheets write in other languages.
const TRUE_WORDS: &str = "TRUE YES Y ON 1 1.0 X WAHR JA VRAI OUI VERDADERO SÍ SÌ SI VERO \
    VERDADEIRO SIM WAAR SANT SANN SAND TOSI PRAWDA PRAVDA IGAZ DOĞRU ИСТИНА";

/// The words that mean false, in the same form as [`TRUE_WORDS`].
const FALSE_WORDS: &str = "FALSE NO N OFF 0 0.0 FALSCH NEIN FAUX NON FALSO NÃO ONWAAR NEE FALSKT \
    USANN FALSK NEJ EPÄTOSI FAŁSZ NEPRAVDA HAMIS YANLIŞ ЛОЖЬ";

/// Parses a boolean, ignoring letter case. Returns `None` if the word is unknown.
///
/// It accepts `true`, `yes`, `on`, `1` and `x`, translations such as `wahr`, and their opposites.
pub fn parse_boolean(text: &str) -> Option<bool> {
    let given = text.trim().to_uppercase();
    let is_among = |words: &str| words.split(' ').any(|word| word == given);
    if is_among(TRUE_WORDS) {
        Some(true)
    } else if is_among(FALSE_WORDS) {
        Some(false)
    } else {
        None
    }
}

/// Parses an integer, which may also be written as a real number such as `40.0` or `4e1`.
pub fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim();
    match text.parse() {
        Ok(integer) => Some(integer),
        Err(_) => whole(text.parse().ok()?),
    }
}

/// Converts a real number to an integer. Returns `None` if the number has a fractional part, or
/// is so large that it may have been rounded.
pub fn whole(real: f64) -> Option<i64> {
    /// From 2⁵³ on, several integers round to the same `f64`.
    const EXACT_BELOW: f64 = (1u64 << 53) as f64;

    if real.fract() == 0.0 && real.abs() < EXACT_BELOW {
        Some(real as i64)
    } else {
        None
    }
}

/// Returns whether `text` is a valid name for a parameter or a feature.
///
/// A name has only ASCII letters, digits, `_` and `-`, and it starts with a letter or `_`.
pub fn is_name(text: &str) -> bool {
    let may_start = |c: char| c.is_ascii_alphabetic() || c == '_';
    let may_follow = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    text.starts_with(may_start) && text.chars().all(may_follow)
}

/// Returns `text` as a TOML string in double quotes. Line ends are escaped, so the string always
/// fits on one line.
pub fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}
