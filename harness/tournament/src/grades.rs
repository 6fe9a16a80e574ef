//! Writes `grades.csv`, the short table that an instructor takes into a grade book.

use std::fs;

use isnork_runs::Runner;

use crate::table::{Row, estimate_cells, text_cell, to_csv};
use crate::{Error, Standing, Standings};

const FILE: &str = "grades.csv";
const HEADINGS: [&str; 8] = [
    "label",
    "rank",
    "grade",
    "grade_low",
    "grade_high",
    "dives",
    "failures",
    "started",
];
/// Excel reads a CSV file as UTF-8 only if the file starts with this mark.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Writes `grades.csv` if the run has an entry from a roster. If the last such entry has been
/// dropped, removes the file.
///
/// Instructors give their own grade books this name too. So a file with other columns is never
/// overwritten or removed: it is renamed if the name is needed.
pub(crate) fn write(runner: &Runner, standings: &Standings) -> Result<(), Error> {
    let Some(folder) = runner.folder() else {
        return Ok(());
    };
    let first_line = format!("{BYTE_ORDER_MARK}{}\n", HEADINGS.join(","));
    let is_users_file =
        fs::read(folder.join(FILE)).is_ok_and(|bytes| !bytes.starts_with(first_line.as_bytes()));

    if standings.has_submissions() {
        if is_users_file {
            runner.move_aside(FILE)?;
        }
        let entries = standings.entries.iter();
        let rows = to_csv(entries.map(|entry| row(standings, entry)).collect())?;
        runner.write_file(FILE, &[first_line.as_bytes(), &rows].concat())?;
    } else if !is_users_file {
        runner.remove_file(FILE)?;
    }
    Ok(())
}

fn row(standings: &Standings, entry: &Standing) -> Row {
    let mut row = vec![
        text_cell(&entry.candidate.label),
        entry.place.rank.to_string(),
    ];
    row.extend(estimate_cells(standings.ranked_figure(entry)));
    row.push(entry.dives.to_string());
    row.push(entry.failure_count.to_string());
    row.push(entry.has_started.to_string());
    row
}
