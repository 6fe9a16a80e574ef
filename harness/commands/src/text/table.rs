//! Lays out tables for the terminal.

use comfy_table::{CellAlignment, ColumnConstraint, Table, Width, presets};

/// The terminal style of headings.
pub const BOLD: anstyle::Style = anstyle::Style::new().bold();

/// A cell wraps at this many characters, unless it is in the last column. One very long cell would
/// otherwise push the later columns of every row off the screen.
const WIDEST_CELL: u16 = 80;

/// Lays out rows in aligned columns, with the first row as a bold heading.
///
/// `alignment` has a character for each column: `<` to align it left, or `>` to align it right. Its
/// last character also applies to any further columns.
pub fn table(alignment: &str, rows: &[Vec<String>]) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    for row in rows {
        // A control character in a label could break the layout, or send commands to the terminal.
        let cells: Vec<_> = row
            .iter()
            .map(|cell| cell.replace(char::is_control, " "))
            .collect();
        table.add_row(cells);
    }

    let last_column = table.column_count() - 1;
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
        if alignment.as_bytes()[column.index.min(alignment.len() - 1)] == b'>' {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if column.index < last_column {
            column.set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(WIDEST_CELL)));
        }
    }

    let text = table.trim_fmt();
    let (heading, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    format!("{BOLD}{heading}{BOLD:#}{rest}")
}

/// Copies column headings into a row for [`table`].
pub(super) fn heading_row(headings: &[&str]) -> Vec<String> {
    headings.iter().map(|&heading| heading.to_owned()).collect()
}
