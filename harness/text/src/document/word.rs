//! Single keys and values, as people type them in any format.

use super::Problem;
use crate::{excerpt, parse_boolean, parse_integer};

/// A key's or a value's text, and the line that it is on.
#[derive(Clone, Debug, Default)]
pub struct Word {
    /// The line, counted from 1.
    pub line: usize,
    /// Without quotes, and without spaces at its ends.
    pub text: String,
    /// Whether it is text that was typed without quotes.
    pub(super) is_bare: bool,
    /// The rest of its line, if that is a comment.
    pub(super) comment: Box<str>,
}

impl Word {
    /// The word `text` on `line`.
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

    /// Says that this key was given before.
    pub fn repeats(&self, first_line: usize) -> Problem {
        let key = excerpt(&self.text);
        Problem::at(
            self.line,
            format!("`{key}` is already set on line {first_line}; keep only one"),
        )
    }

    /// Says that `key` cannot have this value.
    pub fn refuse(&self, key: &str, fix: &str) -> Problem {
        let given = match self.text.as_str() {
            "" => "empty".to_owned(),
            text => format!("`{}`", excerpt(text)),
        };
        Problem::at(self.line, format!("`{key}` is {given}; {fix}"))
    }

    /// The value of `key` as a switch.
    pub fn boolean(&self, key: &str) -> Result<bool, Problem> {
        parse_boolean(&self.text).ok_or_else(|| self.refuse(key, "write true or false"))
    }

    /// The value of `key` as a whole number from 0 to `most`.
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

    /// The value of `key` as a number.
    pub fn real(&self, key: &str) -> Result<f64, Problem> {
        self.text
            .parse()
            .map_err(|_| self.refuse(key, "write a number, such as 5 or 2.5"))
    }
}

/// The digits of a number such as `1,000,000` or `12 500`.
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

/// The one of `known` that `given` spells, whatever its case, spaces, dashes and underscores.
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
