//! Formats numbers for people to read, in reports and in the terminal.
//!
//! A *level* is a value of the game's measure, such as a share of 90.8%. A *difference* is one
//! level minus another. A difference between percentages is written in percentage points.

use isnork_parameters::Value;
use isnork_tournament::{Estimate, Terms};

/// The text that is shown in place of a figure that is missing or not finite.
pub(crate) const MISSING: &str = "–";

/// The way in which a game's measure is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// The measure is a fraction that is written as a percentage, so 0.5 is `50.0%`.
    Percent,
    /// The measure is written as an ordinary number.
    Plain,
}

impl Unit {
    /// Returns the unit of the measure of the game that has these terms.
    pub fn of(terms: &Terms) -> Self {
        if terms.percent {
            Self::Percent
        } else {
            Self::Plain
        }
    }

    /// Formats a value of the game's measure, such as `90.8%`.
    pub fn level(self, value: f64) -> String {
        match self {
            Self::Percent if value.is_finite() => format!("{}%", fixed(100.0 * value, 1)),
            _ => number(value),
        }
    }

    /// Formats a value of the game's measure for a narrow table cell. A percentage has no decimals.
    pub(crate) fn brief(self, value: f64) -> String {
        match self {
            Self::Percent => format!("{}%", fixed(100.0 * value, 0)),
            Self::Plain => number(value),
        }
    }

    /// Formats a difference between two values of the measure with its sign, such as `+1.23`.
    pub fn difference(self, value: f64) -> String {
        let sign = if value > 0.0 { "+" } else { "" };
        format!("{sign}{}", self.distance(value))
    }

    /// Formats a difference between two values of the measure without a plus sign, such as `1.23`.
    /// A negative difference keeps its minus sign.
    pub fn distance(self, value: f64) -> String {
        match self {
            Self::Percent => {
                // A difference that rounds to less than 10 percentage points gets a second decimal.
                let decimals = if value.abs() < 0.09995 { 2 } else { 1 };
                fixed(100.0 * value, decimals)
            }
            Self::Plain => number(value),
        }
    }

    /// Formats a difference for use in a sentence, such as `1.23 percentage points`.
    pub(crate) fn distance_with_unit(self, value: f64) -> String {
        self.distance(value) + self.difference_suffix()
    }

    /// Returns the unit that follows a difference in a sentence, with its leading space. It is
    /// empty for a plain number.
    pub fn difference_suffix(self) -> &'static str {
        match self {
            Self::Percent => " percentage points",
            Self::Plain => "",
        }
    }

    /// Returns a clause that names the unit of differences, to follow a title such as `Gain`. It is
    /// empty for a plain number.
    pub fn difference_clause(self) -> &'static str {
        match self {
            Self::Percent => ", in percentage points",
            Self::Plain => "",
        }
    }

    /// Formats the confidence interval of a value of the measure, such as `89.9% to 91.7%`.
    pub fn level_interval(self, estimate: Estimate) -> String {
        interval(estimate, |value| self.level(value))
    }

    /// Formats the confidence interval of a difference, such as `+0.52 to +1.10`.
    pub fn difference_interval(self, estimate: Estimate) -> String {
        interval(estimate, |value| self.difference(value))
    }

    /// Formats the label of a tick on an axis, such as `15k`. The label has just enough decimals to
    /// tell apart ticks that are `step` apart.
    pub(crate) fn tick(self, value: f64, step: f64) -> String {
        let (factor, suffix) = match self {
            Self::Percent => (100.0, "%"),
            Self::Plain if step >= 1e6 && value != 0.0 => (1e-6, "M"),
            Self::Plain if step >= 1e3 && value != 0.0 => (1e-3, "k"),
            Self::Plain => (1.0, ""),
        };
        let decimals = if value == 0.0 {
            0
        } else {
            // The 1e-6 stops a rounding error from giving a step of 0.1 two decimals.
            (-(step * factor).log10() - 1e-6).ceil().clamp(0.0, 9.0) as usize
        };
        fixed(value * factor, decimals) + suffix
    }
}

/// Formats a confidence interval with `format_end` for each end, or says why there is none.
fn interval(estimate: Estimate, format_end: impl Fn(f64) -> String) -> String {
    if estimate.identical_on.is_some() {
        "identical".into()
    } else if has_interval(estimate) {
        format!(
            "{} to {}",
            format_end(estimate.low),
            format_end(estimate.high)
        )
    } else {
        "no interval".into()
    }
}

