//! A single key or value from a file, and its conversion to a number or a boolean.
//!
//! Nothing here depends on TOML, so the CSV and XML readers use it too.

use super::Problem;
use crate::{excerpt, parse_boolean, parse_integer};

/// A key's or a value's text, and the line that it is on.
#[derive(Clone, Debug, Default)]
pub struct Word {
    /// The number of the line that the word is on, counted from 1.
    pub line: usize,
    /// The word's text, without its quotes and without spaces at either end.
    pub text: String,
    /// Whether it is text that was typed without quotes.
    pub(super) is_bare: bool,
    /// The rest of its line, if that is a comment.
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

    /// What follows text without quotes from a `#` on, with any spaces before it.
    pub fn cut_off_text(&self) -> Option<&str> {
        (self.is_bare && !self.comment.is_empty()).then_some(&self.comment)
    }

    /// Whether it looks like several values, or half a quotation.
    pub(super) fn is_run_on(&self) -> bool {
        let has_punctuation = self.text.contains(|c| ",=[]{}\"".contains(c));
        self.is_bare && (has_punctuation || self.text.starts_with(['“', '‘']))
    }

    /// Returns the error for a duplicate key. This word is the duplicate, and `first_line` is the
    /// line on which the key was first set.
    pub fn repeats(&self, first_line: usize) -> Problem {
        let key = excerpt(&self.text);
        Problem::at(
            self.line,
            format!("`{key}` is already set on line {first_line}; keep only one"),
        )
    }

    /// Returns the error that this word is not a valid value for `key`. `fix` tells the user what
    /// to write instead.
    pub fn refuse(&self, key: &str, fix: &str) -> Problem {
        let given = match self.text.as_str() {
            "" => "empty".to_owned(),
            text => format!("`{}`", excerpt(text)),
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
        let number = match without_thousands_separators(text) {
            Some(digits) if digits.len() + 1 == text.len() && text.contains(['.', ',']) => {
                let fix = "its separator could mark decimals or thousands, so write digits only";
                return Err(self.refuse(key, fix));
            }
            Some(digits) => digits.parse().ok(),
            None => parse_integer(&text.replacen(',', ".", 1)),
        };
        (number.and_then(|number| u32::try_from(number).ok()))
            .filter(|&number| number <= most)
            .ok_or_else(|| self.refuse(key, &format!("write a whole number from 0 to {most}")))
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
    let separator = text.chars().find(|&c| ",.' \u{a0}\u{202f}".contains(c))?;
    let (first, rest) = text.split_once(separator)?;
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && rest
            .split(separator)
            .all(|group| group.len() == 3 && is_digits(group));
    is_grouped.then(|| text.replace(separator, ""))
}

/// Returns the `known` key that matches `given`, so that `Min Count` finds `min_count`.
///
/// The comparison ignores letter case, spaces and the characters `_`, `-`, `?` and `:`.
pub fn find_key(given: &str, known: &[&'static str]) -> Option<&'static str> {
    fn letters(key: &str) -> impl Iterator<Item = char> {
        let is_filler = |c: &char| c.is_whitespace() || "_-?:".contains(*c);
        key.chars()
            .filter(move |c| !is_filler(c))
            .map(|c| c.to_ascii_lowercase())
    }
    known
        .iter()
        .copied()
        .find(|key| letters(key).eq(letters(given)))
}
