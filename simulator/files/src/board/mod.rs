//! The three file formats of a board: TOML, CSV and XML.
//!
//! Each format has a module with a `read` and a `write` function. A reader passes the fields of
//! each species to the [`collector`], which validates them. To add a format, write such a module
//! and add a variant to [`Format`].

mod collector;
mod csv;
mod toml;
mod xml;

use std::path::Path;

use creatures::Board;

use crate::{Error, Warning};
use collector::Collector;

/// A file format in which a board can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// TOML, with one `[[species]]` table for each species.
    Toml,
    /// CSV, with a header row and then one row for each species.
    Csv,
    /// The XML that the course's Java simulator reads and writes.
    Xml,
}

impl Format {
    /// A list of all the board formats.
    pub const ALL: &[Self] = &[Self::Toml, Self::Csv, Self::Xml];

    /// Returns the format's file extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Toml => "toml",
            Self::Csv => "csv",
            Self::Xml => "xml",
        }
    }

    /// Returns the format that the path's extension stands for, ignoring letter case. Returns
    /// `None` if the extension is missing or unknown.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        Self::ALL
            .iter()
            .copied()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Guesses the format from a file's contents, for use when its extension is not a known one.
    pub(crate) fn of_text(text: &str) -> Self {
        if text.trim_start().starts_with('<') {
            Self::Xml
        } else if text.lines().any(starts_toml_species) {
            Self::Toml
        } else {
            Self::Csv
        }
    }

    /// Parses text in this format, and returns the board with any warnings about the text.
    ///
    /// To read a file, use [`NamedBoard::open`](crate::NamedBoard::open).
    pub fn read(self, text: &str) -> Result<(Board, Vec<Warning>), Error> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Err(Error::new("the file is empty; list at least one species"));
        }

        let mut collector = Collector::default();
        match self {
            Self::Toml => toml::read(text, &mut collector)?,
            Self::Csv => csv::read(text, &mut collector)?,
            Self::Xml => xml::read(text, &mut collector)?,
        }

        if text.ends_with(|c: char| c.is_ascii_digit()) {
            // A missing line end is the only sign that a truncated file's `12` has become `1`.
            let warning =
                "the file ends in a number with no line end; check that it is not cut off";
            collector.warn(text.lines().count(), warning);
        }
        collector.finish()
    }

    /// Returns the text of a file that holds `board` in this format.
    pub fn write(self, board: &Board) -> String {
        match self {
            Self::Toml => toml::write(board),
            Self::Csv => csv::write(board),
            Self::Xml => xml::write(board),
        }
    }
}

/// Returns whether `line` starts with `[[` or with `species =`, as the species in a TOML board do.
fn starts_toml_species(line: &str) -> bool {
    let line = line.trim_start();
    match line.strip_prefix("species") {
        Some(rest) => rest.trim_start().starts_with('='),
        None => line.starts_with("[["),
    }
}