/// Formats a mean rank, such as `2.25`.
pub fn rank(rank: f64) -> String {
    fixed(rank, 2)
}

/// Formats the interval of a mean rank, such as `1.50 to 3.00`.
pub fn rank_interval(estimate: Estimate) -> String {
    interval(estimate, rank)
}

/// Returns a caveat such as `only 2 seeds differ`, if the results differ on too few seeds for the
/// estimate's interval to be reliable.
pub fn few_differ(estimate: Estimate) -> Option<String> {
    if estimate.identical_on.is_some() {
        return None;
    }
    let caveat = match estimate.few_differ? {
        0 => "no seeds differ".into(),
        1 => "only 1 seed differs".into(),
        seeds => format!("only {seeds} seeds differ"),
    };
    Some(caveat)
}

/// Returns a phrase such as `identical on all 40 dives`, if the two entries that `lead` compares
/// had the same result in every dive.
pub fn identical(lead: Estimate, terms: &Terms) -> Option<String> {
    let dives = lead.identical_on?;
    Some(format!("identical on all {}", count(dives, &terms.trial)))
}

/// Returns whether both ends of the estimate's interval are finite. They are not if the estimate
/// comes from a single seed.
pub(crate) fn has_interval(estimate: Estimate) -> bool {
    estimate.low.is_finite() && estimate.high.is_finite()
}

/// Formats a number to about four significant figures, without rounding away any digit before the
/// decimal point. Numbers below 1e-5 or from 1e15 up are written in scientific notation.
pub fn number(value: f64) -> String {
    let is_tiny = value != 0.0 && value.abs() < 1e-5;
    let is_huge = value.is_finite() && value.abs() >= 1e15;
    if is_tiny || is_huge {
        return format!("{value:.2e}").replace('-', "−");
    }

    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 7.0);
    let text = fixed(value, decimals as usize);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// Formats a number with a fixed number of decimals, thousands separators and a typographic minus
/// sign.
fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return MISSING.into();
    }

    let mut text = format!("{:.decimals$}", value.abs());
    let whole_digits = text.find('.').unwrap_or(text.len());
    for index in (1..whole_digits).rev() {
        if (whole_digits - index).is_multiple_of(3) {
            text.insert(index, ',');
        }
    }

    // A negative number that rounds to zero gets no sign.
    if value < 0.0 && text.contains(|digit| matches!(digit, '1'..='9')) {
        text.insert(0, '−');
    }
    text
}

/// Formats a parameter's value. A real number keeps up to 12 significant figures, which tells apart
/// the values in a narrow range but hides floating-point rounding errors.
pub fn value(value: &Value) -> String {
    let Value::Real(real) = *value else {
        return value.to_string();
    };
    let rounded: f64 = format!("{real:.11e}").parse().unwrap_or(real);
    if rounded == 0.0 || (1e-5..1e15).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// Formats a count with its noun, such as `1 dive` or `2,000 dives`. The plural adds an `s`.
pub fn count(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", number(count as f64))
}

/// Formats a time in the unit that suits its size, such as `2.3 ms`.
pub fn duration(seconds: f64) -> String {
    let (amount, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    let decimals = if amount < 100.0 { 1 } else { 0 };
    format!("{} {unit}", fixed(amount, decimals))
}

/// Turns a name such as `lost_to_danger` into a heading such as `Lost to danger`.
pub(crate) fn heading(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

/// Returns the text with its first letter in upper case.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_well() {
        for (written, expected) in [
            (number(-1_234_567.8), "−1,234,568"),
            (number(12.3456), "12.35"),
            (number(0.5), "0.5"),
            (number(0.0), "0"),
            (number(100.0), "100"),
            (number(3e-9), "3.00e−9"),
            (number(f64::NAN), MISSING),
            (number(f64::INFINITY), MISSING),
            (Unit::Percent.level(-0.0001), "0.0%"),
            (Unit::Percent.difference(0.0123), "+1.23"),
            (Unit::Percent.tick(0.015, 0.005), "1.5%"),
            (Unit::Percent.tick(0.3, 0.1), "30%"),
            (Unit::Plain.tick(15_000.0, 5_000.0), "15k"),
            (duration(0.00234), "2.3 ms"),
        ] {
            assert_eq!(written, expected);
        }
    }
}
