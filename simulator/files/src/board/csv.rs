//! Reads and writes boards as CSV, with a header row and then one row for each species.
//!
//! The reader accepts what spreadsheets save: several delimiters, titles above the header, columns
//! in any order, and empty rows and cells.

use std::io::Read;

use creatures::Board;
use isnork_text::document::{Word, find_key};
use isnork_text::{did_you_mean, excerpt, protect_cell, unknown, unprotect_cell};

use super::collector::{Collector, Fields, KEYS};
use crate::Error;

/// The header row of the files that [`write()`] produces.
const HEADER: [&str; 6] = [
    "name",
    "happiness",
    "dangerous",
    "moves",
    "min_count",
    "max_count",
];

/// The columns that a file may leave out. Their value is then false for every species.
const OPTIONAL_COLUMNS: [&str; 2] = ["dangerous", "moves"];

/// The characters that may separate cells.
const DELIMITERS: &[u8] = b",;\t|";

/// The number of non-blank rows at the top of a file that are searched for the header row. Titles
/// and comments may come before the header.
const MAX_TITLE_ROWS: usize = 100;

/// The most cells in a row, which is the number of columns in an Excel sheet.
const MAX_COLUMNS: usize = 16_384;

/// A row that is appended to the input in order to detect a quote that is never closed.
///
/// The `csv` crate does not report such a quote, and reads the rest of the input into one cell.
/// That cell then ends with the sentinel. Otherwise the sentinel is skipped as a blank row,
/// because its only character is a kind of space.
const SENTINEL_ROW: &str = "\n\u{2003}";

/// The field of a species, such as `happiness`, that each CSV column holds, from left to right. A
/// column that is ignored has `None`.
type ColumnKeys = [Option<&'static str>];

/// One row of a CSV file.
struct Row {
    /// The line on which the row starts, counted from 1.
    line: usize,
    /// The trimmed text of each cell, without the empty cells at the end of the row.
    cells: Vec<String>,
    /// The number of cells in the row, including the empty cells at its end.
    width: usize,
}

impl Row {
    /// Returns whether at least two cells name a known column, which makes this row a header.
    fn is_header(&self) -> bool {
        let is_key = |cell: &&String| find_key(cell, KEYS).is_some();
        self.cells.iter().filter(is_key).count() >= 2
    }

    /// Returns whether the row is a comment, which is a single cell that starts with `#`.
    fn is_comment(&self) -> bool {
        self.cells.len() == 1 && self.cells[0].starts_with('#')
    }
}

/// Reads a board in CSV, and adds its species to `collector`.
pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), Error> {
    let (header, rows) = find_header(text)?;
    let columns = column_keys(&header)?;
    check_columns(&header, &columns, collector)?;

    for row in rows {
        let row = row?;
        if !row.is_comment() {
            let fields = read_fields(&row, &columns)?;
            check_not_totals(&fields, row.line)?;
            collector.add(&fields)?;
        }
    }

    if collector.species_count() == 0 {
        let message = "there are no species under the header; add a row for each";
        return Err(Error::at(header.line, message));
    }
    Ok(())
}

/// Returns the header row, and an iterator over the rows below it.
///
/// The delimiter is not known in advance. So this function tries each delimiter, and keeps the
/// delimiter that yields a header nearest to the top of the file.
fn find_header(text: &str) -> Result<(Row, impl Iterator<Item = Result<Row, Error>>), Error> {
    let mut found = Vec::new();
    for &delimiter in DELIMITERS {
        let mut rows = non_blank_rows(text, delimiter);
        let header = rows
            .by_ref()
            .take(MAX_TITLE_ROWS)
            .map_while(Result::ok)
            .find(Row::is_header);
        if let Some(header) = header {
            found.push((header, rows));
        }
    }

    let earliest = found.into_iter().min_by_key(|(header, _)| header.line);
    earliest.ok_or_else(|| {
        let example = HEADER.join(",");
        let message = format!("there is no header; start with the line {example}");
        Error::at(1, message)
    })
}

/// Returns the field of a species, such as `happiness`, that each cell of the header names, or
/// `None` for an unknown column.
fn column_keys(header: &Row) -> Result<Vec<Option<&'static str>>, Error> {
    let mut columns = Vec::new();
    for cell in &header.cells {
        let key = find_key(cell, KEYS);
        if key.is_some() && columns.contains(&key) {
            let message = format!("there are two columns `{}`; keep only one", excerpt(cell));
            return Err(Error::at(header.line, message));
        }
        columns.push(key);
    }
    Ok(columns)
}

/// Checks that the header has every required column, and warns about each column that is ignored.
///
/// An unknown column is an error, and not a warning, if it may be a misspelling of a missing column.
fn check_columns(
    header: &Row,
    columns: &ColumnKeys,
    collector: &mut Collector,
) -> Result<(), Error> {
    let missing = missing_columns(columns);
    let missing_required = missing.iter().find(|key| !OPTIONAL_COLUMNS.contains(key));

    for (cell, key) in header.cells.iter().zip(columns) {
        if key.is_some() || cell.is_empty() {
            continue;
        }
        if missing_required.is_some() || did_you_mean(cell, missing.iter().copied()).is_some() {
            return Err(Error::at(header.line, unknown("column", cell, &missing)));
        }

        let mut warning = format!("the column `{}` is ignored", excerpt(cell));
        if !missing.is_empty() {
            let names = missing.join("` or `");
            warning += &format!("; there is no column `{names}`, so that counts as false");
        }
        collector.warn(header.line, &warning);
    }

    if let Some(key) = missing_required {
        let message = format!("the header has no column `{key}`; add it");
        return Err(Error::at(header.line, message));
    }
    Ok(())
}

