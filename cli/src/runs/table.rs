//! Figures and tables for the terminal.

use isnork_tournament::Estimate;

/// Writes figures with the decimals that suit one of a typical size.
#[derive(Clone, Copy)]
pub(super) struct Figures(usize);

impl Figures {
    pub fn like(typical: impl IntoIterator<Item = f64>) -> Self {
        let largest = typical
            .into_iter()
            .fold(0.0, |largest, figure| figure.abs().max(largest));
        Self(match largest {
            1000.0.. => 0,
            100.0.. => 1,
            10.0.. => 2,
            0.01.. | 0.0 => 3,
            _ => (2.0 - largest.log10().floor()).min(12.0) as usize,
        })
    }

    pub fn plain(self, figure: f64) -> String {
        format!("{figure:.*}", self.0)
    }

    pub fn signed(self, figure: f64) -> String {
        format!("{figure:+.*}", self.0)
    }

    /// The interval's half-width, or `?` if one seed gave no interval.
    pub fn margin(self, estimate: Estimate) -> String {
        let margin = estimate.high - estimate.mean;
        if margin.is_finite() {
            format!("± {}", self.plain(margin))
        } else {
            "± ?".to_owned()
        }
    }

    pub fn change(self, estimate: Estimate) -> String {
        format!("{} {}", self.signed(estimate.mean), self.margin(estimate))
    }
}

/// Such as `1 dive` or `12,000 dives`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(count),
        if count == 1 { "" } else { "s" }
    )
}

/// Lines up the rows, the first of which is the heading. `alignment` has `<` or `>` for each column.
pub(super) fn render(alignment: &str, rows: &[Vec<String>]) -> String {
    crate::output::table(rows, |column| alignment.as_bytes()[column] == b'>')
}

/// The game, the size of its suite and the settings that all its scenarios share.
pub(super) fn suite_line(about: &isnork_tournament::Description) -> String {
    let common = (about
        .scenarios
        .iter()
        .take(1)
        .flat_map(|scenario| &scenario.settings))
    .filter(|setting| {
        about
            .scenarios
            .iter()
            .all(|scenario| scenario.settings.contains(setting))
    });
    let common: Vec<String> = common
        .map(|(name, value)| format!("{name} {value}"))
        .collect();
    let scenarios = counted(about.scenarios.len() as u64, "scenario");
    if common.is_empty() {
        scenarios
    } else {
        format!("{scenarios} ({})", common.join(", "))
    }
}
