//! Reads and writes boards as CSV, with a header row and then one row for each species.
//!
//! The reader accepts what spreadsheets save: several delimiters, titles above the header, columns
//! in any order, and empty rows and cells.

use std::io::Read;

use creatures::Board;
use isnork_text::document::{Word, find_key};
use isnork_text::{did_you_mean, excerpt, protect_cell, unknown, unprotect_cell};

use super::collector::{Collector, FIELDS, Fields, KEYS};
use crate::Error;

const DELIMITERS: &[u8] = b",;\t|";

/// The header must be among this many rows at the top. Titles and comments may come before it.
const MAX_TITLE_ROWS: usize = 100;

/// The most cells in a row, which is the number of columns in an Excel sheet.
const MAX_COLUMNS: usize = 16_384;
/// A blank row to read after the text. A quote that is never closed takes it in, and so shows.
const LAST_ROW: &str = "\n\u{2003}";

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), Error> {
    let (header, rows) = find_header(text)?;
    let columns = columns(&header, collector)?;
    for row in rows {
        let row = row?;
        let is_remark = row.cells[0].starts_with('#') && row.cells.len() == 1;
        if !is_remark {
            let fields = fields(&row, &columns)?;
            refuse_total(&fields, row.line)?;
            collector.add(&fields)?;
        }
    }
    if collector.len() == 0 {
        return Err(Error::at(
            header.line,
            "there are no species under the header; add a row for each",
        ));
    }
    Ok(())
}

/// Returns the header row, and an iterator over the rows below it.
///
/// The delimiter is not known in advance. So this function tries each delimiter, and keeps the
/// delimiter that yields a header nearest to the top of the file.
fn find_header(text: &str) -> Result<(Row, impl Iterator<Item = Result<Row, Error>>), Error> {
    let under = |&delimiter: &u8| {
        let mut rows = rows(text, delimiter);
        let header = rows
            .by_ref()
            .take(MAX_TITLE_ROWS)
            .map_while(Result::ok)
            .find(|row| row.keys() >= 2)?;
        Some((header, rows))
    };
    (DELIMITERS
        .iter()
        .filter_map(under)
        .min_by_key(|(header, _)| header.line))
    .ok_or_else(|| {
        Error::at(
            1,
            format!(
                "there is no header; start with the line {}",
                FIELDS.join(",")
            ),
        )
    })
}

/// The key of each column, if it has one.
fn columns(header: &Row, collector: &mut Collector) -> Result<Vec<Option<&'static str>>, Error> {
    let mut columns = Vec::new();
    for cell in &header.cells {
        let key = find_key(cell, KEYS);
        if key.is_some() && columns.contains(&key) {
            return Err(Error::at(
                header.line,
                format!("there are two columns `{}`; keep only one", excerpt(cell)),
            ));
        }
        columns.push(key);
    }
    let has = |key: &str| columns.contains(&Some(key));
    let counts: &[&str] = if has("min_count") || has("max_count") {
        &["min_count", "max_count"]
    } else {
        &["count"]
    };
    let missing: Vec<&str> = FIELDS[..4]
        .iter()
        .chain(counts)
        .copied()
        .filter(|key| !has(key))
        .collect();
    let required = missing
        .iter()
        .find(|key| !["dangerous", "moves"].contains(key));
    let cells = header.cells.iter().zip(&columns);
    for (cell, _) in cells.filter(|(cell, key)| key.is_none() && !cell.is_empty()) {
        if required.is_some() || did_you_mean(cell, missing.iter().copied()).is_some() {
            return Err(Error::at(header.line, unknown("column", cell, &missing)));
        }
        let mut doubt = format!("the column `{}` is ignored", excerpt(cell));
        if !missing.is_empty() {
            doubt += &format!(
                "; there is no column `{}`, so that counts as false",
                missing.join("` or `")
            );
        }
        collector.warn(header.line, &doubt);
    }
    match required {
        Some(key) => Err(Error::at(
            header.line,
            format!("the header has no column `{key}`; add it"),
        )),
        None => Ok(columns),
    }
}

fn fields(row: &Row, columns: &[Option<&'static str>]) -> Result<Fields, Error> {
    let needed = columns
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |last| last + 1);
    let misfit = |cells: usize, fix| {
        Error::at(
            row.line,
            format!(
                "the header has {} cells, but this row has {cells}; {fix}",
                columns.len()
            ),
        )
    };
    if row.width < needed {
        return Err(misfit(
            row.width,
            "complete it, or check that the file is not cut off",
        ));
    } else if row.cells.len() > columns.len() {
        return Err(misfit(
            row.cells.len(),
            "put quotes round a value that contains the separator",
        ));
    }
    let mut fields = Fields::new(row.line);
    for (cell, key) in row
        .cells
        .iter()
        .zip(columns)
        .filter(|(cell, _)| !cell.is_empty())
    {
        if let Some(key) = key {
            fields.set(key, Word::new(row.line, unprotect_cell(cell)))?;
        }
    }
    Ok(fields)
}

/// A spreadsheet's row of sums would pass for a species, and be the best on the board.
fn refuse_total(fields: &Fields, line: usize) -> Result<(), Error> {
    let is_total =
        |name: &Word| find_key(&name.text, &["total", "totals", "grand total", "sum"]).is_some();
    let is_spelt_out = |key| {
        fields
            .get(key)
            .is_some_and(|flag| flag.text.starts_with(char::is_alphabetic))
    };
    if fields.get("name").is_some_and(is_total) && !is_spelt_out("dangerous") {
        let fix = "remove it, or if it is a species, write true or false under `dangerous`";
        return Err(Error::at(
            line,
            format!("this looks like a row of totals; {fix}"),
        ));
    }
    Ok(())
}

/// A row that has something in it.
struct Row {
    line: usize,
    /// Trimmed, up to the last that is not empty.
    cells: Vec<String>,
    /// The number of cells, with the empty ones at the end.
    width: usize,
}

impl Row {
    fn keys(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| find_key(cell, KEYS).is_some())
            .count()
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, Error>> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().chain(LAST_ROW.as_bytes()));
    let row = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(Error::new)?;
        // A record's position lies before any empty lines above it.
        let start = record.position().expect("the reader sets it");
        let rest = text.bytes().skip(start.byte() as usize);
        let empty = rest.take_while(|byte| b"\r\n".contains(byte));
        let line = start.line() as usize + empty.filter(|&byte| byte == b'\n').count();
        if record.len() > MAX_COLUMNS {
            let problem = format!("the row has over {MAX_COLUMNS} cells; remove the extra ones");
            return Err(Error::at(line, problem));
        } else if record.as_slice().ends_with(LAST_ROW) {
            let problem =
                "a quote is never closed; close it, or check that the file is not cut off";
            return Err(Error::at(line, problem));
        }
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let width = record.len();
        Ok(Row { line, cells, width })
    };
    (reader.into_records().map(row))
        .filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

pub(super) fn write(board: &Board) -> String {
    const IN_MEMORY: &str = "text can be written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(FIELDS).expect(IN_MEMORY);
    for species in board.species() {
        let row = [
            protect_cell(&species.name).into_owned(),
            species.happiness.to_string(),
            species.dangerous.to_string(),
            species.moves.to_string(),
            species.min_count.to_string(),
            species.max_count.to_string(),
        ];
        writer.write_record(row).expect(IN_MEMORY);
    }
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect(IN_MEMORY)
}
