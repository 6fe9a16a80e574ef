//! Single keys and values, as people type them in any format.

use isnork_parameters::text::{did_you_mean, excerpt, parse_boolean, parse_integer};

use crate::{Error, FORMAT_VERSION};

/// A value's text, and the line that it is on.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) line: usize,
    pub(crate) text: String,
}

impl Word {
    pub(crate) fn new(line: usize, text: &str) -> Self {
        Self {
            line,
            text: text.trim().to_owned(),
        }
    }

    /// Says that `key` cannot have this value.
    pub(crate) fn refuse(&self, key: &str, fix: &str) -> Error {
        let given = match self.text.as_str() {
            "" => "empty".to_owned(),
            text => format!("`{}`", excerpt(text)),
        };
        Error::at(self.line, format!("`{key}` is {given}; {fix}"))
    }

    pub(crate) fn boolean(&self, key: &str) -> Result<bool, Error> {
        parse_boolean(&self.text).ok_or_else(|| self.refuse(key, "write true or false"))
    }

    pub(crate) fn whole(&self, key: &str, most: u32) -> Result<u32, Error> {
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

    pub(crate) fn real(&self, key: &str) -> Result<f64, Error> {
        self.text
            .parse()
            .map_err(|_| self.refuse(key, "write a number, such as 5 or 2.5"))
    }

    pub(crate) fn check_format_version(&self) -> Result<(), Error> {
        if parse_integer(&self.text) == Some(FORMAT_VERSION.into()) {
            return Ok(());
        }
        let fix = format!("this program reads version {FORMAT_VERSION}, so upgrade it");
        Err(self.refuse("format_version", &fix))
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
pub(crate) fn find_key(given: &str, known: &[&'static str]) -> Option<&'static str> {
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

/// Says that `given` is no known `what`, and suggests one.
pub(crate) fn unknown(what: &str, given: &str, known: &[&str]) -> String {
    let hint = match did_you_mean(given, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of {}", known.join(", ")),
    };
    format!("there is no {what} `{}`; {hint}", excerpt(given))
}