/// Returns the fields of a species, required or optional, for which the file has no column.
fn missing_columns(columns: &ColumnKeys) -> Vec<&'static str> {
    let has_column = |key: &str| columns.contains(&Some(key));

    let mut keys = vec!["name", "happiness", "dangerous", "moves"];
    if has_column("min_count") || has_column("max_count") {
        keys.extend(["min_count", "max_count"]);
    } else {
        keys.push("count");
    }
    keys.retain(|key| !has_column(key));
    keys
}

/// Returns the fields of the species in `row`. An empty cell counts as a field that is not given.
fn read_fields(row: &Row, columns: &ColumnKeys) -> Result<Fields, Error> {
    check_width(row, columns)?;

    let mut fields = Fields::new(row.line);
    for (cell, key) in row.cells.iter().zip(columns) {
        if let Some(key) = key
            && !cell.is_empty()
        {
            fields.set(key, Word::new(row.line, unprotect_cell(cell)))?;
        }
    }
    Ok(fields)
}

/// Checks that `row` reaches the last known column, and has no text beyond the end of the header.
fn check_width(row: &Row, columns: &ColumnKeys) -> Result<(), Error> {
    let wrong_width = |actual: usize, fix: &str| {
        let expected = columns.len();
        let message = format!("the header has {expected} cells, but this row has {actual}; {fix}");
        Error::at(row.line, message)
    };

    let last_known_column = columns.iter().rposition(Option::is_some);
    if last_known_column.is_some_and(|last| row.width <= last) {
        let fix = "complete it, or check that the file is not cut off";
        return Err(wrong_width(row.width, fix));
    }
    if row.cells.len() > columns.len() {
        let fix = "put quotes round a value that contains the separator";
        return Err(wrong_width(row.cells.len(), fix));
    }
    Ok(())
}

/// Returns an error if the row looks like a spreadsheet's row of totals. Such a row would otherwise
/// be read as a species, and would be the most valuable species on the board.
fn check_not_totals(fields: &Fields, line: usize) -> Result<(), Error> {
    const NAMES_OF_TOTALS: &[&str] = &["total", "totals", "grand total", "sum"];

    let is_named_total = fields
        .get("name")
        .is_some_and(|name| find_key(&name.text, NAMES_OF_TOTALS).is_some());
    // A row of totals has a number or nothing under `dangerous`, so a word there marks a species.
    let has_word_for_danger = fields
        .get("dangerous")
        .is_some_and(|flag| flag.text.starts_with(char::is_alphabetic));

    if is_named_total && !has_word_for_danger {
        let fix = "remove it, or if it is a species, write true or false under `dangerous`";
        let message = format!("this looks like a row of totals; {fix}");
        return Err(Error::at(line, message));
    }
    Ok(())
}

/// Splits `text` into rows with this delimiter, and skips the rows whose cells are all empty.
fn non_blank_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, Error>> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().chain(SENTINEL_ROW.as_bytes()));
    reader
        .into_records()
        .map(|record| to_row(&record.map_err(Error::new)?, text))
        .filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// Converts a record that the `csv` crate has read from `text` to a `Row`. Returns an error if the
/// record has too many cells, or a quote that is never closed.
fn to_row(record: &csv::StringRecord, text: &str) -> Result<Row, Error> {
    let line = line_of(record, text);
    let width = record.len();
    if width > MAX_COLUMNS {
        let message = format!("the row has over {MAX_COLUMNS} cells; remove the extra ones");
        return Err(Error::at(line, message));
    }
    if record.as_slice().ends_with(SENTINEL_ROW) {
        let message = "a quote is never closed; close it, or check that the file is not cut off";
        return Err(Error::at(line, message));
    }

    let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
    while cells.last().is_some_and(String::is_empty) {
        cells.pop();
    }
    Ok(Row { line, cells, width })
}

/// Returns the line of `text` on which `record` starts.
fn line_of(record: &csv::StringRecord, text: &str) -> usize {
    // The position that the `csv` crate reports lies before any empty lines above the record.
    let position = record.position().expect("the reader sets it");
    let empty_lines = text
        .bytes()
        .skip(position.byte() as usize)
        .take_while(|byte| b"\r\n".contains(byte))
        .filter(|&byte| byte == b'\n')
        .count();
    position.line() as usize + empty_lines
}

/// Returns the text of a CSV file that holds `board`.
pub(super) fn write(board: &Board) -> String {
    const CANNOT_FAIL: &str = "text can be written to memory";

    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER).expect(CANNOT_FAIL);
    for species in board.species() {
        let row = [
            protect_cell(&species.name).into_owned(),
            species.happiness.to_string(),
            species.dangerous.to_string(),
            species.moves.to_string(),
            species.min_count.to_string(),
            species.max_count.to_string(),
        ];
        writer.write_record(row).expect(CANNOT_FAIL);
    }

    let bytes = writer.into_inner().expect(CANNOT_FAIL);
    String::from_utf8(bytes).expect(CANNOT_FAIL)
}
