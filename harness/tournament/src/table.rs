//! Formats the cells of the result tables, and encodes a table as CSV.

use isnork_text::protect_cell;

use crate::{Description, Error, Estimate};

/// The cells of one row of a table.
pub(crate) type Row = Vec<String>;

/// Returns the bytes of a CSV file that has these rows.
pub(crate) fn to_csv(rows: Vec<Row>) -> Result<Vec<u8>, Error> {
    write_rows(&rows).map_err(|error| Error::Settings(error.to_string()))
}

fn write_rows(rows: &[Row]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
    writer
        .into_inner()
        .map_err(|error| error.into_error().into())
}

/// Returns the headings of an estimate's three columns: `NAME`, `NAME_low` and `NAME_high`.
pub(crate) fn estimate_headings(name: &str) -> [String; 3] {
    [name.into(), format!("{name}_low"), format!("{name}_high")]
}

/// Returns the headings of the three columns for the game's measure, which in iSnork is `share`.
pub(crate) fn measure_headings(about: &Description) -> [String; 3] {
    estimate_headings(&about.terms.measure.replace(' ', "_"))
}

/// Returns the cells for an estimate and the two ends of its interval. Unknown figures are empty.
pub(crate) fn estimate_cells(estimate: Option<Estimate>) -> [String; 3] {
    let Some(estimate) = estimate else {
        return Default::default();
    };
    // The interval of a lead between identical results is only an allowance for unseen dives.
    if estimate.identical_on.is_some() && estimate.low < estimate.high {
        return [number_cell(estimate.mean), String::new(), String::new()];
    }
    [estimate.mean, estimate.low, estimate.high].map(number_cell)
}

/// Returns the cell for a number, which is empty if the number is infinite or NaN.
pub(crate) fn number_cell(number: f64) -> String {
    if number.is_finite() {
        number.to_string()
    } else {
        String::new()
    }
}

/// Returns the cell for a label or a name, escaped so that a spreadsheet does not run it as a formula.
pub(crate) fn text_cell(text: &str) -> String {
    protect_cell(text).into_owned()
}
