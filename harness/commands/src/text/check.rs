//! Formats the results of `tournament --check` as text.

use isnork_reports::figures::{Unit, duration, number};

use super::table::{BOLD, table};
use crate::Checked;

/// Returns each entry's verdict and problems, followed by a table of scores and times.
pub(super) fn text(checks: &[Checked]) -> String {
    let verdicts: Vec<String> = checks.iter().map(verdict).collect();
    let mut paragraphs = vec![verdicts.join("\n")];
    paragraphs.extend(figures_table(checks));
    paragraphs.join("\n\n")
}

/// Returns a line that says whether a check passed, followed by the problems that it found.
fn verdict(check: &Checked) -> String {
    let verdict = if check.problems.is_empty() {
        "ok  "
    } else {
        "FAIL"
    };
    let mut text = format!("{BOLD}{verdict}{BOLD:#}  {}", check.label);
    if let Some(file) = &check.file {
        text += &format!(": {}", file.display());
    }
    for line in check.problems.iter().flat_map(|problem| problem.lines()) {
        text += &format!("\n      {line}");
    }
    text
}

/// Returns a table of each entry's score and time for a dive, or `None` if no entry played.
fn figures_table(checks: &[Checked]) -> Option<String> {
    let terms = checks.iter().find_map(|check| check.terms.as_ref())?;
    let unit = Unit::of(terms);
    let dive = &terms.trial;

    let mut rows = vec![vec![
        "entry".to_owned(),
        format!("{} per {dive}", terms.value),
        terms.measure.clone(),
        format!("time per {dive}"),
        format!("longest {dive}"),
    ]];
    for Checked { label, figures, .. } in checks {
        let cells = [
            figures.score.map(number),
            figures.share.map(|share| unit.level(share)),
            figures.seconds_per_dive.map(duration),
            figures.longest_seconds.map(duration),
        ];
        let mut row = vec![label.clone()];
        row.extend(cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned())));
        rows.push(row);
    }
    Some(table("<>", &rows))
}
