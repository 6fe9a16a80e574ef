//! Formats a command's results as text, which the terminal prints and the Python package shows.

mod check;
mod common;
mod comparison;
mod scan;
mod table;
mod tournament;
mod tuning;

pub(crate) use common::{change, spell_audit};
pub use table::{BOLD, table};

use isnork_text::spelling::{self, option, with_number};
use isnork_tournament::Description;

use crate::{Completed, Results};

impl Completed {
    /// Returns a message for each thing that went wrong in the run, or was left out of its results.
    pub fn warnings(&self) -> Vec<String> {
        match &self.results {
            Results::Tournament { standings, .. } => tournament::warnings(standings),
            Results::Scan { standings, .. } => scan::warnings(standings),
            Results::Tuning { tuning, .. } => tuning::warnings(tuning),
            Results::Comparison { comparison, .. } => tournament::warnings(&comparison.standings),
            Results::Check(_) => Vec::new(),
        }
    }

    /// Returns the results as text, ending with the names of the files that hold them. Table
    /// headings contain the terminal's escape codes for [`BOLD`].
    pub fn text(&self) -> String {
        let mut paragraphs;
        let files;
        match &self.results {
            Results::Check(checks) => return check::text(checks),
            Results::Comparison {
                comparison,
                as_json,
                ..
            } => {
                if *as_json {
                    return comparison.to_json().to_string();
                }
                paragraphs = comparison::paragraphs(comparison, &self.folder);
                files =
                    with_losses_file("summary.json, dives.csv", &comparison.standings.description);
            }
            Results::Tournament {
                standings,
                handouts,
            } => {
                paragraphs = tournament::paragraphs(standings);
                if let Some(folder) = handouts {
                    paragraphs.push(format!("Handouts are in {}", folder.display()));
                }
                let mut tables = "dives.csv, summary.csv, rankings.csv, pairs.csv".to_owned();
                if standings.has_submissions() {
                    tables.insert_str(0, "grades.csv, ");
                }
                files = with_losses_file(&tables, &standings.description);
            }
            Results::Scan {
                standings,
                surfaces,
            } => {
                paragraphs = scan::paragraphs(standings, surfaces);
                files = "scan.csv, overall.csv, dives.csv".to_owned();
            }
            Results::Tuning {
                tuning,
                was_timed,
                usage,
            } => {
                paragraphs = tuning::paragraphs(tuning);
                if *was_timed {
                    paragraphs.push(format!(
                        "To repeat this run, give {} in place of {}.",
                        with_number("--budget", tuning.budget),
                        option("--time")
                    ));
                }
                if let Some(command) = usage {
                    paragraphs.push(format!(
                        "To use the values:\n  {}",
                        spelling::command(command)
                    ));
                }
                files = self.tuning_files();
            }
        }

        let folder = self.folder.display();
        paragraphs.push(format!("Results are in {folder}: {files}, report.html"));
        paragraphs.join("\n\n")
    }

    /// Lists the files that hold a tuning run's results.
    fn tuning_files(&self) -> String {
        // A run moves a `best.toml` that the user has edited to the next free one of these names.
        let latest_edited = (1..)
            .map(|number| format!("best.edited-{number}.toml"))
            .take_while(|name| self.folder.join(name).exists())
            .last();
        let best = match latest_edited {
            Some(name) => format!("best.toml (the one that you edited is {name})"),
            None => "best.toml".to_owned(),
        };
        if self.is_finished() {
            format!("{best}, curves.csv, trials.csv, summary.json")
        } else if self.folder.join("provisional.toml").exists() {
            format!("{best}, provisional.toml, trials.csv, summary.json")
        } else {
            // A run that is killed before its first validation has written no other result.
            "trials.csv".to_owned()
        }
    }
}

/// Adds `losses.csv` to a list of files, if the game reports its causes of loss.
fn with_losses_file(files: &str, about: &Description) -> String {
    if about.causes.is_empty() {
        files.to_owned()
    } else {
        format!("{files}, losses.csv")
    }
}
