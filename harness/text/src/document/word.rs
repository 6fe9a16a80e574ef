//! A single key or value from a file, and its conversion to a number or a boolean.
//!
//! Nothing here depends on TOML, so the CSV and XML readers use it too.

use super::Problem;
use crate::{excerpt, parse_boolean, parse_integer};

/// The characters that may separate groups of thousands. The last two are no-break spaces.
const THOUSANDS_SEPARATORS: [char; 6] = [',', '.', '\'', ' ', '\u{a0}', '\u{202f}'];

/// The text of one key or one value in a file, with its line number for error messages.
#[derive(Clone, Debug, Default)]
pub struct Word {
    /// The number of the line that the word is on, counted from 1.
    pub line: usize,
    /// The word's text, without its quotes and without spaces at either end.
    pub text: String,
    /// Whether the word is a string that was typed without quotes.
    pub(super) is_unquoted: bool,
    /// The comment that directly follows the word, with the spaces before its `#`. It is empty if
    /// no comment follows.
    pub(super) comment: Box<str>,
}

impl Word {
    /// Creates a word on `line`, and trims the spaces from the ends of `text`.
    pub fn new(line: usize, text: &str) -> Self {
        let text = text.trim().to_owned();
        Self {
            line,
            text,
            ..Self::default()
        }
    }

    /// Returns the comment that follows an unquoted string, with the spaces before its `#`.
    ///
    /// The author may have meant such a comment as part of the string, as in `name = Fish #2`.
    /// Returns `None` if the word is not an unquoted string, or if no comment follows it.
    pub fn ambiguous_comment(&self) -> Option<&str> {
        if self.is_unquoted && !self.comment.is_empty() {
            Some(&self.comment)
        } else {
            None
        }
    }

    /// Returns whether the word is an unquoted string that contains TOML punctuation or opens a
    /// quotation. The author then probably meant several values, or forgot a closing quote.
    pub(super) fn has_stray_syntax(&self) -> bool {
        let has_punctuation = self.text.contains([',', '=', '[', ']', '{', '}', '"']);
        self.is_unquoted && (has_punctuation || self.text.starts_with(['“', '‘']))
    }

    /// Returns the error for a duplicate key. This word is the duplicate, and `first_line` is the
    /// line on which the key was first set.
    pub fn repeats(&self, first_line: usize) -> Problem {
        let key = excerpt(&self.text);
        let message = format!("`{key}` is already set on line {first_line}; keep only one");
        Problem::at(self.line, message)
    }

    /// Returns the error that this word is not a valid value for `key`. `fix` tells the user what
    /// to write instead.
    pub fn refuse(&self, key: &str, fix: &str) -> Problem {
        let given = if self.text.is_empty() {
            "empty".to_owned()
        } else {
            format!("`{}`", excerpt(&self.text))
        };
        Problem::at(self.line, format!("`{key}` is {given}; {fix}"))
    }

    /// Parses the word as a boolean. An error names `key` as the key that has this value.
    pub fn boolean(&self, key: &str) -> Result<bool, Problem> {
        parse_boolean(&self.text).ok_or_else(|| self.refuse(key, "write true or false"))
    }

    /// Parses the word as an integer from 0 to `most`. An error names `key` as the key that has
    /// this value.
    ///
    /// The number may have thousands separators, as in `12 500`, or a decimal comma, as in `40,0`.
    /// A number such as `1.500` is an error, because it could be read either way.
    pub fn whole(&self, key: &str, most: u32) -> Result<u32, Problem> {
        let text = self.text.as_str();
        let integer = if let Some(digits) = without_thousands_separators(text) {
            let has_one_separator = digits.len() + 1 == text.len();
            if has_one_separator && text.contains(['.', ',']) {
                let fix = "its separator could mark decimals or thousands, so write digits only";
                return Err(self.refuse(key, fix));
            }
            digits.parse().ok()
        } else {
            parse_integer(&text.replacen(',', ".", 1))
        };

        match integer.map(u32::try_from) {
            Some(Ok(number)) if number <= most => Ok(number),
            _ => Err(self.refuse(key, &format!("write a whole number from 0 to {most}"))),
        }
    }

    /// Parses the word as a real number. An error names `key` as the key that has this value.
    pub fn real(&self, key: &str) -> Result<f64, Problem> {
        self.text
            .parse()
            .map_err(|_| self.refuse(key, "write a number, such as 5 or 2.5"))
    }
}

/// Returns the digits of a number that is grouped in thousands, such as `1,000,000` or `12 500`.
/// Returns `None` for any other text.
fn without_thousands_separators(text: &str) -> Option<String> {
    let separator = text.chars().find(|c| THOUSANDS_SEPARATORS.contains(c))?;
    let (first, rest) = text.split_once(separator)?;

    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first_is_valid =
        (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    let rest_is_valid = rest
        .split(separator)
        .all(|group| group.len() == 3 && is_digits(group));

    if first_is_valid && rest_is_valid {
        Some(text.replace(separator, ""))
    } else {
        None
    }
}

/// Returns the `known` key that matches `given`, so that `Min Count` finds `min_count`.
///
/// The comparison ignores letter case, spaces and the characters `_`, `-`, `?` and `:`.
pub fn find_key(given: &str, known: &[&'static str]) -> Option<&'static str> {
    fn normalized(key: &str) -> impl Iterator<Item = char> {
        key.chars()
            .filter(|&c| !c.is_whitespace() && !"_-?:".contains(c))
            .map(|c| c.to_ascii_lowercase())
    }

    known
        .iter()
        .copied()
        .find(|key| normalized(key).eq(normalized(given)))
}
