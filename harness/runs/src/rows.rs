//! Writes the CSV files that have a row for each dive.

use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use isnork_parameters::Value;
use isnork_text::protect_cell;

use crate::{Description, Error, Outcome, Runner};

/// Buffered rows are written to the file after this long, or once there are [`FLUSH_ROWS`] of them.
const FLUSH_INTERVAL: Duration = Duration::from_millis(500);
const FLUSH_ROWS: usize = 1024;
/// The size of the CSV writer's buffer. It is meant to hold all the rows between two flushes, so
/// that a killed run leaves only whole rows in the file.
const BUFFER_BYTES: usize = 1 << 20;
/// The names of the last columns.
const TRAILING_COLUMNS: [&str; 2] = ["failure", "reproduce"];

/// Writes a CSV file with a row for each dive, as the dives are played. For a run without a folder,
/// it does nothing.
pub struct Rows(Option<Sheet>);

/// An open CSV file.
struct Sheet {
    path: PathBuf,
    csv: csv::Writer<Overwrite>,
    /// For each scenario, the cells that hold its settings.
    setting_cells: Vec<Vec<String>>,
    has_weight: bool,
    /// The number of the game's own columns.
    column_count: usize,
    /// A buffer for formatting numbers, which saves an allocation for each cell.
    number_buffer: String,
    unflushed_rows: usize,
    flushed_at: Instant,
}

impl Rows {
    /// Opens the file `name` in the runner's folder, and writes its header.
    ///
    /// The columns are, in order: the `leading` ones, the scenario's settings, the seed, the value,
    /// the weight if the game names one, the game's own columns, the `parameters`, `failure` and
    /// `reproduce`.
    pub fn open(
        runner: &Runner,
        name: &str,
        leading: &[&str],
        parameters: &[&str],
    ) -> Result<Self, Error> {
        let Some(folder) = runner.folder() else {
            return Ok(Self(None));
        };
        let path = folder.join(name);
        let description = runner.description();

        let file = Overwrite::open(&path).map_err(Error::io(&path))?;
        let mut csv = csv::WriterBuilder::new()
            .buffer_capacity(BUFFER_BYTES)
            .from_writer(file);
        csv.write_record(header(description, leading, parameters))
            .map_err(|error| Error::io(&path)(into_io_error(error)))?;

        Ok(Self(Some(Sheet {
            path,
            csv,
            setting_cells: setting_cells(description),
            has_weight: description.terms.weight.is_some(),
            column_count: description.columns.len(),
            number_buffer: String::new(),
            unflushed_rows: 0,
            flushed_at: Instant::now(),
        })))
    }

    /// Adds the row of one dive. `leading` and `parameters` are the cells of the columns that were
    /// named in [`Self::open`].
    pub fn write<'v>(
        &mut self,
        leading: &[&str],
        (scenario, seed): (usize, u64),
        weight: f64,
        outcome: &Outcome,
        parameters: impl IntoIterator<Item = &'v Value>,
    ) -> Result<(), Error> {
        let Some(sheet) = &mut self.0 else {
            return Ok(());
        };
        let write = || {
            for text in leading {
                sheet.write_text(text)?;
            }
            for cell in &sheet.setting_cells[scenario] {
                sheet.csv.write_field(cell)?;
            }
            sheet.write_number(seed)?;

            sheet.write_figure(outcome.value)?;
            if sheet.has_weight {
                sheet.write_figure(Some(weight))?;
            }
            for column in 0..sheet.column_count {
                sheet.write_figure(outcome.columns.get(column).copied())?;
            }

            for value in parameters {
                match value {
                    Value::Choice(label) => sheet.write_text(label)?,
                    other => sheet.write_number(other)?,
                }
            }

            // Each row stays on one line, so that line-based tools work on the file.
            let failure = outcome.failure.as_deref().unwrap_or("");
            sheet.write_text(&failure.replace(char::is_control, " "))?;
            sheet.write_text(outcome.command.as_deref().unwrap_or(""))?;
            sheet.end_row()
        };
        write().map_err(|error| Error::io(&sheet.path)(into_io_error(error)))
    }

    /// Writes the buffered rows, and removes any rows of an earlier run that follow them in the
    /// file.
    pub fn finish(&mut self) -> Result<(), Error> {
        let Some(sheet) = &mut self.0 else {
            return Ok(());
        };
        sheet.csv.flush().map_err(Error::io(&sheet.path))?;
        let Overwrite { file, length, .. } = sheet.csv.get_ref();
        file.set_len(*length).map_err(Error::io(&sheet.path))
    }
}

