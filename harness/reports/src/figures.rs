//! Numbers as people read them, in reports and in the terminal.

use isnork_parameters::Value;
use isnork_tournament::{Estimate, Terms};

/// What stands where there is no figure.
pub(crate) const MISSING: &str = "–";

/// How a game's measure is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// As a percentage.
    Percent,
    /// As it is.
    Plain,
}

impl Unit {
    /// The unit of a game's measure.
    pub fn of(terms: &Terms) -> Self {
        if terms.percent {
            Self::Percent
        } else {
            Self::Plain
        }
    }

    /// A value of the measure, such as `90.8%`.
    pub fn level(self, value: f64) -> String {
        match self {
            Self::Percent if value.is_finite() => format!("{}%", fixed(100.0 * value, 1)),
            _ => number(value),
        }
    }

    /// As short as can be, for a cell of a heat map.
    pub(crate) fn brief(self, value: f64) -> String {
        match self {
            Self::Percent => fixed(100.0 * value, 0),
            Self::Plain => number(value),
        }
    }

    /// A difference between two levels, with its sign.
    pub fn difference(self, value: f64) -> String {
        format!(
            "{}{}",
            if value > 0.0 { "+" } else { "" },
            self.distance(value)
        )
    }

    /// A difference between two levels, with a sign only if it is negative.
    pub fn distance(self, value: f64) -> String {
        match self {
            Self::Percent => fixed(100.0 * value, if value.abs() < 0.09995 { 2 } else { 1 }),
            Self::Plain => number(value),
        }
    }

    /// What follows a difference in a sentence.
    pub fn difference_suffix(self) -> &'static str {
        match self {
            Self::Percent => " percentage points",
            Self::Plain => "",
        }
    }

    /// Such as `89.9% to 91.7%`.
    pub fn level_interval(self, estimate: Estimate) -> String {
        interval(estimate, |value| self.level(value))
    }

    /// Such as `+0.52 to +1.10`.
    pub fn difference_interval(self, estimate: Estimate) -> String {
        interval(estimate, |value| self.difference(value))
    }

    /// A mark on an axis whose marks are `step` apart.
    pub(crate) fn tick(self, value: f64, step: f64) -> String {
        let (factor, suffix) = match self {
            Self::Percent => (100.0, "%"),
            Self::Plain if step >= 1e6 && value != 0.0 => (1e-6, "M"),
            Self::Plain if step >= 1e3 && value != 0.0 => (1e-3, "k"),
            Self::Plain => (1.0, ""),
        };
        let decimals = (-(step * factor).log10() - 1e-6).ceil().clamp(0.0, 9.0);
        fixed(
            value * factor,
            if value == 0.0 { 0 } else { decimals as usize },
        ) + suffix
    }
}

fn interval(estimate: Estimate, write: impl Fn(f64) -> String) -> String {
    if estimate.identical_on.is_some() {
        "identical".into()
    } else if has_interval(estimate) {
        format!("{} to {}", write(estimate.low), write(estimate.high))
    } else {
        "no interval".into()
    }
}

/// A mean rank, such as `2.25`.
pub fn rank(rank: f64) -> String {
    fixed(rank, 2)
}

/// Such as `1.50 to 3.00`.
pub fn rank_interval(estimate: Estimate) -> String {
    interval(estimate, rank)
}

/// Such as `only 2 seeds differ`, if an interval rests on so few.
pub fn few_differ(estimate: Estimate) -> Option<String> {
    let seeds = estimate
        .few_differ
        .filter(|_| estimate.identical_on.is_none());
    seeds.map(|seeds| match seeds {
        0 => "no seeds differ".into(),
        1 => "only 1 seed differs".into(),
        _ => format!("only {seeds} seeds differ"),
    })
}

/// Such as `identical on all 40 dives`, if a lead's two sides were.
pub fn identical(lead: Estimate, terms: &Terms) -> Option<String> {
    let dives = lead.identical_on?;
    Some(format!("identical on all {}", count(dives, &terms.trial)))
}

/// One seed gives none.
pub(crate) fn has_interval(estimate: Estimate) -> bool {
    estimate.low.is_finite() && estimate.high.is_finite()
}

/// To about four significant figures, and never rounded by more than 1.
pub fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-5 || value.is_finite() && value.abs() >= 1e15 {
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

/// With thousands separators and a true minus sign.
fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return MISSING.into();
    }
    let mut text = format!("{:.decimals$}", value.abs());
    let whole = text.find('.').unwrap_or(text.len());
    for place in (1..whole)
        .rev()
        .filter(|place| (whole - place).is_multiple_of(3))
    {
        text.insert(place, ',');
    }
    if value < 0.0 && text.contains(|digit| matches!(digit, '1'..='9')) {
        text.insert(0, '−');
    }
    text
}

/// A parameter's value, with digits enough to tell it from others in a narrow range.
pub fn value(value: &Value) -> String {
    let Value::Real(real) = *value else {
        return value.to_string();
    };
    match format!("{real:.11e}").parse().unwrap_or(real) {
        short if short == 0.0 || (1e-5..1e15).contains(&short.abs()) => short.to_string(),
        short => format!("{short:e}"),
    }
}

/// The values that are marked as good, in rising order, such as `2 to 3.5, 6`.
pub(crate) fn as_good<'a>(
    values: impl Iterator<Item = (&'a Value, bool)>,
    is_flat: bool,
) -> String {
    const MOST_LISTED: usize = 5;
    let values = Vec::from_iter(values);
    if values.len() > 1 && values.iter().all(|it| it.1) {
        return if is_flat { "any (flat)" } else { "cannot tell" }.to_owned();
    }
    let mut texts = Vec::new();
    for run in values.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
        match run {
            [
                (first @ (Value::Real(_) | Value::Integer(_)), _),
                ..,
                (last, _),
            ] => {
                texts.push(format!("{} to {}", value(first), value(last)));
            }
            _ => texts.extend(run.iter().map(|it| value(it.0))),
        }
    }
    if let more @ 1.. = texts.len().saturating_sub(MOST_LISTED) {
        texts.splice(MOST_LISTED.., [format!("{more} more")]);
    }
    match texts.is_empty() {
        true => "none".to_owned(),
        false => texts.join(", "),
    }
}

/// `1 dive` or `2,000 dives`.
pub fn count(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        number(count as f64),
        if count == 1 { "" } else { "s" }
    )
}

/// Such as `2.3 ms`.
pub fn duration(seconds: f64) -> String {
    let (factor, unit) = match seconds {
        ..1e-3 => (1e6, "µs"),
        ..1.0 => (1e3, "ms"),
        _ => (1.0, "s"),
    };
    format!(
        "{} {unit}",
        fixed(seconds * factor, usize::from(seconds * factor < 100.0))
    )
}

/// `lost_to_danger` becomes `Lost to danger`.
pub(crate) fn heading(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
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
