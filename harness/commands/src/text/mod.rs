//! Results in words, for the terminal or for Python.

mod comparison;
mod scan;
mod tournament;
mod tuning;

use comfy_table::{CellAlignment, ColumnConstraint, Table, Width, presets};
use isnork_reports::figures::{Unit, count};
use isnork_tournament::{Description, Estimate, Failure};

use crate::{Checked, Completed, Results};

/// The style of headings.
pub const BOLD: anstyle::Style = anstyle::Style::new().bold();
/// One very long cell should not push every row off the screen.
const WIDEST_CELL: u16 = 80;

impl Completed {
    /// What went wrong or was left out.
    pub fn warnings(&self) -> Vec<String> {
        match &self.results {
            Results::Tournament { standings, .. } => tournament::warnings(standings),
            Results::Scan { standings, .. } => scan::warnings(standings),
            Results::Tuning { tuning, .. } => tuning::warnings(tuning),
            Results::Comparison { comparison, .. } => tournament::warnings(&comparison.standings),
            Results::Check(_) => Vec::new(),
        }
    }

    /// The results, and where their files are. Headings have a terminal's codes for [`BOLD`].
    pub fn text(&self) -> String {
        let losses = |about: &Description| {
            if about.causes.is_empty() {
                ""
            } else {
                ", losses.csv"
            }
        };
        let (mut parts, files) = match &self.results {
            Results::Check(all) => return Vec::from_iter(all.iter().map(checked)).join("\n"),
            Results::Comparison {
                comparison,
                as_json: true,
                ..
            } => return comparison.to_json().to_string(),
            Results::Comparison { comparison, .. } => (
                comparison::paragraphs(comparison, &self.folder),
                format!(
                    "summary.json, dives.csv{}",
                    losses(&comparison.standings.description)
                ),
            ),
            Results::Tournament {
                standings,
                handouts,
            } => {
                let mut parts = tournament::paragraphs(standings);
                parts.extend(
                    handouts
                        .iter()
                        .map(|it| format!("Handouts are in {}", it.display())),
                );
                (
                    parts,
                    format!(
                        "dives.csv, summary.csv, rankings.csv, pairs.csv{}",
                        losses(&standings.description)
                    ),
                )
            }
            Results::Scan {
                standings,
                surfaces,
            } => (
                scan::paragraphs(standings, surfaces),
                "scan.csv, overall.csv, dives.csv".to_owned(),
            ),
            Results::Tuning {
                tuning,
                was_timed,
                usage,
            } => {
                let mut parts = tuning::paragraphs(tuning);
                parts.extend(was_timed.then(|| {
                    format!(
                        "--budget {} in place of --time repeats this run.",
                        tuning.budget
                    )
                }));
                parts.extend(usage.iter().map(|it| format!("To use the values:\n  {it}")));
                (parts, self.tuning_files())
            }
        };
        parts.push(format!(
            "Results are in {}: {files}, report.html",
            self.folder.display()
        ));
        parts.join("\n\n")
    }

    fn tuning_files(&self) -> String {
        let edited = (1..).map(|it| format!("best.edited-{it}.toml"));
        let edited = edited.take_while(|it| self.folder.join(it).exists()).last();
        let edited = edited.map_or(String::new(), |it| {
            format!(" (the one that you edited is {it})")
        });
        let second = if self.is_finished() {
            "curves.csv"
        } else {
            "provisional.toml"
        };
        format!("best.toml{edited}, {second}, trials.csv, summary.json")
    }
}

/// Lines up the rows under a bold first one. `alignment` has `<` or `>` for each column, and its last holds for any more.
pub fn table(alignment: &str, rows: &[Vec<String>]) -> String {
    let mut table = Table::new();
    let cells =
        |row: &Vec<String>| Vec::from_iter(row.iter().map(|it| it.replace(char::is_control, " ")));
    table
        .load_preset(presets::NOTHING)
        .add_rows(rows.iter().map(cells));
    let last = table.column_count() - 1;
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
        if alignment.as_bytes()[column.index.min(alignment.len() - 1)] == b'>' {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if column.index < last {
            column.set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(WIDEST_CELL)));
        }
    }
    let text = table.trim_fmt();
    let (heading, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    format!("{BOLD}{heading}{BOLD:#}{rest}")
}

fn checked(
    Checked {
        label,
        file,
        problems,
    }: &Checked,
) -> String {
    let verdict = if problems.is_empty() { "ok  " } else { "FAIL" };
    let file = file
        .as_ref()
        .map_or(String::new(), |it| format!(": {}", it.display()));
    let lines = problems.iter().flat_map(|it| it.lines());
    format!("{BOLD}{verdict}{BOLD:#}  {label}{file}")
        + &String::from_iter(lines.map(|it| format!("\n      {it}")))
}

fn left_out(about: &Description, scenarios: &[usize]) -> Vec<String> {
    let (weight, measure) = (
        about.terms.weight.as_deref().unwrap_or("weight"),
        &about.terms.measure,
    );
    let labels = scenarios.iter().map(|&it| &about.scenarios[it].label);
    labels
        .map(|it| format!("{it} is left out: its {weight} is 0, so it has no {measure}"))
        .collect()
}

fn failures(about: &Description, label: &str, total: u64, kept: &[Failure]) -> Option<String> {
    let Failure {
        message, command, ..
    } = kept.first()?;
    let place = (about.directory.as_ref()).map_or_else(String::new, |it| format!(", in {it}"));
    let dives = count(total, &about.terms.trial);
    Some(format!(
        "`{label}` failed in {dives}. The first: {message}\nTo reproduce{place}:\n  {command}"
    ))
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
fn suite_line(about: &Description) -> String {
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
