use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use isnork_parameters::Value;
use isnork_text::protect_cell;

use crate::{Error, Outcome, Runner};

const FLUSH_INTERVAL: Duration = Duration::from_millis(500);
const FLUSH_ROWS: usize = 1024;

/// Streams a CSV file with a row for each dive. For a run without a folder it does nothing.
pub struct Rows(Option<Sheet>);

struct Sheet {
    path: PathBuf,
    csv: csv::Writer<Overwrite>,
    /// Each scenario's cells.
    settings: Vec<Vec<String>>,
    has_weight: bool,
    columns: usize,
    number: String,
    unflushed_rows: usize,
    flushed_at: Instant,
}

impl Rows {
    /// Opens the file. `leading` names the first columns, and `parameters` those after the game's.
    pub fn open(
        runner: &Runner,
        name: &str,
        leading: &[&str],
        parameters: &[&str],
    ) -> Result<Self, Error> {
        let Some(folder) = runner.folder() else {
            return Ok(Self(None));
        };
        let (path, about) = (folder.join(name), runner.description());
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        let file = Overwrite {
            file: file.map_err(Error::io(&path))?,
            length: 0,
            agrees: true,
            inherited: 0,
        };

        let names = &about.scenarios[0].settings;
        let mut header: Vec<String> = leading.iter().map(|&name| name.to_owned()).collect();
        header.extend(names.iter().map(|(name, _)| name.clone()));
        header.extend(["seed".to_owned(), about.terms.value.clone()]);
        header.extend(about.terms.weight.iter().chain(&about.columns).cloned());
        let trailing = ["failure", "reproduce"];
        for &name in parameters {
            let is_taken = trailing.contains(&name) || header.iter().any(|taken| taken == name);
            header.push(if is_taken {
                format!("parameter.{name}")
            } else {
                name.to_owned()
            });
        }
        header.extend(trailing.map(str::to_owned));
        // The buffer holds all the rows between flushes, so that a killed run leaves whole rows.
        let mut csv = csv::WriterBuilder::new()
            .buffer_capacity(1 << 20)
            .from_writer(file);
        csv.write_record(&header)
            .map_err(|error| Error::io(&path)(cause(error)))?;

        let cells = |settings: &[(String, String)]| {
            (0..names.len())
                .map(|i| {
                    settings
                        .get(i)
                        .map_or_else(String::new, |(_, v)| setting_cell(v))
                })
                .collect()
        };
        Ok(Self(Some(Sheet {
            path,
            csv,
            settings: about
                .scenarios
                .iter()
                .map(|scenario| cells(&scenario.settings))
                .collect(),
            has_weight: about.terms.weight.is_some(),
            columns: about.columns.len(),
            number: String::new(),
            unflushed_rows: 0,
            flushed_at: Instant::now(),
        })))
    }

    /// Adds the row of one dive, on this scenario and seed.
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
            leading.iter().try_for_each(|text| sheet.text(text))?;
            sheet.settings[scenario]
                .iter()
                .try_for_each(|cell| sheet.csv.write_field(cell))?;
            sheet.number(seed)?;
            sheet.figure(outcome.value)?;
            if sheet.has_weight {
                sheet.figure(Some(weight))?;
            }
            (0..sheet.columns).try_for_each(|i| sheet.figure(outcome.columns.get(i).copied()))?;
            for value in parameters {
                match value {
                    Value::Choice(label) => sheet.text(label)?,
                    other => sheet.number(other)?,
                }
            }
            // One line for each row, so that line-based tools work on the file.
            sheet.text(
                &outcome
                    .failure
                    .as_deref()
                    .unwrap_or("")
                    .replace(char::is_control, " "),
            )?;
            sheet.text(outcome.command.as_deref().unwrap_or(""))?;
            sheet.end_row()
        };
        write().map_err(|error| Error::io(&sheet.path)(cause(error)))
    }

    /// Writes what is buffered, and drops any rows of an earlier run after it.
    pub fn finish(&mut self) -> Result<(), Error> {
        let Some(sheet) = &mut self.0 else {
            return Ok(());
        };
        let finished = sheet.csv.flush().and_then(|()| {
            let Overwrite { file, length, .. } = sheet.csv.get_ref();
            file.set_len(*length)
        });
        finished.map_err(Error::io(&sheet.path))
    }
}

impl Sheet {
    fn text(&mut self, text: &str) -> csv::Result<()> {
        self.csv.write_field(protect_cell(text).as_bytes())
    }

    fn number(&mut self, number: impl Display) -> csv::Result<()> {
        self.number.clear();
        let _ = write!(self.number, "{number}");
        self.csv.write_field(&self.number)
    }

    fn figure(&mut self, figure: Option<f64>) -> csv::Result<()> {
        match figure {
            // Most figures are whole, and integers are written several times faster.
            Some(figure) if figure == f64::from(figure as i32) => self.number(figure as i32),
            Some(figure) => self.number(figure),
            None => self.csv.write_field(""),
        }
    }

    fn end_row(&mut self) -> csv::Result<()> {
        self.csv.write_record(None::<&[u8]>)?;
        self.unflushed_rows += 1;
        if self.unflushed_rows >= FLUSH_ROWS || self.flushed_at.elapsed() >= FLUSH_INTERVAL {
            self.csv.flush()?;
            (self.unflushed_rows, self.flushed_at) = (0, Instant::now());
        }
        Ok(())
    }
}

/// Unlike `From`, this keeps the kind of error, by which a full disk is recognised.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// A setting as a CSV cell: a number as it is, and other text made safe for spreadsheets.
pub fn setting_cell(value: &str) -> String {
    if value.parse().is_ok_and(f64::is_finite) {
        value.into()
    } else {
        protect_cell(value).into()
    }
}

/// Writes a file from its start, but leaves it alone for as long as it already holds the same
/// bytes. So a resumed run that fails has not cost the rows that were there.
struct Overwrite {
    file: File,
    length: u64,
    agrees: bool,
    /// How much of the earlier file turned out to be right.
    inherited: u64,
}

impl Write for Overwrite {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.agrees {
            let mut old = Vec::new();
            (&self.file)
                .take(bytes.len() as u64)
                .read_to_end(&mut old)?;
            self.agrees = old == bytes;
            if bytes.starts_with(&old) {
                self.inherited = self.length + old.len() as u64;
            } else {
                self.file.set_len(self.length)?;
            }
        }
        if !self.agrees {
            self.file.seek(SeekFrom::Start(self.length))?;
            // On a full disk, leave no half row.
            self.file
                .write_all(bytes)
                .inspect_err(|_| drop(self.file.set_len(self.length.max(self.inherited))))?;
        }
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