/// Returns the names of the file's columns. A parameter whose name another column has taken gets
/// the prefix `parameter.`.
fn header(description: &Description, leading: &[&str], parameters: &[&str]) -> Vec<String> {
    let mut header: Vec<String> = leading.iter().map(|&name| name.to_owned()).collect();
    header.extend(
        description.scenarios[0]
            .settings
            .iter()
            .map(|(name, _)| name.clone()),
    );
    header.extend(["seed".to_owned(), description.terms.value.clone()]);
    header.extend(
        description
            .terms
            .weight
            .iter()
            .chain(&description.columns)
            .cloned(),
    );

    for &name in parameters {
        let is_taken = TRAILING_COLUMNS.contains(&name) || header.iter().any(|taken| taken == name);
        if is_taken {
            header.push(format!("parameter.{name}"));
        } else {
            header.push(name.to_owned());
        }
    }
    header.extend(TRAILING_COLUMNS.map(str::to_owned));
    header
}

/// Returns the cells of each scenario's settings. Every scenario gets as many cells as the first,
/// whose settings name the columns.
fn setting_cells(description: &Description) -> Vec<Vec<String>> {
    let count = description.scenarios[0].settings.len();
    let mut rows = Vec::new();
    for scenario in &description.scenarios {
        let mut cells: Vec<String> = scenario
            .settings
            .iter()
            .map(|(_, value)| setting_cell(value))
            .collect();
        cells.resize(count, String::new());
        rows.push(cells);
    }
    rows
}

impl Sheet {
    /// Writes a cell of text, protected so that a spreadsheet does not run it as a formula.
    fn write_text(&mut self, text: &str) -> csv::Result<()> {
        self.csv.write_field(protect_cell(text).as_bytes())
    }

    fn write_number(&mut self, number: impl Display) -> csv::Result<()> {
        self.number_buffer.clear();
        let _cannot_fail = write!(self.number_buffer, "{number}");
        self.csv.write_field(&self.number_buffer)
    }

    /// Writes a floating-point number, or an empty cell for `None`.
    fn write_figure(&mut self, figure: Option<f64>) -> csv::Result<()> {
        match figure {
            // Most figures are whole, and integers are written several times faster.
            Some(figure) if figure == f64::from(figure as i32) => self.write_number(figure as i32),
            Some(figure) => self.write_number(figure),
            None => self.csv.write_field(""),
        }
    }

    fn end_row(&mut self) -> csv::Result<()> {
        self.csv.write_record(None::<&[u8]>)?;
        self.unflushed_rows += 1;
        if self.unflushed_rows >= FLUSH_ROWS || self.flushed_at.elapsed() >= FLUSH_INTERVAL {
            self.csv.flush()?;
            self.unflushed_rows = 0;
            self.flushed_at = Instant::now();
        }
        Ok(())
    }
}

/// Converts a CSV error to an I/O error. Unlike `From`, this keeps the error's kind, by which
/// callers recognise a full disk.
fn into_io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Returns a setting's value as a CSV cell. A number is left as it is. Other text is protected, so
/// that a spreadsheet does not run it as a formula.
pub fn setting_cell(value: &str) -> String {
    if value.parse().is_ok_and(f64::is_finite) {
        value.into()
    } else {
        protect_cell(value).into()
    }
}

/// Writes a file from its start, but leaves the file untouched for as long as it already holds the
/// same bytes.
///
/// A resumed run writes all of its rows again. With this writer, the rows that were there are not
/// lost if the resumed run fails half-way.
struct Overwrite {
    file: File,
    /// The number of bytes that have been passed to `write` so far.
    length: u64,
    /// Whether the file's old contents match all the bytes that have been passed to `write` so far.
    matches_old: bool,
    /// The number of bytes at the start of the old file that have been found to match the new
    /// contents.
    verified_length: u64,
}

impl Overwrite {
    /// Opens or creates the file, without truncating it.
    fn open(path: &Path) -> io::Result<Self> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        Ok(Self {
            file,
            length: 0,
            matches_old: true,
            verified_length: 0,
        })
    }
}

impl Write for Overwrite {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.matches_old {
            let mut old = Vec::new();
            (&self.file)
                .take(bytes.len() as u64)
                .read_to_end(&mut old)?;
            self.matches_old = old == bytes;
            if bytes.starts_with(&old) {
                self.verified_length = self.length + old.len() as u64;
            } else {
                self.file.set_len(self.length)?;
            }
        }

        if !self.matches_old {
            self.file.seek(SeekFrom::Start(self.length))?;
            if let Err(error) = self.file.write_all(bytes) {
                // A full disk must not leave half a row at the end of the file.
                let _ = self.file.set_len(self.length.max(self.verified_length));
                return Err(error);
            }
        }
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
