//! Tables and headings for the terminal.

use isnork_reports::figures::{Unit, count};
use isnork_tournament::{Description, Estimate};

/// Lines up the rows, the first of which is the heading. `alignment` has `<` or `>` for each column.
pub(crate) fn render(alignment: &str, rows: &[Vec<String>]) -> String {
    crate::output::table(rows, |column| alignment.as_bytes()[column] == b'>')
}

/// A difference with its interval.
pub(crate) fn change(unit: Unit, estimate: Estimate) -> String {
    format!(
        "{} ({})",
        unit.difference(estimate.mean),
        unit.difference_interval(estimate)
    )
}

/// The size of the suite, and the settings that all its scenarios share.
pub(crate) fn suite_line(about: &Description) -> String {
    let common = Vec::from_iter(
        about
            .common_settings()
            .map(|(name, value)| format!("{name} {value}")),
    );
    let scenarios = count(about.scenarios.len() as u64, "scenario");
    if common.is_empty() {
        scenarios
    } else {
        format!("{scenarios} ({})", common.join(", "))
    }
}
